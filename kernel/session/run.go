package session

import (
	"context"
	"fmt"
	"go/token"
	"runtime"
	"sync"

	"github.com/fnnlab/fnnlab/kernel/cell"
	"github.com/fnnlab/fnnlab/kernel/session/internal/vm"
)

// run is one execution of a compiled cell.
type run struct {
	*compilation
	own  map[string]*variable
	task *vm.Task

	mu   sync.Mutex
	over bool // Execute has returned, and the session belongs to the next cell
}

func (c *compilation) run(ctx context.Context, program *vm.Program, own map[string]*variable) error {
	r := &run{compilation: c, own: own}
	program.Set(checkpointName, r.checkpoint)
	if c.receives {
		program.Set(receiveName, r.receiver)
	}
	returned := false
	err := c.supervise(ctx, func(task *vm.Task) <-chan struct{} {
		r.task = task
		return task.Go(func() { program.Run(); returned = true })
	})
	if r.task.Cause() == nil && !returned && r.task.Goroutines() == 0 {
		err = &cell.Error{Name: "error", Message: "runtime.Goexit, which t.Fatal also calls, ended the cell early"}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	// Closures may outlive the cell by hours; they should not hold its syntax.
	r.over, r.compilation, r.own = true, nil, nil
	return err
}

// step returns step i, or ends the goroutine if the session has walked away.
func (r *run) step(i int) (*Session, step) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.over {
		runtime.Goexit()
	}
	at := r.steps[i]
	for _, name := range at.defines {
		if at.zeroes {
			r.own[name].storage.Clear()
		}
		r.define(name, r.own[name])
	}
	return r.Session, at
}

func (r *run) checkpoint(i int, _ ...any) bool {
	r.step(i)
	return true
}

func (r *run) receiver(i int) func(...any) {
	session, at := r.step(i)
	return func(values ...any) {
		if at.check {
			last := len(values) - 1
			if err, failed := values[last].(error); failed {
				r.stop(at.position, err)
			}
			values = values[:last]
		}
		if at.show {
			if err := session.showResult(values); err != nil {
				r.stop(at.position, err)
			}
		}
	}
}

func (r *run) stop(at token.Position, err error) {
	message := fmt.Sprint(err)
	r.task.Stop(&vm.FatalError{Kind: "error", Message: message, Calls: append(vm.RecoveredCalls(message), vm.Call{Position: at})})
	runtime.Goexit()
}
