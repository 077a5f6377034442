package fnn

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/data"
)

// tree is a leaf with a mean, or a fork at a value of an input.
type tree struct {
	mean         []float64
	input        int
	at           float64
	below, above *tree
}

// forest returns a guide that is good at steps and coded categories, and level
// beyond its rows. It follows Geurts, Ernst and Wehenkel, "Extremely randomized trees".
func forest(r rows, random *rand.Rand) guide {
	const size = 40
	trees := make([]*tree, size)
	order := count(len(r.x))
	for t := range trees {
		trees[t] = growTree(r, order, len(order), random)
	}
	return func(y, x []float64) {
		clear(y)
		for _, t := range trees {
			floats.AddScaled(y, 1.0/size, t.leaf(x))
		}
	}
}

// boosted returns a guide that adds up many shallow trees, each fitted to what those before
// it leave over on some of the rows, as in Friedman, "Stochastic gradient boosting".
func boosted(r rows, random *rand.Rand) guide {
	const size, depth, rate, mostRows = 150, 5, 0.1, 600
	trees, left := make([]*tree, size), rows{r.x, data.NewRows(len(r.y), len(r.y[0]))}
	for i, y := range r.y {
		copy(left.y[i], y)
	}
	for t := range trees {
		trees[t] = growTree(left, random.Perm(len(r.x))[:min((len(r.x)+1)/2, mostRows)], depth, random)
		for i, x := range r.x {
			floats.AddScaled(left.y[i], -rate, trees[t].leaf(x))
		}
	}
	return func(y, x []float64) {
		clear(y)
		for _, t := range trees {
			floats.AddScaled(y, rate, t.leaf(x))
		}
	}
}

func (t *tree) leaf(x []float64) []float64 {
	for t.mean == nil {
		if x[t.input] <= t.at {
			t = t.below
		} else {
			t = t.above
		}
	}
	return t.mean
}

// growTree takes the best of some random forks on each input, or on some if they are many.
// It reorders members.
func growTree(r rows, members []int, depth int, random *rand.Rand) *tree {
	const smallestFork, forksPerInput, mostForks = 6, 2, 40
	total, targets := make([]float64, len(r.y[0])), data.NewRows(len(r.y[0])+1, len(members))
	marks, targets := targets[0], targets[1:]
	for k, y := range targets {
		for at, i := range members {
			y[at] = r.y[i][k]
		}
		total[k] = sum(y)
	}
	t, most, size := &tree{}, 0.0, float64(len(members))
	forks := forksPerInput * len(r.x[0])
	for try := 0; depth > 0 && len(members) >= smallestFork && try < min(forks, mostForks); try++ {
		input := try / forksPerInput
		if forks > mostForks {
			input = random.IntN(len(r.x[0]))
		}
		a, b := r.x[members[random.IntN(len(members))]][input], r.x[members[random.IntN(len(members))]][input]
		at := a + (b-a)*random.Float64()
		below := markBelow(marks, r.x, members, input, at)
		gain := 0.0
		for k, y := range targets {
			excess := floats.Dot(marks, y) - total[k]*below/size
			gain += excess * excess / max(below*(size-below), 1)
		}
		// Equal gains are common, and rounding must not choose between them.
		if 0 < below && below < size && gain > most*(1+1e-9) {
			t.input, t.at, most = input, at, gain
		}
	}
	if most == 0 {
		floats.Scale(1/size, total)
		return &tree{mean: total}
	}
	below := 0
	for at, i := range members {
		if r.x[i][t.input] <= t.at {
			members[at], members[below] = members[below], i
			below++
		}
	}
	t.below, t.above = growTree(r, members[:below], depth-1, random), growTree(r, members[below:], depth-1, random)
	return t
}

// markBelow marks the members that are below a fork with 1, the others with 0, and counts
// the first. It has no branch, as the processor could not guess which way each goes.
func markBelow(marks []float64, x [][]float64, members []int, input int, fork float64) float64 {
	count := uint64(0)
	for at, i := range members {
		below := math.Float64bits(fork-x[i][input])>>63 ^ 1
		marks[at] = math.Float64frombits(below * math.Float64bits(1))
		count += below
	}
	return float64(count)
}
