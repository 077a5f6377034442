// Package gram builds and solves normal equations. That is several times faster
// than package lsq, and accurate enough for problems that have a ridge.
package gram

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// blockRows is how many rows are added at once: few enough to stay in cache.
const blockRows = 64

// A matrix of more than cachedRows outgrows the cache. From there on, panelRows
// rows at a time take in what is above them, chunkRows at a time.
const (
	cachedRows = 512
	panelRows  = 64
	chunkRows  = 128
)

// panelOf returns the first row of the panel that row i is in.
func panelOf(i int) int {
	if i < cachedRows {
		return 0
	}
	return i - i%panelRows
}

// Matrix is the upper triangle of a symmetric matrix, or of its Cholesky factor.
// The zero value is ready for Reset.
type Matrix struct {
	size, stride int
	values       []float64
	block        []float64
	queued       int
	inverse      []float64
}

func zeros(space []float64, n int) []float64 {
	space = slices.Grow(space[:0], n)[:n]
	clear(space)
	return space
}

// Reset makes m the zero matrix of the given size.
func (m *Matrix) Reset(size int) {
	// An odd number of cache lines keeps a column out of a single cache set.
	m.size, m.stride, m.queued = size, ((size+tileColumns-1)/tileColumns|1)*tileColumns, 0
	m.values = zeros(m.values, m.stride*m.stride)
	m.block = zeros(m.block, blockRows*m.stride)
}

// Set makes m a copy of other.
func (m *Matrix) Set(other *Matrix) {
	m.Reset(other.size)
	copy(m.values, other.values)
}

// Row returns row i from the diagonal on.
func (m *Matrix) Row(i int) []float64 { return m.values[i*m.stride:][i:m.size] }

// Next returns a row r, every value of which the caller must set. After Flush,
// rᵀr has been added to m.
func (m *Matrix) Next() []float64 {
	if m.queued == blockRows {
		m.Flush()
	}
	m.queued++
	return m.block[(m.queued-1)*m.stride:][:m.size]
}

// Flush takes in the rows that Next gave out.
func (m *Matrix) Flush() {
	for i := 0; i < m.size; i += tileRows {
		m.addBand(m.values, i, i, m.size, m.block, m.block, m.queued, 1)
	}
	m.queued = 0
}

func (m *Matrix) strides() strides { return strides{m.stride, m.stride, m.stride, 1} }

// addBand adds sign·aᵀb, over the first rows of a and b, to the band of c that
// starts at row i, in the tiles that cover the columns from first up to end.
func (m *Matrix) addBand(c []float64, i, first, end int, a, b []float64, rows int, sign float64) {
	if rows == 0 {
		return
	}
	by := m.strides()
	for j := first - first%tileColumns; j < end; j += tileColumns {
		addTile(c[i*m.stride+j:], a[i:], b[j:], &by, rows, sign)
	}
}

// subtractPanel takes aᵀb from the panel of c that starts at row top, in the
// tiles from column first up to end. Here a and b are the rows from one up to
// another of m.values and of c.
func (m *Matrix) subtractPanel(c []float64, top, first, end, from, to int) {
	a, b, by := m.values[from*m.stride:], c[from*m.stride:], m.strides()
	for j := first; j < end; j += tileColumns {
		for i := top; i < min(top+panelRows, m.size); i += tileRows {
			addTile(c[i*m.stride+j:], a[i:], b[j:], &by, to-from, -1)
		}
	}
}

// Eliminate turns the first n rows into those of the Cholesky factor, and the
// rest into their Schur complement. An unknown that depends on the earlier ones,
// to rounding, is held at zero.
func (m *Matrix) Eliminate(n int) {
	const rounding = 1e-15
	noise := make([]float64, m.size)
	for i := range noise {
		noise[i] = rounding * m.Row(i)[0]
	}
	for top := 0; top < m.size; top += tileRows {
		end, done := min(top+tileRows, m.size), min(panelOf(top), n)
		for from := 0; top == panelOf(top) && from < done; from += chunkRows {
			m.subtractPanel(m.values, top, top, m.size, from, min(from+chunkRows, done))
		}
		rest := m.values[done*m.stride:]
		m.addBand(m.values, top, top, m.size, rest, rest, min(top, n)-done, -1)
		for i := top; i < min(end, n); i++ {
			row := m.Row(i)
			if !(row[0] > noise[i]) {
				clear(row)
				row[0] = math.Inf(1)
				continue
			}
			floats.Scale(1/math.Sqrt(row[0]), row)
			for below := i + 1; below < end; below++ {
				floats.AddScaled(m.Row(below), -row[below-i], row[below-i:])
			}
		}
	}
}

// Solve sets x to the solution for the right-hand side in the given column,
// after Eliminate(len(x)).
func (m *Matrix) Solve(x []float64, column int) {
	for i := range slices.Backward(x) {
		row := m.Row(i)
		x[i] = (row[column-i] - floats.Dot(row[1:len(x)-i], x[i+1:])) / row[0]
	}
}

// InverseDiagonal sets d to the diagonal of the inverse of the leading block,
// after Eliminate(len(d)).
func (m *Matrix) InverseDiagonal(d []float64) {
	clear(d)
	m.inverse = zeros(m.inverse, len(m.values))
	for top := 0; top < len(d); top += tileRows {
		// The transposed inverse of the factor is lower triangular, so rows above j add nothing.
		done := panelOf(top)
		for from := 0; top == done && from < done; from += chunkRows {
			to := min(from+chunkRows, done)
			m.subtractPanel(m.inverse, top, 0, to, from, to)
		}
		for j := 0; j < top; j += tileColumns {
			from := max(j, done)
			m.addBand(m.inverse, top, j, j+1, m.values[from*m.stride:], m.inverse[from*m.stride:], top-from, -1)
		}
		end := min(top+tileRows, len(d))
		for i := top; i < end; i++ {
			factor, row := m.Row(i), m.inverse[i*m.stride:][:i+1]
			row[i] = 1
			floats.Scale(1/factor[0], row)
			for below := i + 1; below < end; below++ {
				floats.AddScaled(m.inverse[below*m.stride:][:i+1], -factor[below-i], row)
			}
			for j, v := range row {
				d[j] += v * v
			}
		}
	}
}

// InverseColumn returns column j of the factor's inverse down to the diagonal,
// below which it is zero, after InverseDiagonal.
func (m *Matrix) InverseColumn(j int) []float64 { return m.inverse[j*m.stride:][:j+1] }
