package fnn

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// rulePrice is the share of the committee's squared error by which a rule must bring a student closer to it.
const rulePrice = 0.008

// student fits rules to a committee's outputs, on the real rows and many more like them.
type student struct {
	grower
	teacher   guide
	miss      float64 // the teacher's mean squared error, the measure of what is worth fitting
	outskirts probes  // where it must not run wild
	invent    func(n, neighbours int) [][]float64
}

func (s *search) newStudent(ctx context.Context, c committee, stages []stage) *student {
	const nearRows, neighbours, farRows, firstProbes, probeTrust = 1500, 10, 3000, 300, 0.25
	const slack = 0.001 // of miss
	sample := s.pick(s.sample)
	inventor := newInventor(sample, s.random)
	teacher := func(y, x []float64) {
		if ctx.Err() == nil { // it is slow, and a cancelled student is thrown away
			c.predict(y, x)
		}
	}
	t := &student{teacher: teacher, miss: max(sum(c.misses)/float64(len(c.misses)), minNoise), invent: inventor.nearby}
	// Past the range, an output goes on at half its pace, or at all of it if a line explains nearly everything.
	explained := max(1-sum(stages[0].misses)/float64(len(stages[0].errors)), 0)
	onward := (1 + math.Pow(explained, 4)) / 2
	if s.isSeries() {
		t.teacher, onward = t.teacher.nearRows(sample, c.guides[0]), 1 // a trend leaves the range for good
		t.invent = func(n, neighbours int) [][]float64 {
			return append(inventor.nearby(n, neighbours), inventor.drifted(s.pick(s.order).x, (n+len(sample.x))/10)...)
		}
	}
	x := slices.Concat(sample.x, t.invent(min(nearRows, nearRows*nearRows/len(sample.x)/2), neighbours))
	t.fit = newFit(oneRule(s.frame), rows{x, t.teacher.at(x, len(s.outputs))})
	t.outskirts = inventor.outskirts(farRows, t.teacher, len(s.outputs), onward)
	t.probes.add(t.outskirts, count(firstProbes))
	t.probes.trust, t.slack = probeTrust, slack*t.miss*float64(len(x))

	// It starts small, since it can only grow.
	worth := func(st stage) float64 { return sum(st.misses) * (1 + 4*rulePrice*float64(len(st.models[0].rules))) }
	start := slices.MinFunc(stages, func(a, b stage) int { return cmp.Compare(worth(a), worth(b)) })
	t.restart(slices.MinFunc(start.models, func(a, b *layers) int { return cmp.Compare(t.score(a), t.score(b)) }).clone())
	return t
}

// restart forgets the penalties that suited other layers.
func (t *student) restart(l *layers) {
	// The committee's outputs have no noise, and would be fitted by ever steeper rules.
	const leastNoise = 0.3
	t.use(l)
	t.prior = newPrior(t.inputs)
	t.prior.leastNoise = leastNoise * t.noise()
}

// noise is the teacher's mean squared error on one output.
func (t *student) noise() float64 { return t.miss / float64(t.outputs) }

// withMoreRows returns a student with so many more, close to the real ones. The probes keep their part of the say.
func (t student) withMoreRows(n int) *student {
	const neighbours = 5
	x := t.invent(n, neighbours)
	more := newFit(t.layers, rows{slices.Concat(t.x, x), slices.Concat(t.y, t.teacher.at(x, t.outputs))})
	more.probes.add(t.probes, count(len(t.probes.x)))
	more.probes.trust = t.probes.trust * math.Sqrt(float64(len(more.x))/float64(len(t.x)))
	t.refiner = refiner{fit: more, slack: t.slack}
	return &t
}

// gap is the mean square by which layers differ from the teacher, as a share of its own squared error.
func (t *student) gap(l *layers) float64 { return sum(l.squares(t.rows)) / float64(len(t.x)) / t.miss }

// score is lower for better layers.
func (t *student) score(l *layers) float64 {
	const outskirtsWeight = 2e-6
	return t.gap(l) + outskirtsWeight*sum(t.outskirts.misses(l))/t.miss + rulePrice*float64(len(l.rules))
}

// growWhileWorth adds rules, up to the most, while they earn their price and a fixed amount of work lasts.
func (t *student) growWhileWorth(ctx context.Context, most int) error {
	const patience = 2 // sizes past the best
	const budget = 4e9 // see stepCost
	if err := t.settle(ctx); err != nil {
		return err
	}
	if err := t.mend(ctx, stepsPerSize); err != nil {
		return err
	}
	best, prior, least := t.clone(), t.prior.clone(), t.score(t.layers)
	for size := len(t.rules) + 1; size <= min(most, len(best.rules)+patience); size++ {
		if t.spent > budget || rulePrice*float64(size) > least {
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
	return nil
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
