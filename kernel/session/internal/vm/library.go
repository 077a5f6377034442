package vm

import (
	"go/ast"
	"go/types"
	"reflect"
	"strings"

	"github.com/goplus/ixgo"
)

// library is a package that is interpreted from source, because it is generic.
type library struct {
	source    *ixgo.SourcePackage
	decls     map[types.Object][]ast.Decl // for a type, its methods too
	variables map[types.Object]*Variable
}

func (m *Machine) library(pkg *types.Package) *library {
	if lib := m.libraries[pkg]; lib != nil {
		return lib
	}
	source := m.ctx.SourcePackage(pkg.Path())
	if source == nil {
		return nil
	}
	lib := &library{source: source, decls: map[types.Object][]ast.Decl{}, variables: map[types.Object]*Variable{}}
	for _, file := range source.Files {
		for _, decl := range file.Decls {
			for _, name := range DeclaredNames(decl) {
				obj := source.Info.Defs[name]
				if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil {
					obj = receiverType(fn).Obj()
				}
				lib.decls[obj] = append(lib.decls[obj], decl)
			}
		}
	}
	m.libraries[pkg] = lib
	return lib
}

// DeclaredNames lists the identifiers that decl declares.
func DeclaredNames(decl ast.Decl) (names []*ast.Ident) {
	if fn, ok := decl.(*ast.FuncDecl); ok {
		return []*ast.Ident{fn.Name}
	}
	for _, spec := range decl.(*ast.GenDecl).Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			names = append(names, spec.Names...)
		case *ast.TypeSpec:
			names = append(names, spec.Name)
		}
	}
	return names
}

func receiverType(method *types.Func) *types.Named {
	t := types.Unalias(method.Signature().Recv().Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	return t.(*types.Named)
}

type importer func(path string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

// unifySequences mends the iterator types that compiled packages return. ixgo's
// loader takes the result of strings.Lines for a type named "Seq[string]", which
// is unrelated to the iter.Seq that slices.Collect wants. The signatures that
// it has made point to that type, so it is overwritten.
func (m *Machine) unifySequences() {
	scope := m.iterator.Scope()
	if scope.Len() == m.iteratorNames {
		return
	}
	m.iteratorNames = scope.Len()
	for _, name := range scope.Names() {
		generic, _, instantiated := strings.Cut(name, "[")
		named, ok := scope.Lookup(name).Type().(*types.Named)
		if !instantiated || !ok || named.TypeArgs() != nil {
			continue
		}
		rt, _ := m.ctx.Loader.LookupReflect(named)
		yield := named.Underlying().(*types.Signature).Params().At(0).Type().(*types.Signature)
		if instance, err := types.Instantiate(nil, scope.Lookup(generic).Type(), parts(yield.Params()), true); err == nil {
			instance.Underlying() // expands it, so that the copy never does
			reflect.ValueOf(named).Elem().Set(reflect.ValueOf(instance).Elem())
			m.types[m.newKeys().full(named)] = rt
		}
	}
}
