package vm

import (
	"cmp"
	"errors"
	"go/ast"
	"go/types"
	"reflect"
	"runtime"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Source is a checked package: one cell and the declarations that it uses.
type Source struct {
	Cell    string // how messages name the cell
	Package *types.Package
	Files   []*ast.File
	Info    *types.Info
	// Imports are initialised even if nothing of them is used.
	Imports []*types.Package
	// Entry names the function that holds the cell's statements.
	Entry string
	// Checkpoint names a func(int, ...any) bool variable that Entry calls after each statement.
	// It gets only the first argument; the rest order the initialisers.
	// A stopped task ends just after that call instead of just before.
	Checkpoint string
	// Variables gives each package-level variable its storage, by name.
	Variables map[string]*Variable
	// Text has the source of each function that later cells can use.
	Text map[*ast.FuncDecl]string
	// Broken says why a function has no usable body.
	Broken map[*ast.FuncDecl]string
}

// Program is a compiled cell.
type Program struct {
	machine     *Machine
	source      Source
	keys        *keys
	main        *ssa.Package
	libraries   []*ssa.Package
	interp      *interpreter
	contents    contents
	initialises []any // the parts of libraries that run only once
	guards      map[*ssa.Function]*guard
}

// Compile translates a cell. It changes nothing that other cells can see.
// ixgo and the SSA builder refuse a program by panicking.
func (m *Machine) Compile(source Source) (*Program, error) {
	p := &Program{machine: m, source: source, keys: m.newKeys(), guards: map[*ssa.Function]*guard{}}
	p.build()
	p.interp = newInterpreter(m.ctx, p.main, p, p.numberLocalTypes())
	p.collect()
	if err := p.makeTypes(); err != nil {
		return nil, err
	}
	p.allocate()
	p.translate()
	return p, nil
}

func (p *Program) build() {
	prog := ssa.NewProgram(p.machine.FileSet(), ssa.InstantiateGenerics|ssa.BareInits)
	used := p.machine.usageOf(p.source.Info, p.source.Imports)
	for _, pkg := range used.packages() {
		file, info := used.source(pkg)
		if created := prog.CreatePackage(pkg, []*ast.File{file}, info, true); p.machine.interpreted(pkg) {
			p.libraries = append(p.libraries, created)
		}
	}
	p.initialises = used.initialises
	p.main = prog.CreatePackage(p.source.Package, p.source.Files, p.source.Info, false)
	for _, pkg := range p.packages() {
		pkg.Build()
	}
	// Positions are needed for as long as any of this code can run.
	fset := p.machine.FileSet()
	for _, file := range p.source.Files {
		runtime.AddCleanup(prog, fset.RemoveFile, fset.File(file.Package))
	}
}

// numberLocalTypes gives them the numbers that the compiler shows in type arguments.
func (p *Program) numberLocalTypes() map[*types.Named]int {
	var locals []*types.Named
	for _, obj := range p.source.Info.Defs {
		if name, ok := obj.(*types.TypeName); ok && !name.IsAlias() && name.Parent() != p.source.Package.Scope() {
			if named, ok := name.Type().(*types.Named); ok {
				locals = append(locals, named)
			}
		}
	}
	slices.SortFunc(locals, func(a, b *types.Named) int { return cmp.Compare(a.Obj().Pos(), b.Obj().Pos()) })
	numbers := map[*types.Named]int{}
	for i, named := range locals {
		numbers[named] = i + 1
	}
	return numbers
}

// packages lists the interpreted packages in the order of their initialisation.
func (p *Program) packages() []*ssa.Package {
	return append(slices.Clip(p.libraries), p.main)
}

func (p *Program) allocate() {
	for _, pkg := range p.packages() {
		for name, member := range pkg.Members {
			global, ok := member.(*ssa.Global)
			if !ok {
				continue
			}
			v := p.source.Variables[name]
			if pkg != p.main {
				variables := p.machine.library(pkg.Pkg).variables
				if variables[global.Object()] == nil {
					variables[global.Object()] = new(Variable)
				}
				v = variables[global.Object()]
			}
			t := global.Object().Type()
			rt := p.interp.reflectType(t)
			if v.address == nil {
				if rt.Size() > maxAllocation {
					refuseAllocation(float64(rt.Size()))
				}
				v.address, v.rtype, v.shape = reflect.New(rt).UnsafePointer(), rt, p.keys.shape(t)
			}
			p.interp.globals[global.String()] = reflect.NewAt(rt, v.address).Interface()
		}
	}
}

// Program counters tell functions apart, and must stay below those of compiled code.
const firstPC, lastPC = 100, 1 << 21

func (p *Program) translate() {
	v := &visitor{
		intp: p.interp.Interp,
		prog: p.main.Prog,
		pkgs: map[*ssa.Package]bool{},
		seen: map[*ssa.Function]bool{},
		base: firstPC + p.machine.nextPC,
	}
	for _, pkg := range p.packages() {
		v.pkgs[pkg] = true
	}
	restore := hideCertainPanics(p.contents.functions)
	for _, fn := range p.contents.functions {
		translate(v, fn)
	}
	restore()
	p.machine.nextPC = v.base % lastPC
	for _, set := range p.contents.methodSets {
		p.interp.msets[p.interp.reflectType(set.receiver)] = set.methods
	}
	p.makeGuards()
	for _, c := range p.interp.funcs {
		if len(c.steps()) > 0 {
			p.instrument(c)
		}
	}
}

// Set stores a value in one of the cell's package-level variables.
func (p *Program) Set(name string, value any) {
	p.source.Variables[name].value().Set(reflect.ValueOf(value))
}

// Run runs the cell. Call it through Task.Go.
func (p *Program) Run() {
	run := func(fn *ssa.Function) { call(newRootFrame(), p.interp.funcs[fn], nil, 0) }
	for _, pkg := range p.packages() {
		run(pkg.Func("init"))
	}
	run(p.main.Func(p.source.Entry))
}

var errNoSlots = errors.New("the kernel has no room for more methods, after so many different types; restart it")
