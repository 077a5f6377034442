package session

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/fnnlab/fnnlab/kernel/session/internal/vm"
)

// The rewritten statements talk to the session through two variables:
// checkpoint(i) follows step i, and receive(i)(values...) hands over its values.
const (
	checkpointName = mark + "checkpoint"
	receiveName    = mark + "receive"
)

var (
	checkpointType = signatureOf("func(int, ...any) bool")
	receiveType    = signatureOf("func(int) func(...any)")
	errorType      = types.Universe.Lookup("error").Type()
)

func signatureOf(text string) types.Type {
	value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, text)
	if err != nil {
		panic(err)
	}
	return value.Type
}

// step is what the session does at one point in a cell.
type step struct {
	position token.Position
	defines  []string // the variables that exist from here on
	zeroes   bool     // they were declared without values
	show     bool     // the values received are the cell's result
	check    bool     // the last value received is an error that nothing reads
}

// definedBy lists the names that a top-level statement may define.
func definedBy(statement ast.Stmt) (names []*ast.Ident) {
	switch statement := statement.(type) {
	case *ast.LabeledStmt:
		return definedBy(statement.Stmt)
	case *ast.DeclStmt:
		names = vm.DeclaredNames(statement.Decl)
	case *ast.AssignStmt:
		if statement.Tok == token.DEFINE {
			names = identifiers(statement.Lhs)
		}
	}
	return slices.DeleteFunc(names, func(id *ast.Ident) bool { return id.Name == "_" })
}

func identifiers(list []ast.Expr) (names []*ast.Ident) {
	for _, expr := range list {
		if id, ok := expr.(*ast.Ident); ok {
			names = append(names, id)
		}
	}
	return names
}

// lastExpression is the expression that ends the cell, or nil.
func (c *compilation) lastExpression() ast.Expr {
	list := c.statements.body().List
	for _, statement := range slices.Backward(list) {
		if _, empty := statement.(*ast.EmptyStmt); !empty {
			if last, ok := statement.(*ast.ExprStmt); ok {
				return last.X
			}
			break
		}
	}
	return nil
}

// rewriteStatements turns the statements' variables into package-level ones, and
// adds the calls that report to the session.
func (c *compilation) rewriteStatements() {
	body := c.statements.body()
	reads := c.findReads()
	c.followInitialisers()
	var list []ast.Stmt
	for _, u := range c.own {
		list = append(list, c.checkDeclaredErrors(u, reads)...)
	}
	for _, statement := range body.List {
		list = append(list, c.rewrite(statement, reads)...)
	}
	if c.declaresMain() && !c.statements.mentions["main"] {
		list = append(list, &ast.ExprStmt{X: &ast.CallExpr{Fun: ast.NewIdent("main")}})
	}
	c.renameLocals()
	body.List = list
	c.units = append(c.units, c.declareVariable(checkpointName, checkpointType))
	if c.receives {
		c.units = append(c.units, c.declareVariable(receiveName, receiveType))
	}
}

func (c *compilation) declaresMain() bool {
	return slices.ContainsFunc(c.own, func(u *unit) bool {
		return u.function != nil && u.function.Recv == nil && u.function.Name.Name == "main"
	})
}

func (c *compilation) isCellLocal(obj types.Object) bool {
	_, isVar := obj.(*types.Var)
	return isVar && obj.Parent() == c.info.Scopes[c.statements.decl.(*ast.FuncDecl).Type]
}

func (c *compilation) renameLocals() {
	if c.info == nil {
		return
	}
	for _, table := range []map[*ast.Ident]types.Object{c.info.Defs, c.info.Uses} {
		for id, obj := range table {
			if c.isCellLocal(obj) {
				id.Name = innerName(obj.Name())
			}
		}
	}
}

func (c *compilation) rewrite(statement ast.Stmt, reads reads) []ast.Stmt {
	at := step{position: c.position(statement.Pos())}
	switch statement := statement.(type) {
	case *ast.LabeledStmt:
		list := c.rewrite(statement.Stmt, reads)
		statement.Stmt, list[0] = list[0], statement
		return list
	case *ast.DeclStmt:
		list := []ast.Stmt{&ast.EmptyStmt{Semicolon: statement.Pos(), Implicit: true}}
		for _, spec := range statement.Decl.(*ast.GenDecl).Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok {
				list = append(list, c.rewriteVar(spec, reads)...)
			}
		}
		return list
	case *ast.AssignStmt:
		targets := identifiers(statement.Lhs)
		if statement.Tok == token.DEFINE {
			statement.Tok, at.defines = token.ASSIGN, c.promote(targets)
		}
		return append([]ast.Stmt{statement, c.checkpoint(at)}, c.checkErrors(targets, statement.End(), reads)...)
	case *ast.ExprStmt:
		c.receiveValues(statement)
	default:
		c.checkErrorsInside(statement, reads)
	}
	return []ast.Stmt{statement, c.checkpoint(at)}
}

