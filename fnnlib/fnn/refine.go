package fnn

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
	"github.com/fnnlab/fnnlab/fnnlib/internal/gram"
)

// usualSteps is how many a refinement may take, over all its tries.
const usualSteps = 500

// Refine returns a model with the same rules, fitted more closely to train.
// It moves the sets by Levenberg-Marquardt steps, and solves the consequents
// exactly inside each step (variable projection). Steps that are left over go
// to fresh tries from near the best sets, as Config.Seed decides. Sets that rules
// share stay shared, and an expert's keep their names. The model is read as by [NewNetwork], and is not changed.
//
// Parameters are penalised as far as the noise in train calls for, so a model
// that overfits may come back with a larger training error.
func Refine(ctx context.Context, model fuzzy.Model, train data.Set, config Config) (*fuzzy.System, data.History, error) {
	if err := config.check("Refine", "Epochs"); err != nil {
		return nil, nil, err
	}
	f, r, l, err := beginFrom("Refined system", model, train, byDeviation)
	if err == nil {
		err = checkUnknowns(len(l.rules), (len(l.rules)+1)*l.terms+len(l.premises))
	}
	if err != nil {
		return nil, nil, err
	}
	log := journal{frame: f, progress: config.Progress, total: config.epochs(usualSteps, len(r.x))}
	asRead := f.rmse(l.squares(r), len(r.x))
	l, err = hop(ctx, newFit(l, r), log.total, config.random(), func(better *layers) {
		rmse := log.history.Last().RMSE
		if better != nil {
			rmse = f.rmse(better.squares(r), len(r.x))
		}
		log.record(data.Fit, len(l.rules), rmse)
	})
	// Where reading the model lost something that the steps did not win back, it stays as it was.
	if own, scoreErr := model.System().Score(train); scoreErr == nil && own.RMSE < 0.999*min(asRead, f.rmse(l.squares(r), len(r.x))) {
		return model.System(), log.history, err
	}
	return log.finish(l, err)
}

// refiner moves the premises of a fit.
type refiner struct {
	*fit
	damping float64
	spent   float64 // the cost of the steps so far
	slack   float64 // a gain that is not worth more steps
	// curvature is JᵀJ of the premises, with what the consequents can make up for
	// projected out. Its last column is Jᵀ·errors.
	curvature, work gram.Matrix
}

// solveAndRun takes up to so many steps, and fewer if they are dear.
func (r *refiner) solveAndRun(ctx context.Context, steps int) error {
	const fewest, budget = 2, 1e10
	if err := r.solve(ctx); err != nil {
		return err
	}
	return r.run(ctx, min(steps, max(r.stepsWithin(budget), fewest)), nil)
}

// stepCost is the multiplications of a step, roughly. Work is counted in these, not
// in seconds, so that the result is the same on every machine.
func (f *fit) stepCost() float64 {
	unknowns := float64(len(f.unknowns[0]) + len(f.premises) + 1)
	return (float64(len(f.x)+len(f.probes.x)) + unknowns) * float64(f.outputs) * unknowns * unknowns
}

func (f *fit) stepsWithin(budget float64) int { return int(budget / f.stepCost()) }

// run takes steps until they gain nothing, calling done, if set, after each.
// The consequents must be solved before, and are solved after.
func (r *refiner) run(ctx context.Context, steps int, done func()) error {
	const patience = 3
	r.damping = 0
	for idle := 0; steps > 0 && idle < patience; steps-- {
		gain, err := r.step(ctx)
		if err != nil {
			return err
		}
		// A gain of one noise variance is what a parameter gets by chance.
		if idle++; gain > max(r.prior.noise, r.slack) {
			idle = 0
		}
		if done != nil {
			done()
		}
	}
	return nil
}

// step returns by how much the cost fell.
func (r *refiner) step(ctx context.Context) (float64, error) {
	const tries = 8
	r.weighConsequents()
	r.resolve()
	if len(r.premises) == 0 {
		return 0, ctx.Err()
	}
	if err := r.linearise(ctx); err != nil {
		return 0, err
	}
	r.factorise(0)
	r.weighPremises(&r.work)
	if r.damping == 0 {
		r.damping = 0.1 * r.prior.noise * float64(len(r.x))
	}
	before, start, move := r.cost(), slices.Clone(r.premises), make([]float64, len(r.premises))
	consequents := slices.Clone(r.consequents)
	for range tries {
		r.factorise(r.damping)
		r.work.Solve(move, len(move))
		floats.AddTo(r.premises, start, move)
		r.keepBells()
		if err := r.solve(ctx); err != nil {
			break
		}
		if gain := before - r.cost(); gain > 0 && within(r.consequents, runaway) {
			r.damping /= 3
			return gain, nil
		}
		r.damping = max(4*r.damping, r.prior.noise)
	}
	copy(r.premises, start)
	copy(r.consequents, consequents)
	return 0, r.solve(ctx)
}

func (r *refiner) keepBells() {
	for _, s := range r.sets {
		if s.bell {
			r.premises[s.at+power] = math.Max(r.premises[s.at+power], minPower)
		}
	}
}

// linearise sets the curvature, by Kaufman's approximation.
func (r *refiner) linearise(ctx context.Context) error {
	linear, size := len(r.unknowns[0]), len(r.premises)+1
	r.curvature.Reset(size)
	r.spent += r.stepCost()
	for k, unknowns := range r.unknowns {
		r.work.Reset(linear + size)
		for i, x := range r.x {
			if i%rowsPerPoll == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			r.addDerivatives(r.outputsAt(i), x, k, r.y[i][k])
		}
		p := r.newPass()
		for i, x := range r.probes.x {
			r.forward(p, x)
			floats.Scale(r.probes.trust*r.probes.weights[i], r.addDerivatives(p, x, k, r.probes.y[i][k]))
		}
		r.work.Flush()
		r.addRidges(&r.work)
		for u, w := range unknowns {
			row := r.work.Row(u)
			row[len(row)-1] -= r.ridge(u) * w
		}
		r.work.Eliminate(linear)
		for i := range size {
			floats.Add(r.curvature.Row(i), r.work.Row(linear+i))
		}
	}
	return nil
}

// addDerivatives gives work a row, and returns it: an output's derivatives by
// the unknowns and by the premises, and then its error.
func (r *refiner) addDerivatives(p *pass, x []float64, output int, target float64) []float64 {
	row := r.work.Next()
	rest := r.regressors(row, p, x)
	clear(rest)
	r.addPremiseGradient(rest, p, x, output, 1)
	rest[len(rest)-1] = target - p.y[output]
	return row
}

// factorise leaves in work the equations of a damped step.
func (r *refiner) factorise(damping float64) {
	r.work.Set(&r.curvature)
	r.premiseRidges(func(at int, ridge, distance float64) {
		row := r.work.Row(at)
		row[0] += ridge + damping
		row[len(row)-1] -= ridge * distance
	})
	r.work.Eliminate(len(r.premises))
}
