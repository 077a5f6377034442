package fnn

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// hop refines, then disturbs the best layers and refines again, to get out of a poor
// local minimum. After each step it gives done the layers if they are the best so far, and else nil.
func hop(ctx context.Context, f *fit, steps int, random *rand.Rand, done func(better *layers)) (*layers, error) {
	const clearGain, patience = 0.97, 14
	r, best := &refiner{fit: f}, f.layers
	least := math.Inf(1)
	err := r.settle(ctx)
	for failures := 0; err == nil; {
		err = r.run(ctx, steps, func() {
			if steps--; r.layers != best && !(r.expectedMiss() < clearGain*least) {
				done(nil)
				return
			}
			best, least, failures = r.layers, r.expectedMiss(), -1
			done(best)
		})
		failures++
		if err != nil || steps == 0 || failures == patience || len(best.premises) == 0 {
			break
		}
		if best.movable() {
			err = r.relocate(ctx, best, random)
		} else {
			r.use(best.shaken(random))
		}
		if err == nil {
			err = r.solve(ctx)
		}
	}
	return best, err
}

// movable reports whether a rule may be moved elsewhere: the rules are linear, and
// have Gaussians of their own that no expert has named.
func (l *layers) movable() bool {
	conditions := 0
	for _, r := range l.rules {
		if conditions += len(r.sets); len(r.sets) == 0 || r.handicap != 0 {
			return false
		}
	}
	return len(l.rules) > 1 && l.terms > 1 && conditions == len(l.sets) &&
		!slices.ContainsFunc(l.sets, func(s set) bool { return s.bell || s.name != "" })
}

// relocate takes any rule out of l, lets the others close the gap, and splits
// one of them. No small step can move a rule past its neighbours.
func (r *refiner) relocate(ctx context.Context, l *layers, random *rand.Rand) error {
	const closingSteps = 3
	r.use(l.without(random.IntN(len(l.rules))))
	if err := r.solveAndRun(ctx, closingSteps); err != nil {
		return err
	}
	return r.grow(ctx, 1, random)
}

// shaken returns a copy whose sets are moved and stretched at random.
func (l *layers) shaken(random *rand.Rand) *layers {
	const shake = 0.4
	l = l.clone()
	for _, s := range l.sets {
		params := l.premises[s.at:]
		params[centre] += shake * random.NormFloat64() / max(math.Abs(params[sharpness]), 1)
		params[sharpness] *= math.Exp(shake * random.NormFloat64())
		if s.bell {
			params[power] *= math.Exp(shake * random.NormFloat64())
		}
	}
	return l
}
