package fnn

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/internal/gram"
)

// fit solves for the consequents of some layers by penalised least squares.
//
// Each consequent is a part that all rules share plus a part of its own, so a
// heavy penalty leaves the linear model, not zero. The unknowns of an output
// are the shared terms and then each rule's.
type fit struct {
	*layers
	rows
	prior  prior
	probes probes

	unknowns [][]float64 // for each output
	misfit   float64     // sum of squared errors
	pass     *pass
	memory   []float64 // each row's shares and slopes, unless that would be too much

	normal, factor gram.Matrix
}

func newFit(l *layers, r rows) *fit {
	f := &fit{rows: r, prior: newPrior(l.inputs)}
	f.use(l)
	return f
}

// use makes l the layers that are fitted.
func (f *fit) use(l *layers) {
	const memoryValues = 1 << 22
	f.layers, f.pass, f.unknowns = l, l.newPass(), data.NewRows(l.outputs, (len(l.rules)+1)*l.terms)
	size := len(f.x) * (len(f.pass.shares) + len(f.pass.slopes))
	if size > memoryValues {
		size = 0
	}
	f.memory = slices.Grow(f.memory[:0], size)[:size]
}

// recall points the pass at what is remembered of row i, and reports whether anything is.
func (f *fit) recall(i int) bool {
	if len(f.memory) == 0 {
		return false
	}
	shares, slopes := len(f.pass.shares), len(f.pass.slopes)
	row := f.memory[i*(shares+slopes):]
	f.pass.shares, f.pass.slopes = row[:shares], row[shares:][:slopes]
	return true
}

// outputsAt returns the forward pass of row i. The premises must be those of the last solve.
func (f *fit) outputsAt(i int) *pass {
	if f.recall(i) {
		f.conclude(f.pass, f.x[i])
	} else {
		f.forward(f.pass, f.x[i])
	}
	return f.pass
}

// regressors sets row to what multiplies each unknown, and returns the rest of it.
func (f *fit) regressors(row []float64, p *pass, x []float64) []float64 {
	shared := row[:f.terms]
	shared[0] = 1
	copy(shared[1:], x)
	for _, share := range p.shares {
		row = row[len(shared):]
		own := row[:len(shared)]
		for i, v := range shared {
			own[i] = share * v
		}
	}
	return row[len(shared):]
}

// solve fits the consequents to the present premises. If it is cancelled, they stay as they were.
func (f *fit) solve(ctx context.Context) error {
	f.normal.Reset(len(f.unknowns[0]) + f.outputs)
	for i, x := range f.x {
		if i%rowsPerPoll == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		f.recall(i)
		f.fire(f.pass, x)
		copy(f.regressors(f.normal.Next(), f.pass, x), f.y[i])
	}
	p := f.newPass()
	for i, x := range f.probes.x {
		f.fire(p, x)
		row := f.normal.Next()
		copy(f.regressors(row, p, x), f.probes.y[i])
		floats.Scale(f.probes.trust*f.probes.weights[i], row)
	}
	f.normal.Flush()
	f.resolve()
	return nil
}

// resolve is solve when only the prior has changed.
func (f *fit) resolve() {
	size := len(f.unknowns[0])
	f.factor.Set(&f.normal)
	f.addRidges(&f.factor)
	f.factor.Eliminate(size)
	f.misfit = 0
	for k, unknowns := range f.unknowns {
		f.factor.Solve(unknowns, size+k)
		for u := range unknowns {
			if f.ridge(u) == forbidding {
				unknowns[u] = 0
			}
		}
		f.misfit += f.factor.Row(size + k)[0]
		for j := range f.rules {
			floats.AddTo(f.consequent(k, j), unknowns[:f.terms], unknowns[(j+1)*f.terms:][:f.terms])
		}
	}
	f.misfit = max(f.misfit-f.consequentPenalty(), 0)
}

func (f *fit) addRidges(m *gram.Matrix) {
	for u := range f.unknowns[0] {
		m.Row(u)[0] += f.ridge(u)
	}
}

func (f *fit) consequentPenalty() float64 {
	total := 0.0
	for _, unknowns := range f.unknowns {
		for u, w := range unknowns {
			total += f.ridge(u) * w * w
		}
	}
	return total
}

// settle is solve from scratch: it also finds the penalties that suit the data.
func (f *fit) settle(ctx context.Context) error {
	const rounds = 8
	if f.scarce() {
		f.prior.noise, f.prior.shared = 1, f.usualShared()
		for i := range f.prior.own {
			f.prior.own[i] = f.prior.shared
		}
	}
	err := f.solve(ctx)
	for round := 0; round < rounds && err == nil; round++ {
		f.weighConsequents()
		f.resolve()
		err = ctx.Err()
	}
	return err
}
