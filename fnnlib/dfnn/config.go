package dfnn

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/fnnlab/fnnlab/fnnlib/data"
)

// Limits of a network's size. Learning stops with an error before it passes them.
const (
	// RuleLimit is the most rules.
	RuleLimit = 1000
	// ParameterLimit is the most consequent parameters per output: rules ×
	// (inputs + 1) in the TSK model.
	ParameterLimit = 16384
	// InputLimit is the most inputs.
	InputLimit = 200
	// OutputLimit is the most outputs.
	OutputLimit = 200
	// ValueLimit is the largest magnitude of a training value or a width, so that
	// sums of squares cannot overflow.
	ValueLimit = 1e100
)

// Config holds the settings. The zero Config suits real, noisy data in any units.
//
// Unless AsPublished is set, each field left zero takes the default given below,
// whatever the other fields are, and distances and widths are counted in
// standard deviations (the root mean square over the inputs).
type Config struct {
	// AsPublished selects the paper's algorithm exactly, as the presets do:
	// distances in the data's own units, plain least squares over every sample,
	// and no setting chosen for you. A zero then means zero or, for MaxRules,
	// MaxWidth and Memory, no bound.
	AsPublished bool
	// Constant selects the S model, whose rules conclude a constant, in place of
	// the TSK model, whose rules conclude a linear function of the inputs.
	Constant bool

	// Sample i is far from the rules if its distance exceeds
	// kd = max(MaxDistance·DistanceDecay^(i-1), MinDistance).
	MaxDistance   float64 // dmax; default 1
	MinDistance   float64 // dmin; default 0.2
	DistanceDecay float64 // γ; default 0.97

	// Its error is too large if it exceeds ke = max(MaxError·ErrorDecay^(i-1), MinError).
	MaxError   float64 // emax; default 0
	MinError   float64 // emin; by default it follows the noise
	ErrorDecay float64 // β; default 0.95

	// FirstWidth is σ0, the first rule's width. At 10 or more, the default, that
	// rule holds the linear trend, to which predictions return away from the data.
	// With Constant, a HalfLife or a MaxWidth below 10, the default is 1.
	FirstWidth float64

	Overlap         float64 // k, a new rule's width over its distance; default 1.4
	Widening        float64 // kw, the factor that widens a rule; default 1.2
	MinSignificance float64 // kerr, see RuleState; default 0.003

	// MaxRules bounds the rules; default 16, or fewer past 15 inputs. At the bound
	// a new rule must replace a weaker one or, with AsPublished, Grow is not asked.
	MaxRules int
	// MaxWidth bounds the widths; default FirstWidth, and at least 4.
	MaxWidth float64
	// Memory is how many samples are kept for refitting after the rules change:
	// an even draw from all so far or, with a HalfLife, the latest. Default 4096,
	// or ten half-lives if that is less.
	Memory int
	// HalfLife makes the network forget, to follow a drifting plant: a sample
	// counts half after this many more. Zero forgets nothing. Not for AsPublished.
	HalfLife float64

	// The hooks replace single decisions; nil is the paper's rule. For each
	// sample after the first they are asked in this order.

	// ErrorLimit returns ke. Step.ErrorLimit holds the usual value.
	ErrorLimit func(Step) float64
	// DistanceLimit returns kd. Step.DistanceLimit holds the usual value.
	DistanceLimit func(Step) float64
	// Grow says whether to add a rule at the sample. The paper's rule is
	// s.Error > s.ErrorLimit && s.Distance > s.DistanceLimit.
	Grow func(Step) bool
	// Widen, asked when no rule is added, says whether to widen the nearest rule.
	// The paper's rule is s.Error > s.ErrorLimit. Unless AsPublished, a widening
	// that does not improve the model is undone.
	Widen func(Step) bool
	// Width returns a new rule's width, the first rule's too. Step.Width holds
	// the usual value.
	Width func(Step) float64
	// Prune, asked of each rule after one is added, says whether to remove it.
	// The paper's rule is r.Significance < r.SignificanceLimit. With AsPublished
	// all such rules go, unless that is every rule; otherwise only the least
	// significant of them does.
	Prune func(RuleState) bool

	// Criteria, such as a script from package criteria, supply any of the hooks
	// above that are nil, with fresh state for each network.
	Criteria Criteria

	// Progress, if set, is told of each sample once it is learned.
	Progress func(data.Progress)
}

const (
	defaultRules = 16
	// defaultParameters lowers the default MaxRules for many inputs, since a refit
	// costs the square of the parameters.
	defaultParameters = 256
	defaultMemory     = 4096
	// halfLivesKept is the age past which a sample no longer counts.
	halfLivesKept = 10
)

