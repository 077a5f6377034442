package session

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fnnlab/fnnlab/kernel/cell"
	"github.com/fnnlab/fnnlab/kernel/session/internal/vm"
)

// placeholder stands for the word being typed. It is exported so that it can follow a package name.
const placeholder = "X" + mark + "x"

var timePrefix = regexp.MustCompile(`^%time `)

// Complete proposes names for the word at the cursor.
func (s *Session) Complete(code string, cursor int) cell.Completion {
	s.busy.Lock()
	defer s.busy.Unlock()
	cursor = clampCursor(code, cursor)
	start, _ := wordAt(code, cursor)
	lineStart := strings.LastIndexByte(code[:cursor], '\n') + 1
	if name, text, ok := s.splitMagic(s.withoutMagics(code[:lineStart]), code[lineStart:cursor]); ok && text == "" && strings.HasSuffix(code[:cursor], name) {
		return proposals(magicNames(), code, cursor-len(name), cursor)
	}
	code = s.withoutMagics(code[:lineStart]) + timePrefix.ReplaceAllString(code[lineStart:], "      ")
	if quote, ok := openImportPath(code[:cursor]); ok {
		return proposals(importPaths(), code, quote+1, cursor)
	}
	if pkg := s.plainQualifier(code, start); pkg != nil {
		return proposals(describeAll(code[start:cursor], s.membersOf(pkg)), code, start, cursor)
	}
	at := s.analyse(code[:start], placeholder, code[cursor:])
	if at == nil {
		return cell.Completion{Start: cursor, End: cursor}
	}
	defer at.discard()
	return proposals(at.candidates(code[start:cursor]), code, start, cursor)
}

// plainQualifier returns the package before the dot that precedes start, where
// the words alone show that its name can mean nothing else. That saves checking the cell.
func (s *Session) plainQualifier(code string, start int) *types.Package {
	lexemes := scan(code, nil)
	dot := slices.IndexFunc(lexemes, func(l lexeme) bool { return l.token == token.PERIOD && l.offset == start-1 })
	if dot < 1 || dot > 1 && lexemes[dot-2].token == token.PERIOD {
		return nil
	}
	name := lexemes[dot-1].text
	if s.scope.has(name) || len(automatic()[name]) != 1 {
		return nil
	}
	for i, l := range lexemes {
		if l.token == token.IMPORT || l.text == name && lexemes[i+1].token != token.PERIOD {
			return nil // it may be declared here
		}
	}
	return s.findPackage(s.scope.imports, name, nil)
}

// membersOf keeps the list, which is slow to sort.
func (s *Session) membersOf(pkg *types.Package) []types.Object {
	if len(s.packageMembers[pkg]) != pkg.Scope().Len() {
		s.packageMembers[pkg] = scopeObjects(pkg.Scope())
	}
	return s.packageMembers[pkg]
}

// proposals keeps the first candidate of each name that fits what was typed.
func proposals(candidates []cell.Match, code string, start, end int) cell.Completion {
	typed, seen := code[start:end], map[string]bool{}
	fitting := func(fits func(string) bool) (matches []cell.Match) {
		for _, m := range candidates {
			if fits(m.Text) && !seen[m.Text] {
				seen[m.Text], matches = true, append(matches, m)
			}
		}
		return matches
	}
	matches := fitting(func(name string) bool { return strings.HasPrefix(name, typed) })
	if matches == nil {
		matches = fitting(func(name string) bool { return startsLike(name, typed) })
	}
	return cell.Completion{Matches: matches, Start: start, End: end}
}

// startsLike is strings.HasPrefix in any letter case.
func startsLike(name, typed string) bool {
	return len(name) >= len(typed) && strings.EqualFold(name[:len(typed)], typed)
}

// openImportPath finds the quote of an import path that code ends inside.
func openImportPath(code string) (quote int, ok bool) {
	lexemes := scan(code, nil)
	for last := statementEnd(lexemes); last+2 < len(lexemes); last = statementEnd(lexemes) {
		lexemes = lexemes[last+1:]
	}
	quote = strings.LastIndexByte(code, '"')
	return quote, lexemes[0].token == token.IMPORT && slices.ContainsFunc(lexemes, func(l lexeme) bool { return l.offset == quote })
}

func magicNames() (matches []cell.Match) {
	for _, m := range magics {
		for _, name := range m.names {
			matches = append(matches, cell.Match{Text: name, Kind: "magic", Signature: m.usage})
		}
	}
	return matches
}

func importPaths() (matches []cell.Match) {
	for _, path := range vm.Packages() {
		matches = append(matches, cell.Match{Text: path, Kind: "module"})
	}
	return matches
}

// candidates may leave out those that do not start with typed.
func (s *spot) candidates(typed string) []cell.Match {
	if x := s.selector(); x != nil {
		if pkg := s.importedAs(x); pkg != nil {
			return describeAll(typed, s.membersOf(pkg))
		}
		if t := s.info.TypeOf(x); t != nil {
			return append(describeAll(typed, members(t)), describeAll(typed, s.hiddenPackage(x))...)
		}
		return nil
	}
	var matches []cell.Match
	if t, literal := s.literal(); t != nil {
		matches = describeAll(typed, slices.DeleteFunc(fields(t), func(f types.Object) bool { return hasKey(literal, f.Name()) }))
		if _, keyed := literal.Elts[0].(*ast.KeyValueExpr); keyed || vm.Portable(t) {
			return matches
		}
	}
	return append(matches, s.visibleNames(typed)...)
}

