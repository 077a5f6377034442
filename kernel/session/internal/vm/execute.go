package vm

import (
	"math"
	"unsafe"
)

// ixgo keeps every value in an interface and calls a closure for each
// instruction, which is most of the time of a numeric loop. So each function
// becomes a list of ops. They keep numbers unboxed, in an array of words that
// belongs to the frame, and leave all else to ixgo's steps.

type opcode uint8

// Unless noted, an op sets word a from words b and c.
const (
	opStep    opcode = iota // calls step
	opReturn                // calls step, and ends the function
	opCompute               // calls compute
	opMove
	opUnbox     // from register b
	opUnboxBool // from register b
	opCopy      // register a from register b

	opAdd
	opSubtract
	opMultiply
	opDivide
	opRemainder
	opAnd
	opOr
	opXor
	opShiftLeft
	opShiftRight
	opShiftRightUnsigned
	opMin
	opMax
	opToFloat

	opAddFloat
	opSubtractFloat
	opMultiplyFloat
	opDivideFloat
	opMinFloat
	opMaxFloat
	opSqrt
	opToInt

	opLoad         // from c bytes past the pointer in register b
	opStore        // word a to there
	opLoadElement  // from element c of the slice in register b
	opStoreElement // word a to there
	opLoadSlice    // calls step, unless register a has the slice that register b points to
	opLength       // of the slice or string in register b

	// These go to op a, the conditional ones if their test of b and c holds.
	opJump
	opLoop // also polls
	opIfEqual
	opIfUnequal
	opIfLess
	opIfAtMost
	opIfEqualFloat
	opIfUnequalFloat
	opIfLessFloat
	opIfAtMostFloat
)

type op struct {
	code    opcode
	a, b, c int
	after   int32 // the frame's ipc while the op runs, which gives a failure its place
	step    step
	compute func(*frame, words)
}

// words is the start of a frame's unboxed numbers.
type words struct{ first unsafe.Pointer }

func (w words) at(i int) unsafe.Pointer { return unsafe.Add(w.first, i*8) }
func (w words) int(i int) *int          { return (*int)(w.at(i)) }
func (w words) float(i int) *float64    { return (*float64)(w.at(i)) }

func read[T any](fr *frame, register int) T { return *(*T)(contentsOf(&fr.stack[register])) }

// routine is a function's ops, and what its frames start with.
type routine struct {
	ops       []op
	constants []int // a value for every word
	lent      []loan
	home      int // the register that holds the words
}

// loan makes a register's box the word itself, for steps that only copy from it.
type loan struct {
	register, word int
	descriptor     unsafe.Pointer
}

// furnish gives a new frame its words. ixgo reuses frames, and they keep them.
func (r *routine) furnish(fr *frame) words {
	first := unsafe.SliceData(append([]int(nil), r.constants...))
	fr.stack[r.home] = first
	w := words{unsafe.Pointer(first)}
	for _, l := range r.lent {
		fr.stack[l.register] = box(l.descriptor, w.at(l.word))
	}
	return w
}

