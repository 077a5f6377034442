package lsq

import (
	"golang.org/x/sys/cpu"

	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func rotate(a, b []float64, c, s float64) {
	if !hasAVX2 {
		rotatePortable(a, b, c, s)
		return
	}
	rotateAVX2(a, b[:len(a)], c, s)
}

func squares(block []lanes.Block, top int) float64 {
	if !hasAVX2 || len(block) == 0 {
		return squaresPortable(block, top)
	}
	return squaresAVX2(&bandOf(&block[0], top)[0], len(block))
}

func reflect(heads []float64, block []lanes.Block, top int, scale, tau float64) {
	if !hasAVX2 {
		reflectPortable(heads, block, top, scale, tau)
		return
	}
	_ = block[len(heads)]
	reflectAVX2(heads, &bandOf(&block[0], top)[0], scale, tau)
}

//go:noescape
func squaresAVX2(band *float64, columns int) float64

//go:noescape
func rotateAVX2(a, b []float64, c, s float64)

//go:noescape
func reflectAVX2(heads []float64, band *float64, scale, tau float64)
