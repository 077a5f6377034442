package vm

import (
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"
)

// assembler turns one function into a routine.
//
// A number that an op computes is boxed before each step that may keep it, and
// lent if no step does. One that a step computes is unboxed if an op reads it.
type assembler struct {
	*Program
	routine
	c *compiled

	steps    map[ssa.Instruction]int32 // ixgo has none for an instruction that does nothing
	chosen   map[ssa.Instruction]op
	previous ssa.Instruction          // to the one being chosen
	absorbed map[ssa.Instruction]bool // into the op of the next instruction
	slots    map[ssa.Value]int        // of words
	kept     map[ssa.Value]bool
	operands [8]*ssa.Value // room to list them in
	labels   []int         // the op that starts each block, and then each that newLabel made
}

func (p *Program) assemble(c *compiled) *routine {
	a := &assembler{
		Program: p, c: c, steps: make(map[ssa.Instruction]int32, len(c.instructions())), chosen: map[ssa.Instruction]op{},
		absorbed: map[ssa.Instruction]bool{}, slots: map[ssa.Value]int{}, kept: map[ssa.Value]bool{},
		labels: make([]int, len(c.Fn.Blocks)),
	}
	a.home, a.constants = c.addRegister(), []int{0} // never empty, so the words have an address
	a.ops = make([]op, 0, len(c.instructions()))
	for i, instr := range c.instructions() {
		a.steps[instr] = int32(i)
	}
	// ixgo runs the block that follows a recover by its own steps.
	blocks := slices.DeleteFunc(slices.Clone(c.Fn.Blocks), func(b *ssa.BasicBlock) bool { return b == c.Fn.Recover })
	for _, block := range blocks {
		a.shareWords(block)
	}
	for _, block := range blocks {
		for _, instr := range block.Instrs {
			a.choose(instr)
			a.previous = instr
		}
	}
	for _, block := range blocks {
		for _, instr := range block.Instrs {
			a.noteBoxes(instr)
		}
	}
	a.receiveParameters()
	for _, block := range blocks {
		a.labels[block.Index] = len(a.ops)
		for _, instr := range block.Instrs {
			a.emitInstruction(instr)
		}
	}
	for i, o := range a.ops {
		if o.code >= opJump {
			a.ops[i].a = a.labels[o.a]
		}
	}
	return new(a.routine)
}

// choose finds the instruction's op, if it has a better one than a call of its step.
func (a *assembler) choose(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Phi:
		if isWord(instr) {
			a.word(instr)
			for _, source := range instr.Edges {
				a.word(source)
			}
		}
		a.chosen[instr] = op{} // the jumps set it
	case *ssa.Jump:
		a.chosen[instr] = op{}
	case *ssa.If:
		a.chosen[instr] = a.branchOp(instr)
	default:
		if _, runs := a.steps[instr]; !runs {
			return
		}
		if o, ok := a.fastOp(instr); ok {
			if o.after == 0 {
				o.after = a.steps[instr] + 1
			}
			a.chosen[instr] = o
		}
	}
}

// absorb reports whether the instruction being chosen is the only use of v and follows it, so that one op does both.
func (a *assembler) absorb(v ssa.Value) bool {
	instr := v.(ssa.Instruction)
	if instr == a.previous && len(*v.Referrers()) == 1 {
		a.absorbed[instr] = true
	}
	return a.absorbed[instr]
}

// word gives v a place among the words.
func (a *assembler) word(v ssa.Value) int {
	slot, ok := a.slots[v]
	if !ok {
		value := 0
		if _, constant := v.(*ssa.Const); constant {
			value = bitsOf(a.c.initialValue(register(a.c, v)))
		}
		slot = a.newWord(value)
		a.slots[v] = slot
	}
	return slot
}

func (a *assembler) newWord(value int) int {
	a.constants = append(a.constants, value)
	return len(a.constants) - 1
}

func bitsOf(number any) int {
	if reflect.TypeOf(number).Kind() == reflect.Bool {
		return int(*(*uint8)(contentsOf(&number)))
	}
	return *(*int)(contentsOf(&number))
}

// isUnboxed reports whether v is a number that an op leaves in its word.
func (a *assembler) isUnboxed(v ssa.Value) bool {
	instr, computed := v.(ssa.Instruction)
	_, fast := a.chosen[instr]
	return computed && fast && isWord(v)
}

// boxedOperands lists the numbers that the instruction's step reads from registers.
func (a *assembler) boxedOperands(instr ssa.Instruction) (numbers []ssa.Value) {
	if _, fast := a.chosen[instr]; fast {
		return nil
	}
	for _, operand := range instr.Operands(a.operands[:0]) {
		if *operand != nil && isWord(*operand) {
			numbers = append(numbers, *operand)
		}
	}
	return numbers
}

