package dfnn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/internal/gram"
	"github.com/fnnlab/fnnlab/fnnlib/internal/lsq"
)

// Penalties are for data of unit variance.
const (
	minRidge = 1e-10 // keeps the fit unique
	maxRidge = 1e3
	// startRidge is the most that tuning starts from, so that a term which was
	// useless so far can come back.
	startRidge = 10
	// crowdedRidge is the least while there are no more samples than regressors:
	// the evidence cannot then tell interpolation from a good fit.
	crowdedRidge = 0.03
	tuningSteps  = 2
)

// prior holds the ridge penalties that pull each rule towards the consequent
// that all rules share, so that a rule with few samples cannot overfit. They
// are set from the data by maximising the evidence: MacKay, "Bayesian interpolation".
type prior struct {
	shared float64   // on the shared consequent
	terms  []float64 // on each term of the rules' corrections
}

func newPrior(terms int) *prior {
	return &prior{shared: 1, terms: slices.Repeat([]float64{1}, terms)}
}

// regularise tunes the prior to the samples, and fits them under it.
func (r *refitting) regularise() error {
	m := r.model
	start := &prior{shared: m.prior.shared}
	for _, penalty := range m.prior.terms {
		start.terms = append(start.terms, min(penalty, startRidge))
	}
	err := r.adopt(start)
	for step := 0; step < tuningSteps && err == nil; step++ {
		m.factor.Solve(m.weights)
		err = r.adopt(m.retuned(&r.net.inverse))
	}
	return err
}

// adopt makes the model's factor that of the samples under a prior.
func (r *refitting) adopt(p *prior) (err error) {
	m := r.model
	m.prior, m.ridge = p, m.ridge[:0]
	for _, penalty := range p.terms {
		m.ridge = append(m.ridge, slices.Repeat([]float64{penalty}, len(m.rules))...)
		if r.net.config.hasTrend(m.rules) {
			m.ridge[len(m.ridge)-len(m.rules)] = maxRidge
		}
	}
	m.ridge = append(m.ridge, slices.Repeat([]float64{p.shared}, m.terms)...)
	floats.AddConst(minRidge, m.ridge)
	m.factor, err = r.penalised(m.ridge)
	return err
}

// noise returns the estimated variance of an output's noise. The added term
// keeps a perfect fit of a few samples from passing for certainty.
func (m *model) noise(output int) float64 {
	return (m.factor.Residual(output) + 1/(m.weight*m.weight*m.weight)) / m.weight
}

// retuned returns the prior after one step of MacKay's fixed-point iteration.
func (m *model) retuned(space *gram.Matrix) *prior {
	variances, rules := m.factor.Invert(space), len(m.rules)
	// tally counts the weights that the data determine, and sums their squares over the noise.
	tally := func(from, to int) (determined, squares float64) {
		for c := from; c < to; c++ {
			determined += max(1-m.ridge[c]*variances[c], 0)
		}
		for k, w := range m.weights {
			squares += floats.Dot(w[from:to], w[from:to]) / m.noise(k) / float64(len(m.weights))
		}
		return determined, squares
	}
	// The floor falls away quickly as the samples come to outnumber the regressors.
	floor := max(minRidge, crowdedRidge*math.Pow(min(1, float64(len(m.ridge))/m.weight), 8))
	ratio := func(determined, squares float64) float64 {
		const tiny = 1e-6 // against 0/0
		return min(max((determined+tiny)/(squares+tiny), floor), maxRidge)
	}
	p := &prior{shared: ratio(tally(rules*m.terms, len(m.ridge)))}
	pooled := ratio(tally(0, rules*m.terms))
	for t := range m.terms {
		// Each term leans on the others, as it has few weights to judge by.
		determined, squares := tally(t*rules, (t+1)*rules)
		p.terms = append(p.terms, ratio(determined+1, squares+1/pooled))
	}
	return p
}

// evidence returns the log marginal likelihood per sample and output, up to a
// constant: how well the model fits, less a charge for its freedom.
func (m *model) evidence() float64 {
	charge := m.factor.LogDet()
	for _, penalty := range m.ridge {
		charge -= math.Log(penalty)
	}
	misfit := 0.0
	for k := range m.weights {
		misfit += math.Log(m.noise(k)) / float64(len(m.weights))
	}
	return -(misfit + charge/m.weight) / 2
}

// gains estimates, for each rule, the evidence that would be lost if its
// correction were zero: the Savage-Dickey ratio, which needs no refit.
func (m *model) gains(inverse *gram.Matrix) []float64 {
	m.factor.Invert(inverse)
	var whitening gram.Matrix
	rules := len(m.rules)
	gains := make([]float64, rules)
	row := make([]float64, m.terms)
	for j := range gains {
		// The rule's rows of the inverse, transposed, factor its covariance.
		covariance := lsq.New(m.terms, 0)
		covariance.Penalise(slices.Repeat([]float64{minRidge * minRidge}, m.terms))
		for c := range m.ridge {
			clear(row)
			for t, column := 0, inverse.InverseColumn(c); t < m.terms && t*rules+j <= c; t++ {
				row[t] = column[t*rules+j]
			}
			covariance.Queue(row)
		}
		covariance.Flush()
		covariance.Invert(&whitening)
		gain := covariance.LogDet()
		for t := range m.terms {
			gain += math.Log(m.ridge[t*rules+j])
		}
		for k, w := range m.weights {
			clear(row)
			for c := range row {
				for t, v := range whitening.InverseColumn(c) {
					row[c] += w[t*rules+j] * v
				}
			}
			gain += floats.Dot(row, row) / m.noise(k) / float64(len(m.weights))
		}
		gains[j] = gain / 2 / m.weight
	}
	return gains
}
