package vm

import (
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"github.com/goplus/ixgo"
	"golang.org/x/tools/go/ssa"
)

// ixgo reaches memory through reflection. Top-level variables and slices are
// most of a notebook's loops, so their common cases go straight to the address.

var errNilPointer = ixgo.RuntimeError("invalid memory address or nil pointer dereference")

// boxed is the layout of an interface value, which is what a register holds.
type boxed struct{ descriptor, contents unsafe.Pointer }

func box(descriptor, contents unsafe.Pointer) any {
	return *(*any)(unsafe.Pointer(&boxed{descriptor, contents}))
}

// contentsOf is the value itself for a pointer, and otherwise points to the value.
func contentsOf(value *any) unsafe.Pointer { return (*boxed)(unsafe.Pointer(value)).contents }

func descriptor(t reflect.Type) unsafe.Pointer { return (*boxed)(unsafe.Pointer(&t)).contents }

func address(fr *frame, register int) unsafe.Pointer {
	pointer := contentsOf(&fr.stack[register])
	if pointer == nil {
		panic(errNilPointer)
	}
	return pointer
}

func isSlice(v ssa.Value) bool {
	_, ok := v.Type().Underlying().(*types.Slice)
	return ok
}

// accessOp moves a number between its word and memory. It takes over the finding
// of a field or an element, where nothing else needs that address.
func (a *assembler) accessOp(instr ssa.Instruction, pointer, number ssa.Value, direct, indexed opcode) op {
	switch place := pointer.(type) {
	case *ssa.FieldAddr:
		if a.absorb(place) {
			a.chosen[place] = op{}
			return op{code: direct, a: a.word(number), b: register(a.c, place.X), c: int(a.fieldOf(place).Offset), after: a.steps[instr]}
		}
	case *ssa.IndexAddr:
		if isSlice(place.X) && kindOf(place.Index) == types.Int && a.absorb(place) {
			return op{code: indexed, a: a.word(number), b: register(a.c, place.X), c: a.word(place.Index), after: a.steps[instr]}
		}
	}
	return op{code: direct, a: a.word(number), b: register(a.c, pointer)}
}

func (a *assembler) loadOp(instr *ssa.UnOp) (op, bool) {
	if fillsWord(instr.Type()) {
		return a.accessOp(instr, instr.X, instr, opLoad, opLoadElement), true
	}
	if !isSlice(instr) {
		return op{}, false
	}
	from, result, as, private := register(a.c, instr.X), register(a.c, instr), a.descriptorOf(instr), isOnlyIndexed(instr)
	return op{code: opLoadSlice, a: result, b: from, step: func(fr *frame) {
		header := *(*[]byte)(address(fr, from))
		if last := (*[]byte)(contentsOf(&fr.stack[result])); last != nil && private {
			*last = header
		} else {
			fr.stack[result] = box(as, unsafe.Pointer(new(header)))
		}
	}}, true
}

// isOnlyIndexed reports whether nothing keeps the box of a slice.
func isOnlyIndexed(slice ssa.Value) bool {
	return !slices.ContainsFunc(*slice.Referrers(), func(use ssa.Instruction) bool {
		_, indexes := use.(*ssa.IndexAddr)
		return !indexes && builtinName(use) != "len"
	})
}

// builtinName names the builtin that instr calls, or is "".
func builtinName(instr ssa.Instruction) string {
	if call, ok := instr.(*ssa.Call); ok {
		if builtin, ok := call.Call.Value.(*ssa.Builtin); ok {
			return builtin.Name()
		}
	}
	return ""
}

func (p *Program) loadStep(c *compiled, instr *ssa.UnOp, original step) step {
	if makesInstanceLocal(instr) {
		return original
	}
	t := p.interp.reflectType(instr.Type())
	from, result, as := register(c, instr.X), register(c, instr), descriptor(t)
	switch t.Kind() {
	case reflect.Bool, reflect.Uint8:
		return func(fr *frame) { fr.stack[result] = box(as, unsafe.Pointer(&smallWords[*(*uint8)(address(fr, from))])) }
	case reflect.Pointer, reflect.Map, reflect.Func:
		return func(fr *frame) { fr.stack[result] = box(as, *(*unsafe.Pointer)(address(fr, from))) }
	}
	if size := t.Size(); isPlainData(t) && isOnlyStored(instr) {
		return func(fr *frame) {
			source := address(fr, from)
			if fr.stack[result] == nil {
				fr.stack[result] = box(as, reflect.New(t).UnsafePointer())
			}
			copyBytes(contentsOf(&fr.stack[result]), source, size)
		}
	}
	return original
}

// isPlainData reports a struct or array without pointers.
func isPlainData(t reflect.Type) bool {
	return (t.Kind() == reflect.Struct || t.Kind() == reflect.Array) && (*typeHeader)(descriptor(t)).pointerBytes == 0
}

