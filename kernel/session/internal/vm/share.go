package vm

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// maxSearch bounds the blocks that are searched for one variable, so that time
// grows no faster than the function.
const maxSearch = 64

// shareWords lets "i++" and "sum += x" write straight to the word of the loop's
// variable, where its old value is not needed again. That saves a move each round.
func (a *assembler) shareWords(block *ssa.BasicBlock) {
	for _, instr := range block.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			return
		}
		for i, source := range phi.Edges {
			if _, placed := a.slots[source]; !placed && isWord(phi) && canOverwrite(phi, source, block.Preds[i]) {
				a.slots[source] = a.word(phi)
			}
		}
	}
}

// canOverwrite reports whether source is made and read only in the block from, and phi is not read after that.
func canOverwrite(phi *ssa.Phi, source ssa.Value, from *ssa.BasicBlock) bool {
	definition, computed := source.(ssa.Instruction)
	if _, isPhi := source.(*ssa.Phi); !computed || isPhi || definition.Block() != from {
		return false
	}
	if slices.ContainsFunc(readingBlocks(source), func(b *ssa.BasicBlock) bool { return b != from }) {
		return false
	}
	later := from.Instrs[slices.Index(from.Instrs, definition)+1:]
	for _, use := range *phi.Referrers() {
		other, isPhi := use.(*ssa.Phi)
		if isPhi && slices.Contains(edgesWith(other, phi), from) || use.Block() == from && slices.Contains(later, use) {
			return false
		}
	}
	readers, reached := readingBlocks(phi), slices.Clone(from.Succs)
	for i := 0; i < len(reached); i++ {
		if reached[i] == phi.Block() {
			continue // it has a new value there
		}
		if len(reached) > maxSearch || slices.Contains(readers, reached[i]) {
			return false
		}
		for _, next := range reached[i].Succs {
			if !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return true
}

// readingBlocks counts a phi as reading at the end of the block that a value comes from.
func readingBlocks(v ssa.Value) (blocks []*ssa.BasicBlock) {
	for _, use := range *v.Referrers() {
		if phi, ok := use.(*ssa.Phi); ok {
			blocks = append(blocks, edgesWith(phi, v)...)
		} else {
			blocks = append(blocks, use.Block())
		}
	}
	return blocks
}

// edgesWith lists the blocks from which phi takes v.
func edgesWith(phi *ssa.Phi, v ssa.Value) (blocks []*ssa.BasicBlock) {
	for i, source := range phi.Edges {
		if source == v {
			blocks = append(blocks, phi.Block().Preds[i])
		}
	}
	return blocks
}
