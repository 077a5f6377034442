package tsk

import (
	"math"

	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

// FireBlock is Fire for the first rows of a block, to the same bits. It overwrites spare.
func (p *Premises) FireBlock(shares, x []lanes.Block, spare *lanes.Block, rows int) {
	clear(shares)
	for j := range shares {
		for i := range x {
			at := j*len(x) + i
			lanes.AddSquares(&shares[j], &x[i], p.Centres[at], p.Sharpness[at])
		}
	}
	least := shares[0]
	for j := range shares {
		lanes.Least(&least, &least, &shares[j])
	}
	*spare = lanes.Block{}
	for j := range shares {
		// Measured from the strongest rule, the sum cannot underflow to 0.
		lanes.Difference(&shares[j], &least, &shares[j])
		lanes.Exps(shares[j][:])
		lanes.Sum(spare, spare, &shares[j])
	}
	for j := range shares {
		lanes.Quotient(&shares[j], &shares[j], spare)
	}
	for i, exponent := range least[:rows] {
		if exponent <= math.MaxFloat64 {
			continue
		}
		row, own := make([]float64, len(x)), make([]float64, len(shares)) // every exponent overflowed
		for c := range row {
			row[c] = x[c][i]
		}
		p.Fire(own, row)
		for j, share := range own {
			shares[j][i] = share
		}
	}
}
