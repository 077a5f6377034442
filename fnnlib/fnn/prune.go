package fnn

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// scatterAndPrune starts with too many rules, anywhere, and takes out the least useful
// one by one. Where a few rules fall far short, that ends much closer than growing does.
func (s *search) scatterAndPrune(ctx context.Context, t *student, linear *layers, most int) (*layers, error) {
	const spare, patience, judgedBatches = 8, 2, 32
	const firstSteps, stepsPerRule, lastSteps, mendingSteps, rate = 3000, 200, 4000, 1000, 0.04
	const setPrice = rulePrice / 8
	lessons, near := t.lessons(len(s.sample))
	d := newDrill(newBatches(lessons, s.random), t.terms, s.probes.spread, t.noise(), s.random)
	judged := d.batches[:min(len(d.batches), judgedBatches)]

	l := s.scatter(t, linear, most+spare)
	if err := d.run(ctx, l, firstSteps, rate); err != nil {
		return nil, err
	}
	best, least := l, math.Inf(1)
	for len(l.rules) > 2 && len(l.rules) >= len(best.rules)-patience {
		misfits := make([]float64, len(l.rules))
		for j := range misfits {
			misfits[j] = l.without(j).misfitOn(judged)
		}
		l = l.without(floats.MinIdx(misfits))
		if err := d.run(ctx, l, stepsPerRule, rate/2); err != nil {
			return nil, err
		}
		score := l.misfitOn(d.batches)/float64(near)/t.miss + rulePrice*float64(len(l.rules))
		if len(best.rules) > most || score < least {
			best, least = l, score
		}
	}
	if err := d.run(ctx, best, lastSteps, rate/2); err != nil {
		return nil, err
	}
	misfit := func() float64 { return best.misfitOn(judged) / float64(len(judged)*batchRows) / t.miss }
	if err := best.flatten(ctx, misfit, setPrice); err != nil {
		return nil, err
	}
	return best, d.run(ctx, best, mendingSteps, rate/4)
}

// lessons returns the student's rows, with so many real ones twice, and how many those are. Faint outskirts follow.
func (t *student) lessons(known int) (all probes, near int) {
	const outskirtsTrust, nearPerFar = 0.3, 3
	all = probes{rows: rows{slices.Concat(t.x, t.x[:known]), slices.Concat(t.y, t.y[:known])}, weights: ones(len(t.x) + known)}
	near = len(all.x)
	all.add(t.outskirts, count(min(near/nearPerFar, len(t.outskirts.x))))
	floats.Scale(outskirtsTrust, all.weights[near:])
	return all, near
}

// scatter returns copies of the linear rule, at random rows. They are narrowest along
// the inputs where the teacher is furthest from linear.
func (s *search) scatter(t *student, linear *layers, rules int) *layers {
	const tries, narrowness = 100, 2
	anyRow := func() []float64 { return t.x[s.random.IntN(len(t.x))] }
	straight, part := linear.guide(), make([]float64, t.outputs)
	bent := func(y, x []float64) {
		t.teacher(y, x)
		straight(part, x)
		floats.Sub(y, part)
	}
	bends, before, after := make([]float64, t.inputs), make([]float64, t.outputs), make([]float64, t.outputs)
	for range tries {
		x := slices.Clone(anyRow())
		bent(before, x)
		for i, v := range x {
			x[i] = (v + anyRow()[i]) / 2
			bent(after, x)
			x[i], bends[i] = v, bends[i]+squareDistance(before, after)
		}
	}
	total := sum(bends) + minNoise
	l := &layers{inputs: t.inputs, outputs: t.outputs, terms: t.terms, rules: make([]rule, rules)}
	l.clearConsequents()
	for j := range l.rules {
		x := anyRow()
		for _, i := range s.varying() {
			l.rules[j].sets = append(l.rules[j].sets, l.addSet(i, "", x[i], narrowness*math.Sqrt(bends[i]/total)))
		}
		for k := range l.outputs {
			copy(l.consequent(k, j), linear.consequent(k, 0))
		}
	}
	return l
}

// without returns a copy that lacks a rule. Each rule must have Gaussians of its own.
func (l *layers) without(dropped int) *layers {
	rest := &layers{inputs: l.inputs, outputs: l.outputs, terms: l.terms}
	for _, old := range slices.Concat(l.rules[:dropped], l.rules[dropped+1:]) {
		var kept rule
		for _, k := range old.sets {
			params := l.premises[l.sets[k].at:]
			kept.sets = append(kept.sets, rest.addSet(l.sets[k].input, "", params[centre], params[sharpness]))
		}
		rest.rules = append(rest.rules, kept)
	}
	for at := range l.outputs * len(l.rules) {
		if at%len(l.rules) != dropped {
			rest.consequents = append(rest.consequents, l.consequents[at*l.terms:][:l.terms]...)
		}
	}
	return rest
}
