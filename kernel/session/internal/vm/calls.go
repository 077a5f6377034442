package vm

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"github.com/goplus/reflectx"
	"golang.org/x/tools/go/ssa"
)

func (p *Program) callStep(c *compiled, call *ssa.Call, original step) step {
	switch builtinName(call) {
	case "":
	case "recover":
		return recoverStep(original)
	case "min", "max":
		return extremeStep(c, call, original)
	case "append":
		return p.appendStep(c, call, original)
	default:
		return original
	}
	if load, ok := call.Call.Value.(*ssa.UnOp); ok && load.X == p.main.Var(p.source.Checkpoint) {
		hook, args, _ := callRegisters(c, &call.Call)
		result := register(c, call)
		return func(fr *frame) {
			fr.stack[result] = fr.stack[hook].(func(int, ...any) bool)(read[int](fr, args[0]))
			poll(fr)
		}
	}
	switch callee := call.Call.StaticCallee(); {
	case callee != nil && callee.Blocks != nil:
		return original
	case callee == nil:
		original = p.dynamicCallStep(c, call, original)
	case len(*call.Referrers()) == 0:
		original = p.statementStep(c, call, original)
	}
	if around, write := p.machine.aroundStderr, original; around != nil && writesStderr(&call.Call) {
		original = func(fr *frame) { around(); write(fr); around() }
	}
	// A stopped task may still store what a cancelled call returns, such as a
	// half-trained model. A killed one must not touch anything.
	return func(fr *frame) {
		poll(fr)
		original(fr)
		finishExit(fr)
		if fr.pred != stops.Load() {
			endIf(fr, dead)
		}
	}
}

// writesStderr reports a call of a logger, or one that is given os.Stderr.
func writesStderr(call *ssa.CallCommon) bool {
	if callee := call.StaticCallee(); callee != nil && callee.Object() != nil {
		if pkg := callee.Object().Pkg(); pkg != nil && (pkg.Path() == "log" || pkg.Path() == "log/slog") {
			return true
		}
	}
	return slices.ContainsFunc(call.Args, func(arg ssa.Value) bool {
		if boxed, ok := arg.(*ssa.MakeInterface); ok {
			arg = boxed.X
		}
		load, ok := arg.(*ssa.UnOp)
		return ok && load.X.Name() == "Stderr" && load.X.String() == "os.Stderr"
	})
}

// statementStep calls a compiled function whose results are dropped.
func (p *Program) statementStep(c *compiled, call *ssa.Call, original step) step {
	name := call.Call.StaticCallee().String()
	_, args, _ := callRegisters(c, &call.Call)
	switch name { // reflection would take longer than the printing
	case "fmt.Print":
		return func(fr *frame) { fmt.Print(read[[]any](fr, args[0])...) }
	case "fmt.Println":
		return func(fr *frame) { fmt.Println(read[[]any](fr, args[0])...) }
	case "fmt.Printf":
		return func(fr *frame) { fmt.Printf(read[string](fr, args[0]), read[[]any](fr, args[1])...) }
	}
	if !p.machine.insisted[name] {
		return original
	}
	result := register(c, call)
	return func(fr *frame) {
		original(fr)
		if err, failed := fr.stack[result].(error); failed {
			abort(fr, "error", err.Error())
		}
	}
}

// recoverStep looks past the wrappers of method values and promoted methods, as Go does.
func recoverStep(original step) step {
	return func(fr *frame) {
		caller := fr.caller
		for fr.caller.pfn != nil && fr.caller._panic == nil && isWrapper(fr.caller.pfn.Fn) {
			fr.caller = fr.caller.caller
		}
		original(fr)
		fr.caller = caller
	}
}

func isWrapper(fn *ssa.Function) bool {
	return fn.Synthetic != "" && fn.Syntax() == nil && fn.Name() != "init"
}

// callSite is a call whose callee may come from another cell. ixgo would reach
// that through reflection: slowly, hidden from recover, and for a method not safely.
type callSite struct {
	*ssa.CallCommon
	callee   int
	args     []int // with the receiver, for a method
	bindings []int
	// find returns the interpreted callee, or else a compiled one, or neither
	// if the call is best left to ixgo.
	find func(callee any) (closure, reflect.Value)
}

