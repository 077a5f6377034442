package session

import (
	"cmp"
	"context"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"github.com/fnnlab/fnnlab/kernel/session/internal/vm"
)

// compilation is one attempt to check a cell with the earlier declarations that
// it uses or affects. It works on a copy of the session's scope.
type compilation struct {
	*Session
	cell   *source
	pieces pieces
	faults *faults
	// tolerant is for code that is being typed: errors do not end the attempt.
	tolerant bool
	// load fetches an imported package. Editor help leaves it nil, and runs no go command.
	load func(path string) error

	scope         scope
	declared      map[string]token.Token // by this cell; DEFINE for a statement's variable
	funcVariables map[string]bool        // those of them that are given a func literal
	own           []*unit                // the cell's declarations
	imported      []*types.Package
	statements    *unit
	units         []*unit
	files         []*ast.File // all that was parsed
	aliases       map[string]types.Type

	pkg      *types.Package
	info     *types.Info
	steps    []step
	receives bool // a step hands over values

	undo map[string]func() // for each var declaration, in case it is never initialised
}

// faults are what earlier attempts found wrong with earlier cells' declarations.
type faults struct {
	badBody map[*declaration]string // these stay, and fail when called
	unfit   map[*declaration]string
	lost    map[string]string // variables
}

func newFaults() *faults {
	return &faults{map[*declaration]string{}, map[*declaration]string{}, map[string]string{}}
}

func (s *Session) newCompilation(cell *source, pieces pieces, found *faults) *compilation {
	return &compilation{
		Session: s, cell: cell, pieces: pieces, faults: found, scope: s.scope.clone(),
		declared: map[string]token.Token{}, funcVariables: map[string]bool{}, aliases: map[string]types.Type{},
		undo: map[string]func(){},
	}
}

// errTryAgain says that an attempt added to the faults.
var errTryAgain = errors.New("earlier declarations no longer hold")

// check type-checks a cell. If it breaks earlier declarations, they are set aside.
func (s *Session) check(ctx context.Context, cell *source) (*compilation, error) {
	pieces, found := split(cell), newFaults()
	for {
		c := s.newCompilation(cell, pieces, found)
		c.load = func(path string) error { return s.loadPackage(ctx, path) }
		err := c.attempt()
		if err == nil {
			return c, nil
		}
		c.discard()
		if !errors.Is(err, errTryAgain) {
			return nil, err
		}
	}
}

func (c *compilation) discard() {
	fset := c.machine.FileSet()
	for _, file := range c.files {
		if f := fset.File(file.FileStart); f != nil {
			fset.RemoveFile(f)
		}
	}
}

func (c *compilation) attempt() error {
	if err := c.parseCell(); err != nil {
		return err
	}
	c.makeRoom()
	for _, u := range c.units {
		c.resolve(u)
	}
	c.addEarlier()
	if c.tolerant && !slices.Contains(slices.Collect(maps.Values(c.declared)), token.DEFINE) {
		return c.typeCheck(func(types.Error) bool { return true }) // no variable needs moving, and nothing will run
	}
	if len(c.statements.body().List) > 0 || slices.ContainsFunc(c.own, func(u *unit) bool { return resultSpecs(u) != nil }) {
		if err := c.inferStatements(); err != nil {
			return err
		}
	}
	c.rewriteStatements()
	return c.typeCheck(func(types.Error) bool { return false })
}

func (c *compilation) parseCell() error {
	for _, at := range c.pieces.declarations {
		u, err := c.parseDeclaration(at)
		if err != nil {
			return c.syntaxError(err)
		}
		if u.kind() == token.IMPORT {
			if err := c.addWrittenImports(u.file.Imports); err != nil && !c.tolerant {
				return err
			}
			continue
		}
		if u.function != nil && u.function.Body == nil {
			if !c.tolerant {
				return c.compileError(problem{c.position(u.function.Name.Pos()), "missing function body"})
			}
			u.function.Body = new(ast.BlockStmt)
		}
		c.own = append(c.own, u)
		for _, name := range u.names() {
			c.declared[name] = u.kind()
		}
		c.noteFuncVariables(u.decl)
	}
	var err error
	if c.statements, err = c.parseStatements(c.pieces.statements); err != nil {
		return c.syntaxError(err)
	}
	if len(c.statements.file.Decls) > 1 && !c.tolerant {
		return c.compileError(problem{c.position(c.statements.body().Rbrace), "unexpected }"})
	}
	c.units = append(slices.Clone(c.own), c.statements)
	for _, statement := range c.statements.body().List {
		for _, id := range definedBy(statement) {
			if kind := c.declared[id.Name]; kind == token.ILLEGAL {
				c.declared[id.Name] = token.DEFINE
			} else if kind != token.DEFINE && kind != token.VAR {
				return c.compileError(problem{c.position(id.Pos()), id.Name + " redeclared in this cell"})
			}
		}
		c.noteFuncVariables(statement)
	}
	return nil
}

