package fnn

import (
	"context"
	"slices"

	"github.com/fnnlab/fnnlab/fnnlib/data"
)

// distil makes the result a rule base that is as close to the committee as its size is worth.
func (s *search) distil(ctx context.Context, c committee, stages []stage) error {
	// Past a size that did about as well as the committee, rules are likely to copy only its noise.
	const asGood = 1.08
	most, wideGap := slices.Max(s.sizes), 0.05
	if at := slices.IndexFunc(stages[1:], func(st stage) bool { return sum(st.misses) <= asGood*sum(c.misses) }); at >= 0 {
		stages, most, wideGap = stages[:at+2], s.sizes[at+1], 2*wideGap
	}
	t := s.newStudent(ctx, c, stages)
	if err := t.growWhileWorth(ctx, most); err != nil {
		return err
	}
	s.report(data.Fit, t.layers)
	if t.gap(t.layers) > wideGap {
		if done, err := s.startAfresh(ctx, t, stages[0].models[0]); done || err != nil {
			return err
		}
	}
	noise := max(t.prior.noise, t.noise())
	if err := t.flattenIdleInputs(ctx, noise); err != nil {
		return err
	}
	if err := s.dropIdleSlopes(ctx, t); err != nil {
		return err
	}
	if err := t.simplify(ctx, noise); err != nil {
		return err
	}
	if err := t.mend(ctx, stepsBetween); err != nil {
		return err
	}
	return s.adopt(ctx, t.fit)
}

// startAfresh makes pruned rules the result if they beat the student's grown ones, and reports whether they did.
func (s *search) startAfresh(ctx context.Context, grown *student, linear *layers) (bool, error) {
	const mostUnknowns, fewestRules, moreRows, morePerRow = 560, 4, 7500, 20
	const budget = 2e9 // see stepCost
	most := min(AutoRules, len(s.x)/rowsPerRule, mostUnknowns/grown.terms)
	if most < fewestRules {
		return false, nil
	}
	t := grown.withMoreRows(min(moreRows, morePerRow*len(s.sample)))
	pruned, err := s.scatterAndPrune(ctx, t, linear, most)
	if err != nil || !(t.score(pruned) < t.score(grown.layers)) {
		return false, err
	}
	s.report(data.Fit, pruned)
	t.restart(pruned)
	if err := t.settle(ctx); err != nil {
		return false, err
	}
	for range 2 {
		if err := t.mend(ctx, min(t.stepsWithin(budget), stepsPerSize)); err != nil {
			return false, err
		}
	}
	if err := s.dropIdleSlopes(ctx, t); err != nil {
		return false, err
	}
	return true, s.adopt(ctx, t.fit)
}
