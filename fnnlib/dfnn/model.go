package dfnn

import (
	"math"
	"slices"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/internal/lsq"
	"github.com/fnnlab/fnnlab/fnnlib/internal/tsk"
)

// rule is the if-part of a rule. Its centre is in the data's units, and never changes.
type rule struct {
	centre []float64
	width  float64
	born   int // the sample that made it
}

// model is one fixed set of rules with the least-squares fit of their consequents.
//
// Its regressors are [all ψ, all ψ·x1, all ψ·x2, ...], as in the paper. With a
// prior, x is measured from each rule's centre, and [1, x1, x2, ...] follow: a
// consequent is then a part that all rules share, plus a correction of its own.
type model struct {
	rules []rule
	units units
	terms int    // of a consequent: 1, or 1 + inputs
	prior *prior // nil for plain least squares

	factor  *lsq.Factor
	weight  float64     // of the samples in factor
	ridge   []float64   // the penalty in factor on each regressor
	weights [][]float64 // the solution, for each output
	system  tsk.Model   // the same, in the data's units

	row, shares []float64 // scratch
}

// newModel returns a model that has seen no samples.
func (n *Net) newModel(rules []rule, u units, p *prior) *model {
	inputs, outputs := len(n.inputs), len(n.outputs)
	m := &model{rules: rules, units: u, terms: n.terms(), prior: p, shares: make([]float64, len(rules))}
	columns := m.terms * len(rules)
	if p != nil {
		columns += m.terms
	}
	m.factor, m.weights, m.row = lsq.New(columns, outputs), data.NewRows(outputs, columns), make([]float64, columns+outputs)
	m.system = tsk.Model{
		Premises:   tsk.Premises{Inputs: inputs},
		InputNames: n.inputs, OutputNames: n.outputs,
		Consequents: make([]float64, len(rules)*outputs*(inputs+1)),
	}
	for _, r := range rules {
		m.system.Centres = append(m.system.Centres, r.centre...)
		for i := range inputs {
			m.system.Sharpness = append(m.system.Sharpness, 1/m.setWidth(r, i))
		}
	}
	return m
}

// setWidth returns a rule's width along one input, in that input's own units:
// infinite if the input has not varied.
func (m *model) setWidth(r rule, input int) float64 {
	return r.width / (m.units.inputs[input].gain * m.units.reach)
}

// update fits one more sample, whose firing strengths are in m.shares.
func (m *model) update(s sample, fade float64) {
	if fade < 1 {
		m.factor.Fade(fade)
		for c := range m.ridge {
			m.ridge[c] *= fade
		}
	}
	m.factor.Add(m.regressors(s))
	m.weight = fade*m.weight + 1
	m.solve()
}

// clone returns a model that can be updated without changing m.
func (m *model) clone() *model {
	c := *m
	c.factor, c.ridge = m.factor.Clone(), slices.Clone(m.ridge)
	c.weights, c.system.Consequents = data.NewRows(len(m.weights), len(m.weights[0])), slices.Clone(m.system.Consequents)
	return &c
}

// regressors returns a sample's row of the least-squares problem.
func (m *model) regressors(s sample) []float64 {
	rules := len(m.rules)
	shares, rest := m.shares, m.row[rules*m.terms:]
	copy(m.row, shares)
	for i, in := range m.units.inputs[:m.terms-1] {
		v, products := s.x[i], m.row[(i+1)*rules:][:rules]
		if m.prior == nil {
			for j, share := range shares {
				products[j] = share * v
			}
			continue
		}
		for j, share := range shares {
			products[j] = share * (v - m.rules[j].centre[i]) * in.gain
		}
		rest[i+1] = (v - in.origin) * in.gain
	}
	if m.prior != nil {
		rest[0], rest = 1, rest[m.terms:]
	}
	for k, out := range m.units.outputs {
		rest[k] = (s.y[k] - out.origin) * out.gain
	}
	return m.row
}

// solve brings the weights and the consequents up to date with the factor.
func (m *model) solve() {
	m.factor.Solve(m.weights)
	rules := len(m.rules)
	for k, w := range m.weights {
		out, shared := m.units.outputs[k], w[rules*m.terms:]
		for j, r := range m.rules {
			terms := m.system.Consequent(j, k)[:m.terms]
			for t := range terms {
				terms[t] = w[t*rules+j]
			}
			if m.prior == nil {
				continue
			}
			terms[0] = out.origin + out.size*(terms[0]+shared[0])
			for i, in := range m.units.inputs[:m.terms-1] {
				own, common := terms[i+1]*in.gain*out.size, shared[i+1]*in.gain*out.size
				terms[0] -= own*r.centre[i] + common*in.origin
				terms[i+1] = own + common
			}
		}
	}
}

// meanSquare returns an output's mean square error, in the model's units.
func (m *model) meanSquare(output int) float64 {
	sum := m.factor.Residual(output)
	for c, penalty := range m.ridge {
		sum -= penalty * m.weights[output][c] * m.weights[output][c]
	}
	return max(sum, 0) / m.weight
}

// rmse is over the fitted samples and all outputs, in the data's units.
func (m *model) rmse() float64 {
	sum := 0.0
	for k, out := range m.units.outputs {
		sum += m.meanSquare(k) * out.size * out.size
	}
	return math.Sqrt(sum / float64(len(m.weights)))
}

// nearest returns the rule whose centre is nearest to x, and the distance.
func (m *model) nearest(x []float64) (index int, distance float64) {
	distance, margin := math.Inf(1), 1.0
	if m.prior != nil {
		margin -= tie
	}
	for j, r := range m.rules {
		if d := m.units.distance(x, r.centre); d < distance*margin {
			index, distance = j, d
		}
	}
	return index, distance
}
