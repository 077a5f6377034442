package vm

import (
	"crypto/sha256"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// Each cell checks the declarations that it uses afresh, so types from two cells
// are compared by key. Types with the same shape key hold the same data in the
// same places. If their full keys match too, so do all their methods.
type keys struct {
	machine *Machine
	spelled map[types.Type]spelling
}

// spelling is a type written out as far as the interpreted named types in it.
type spelling struct {
	text  string
	names []*types.Named
}

func (m *Machine) newKeys() *keys {
	return &keys{machine: m, spelled: map[types.Type]spelling{}}
}

func (k *keys) shape(t types.Type) string { return k.key(t, false) }
func (k *keys) full(t types.Type) string  { return k.key(t, true) }

// key is "" for a type that involves a type local to a generic function, which
// has no identity outside one cell.
func (k *keys) key(t types.Type, withMethods bool) string {
	root := k.spell(t)
	if len(root.names) == 0 {
		return root.text
	}
	var definitions []string
	for _, named := range k.reach(t, withMethods) {
		if named.Obj().Parent() == nil {
			return ""
		}
		definition := k.name(named) + "=" + k.spell(named.Underlying()).text
		definitions = append(definitions, definition)
		for method := range named.Methods() {
			if withMethods {
				definitions = append(definitions, definition+"."+method.Name()+k.spell(withReceiver(method.Signature())).text)
			}
		}
	}
	slices.Sort(definitions)
	return fmt.Sprintf("%s#%x", root.text, sha256.Sum256([]byte(strings.Join(definitions, "\n"))))
}

// reach lists the interpreted named types that t is built from.
func (k *keys) reach(t types.Type, withMethods bool) []*types.Named {
	var found []*types.Named
	add := func(t types.Type) {
		for _, named := range k.spell(t).names {
			if !slices.Contains(found, named) {
				found = append(found, named)
			}
		}
	}
	add(t)
	for done := 0; done != len(found); done++ {
		add(found[done].Underlying())
		for method := range found[done].Methods() {
			if withMethods {
				add(method.Signature())
			}
		}
	}
	return found
}

func (k *keys) name(named *types.Named) string {
	obj := named.Obj()
	switch {
	case obj.Pkg() == nil:
		return obj.Name()
	case obj.Parent() != obj.Pkg().Scope() && k.machine.interpreted(obj.Pkg()):
		return obj.Name() + "@" + k.machine.FileSet().Position(obj.Pos()).String()
	}
	return obj.Pkg().Path() + "." + obj.Name()
}

func (k *keys) spell(t types.Type) spelling {
	s, ok := k.spelled[t]
	if !ok {
		s = k.spellAnew(t)
		k.spelled[t] = s
	}
	return s
}

func (k *keys) spellAnew(t types.Type) spelling {
	var s spelling
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return spelling{text: types.Typ[t.Kind()].Name()} // byte is uint8
	case *types.TypeParam:
		return spelling{text: "$" + strconv.Itoa(t.Index())}
	case *types.Named:
		s.text = k.name(t)
		if k.machine.interpreted(t.Obj().Pkg()) {
			s.names = append(s.names, t.Origin())
		}
	case *types.Pointer:
		s.text = "*"
	case *types.Slice:
		s.text = "[]"
	case *types.Array:
		s.text = fmt.Sprintf("[%d]", t.Len())
	case *types.Map:
		s.text = "map"
	case *types.Chan:
		s.text = fmt.Sprintf("chan%d", t.Dir())
	case *types.Signature:
		s.text = fmt.Sprintf("func%d,%t", t.Params().Len(), t.Variadic())
	case *types.Struct:
		s.text = "struct"
		for i := range t.NumFields() {
			s.text += fmt.Sprintf(" %s,%t,%q", t.Field(i).Id(), t.Field(i).Embedded(), t.Tag(i))
		}
	case *types.Interface:
		s.text = "interface"
		for method := range t.Methods() {
			s.text += " " + method.Id()
		}
	}
	for _, part := range parts(t) {
		inner := k.spell(part)
		s.text += "(" + inner.text + ")"
		s.names = append(s.names, inner.names...)
	}
	return s
}

// parts lists the types written inside t. For a named type these are its arguments.
func parts(t types.Type) (list []types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Signature:
		return append(parts(t.Params()), parts(t.Results())...)
	case *types.Tuple:
		for v := range t.Variables() {
			list = append(list, v.Type())
		}
	case *types.Struct:
		for f := range t.Fields() {
			list = append(list, f.Type())
		}
	case *types.Interface:
		for method := range t.Methods() {
			list = append(list, method.Type())
		}
	}
	return list
}

// Portable reports whether t means the same in every cell's package, as it does
// when it has no type, field or method of a cell in it.
func Portable(t types.Type) bool {
	var own []types.Object
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		own = append(own, t.Obj())
	case *types.Struct:
		for f := range t.Fields() {
			own = append(own, f)
		}
	case *types.Interface:
		for method := range t.Methods() {
			own = append(own, method)
		}
	}
	return !slices.ContainsFunc(own, func(obj types.Object) bool { return isCell(obj.Pkg()) }) &&
		!slices.ContainsFunc(parts(t), func(part types.Type) bool { return !Portable(part) })
}

func isCell(pkg *types.Package) bool { return pkg != nil && pkg.Path() == "main" }

// needsSlot reports whether compiled code can call the method.
func needsSlot(name, pkgPath string) bool { return token.IsExported(name) || pkgPath != "main" }

// isInstanceLocal reports whether t involves a type local to a generic function.
// Only ixgo's own steps know the run-time form that it has in each instance.
func isInstanceLocal(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Parent() == nil || slices.ContainsFunc(parts(t), isInstanceLocal)
}

func makesInstanceLocal(instr ssa.Instruction) bool {
	v, ok := instr.(ssa.Value)
	return ok && isInstanceLocal(v.Type())
}
