package vm

import (
	"go/token"
	"go/types"
	"math"
	"reflect"

	"github.com/goplus/ixgo"
	"golang.org/x/tools/go/ssa"
)

// kindOf gives one kind to the types that are the same in a word.
func kindOf(v ssa.Value) types.BasicKind { return kindOfType(v.Type()) }

func kindOfType(t types.Type) types.BasicKind {
	basic, ok := t.Underlying().(*types.Basic)
	if !ok || isInstanceLocal(t) {
		return types.Invalid
	}
	switch basic.Kind() {
	case types.Int64:
		return types.Int
	case types.Uint64:
		return types.Uint
	case types.UntypedBool:
		return types.Bool
	}
	return basic.Kind()
}

// isWord reports whether ops can hold v.
func isWord(v ssa.Value) bool { return fillsWord(v.Type()) || kindOf(v) == types.Bool }

// fillsWord reports whether t is a number that takes a word in memory too.
func fillsWord(t types.Type) bool {
	kind := kindOfType(t)
	return kind == types.Int || kind == types.Uint || kind == types.Float64
}

type operation struct {
	token.Token
	types.BasicKind
}

var binaryOps = map[operation]opcode{
	{token.ADD, types.Int}: opAdd, {token.ADD, types.Uint}: opAdd, {token.ADD, types.Float64}: opAddFloat,
	{token.SUB, types.Int}: opSubtract, {token.SUB, types.Uint}: opSubtract, {token.SUB, types.Float64}: opSubtractFloat,
	{token.MUL, types.Int}: opMultiply, {token.MUL, types.Uint}: opMultiply, {token.MUL, types.Float64}: opMultiplyFloat,
	{token.QUO, types.Int}: opDivide, {token.QUO, types.Float64}: opDivideFloat,
	{token.REM, types.Int}: opRemainder,
	{token.AND, types.Int}: opAnd, {token.AND, types.Uint}: opAnd,
	{token.OR, types.Int}: opOr, {token.OR, types.Uint}: opOr,
	{token.XOR, types.Int}: opXor, {token.XOR, types.Uint}: opXor,
	{token.SHL, types.Int}: opShiftLeft, {token.SHL, types.Uint}: opShiftLeft,
	{token.SHR, types.Int}: opShiftRight, {token.SHR, types.Uint}: opShiftRightUnsigned,

	{token.EQL, types.Int}: opIfEqual, {token.EQL, types.Uint}: opIfEqual, {token.EQL, types.Float64}: opIfEqualFloat,
	{token.NEQ, types.Int}: opIfUnequal, {token.NEQ, types.Uint}: opIfUnequal, {token.NEQ, types.Float64}: opIfUnequalFloat,
	{token.LSS, types.Int}: opIfLess, {token.LSS, types.Float64}: opIfLessFloat,
	{token.LEQ, types.Int}: opIfAtMost, {token.LEQ, types.Float64}: opIfAtMostFloat,
}

// fastOp reads and leaves every number of the instruction in words. It reports
// false if the instruction is left to its step.
func (a *assembler) fastOp(instr ssa.Instruction) (op, bool) {
	if makesInstanceLocal(instr) {
		return op{}, false
	}
	switch instr := instr.(type) {
	case *ssa.BinOp:
		if kindOf(instr) == types.Bool {
			return a.comparisonOp(instr)
		}
		return a.binaryOp(instr)
	case *ssa.UnOp:
		if instr.Op == token.MUL {
			return a.loadOp(instr)
		}
		return a.unaryOp(instr)
	case *ssa.Convert:
		return a.conversionOp(instr, instr.X)
	case *ssa.ChangeType:
		return a.conversionOp(instr, instr.X)
	case *ssa.Call:
		return a.callOp(instr)
	case *ssa.Store:
		if fillsWord(instr.Val.Type()) {
			return a.accessOp(instr, instr.Addr, instr.Val, opStore, opStoreElement), true
		}
	case *ssa.IndexAddr:
		return a.indexOp(instr)
	case *ssa.Lookup:
		if !instr.CommaOk {
			return a.mapOp(instr.X, instr.Index, instr, false)
		}
	case *ssa.MapUpdate:
		return a.mapOp(instr.Map, instr.Key, instr.Value, true)
	}
	return op{}, false
}

