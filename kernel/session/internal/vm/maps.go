package vm

import (
	"go/types"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/tools/go/ssa"
)

// The runtime ends the process when it sees a map in use while it is being
// written. So cells take a lock for each operation, and report the race themselves.
var mapLocks [64]mapLock

type mapLock struct {
	sync.RWMutex
	writing atomic.Uintptr
	_       [32]byte // a cache line each
}

func lockOf(id uintptr) *mapLock { return &mapLocks[id/48%uintptr(len(mapLocks))] }

// mapOperand returns the map that an instruction works on, or nil.
func mapOperand(instr ssa.Instruction) (m ssa.Value, writes bool) {
	switch instr := instr.(type) {
	case *ssa.MapUpdate:
		m, writes = instr.Map, true
	case *ssa.Lookup:
		m = instr.X
	case *ssa.Range:
		m = instr.X
	case *ssa.Next:
		m = instr.Iter.(*ssa.Range).X
	case *ssa.Call:
		if name := builtinName(instr); name == "delete" || name == "clear" {
			m, writes = instr.Call.Args[0], true
		}
	}
	if m != nil {
		if _, ok := m.Type().Underlying().(*types.Map); ok {
			return m, writes
		}
	}
	return nil, false
}

// lockMap returns the lock of the map in a register, taken.
func lockMap(fr *frame, m int, writes bool) *mapLock {
	id := uintptr(contentsOf(&fr.stack[m]))
	lock := lockOf(id)
	if id != 0 && lock.writing.Load() == id {
		abort(fr, "data race", "two goroutines use a map while one of them writes it; guard it with a sync.Mutex")
	}
	if writes {
		lock.Lock()
		lock.writing.Store(id)
	} else {
		lock.RLock()
	}
	return lock
}

func (lock *mapLock) release(writes bool) {
	if writes {
		lock.writing.Store(0)
		lock.Unlock()
	} else {
		lock.RUnlock()
	}
}

func mapStep(m int, writes bool, original step) step {
	return func(fr *frame) {
		defer lockMap(fr, m, writes).release(writes)
		original(fr)
	}
}

// mapOp reads or writes a map from integers or strings to numbers. All maps of
// either sort are laid out and hashed alike.
func (a *assembler) mapOp(m, key, number ssa.Value, writes bool) (op, bool) {
	t, ok := m.Type().Underlying().(*types.Map)
	if !ok || !fillsWord(t.Elem()) || !fillsWord(number.Type()) || kindOf(key) != kindOfType(t.Key()) {
		return op{}, false
	}
	at := register(a.c, m)
	switch kindOf(key) {
	case types.Int, types.Uint:
		key, number := a.word(key), a.word(number)
		return op{code: opCompute, compute: func(fr *frame, w words) { accessMap(fr, at, *w.int(key), w.int(number), writes) }}, true
	case types.String:
		key, number := register(a.c, key), a.word(number)
		return op{code: opCompute, compute: func(fr *frame, w words) { accessMap(fr, at, read[string](fr, key), w.int(number), writes) }}, true
	}
	return op{}, false
}

func accessMap[K comparable](fr *frame, at int, key K, number *int, writes bool) {
	defer lockMap(fr, at, writes).release(writes)
	pointer := contentsOf(&fr.stack[at])
	if m := *(*map[K]int)(unsafe.Pointer(&pointer)); writes {
		m[key] = *number
	} else {
		*number = m[key]
	}
}
