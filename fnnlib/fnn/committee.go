package fnn

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/data"
)

// guide sets y to its outputs at x. It is not safe for concurrent use.
type guide func(y, x []float64)

func (g guide) at(x [][]float64, outputs int) [][]float64 {
	y := data.NewRows(len(x), outputs)
	for i := range x {
		g(y[i], x[i])
	}
	return y
}

// method learns a guide from some rows.
type method func(rows, *rand.Rand) guide

// committee is a weighted mean of the models of each size, smoothers and
// trees. It errs less than any one of them, but cannot be read.
type committee struct {
	guides  []guide
	weights []float64
	misses  []float64 // the squared error on each judged row
}

func (c committee) predict(y, x []float64) {
	clear(y)
	vote := make([]float64, len(y))
	for m, g := range c.guides {
		if c.weights[m] > 0 {
			g(vote, x)
			floats.AddScaled(y, c.weights[m], vote)
		}
	}
}

// convene weighs the members by their errors on the judged rows, then has them learn from all.
func (s *search) convene(ctx context.Context, stages []stage) (committee, error) {
	sample := s.pick(s.sample)
	methods, err := s.methods(ctx, sample)
	if err != nil {
		return committee{}, err
	}
	var errors [][]float64
	for _, st := range stages {
		errors = append(errors, st.errors)
	}
	seed := s.random.Uint64()
	for _, learn := range methods {
		own, err := s.validate(ctx, learn, seed)
		if err != nil {
			return committee{}, err
		}
		errors = append(errors, own)
	}
	c := committee{guides: make([]guide, len(errors))}
	var pooled []float64
	c.weights, pooled = stack(errors, s.random)
	c.misses = s.missesOf(pooled)
	say := s.trust(c.misses, stages[0].misses)
	floats.Scale(say, c.weights)
	c.weights[0] += 1 - say
	if s.isSeries() {
		if c.guides[0], err = trend(ctx, s.frame, sample); err != nil {
			return c, err
		}
	}
	return c, each(len(c.guides), func(m int) (err error) {
		switch {
		case c.weights[m] == 0 || c.guides[m] != nil:
		case m < len(stages):
			c.guides[m], err = s.consensus(ctx, stages[m], sample)
		default:
			c.guides[m] = methods[m-len(stages)](sample, rand.New(rand.NewPCG(seed, 0)))
		}
		return cmp.Or(err, ctx.Err())
	})
}

// methods returns those of the members that are not rules.
func (s *search) methods(ctx context.Context, sample rows) ([]method, error) {
	methods := []method{forest, boosted, newSmoother(ctx, sample, false).method(ctx, len(sample.x))}
	if !s.isSeries() { // warped inputs alone would flatten a trend
		methods = append(methods, newSmoother(ctx, sample, true).method(ctx, len(sample.x)))
	}
	// Prices and counts often follow a power law, which is a line between logarithms.
	if w := newWarps(sample.y); w.lopsided() {
		methods = append(methods, w.around(newSmoother(ctx, rows{sample.x, w.of(sample.y)}, true).method(ctx, len(sample.x))))
	}
	return methods, ctx.Err()
}

// validate returns a method's errors on each split's judged rows.
func (s *search) validate(ctx context.Context, learn method, seed uint64) ([]float64, error) {
	errors := make([][]float64, len(s.splits))
	err := each(len(s.splits), func(k int) error {
		part := s.splits[k]
		errors[k] = s.errors(learn(s.pick(part.learn), rand.New(rand.NewPCG(seed, uint64(1+k)))), part.judge)
		return ctx.Err()
	})
	return slices.Concat(errors...), err
}

// stack returns weights that sum to 1, under which the members' errors cancel
// best. It fills seats greedily, many times over, on a random part of the errors, as in
// Caruana and others, "Ensemble selection from libraries of models". Each pooled
// error comes only from the rounds that did not see it.
func stack(errors [][]float64, random *rand.Rand) (weights, pooled []float64) {
	const passes, seats = 8, 6
	const fewestSeats = 0.03 * passes * parts * seats // to be worth consulting
	weights, pooled = make([]float64, len(errors)), make([]float64, len(errors[0]))
	costs, seated, luck := make([]float64, len(errors)), make([]float64, len(pooled)), make([]float64, len(pooled))
	var places []int
	for round := range passes * parts {
		if round%parts == 0 {
			places = random.Perm(len(pooled))
		}
		for i := range luck {
			if luck[i], seated[i] = random.ExpFloat64(), 0; places[i]%parts == round%parts {
				luck[i] = 0
			}
		}
		for range seats {
			for m, own := range errors {
				costs[m] = 0
				for i, e := range own {
					costs[m] += luck[i] * (seated[i] + e) * (seated[i] + e)
				}
			}
			best := floats.MinIdx(costs)
			floats.Add(seated, errors[best])
			weights[best]++
		}
		for i, e := range seated {
			if luck[i] == 0 {
				pooled[i] += e / (passes * seats)
			}
		}
	}
	for m, weight := range weights {
		if weight < fewestSeats {
			weights[m] = 0
		}
	}
	floats.Scale(1/sum(weights), weights)
	return weights, pooled
}

// consensus fits a stage's models to the rows, and returns the mean of their middle outputs.
func (s *search) consensus(ctx context.Context, st stage, r rows) (guide, error) {
	var models []guide
	for k, l := range st.models {
		member := s.resume(l.clone(), st.priors[k].clone(), r)
		if err := member.solveAndRun(ctx, stepsBetween); err != nil {
			return nil, err
		}
		models = append(models, member.guide())
	}
	votes, ranked, trim := data.NewRows(len(models), len(s.outputs)), make([]float64, len(models)), (len(models)+1)/4
	return func(y, x []float64) {
		for k, m := range models {
			m(votes[k], x)
		}
		for output := range y {
			for k, vote := range votes {
				ranked[k] = vote[output]
			}
			slices.Sort(ranked)
			y[output] = sum(ranked[trim:len(ranked)-trim]) / float64(len(ranked)-2*trim)
		}
	}, nil
}

func (l *layers) guide() guide {
	p := l.newPass()
	return func(y, x []float64) {
		l.forward(p, x)
		copy(y, p.y)
	}
}
