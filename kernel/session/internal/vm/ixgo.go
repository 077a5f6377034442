package vm

import (
	"go/types"
	"reflect"
	"unsafe"

	"github.com/goplus/ixgo"
	"github.com/goplus/reflectx"
	"golang.org/x/tools/go/ssa"
)

// This file is all that the package knows of ixgo's unexported parts. It holds
// for the version in go.mod; TestMirrorsMatchIxgo checks it after an upgrade.

// frame mirrors the start of ixgo's activation record.
type frame struct {
	pfn     *compiled
	caller  *frame
	callee  *frame
	_defer  *deferred
	_panic  *panicking
	block   *ssa.BasicBlock
	stack   []any
	phiVals []any
	ipc     int32  // the next instruction, or -1 after return
	pred    int32  // free for poll, since ops do the jumping
	deferid uint64 // not zero while a deferred call runs
}

// compiled mirrors the start of ixgo's function.
type compiled struct {
	Interp *ixgo.Interp
	Fn     *ssa.Function
}

type deferred struct {
	fn      any
	_       *deferred
	args    []any
	ssaArgs []ssa.Value
}

// closure mirrors the callee that ixgo prepares for a go or defer statement.
type closure struct {
	pfn *compiled
	env []any
}

var closureDescriptor = func() unsafe.Pointer {
	prepared, _ := prepareCall(new(ixgo.Interp), nil, &ssa.CallCommon{Value: &ssa.MakeClosure{Fn: new(ssa.Function)}}, 0, nil, nil)
	return descriptor(reflect.TypeOf(prepared))
}()

// isMadeAtRunTime reports whether reflectx made the type's method table.
//
//go:linkname isMadeAtRunTime github.com/goplus/reflectx.isMethod
func isMadeAtRunTime(t reflect.Type) bool

//go:linkname pushDeferred github.com/goplus/ixgo.pushDeferAt
func pushDeferred(head **deferred, d *deferred)

type panicking struct {
	_   any
	_   *panicking
	pcs []uintptr // the calls that the panic has already left, innermost first
}

// funcValue mirrors ixgo.DirectFuncVal, the inside of an interpreted func value.
type funcValue struct {
	_   *ixgo.Interp
	pfn *compiled
	typ reflect.Type
	env []any
}

// visitor mirrors the state of ixgo's translation from SSA to closures.
type visitor struct {
	intp *ixgo.Interp
	prog *ssa.Program
	pkgs map[*ssa.Package]bool
	seen map[*ssa.Function]bool
	base int
}

// step executes one instruction.
type step = func(*frame)

var functionType = reflect.TypeFor[ixgo.Frame]().Field(0).Type.Elem()

// field returns the address of a named field of the struct that object points to.
func field[T any](object any, name string) *T {
	return (*T)(unsafe.Pointer(reflect.ValueOf(object).Elem().FieldByName(name).UnsafeAddr()))
}

// functionField is field for ixgo's function, with the search done once.
func functionField[T any](name string) func(*compiled) *T {
	f, ok := functionType.FieldByName(name)
	if !ok || f.Type.Kind() != reflect.TypeFor[T]().Kind() {
		panic("ixgo has changed its field " + name)
	}
	return func(c *compiled) *T { return (*T)(unsafe.Add(unsafe.Pointer(c), f.Offset)) }
}

var (
	stepsOf        = functionField[[]step]("Instrs")
	instructionsOf = functionField[[]ssa.Instruction]("ssaInstrs")
	registersOf    = functionField[[]any]("stack")
	firstPCOf      = functionField[int]("base")
)

func (c *compiled) steps() []step { return *stepsOf(c) }

// instructions runs parallel to steps.
func (c *compiled) instructions() []ssa.Instruction { return *instructionsOf(c) }

// initialValue is what a register holds in a new frame.
func (c *compiled) initialValue(register int) any { return (*registersOf(c))[register] }

// addRegister adds one that ixgo neither uses nor clears.
func (c *compiled) addRegister() int {
	*registersOf(c) = append(*registersOf(c), nil)
	return len(*registersOf(c)) - 1
}

// firstPC is the program counter of the function's first instruction.
func (c *compiled) firstPC() uintptr { return uintptr(*firstPCOf(c)) }

func newRootFrame() *frame { return (*frame)(unsafe.Pointer(new(ixgo.Frame))) }

// interpreter is an ixgo.Interp with its tables at hand. ixgo.NewInterp cannot
// serve: it makes every type and variable anew and translates the whole program.
type interpreter struct {
	*ixgo.Interp
	record  *ixgo.TypesRecord
	globals map[string]any
	funcs   map[*ssa.Function]*compiled
	msets   map[reflect.Type]map[string]*ssa.Function
}

