package socket

import (
	"io"
	"net"
	"sync"

	"github.com/go-zeromq/zmq4"
)

// Router is a ROUTER socket.
type Router struct {
	*server
	mu     sync.Mutex
	newest map[string]*peer // by identity
}

// Sender is where a message came from.
type Sender struct {
	router   *Router
	peer     *peer
	identity string
}

// NewRouter calls handle with each message, in a goroutine for each peer.
func NewRouter(listener net.Listener, handle func(Sender, Frames)) *Router {
	r := &Router{server: newServer(listener, zmq4.Router), newest: map[string]*peer{}}
	r.start(func(p *peer) {
		if p.handshake() != nil {
			return
		}
		p.startWriting()
		from := Sender{router: r, peer: p, identity: p.conn.Peer.Meta["Identity"]}
		if from.identity != "" {
			r.join(from)
			defer r.leave(from)
		}
		for frames, ok := p.receive(); ok; frames, ok = p.receive() {
			handle(from, frames)
		}
	})
	return r
}

func (r *Router) join(s Sender) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.newest[s.identity] = s.peer
}

func (r *Router) leave(s Sender) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.newest[s.identity] == s.peer {
		delete(r.newest, s.identity)
	}
}

// Reply queues frames for the sender or, if it has reconnected, for the
// connection that now has its identity.
func (s Sender) Reply(frames Frames) {
	if !s.peer.outbox.put(encode(frames)) {
		s.router.SendTo(s, frames)
	}
}

// SendTo queues frames for the peer that has the sender's identity, which may
// have come from another socket. It reports whether there is one.
func (r *Router) SendTo(s Sender, frames Frames) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := r.newest[s.identity]
	return p != nil && p.outbox.put(encode(frames))
}

// NewEcho returns a REP socket that sends every message back.
func NewEcho(listener net.Listener) io.Closer {
	s := newServer(listener, zmq4.Rep)
	s.start(func(p *peer) {
		if p.handshake() != nil {
			return
		}
		p.startWriting()
		for frames, ok := p.receive(); ok; frames, ok = p.receive() {
			p.outbox.put(encode(frames))
		}
	})
	return s
}
