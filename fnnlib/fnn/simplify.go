package fnn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// chance is what a parameter must gain, by Schwarz's criterion.
func (f *fit) chance(noise float64) float64 { return math.Log(float64(len(f.x))) * noise }

// flattenIdleInputs takes the inputs with the widest sets out of all conditions, as many as new
// consequents make up for. Faint sets can seem to matter only because large consequents cancel.
func (f *fit) flattenIdleInputs(ctx context.Context, noise float64) error {
	if err := f.solve(ctx); err != nil {
		return err
	}
	sharpest, inputs := make([]float64, f.inputs), count(f.inputs)
	for _, s := range f.sets {
		sharpest[s.input] = max(sharpest[s.input], math.Abs(f.premises[s.at+sharpness]))
	}
	slices.SortStableFunc(inputs, func(a, b int) int { return cmp.Compare(sharpest[a], sharpest[b]) })
	// By halves, since each trial is a solve.
	for misfit := f.misfit; len(inputs) > 0; {
		premises, consequents, tried := slices.Clone(f.premises), slices.Clone(f.consequents), inputs[:(len(inputs)+1)/2]
		for _, s := range f.sets {
			if slices.Contains(tried, s.input) {
				f.premises[s.at+sharpness] = 0
			}
		}
		if f.solve(ctx) == nil && f.misfit <= misfit+float64(len(f.rules))*f.chance(noise) {
			misfit, inputs = f.misfit, inputs[len(tried):]
			continue
		}
		copy(f.premises, premises)
		copy(f.consequents, consequents)
		inputs = tried[:len(tried)-1]
	}
	return ctx.Err()
}

// simplify flattens the sets that fit the rows no better than chance would, and refines.
func (r *refiner) simplify(ctx context.Context, noise float64) error {
	if err := r.flatten(ctx, r.probedMisfit, r.chance(noise)); err != nil {
		return err
	}
	return r.solveAndRun(ctx, stepsPerSize)
}

// flatten flattens the sets that lower a misfit by less than a price: first
// all those of an input at once, then each by itself.
func (l *layers) flatten(ctx context.Context, misfit func() float64, price float64) error {
	groups := make([][]set, l.inputs)
	for k, s := range l.sets {
		groups[s.input] = append(groups[s.input], s)
		groups = append(groups, l.sets[k:k+1])
	}
	before := misfit()
	for _, group := range groups {
		if err := ctx.Err(); err != nil {
			return err
		}
		old := slices.Clone(l.premises)
		for _, s := range group {
			l.premises[s.at+sharpness] = 0
		}
		if slices.Equal(old, l.premises) {
			continue
		}
		if now := misfit(); now <= before+float64(len(group))*price {
			before = now
		} else {
			copy(l.premises, old)
		}
	}
	return nil
}

// mergeIfFlat makes one rule of the result if no condition is left to tell its rules apart.
func (s *search) mergeIfFlat() {
	l := s.result
	if slices.ContainsFunc(l.sets, func(own set) bool { return l.premises[own.at+sharpness] != 0 }) {
		return
	}
	s.result = oneRule(s.frame)
	for k := range l.outputs {
		for j := range l.rules {
			floats.AddScaled(s.result.consequent(k, 0), 1/float64(len(l.rules)), l.consequent(k, j))
		}
	}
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
	before, misfit, allowance := t.misses(judged), t.misfit, rulePrice/2*t.miss*float64(len(t.x))
	for term := 1; term < t.terms && ctx.Err() == nil; term++ {
		t.prior.dropped[term] = true
		t.resolve()
		after := t.misses(judged)
		losses := floats.SubTo(make([]float64, known), after, before)
		slices.Sort(losses)
		useless := sum(losses[:known-freaks]) < idle*t.miss && sum(losses) < beyondDoubt*t.miss
		switch cost := t.misfit - misfit; {
		case useless && cost < allowance:
			allowance -= cost
			fallthrough
		case useless && freakish(sorted(judged.x, term-1), freaks):
			before, misfit = after, t.misfit
		default:
			t.prior.dropped[term] = false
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
