package fnn

import (
	"math"
	"slices"

	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

// cloud holds points so that the distances to all of them are quick to find.
type cloud struct {
	size   int
	blocks [][]lanes.Block // one for each input, for lanes.Size points
	gains  []float64       // multiply each input's part of a distance
}

func newCloud(points [][]float64) cloud {
	c := cloud{size: len(points), gains: ones(len(points[0]))}
	for from := 0; from < len(points); from += lanes.Size {
		block := make([]lanes.Block, len(c.gains))
		lanes.Gather(block, points[from:])
		c.blocks = append(c.blocks, block)
	}
	return c
}

// space returns room for the result of squares.
func (c cloud) space() []float64 { return make([]float64, len(c.blocks)*lanes.Size) }

// squares returns the squared distances from x to the points from first on, in a part of space.
func (c cloud) squares(space, x []float64, first int) []float64 {
	for at := first / lanes.Size; at < len(c.blocks); at++ {
		squares := (*lanes.Block)(space[at*lanes.Size:])
		clear(squares[:])
		for i, gain := range c.gains {
			lanes.AddSquares(squares, &c.blocks[at][i], x[i], gain)
		}
	}
	return space[first:c.size]
}

// closest returns the nearest points that differ from x, up to so many, in order.
func (c cloud) closest(space, x []float64, most int) (members []int, squares []float64) {
	members, squares = make([]int, 0, most+1), make([]float64, 0, most+1)
	limit := math.Inf(1)
	for i, square := range c.squares(space, x, 0) {
		if square < limit && square > 0 {
			at := len(squares)
			for at > 0 && squares[at-1] > square {
				at--
			}
			members, squares = slices.Insert(members, at, i), slices.Insert(squares, at, square)
			if len(members) >= most {
				members, squares, limit = members[:most], squares[:most], squares[most-1]
			}
		}
	}
	return members, squares
}

func ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }
