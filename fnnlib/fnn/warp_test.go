package fnn

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestWarpedOutputsTurnBackWithinBounds(t *testing.T) {
	var r rows
	for i := range 100 {
		r.x, r.y = append(r.x, []float64{float64(i)}), append(r.y, []float64{math.Exp(float64(i) / 20)})
	}
	all := newWarps(r.y)
	byHeart := func(known rows, _ *rand.Rand) guide {
		return func(y, x []float64) {
			if y[0] = x[0]; x[0] < 100 {
				y[0] = known.y[int(x[0])][0]
			}
		}
	}
	got := all.around(byHeart)(r, nil).at([][]float64{{0}, {50}, {99}, {1e6}}, 1)
	agree(t, "known rows", []float64{got[0][0], got[1][0], got[2][0]}, []float64{r.y[0][0], r.y[50][0], r.y[99][0]})
	if !all.lopsided() || got[3][0] > 3*r.y[99][0] {
		t.Errorf("lopsided: %v; far away, the output is %v", all.lopsided(), got[3][0])
	}
}
