// Package vm runs type-checked cells on ixgo.
//
// Each cell is a small program of its own, made of the cell and the earlier
// declarations that it uses, so its cost does not grow with the session. The
// Machine carries over what must not be made twice: variables, run-time types,
// and the newest copy of each function.
package vm

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/goplus/ixgo"
	_ "github.com/goplus/reflectx/icall/icall20480" // slots for methods that compiled code can call
)

// Machine is the state of one session. It is not safe for concurrent use,
// though the programs that it has started keep running beside it.
type Machine struct {
	ctx         *ixgo.Context
	added       map[string]*types.Package
	initialised map[any]bool // libraries, and initialisers of their variables
	libraries   map[*types.Package]*library
	types       map[string]reflect.Type // by full key
	known       map[reflect.Type]*knownType
	newest      map[string]reflect.Type // by shape key
	definitions map[string]*definition
	slots       map[string]*slot
	// methods has the compiled methods by name of each run-time type, for the
	// programs that meet it in an interface without having compiled it.
	methods       sync.Map
	liveSlots     map[*slot]bool
	nextPC        int
	insisted      map[string]bool
	lineage       lineage
	aroundStderr  func()
	iterator      *types.Package
	iteratorNames int // how many names it had when they were last unified
}

// New returns a machine with nothing defined.
func New() (*Machine, error) {
	loadOnDemand()
	ctx := ixgo.NewContext(ixgo.SupportMultipleInterp | ixgo.DisableMemo | ixgo.ExperimentalSupportGC)
	overrideFatal(ctx)
	overrideLocks(ctx)
	m := &Machine{
		ctx:         ctx,
		added:       map[string]*types.Package{},
		initialised: map[any]bool{},
		libraries:   map[*types.Package]*library{},
		types:       map[string]reflect.Type{},
		known:       map[reflect.Type]*knownType{},
		newest:      map[string]reflect.Type{},
		definitions: map[string]*definition{},
		slots:       map[string]*slot{},
		liveSlots:   map[*slot]bool{},
		insisted:    map[string]bool{},
	}
	loader := ctx.Importer
	ctx.Importer = importer(func(path string) (*types.Package, error) {
		defer m.unifySequences()
		return loader.Import(path)
	})
	var err error
	m.iterator, err = loader.Import("iter")
	return m, err
}

// loadOnDemand stops the import of a common package from loading all that it
// imports. The loader still fetches a package when a type of it turns up.
var loadOnDemand = sync.OnceFunc(func() {
	for _, path := range []string{
		"bytes", "context", "errors", "flag", "fmt", "io", "io/fs", "iter", "math", "math/big", "math/rand",
		"math/rand/v2", "os", "reflect", "runtime", "sort", "strconv", "strings", "sync", "syscall", "time",
	} {
		if pkg, ok := ixgo.LookupPackage(path); ok {
			pkg.Deps = nil
		}
	}
})

// FileSet is where cells must be parsed.
func (m *Machine) FileSet() *token.FileSet { return m.ctx.FileSet }

// Packages lists the import paths that are built in.
var Packages = sync.OnceValue(func() []string {
	return slices.DeleteFunc(append(ixgo.PackageList(), "unsafe"), func(path string) bool {
		return strings.HasPrefix(path, "github.com/goplus/")
	})
})

// Import returns a package that the machine has. It implements types.Importer.
func (m *Machine) Import(path string) (*types.Package, error) {
	if !m.Has(path) {
		return nil, fmt.Errorf("package %s is not built into this kernel", path)
	}
	return m.ctx.Importer.Import(path)
}

// Has reports whether a package is built in or has been added.
func (m *Machine) Has(path string) bool {
	return m.added[path] != nil || slices.Contains(Packages(), path)
}

// AddSource loads the package in dir, whose imports the machine must have.
func (m *Machine) AddSource(path, dir string, tags []string) error {
	m.ctx.BuildContext.BuildTags, m.ctx.BuildContext.CgoEnabled = tags, false
	if err := m.ctx.AddImport(path, dir); err != nil {
		return err
	}
	source := m.ctx.SourcePackage(path)
	if source == nil {
		return errors.New("it is a program, not a library")
	}
	err := source.Load()
	if err == nil {
		m.added[path] = source.Package
	}
	return err
}

// Override makes cells call fn in place of a compiled function, such as "flag.Parse".
func (m *Machine) Override(name string, fn any) { m.ctx.RegisterExternal(name, fn) }

// Insist makes a cell stop wherever it drops the error that the named compiled function returns.
func (m *Machine) Insist(name string) { m.insisted[name] = true }

// AroundStderr makes cells call fn before and after each call that plainly writes to standard error.
func (m *Machine) AroundStderr(fn func()) { m.aroundStderr = fn }

// ImportPath is the path under which cells import pkg. ixgo keeps the generic
// part of a compiled package under a path of its own.
func ImportPath(pkg *types.Package) string { return strings.TrimSuffix(pkg.Path(), "@patch") }

func (m *Machine) interpreted(pkg *types.Package) bool {
	return isCell(pkg) || pkg != nil && m.ctx.SourcePackage(pkg.Path()) != nil
}

// Variable is the storage of a top-level variable. The zero value is one that
// has none yet.
type Variable struct {
	address unsafe.Pointer
	rtype   reflect.Type
	shape   string
	state   definition
}

// Withdraw makes code that uses v fail with the given problem.
func (v *Variable) Withdraw(problem string) { v.state.withdraw(problem) }

// Restore undoes Withdraw.
func (v *Variable) Restore() { v.state.problem.Store(nil) }

// Clear sets v to its zero value.
func (v *Variable) Clear() { v.value().SetZero() }

// Save returns a function that gives v its present value back.
func (v *Variable) Save() (restore func()) {
	saved := addressable(v.value())
	return func() { reflect.NewAt(saved.Type(), v.address).Elem().Set(saved) }
}

func (v *Variable) value() reflect.Value { return reflect.NewAt(v.rtype, v.address).Elem() }

// Fits reports whether v can serve as a variable of type t.
func (m *Machine) Fits(v *Variable, t types.Type) bool { return v.shape == m.newKeys().shape(t) }

// Undefine makes code that uses the named constant, type, function or method
// ("T.m") fail with the given problem.
func (m *Machine) Undefine(name, problem string) {
	for _, id := range []string{name, methodsOf(name)} {
		if old := m.definitions[id]; old != nil {
			old.withdraw(problem)
			delete(m.definitions, id)
		}
	}
}

// methodsOf names the definition of a type's method set.
func methodsOf(typeName string) string { return typeName + " methods" }

// define gives name the meaning key, and reports whether it had another.
func (m *Machine) define(name, key, problem string) (changed bool) {
	old := m.definitions[name]
	if old != nil && old.key == key {
		return false
	}
	m.definitions[name] = &definition{key: key}
	if old != nil {
		old.withdraw(problem)
	}
	return old != nil
}

func (m *Machine) slot(key string) *slot {
	if m.slots[key] == nil {
		m.slots[key] = new(slot)
	}
	return m.slots[key]
}

// releaseStale lets go of the programs that only outdated slots still hold.
func (m *Machine) releaseStale() {
	m.methods.Range(func(t, _ any) bool {
		if m.successor(t.(reflect.Type)) != t {
			m.methods.Delete(t)
		}
		return true
	})
	for s := range m.liveSlots {
		g := s.newest.Load()
		if problem := g.needs.problem(); problem != "" {
			s.newest.Store(&guard{name: g.name, needs: needs{unmet(problem)}})
			delete(m.liveSlots, s)
		}
	}
}