// withDefaults returns the settings that learning uses, for consequents of so many terms.
func (c Config) withDefaults(terms int) Config {
	if c.AsPublished {
		c.MaxWidth = cmp.Or(c.MaxWidth, ValueLimit)
		c.Memory = cmp.Or(c.Memory, math.MaxInt)
		return c
	}
	// A default gives way to a bound that the user set.
	c.MaxDistance = cmp.Or(c.MaxDistance, max(1, c.MinDistance))
	c.MinDistance = cmp.Or(c.MinDistance, min(0.2, c.MaxDistance))
	c.DistanceDecay = cmp.Or(c.DistanceDecay, 0.97)
	c.MaxError = cmp.Or(c.MaxError, c.MinError)
	c.ErrorDecay = cmp.Or(c.ErrorDecay, 0.95)
	if widest := cmp.Or(c.MaxWidth, trendWidth); widest >= trendWidth && !c.Constant && c.HalfLife == 0 {
		c.FirstWidth = cmp.Or(c.FirstWidth, widest)
	}
	c.MaxWidth = cmp.Or(c.MaxWidth, max(4, c.FirstWidth))
	c.FirstWidth = cmp.Or(c.FirstWidth, min(1, c.MaxWidth))
	c.Overlap = cmp.Or(c.Overlap, 1.4)
	c.Widening = cmp.Or(c.Widening, 1.2)
	c.MinSignificance = cmp.Or(c.MinSignificance, 0.003)
	c.MaxRules = cmp.Or(c.MaxRules, min(defaultRules, max(2, defaultParameters/terms)))
	c.Memory = cmp.Or(c.Memory, int(min(defaultMemory, math.Ceil(c.horizon()))))
	return c
}

// horizon returns how many of the latest samples still count.
func (c *Config) horizon() float64 {
	if c.HalfLife >= 1 {
		return halfLivesKept * c.HalfLife
	}
	return math.Inf(1)
}

// terms returns the number of parameters in one consequent.
func (c *Config) terms(inputs int) int {
	if c.Constant {
		return 1
	}
	return 1 + inputs
}

// checkRanges names the first field that is impossible in itself.
func (c Config) checkRanges() error {
	for _, field := range []struct {
		name        string
		value, most float64
		needed      bool // zero will not do
	}{
		{"MaxDistance", c.MaxDistance, ValueLimit, false},
		{"MinDistance", c.MinDistance, ValueLimit, false},
		{"DistanceDecay", c.DistanceDecay, 1, false},
		{"MaxError", c.MaxError, ValueLimit, false},
		{"MinError", c.MinError, ValueLimit, false},
		{"ErrorDecay", c.ErrorDecay, 1, false},
		{"FirstWidth", c.FirstWidth, ValueLimit, true},
		{"Overlap", c.Overlap, ValueLimit, true},
		{"Widening", c.Widening, ValueLimit, true},
		{"MinSignificance", c.MinSignificance, ValueLimit, false},
		{"MaxRules", float64(c.MaxRules), RuleLimit, false},
		{"MaxWidth", c.MaxWidth, ValueLimit, false},
		{"Memory", float64(c.Memory), ValueLimit, false},
		{"HalfLife", c.HalfLife, ValueLimit, false},
	} {
		if math.IsNaN(field.value) || field.value < 0 || field.value > field.most {
			return fmt.Errorf("dfnn: Config.%s is %v, want 0 to %v", field.name, field.value, field.most)
		}
		if c.AsPublished && field.needed && field.value == 0 {
			return fmt.Errorf("dfnn: Config.%s must be set with AsPublished; start from a preset", field.name)
		}
	}
	return nil
}

// checkRelations names settings that contradict each other, once the defaults are in.
func (c Config) checkRelations() error {
	switch {
	case c.MinDistance > c.MaxDistance:
		return fmt.Errorf("dfnn: Config.MinDistance is %v, above MaxDistance %v", c.MinDistance, c.MaxDistance)
	case c.MinError > c.MaxError:
		return fmt.Errorf("dfnn: Config.MinError is %v, above MaxError %v", c.MinError, c.MaxError)
	case c.FirstWidth > c.MaxWidth:
		return fmt.Errorf("dfnn: Config.FirstWidth is %v, above MaxWidth %v", c.FirstWidth, c.MaxWidth)
	case c.Widening < 1:
		return fmt.Errorf("dfnn: Config.Widening is %v, want 1 or more", c.Widening)
	case c.HalfLife > 0 && c.HalfLife < 1:
		return fmt.Errorf("dfnn: Config.HalfLife is %v, want a number of samples, 1 or more", c.HalfLife)
	case c.HalfLife > 0 && c.AsPublished:
		return errors.New("dfnn: Config.HalfLife cannot be used with AsPublished: plain least squares diverges when it forgets")
	}
	return nil
}
