// Package dfnn is the dynamic fuzzy neural network of Wu and Er, "Dynamic fuzzy
// neural networks: a novel approach to function approximation". It starts with
// no rules and, one sample at a time, adds, widens and prunes them, while least
// squares keeps their consequents fitted.
//
// The presets run the published algorithm exactly. The zero [Config] adds what
// real data needs: scaling, regularisation, and bounds on size and memory.
package dfnn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
	"github.com/fnnlab/fnnlab/fnnlib/internal/gram"
)

// Net is a network, which can go on learning. Any number of goroutines may read
// it and predict with it while none is teaching it; [Net.System] gives a
// snapshot that is safe even then.
type Net struct {
	config          Config // with its defaults
	inputs, outputs []string
	fade            float64 // the share of its weight that a sample keeps at each step

	samples int
	model   *model // nil before the first sample
	rmse    float64
	memory  memory
	summary summary
	alarm   alarm

	criteria       Hooks
	criteriaSource string

	// Scratch.
	learning    context.Context // of the sample in hand, for the criteria to poll
	nextSummary summary
	predicted   []float64
	copier      copier
	inverse     gram.Matrix
	space       refitSpace
}

// New returns a network with the named inputs and outputs and no rules, ready
// for [Net.Learn].
func New(inputs, outputs []string, config Config) (*Net, error) {
	if err := data.CheckNames(inputs, outputs); err != nil {
		return nil, fmt.Errorf("dfnn: %w", err)
	}
	if len(outputs) == 0 {
		return nil, errors.New("dfnn: there are no outputs to learn")
	}
	if len(inputs) > InputLimit || len(outputs) > OutputLimit {
		return nil, fmt.Errorf("dfnn: %d inputs and %d outputs are past the limit of %d and %d; is each row one sample?",
			len(inputs), len(outputs), InputLimit, OutputLimit)
	}
	if err := config.checkRanges(); err != nil {
		return nil, err
	}
	config = config.withDefaults(config.terms(len(inputs)))
	if err := config.checkRelations(); err != nil {
		return nil, err
	}
	n := &Net{
		config: config, inputs: slices.Clone(inputs), outputs: slices.Clone(outputs), fade: 1,
		memory:    memory{inputs: len(inputs), outputs: len(outputs), capacity: config.Memory, latest: config.HalfLife > 0},
		predicted: make([]float64, len(outputs)),
	}
	if config.HalfLife > 0 {
		n.fade = math.Exp2(-1 / config.HalfLife)
	}
	if err := n.startCriteria(); err != nil {
		return nil, err
	}
	return n, nil
}

func (n *Net) terms() int { return n.config.terms(len(n.inputs)) }

func (n *Net) rules() []rule {
	if n == nil || n.model == nil {
		return nil
	}
	return n.model.rules
}

// Rules returns the number of rules.
func (n *Net) Rules() int { return len(n.rules()) }

// Samples returns the number of samples learned.
func (n *Net) Samples() int {
	if n == nil {
		return 0
	}
	return n.samples
}

// Centres returns each rule's centre, in the data's units.
func (n *Net) Centres() [][]float64 {
	var centres [][]float64
	for _, r := range n.rules() {
		centres = append(centres, slices.Clone(r.centre))
	}
	return centres
}

// Widths returns each rule's width, in the units that [Config] describes.
func (n *Net) Widths() []float64 {
	var widths []float64
	for _, r := range n.rules() {
		widths = append(widths, r.width)
	}
	return widths
}

// Predict returns the outputs for one row of inputs. Before the first sample
// the error is [fuzzy.ErrNoRules].
func (n *Net) Predict(x []float64) ([]float64, error) {
	if n.Rules() == 0 {
		return nil, fuzzy.ErrNoRules
	}
	y, err := n.model.system.Predict(x)
	if err != nil {
		return nil, fmt.Errorf("dfnn: %w", err)
	}
	return y, nil
}

// PredictAll returns a row of outputs for each row of the set.
func (n *Net) PredictAll(set data.Set) ([][]float64, error) { return n.System().PredictAll(set) }

// Score measures the network's predictions against the targets of the set.
func (n *Net) Score(set data.Set) (data.Metrics, error) { return n.System().Score(set) }

// String lists the rules in words.
func (n *Net) String() string { return n.System().String() }

// HTML is String as an HTML table.
func (n *Net) HTML() string { return n.System().HTML() }
