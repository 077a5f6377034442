package fnn

import (
	"context"

	"gonum.org/v1/gonum/floats"
)

// polish refines each of a stage's models on all the rows. It keeps the one that
// fits them best without straying from the others where there are none.
func (s *search) polish(ctx context.Context, st stage) error {
	const steps, dissentWeight = 40, 0.1
	const clean = 0.01 // of the linear model's squared error
	sample := s.pick(s.sample)
	finals := make([]*refiner, len(st.models))
	err := each(len(finals), func(k int) error {
		finals[k] = s.resume(st.models[k].clone(), st.priors[k], sample)
		return finals[k].solveAndRun(ctx, steps)
	})
	if err != nil {
		return err
	}
	scores := s.probes.dissent(finals)
	for k, r := range finals {
		scores[k] = r.expectedMiss() + dissentWeight*scores[k]
	}
	best := finals[floats.MinIdx(scores)]
	if s.result = best.layers; best.prior.noise < clean*s.probes.spread {
		if err := s.explore(ctx, best); err != nil {
			return err
		}
	}
	if err := best.flattenIdleInputs(ctx, best.prior.noise); err != nil {
		return err
	}
	if err := best.simplify(ctx, best.prior.noise); err != nil {
		return err
	}
	return s.adopt(ctx, best.fit)
}

// explore searches as [Refine] does. With little noise, a poor local minimum is
// a greater risk than a model that fits too well.
func (s *search) explore(ctx context.Context, r *refiner) (err error) {
	const budget, fewestSteps, fainter = 1e10, 30, 10
	steps := min(r.stepsWithin(budget), usualSteps)
	if steps < fewestSteps {
		return nil
	}
	r.probes.spread *= fainter
	r.probes.weigh(r.prior.noise)
	if s.result, err = hop(ctx, r.fit, steps, s.random, func(*layers) {}); err != nil {
		return err
	}
	r.use(s.result)
	return r.settle(ctx)
}
