package vm

import (
	"fmt"
	"go/types"
	"reflect"
	"sync"

	"github.com/goplus/ixgo"
)

// overrideLocks turns the misuse of a lock, which would end the process, into a
// panic, and keeps a goroutine of an interrupted cell from taking a lock later.
func overrideLocks(ctx *ixgo.Context) {
	for name, replacement := range map[string]any{
		"(*sync.Mutex).Lock":    func(m *sync.Mutex) { m.Lock(); releaseIfDead(m) },
		"(*sync.RWMutex).Lock":  func(m *sync.RWMutex) { m.Lock(); releaseIfDead(m) },
		"(*sync.RWMutex).RLock": func(m *sync.RWMutex) { m.RLock(); releaseIfDead(m.RLocker()) },

		"(*sync.Mutex).Unlock":    func(m *sync.Mutex) { mustBeLocked(m); m.Unlock() },
		"(*sync.RWMutex).Unlock":  func(m *sync.RWMutex) { mustBeLocked(m); m.Unlock() },
		"(*sync.RWMutex).RUnlock": func(m *sync.RWMutex) { mustNotGet(m, m.TryLock, m.Unlock); m.RUnlock() },
		"(*sync.Cond).Wait":       func(c *sync.Cond) { mustBeLocked(c.L); c.Wait(); releaseIfDead(c.L) },
	} {
		ctx.RegisterExternal(name, replacement)
	}
}

// releaseIfDead counts on the poll after the call to end the goroutine.
func releaseIfDead(lock sync.Locker) {
	if t := currentTask(); t != nil && t.state.Load() == dead {
		lock.Unlock()
	}
}

// checkedUnlock replaces a compiled Unlock that is called through an interface.
func checkedUnlock(method *types.Func) reflect.Value {
	if sig := method.Signature(); method.Name() != "Unlock" || sig.Params().Len()+sig.Results().Len() > 0 {
		return reflect.Value{}
	}
	return reflect.ValueOf(func(lock any) { mustBeLocked(lock); lock.(interface{ Unlock() }).Unlock() })
}

var readLockerType = reflect.TypeOf(new(sync.RWMutex).RLocker())

// mustBeLocked also knows the types that embed a mutex.
func mustBeLocked(lock any) {
	switch m := lock.(type) {
	case *sync.RWMutex:
		mustNotGet(m, m.TryRLock, m.RUnlock)
	case interface {
		TryLock() bool
		Unlock()
	}:
		mustNotGet(lock, m.TryLock, m.Unlock)
	default:
		if reflect.TypeOf(lock) == readLockerType {
			m := (*sync.RWMutex)(contentsOf(&lock))
			mustNotGet(m, m.TryLock, m.Unlock)
		}
	}
}

func mustNotGet(lock any, try func() bool, release func()) {
	if try() {
		release()
		panic(fmt.Errorf("unlock of an unlocked %T", lock))
	}
}