//nolint:gocyclo // one case for each op
func (r *routine) execute(fr *frame) {
	w := words{contentsOf(&fr.stack[r.home])}
	if w.first == nil {
		w = r.furnish(fr)
	}
	for o := &r.ops[0]; ; {
		switch o.code {
		case opStep:
			fr.ipc = o.after
			o.step(fr)
		case opReturn:
			fr.ipc = o.after
			o.step(fr)
			return
		case opCompute:
			fr.ipc = o.after
			o.compute(fr, w)
		case opMove:
			*w.int(o.a) = *w.int(o.b)
		case opUnbox:
			*w.int(o.a) = read[int](fr, o.b)
		case opUnboxBool:
			*w.int(o.a) = int(read[uint8](fr, o.b))
		case opCopy:
			fr.stack[o.a] = fr.stack[o.b]

		case opAdd:
			*w.int(o.a) = *w.int(o.b) + *w.int(o.c)
		case opSubtract:
			*w.int(o.a) = *w.int(o.b) - *w.int(o.c)
		case opMultiply:
			*w.int(o.a) = *w.int(o.b) * *w.int(o.c)
		case opDivide:
			fr.ipc = o.after
			*w.int(o.a) = *w.int(o.b) / *w.int(o.c)
		case opRemainder:
			fr.ipc = o.after
			*w.int(o.a) = *w.int(o.b) % *w.int(o.c)
		case opAnd:
			*w.int(o.a) = *w.int(o.b) & *w.int(o.c)
		case opOr:
			*w.int(o.a) = *w.int(o.b) | *w.int(o.c)
		case opXor:
			*w.int(o.a) = *w.int(o.b) ^ *w.int(o.c)
		case opShiftLeft:
			fr.ipc = o.after
			*w.int(o.a) = *w.int(o.b) << *w.int(o.c)
		case opShiftRight:
			fr.ipc = o.after
			*w.int(o.a) = *w.int(o.b) >> *w.int(o.c)
		case opShiftRightUnsigned:
			fr.ipc = o.after
			*w.int(o.a) = int(uint(*w.int(o.b)) >> *w.int(o.c))
		case opMin:
			*w.int(o.a) = min(*w.int(o.b), *w.int(o.c))
		case opMax:
			*w.int(o.a) = max(*w.int(o.b), *w.int(o.c))
		case opToFloat:
			*w.float(o.a) = float64(*w.int(o.b))

		case opAddFloat:
			*w.float(o.a) = *w.float(o.b) + *w.float(o.c)
		case opSubtractFloat:
			*w.float(o.a) = *w.float(o.b) - *w.float(o.c)
		case opMultiplyFloat:
			*w.float(o.a) = *w.float(o.b) * *w.float(o.c)
		case opDivideFloat:
			*w.float(o.a) = *w.float(o.b) / *w.float(o.c)
		case opMinFloat:
			*w.float(o.a) = min(*w.float(o.b), *w.float(o.c))
		case opMaxFloat:
			*w.float(o.a) = max(*w.float(o.b), *w.float(o.c))
		case opSqrt:
			*w.float(o.a) = math.Sqrt(*w.float(o.b))
		case opToInt:
			*w.int(o.a) = int(*w.float(o.b))

		case opLoad:
			fr.ipc = o.after
			*w.int(o.a) = *(*int)(unsafe.Add(address(fr, o.b), o.c))
		case opStore:
			fr.ipc = o.after
			*(*int)(unsafe.Add(address(fr, o.b), o.c)) = *w.int(o.a)
		case opLoadElement:
			fr.ipc = o.after
			*w.int(o.a) = read[[]int](fr, o.b)[*w.int(o.c)]
		case opStoreElement:
			fr.ipc = o.after
			read[[]int](fr, o.b)[*w.int(o.c)] = *w.int(o.a)
		case opLoadSlice:
			last, now := (*[]byte)(contentsOf(&fr.stack[o.a])), (*[]byte)(contentsOf(&fr.stack[o.b]))
			if last == nil || now == nil || !sameSlice(*last, *now) {
				fr.ipc = o.after
				o.step(fr)
			}
		case opLength:
			*w.int(o.a) = len(read[string](fr, o.b)) // a slice starts as a string does

		case opLoop:
			poll(fr)
			goto jump
		case opJump:
			goto jump
		case opIfEqual:
			if *w.int(o.b) == *w.int(o.c) {
				goto jump
			}
		case opIfUnequal:
			if *w.int(o.b) != *w.int(o.c) {
				goto jump
			}
		case opIfLess:
			if *w.int(o.b) < *w.int(o.c) {
				goto jump
			}
		case opIfAtMost:
			if *w.int(o.b) <= *w.int(o.c) {
				goto jump
			}
		case opIfEqualFloat:
			if *w.float(o.b) == *w.float(o.c) {
				goto jump
			}
		case opIfUnequalFloat:
			if *w.float(o.b) != *w.float(o.c) {
				goto jump
			}
		case opIfLessFloat:
			if *w.float(o.b) < *w.float(o.c) {
				goto jump
			}
		case opIfAtMostFloat:
			if *w.float(o.b) <= *w.float(o.c) {
				goto jump
			}
		}
		o = (*op)(unsafe.Add(unsafe.Pointer(o), unsafe.Sizeof(*o))) // the last op never comes here
		continue
	jump:
		o = &r.ops[o.a]
	}
}