func newInterpreter(ctx *ixgo.Context, main *ssa.Package, methods ixgo.FindMethod, locals map[*types.Named]int) *interpreter {
	rctx := reflectx.NewContext()
	// Only compiled code needs a method slot, and it calls only exported methods.
	rctx.SetHasImethod(func(t reflect.Type, m reflectx.Method) bool { return needsSlot(m.Name, m.PkgPath) })
	loader := &namedTypes{Loader: ctx.Loader, context: rctx}
	loader.record = ixgo.NewTypesRecord(ctx, rctx, main.Prog, loader, methods, locals)
	in := &interpreter{
		Interp:  new(ixgo.Interp),
		record:  loader.record,
		globals: map[string]any{},
		funcs:   map[*ssa.Function]*compiled{},
		msets:   map[reflect.Type]map[string]*ssa.Function{},
	}
	set(in.Interp, "ctx", ctx)
	set(in.Interp, "rctx", rctx)
	set(in.Interp, "mainpkg", main)
	set(in.Interp, "record", in.record)
	set(in.Interp, "globals", in.globals)
	set(in.Interp, "chkinit", map[string]bool{})
	set(in.Interp, "preloadTypes", map[types.Type]reflect.Type{})
	set(in.Interp, "funcs", in.funcs)
	set(in.Interp, "msets", in.msets)
	return in
}

func set[T any](object any, name string, value T) { *field[T](object, name) = value }

// reflectType must not be called once the interpreter runs.
func (in *interpreter) reflectType(t types.Type) reflect.Type {
	rt, _ := in.record.ToType(t)
	return rt
}

//go:linkname translate github.com/goplus/ixgo.(*visitor).function
func translate(v *visitor, fn *ssa.Function)

// findsDeadValues reports whether the program calls runtime.GC. ixgo then drops
// dead values from its registers, so that finalizers run when they would in Go.
func findsDeadValues(in *ixgo.Interp) bool { return *field[bool](in, "gcEnabled") }

//go:linkname prepareLiveness github.com/goplus/ixgo.(*function).initGCLiveness
func prepareLiveness(c *compiled)

//go:linkname dropDeadValues github.com/goplus/ixgo.(*frame).gcFrames
func dropDeadValues(fr *frame)

//go:linkname rememberType github.com/goplus/ixgo.(*TypesRecord).saveType
func rememberType(r *ixgo.TypesRecord, t types.Type, rt reflect.Type, nested bool)

// typeHeader mirrors the start of the runtime's type descriptor.
type typeHeader struct {
	_, pointerBytes uintptr
	hash            uint32
}

//go:linkname sameLayout github.com/goplus/ixgo.toMockType
func sameLayout(t types.Type) reflect.Type

//go:linkname methodsOfType github.com/goplus/ixgo.(*TypesRecord).extractMethodSet
func methodsOfType(r *ixgo.TypesRecord, t types.Type) (methods []*types.Selection, onPointer, onValue int)

//go:linkname structType github.com/goplus/ixgo.(*TypesRecord).toStructType
func structType(r *ixgo.TypesRecord, t *types.Struct, withMethods bool) (rt reflect.Type, nested bool)

//go:linkname setMethods github.com/goplus/ixgo.(*TypesRecord).setMethods
func setMethods(r *ixgo.TypesRecord, rt reflect.Type, methods []*types.Selection)

//go:linkname register github.com/goplus/ixgo.(*function).regIndex
func register(c *compiled, v ssa.Value) int

//go:linkname callRegisters github.com/goplus/ixgo.getCallIndex
func callRegisters(c *compiled, call *ssa.CallCommon) (callee int, args, bindings []int)

//go:linkname resultRegisters github.com/goplus/ixgo.elideCallExtracts
func resultRegisters(c *compiled, call ssa.Value, results int) []int

//go:linkname runFrame github.com/goplus/ixgo.(*frame).run
func runFrame(fr *frame)

//go:linkname prepareCall github.com/goplus/ixgo.(*Interp).prepareCall
func prepareCall(in *ixgo.Interp, fr *frame, call *ssa.CallCommon, callee int, args, bindings []int) (fn any, values []any)

//go:linkname callPrepared github.com/goplus/ixgo.(*Interp).callDiscardsResult
func callPrepared(in *ixgo.Interp, caller *frame, fn any, values []any, args []ssa.Value)

//go:linkname callFunction github.com/goplus/ixgo.(*Interp).callFunction
func callFunction(in *ixgo.Interp, caller *frame, c *compiled, args, env []any) any

//go:linkname callClosure github.com/goplus/ixgo.(*Interp).callFunctionByStackWithEnv
func callClosure(in *ixgo.Interp, caller *frame, c *compiled, result int, args []int, env []any, results []int)

//go:linkname callCompiled github.com/goplus/ixgo.(*Interp).callExternalByStack
func callCompiled(in *ixgo.Interp, caller *frame, fn reflect.Value, result int, args, results []int)

//go:linkname callbackFrame github.com/goplus/ixgo.(*Interp).tryDeferFrame
func callbackFrame(in *ixgo.Interp) *frame

// interpretedFunc looks inside fn, and returns nil if it is compiled or nil.
// Its receiver is never read.
//
//go:linkname interpretedFunc github.com/goplus/ixgo.(*interpExt).getMakeFuncVal
func interpretedFunc(_ *struct{}, fn any) *funcValue
