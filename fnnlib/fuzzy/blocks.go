package fuzzy

import (
	"slices"

	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

// fewNodes is the size of a tree that is quicker to walk whole, many rows at a
// time, than to prune for each row.
const fewNodes = 400

// suitsBlocks reports whether little could be skipped: there are few rules, or
// every one fires in every row, as in ANFIS.
func (s *System) suitsBlocks() bool {
	p := &s.premises
	return s.gaussian != nil || s.definition.Kind == Sugeno && len(p.loose) == 0 &&
		(len(p.tree) <= fewNodes || !slices.ContainsFunc(p.literals, func(l literal) bool { return l.form.logDegree == nil }))
}

// blocks is a workspace for [lanes.Size] rows.
type blocks struct {
	x            []lanes.Block
	partial      []lanes.Block // the strength of the first i conditions, and last a spare block
	sums, masses []lanes.Block
	// shared holds the degrees of each literal that several nodes use. The others
	// are evaluated where they are needed, which keeps a large system in the cache.
	shared []*lanes.Block
	shares []lanes.Block // by rule, for System.gaussian
}

func (s *System) newBlocks() *blocks {
	p := &s.premises
	n := func(length int) []lanes.Block { return make([]lanes.Block, length) }
	b := &blocks{n(len(s.inputs)), n(len(s.inputs) + 2), n(len(s.outputs)), n(len(s.outputs)), make([]*lanes.Block, len(p.literals)), nil}
	for i := range b.partial[0] {
		b.partial[0][i] = 1
	}
	if s.gaussian != nil {
		b.shares = n(len(s.rules))
		return b
	}
	uses := make([]int, len(p.literals))
	for _, node := range p.tree {
		if uses[node.literal]++; uses[node.literal] == 2 {
			b.shared[node.literal] = new(lanes.Block)
		}
	}
	return b
}

// ones is the strength before any condition.
func (b *blocks) ones() *lanes.Block { return &b.partial[0] }

func (b *blocks) evaluate(degrees *lanes.Block, l *literal, rows int) {
	if l.form.degrees != nil {
		l.form.degrees(degrees, &b.x[l.input], &b.partial[len(b.partial)-1], l.params)
		if l.not {
			lanes.Difference(degrees, b.ones(), degrees)
		}
		return
	}
	for i, x := range b.x[l.input][:rows] {
		degrees[i] = l.degree(x)
	}
}

// predictBlock sets y, row after row, for up to [lanes.Size] rows. It returns false if one of them
// needs to be taken alone: it is not valid, no rule fires, or something overflows.
func (s *System) predictBlock(w *workspace, y []float64, x [][]float64) bool {
	if w.blocks == nil {
		w.blocks = s.newBlocks()
	}
	b := w.blocks
	if !lanes.Gather(b.x, x) {
		return false
	}
	clear(b.sums)
	clear(b.masses)
	if s.gaussian != nil {
		s.fireGaussians(b, len(x))
	} else {
		s.fireBlock(b, len(x))
	}
	outputs := len(b.sums)
	for k := range b.sums {
		sums, masses := &b.sums[k], &b.masses[k]
		if s.gaussian == nil && s.definition.Defuzzifier == WeightedAverage {
			lanes.Quotient(sums, sums, masses)
		}
		for i, sum := range sums[:len(x)] {
			if masses[i] >= faint && sum-sum == 0 { // it is finite
				y[i*outputs+k] = sum
			} else if row := y[i*outputs:][:outputs]; !s.evaluate(w, row, x[i]) || s.checkOutputs(row) != nil {
				return false
			}
		}
	}
	return true
}

// fireGaussians is fireBlock for a learner's system, whose shares already sum to 1.
func (s *System) fireGaussians(b *blocks, rows int) {
	s.gaussian.FireBlock(b.shares, b.x, &b.partial[1], rows)
	for j := range b.shares {
		for k := range b.sums {
			lanes.AddRule(&b.sums[k], &b.masses[k], b.ones(), &b.shares[j], 1, s.gaussian.Consequent(j, k), b.x)
		}
	}
}

// fireBlock sets each output's weighted sum and total strength, in the same
// order of operations as for a single row.
func (s *System) fireBlock(b *blocks, rows int) {
	p := &s.premises
	for at, degrees := range b.shared {
		if degrees != nil {
			b.evaluate(degrees, &p.literals[at], rows)
		}
	}
	for at, n := range p.tree {
		before, strength, degrees := &b.partial[n.depth], &b.partial[n.depth+1], b.shared[n.literal]
		if degrees == nil {
			degrees = strength
			b.evaluate(degrees, &p.literals[n.literal], rows)
		}
		if p.and == Min {
			lanes.Least(strength, before, degrees)
			before, degrees = b.ones(), strength
		}
		for k := 0; n.rule >= 0 && k < len(s.conclusions); k++ {
			if c := &s.conclusions[k]; c.ofRule[n.rule] >= 0 {
				lanes.AddRule(&b.sums[k], &b.masses[k], before, degrees, p.weights[n.rule], c.consequents[c.ofRule[n.rule]], b.x)
			}
		}
		if p.and == Product && int(n.skip) > at+1 { // other conditions follow this one
			lanes.Product(strength, before, degrees)
		}
	}
}
