package fnn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fnnlab/fnnlab/fnnlib/data"
)

// warp is a rising function that gives some values a deviation of 1. Far
// from the bulk of them it grows like a logarithm.
type warp struct {
	origin, unit    float64
	mean, deviation float64
	least, most     float64 // that are turned back, or a slope would become an explosion
	lopsided        bool    // the values have one long tail
}

// newWarp overwrites the values.
func newWarp(sorted []float64) warp {
	const lopsided, room = 2, 1
	low, middle, high := sorted[len(sorted)/10], sorted[len(sorted)/2], sorted[len(sorted)-1-len(sorted)/10]
	w := warp{origin: middle, unit: high - low}
	switch {
	case low == high:
		w.unit = 1
	case high-middle > lopsided*(middle-low) && middle > low:
		w.origin, w.unit, w.lopsided = low, middle-low, true
	case middle-low > lopsided*(high-middle) && high > middle:
		w.origin, w.unit, w.lopsided = high, high-middle, true
	}
	for at, v := range sorted {
		sorted[at] = math.Asinh((v - w.origin) / w.unit)
	}
	w.least, w.most = sorted[0]-room, sorted[len(sorted)-1]+room
	w.mean, w.deviation = meanAndDeviation(sorted)
	w.deviation = max(w.deviation, 1e-9)
	return w
}

// warps has one for each column.
type warps []warp

func newWarps(table [][]float64) warps {
	all := make(warps, len(table[0]))
	for i := range all {
		all[i] = newWarp(sorted(table, i))
	}
	return all
}

func (all warps) of(table [][]float64) [][]float64 {
	warped := data.NewRows(len(table), len(all))
	for at, row := range warped {
		for i, w := range all {
			row[i] = (math.Asinh((table[at][i]-w.origin)/w.unit) - w.mean) / w.deviation
		}
	}
	return warped
}

func (all warps) lopsided() bool {
	return slices.ContainsFunc(all, func(w warp) bool { return w.lopsided })
}

// around returns a method that learns the warped outputs, and turns them back.
func (all warps) around(learn method) method {
	return func(r rows, random *rand.Rand) guide {
		inner := learn(rows{r.x, all.of(r.y)}, random)
		// Turned back, noise has a mean that lies further out than its middle.
		const enoughRows = 300
		lifts, some := make([]float64, len(all)), r.thinned(enoughRows)
		got, want := inner.at(some.x, len(all)), all.of(some.y)
		for k, w := range all {
			for i := range got {
				lifts[k] += math.Cosh((want[i][k]-got[i][k])*w.deviation) / float64(len(got))
			}
		}
		return func(y, x []float64) {
			inner(y, x)
			for k, w := range all {
				y[k] = w.origin + w.unit*lifts[k]*math.Sinh(min(max(y[k]*w.deviation+w.mean, w.least), w.most))
			}
		}
	}
}
