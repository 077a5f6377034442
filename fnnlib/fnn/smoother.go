package fnn

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/internal/gram"
)

// smoother is a Gaussian process, a guide that is good at gentle bends in many
// inputs at once. Its covariance is a linear part, a bending part with a reach for
// each input, and noise, as in Rasmussen and Williams, "Gaussian processes for machine learning".
type smoother struct {
	// rough makes the bending part Matérn's instead of a Gaussian, and draws in the inputs' long tails.
	rough bool
	warps []func(float64) float64
	// logs are the logarithms of each input's relevance (1/reach²), then of the
	// linear part's variance and the noise's. The bending part's variance is 1.
	logs []float64
}

// newSmoother climbs to the settings under which the rows are likeliest. Each
// takes steps of its own size, by the sign of its gradient (Rprop).
func newSmoother(ctx context.Context, r rows, rough bool) (smoother, error) {
	const steps, mostRows = 25, 300
	const firstStride, longestStride, least, most, level = 0.5, 1.5, -16, 7, 1e-6
	inputs := len(r.x[0])
	relevance, slope, noise := 0.5/float64(inputs), 0.3/float64(inputs), 0.2
	s := smoother{rough: rough, logs: append(slices.Repeat([]float64{math.Log(relevance)}, inputs), math.Log(slope), math.Log(noise))}
	for i := 0; rough && i < inputs; i++ {
		s.warps = append(s.warps, newWarp(r.sorted(i)))
	}
	r = r.thinned(mostRows)
	points := s.warpAll(r.x)
	strides, last := slices.Repeat([]float64{firstStride}, len(s.logs)), make([]float64, len(s.logs))
	var factor, inverse gram.Matrix
	for range steps {
		if err := ctx.Err(); err != nil {
			return s, err
		}
		for i, slope := range s.gradient(&factor, &inverse, points, r.y) {
			switch {
			case slope*last[i] > 0:
				strides[i] = min(1.2*strides[i], longestStride)
			case slope*last[i] < 0:
				strides[i], slope = strides[i]/2, 0
			}
			if last[i] = slope; math.Abs(slope) > level {
				s.logs[i] = min(max(s.logs[i]-math.Copysign(strides[i], slope), least), most)
			}
		}
	}
	return s, nil
}

// newWarp returns a rising function that gives the sorted values a deviation of 1. Far
// from the bulk of them it grows like a logarithm.
func newWarp(values []float64) func(float64) float64 {
	const lopsided = 2
	low, middle, high := values[len(values)/10], values[len(values)/2], values[len(values)-1-len(values)/10]
	origin, unit := middle, high-low
	switch {
	case low == high:
		unit = 1
	case high-middle > lopsided*(middle-low) && middle > low:
		origin, unit = low, middle-low
	case middle-low > lopsided*(high-middle) && high > middle:
		origin, unit = high, high-middle
	}
	for at, v := range values {
		values[at] = math.Asinh((v - origin) / unit)
	}
	_, deviation := meanAndDeviation(values)
	return func(v float64) float64 { return math.Asinh((v-origin)/unit) / max(deviation, 1e-9) }
}

func (s smoother) warpAll(x [][]float64) [][]float64 {
	if !s.rough {
		return x
	}
	points := data.NewRows(len(x), len(s.warps))
	for at, point := range points {
		for i, warp := range s.warps {
			point[i] = warp(x[at][i])
		}
	}
	return points
}

// method learns with the smoother's settings, which came from so many rows. From a
// small part of those it finds its own, or it would be flattered on the others.
func (s smoother) method(ctx context.Context, seen int) method {
	const rowsPerSetting = 20
	return func(r rows, _ *rand.Rand) guide {
		if len(r.x) < min(seen, rowsPerSetting*len(s.logs)) {
			own, _ := newSmoother(ctx, r, s.rough) // the caller sees the context's error
			return own.learn(r)
		}
		return s.learn(r)
	}
}

func (s smoother) learn(r rows) guide {
	const mostRows = 700
	r = r.thinned(mostRows)
	c, points := s.covariance(), s.warpAll(r.x)
	weights := c.solve(new(gram.Matrix), points, r.y, nil)
	return func(y, x []float64) {
		clear(y)
		x = s.warpAll([][]float64{x})[0]
		for at, point := range points {
			likeness, _ := c.between(x, point)
			for k := range y {
				y[k] += likeness * weights[k][at]
			}
		}
	}
}

func squareDistance(a, b []float64) float64 {
	square := 0.0
	for i, v := range a {
		square += (v - b[i]) * (v - b[i])
	}
	return square
}

// sorted returns the values of an input, in order.
func (r rows) sorted(input int) []float64 {
	values := make([]float64, len(r.x))
	for at, x := range r.x {
		values[at] = x[input]
	}
	slices.Sort(values)
	return values
}

// thinned returns at most so many rows, evenly spaced.
func (r rows) thinned(most int) rows {
	kept := count(min(len(r.x), most))
	for at := range kept {
		kept[at] = at * len(r.x) / len(kept)
	}
	return r.pick(kept)
}
