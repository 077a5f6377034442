package vm

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

// Task is one run of a cell, with every goroutine that it starts.
type Task struct {
	stopped   chan struct{}
	once      sync.Once
	cause     error
	state     atomic.Int32
	spawned   atomic.Int32
	onFailure func(error)
}

// The states of a task, in the order that it can pass through them.
const (
	running   = iota
	unwinding // its goroutines are ending, and run their deferred calls
	dead      // its goroutines end at once
)

// stops counts the stopped tasks, downwards so that it is never startedByGo. A
// frame's pred holds the count at which its task was last seen running, which
// keeps polls nearly free.
var stops atomic.Int32

// NewTask returns a task that hands a panic, an exit or a stack overflow in any
// of its goroutines to onFailure. That goroutine then ends.
func NewTask(onFailure func(error)) *Task {
	return &Task{stopped: make(chan struct{}), onFailure: onFailure}
}

// Go runs fn as the task's first goroutine. The channel is closed when that has ended.
func (t *Task) Go(fn func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer endGoroutine(nil)
		t.adoptGoroutine()
		fn()
	}()
	return done
}

// Stop ends the task's goroutines at their next loop, call or channel
// operation, and runs their deferred calls. The first cause is kept.
func (t *Task) Stop(cause error) {
	t.once.Do(func() {
		t.cause = cause
		t.state.CompareAndSwap(running, unwinding)
		stops.Add(-1)
		close(t.stopped)
	})
}

// Kill is Stop without the deferred calls. A goroutine that is inside compiled
// code ends when that returns.
func (t *Task) Kill(cause error) {
	t.state.Store(dead)
	t.Stop(cause)
}

// Stopped is closed by Stop and Kill.
func (t *Task) Stopped() <-chan struct{} { return t.stopped }

// Cause is why the task was stopped, or nil.
func (t *Task) Cause() error {
	select {
	case <-t.stopped:
		return t.cause
	default:
		return nil
	}
}

// Goroutines counts those started by go statements that are still alive.
func (t *Task) Goroutines() int { return int(t.spawned.Load()) }

// A goroutine inherits its parent's profiler labels, even from compiled code,
// so they carry the task. The profiler sees an empty list; its capacity marks
// the list as ours.
type taskLabel struct {
	task             *Task
	length, capacity int
}

const taskLabelMark = 0x7a5c1abe

//go:linkname goroutineLabel runtime/pprof.runtime_getProfLabel
func goroutineLabel() unsafe.Pointer

//go:linkname setGoroutineLabel runtime/pprof.runtime_setProfLabel
func setGoroutineLabel(unsafe.Pointer)

func (t *Task) adoptGoroutine() {
	setGoroutineLabel(unsafe.Pointer(&taskLabel{task: t, capacity: taskLabelMark}))
}

// currentTask is nil on a goroutine of the runtime, such as a timer's.
func currentTask() *Task {
	if label := (*taskLabel)(goroutineLabel()); label != nil && label.capacity == taskLabelMark {
		return label.task
	}
	return nil
}

// poll ends the goroutine if its task has been stopped.
func poll(fr *frame) {
	if fr.pred != stops.Load() {
		endIf(fr, unwinding)
	}
}

func endIf(fr *frame, state int32) {
	t, count := currentTask(), stops.Load()
	if t == nil || t.state.Load() == running {
		fr.pred = count
		return
	}
	switch now := t.state.Load(); {
	case now == dead:
		dropDeferred(fr)
		runtime.Goexit()
	case now >= state && fr.deferid == 0:
		// ixgo unwinds deferred calls in time cubic in their depth.
		if countDeferring(fr) > maxDeferringFrames {
			dropDeferred(fr)
		}
		runtime.Goexit()
	}
}

const maxDeferringFrames = 500

func countDeferring(fr *frame) (n int) {
	for ; fr != nil; fr = fr.caller {
		if fr._defer != nil {
			n++
		}
	}
	return n
}

func dropDeferred(fr *frame) {
	for ; fr != nil; fr = fr.caller {
		fr._defer = nil
	}
}

// stopSignal is what a blocking operation in fr also waits for. A deferred call
// of a stopped task may still block, as in "defer func() { done <- true }()".
func stopSignal(fr *frame) <-chan struct{} {
	t := currentTask()
	if t == nil || fr.deferid != 0 && t.state.Load() == unwinding {
		return nil
	}
	return t.stopped
}
