//go:build !amd64

package lsq

import "github.com/fnnlab/fnnlab/fnnlib/internal/lanes"

func rotate(a, b []float64, c, s float64) { rotatePortable(a, b, c, s) }

func squares(block []lanes.Block, top int) float64 { return squaresPortable(block, top) }

func reflect(heads []float64, block []lanes.Block, top int, scale, tau float64) {
	reflectPortable(heads, block, top, scale, tau)
}
