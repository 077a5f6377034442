package lsq

import (
	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

// bandRows is how many rows of a block are reflected at once. A column of them
// fills twelve of the sixteen AVX registers.
const bandRows = lanes.Size / 2

func bandOf(column *lanes.Block, top int) []float64 { return column[top:][:bandRows] }

// squaresPortable returns the sum of the squares in a band of the columns.
func squaresPortable(block []lanes.Block, top int) (sum float64) {
	for c := range block {
		band := bandOf(&block[c], top)
		sum += floats.Dot(band, band)
	}
	return sum
}

// rotatePortable sets (a, b) to (c·a + s·b, c·b - s·a).
func rotatePortable(a, b []float64, c, s float64) {
	b = b[:len(a)]
	for i, x := range a {
		a[i], b[i] = c*x+s*b[i], c*b[i]-s*x
	}
}

// reflectPortable applies I - tau·[1;v][1;v]ᵀ to each column [heads[j]; the band
// of block[j+1]], where v is scale times the band of block[0], which it may overwrite.
func reflectPortable(heads []float64, block []lanes.Block, top int, scale, tau float64) {
	v := bandOf(&block[0], top)
	floats.Scale(scale, v)
	for j := range heads {
		column := bandOf(&block[j+1], top)
		s := tau * (heads[j] + floats.Dot(v, column))
		heads[j] -= s
		floats.AddScaled(column, -s, v)
	}
}