func (a *assembler) noteBoxes(instr ssa.Instruction) {
	for _, v := range a.boxedOperands(instr) {
		a.kept[v] = a.kept[v] || !onlyCopies(instr)
	}
}

// onlyCopies reports whether the instruction's step is done with the boxes of its numbers when it ends.
func onlyCopies(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.BinOp, *ssa.Convert, *ssa.Store, *ssa.IndexAddr, *ssa.Index, *ssa.Slice, *ssa.MakeSlice, *ssa.Lookup, *ssa.MapUpdate:
		return true
	case *ssa.Call:
		_, builtin := instr.Call.Value.(*ssa.Builtin)
		return !builtin // min may return its argument
	}
	return false
}

// receiveParameters takes the numbers out of their boxes, which the caller may only have lent.
func (a *assembler) receiveParameters() {
	for _, v := range a.c.Fn.FreeVars {
		a.unbox(v)
	}
	for _, v := range a.c.Fn.Params {
		if a.kept[v] {
			a.word(v)
		}
		a.unbox(v)
		if at := register(a.c, v); a.kept[v] {
			a.emit(op{code: opStep, after: 1, step: func(fr *frame) { fr.stack[at] = nil }})
		}
	}
}

func (a *assembler) emit(o op) { a.ops = append(a.ops, o) }

func (a *assembler) emitInstruction(instr ssa.Instruction) {
	o, fast := a.chosen[instr]
	switch instr := instr.(type) {
	case *ssa.Jump:
		a.emitEdge(instr.Block(), 0, true)
	case *ssa.If:
		if !isWord(instr.Cond) {
			a.emit(op{code: opUnboxBool, a: o.b, b: register(a.c, instr.Cond)})
		}
		a.emitBranch(o, instr.Block())
	case *ssa.Phi:
	default:
		switch {
		case a.absorbed[instr]:
		case !fast:
			a.emitStep(instr)
		case o.code > opJump:
			a.emitComparison(o, instr.(ssa.Value))
		default:
			a.emit(o)
		}
	}
	if v, ok := instr.(ssa.Value); ok {
		if kept, boxed := a.kept[v]; boxed && !kept && a.isUnboxed(v) {
			a.lent = append(a.lent, loan{register(a.c, v), a.word(v), a.descriptorOf(v)})
		}
	}
}

func (a *assembler) emitStep(instr ssa.Instruction) {
	if at, runs := a.steps[instr]; runs {
		for _, v := range a.boxedOperands(instr) {
			if _, parameter := v.(*ssa.Parameter); a.kept[v] && (parameter || a.isUnboxed(v)) {
				a.emit(op{code: opCompute, after: at + 1, compute: boxing(register(a.c, v), a.word(v), a.descriptorOf(v))})
			}
		}
		o := op{code: opStep, after: at + 1, step: a.instrumentStep(a.c, instr, a.c.steps()[at])}
		switch instr.(type) {
		case *ssa.Return, *ssa.Panic:
			o.code = opReturn
		}
		a.emit(o)
	}
	if v, ok := instr.(ssa.Value); ok {
		a.unbox(v)
	}
}

func (a *assembler) unbox(v ssa.Value) {
	if slot, read := a.slots[v]; read && kindOf(v) == types.Bool {
		a.emit(op{code: opUnboxBool, a: slot, b: register(a.c, v)})
	} else if read {
		a.emit(op{code: opUnbox, a: slot, b: register(a.c, v)})
	}
}

func (a *assembler) descriptorOf(v ssa.Value) unsafe.Pointer {
	return descriptor(a.interp.reflectType(v.Type()))
}

// smallWords are ready-made boxes. Nothing writes to a box that is not lent.
var smallWords = func() (table [1024]int) {
	for i := range table {
		table[i] = i
	}
	return table
}()

// The makers of closures are marked noinline because the compiler does not
// inline within a closure whose maker it has inlined.

//go:noinline
func boxing(register, word int, as unsafe.Pointer) func(*frame, words) {
	return func(fr *frame, w words) {
		value := *w.int(word)
		if uint(value) < uint(len(smallWords)) {
			fr.stack[register] = box(as, unsafe.Pointer(&smallWords[value]))
		} else if last := (*int)(contentsOf(&fr.stack[register])); last == nil || *last != value {
			fr.stack[register] = box(as, unsafe.Pointer(new(value)))
		}
	}
}
