package fnn

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/internal/gram"
)

// smoother is a Gaussian process, a guide that is good at gentle bends in many
// inputs at once. Its covariance is a linear part, a bending part with a reach for
// each input, and noise, as in Rasmussen and Williams, "Gaussian processes for machine learning".
type smoother struct {
	// rough makes the bending part Matérn's instead of a Gaussian, and draws in the inputs' long tails.
	rough bool
	warps warps
	// logs are the logarithms of each input's relevance (1/reach²), then of the
	// linear part's variance and the noise's. The bending part's variance is 1.
	logs []float64
}

// newSmoother climbs to the settings under which the rows are likeliest, until the context
// ends. Each takes steps of its own size, by the sign of its gradient (Rprop).
func newSmoother(ctx context.Context, r rows, rough bool) smoother {
	const steps, mostRows = 25, 300
	const firstStride, longestStride, least, most, level = 0.5, 1.5, -16, 7, 1e-6
	s := smoother{rough: rough}
	if rough {
		s.warps = newWarps(r.x)
	}
	c := s.covariance(r.thinned(mostRows))
	s.logs = c.firstLogs()
	strides, last := slices.Repeat([]float64{firstStride}, len(s.logs)), make([]float64, len(s.logs))
	for step := 0; step < steps && ctx.Err() == nil; step++ {
		for i, slope := range c.gradient(s.logs) {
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
	return s
}

// firstLogs starts from long reaches, unless short ones are clearly likelier, for all inputs or for
// those that bend the outputs by themselves. From long ones, the climb takes quick ripples for noise.
func (c *covariance) firstLogs() (best []float64) {
	const relevance, slope, noise, clearly = 0.5, 0.3, 0.2, 3
	inputs := len(c.x[0])
	even := func(gain float64) []float64 {
		return slices.Repeat([]float64{gain * relevance / float64(inputs)}, inputs)
	}
	starts := [][]float64{even(1), floats.AddTo(make([]float64, inputs), even(0.2), c.ripples())}
	if !c.rough {
		starts = append(starts, even(8), even(64))
	}
	least := math.Inf(1)
	for _, logs := range starts {
		logs = append(logs, slope/float64(inputs), noise)
		for i, v := range logs {
			logs[i] = math.Log(v)
		}
		if c.solve(logs); best == nil || c.cost() < least-clearly {
			best, least = logs, c.cost()
		}
	}
	return best
}

// ripples returns 1 for each input that moves the outputs' local means by more than chance would, and else 0.
func (r rows) ripples() []float64 {
	const bands, chance = 8, 3 // a ratio of variances that noise seldom passes
	found := make([]float64, len(r.x[0]))
	for i := range found {
		order := count(len(r.x))
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(r.x[a][i], r.x[b][i]) })
		between, all := 0.0, 0.0
		for band := range slices.Chunk(order, (len(order)+bands-1)/bands) {
			total := make([]float64, len(r.y[0]))
			for _, at := range band {
				floats.Add(total, r.y[at])
				all += floats.Dot(r.y[at], r.y[at])
			}
			between += floats.Dot(total, total) / float64(len(band))
		}
		if between/bands > chance*all/float64(len(order)) {
			found[i] = 1
		}
	}
	return found
}

func (s smoother) warpAll(x [][]float64) [][]float64 {
	if !s.rough {
		return x
	}
	return s.warps.of(x)
}

// method learns with the smoother's settings, which came from so many rows. From a
// small part of those it finds its own, or it would be flattered on the others.
func (s smoother) method(ctx context.Context, seen int) method {
	const rowsPerSetting = 20
	return func(r rows, _ *rand.Rand) guide {
		if len(r.x) < min(seen, rowsPerSetting*len(s.logs)) {
			return newSmoother(ctx, r, s.rough).learn(r)
		}
		return s.learn(r)
	}
}

func (s smoother) learn(r rows) guide {
	const mostRows = 1000
	c := s.covariance(r.thinned(mostRows))
	c.solve(s.logs)
	c.factor = gram.Matrix{} // large, and of no more use
	slopes := data.NewRows(len(c.weights), len(r.x[0]))
	for k, w := range c.weights {
		for at, x := range c.x {
			floats.AddScaled(slopes[k], c.slope*w[at], x)
		}
	}
	return func(y, x []float64) {
		x = s.warpAll([][]float64{x})[0]
		bends, _ := c.bends(x, 0)
		for k, w := range c.weights {
			y[k] = floats.Dot(bends, w) + floats.Dot(slopes[k], x)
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

// sorted returns the values of a column, in order.
func sorted(table [][]float64, column int) []float64 {
	values := make([]float64, len(table))
	for at, row := range table {
		values[at] = row[column]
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
