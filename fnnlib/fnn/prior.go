package fnn

import (
	"slices"

	"github.com/fnnlab/fnnlab/fnnlib/internal/gram"
)

// prior says how small each kind of parameter is expected to be, as a precision
// (1/variance). Times the noise, that is the parameter's penalty. Both are
// estimated from the training rows as in MacKay, "Bayesian interpolation": a
// kind's variance is its sum of squares over the number of its parameters that
// the data determine.
type prior struct {
	noise     float64   // variance of the errors
	shared    float64   // the slopes that all rules share
	own       []float64 // a rule's own constant, then its slope for each input
	sharpness []float64 // for each input

	// dropped marks the terms that every rule does without, if any.
	dropped []bool
	// exact is the noise below which the consequents' penalties fade out, if any.
	exact float64
	// leastNoise is what the noise is taken to be at least.
	leastNoise float64

	// How many parameters the data determine.
	usedConsequents, usedPremises float64
}

// The fixed part of the prior, for inputs and outputs of a size near 1.
const (
	centrePrecision    = 0.5
	powerPrecision     = 1
	sharpnessPrecision = 4
	slopePrecision     = 30

	maxPrecision = 1e6
	minNoise     = 1e-14
	// minRidge, for each row, keeps the normal equations well above rounding.
	minRidge = 1e-12
	// forbidding is a ridge that leaves less than rounding.
	forbidding = 1e30
)

func newPrior(inputs int) prior {
	return prior{
		noise: 0.1, shared: 1,
		own:       ones(1 + inputs),
		sharpness: slices.Repeat([]float64{sharpnessPrecision}, inputs),
	}
}

func (p prior) clone() prior {
	p.own, p.sharpness = slices.Clone(p.own), slices.Clone(p.sharpness)
	return p
}

// scarce reports whether the rows are so few that a linear model can fit them, whatever they hold.
func (f *fit) scarce() bool { return len(f.x) < f.terms }

// usualShared is the precision of the shared slopes before the rows are seen. Where
// they are scarce, it expects the slopes to explain a tenth of the variance.
func (f *fit) usualShared() float64 {
	if f.scarce() {
		return 10 * float64(f.terms)
	}
	return 1
}

// ridge returns the penalty on an unknown of the consequents.
func (f *fit) ridge(unknown int) float64 {
	if f.prior.dropped != nil && f.prior.dropped[unknown%f.terms] {
		return forbidding
	}
	precision := 0.0
	if unknown >= f.terms {
		precision = f.prior.own[unknown%f.terms]
	} else if unknown > 0 {
		precision = f.prior.shared
	}
	if f.prior.exact > 0 {
		ratio := f.prior.noise / f.prior.exact
		precision *= min(ratio*ratio*ratio, 1)
	}
	return max(f.prior.noise*precision, minRidge*float64(len(f.x)))
}

// premiseRidges calls visit with each premise parameter's penalty, and its
// distance from where the penalty pulls it.
func (f *fit) premiseRidges(visit func(at int, ridge, distance float64)) {
	for _, s := range f.sets {
		visit(s.at+centre, f.prior.noise*centrePrecision, f.premises[s.at+centre])
		visit(s.at+sharpness, f.prior.noise*f.prior.sharpness[s.input], f.premises[s.at+sharpness])
		if s.bell {
			visit(s.at+power, f.prior.noise*powerPrecision, f.premises[s.at+power]-usualPower)
		}
	}
}

// cost is what refinement lowers: the squared errors and all penalties.
func (f *fit) cost() float64 {
	total := f.misfit + f.consequentPenalty()
	f.premiseRidges(func(_ int, ridge, distance float64) { total += ridge * distance * distance })
	return total
}

// expectedMiss estimates the mean squared error on new rows, by generalised cross-validation.
func (f *fit) expectedMiss() float64 {
	values := float64(len(f.x) * f.outputs)
	free := max(values-f.prior.usedConsequents-f.prior.usedPremises, 1)
	return f.misfit * values / (free * free)
}

// tally is the evidence about one kind of parameter.
type tally struct{ used, squares float64 }

func (t *tally) add(used, value float64) {
	t.used += max(used, 0)
	t.squares += value * value
}

// precision is the kind's estimate, as if it had so many more parameters of a typical precision.
func (t tally) precision(typical, more float64) float64 {
	return min((t.used+more)/(t.squares+more/typical), maxPrecision)
}

// weighConsequents updates the noise and the consequents' precisions from the last solution.
func (f *fit) weighConsequents() {
	// How many parameters a guess counts for, and the other inputs' slopes.
	const hint, pooled = 0.1, 4
	variances := make([]float64, len(f.unknowns[0]))
	f.factor.InverseDiagonal(variances)
	var all, shared, slopes tally
	own := make([]tally, f.terms)
	for _, unknowns := range f.unknowns {
		for u, w := range unknowns {
			used := 1 - f.ridge(u)*variances[u]
			all.add(used, w)
			switch {
			case u >= f.terms:
				if own[u%f.terms].add(used, w); u%f.terms > 0 {
					slopes.add(used, w)
				}
			case u > 0:
				shared.add(used, w)
			}
		}
	}
	p := &f.prior
	p.usedConsequents = all.used
	misfit := f.misfit
	if f.scarce() {
		misfit += 0.5 * float64(f.outputs) // a perfect fit is no evidence here
	}
	p.noise = max(misfit/max(float64(len(f.x)*f.outputs)-all.used-p.usedPremises, 1), minNoise, p.leastNoise)
	p.shared = shared.precision(f.usualShared(), hint)
	typical := slopes.precision(slopePrecision, hint)
	p.own[0] = own[0].precision(1, hint)
	for i := 1; i < f.terms; i++ {
		p.own[i] = own[i].precision(typical, pooled)
	}
}

// weighPremises updates the sharpness precisions, given the factor of the premises' penalised curvature.
func (f *fit) weighPremises(factor *gram.Matrix) {
	used := make([]float64, len(f.premises))
	factor.InverseDiagonal(used)
	f.prior.usedPremises = 0
	f.premiseRidges(func(at int, ridge, _ float64) {
		used[at] = max(1-ridge*used[at], 0)
		f.prior.usedPremises += used[at]
	})
	tallies := make([]tally, f.inputs)
	for _, s := range f.sets {
		tallies[s.input].add(used[s.at+sharpness], f.premises[s.at+sharpness])
	}
	for i, t := range tallies {
		f.prior.sharpness[i] = t.precision(sharpnessPrecision, 1)
	}
}
