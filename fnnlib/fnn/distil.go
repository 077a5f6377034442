package fnn

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// student fits rules to a committee's outputs, on the real rows and many more like them.
type student struct {
	grower
	outskirts probes  // where it must not run wild
	price     float64 // of a rule, in squared error
}

// distil makes the result a rule base that is as close to the committee as its size is worth.
func (s *search) distil(ctx context.Context, c committee, stages []stage) error {
	const patience = 2  // sizes past the best
	const budget = 1e10 // see stepCost
	miss := sum(c.misses) / float64(len(c.misses))
	// Past a size that did about as well as the committee, rules would only copy its noise.
	const asGood = 1.05
	most := slices.Max(s.sizes)
	if at := slices.IndexFunc(stages[1:], func(st stage) bool { return sum(st.misses) <= asGood*sum(c.misses) }); at >= 0 {
		stages, most = stages[:at+2], s.sizes[at+1]
	}
	t := s.newStudent(c, miss, stages)
	err := t.settle(ctx)
	if err == nil {
		err = t.mend(ctx, stepsPerSize)
	}
	if err != nil {
		return err
	}
	best, prior, least := t.clone(), t.prior.clone(), t.score(t.layers)
	for size := len(t.rules) + 1; size <= min(most, len(best.rules)+patience); size++ {
		if t.spent > budget || t.price*float64(size) > least {
			break
		}
		if err := t.growTo(ctx, size, t.probes); err != nil {
			return err
		}
		if err := t.mend(ctx, stepsBetween); err != nil {
			return err
		}
		if score := t.score(t.layers); score < least {
			best, prior, least = t.clone(), t.prior.clone(), score
		}
	}
	t.use(best)
	t.prior = prior
	if !s.isSeries() {
		if err := t.dropIdleSlopes(ctx, len(s.sample), miss); err != nil {
			return err
		}
	}
	if err := t.simplify(ctx, max(t.prior.noise, miss/float64(t.outputs))); err != nil {
		return err
	}
	if err := t.mend(ctx, stepsBetween); err != nil {
		return err
	}
	return s.adopt(ctx, t.fit)
}

// newStudent takes the committee's mean squared error, the measure of what is worth fitting.
func (s *search) newStudent(c committee, miss float64, stages []stage) *student {
	const (
		nearRows, farRows, firstProbes = 1500, 3000, 300
		probeTrust                     = 0.25
		// As shares of miss. The committee's outputs have no noise, and would be fitted by ever steeper rules.
		price, leastNoise, slack = 0.008, 0.3, 0.001
	)
	sample, teacher, onward := s.pick(s.sample), guide(c.predict), 0.5
	inventor := newInventor(sample, s.random)
	x := slices.Concat(sample.x, inventor.nearby(min(nearRows, nearRows*nearRows/len(sample.x)/2)))
	if s.isSeries() {
		teacher, onward = teacher.nearRows(sample, c.guides[0]), 1 // a trend leaves the range for good
		x = append(x, inventor.drifted(s.pick(s.order).x, len(x)/10)...)
	}
	t := &student{
		outskirts: inventor.outskirts(farRows, teacher, len(s.outputs), onward),
		price:     price * miss * float64(len(x)),
	}
	t.fit = newFit(oneRule(s.frame), rows{x, teacher.at(x, len(s.outputs))})
	t.slack, t.prior.leastNoise = slack*miss*float64(len(x)), leastNoise*miss/float64(t.outputs)
	t.probes.add(t.outskirts, count(firstProbes))
	t.probes.trust = probeTrust

	// It starts small, since it can only grow.
	worth := func(st stage) float64 { return sum(st.misses) * (1 + 4*price*float64(len(st.models[0].rules))) }
	start := slices.MinFunc(stages, func(a, b stage) int { return cmp.Compare(worth(a), worth(b)) })
	t.use(slices.MinFunc(start.models, func(a, b *layers) int { return cmp.Compare(t.score(a), t.score(b)) }).clone())
	return t
}

// score is lower for better layers.
func (t *student) score(l *layers) float64 {
	const outskirtsWeight = 0.004
	return sum(l.squares(t.rows)) + outskirtsWeight*sum(t.outskirts.misses(l)) + t.price*float64(len(l.rules))
}

// mend makes probes of the outskirts where the student is furthest off, and refines.
func (t *student) mend(ctx context.Context, steps int) error {
	const worst = 20
	misses := t.outskirts.misses(t.layers)
	order := count(len(misses))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(misses[b], misses[a]) })
	t.probes.add(t.outskirts, order[:worst])
	return t.solveAndRun(ctx, steps)
}

// dropIdleSlopes takes out of the consequents each input that is of no use on the first
// rows, the real ones. The few rows that it helps most count only if they
// are beyond doubt: a slope that rests on them alone may run wild on a row that lies further out.
func (t *student) dropIdleSlopes(ctx context.Context, known int, miss float64) error {
	const idle, beyondDoubt = 0.5, 12 // of one row's squared error
	const rowsPerFreak, mostFreaks = 50, 3
	if err := t.solve(ctx); err != nil {
		return err
	}
	judged := t.pick(count(known))
	t.prior.dropped = make([]bool, t.terms)
	before := t.misses(judged)
	for term := 1; term < t.terms && ctx.Err() == nil; term++ {
		t.prior.dropped[term] = true
		t.resolve()
		after := t.misses(judged)
		losses := floats.SubTo(make([]float64, known), after, before)
		slices.Sort(losses)
		usual := losses[:known-min(known/rowsPerFreak, mostFreaks)]
		if t.prior.dropped[term] = sum(usual) < idle*miss && sum(losses) < beyondDoubt*miss; t.prior.dropped[term] {
			before = after
		}
	}
	t.resolve()
	return ctx.Err()
}
