// Package tsk evaluates Takagi-Sugeno-Kang rules with Gaussian sets. Learners
// and fuzzy.System share it, so that they agree to the last bit.
package tsk

import (
	"fmt"
	"math"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

// Premises are the if-parts of the rules. Rule j fires with strength
// exp(-Σ_i ((x_i - centre_ji)·sharpness_ji)²).
type Premises struct {
	Inputs    int
	Centres   []float64 // a row per rule
	Sharpness []float64 // 1/width, a row per rule; 0 where a rule ignores an input
}

// Rules returns the number of rules.
func (p *Premises) Rules() int { return len(p.Centres) / p.Inputs }

// Fire sets shares to the rules' firing strengths at x, normalised to sum to 1,
// and returns the smallest exponent: the strongest rule fires with exp(-that).
func (p *Premises) Fire(shares, x []float64) float64 {
	least := math.Inf(1)
	for j := range shares {
		centre, sharpness := p.Centres[j*len(x):][:len(x)], p.Sharpness[j*len(x):][:len(x)]
		exponent := 0.0
		for i, v := range x {
			z := (v - centre[i]) * sharpness[i]
			exponent += float64(z * z) // not fused, as in a block
		}
		shares[j] = exponent
		if exponent < least {
			least = exponent
		}
	}
	if math.IsInf(least, 1) {
		p.fireNearest(shares, x)
		return least
	}
	// Measured from the strongest rule, the sum cannot underflow to 0.
	for j, exponent := range shares {
		shares[j] = least - exponent
	}
	lanes.Exps(shares)
	sum := 0.0
	for _, share := range shares {
		sum += share
	}
	for j := range shares {
		shares[j] /= sum
	}
	return least
}

// fireNearest is the limit of Fire where every exponent overflows: the rules
// that are nearest, counted in their own widths, share all the strength.
func (p *Premises) fireNearest(shares, x []float64) {
	const shrink = 0x1p-600
	least := math.Inf(1)
	for j := range shares {
		shares[j] = 0
		for i, v := range x {
			at := j*len(x) + i
			shares[j] = math.Hypot(shares[j], (v*shrink-p.Centres[at]*shrink)*p.Sharpness[at])
		}
		least = min(least, shares[j])
	}
	ties := 0.0
	for j, distance := range shares {
		shares[j] = 0
		if distance == least {
			shares[j] = 1
			ties++
		}
	}
	for j := range shares {
		shares[j] /= ties
	}
}

// Model is a whole rule base.
type Model struct {
	Premises
	InputNames, OutputNames []string
	// Consequents holds, for each rule and within it for each output, a
	// constant and then a slope for each input.
	Consequents []float64
}

// Consequent returns the constant and slopes of a rule for an output.
func (m *Model) Consequent(rule, output int) []float64 {
	terms := m.Inputs + 1
	return m.Consequents[(rule*len(m.OutputNames)+output)*terms:][:terms]
}

// Eval sets y to the outputs at x, and shares as Fire does, whose result it returns.
func (m *Model) Eval(y, shares, x []float64) float64 {
	exponent := m.Fire(shares, x)
	clear(y)
	for j, share := range shares {
		if share == 0 {
			continue // its consequent may overflow out here
		}
		for k := range y {
			y[k] = math.FMA(share, lanes.Linear(m.Consequent(j, k), x), y[k])
		}
	}
	return exponent
}

// Predict is Eval with its argument and result checked.
func (m *Model) Predict(x []float64) ([]float64, error) {
	if err := data.CheckRow(x, m.InputNames, "input"); err != nil {
		return nil, err
	}
	outputs := len(m.OutputNames)
	space := make([]float64, outputs+m.Rules())
	y := space[:outputs:outputs]
	m.Eval(y, space[outputs:], x)
	if err := m.CheckOutputs(y); err != nil {
		return nil, err
	}
	return y, nil
}

// CheckOutputs reports an output of Eval that overflowed.
func (m *Model) CheckOutputs(y []float64) error {
	if err := data.CheckRow(y, m.OutputNames, "output"); err != nil {
		return fmt.Errorf("the inputs are too large for float64 arithmetic: %w", err)
	}
	return nil
}