func (c *compilation) rewriteVar(spec *ast.ValueSpec, reads reads) []ast.Stmt {
	at := step{position: c.position(spec.Pos()), defines: c.promote(spec.Names), zeroes: len(spec.Values) == 0}
	if at.zeroes {
		return []ast.Stmt{c.checkpoint(at)}
	}
	assignment := &ast.AssignStmt{TokPos: spec.Pos(), Tok: token.ASSIGN, Rhs: spec.Values}
	for _, name := range spec.Names {
		assignment.Lhs = append(assignment.Lhs, name)
	}
	list := []ast.Stmt{assignment, c.checkpoint(at)}
	if takesResults(spec) {
		list = append(list, c.checkErrors(spec.Names, spec.End(), reads)...)
	}
	return list
}

// takesResults tells "var f, err = open()" from "var ErrEmpty = errors.New(…)".
func takesResults(spec *ast.ValueSpec) bool { return len(spec.Names) > 1 && len(spec.Values) == 1 }

// promote declares at package level those of the names that are new.
func (c *compilation) promote(names []*ast.Ident) (promoted []string) {
	for _, id := range names {
		// One that the cell has declared with var is assigned, as it would be in a function.
		if obj := c.info.Defs[id]; obj != nil && c.declared[id.Name] == token.DEFINE {
			c.units = append(c.units, c.declareVariable(innerName(id.Name), obj.Type()))
			promoted = append(promoted, id.Name)
		}
	}
	return promoted
}

// receiveValues hands over an expression's values if they are shown or checked.
func (c *compilation) receiveValues(statement *ast.ExprStmt) {
	value := c.info.Types[statement.X]
	if !value.IsValue() {
		return
	}
	last := value.Type
	if results, ok := last.(*types.Tuple); ok {
		last = results.At(results.Len() - 1).Type()
	}
	call, _ := ast.Unparen(statement.X).(*ast.CallExpr)
	isResult := statement.X == c.lastExpression()
	at := step{
		position: c.position(statement.Pos()),
		show:     isResult && !c.pieces.quiet && !c.returnsCount(call),
		check:    call != nil && !c.info.Types[call.Fun].IsType() && types.Identical(last, errorType),
	}
	if isResult || at.check {
		statement.X = c.receive(at, statement.X)
	}
}

// returnsCount reports a call like fmt.Println or a Write method.
func (c *compilation) returnsCount(call *ast.CallExpr) bool {
	if call == nil {
		return false
	}
	sig, ok := c.info.TypeOf(call.Fun).(*types.Signature)
	if !ok || sig.Results().Len() != 2 || !types.Identical(sig.Results().At(1).Type(), errorType) {
		return false
	}
	if count := sig.Results().At(0).Type(); count != types.Typ[types.Int] && count != types.Typ[types.Int64] {
		return false
	}
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok && (strings.HasPrefix(selector.Sel.Name, "Write") || selector.Sel.Name == "Copy") {
		return true
	}
	return sig.Variadic() && types.IsInterface(sig.Params().At(sig.Params().Len()-1).Type().(*types.Slice).Elem())
}

func (c *compilation) checkpoint(at step) ast.Stmt {
	return &ast.ExprStmt{X: c.callHook(checkpointName, at)}
}

func (c *compilation) receive(at step, values ast.Expr) ast.Expr {
	c.receives = true
	return &ast.CallExpr{Fun: c.callHook(receiveName, at), Lparen: values.Pos(), Args: []ast.Expr{values}}
}

func (c *compilation) callHook(name string, at step) ast.Expr {
	c.steps = append(c.steps, at)
	index := &ast.BasicLit{Kind: token.INT, Value: strconv.Itoa(len(c.steps) - 1)}
	return &ast.CallExpr{Fun: ast.NewIdent(name), Args: []ast.Expr{index}}
}