// isOnlyStored reports whether nothing keeps the box of v, so that it can be filled again.
func isOnlyStored(v ssa.Value) bool {
	return !slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
		_, stores := use.(*ssa.Store)
		return !stores
	})
}

func copyBytes(to, from unsafe.Pointer, size uintptr) {
	copy(unsafe.Slice((*byte)(to), size), unsafe.Slice((*byte)(from), size))
}

func sameSlice(a, b []byte) bool {
	return unsafe.SliceData(a) == unsafe.SliceData(b) && len(a) == len(b) && cap(a) == cap(b)
}

func (p *Program) storeStep(c *compiled, instr *ssa.Store, original step) step {
	to, value := register(c, instr.Addr), register(c, instr.Val)
	switch kind := kindOf(instr.Val); {
	case kind == types.Bool || kind == types.Uint8:
		return func(fr *frame) { *(*uint8)(address(fr, to)) = read[uint8](fr, value) }
	case isSlice(instr.Val):
		return func(fr *frame) { *(*[]byte)(address(fr, to)) = read[[]byte](fr, value) }
	}
	if t := p.interp.reflectType(instr.Val.Type()); isPlainData(t) {
		size := t.Size()
		return func(fr *frame) { copyBytes(address(fr, to), contentsOf(&fr.stack[value]), size) }
	}
	return func(fr *frame) {
		address(fr, to) // ixgo would fail with a message about reflection
		original(fr)
	}
}

func (a *assembler) indexOp(instr *ssa.IndexAddr) (op, bool) {
	if kindOf(instr.Index) != types.Int {
		return op{}, false
	}
	pointer := a.interp.reflectType(instr.Type())
	from, index, result := register(a.c, instr.X), a.word(instr.Index), register(a.c, instr)
	as, size := descriptor(pointer), int(pointer.Elem().Size())
	if isSlice(instr.X) {
		return op{code: opCompute, compute: func(fr *frame, w words) {
			header, i := read[[]struct{}](fr, from), *w.int(index)
			_ = header[i]
			fr.stack[result] = box(as, unsafe.Add(unsafe.Pointer(unsafe.SliceData(header)), i*size))
		}}, true
	}
	bounds := make([]struct{}, a.interp.reflectType(instr.X.Type()).Elem().Len())
	return op{code: opCompute, compute: func(fr *frame, w words) {
		array, i := address(fr, from), *w.int(index)
		_ = bounds[i]
		fr.stack[result] = box(as, unsafe.Add(array, i*size))
	}}, true
}

func (p *Program) fieldOf(instr *ssa.FieldAddr) reflect.StructField {
	return p.interp.reflectType(instr.X.Type().Underlying().(*types.Pointer).Elem()).Field(instr.Field)
}

func (p *Program) fieldStep(c *compiled, instr *ssa.FieldAddr, original step) step {
	if makesInstanceLocal(instr) {
		return original
	}
	f := p.fieldOf(instr)
	from, result, as, offset := register(c, instr.X), register(c, instr), descriptor(reflect.PointerTo(f.Type)), f.Offset
	return func(fr *frame) { fr.stack[result] = box(as, unsafe.Add(address(fr, from), offset)) }
}

// sliceStep checks a pointer to an array, and speeds up the slicing of a whole new one, which every variadic call does.
func (p *Program) sliceStep(c *compiled, instr *ssa.Slice, original step) step {
	_, fresh := instr.X.(*ssa.Alloc)
	if _, pointer := instr.X.Type().Underlying().(*types.Pointer); pointer && !fresh {
		array := register(c, instr.X)
		return func(fr *frame) {
			address(fr, array) // ixgo would fail with a message about its own types
			original(fr)
		}
	}
	if !fresh || instr.Low != nil || instr.High != nil || makesInstanceLocal(instr) {
		return original
	}
	from, result, as := register(c, instr.X), register(c, instr), descriptor(p.interp.reflectType(instr.Type()))
	length := p.interp.reflectType(instr.X.Type()).Elem().Len()
	return func(fr *frame) {
		fr.stack[result] = box(as, unsafe.Pointer(new(unsafe.Slice((*struct{})(address(fr, from)), length))))
	}
}

func (p *Program) appendStep(c *compiled, call *ssa.Call, original step) step {
	args := call.Call.Args
	if len(args) != 2 || makesInstanceLocal(call) || !isSlice(args[0]) || !isSlice(args[1]) || !fillsWord(args[0].Type().Underlying().(*types.Slice).Elem()) {
		return original
	}
	to, more, result, as := register(c, args[0]), register(c, args[1]), register(c, call), descriptor(p.interp.reflectType(call.Type()))
	return func(fr *frame) {
		fr.stack[result] = box(as, unsafe.Pointer(new(append(read[[]int](fr, to), read[[]int](fr, more)...))))
	}
}
