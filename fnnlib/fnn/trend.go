package fnn

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// trend is the linear model of a series. It is penalised only if the rows are few:
// slopes that are drawn towards zero lag behind a series that keeps rising.
func trend(ctx context.Context, f frame, r rows) (guide, error) {
	const rowsPerTerm = 8
	linear := newFit(oneRule(f), r)
	if len(r.x) < rowsPerTerm*linear.terms {
		return linear.guide(), linear.settle(ctx)
	}
	linear.prior.noise = minNoise
	return linear.guide(), linear.solve(ctx)
}

// nearRows returns a guide that gives way to another far from the rows. By itself
// it would level off there, and a series may well go where it has never been.
func (g guide) nearRows(r rows, far guide) guide {
	const mostRows = 700
	r = r.thinned(mostRows)
	known := newCloud(r.x)
	space := known.space()
	squareGap := func(x []float64) float64 {
		_, squares := known.closest(space, x, 1)
		return slices.Min(append(squares, runaway))
	}
	gaps := make([]float64, len(r.x))
	for i, x := range r.x {
		gaps[i] = squareGap(x)
	}
	slices.Sort(gaps)
	// Each has half the say at twice the rows' wider gaps, and no nearer than a standard deviation.
	halfway, part := max(4*gaps[len(gaps)*9/10], 1), make([]float64, len(r.y[0]))
	return func(y, x []float64) {
		gap := squareGap(x) / halfway
		say := 1 / (1 + gap*gap)
		g(y, x)
		far(part, x)
		floats.Scale(say, y)
		floats.AddScaled(y, 1-say, part)
	}
}
