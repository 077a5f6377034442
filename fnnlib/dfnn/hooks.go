package dfnn

import (
	"context"
	"fmt"
	"math"
)

// Step is what a hook knows of a sample, before the network learns it. The
// slices are the hook's own, to change or to keep.
type Step struct {
	Index int // of the sample, from 1
	Rules int

	X, Target, Predicted []float64 // Predicted is empty for the first sample

	// Error is |Target - Predicted|. For several outputs it is a norm, in which,
	// unless Config.AsPublished, each is divided by its standard deviation.
	Error      float64
	ErrorLimit float64 // ke
	RMSE       float64 // of the samples before this one

	Nearest       int     // the rule with the nearest centre, from 1
	Distance      float64 // to that centre
	DistanceLimit float64 // kd
	MaxFiring     float64 // the strongest rule's firing strength, before normalising

	Width float64 // that a rule added now would get: Overlap × Distance
}

// RuleState is what the Prune hook knows of a rule.
type RuleState struct {
	Index int // of the rule, from 1; the last one has just been added
	Rules int
	Age   int // samples since the rule was added

	Centre []float64 // the hook's own copy
	Width  float64

	// Significance is, with Config.AsPublished, the paper's η: the root mean
	// square of the rule's error reduction ratios. Otherwise it is about the share
	// by which the rule lowers the error, less a charge for its parameters (its
	// gain in log evidence per sample), and may be negative. The rule that holds
	// the trend (see Config.FirstWidth) has 1.
	Significance      float64
	SignificanceLimit float64 // kerr
}

// ask calls a user's function, and turns its panic into an error. A cancelled
// context comes first, since an interpreter stops a hook by panicking through it.
func ask[In, Out any](ctx context.Context, name string, hook func(In) Out, in In) (out Out, err error) {
	defer func() {
		cause := recover()
		if err = ctx.Err(); err != nil || cause == nil {
			return
		}
		if wrapped, ok := cause.(error); ok {
			err = fmt.Errorf("the %s hook failed: %w", name, wrapped)
		} else {
			err = fmt.Errorf("the %s hook failed: %v", name, cause)
		}
	}()
	return hook(in), nil
}

// copier hands out copies that are never reused, cut from large blocks so that
// hooks cost no allocation per sample.
type copier struct{ block []float64 }

func (c *copier) copy(values []float64) []float64 {
	if len(values) > cap(c.block)-len(c.block) {
		c.block = make([]float64, 0, 1024+len(values))
	}
	c.block = append(c.block, values...)
	return c.block[len(c.block)-len(values) : len(c.block) : len(c.block)]
}

// askStep returns the hook's answer or, if there is no hook, usual.
func askStep[Out any](ctx context.Context, c *copier, name string, hook func(Step) Out, step *Step, usual Out) (Out, error) {
	if hook == nil {
		return usual, nil
	}
	s := *step
	s.X, s.Target, s.Predicted = c.copy(s.X), c.copy(s.Target), c.copy(s.Predicted)
	return ask(ctx, name, hook, s)
}

func (n *Net) askLimit(ctx context.Context, name string, hook func(Step) float64, s *Step, usual float64) (float64, error) {
	limit, err := askStep(ctx, &n.copier, name, hook, s, usual)
	if err == nil && math.IsNaN(limit) {
		err = fmt.Errorf("the %s hook returned NaN", name)
	}
	return limit, err
}

func (n *Net) askWidth(ctx context.Context, s *Step) (float64, error) {
	width, err := askStep(ctx, &n.copier, "Width", n.config.Width, s, s.Width)
	if err == nil && (math.IsNaN(width) || width <= 0 || math.IsInf(width, 1)) {
		err = fmt.Errorf("the Width hook returned %v, want a finite width above 0", width)
	}
	return min(max(width, 1/ValueLimit), n.config.MaxWidth), err
}

// askPrune returns which rules of m the criterion would remove.
func (n *Net) askPrune(ctx context.Context, m *model, significance []float64) ([]bool, error) {
	unwanted := make([]bool, len(m.rules))
	for j, r := range m.rules {
		if n.config.Prune == nil {
			unwanted[j] = significance[j] < n.config.MinSignificance
			continue
		}
		var err error
		unwanted[j], err = ask(ctx, "Prune", n.config.Prune, RuleState{
			Index: j + 1, Rules: len(m.rules), Age: n.samples + 1 - r.born,
			Centre: n.copier.copy(r.centre), Width: r.width,
			Significance: significance[j], SignificanceLimit: n.config.MinSignificance,
		})
		if err != nil {
			return nil, err
		}
	}
	return unwanted, nil
}
