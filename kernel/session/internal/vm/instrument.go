package vm

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"

	"github.com/goplus/ixgo"
	"golang.org/x/tools/go/ssa"
)

// maxAllocation bounds one make or new. The runtime answers a request that the
// machine cannot meet by ending the process.
const maxAllocation = 16 << 30

// instrument changes a translated function so that it can be interrupted, fails
// without ending the process, and works with the values of other cells.
func (p *Program) instrument(c *compiled) {
	if findsDeadValues(c.Interp) {
		prepareLiveness(c)
	}
	c.steps()[0] = entry(p.assemble(c), p.guards[c.Fn])
}

func (p *Program) instrumentStep(c *compiled, instr ssa.Instruction, original step) step {
	if m, writes := mapOperand(instr); m != nil {
		return mapStep(register(c, m), writes, original)
	}
	switch instr := instr.(type) {
	case *ssa.BinOp:
		if err := certainPanic(instr); err != nil {
			return func(*frame) { panic(err) }
		}
		if types.IsInterface(instr.X.Type()) {
			return p.equalStep(c, instr, original)
		}
	case *ssa.TypeAssert:
		return p.assertStep(c, instr, original)
	case *ssa.Call:
		return p.callStep(c, instr, original)
	case *ssa.Go:
		return p.goStep(c, instr)
	case *ssa.Defer:
		return p.deferStep(c, instr)
	case *ssa.RunDefers:
		return func(fr *frame) { original(fr); finishExit(fr) }
	case *ssa.Panic:
		// ixgo's wrapper would hide the value from compiled code that recovers.
		value := register(c, instr.X)
		return func(fr *frame) { panic(fr.stack[value]) }
	case *ssa.Send:
		return sendStep(c, instr)
	case *ssa.Select:
		if instr.Blocking {
			return selectStep(c, instr)
		}
	case *ssa.UnOp:
		if instr.Op == token.ARROW {
			return receiveStep(c, instr)
		}
		if instr.Op == token.MUL {
			return p.loadStep(c, instr, original)
		}
	case *ssa.Store:
		return p.storeStep(c, instr, original)
	case *ssa.Slice:
		return p.sliceStep(c, instr, original)
	case *ssa.FieldAddr:
		return p.fieldStep(c, instr, original)
	case *ssa.Alloc:
		if size := p.interp.reflectType(instr.Type()).Elem().Size(); size > maxAllocation {
			return func(*frame) { refuseAllocation(float64(size)) }
		}
	case *ssa.MakeSlice:
		return p.makeSliceStep(c, instr, original)
	}
	return original
}

// entry takes the place of a function's first step, and runs all of it.
//
//go:noinline
func entry(body *routine, g *guard) step {
	return func(fr *frame) {
		if root := fr.caller; root.pfn == nil && root.ipc == 0 {
			root.ipc, fr.ipc = 1, 0 // marks the root, then starts again
			runOutermost(fr, g)
			return
		}
		fr.pred = fr.caller.pred
		poll(fr)
		if stackUsed() > maxStack {
			abort(fr, "stack overflow", "the calls nest too deeply; does the recursion end?")
		}
		if g == nil || g.admit(fr) {
			body.execute(fr)
		}
	}
}

func (p *Program) makeSliceStep(c *compiled, instr *ssa.MakeSlice, original step) step {
	capacity := register(c, instr.Cap)
	element := float64(p.interp.reflectType(instr.Type().Underlying().(*types.Slice).Elem()).Size())
	return func(fr *frame) {
		var size float64
		if n := reflect.ValueOf(fr.stack[capacity]); n.CanInt() {
			size = float64(n.Int()) * element
		} else {
			size = float64(n.Uint()) * element
		}
		// Past the address space, Go's own "len out of range" panic applies.
		if size < 1<<48 {
			LimitAllocation(size)
		}
		original(fr)
	}
}

// LimitAllocation panics if so many bytes are too many for one value.
func LimitAllocation(size float64) {
	if size > maxAllocation {
		refuseAllocation(size)
	}
}

func refuseAllocation(size float64) {
	panic(ixgo.RuntimeError(fmt.Sprintf("allocation of %.0f GiB is past the kernel's limit of %d GiB", size/(1<<30), maxAllocation>>30)))
}
