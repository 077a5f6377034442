package fnn

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// region is where a rule has its say: the mean and standard deviation of the
// inputs, weighted by its share.
type region struct{ mean, deviation []float64 }

// cut is a way to split a rule in two along an input.
type cut struct {
	rule, input int
	promise     float64
}

// oneRule returns the linear model, as a rule with a flat set on each input.
func oneRule(f frame) *layers {
	l := &layers{inputs: len(f.inputs), outputs: len(f.outputs), terms: 1 + len(f.inputs), rules: []rule{{}}}
	for _, i := range f.varying() {
		l.rules[0].sets = append(l.rules[0].sets, l.addSet(i, "", 0, 0))
	}
	l.clearConsequents()
	return l
}

// The steps of refinement at a size that is wanted, and at one on the way there.
const stepsPerSize, stepsBetween = 12, 2

// grower adds rules to a fit that began with one.
type grower struct {
	refiner
	whim *rand.Rand // if set, it has a say in which rule is split
}

func (g *grower) growTo(ctx context.Context, size int, p probes) error {
	const budget = 2.5e9 // see stepCost
	if size == 1 {
		return g.settle(ctx)
	}
	for g.probes = p; len(g.rules) < size; {
		splits := 1
		if len(g.rules) >= AutoRules || g.stepsWithin(budget) < stepsPerSize {
			splits = size - len(g.rules) // one by one, the work would grow as the fourth power of the size
		}
		if err := g.grow(ctx, splits, g.whim); err != nil {
			return err
		}
		steps := stepsBetween
		if len(g.rules) == size {
			steps = min(max(g.stepsWithin(budget), stepsBetween), stepsPerSize)
		}
		if err := g.solveAndRun(ctx, steps); err != nil {
			return err
		}
	}
	return nil
}

// grow splits up to so many rules, those that promise most. For a single split it tries
// a few, and takes the one that fits best. The consequents are left to be solved.
func (f *fit) grow(ctx context.Context, splits int, whim *rand.Rand) error {
	const trials, freshRidge = 3, 3
	// What was of no use to the old rules may be of use to the new ones.
	for i, precision := range f.prior.own {
		f.prior.own[i] = min(precision, freshRidge/min(f.prior.noise, 0.1))
	}
	f.probes.weigh(f.prior.noise)
	regions := f.regions()
	cuts := f.cuts(regions)
	for at := 0; whim != nil && at < len(cuts); at++ {
		cuts[at].promise *= math.Exp(whim.NormFloat64())
	}
	slices.SortStableFunc(cuts, func(a, b cut) int { return cmp.Compare(b.promise, a.promise) })
	old := f.layers
	if splits > 1 {
		l, done := old, make([]bool, len(old.rules))
		for _, c := range cuts {
			if !done[c.rule] && len(l.rules) < len(old.rules)+splits {
				l, done[c.rule] = l.split(c, regions[c.rule]), true
			}
		}
		f.use(l)
		return nil
	}
	var best *layers
	least := math.Inf(1)
	for _, c := range cuts[:min(len(cuts), trials)] {
		f.use(old.split(c, regions[c.rule]))
		if err := f.solve(ctx); err != nil {
			return err
		}
		if best == nil || f.cost() < least {
			best, least = f.layers, f.cost()
		}
	}
	f.use(best)
	return nil
}

func (f *fit) regions() []region {
	const narrowest = 0.01
	regions, weights := make([]region, len(f.rules)), make([]float64, len(f.rules))
	for j := range regions {
		regions[j] = region{make([]float64, f.inputs), make([]float64, f.inputs)}
	}
	for i, x := range f.x {
		for j, share := range f.outputsAt(i).shares {
			weights[j] += share
			for at, v := range x {
				regions[j].mean[at] += share * v
				regions[j].deviation[at] += share * v * v
			}
		}
	}
	for j, r := range regions {
		weight := max(weights[j], 1e-9)
		for at := range r.mean {
			r.mean[at] /= weight
			r.deviation[at] = math.Sqrt(max(r.deviation[at]/weight-r.mean[at]*r.mean[at], narrowest*narrowest))
		}
	}
	return regions
}

// cuts rates the splits by how much of the errors each of their new terms would explain alone.
func (f *fit) cuts(regions []region) []cut {
	const slight = 0.02 // a share that says little
	// For each rule, input and term: its sum of squares, then its product with each output's errors.
	width := 1 + f.outputs
	sums := make([]float64, len(f.rules)*f.inputs*f.terms*width)
	local := make([]float64, f.terms)
	local[0] = 1
	for i, x := range f.x {
		p := f.outputsAt(i)
		for j, share := range p.shares {
			if share < slight {
				continue
			}
			for at, v := range x {
				local[1+at] = (v - regions[j].mean[at]) / regions[j].deviation[at]
			}
			rest := sums[j*f.inputs*f.terms*width:]
			for _, u := range local[1:] {
				side := share * u / (1 + math.Abs(u))
				for _, v := range local {
					rest[0] += side * v * side * v
					for k, y := range p.y {
						rest[1+k] += side * v * (f.y[i][k] - y)
					}
					rest = rest[width:]
				}
			}
		}
	}
	var cuts []cut
	for j, r := range f.rules {
		for _, k := range r.sets {
			c := cut{rule: j, input: f.sets[k].input}
			for term := range slices.Chunk(sums[(j*f.inputs+c.input)*f.terms*width:][:f.terms*width], width) {
				for _, product := range term[1:] {
					c.promise += product * product / (term[0] + 1)
				}
			}
			cuts = append(cuts, c)
		}
	}
	return cuts
}

// split returns layers in which two rules, side by side, cover the region of one.
func (l *layers) split(c cut, r region) *layers {
	const slightBend, cutBend, steepness = 0.15, 0.7, 0.4
	l = l.clone()
	var twin rule
	for _, k := range l.rules[c.rule].sets {
		s := l.sets[k]
		params := l.premises[s.at:]
		// A flat set has no gradient, so each gets at least a slight bend around the region.
		bend, apart := slightBend, 0.0
		if s.input == c.input {
			bend = cutBend / r.deviation[s.input]
		}
		if old := math.Abs(params[sharpness]); old < bend {
			kept := old * old / (bend * bend)
			params[centre], params[sharpness] = kept*params[centre]+(1-kept)*r.mean[s.input], bend
		}
		if s.input == c.input {
			apart = steepness / (params[sharpness] * params[sharpness] * r.deviation[s.input])
		}
		params[centre] -= apart
		twin.sets = append(twin.sets, l.addSet(s.input, "", params[centre]+2*apart, params[sharpness]))
	}
	l.rules = append(l.rules, twin)
	l.clearConsequents()
	return l
}
