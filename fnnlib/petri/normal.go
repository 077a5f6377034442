package petri

import (
	"math"
	"math/bits"
	"slices"
)

// normal holds sparse normal equations. An output depends on few parameters, and
// fewer still through open gates, so work follows the entries that are not 0.
type normal struct {
	size, words int
	values      []float64 // the upper triangle of JᵀJ, in rows
	pattern     []uint64  // by row, a bit for each entry that may not be 0

	// The Cholesky factor's rows, past the diagonal.
	factor   [][]entry
	diagonal []float64
	above    [][]link // by column, the factor's entries in it
	work     []float64
	pending  agenda
}

type entry struct {
	column int
	value  float64
}

// link is where an entry lies in normal.factor.
type link struct{ row, at int }

func newNormal(size int) *normal {
	words := (size + 63) / 64
	return &normal{
		size: size, words: words, values: make([]float64, size*size), pattern: make([]uint64, size*words),
		factor: make([][]entry, size), diagonal: make([]float64, size), above: make([][]link, size),
		work: make([]float64, size), pending: make(agenda, words),
	}
}

// each visits the columns that row i may have.
func (m *normal) each(i int, visit func(j int)) {
	for w, word := range m.pattern[i*m.words:][:m.words] {
		for ; word != 0; word &= word - 1 {
			visit(w<<6 + bits.TrailingZeros64(word))
		}
	}
}

func (m *normal) clear() {
	for i := range m.size {
		m.each(i, func(j int) { m.values[i*m.size+j] = 0 })
	}
	clear(m.pattern)
}

// add takes in a row of J, whose columns must ascend.
func (m *normal) add(row []entry, weight float64) {
	if len(row) == 0 {
		return
	}
	first, last := row[0].column>>6, row[len(row)-1].column>>6
	later := m.pending[first : last+1]
	for a, e := range slices.Backward(row) {
		m.pending.add(e.column)
		pattern := m.pattern[e.column*m.words+first:]
		for w, word := range later {
			pattern[w] |= word
		}
		v, line := e.value*weight, m.values[e.column*m.size:][:m.size]
		for _, other := range row[a:] {
			line[other.column] += v * other.value
		}
	}
	clear(later)
}

// solve replaces b with the x of (JᵀJ + damping·I)·x = b, where the unknowns for
// which b is 0 are held at 0. It fails if rounding leaves that indefinite.
func (m *normal) solve(b []float64, damping float64) bool {
	var free []int
	for i, v := range b {
		if m.above[i] = m.above[i][:0]; v != 0 {
			free = append(free, i)
		}
	}
	for _, i := range free {
		if !m.factorRow(i, b, damping) {
			return false
		}
	}
	for _, i := range free {
		b[i] /= m.diagonal[i]
		for _, e := range m.factor[i] {
			b[e.column] -= e.value * b[i]
		}
	}
	for _, i := range slices.Backward(free) {
		for _, e := range m.factor[i] {
			b[i] -= e.value * b[e.column]
		}
		b[i] /= m.diagonal[i]
	}
	return len(free) > 0
}

func (m *normal) factorRow(i int, b []float64, damping float64) bool {
	work, pending := m.work, m.pending
	m.each(i, func(j int) {
		if b[j] != 0 {
			work[j] = m.values[i*m.size+j]
			pending.add(j)
		}
	})
	for _, l := range m.above[i] {
		rest := m.factor[l.row][l.at:]
		for _, e := range rest {
			work[e.column] -= rest[0].value * e.value
		}
		// A row's columns all pass to the first of them, and on from there.
		for k := 0; l.at == 0 && k < len(rest); k++ {
			pending.add(rest[k].column)
		}
	}
	m.diagonal[i], m.factor[i] = math.Sqrt(work[i]+damping), m.factor[i][:0]
	for j := pending.takeFirst(i); j >= 0; j = pending.takeFirst(j) {
		if j > i {
			m.above[j] = append(m.above[j], link{i, len(m.factor[i])})
			m.factor[i] = append(m.factor[i], entry{j, work[j] / m.diagonal[i]})
		}
		work[j] = 0
	}
	return m.diagonal[i] > 0
}
