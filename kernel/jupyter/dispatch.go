package jupyter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/fnnlab/fnnlab/kernel/cell"
	"github.com/fnnlab/fnnlab/kernel/jupyter/internal/socket"
)

// request is a message on the shell or the control channel.
type request struct {
	message
	from    socket.Sender
	arrived time.Time
	// aborted marks a cell that was queued behind one that failed.
	aborted   bool
	announced bool
}

// decode reads the request's content into the struct that params points to.
func (r *request) decode(params any) error {
	if err := json.Unmarshal(r.content, params); err != nil {
		return fmt.Errorf("malformed %s: %w", r.kind, err)
	}
	return nil
}

// handler returns the content of the reply.
type handler func(*Kernel, context.Context, *request) (object, error)

// Control's handlers run beside a cell, so they never touch the engine.
var controlHandlers = map[string]handler{
	"kernel_info_request": (*Kernel).kernelInfo,
	"interrupt_request":   (*Kernel).interruptRequest,
	"shutdown_request":    (*Kernel).shutdownRequest,
}

var shellHandlers = map[string]handler{
	"kernel_info_request": (*Kernel).kernelInfo,
	"shutdown_request":    (*Kernel).shutdownRequest, // older clients send it here
	"execute_request":     (*Kernel).execute,
	"complete_request":    (*Kernel).complete,
	"inspect_request":     (*Kernel).inspect,
	"is_complete_request": (*Kernel).isComplete,
	"history_request":     (*Kernel).historyRequest,
	"comm_info_request":   (*Kernel).commInfo,
	"comm_open":           (*Kernel).commMessage,
	"comm_msg":            (*Kernel).commMessage,
	"comm_close":          (*Kernel).commMessage,
}

// handle brackets a request with busy and idle, and replies whatever happens.
func (k *Kernel) handle(ctx context.Context, r *request, handlers map[string]handler, shutDown func()) {
	if (r.kind == "execute_request" || r.kind == "comm_msg") && handlers[r.kind] != nil {
		// A client may interrupt as soon as it sees "busy".
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		k.mu.Lock()
		k.cancelCell = cancel
		k.mu.Unlock()
	}
	var last []socket.Frames
	switch r.kind {
	case "execute_request": // it announces itself
	case "complete_request":
		// It is over sooner than "busy" can be sent, so the answer does not wait for that.
		last, r.announced = append(last, k.status(r.header, "busy")), true
	default:
		k.announce(r)
	}
	content, err := k.answer(ctx, r, handlers[r.kind])
	k.announce(r)
	if err != nil {
		content = errorContent(err)
		content["status"] = "error"
	}
	if name, wantsReply := strings.CutSuffix(r.kind, "_request"); wantsReply {
		if frames, err := k.codec.encode(r.route, r.header, name+"_reply", content, nil); err != nil {
			k.log.Printf("cannot answer a %s: %v", r.kind, err)
		} else {
			r.from.Reply(frames)
		}
	}
	k.iopub.Publish(append(last, k.status(r.header, "idle"))...)
	if r.kind == "shutdown_request" && err == nil {
		shutDown()
	}
}

// announce publishes "busy", once. A cell's input goes with it, to wake the client once.
func (k *Kernel) announce(r *request, with ...socket.Frames) {
	if !r.announced {
		r.announced = true
		k.iopub.Publish(append([]socket.Frames{k.status(r.header, "busy")}, with...)...)
	}
}

func (k *Kernel) answer(ctx context.Context, r *request, h handler) (content object, err error) {
	if h == nil {
		return nil, fmt.Errorf("this kernel does not answer %s on this channel", r.kind)
	}
	defer k.survive(&err)
	return h(k, ctx, r)
}

// survive, deferred, turns a fault of the engine into an error: the user's
// values are worth more than a clean crash.
func (k *Kernel) survive(err *error) {
	if cause := recover(); cause != nil {
		k.log.Printf("internal error: %v\n%s", cause, debug.Stack())
		*err = fmt.Errorf("internal error: %v", cause)
	}
}

func errorContent(err error) object {
	failure := cell.Error{Name: "error", Message: err.Error()}
	if known, ok := errors.AsType[*cell.Error](err); ok {
		failure = *known
	}
	// Front ends show the traceback alone.
	return object{"ename": failure.Name, "evalue": failure.Message, "traceback": strings.Split(failure.Error(), "\n")}
}

func (k *Kernel) kernelInfo(context.Context, *request) (object, error) {
	return object{
		"status": "ok", "protocol_version": protocolVersion,
		"implementation": k.config.Name, "implementation_version": k.config.Version,
		"banner": k.config.Banner, "language_info": k.config.Language,
		"debugger": false, "help_links": []object{},
	}, nil
}

func (k *Kernel) interruptRequest(context.Context, *request) (object, error) {
	k.Interrupt()
	return object{"status": "ok"}, nil
}

func (k *Kernel) shutdownRequest(_ context.Context, r *request) (object, error) {
	var params struct{ Restart bool }
	if err := r.decode(&params); err != nil {
		return nil, err
	}
	content := object{"status": "ok", "restart": params.Restart}
	k.publish(r.header, "shutdown_reply", content) // for the other clients
	return content, nil
}
