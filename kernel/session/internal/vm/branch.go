package vm

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// comparisonOp tests two numbers, and lacks only where to go.
func (a *assembler) comparisonOp(instr *ssa.BinOp) (op, bool) {
	x, y, test := instr.X, instr.Y, instr.Op
	switch test {
	case token.GTR:
		x, y, test = y, x, token.LSS
	case token.GEQ:
		x, y, test = y, x, token.LEQ
	}
	code, ok := binaryOps[operation{test, kindOf(x)}]
	if !ok || kindOf(x) != kindOf(y) {
		return op{}, false
	}
	return op{code: code, b: a.word(x), c: a.word(y)}, true
}

func (a *assembler) branchOp(instr *ssa.If) op {
	if comparison, ok := instr.Cond.(*ssa.BinOp); ok && a.chosen[comparison].code > opJump && a.absorb(comparison) {
		return a.chosen[comparison]
	}
	if !isWord(instr.Cond) {
		return op{code: opIfUnequal, b: a.newWord(0), c: a.newWord(0)}
	}
	return op{code: opIfUnequal, b: a.word(instr.Cond), c: a.newWord(0)}
}

func (a *assembler) newLabel() int {
	a.labels = append(a.labels, 0)
	return len(a.labels) - 1
}

// emitComparison keeps the outcome of a test as a bool.
func (a *assembler) emitComparison(test op, result ssa.Value) {
	test.a = a.newLabel()
	a.emit(op{code: opMove, a: a.word(result), b: a.newWord(1)})
	a.emit(test)
	a.emit(op{code: opMove, a: a.word(result), b: a.newWord(0)})
	a.labels[test.a] = len(a.ops)
}

func (a *assembler) emitBranch(test op, from *ssa.BasicBlock) {
	yes := from.Succs[0]
	_, hasPhis := yes.Instrs[0].(*ssa.Phi)
	if !hasPhis && yes.Index > from.Index {
		test.a = yes.Index
		a.emit(test)
		a.emitEdge(from, 1, true)
		return
	}
	test.a = a.newLabel()
	a.emit(test)
	a.emitEdge(from, 1, false)
	a.labels[test.a] = len(a.ops)
	a.emitEdge(from, 0, true)
}

// emitEdge sets the phis of a block's successor and goes there.
func (a *assembler) emitEdge(from *ssa.BasicBlock, successor int, endsBlock bool) {
	to := from.Succs[successor]
	var moves []op
	for _, instr := range to.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		move, source := op{code: opCopy}, phi.Edges[slices.Index(to.Preds, from)]
		if isWord(phi) {
			move = op{code: opMove, a: a.word(phi), b: a.word(source)}
		} else {
			move.a, move.b = register(a.c, phi), register(a.c, source)
		}
		if move.a != move.b {
			moves = append(moves, move)
		}
	}
	a.emitTogether(moves)
	switch {
	case to.Index <= from.Index: // every cycle has such an edge
		a.emit(op{code: opLoop, a: to.Index})
	case to.Index > from.Index+1 || !endsBlock:
		a.emit(op{code: opJump, a: to.Index})
	}
}

// emitTogether first sets aside what one move reads after another has written it, as in "a, b = b, a".
func (a *assembler) emitTogether(moves []op) {
	var borrowed []int
	for i, move := range moves {
		if !slices.ContainsFunc(moves[:i], func(earlier op) bool { return earlier.code == move.code && earlier.a == move.b }) {
			continue
		}
		if move.code == opMove {
			move.a = a.newWord(0)
		} else {
			move.a = a.c.addRegister()
			borrowed = append(borrowed, move.a)
		}
		a.emit(move)
		moves[i].b = move.a
	}
	a.ops = append(a.ops, moves...)
	for _, spare := range borrowed {
		a.emit(op{code: opCopy, a: spare, b: a.c.addRegister()}) // ixgo would not let go of the value
	}
}
