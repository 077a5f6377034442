// Package jupyter serves a cell.Engine over the Jupyter messaging protocol,
// version 5.4. It knows nothing of the language in the cells.
package jupyter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"sync"
	"time"

	"github.com/fnnlab/fnnlab/kernel/cell"
	"github.com/fnnlab/fnnlab/kernel/jupyter/internal/socket"
)

const (
	// maxWaiting requests are held for each channel; more wait in their sockets.
	maxWaiting = 1 << 12
	// shutdownGrace is how long a shutdown waits for the interrupted cell.
	shutdownGrace = time.Second
)

// Config describes a kernel.
type Config struct {
	Connection Connection
	// Name, Version and Banner present the kernel to its clients.
	Name, Version, Banner string
	Language              Language
	// Log is told of messages that were ignored. Nil discards that.
	Log io.Writer
}

// Language is the language_info that clients store in a notebook.
type Language struct {
	Name          string `json:"name"`
	Version       string `json:"version"`
	MIMEType      string `json:"mimetype"`
	FileExtension string `json:"file_extension"`
}

// Kernel is a set of listening sockets, and the state of their conversation.
type Kernel struct {
	config         Config
	codec          *codec
	log            *log.Logger
	iopub          *socket.Publisher
	sockets        []io.Closer
	stdin          *socket.Router
	shell, control chan *request
	typed          chan *request // the answers to input requests
	closed         chan struct{}

	mu         sync.Mutex
	cancelCell context.CancelFunc
	comms      map[string]string // the target of each open comm

	// Only the goroutine that serves the shell channel uses these.
	engine  cell.Engine
	history history
	// overtaken holds the requests that were waiting when a cell failed.
	overtaken []*request
}

// Listen opens the kernel's sockets. Clients can connect from then on, while
// the engine is still starting; their requests wait for Serve.
func Listen(config Config) (*Kernel, error) {
	codec, err := newCodec(config.Connection.SignatureScheme, config.Connection.Key)
	if err != nil {
		return nil, err
	}
	if config.Log == nil {
		config.Log = io.Discard
	}
	k := &Kernel{
		config: config, codec: codec, log: log.New(config.Log, config.Name+": ", 0),
		shell: make(chan *request, maxWaiting), control: make(chan *request, maxWaiting), closed: make(chan struct{}),
		typed: make(chan *request, maxWaiting), comms: map[string]string{},
	}
	c := &k.config.Connection
	for _, channel := range []struct {
		name string
		port *int
		open func(net.Listener) io.Closer
	}{
		{"iopub", &c.IOPubPort, func(l net.Listener) io.Closer { k.iopub = socket.NewPublisher(l); return k.iopub }},
		{"shell", &c.ShellPort, func(l net.Listener) io.Closer { return socket.NewRouter(l, k.receiveInto(k.shell)) }},
		{"control", &c.ControlPort, func(l net.Listener) io.Closer { return socket.NewRouter(l, k.receiveInto(k.control)) }},
		{"stdin", &c.StdinPort, func(l net.Listener) io.Closer { k.stdin = socket.NewRouter(l, k.receiveInto(k.typed)); return k.stdin }},
		{"heartbeat", &c.HeartbeatPort, socket.NewEcho},
	} {
		listener, err := c.listen(channel.port)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("opening the %s channel: %w", channel.name, err), k.Close())
		}
		k.sockets = append(k.sockets, channel.open(listener))
	}
	return k, nil
}

// Connection returns where the kernel listens, with any port of zero filled in.
func (k *Kernel) Connection() Connection { return k.config.Connection }

// Serve answers requests until a client asks for a shutdown or ctx ends.
func (k *Kernel) Serve(ctx context.Context, engine cell.Engine) {
	ctx, shutDown := context.WithCancel(ctx)
	defer shutDown()
	k.engine = engine
	k.iopub.Publish(k.status([]byte(emptyObject), "starting"))
	shellDone := make(chan struct{})
	go func() {
		defer close(shellDone)
		for ctx.Err() == nil {
			if len(k.overtaken) > 0 {
				r := k.overtaken[0]
				k.overtaken = k.overtaken[1:]
				k.handle(ctx, r, shellHandlers, shutDown)
				continue
			}
			select {
			case r := <-k.shell:
				k.handle(ctx, r, shellHandlers, shutDown)
			case <-ctx.Done():
			}
		}
	}()
	for ctx.Err() == nil {
		select {
		case r := <-k.control:
			k.handle(ctx, r, controlHandlers, shutDown)
		case <-ctx.Done():
		}
	}
	select {
	case <-shellDone:
	case <-time.After(shutdownGrace):
	}
}

// Interrupt stops the running cell. With none it does nothing.
func (k *Kernel) Interrupt() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.cancelCell != nil {
		k.cancelCell()
	}
}

// Close delivers the messages that are still queued, and closes the sockets.
func (k *Kernel) Close() error {
	close(k.closed)
	var err error
	for _, s := range k.sockets {
		err = errors.Join(err, s.Close())
	}
	return err
}

func (k *Kernel) receiveInto(waiting chan<- *request) func(socket.Sender, socket.Frames) {
	return func(from socket.Sender, frames socket.Frames) {
		m, err := k.codec.decode(frames)
		if err != nil {
			k.log.Printf("ignored a message: %v", err)
			return
		}
		select {
		case waiting <- &request{message: m, from: from, arrived: time.Now()}:
		case <-k.closed:
		}
	}
}

// publish broadcasts a message that answers the header parent.
func (k *Kernel) publish(parent []byte, kind string, content object) {
	k.publishWith(parent, kind, content, nil)
}

func (k *Kernel) publishWith(parent []byte, kind string, content, metadata object) {
	k.iopub.Publish(k.broadcast(parent, kind, content, metadata))
}

func (k *Kernel) broadcast(parent []byte, kind string, content, metadata object) socket.Frames {
	frames, err := k.codec.encode([][]byte{[]byte(kind)}, parent, kind, content, metadata)
	if err != nil { // only a display can hold what JSON cannot
		return k.broadcast(parent, "stream", object{"name": cell.Stderr, "text": fmt.Sprintf("this output cannot be sent: %v\n", err)}, nil)
	}
	return frames
}

func (k *Kernel) status(parent []byte, state string) socket.Frames {
	return k.broadcast(parent, "status", object{"execution_state": state}, nil)
}