// hiddenPackage lists the members of the package that shares its name with an
// earlier cell's variable x. Cells can use both.
func (s *spot) hiddenPackage(x ast.Expr) []types.Object {
	if id, ok := x.(*ast.Ident); ok && s.info.Uses[id] != nil && s.info.Uses[id].Parent() == s.pkg.Scope() {
		if pkg := s.findPackage(s.scope.imports, unmark(id.Name), nil); pkg != nil {
			return s.membersOf(pkg)
		}
	}
	return nil
}

func hasKey(literal *ast.CompositeLit, name string) bool {
	return slices.ContainsFunc(literal.Elts, func(element ast.Expr) bool {
		pair, ok := element.(*ast.KeyValueExpr)
		return ok && types.ExprString(pair.Key) == name
	})
}

// visibleNames lists the nearest names first.
func (s *spot) visibleNames(typed string) (matches []cell.Match) {
	for scope := s.pkg.Scope().Innermost(s.name.Pos()); scope != nil && scope != s.pkg.Scope(); scope = scope.Parent() {
		matches = append(matches, describeAll(typed, slices.DeleteFunc(scopeObjects(scope), func(obj types.Object) bool {
			_, visible := scope.LookupParent(obj.Name(), s.name.Pos())
			return visible != obj
		}))...)
	}
	topLevel := scopeObjects(s.pkg.Scope())
	for name, obj := range s.symbols {
		if s.scope.has(name) {
			topLevel = append(topLevel, obj)
		}
	}
	matches = append(matches, describeAll(typed, topLevel)...)
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(s.scope.imports)), slices.Sorted(maps.Keys(automatic()))) {
		if token.IsIdentifier(name) && !strings.HasPrefix(name, mark) {
			matches = append(matches, cell.Match{Text: name, Kind: "module"})
		}
	}
	matches = append(matches, describeAll(typed, scopeObjects(types.Universe))...)
	for keyword := token.BREAK; keyword.IsKeyword(); keyword++ {
		matches = append(matches, cell.Match{Text: keyword.String(), Kind: "keyword"})
	}
	return matches
}

func scopeObjects(scope *types.Scope) (objects []types.Object) {
	for _, name := range scope.Names() {
		objects = append(objects, scope.Lookup(name))
	}
	return objects
}

func fields(t types.Type) (objects []types.Object) {
	if structure, ok := pointee(t).Underlying().(*types.Struct); ok {
		for f := range structure.Fields() {
			objects = append(objects, f)
		}
	}
	return objects
}

// members lists the fields and methods of t, promoted ones too.
func members(t types.Type) []types.Object {
	objects := fields(t)
	for i := 0; i < len(objects); i++ {
		if objects[i].(*types.Var).Embedded() {
			objects = append(objects, slices.DeleteFunc(fields(objects[i].Type()), func(f types.Object) bool { return slices.Contains(objects, f) })...)
		}
	}
	for _, selection := range typeutil.IntuitiveMethodSet(t, nil) {
		objects = append(objects, selection.Obj())
	}
	return objects
}

// describeAll keeps the objects that a cell can name and that start like typed, in order of name.
func describeAll(typed string, objects []types.Object) (matches []cell.Match) {
	for _, obj := range objects {
		name := obj.Name()
		if !startsLike(name, typed) {
			continue
		}
		private := obj.Pkg() != nil && obj.Pkg().Path() != "main" && !obj.Exported()
		if private || name == "_" || strings.HasPrefix(name, mark) || name == placeholder || !token.IsIdentifier(name) {
			continue
		}
		m := cell.Match{Text: unmark(name), Kind: "variable", Signature: typeText(obj.Type())}
		switch obj.(type) {
		case *types.Func:
			m.Kind = "function"
		case *types.Builtin:
			m.Kind, m.Signature = "function", ""
		case *types.TypeName:
			m.Kind, m.Signature = "type", ""
		case *types.Const:
			m.Kind = "constant"
		case *types.PkgName:
			m.Kind, m.Signature = "module", ""
		}
		matches = append(matches, m)
	}
	slices.SortStableFunc(matches, func(a, b cell.Match) int { return cmp.Compare(a.Text, b.Text) })
	return matches
}

// Completeness tells a console whether code can run as it stands.
func (s *Session) Completeness(code string) cell.Completeness {
	s.busy.Lock()
	defer s.busy.Unlock()
	if code = s.withoutMagics(code); !canEnd(code) {
		return cell.Incomplete
	}
	draft := &source{name: "draft", text: code}
	c := s.newCompilation(draft, split(draft), newFaults())
	defer c.discard()
	if c.parseCell() != nil {
		return cell.Invalid
	}
	return cell.Complete
}
