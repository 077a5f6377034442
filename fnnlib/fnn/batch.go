package fnn

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/internal/gram"
	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

const batchRows = 64

// batch is some weighted rows, in the form that [batchPass] takes.
type batch struct {
	powers  gram.Dense // 1, the inputs, and their squares
	y       [][]float64
	weights []float64 // of the errors
}

// newBatches deals the rows out at random.
func newBatches(p probes, random *rand.Rand) (batches []batch) {
	inputs := len(p.x[0])
	for members := range slices.Chunk(random.Perm(len(p.x)), batchRows) {
		b := batch{powers: gram.NewDense(batchRows, 1+2*inputs)}
		for at, i := range members {
			row := b.powers.Row(at)
			row[0] = 1
			copy(row[1:], p.x[i])
			floats.MulTo(row[1+inputs:], p.x[i], p.x[i])
			b.y, b.weights = append(b.y, p.y[i]), append(b.weights, p.weights[i])
		}
		batches = append(batches, b)
	}
	return batches
}

// batchPass takes a batch through rules with Gaussians of their own, many times as fast as row by row:
// the logarithm of a rule's strength is linear in the powers. Its matrices have a column for each rule.
type batchPass struct {
	*layers
	gate        gram.Dense   // the logarithm's factor for each power
	conclusions []gram.Dense // each output's consequents, by term
	strengths   gram.Dense   // by row
	// By row: the derivatives of half the squared errors by the logarithms, and by what rules conclude for each output.
	blames  gram.Dense
	byValue []gram.Dense
}

func (l *layers) newBatchPass() *batchPass {
	columns := func(rows int) gram.Dense { return gram.NewDense(rows, len(l.rules)) }
	p := &batchPass{layers: l, gate: columns(1 + 2*l.inputs), strengths: columns(batchRows), blames: columns(batchRows)}
	for k := range l.outputs {
		p.conclusions, p.byValue = append(p.conclusions, columns(l.terms)), append(p.byValue, columns(batchRows))
		for j := range l.rules {
			for i, v := range l.consequent(k, j) {
				p.conclusions[k].Row(i)[j] = v
			}
		}
	}
	p.readPremises()
	return p
}

// writeConsequents gives the conclusions back to the layers.
func (p *batchPass) writeConsequents() {
	for k, own := range p.conclusions {
		for j := range p.rules {
			for i := range p.terms {
				p.consequent(k, j)[i] = own.Row(i)[j]
			}
		}
	}
}

func (p *batchPass) readPremises() {
	clear(p.gate.Values())
	constants := p.gate.Row(0)
	for j, r := range p.rules {
		for _, k := range r.sets {
			s := &p.sets[k]
			c, sharp := p.premises[s.at+centre], p.premises[s.at+sharpness]
			constants[j] -= sharp * sharp * c * c
			p.gate.Row(1 + s.input)[j], p.gate.Row(1 + p.inputs + s.input)[j] = 2*sharp*sharp*c, -sharp*sharp
		}
	}
}

// run returns the sum of squared errors, and sets the derivatives.
func (p *batchPass) run(b batch) (misfit float64) {
	p.strengths.Product(b.powers, p.gate)
	for i := range b.y {
		row := p.strengths.Row(i)
		strongest := slices.Max(row)
		for j, v := range row {
			row[j] = max(v-strongest, -faint)
		}
	}
	lanes.QuickExps(p.strengths.Values())
	clear(p.blames.Values())
	for k, values := range p.byValue {
		values.Product(b.powers, p.conclusions[k])
		for i, y := range b.y {
			strengths := p.strengths.Row(i)
			value, blames := values.Row(i)[:len(strengths)], p.blames.Row(i)[:len(strengths)]
			total, output := 0.0, 0.0
			for j, strength := range strengths {
				total, output = total+strength, output+strength*value[j]
			}
			output /= total
			miss := b.weights[i] * (output - y[k])
			misfit += miss * miss
			miss *= b.weights[i] / total
			for j, strength := range strengths {
				blames[j] += miss * strength * (value[j] - output)
				value[j] = miss * strength
			}
		}
	}
	return misfit
}

// premiseGradient sets the gradient of half the last run's misfit. It overwrites the gate.
func (p *batchPass) premiseGradient(gradient []float64, b batch) {
	p.gate.TransposedProduct(b.powers, p.blames)
	for j, r := range p.rules {
		for _, k := range r.sets {
			s := &p.sets[k]
			c, sharp := p.premises[s.at+centre], p.premises[s.at+sharpness]
			byOne, byInput, bySquare := p.gate.Row(0)[j], p.gate.Row(1 + s.input)[j], p.gate.Row(1 + p.inputs + s.input)[j]
			gradient[s.at+centre] = 2 * sharp * sharp * (byInput - c*byOne)
			gradient[s.at+sharpness] = -2 * sharp * (bySquare - 2*c*byInput + c*c*byOne)
		}
	}
}

// misfitOn returns the sum of squared errors.
func (l *layers) misfitOn(batches []batch) float64 {
	p, total := l.newBatchPass(), 0.0
	for _, b := range batches {
		total += p.run(b)
	}
	return total
}
