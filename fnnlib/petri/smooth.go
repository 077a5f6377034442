package petri

import (
	"fmt"
	"math"

	"github.com/fnnlab/fnnlab/fnnlib/data"
)

// F1 is the S-shaped function that judges enabling: 1/(1 + exp(-b(x - threshold))).
// It is ½ at the threshold, and nears a step as b grows. A threshold of 0 bars
// no mark, so F1 is then 1.
func F1(x, threshold, b float64) float64 {
	if threshold <= 0 {
		return 1
	}
	return sigmoid(b * (x - threshold))
}

// F2 is the S-shaped function that gives the new mark: the value that the
// transition would send, times the gate [F1].
func F2(x, value, threshold, b float64) float64 { return value * F1(x, threshold, b) }

// saturated is the z past which exp(-z) is lost beside 1.
const saturated = 37

func sigmoid(z float64) float64 {
	switch {
	case z > saturated:
		return 1
	case z < -saturated:
		return 0
	}
	return 1 / (1 + math.Exp(-z))
}

func checkSteepness(b float64) error {
	if math.IsNaN(b) || b <= 0 || math.IsInf(b, 1) {
		return fmt.Errorf("petri: the steepness b is %v, want a finite number above 0", b)
	}
	return nil
}

// Smooth is [Net.Predict] with [F1] on each input of a transition, and a smooth
// maximum where transitions meet. It tends to Predict as b grows, except for a
// mark that equals a threshold above 0, which opens its gate half way at any b.
func (n *Net) Smooth(x []float64, b float64) ([]float64, error) {
	if err := n.checkRow(x); err != nil {
		return nil, err
	}
	if err := checkSteepness(b); err != nil {
		return nil, err
	}
	s := n.newPass(1, b)
	s.forward([][]float64{x})
	return n.readOutputs(s.marks, make([]float64, len(n.outputs))), nil
}

// Gradient returns the error f of [Net.Smooth] on the set, and ∂f/∂θ laid out as
// by [Net.Parameters]. f is half the mean over rows of the summed squared errors.
func (n *Net) Gradient(set data.Set, b float64) (f float64, gradient []float64, err error) {
	if set, err = n.selectFrom(set, true); err != nil {
		return 0, nil, err
	}
	if err := checkSteepness(b); err != nil {
		return 0, nil, err
	}
	gradient = make([]float64, len(n.theta))
	f, err = n.newPass(set.Len(), b).loss(set, gradient, func() error { return nil })
	return f, gradient, err
}
