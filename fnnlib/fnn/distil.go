package fnn

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// distil makes the result a rule base that is as close to the committee as its size is worth.
func (s *search) distil(ctx context.Context, c committee, stages []stage) error {
	// Past a size that did about as well as the committee, rules are likely to copy only its noise.
	const asGood = 1.08
	most, wideGap := slices.Max(s.sizes), 0.05
	if at := slices.IndexFunc(stages[1:], func(st stage) bool { return sum(st.misses) <= asGood*sum(c.misses) }); at >= 0 {
		stages, most, wideGap = stages[:at+2], s.sizes[at+1], 2*wideGap
	}
	t := s.newStudent(c, stages)
	if err := t.growWhileWorth(ctx, most); err != nil {
		return err
	}
	if t.gap(t.layers) > wideGap {
		if done, err := s.startAfresh(ctx, t, stages[0].models[0]); done || err != nil {
			return err
		}
	}
	if err := s.dropIdleSlopes(ctx, t); err != nil {
		return err
	}
	if err := t.simplify(ctx, max(t.prior.noise, t.noise())); err != nil {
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

// dropIdleSlopes takes out of a table's consequents each input that is of no use on the real rows, and of
// little on the made-up ones. The few rows that it helps most count only if they are beyond
// doubt: a slope that rests on them alone may run wild on a row that lies further out.
func (s *search) dropIdleSlopes(ctx context.Context, t *student) error {
	const idle, beyondDoubt = 0.5, 12 // of one row's squared error
	const rowsPerFreak, mostFreaks = 50, 3
	if s.isSeries() {
		return nil
	}
	if err := t.solve(ctx); err != nil {
		return err
	}
	known := len(s.sample)
	judged, freaks := t.pick(count(known)), min(known/rowsPerFreak, mostFreaks)
	t.prior.dropped = make([]bool, t.terms)
	// Among many inputs, each may be of no use alone, and all of them of much.
	before, limit := t.misses(judged), t.misfit+rulePrice/2*t.miss*float64(len(t.x))
	for term := 1; term < t.terms && ctx.Err() == nil; term++ {
		t.prior.dropped[term] = true
		t.resolve()
		after := t.misses(judged)
		losses := floats.SubTo(make([]float64, known), after, before)
		slices.Sort(losses)
		useless := sum(losses[:known-freaks]) < idle*t.miss && sum(losses) < beyondDoubt*t.miss
		if t.prior.dropped[term] = useless && (t.misfit < limit || freakish(sorted(judged.x, term-1), freaks)); t.prior.dropped[term] {
			before, limit = after, max(limit, t.misfit)
		}
	}
	t.resolve()
	return ctx.Err()
}

// freakish reports whether so many of the values hold most of their spread. It overwrites them.
func freakish(sorted []float64, freaks int) bool {
	const most = 0.7
	middle := sorted[len(sorted)/2]
	for i, v := range sorted {
		sorted[i] = (v - middle) * (v - middle)
	}
	slices.Sort(sorted)
	return sum(sorted[len(sorted)-freaks:]) > most*sum(sorted)
}
