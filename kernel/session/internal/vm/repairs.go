package vm

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"reflect"

	"github.com/goplus/ixgo"
	"golang.org/x/tools/go/ssa"
)

// This file has the arithmetic in which ixgo departs from Go.

// extremeStep is min or max. ixgo's pass over NaN and the sign of zero, and do not compare uintptrs.
func extremeStep(c *compiled, call *ssa.Call, original step) step {
	isMax := builtinName(call) == "max"
	var replaces func(best, next reflect.Value) bool
	switch kind := call.Type().Underlying().(*types.Basic).Kind(); kind {
	case types.Uintptr:
		replaces = func(best, next reflect.Value) bool { return next.Uint() > best.Uint() == isMax }
	case types.Float32, types.Float64:
		replaces = func(best, next reflect.Value) bool {
			x, y := best.Float(), next.Float()
			extreme := min(x, y)
			if isMax {
				extreme = max(x, y)
			}
			return math.IsNaN(y) || math.Float64bits(extreme) == math.Float64bits(y)
		}
	default:
		return original
	}
	_, args, _ := callRegisters(c, &call.Call)
	result := register(c, call)
	return func(fr *frame) {
		best := fr.stack[args[0]]
		for _, arg := range args[1:] {
			if replaces(reflect.ValueOf(best), reflect.ValueOf(fr.stack[arg])) {
				best = fr.stack[arg]
			}
		}
		fr.stack[result] = best
	}
}

// certainPanic returns the error of an operation whose right side is a constant that it cannot take,
// or nil. Go allows that of a variable, and SSA puts the variable's value in its place.
func certainPanic(instr *ssa.BinOp) error {
	y, ok := instr.Y.(*ssa.Const)
	if !ok {
		return nil
	}
	if basic, ok := y.Type().Underlying().(*types.Basic); !ok || basic.Info()&types.IsInteger == 0 {
		return nil
	}
	switch sign := constant.Sign(y.Value); {
	case sign == 0 && (instr.Op == token.QUO || instr.Op == token.REM):
		return ixgo.RuntimeError("integer divide by zero")
	case sign < 0 && (instr.Op == token.SHL || instr.Op == token.SHR):
		return ixgo.RuntimeError("negative shift amount")
	}
	return nil
}

// hideCertainPanics keeps them from ixgo, which works out operations on constants
// as it translates, even those that never run.
func hideCertainPanics(functions []*ssa.Function) (restore func()) {
	hidden := map[*ssa.BinOp]ssa.Value{}
	for _, fn := range functions {
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				if instr, ok := instr.(*ssa.BinOp); ok && certainPanic(instr) != nil {
					hidden[instr], instr.Y = instr.Y, ssa.NewConst(constant.MakeInt64(1), instr.Y.Type())
				}
			}
		}
	}
	return func() {
		for instr, y := range hidden {
			instr.Y = y
		}
	}
}
