package session

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/fnnlab/fnnlab/kernel/session/internal/vm"
)

// translate compiles a checked cell for the machine. It also returns the cell's
// own variables, which keep their old storage if they keep their type.
func (c *compilation) translate() (*vm.Program, map[string]*variable, error) {
	source := vm.Source{
		Cell: c.cell.name, Package: c.pkg, Files: c.syntax(), Info: c.info, Imports: c.imported,
		Entry: entryName, Checkpoint: checkpointName,
		Variables: map[string]*vm.Variable{checkpointName: {}},
		Text:      map[*ast.FuncDecl]string{}, Broken: map[*ast.FuncDecl]string{},
	}
	if c.receives {
		source.Variables[receiveName] = new(vm.Variable)
	}
	for _, u := range c.units {
		if u.function != nil && u.names() != nil {
			source.Text[u.function] = u.text()
		}
		if why := c.faults.badBody[u.old]; why != "" {
			source.Broken[u.function] = "it no longer compiles: " + why
		}
		if u.variable != "" {
			source.Variables[vm.DeclaredNames(u.decl)[0].Name] = c.scope.variables[u.variable].storage
		}
	}
	own := map[string]*variable{}
	for name, kind := range c.declared {
		if kind != token.VAR && kind != token.DEFINE {
			continue
		}
		t := c.pkg.Scope().Lookup(innerName(name)).Type()
		v := &variable{cell: c.cell, typ: t, mentions: typeMentions(t), storage: new(vm.Variable)}
		if old := c.Session.scope.variables[name]; old != nil && c.machine.Fits(old.storage, t) {
			v.storage = old.storage
		}
		own[name], source.Variables[innerName(name)] = v, v.storage
	}
	program, err := c.machine.Compile(source)
	return program, own, err
}

// commit makes the cell's declarations the session's, and returns what the user
// must be told about older ones.
func (c *compilation) commit(program *vm.Program, own map[string]*variable) (notes []string) {
	before := c.Session.scope
	c.Session.scope = c.scope
	c.keepDeclarations()
	notes = c.noteBroken()
	typesChanged := false
	for name, d := range before.declarations {
		if now := c.scope.declarations[name]; now == nil || now.kind != d.kind || c.faults.unfit[now] != "" {
			c.machine.Undefine(name, fmt.Sprintf("%s is gone since %s; run again the cell that made this value", name, c.cell.name))
			typesChanged = typesChanged || d.kind == token.TYPE
		}
	}
	for name, v := range before.variables {
		if c.scope.variables[name] != nil {
			continue
		}
		if c.scope.lost[name] == "" {
			c.retire(name, v, own[name])
		} else {
			notes = append(notes, c.lose(name, v, c.scope.lost[name])...)
		}
	}
	for name, v := range own {
		if c.declared[name] == token.VAR {
			c.clear(name, before.variables[name], v)
		} else if old := c.scope.variables[name]; old == nil || old.storage != v.storage {
			v.storage.Withdraw(fmt.Sprintf("%s has no value yet; %s has not assigned it", name, c.cell.name))
		}
	}
	if program.Commit() || typesChanged {
		notes = append(notes, c.migrate()...)
	}
	notes = append(notes, vm.OutdatedGoroutines()...)
	slices.Sort(notes)
	return notes
}

func (c *compilation) keepDeclarations() {
	for _, u := range c.own {
		maps.Copy(c.lastImported, u.imports)
		if u.kind() == token.VAR {
			continue
		}
		d := &declaration{span: u.span, kind: u.kind(), names: u.names(), receiver: u.receiver(), hasAlias: u.hasAlias(), mentions: u.mentions, imports: u.imports}
		for _, name := range d.names {
			c.scope.declarations[name] = d
		}
	}
	maps.Copy(c.lastImported, c.statements.imports)
	c.symbols.record(c.pkg)
}

// noteBroken reports the earlier declarations that this cell has broken.
func (c *compilation) noteBroken() (notes []string) {
	for _, u := range c.units {
		if u.old != nil && c.faults.badBody[u.old] == "" {
			u.old.problem = ""
		}
	}
	for _, broken := range []map[*declaration]string{c.faults.unfit, c.faults.badBody} {
		for d, why := range broken {
			if d.problem == "" {
				notes = append(notes, fmt.Sprintf("%s no longer compiles: %s", d.names[0], why))
			}
			d.problem = why
		}
	}
	return notes
}

// retire stops old code from using a variable whose name now means something else.
func (c *compilation) retire(name string, old, successor *variable) {
	if successor == nil || successor.storage != old.storage {
		old.storage.Withdraw(fmt.Sprintf("%s is no longer a variable of type %s since %s; run again the cell that made this value", name, typeText(old.typ), c.cell.name))
	}
}

// lose removes a variable whose value cannot follow a redefinition.
func (c *compilation) lose(name string, v *variable, why string) (notes []string) {
	message := name + " has lost its value: " + why
	v.storage.Withdraw(message)
	delete(c.scope.variables, name)
	c.scope.lost[name] = why
	if c.declared[name] != token.ILLEGAL {
		return nil // it is about to get a new one
	}
	return []string{message}
}

func (c *compilation) migrate() (notes []string) {
	migration := c.machine.NewMigration()
	for name, v := range c.scope.variables {
		if err := migration.Migrate(v.storage); err != nil {
			notes = append(notes, c.lose(name, v, fmt.Sprintf("%v, which changed in %s; run %s again", err, c.cell.name, v.cell.name))...)
		}
	}
	return notes
}

// lostInput names a variable that the cell reads and the migration has taken away.
func (c *compilation) lostInput() (p problem, found bool) {
	for _, u := range append(slices.Clone(c.own), c.statements) {
		if u.function != nil {
			continue // it has a guard
		}
		for node := range ast.Preorder(u.decl) {
			id, ok := node.(*ast.Ident)
			if !ok {
				continue
			}
			name := unmark(id.Name)
			v, isVar := c.info.Uses[id].(*types.Var)
			isOld := c.declared[name] == token.ILLEGAL || id.Name == formerName(name)
			if isVar && isOld && v.Parent() == c.pkg.Scope() && c.scope.lost[name] != "" {
				return problem{c.position(id.Pos()), c.explain("undefined: " + name)}, true
			}
		}
	}
	return problem{}, false
}

// define makes one of the cell's variables the session's, now that it has a value.
func (c *compilation) define(name string, v *variable) {
	if old := c.scope.variables[name]; old != nil {
		c.retire(name, old, v)
	}
	v.storage.Restore()
	c.scope.variables[name] = v
	delete(c.scope.lost, name)
	delete(c.undo, name)
}
