package petri

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// descent is the state of the paper's training, or of the baseline's.
type descent struct {
	*trainer
	pass      *pass
	low, high []float64

	f, previousF                             float64
	before, step                             []float64 // θ(t), while the net has θ(t+1) on trial, and Δθ(t-1)
	gradient, previousGradient, nextGradient []float64
}

// descend runs steps 3 to 10.
func (t *trainer) descend() (err error) {
	if t.Criteria != nil {
		if t.Update, err = t.Criteria.StartUpdate(t.ctx.Err); err != nil {
			return fmt.Errorf("starting the criteria: %w", err)
		}
		if t.Update == nil {
			return errors.New("the criteria have no Update function")
		}
	}
	n := t.net
	vector := func() []float64 { return make([]float64, len(n.theta)) }
	d := descent{
		trainer: t, pass: n.newPass(t.set.Len(), t.Steepness),
		before: vector(), step: vector(), gradient: vector(), previousGradient: vector(), nextGradient: vector(),
	}
	d.low, d.high = n.bounds()
	if d.f, err = d.pass.loss(t.set, d.gradient, t.ctx.Err); err != nil {
		return err
	}
	d.previousF = d.f
	edges := []int{0, n.arcs, n.arcs + len(n.nodes), len(n.theta)}
	if t.Together {
		edges = []int{0, len(n.theta)}
	}
	total := t.Epochs * (len(edges) - 1)
	for stage := 1; stage < len(edges); stage++ {
		clear(d.step)
		clear(d.previousGradient)
		first, end := edges[stage-1], edges[stage]
		if slices.Equal(d.low[first:end], d.high[first:end]) {
			total -= t.Epochs // only simple rules, so no weights to train
			continue
		}
		for epoch := 0; epoch < t.Epochs && t.rmse(d.f) >= t.ErrorLimit; epoch++ {
			if err := d.epoch(stage, first, end); err != nil {
				return err
			}
			t.report(n.theta, d.f, total)
		}
	}
	if len(t.result.History) == 0 {
		t.report(n.theta, d.f, total) // the start was good enough (step 3)
	}
	return nil
}

// attempts are α, α/2, α/4 and no momentum.
const attempts = 4

// epoch moves the parameters from first up to end (steps 4 to 6). The paper does
// not say what to do when no α helps: the last attempt then stands, cut to the bounds.
func (d *descent) epoch(stage, first, end int) error {
	theta := d.net.theta
	copy(d.before, theta)
	u := Update{
		Epoch: len(d.result.History) + 1, Stage: stage, Parameters: len(theta),
		Rate: d.Rate, Momentum: d.Momentum, Error: d.f, PreviousError: d.previousF,
	}
	for u.Attempt = 1; ; u.Attempt, u.Momentum = u.Attempt+1, u.Momentum/2 {
		if u.Attempt == attempts {
			u.Momentum = 0
		}
		last := u.Momentum == 0
		inBounds, err := d.propose(u, first, end)
		if err != nil {
			return err
		}
		if !inBounds && !last {
			continue
		}
		f, err := d.pass.loss(d.set, d.nextGradient, d.ctx.Err)
		if err != nil {
			return err
		}
		// A rise within rounding is no reason to redo the step.
		if f <= d.f*(1+rounding) || last {
			d.f, d.previousF = f, d.f
			break
		}
	}
	for i := first; i < end; i++ {
		d.step[i] = theta[i] - d.before[i]
	}
	d.previousGradient, d.gradient, d.nextGradient = d.gradient, d.nextGradient, d.previousGradient
	return nil
}

// propose puts the rule's step into the net, cut to the bounds, and reports
// whether it kept within them. A parameter that already lay on its bound does
// not count, or it would bar momentum for all the others from then on.
func (d *descent) propose(u Update, first, end int) (inBounds bool, err error) {
	defer func() {
		// An interpreter stops a rule by panicking through it, so the context comes first.
		if cause := recover(); cause != nil && d.ctx.Err() != nil {
			err = d.ctx.Err()
		} else if wrapped, ok := cause.(error); ok {
			err = fmt.Errorf("the Update hook failed: %w", wrapped)
		} else if cause != nil {
			err = fmt.Errorf("the Update hook failed: %v", cause)
		}
	}()
	inBounds = true
	for i := first; i < end; i++ {
		if d.low[i] == d.high[i] {
			continue
		}
		step := -u.Rate*d.gradient[i] + u.Momentum*d.step[i]
		if d.Update != nil {
			u.Index, u.Value, u.Gradient = i, d.before[i], d.gradient[i]
			u.PreviousGradient, u.PreviousStep = d.previousGradient[i], d.step[i]
			step = d.Update(u)
		}
		if math.IsNaN(step) || math.IsInf(step, 0) {
			return false, fmt.Errorf("the update rule gave parameter %d the step %v, from the gradient %v", i, step, d.gradient[i])
		}
		wanted := d.before[i] + step
		value := min(max(wanted, d.low[i]), d.high[i])
		inBounds = inBounds && (value == wanted || value == d.before[i])
		d.net.theta[i] = value
	}
	return inBounds, nil
}
