package fnn

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/internal/gram"
)

// drill fits Gaussian rules to many rows by small noisy steps. A step costs in proportion to the
// parameters, not to their square, and the noise shakes many rules out of poor local minima.
type drill struct {
	batches []batch
	random  *rand.Rand
	ridge   float64
	// whiten turns steps of about 1 into ones that suit the consequents, however the inputs go together.
	whiten gram.Dense
}

// newDrill takes the mean square that the consequents have to explain, and the one that is not worth explaining.
func newDrill(batches []batch, terms int, spread, noise float64, random *rand.Rand) *drill {
	const ridgeRows, stride = 10000, 2 // the penalties are those for so many rows
	d := &drill{batches: batches, random: random, ridge: noise * batchRows / ridgeRows, whiten: gram.NewDense(terms, terms)}
	var moments gram.Matrix
	moments.Reset(terms)
	for _, b := range batches {
		for i, weight := range b.weights {
			floats.ScaleTo(moments.Next(), weight/math.Sqrt(float64(len(batches)*batchRows)), b.powers.Row(i)[:terms])
		}
	}
	moments.Flush()
	for i := range terms {
		moments.Row(i)[0]++ // or slopes would grow steep along what hardly varies
	}
	moments.Eliminate(terms)
	moments.InverseDiagonal(make([]float64, terms))
	for j := range terms {
		for i, v := range moments.InverseColumn(j) {
			d.whiten.Row(i)[j] = stride * math.Sqrt(spread) * v
		}
	}
	return d
}

// run takes so many steps, which soon reach the given rate and then shrink to nothing.
func (d *drill) run(ctx context.Context, l *layers, steps int, rate float64) error {
	const warming = 20 // it takes one part in so many
	p := l.newBatchPass()
	defer p.writeConsequents()
	moves, white := gram.NewDense(l.terms, len(l.rules)), gram.NewDense(l.terms, len(l.rules))
	move := make([]float64, len(l.premises))
	byPremises, byConsequents := newAdam(len(move)), make([]adam, l.outputs)
	for k := range byConsequents {
		byConsequents[k] = newAdam(len(white.Values()))
	}
	var order []int
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		if step%len(d.batches) == 0 {
			order = d.random.Perm(len(d.batches))
		}
		b, done := d.batches[order[step%len(order)]], (float64(step)+0.5)/float64(steps)
		now := rate * min(warming*done, 1-done)
		p.run(b)
		for k, own := range p.conclusions {
			moves.TransposedProduct(b.powers, p.byValue[k])
			d.penaliseConsequents(moves, own, l.terms)
			white.TransposedProduct(d.whiten, moves)
			byConsequents[k].turn(white.Values(), now)
			moves.Product(d.whiten, white)
			floats.Add(own.Values(), moves.Values())
		}
		p.premiseGradient(move, b)
		d.penalisePremises(move, l)
		byPremises.turn(move, now)
		for _, s := range l.sets {
			// A narrow set moves by less, and narrows by more.
			params := l.premises[s.at:]
			scale := 1 + math.Abs(params[sharpness])/2
			params[centre] += move[s.at+centre] / scale
			params[sharpness] += move[s.at+sharpness] * scale
		}
		p.readPremises()
	}
	return nil
}

// penaliseConsequents draws each rule's towards the mean of all.
func (d *drill) penaliseConsequents(gradient, consequents gram.Dense, terms int) {
	const precision = 3
	for i := range terms {
		row, slopes := consequents.Row(i), gradient.Row(i)
		shared := sum(row) / float64(len(row))
		for j, v := range row {
			slopes[j] += d.ridge * precision * (v - shared)
		}
	}
}

// penalisePremises flattens wide sets, and leaves narrow ones nearly alone.
func (d *drill) penalisePremises(gradient []float64, l *layers) {
	const centring = 0.2
	for _, s := range l.sets {
		sharp := l.premises[s.at+sharpness]
		gradient[s.at+centre] += d.ridge * centring * l.premises[s.at+centre]
		gradient[s.at+sharpness] += d.ridge * sharp / (1 + sharp*sharp)
	}
}

// adam turns gradients into steps of about one size, as in Kingma and Ba, "Adam: a method for stochastic optimization".
type adam struct {
	mean, square []float64
	seen         float64 // the weight that the squares have so far
}

func newAdam(size int) adam { return adam{mean: make([]float64, size), square: make([]float64, size)} }

func (a *adam) turn(gradient []float64, rate float64) {
	const meanUptake, squareUptake, tiny = 0.1, 0.01, 1e-40
	a.seen += squareUptake * (1 - a.seen)
	rate *= math.Sqrt(a.seen)
	mean, square := a.mean[:len(gradient)], a.square[:len(gradient)]
	for i, g := range gradient {
		mean[i] += meanUptake * (g - mean[i])
		square[i] += squareUptake * (g*g + tiny - square[i])
		gradient[i] = -rate * mean[i] / math.Sqrt(square[i])
	}
}
