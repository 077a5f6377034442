// Package lsq solves linear least-squares problems whose rows arrive one at a time.
package lsq

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/internal/gram"
	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

// rankTolerance is the share of the whole matrix's norm below which a new pivot
// is taken for rounding noise.
const rankTolerance = 1e-13

// Factor is the triangular factor R of A = QR, with QᵀB, for the problem AX ≈ B.
// Its size does not depend on the number of rows added.
type Factor struct {
	columns, targets int
	// rows[k] is row k of [R QᵀB] from the diagonal on. It is nil while column k
	// depends on the earlier ones.
	rows      [][]float64
	rank      int
	residuals []float64 // sum of squares for each target
	norm2     float64   // squared Frobenius norm of A

	block  []lanes.Block // queued rows, by column
	queued int
	space  []float64 // for leastNorm
	order  []int     // for leastNorm
}

// New returns the factor of a problem with no rows yet.
func New(columns, targets int) *Factor {
	return &Factor{columns: columns, targets: targets, rows: make([][]float64, columns), residuals: make([]float64, targets)}
}

// FromNormal returns the factor whose normal equations, with the targets last,
// are in m. It overwrites m, which must be well-conditioned.
func FromNormal(m *gram.Matrix, columns, targets int) *Factor {
	f := New(columns, targets)
	for k := range columns {
		f.norm2 += m.Row(k)[0]
	}
	m.Eliminate(columns)
	for k := range f.rows {
		f.rows[k] = m.Row(k)
	}
	for t := range f.residuals {
		f.residuals[t] = m.Row(columns + t)[0]
	}
	f.rank = columns
	return f.Clone()
}

// Clone returns an independent copy, without any rows still queued.
func (f *Factor) Clone() *Factor {
	c := New(f.columns, f.targets)
	c.rank, c.norm2 = f.rank, f.norm2
	copy(c.residuals, f.residuals)
	values := slices.Concat(f.rows...)
	for k, row := range f.rows {
		if row != nil {
			c.rows[k], values = values[:len(row)], values[len(row):]
		}
	}
	return c
}

// Add takes in one row, its columns then its targets, by Givens rotations. It
// overwrites row.
func (f *Factor) Add(row []float64) {
	f.norm2 += floats.Dot(row[:f.columns], row[:f.columns])
	noise := rankTolerance * math.Sqrt(f.norm2)
	for k, pivot := range f.rows {
		b := row[k]
		switch {
		case pivot == nil && math.Abs(b) > noise:
			f.rows[k] = slices.Clone(row[k:])
			f.rank++
			return
		case pivot != nil && b != 0:
			length := math.Sqrt(pivot[0]*pivot[0] + b*b)
			rotate(pivot, row[k:], pivot[0]/length, b/length)
		}
	}
	for t, miss := range row[f.columns:] {
		f.residuals[t] += miss * miss
	}
}

// Penalise adds Σ ridge[k]·x_k² to what is minimised.
func (f *Factor) Penalise(ridge []float64) {
	row := make([]float64, f.columns+f.targets)
	for k, penalty := range ridge {
		clear(row)
		row[k] = math.Sqrt(penalty)
		f.Queue(row)
	}
	f.Flush()
}

// Fade multiplies the weight of all that was added so far by share.
func (f *Factor) Fade(share float64) {
	root := math.Sqrt(share)
	for _, row := range f.rows {
		floats.Scale(root, row)
	}
	floats.Scale(share, f.residuals)
	f.norm2 *= share
}

// Residual returns the least sum of squares that a target can reach.
func (f *Factor) Residual(target int) float64 { return f.residuals[target] }

// Explained returns the sum of squares, over all targets, that a column
// accounts for beyond the columns before it.
func (f *Factor) Explained(column int) float64 {
	if f.rows[column] == nil {
		return 0
	}
	projections := f.rows[column][f.columns-column:]
	return floats.Dot(projections, projections)
}

// LogDet returns log det AᵀA. The factor must have full rank.
func (f *Factor) LogDet() float64 {
	sum := 0.0
	for _, row := range f.rows {
		sum += 2 * math.Log(math.Abs(row[0]))
	}
	return sum
}

// Invert returns the diagonal of (AᵀA)⁻¹, and leaves R⁻¹ in m for
// [gram.Matrix.InverseColumn]. The factor must have full rank.
func (f *Factor) Invert(m *gram.Matrix) []float64 {
	m.Reset(f.columns)
	for k, row := range f.rows {
		copy(m.Row(k), row)
	}
	diagonal := make([]float64, f.columns)
	m.InverseDiagonal(diagonal)
	return diagonal
}