func (c *compilation) noteFuncVariables(node ast.Node) {
	note := func(name ast.Expr, value ast.Expr) {
		id, named := name.(*ast.Ident)
		if _, literal := value.(*ast.FuncLit); named && literal {
			c.funcVariables[id.Name] = true
		}
	}
	ast.Inspect(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.AssignStmt:
			note(node.Lhs[0], node.Rhs[0])
		case *ast.ValueSpec:
			if len(node.Values) > 0 {
				note(node.Names[0], node.Values[0])
			}
		case *ast.BlockStmt:
			return false
		}
		return true
	})
}

func (c *compilation) importWritten(path string) (*types.Package, error) {
	if c.load != nil {
		if err := c.load(path); err != nil {
			return nil, err
		}
	}
	return c.machine.Import(path)
}

func (c *compilation) addWrittenImports(specs []*ast.ImportSpec) error {
	for _, spec := range specs {
		importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		pkg, err := c.importWritten(importPath)
		if err != nil {
			return c.compileError(problem{c.position(spec.Path.Pos()), err.Error()})
		}
		c.imported = append(c.imported, pkg)
		switch {
		case spec.Name == nil:
			c.scope.imports[pkg.Name()] = importPath
		case spec.Name.Name == ".":
			c.scope.imports["."+importPath] = importPath
		case spec.Name.Name != "_":
			c.scope.imports[spec.Name.Name] = importPath
		}
	}
	return nil
}

// changed gives the names that the cell declares, and as ILLEGAL those that it removes.
func (c *compilation) changed() map[string]token.Token {
	names := map[string]token.Token{}
	for _, name := range c.cell.removes {
		names[name] = token.ILLEGAL
	}
	maps.Copy(names, c.declared)
	return names
}

// makeRoom removes what the cell redeclares. A variable that a statement
// replaces stays until that statement has run.
func (c *compilation) makeRoom() {
	for name, kind := range c.changed() {
		if old := c.scope.declarations[name]; old != nil && old.kind == token.TYPE && kind != token.TYPE {
			maps.DeleteFunc(c.scope.declarations, func(_ string, d *declaration) bool { return d.receiver == name })
		}
		c.scope.forget(name)
		if kind != token.DEFINE {
			delete(c.scope.variables, name)
			delete(c.scope.lost, name)
		}
	}
	for name, why := range c.faults.lost {
		delete(c.scope.variables, name)
		c.scope.lost[name] = why
	}
}

// addEarlier adds the earlier declarations that the cell needs, and those that
// need the cell, so that they follow its redefinitions at once.
func (c *compilation) addEarlier() {
	var declared, roots []string
	for name := range c.changed() {
		declared = append(declared, owner(name))
	}
	g := c.scope.graph()
	roots = slices.Collect(maps.Keys(closure(declared, g.mentionedBy)))
	for _, u := range c.units {
		roots = slices.AppendSeq(roots, maps.Keys(u.mentions))
	}
	needed := closure(roots, g.mentions)

	chosen := map[*declaration]bool{}
	for key, d := range c.scope.declarations {
		if needed[owner(key)] && c.faults.unfit[d] == "" {
			chosen[d] = true
		}
	}
	for _, d := range slices.SortedFunc(maps.Keys(chosen), func(a, b *declaration) int { return cmp.Compare(a.names[0], b.names[0]) }) {
		c.addDeclaration(d)
	}
	for name := range needed {
		if v := c.scope.variables[name]; v != nil {
			inner := innerName(name)
			if c.declared[name] == token.DEFINE {
				inner = formerName(name)
			}
			u := c.declareVariable(inner, v.typ)
			u.variable = name
			c.units = append(c.units, u)
		}
	}
}

func (c *compilation) addDeclaration(d *declaration) {
	u, _ := c.parseDeclaration(d.span) // it has parsed before
	u.old = d
	c.resolve(u)
	if u.function == nil {
		for _, id := range vm.DeclaredNames(u.decl) {
			if c.scope.declarations[id.Name] != d {
				id.Name = "_" // a later cell took this name from the group
			}
		}
	} else if c.faults.badBody[d] != "" {
		u.function.Body = stubBody(u.function.Body)
	}
	c.units = append(c.units, u)
}

// stubBody fits any signature.
func stubBody(body *ast.BlockStmt) *ast.BlockStmt {
	loop := &ast.ForStmt{For: body.Lbrace, Body: &ast.BlockStmt{Lbrace: body.Lbrace, Rbrace: body.Rbrace}}
	return &ast.BlockStmt{Lbrace: body.Lbrace, List: []ast.Stmt{loop}, Rbrace: body.Rbrace}
}