func (p *Program) callSite(c *compiled, call *ssa.CallCommon) *callSite {
	site := &callSite{CallCommon: call}
	site.callee, site.args, site.bindings = callRegisters(c, call)
	_, builtin := call.Value.(*ssa.Builtin)
	switch {
	case call.IsInvoke():
		site.args = append([]int{site.callee}, site.args...)
		site.find = p.methodFinder(call.Method)
	case builtin || call.StaticCallee() != nil:
		site.find = func(any) (closure, reflect.Value) { return closure{}, reflect.Value{} }
	default:
		signature := p.interp.reflectType(call.Signature())
		site.find = func(callee any) (closure, reflect.Value) {
			if fn := interpretedFunc(nil, callee); fn != nil && fn.typ == signature {
				return closure{fn.pfn, fn.env}, reflect.Value{}
			}
			return closure{}, reflect.Value{}
		}
	}
	return site
}

func (p *Program) methodFinder(method *types.Func) func(any) (closure, reflect.Value) {
	name := method.Name()
	own, all := p.interp.msets, &p.machine.methods
	checked := checkedUnlock(method)
	isInterpreted := func(t reflect.Type) bool {
		set, _ := all.Load(t)
		methods, _ := set.(map[string]*compiled)
		return own[t][name] != nil || methods[name] != nil
	}
	return func(receiver any) (closure, reflect.Value) {
		t := reflect.TypeOf(receiver)
		if checked.IsValid() && t != nil && !isInterpreted(t) {
			return closure{}, checked
		}
		if t == nil || own[t] != nil || !isMadeAtRunTime(t) {
			return closure{}, reflect.Value{}
		}
		if set, ok := all.Load(t); ok && set.(map[string]*compiled)[name] != nil {
			return closure{pfn: set.(map[string]*compiled)[name]}, reflect.Value{}
		}
		method, _ := reflectx.MethodByName(t, name)
		return closure{}, method.Func
	}
}

func (p *Program) dynamicCallStep(c *compiled, call *ssa.Call, original step) step {
	site := p.callSite(c, &call.Call)
	result, results := register(c, call), resultRegisters(c, call, call.Call.Signature().Results().Len())
	return func(fr *frame) {
		switch fn, native := site.find(fr.stack[site.callee]); {
		case fn.pfn != nil:
			callClosure(fn.pfn.Interp, fr, fn.pfn, result, site.args, fn.env, results)
		case native.IsValid():
			callCompiled(c.Interp, fr, native, result, site.args, results)
		case fr.stack[site.callee] == nil || !site.IsInvoke() && contentsOf(&fr.stack[site.callee]) == nil:
			panic(errNilPointer)
		default:
			original(fr)
		}
	}
}

// prepare evaluates the callee and arguments of a go or defer statement.
func (s *callSite) prepare(fr *frame) (callee any, values []any) {
	switch fn, native := s.find(fr.stack[s.callee]); {
	case fn.pfn != nil:
		callee = box(closureDescriptor, unsafe.Pointer(&fn))
	case native.IsValid():
		callee = native
	case s.IsInvoke() && fr.stack[s.callee] == nil:
		panic(errNilPointer)
	default:
		return prepareCall(fr.pfn.Interp, fr, s.CallCommon, s.callee, s.args[len(s.args)-len(s.Args):], s.bindings)
	}
	for _, arg := range s.args {
		values = append(values, fr.stack[arg])
	}
	return callee, values
}

func (p *Program) deferStep(c *compiled, instr *ssa.Defer) step {
	site, owner := p.callSite(c, &instr.Call), register(c, instr.DeferStack)
	return func(fr *frame) {
		d := &deferred{ssaArgs: instr.Call.Args}
		d.fn, d.args = site.prepare(fr)
		head := &fr._defer
		if owner >= 0 { // the body of a range-over-func loop defers for its function
			head = (**deferred)(contentsOf(&fr.stack[owner]))
		}
		pushDeferred(head, d)
	}
}

func (p *Program) goStep(c *compiled, instr *ssa.Go) step {
	site := p.callSite(c, &instr.Call)
	start := []Call{c.callAt(slices.Index(c.instructions(), ssa.Instruction(instr)))}
	return func(fr *frame) {
		poll(fr)
		fn, values := site.prepare(fr)
		task := currentTask()
		if task != nil {
			task.spawned.Add(1)
		}
		go func() {
			if task != nil {
				defer task.spawned.Add(-1)
			}
			defer endGoroutine(start)
			root := newRootFrame()
			root.pred = startedByGo
			if _, builtin := fn.(*ssa.Builtin); builtin {
				root.pfn = c
			}
			callPrepared(c.Interp, root, fn, values, instr.Call.Args)
			finishExit(root)
		}()
	}
}