func (a *assembler) wordOp(code opcode, result ssa.Value, operands ...ssa.Value) (op, bool) {
	return op{code: code, a: a.word(result), b: a.word(operands[0]), c: a.word(operands[len(operands)-1])}, true
}

func (a *assembler) binaryOp(instr *ssa.BinOp) (op, bool) {
	code, ok := binaryOps[operation{instr.Op, kindOf(instr)}]
	fits := kindOf(instr.Y) == kindOf(instr)
	if instr.Op == token.SHL || instr.Op == token.SHR { // the ops take the count as signed
		constant, _ := instr.Y.(*ssa.Const)
		fits = kindOf(instr.Y) == types.Int || kindOf(instr.Y) == types.Uint && constant != nil && constant.Uint64() <= math.MaxInt
	}
	if !ok || !fits || kindOf(instr.X) != kindOf(instr) {
		return op{}, false
	}
	return a.wordOp(code, instr, instr.X, instr.Y)
}

func (a *assembler) unaryOp(instr *ssa.UnOp) (op, bool) {
	if !isWord(instr) || !isWord(instr.X) {
		return op{}, false
	}
	code, operand := opXor, -1
	switch {
	case instr.Op == token.NOT:
		operand = 1
	case instr.Op == token.SUB && kindOf(instr) == types.Float64:
		operand = math.MinInt // the sign bit
	case instr.Op == token.SUB:
		code = opMultiply
	}
	return op{code: code, a: a.word(instr), b: a.word(instr.X), c: a.newWord(operand)}, true
}

func (a *assembler) conversionOp(result, x ssa.Value) (op, bool) {
	switch from, to := kindOf(x), kindOf(result); {
	case !isWord(x) || !isWord(result):
	case (from == types.Float64) == (to == types.Float64):
		return a.wordOp(opMove, result, x)
	case from == types.Int:
		return a.wordOp(opToFloat, result, x)
	case to == types.Int:
		return a.wordOp(opToInt, result, x)
	}
	return op{}, false
}

func (a *assembler) callOp(call *ssa.Call) (op, bool) {
	if !fillsWord(call.Type()) {
		return op{}, false
	}
	if name := builtinName(call); name != "" {
		return a.builtinOp(name, call)
	}
	callee, args := call.Call.StaticCallee(), call.Call.Args
	if callee == nil || callee.Pkg == nil || callee.Pkg.Pkg.Path() != "math" {
		return op{}, false
	}
	switch callee.Name() {
	case "Sqrt":
		return a.wordOp(opSqrt, call, args...)
	case "Abs":
		return op{code: opAnd, a: a.word(call), b: a.word(args[0]), c: a.newWord(math.MaxInt)}, true
	}
	pkg, _ := ixgo.LookupPackage("math")
	if pkg.Funcs[callee.Name()].Kind() != reflect.Func {
		return op{}, false
	}
	switch fn := pkg.Funcs[callee.Name()].Interface().(type) {
	case func(float64) float64:
		result, x := a.word(call), a.word(args[0])
		return op{code: opCompute, compute: func(_ *frame, w words) { *w.float(result) = fn(*w.float(x)) }}, true
	case func(float64, float64) float64:
		result, x, y := a.word(call), a.word(args[0]), a.word(args[1])
		return op{code: opCompute, compute: func(_ *frame, w words) { *w.float(result) = fn(*w.float(x), *w.float(y)) }}, true
	}
	return op{}, false
}

func (a *assembler) builtinOp(name string, call *ssa.Call) (op, bool) {
	args, kind := call.Call.Args, kindOf(call)
	if name == "len" && (isSlice(args[0]) || kindOf(args[0]) == types.String) {
		return op{code: opLength, a: a.word(call), b: register(a.c, args[0])}, true
	}
	if name != "min" && name != "max" || len(args) != 2 || kind == types.Uint || kindOf(args[0]) != kind || kindOf(args[1]) != kind {
		return op{}, false
	}
	onInts, onFloats := opMin, opMinFloat
	if name == "max" {
		onInts, onFloats = opMax, opMaxFloat
	}
	if kind == types.Float64 {
		return a.wordOp(onFloats, call, args...)
	}
	return a.wordOp(onInts, call, args...)
}
