package fnn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fnnlab/fnnlab/fnnlib/data"
)

// probes are made-up rows in the corners that the data leave empty, with a tame
// model's outputs as targets. They weigh too little to matter where
// there are data. Elsewhere they keep a rule with steep slopes from taking over.
type probes struct {
	rows
	spread  float64   // the mean square by which the data differ from the linear model; 0 to keep trust fixed
	weights []float64 // of each probe's error
	trust   float64   // multiplies all the weights
}

// newProbes moves some inputs of random rows to anywhere in their range, or a little
// beyond. The targets are the linear model's.
func newProbes(f frame, r rows, linear *layers, random *rand.Rand) probes {
	const count, moved, beyond = 250, 2, 0.3
	p := probes{
		rows:    rows{data.NewRows(count, linear.inputs), data.NewRows(count, linear.outputs)},
		weights: ones(count),
		spread:  max(meanSquare(linear.squares(r), len(r.x)), minNoise),
	}
	pass, varying := linear.newPass(), f.varying()
	for at, x := range p.x {
		copy(x, r.x[random.IntN(len(r.x))])
		for range min(moved, len(varying)) {
			i := varying[random.IntN(len(varying))]
			c := f.inputs[i]
			low, high := rounded(c.scale(c.min)), rounded(c.scale(c.max))
			x[i] = low + (high-low)*((1+2*beyond)*random.Float64()-beyond)
		}
		linear.forward(pass, x)
		copy(p.y[at], pass.y)
	}
	return p
}

// weigh makes all the probes together count as a few observations. They fade where the rules
// leave the linear model far behind, or they would bend a true curve back towards it.
func (p *probes) weigh(noise float64) {
	const observations, farBehind, faintest = 6, 0.1, 0.01
	if p.spread > 0 {
		left := min(noise/p.spread, 1)
		p.trust = math.Sqrt(observations * left * min(max(left/farBehind, faintest), 1) / float64(len(p.x)))
	}
}

// dissent returns the mean square by which each model differs from their median.
func (p *probes) dissent(models []*refiner) []float64 {
	dissent, votes, passes := make([]float64, len(models)), make([]float64, len(models)), make([]*pass, len(models))
	for k, m := range models {
		passes[k] = m.newPass()
	}
	for at, x := range p.x {
		for k, m := range models {
			m.forward(passes[k], x)
		}
		for output := range p.y[at] {
			for k := range votes {
				votes[k] = passes[k].y[output]
			}
			slices.Sort(votes)
			median := (votes[len(votes)/2] + votes[(len(votes)-1)/2]) / 2
			for k := range dissent {
				miss := passes[k].y[output] - median
				dissent[k] += miss * miss / float64(len(p.x)*len(p.y[at]))
			}
		}
	}
	return dissent
}

// add takes in some of other's probes.
func (p *probes) add(other probes, which []int) {
	for _, i := range which {
		p.x, p.y, p.weights = append(p.x, other.x[i]), append(p.y, other.y[i]), append(p.weights, other.weights[i])
	}
}

// misses returns the weighted squared error on each probe.
func (p *probes) misses(l *layers) []float64 {
	misses := l.misses(p.rows)
	for i, weight := range p.weights {
		misses[i] *= weight * weight
	}
	return misses
}

// probedMisfit is the sum of squared errors on the rows and the probes, with the consequents as they are.
func (f *fit) probedMisfit() float64 {
	return sum(f.squares(f.rows)) + f.probes.trust*f.probes.trust*sum(f.probes.misses(f.layers))
}
