package lsq

import (
	"math"

	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

// Queue is Add for many rows in a row, and several times faster. Call Flush
// after the last.
func (f *Factor) Queue(row []float64) {
	if f.block == nil {
		f.block = make([]lanes.Block, len(row))
	}
	for c, v := range row {
		f.block[c][f.queued] = v
	}
	if f.queued++; f.queued == lanes.Size {
		f.Flush()
	}
}

// Flush takes in the queued rows.
func (f *Factor) Flush() {
	if f.queued > 0 {
		f.AddBlock(f.block, f.queued)
		f.queued = 0
	}
}

// AddBlock takes in the first rows of a block for each column and then each
// target, by Householder reflections. It overwrites the blocks.
func (f *Factor) AddBlock(block []lanes.Block, rows int) {
	for c := 0; rows < lanes.Size && c < len(block); c++ {
		clear(block[c][rows:])
	}
	for top := 0; top < rows; top += bandRows {
		f.addBand(block, top)
	}
}

func (f *Factor) addBand(block []lanes.Block, top int) {
	f.norm2 += squares(block[:f.columns], top)
	for k := range f.rows {
		if f.rows[k] == nil && !f.takePivot(block, k, top) {
			continue
		}
		pivot, below := f.rows[k], squares(block[k:k+1], top)
		if below == 0 {
			continue
		}
		length := math.Copysign(math.Sqrt(pivot[0]*pivot[0]+below), pivot[0])
		head := pivot[0] + length
		reflect(pivot[1:], block[k:], top, 1/head, head/length)
		pivot[0] = -length
	}
	for t := range f.residuals {
		f.residuals[t] += squares(block[f.columns+t:][:1], top)
	}
}

// takePivot moves the band's row that is largest in column k into the factor,
// unless that column holds only noise. As each pivot uses up a row, the rank
// cannot exceed the number of rows.
func (f *Factor) takePivot(block []lanes.Block, k, top int) bool {
	row, largest := -1, rankTolerance*math.Sqrt(f.norm2)
	for i, v := range bandOf(&block[k], top) {
		if math.Abs(v) > largest {
			row, largest = top+i, math.Abs(v)
		}
	}
	if row < 0 {
		return false
	}
	f.rows[k] = make([]float64, len(block)-k)
	for c := range f.rows[k] {
		f.rows[k][c], block[k+c][row] = block[k+c][row], 0
	}
	f.rank++
	return true
}
