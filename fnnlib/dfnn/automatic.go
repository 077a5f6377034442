package dfnn

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/data"
)

// tie is the relative difference below which two figures count as equal, so
// that rounding, and with it the choice of units, decides nothing.
const tie = 1e-7

// stale reports whether the model's units and prior are due for renewal.
func (n *Net) stale() bool {
	since := n.model.units.since
	wait := float64(since) / 4
	if n.config.HalfLife > 0 {
		wait = min(wait, n.config.HalfLife) // the penalties fade with the samples
	} else if since > n.memory.capacity {
		wait = math.Inf(1) // a refit would now lose samples
	}
	return float64(n.samples+1-since) >= wait || n.model.units.outgrown(&n.nextSummary)
}

// changeIfBetter weighs changed rules against the present ones, by their evidence.
func (n *Net) changeIfBetter(ctx context.Context, action data.Action, rules []rule, next sample) (*model, data.Action, error) {
	if n.model == nil {
		m, err := n.refit(ctx, rules, standardUnits(&n.nextSummary, len(n.inputs)), newPrior(n.terms()), next)
		return m, action, err
	}
	unchanged, rival, err := n.baseline(ctx, next)
	if err != nil || action == data.Fit {
		return unchanged, action, err
	}
	changed, err := n.refit(ctx, rules, rival.units, rival.prior, next)
	if err != nil {
		return nil, "", err
	}
	gain := changed.evidence() - rival.evidence()
	switch {
	case action == data.Grow:
		return n.pruneWeakest(ctx, changed, unchanged, gain, next)
	case gain > tie:
		return changed, action, nil
	default:
		return unchanged, data.Fit, nil
	}
}

// baseline returns what act should return if the rules stay, and those rules
// fitted to the very samples that a refit would use.
func (n *Net) baseline(ctx context.Context, next sample) (unchanged, rival *model, err error) {
	m := n.model
	switch {
	case n.stale():
		rival, err = n.refit(ctx, m.rules, standardUnits(&n.nextSummary, len(n.inputs)), m.prior, next)
		return rival, rival, err
	case n.samples > n.memory.len():
		rival, err = n.refit(ctx, m.rules, m.units, m.prior, next)
		return nil, rival, err
	default:
		rival = m.clone()
		rival.update(next, n.fade)
		return rival, rival, nil
	}
}

// pruneWeakest removes at most one rule from grown, whose newest rule gained
// gain over unchanged. Two rules that stand in for each other both look
// insignificant, but only one can go.
func (n *Net) pruneWeakest(ctx context.Context, grown, unchanged *model, gain float64, next sample) (*model, data.Action, error) {
	without := func(j int) (*model, error) {
		return n.refit(ctx, slices.Delete(slices.Clone(grown.rules), j, j+1), grown.units, grown.prior, next)
	}
	// Of the old rules, only the one that looks weakest is worth a refit to be sure.
	significance, newest := grown.gains(&n.inverse), len(grown.rules)-1
	trend := n.config.hasTrend(grown.rules)
	if trend {
		significance[0] = math.Inf(1)
	}
	least := floats.Min(significance[:newest])
	weakest := slices.IndexFunc(significance, func(s float64) bool { return s <= least+tie })
	swapped, err := without(weakest)
	if err != nil {
		return nil, "", err
	}
	loss := grown.evidence() - swapped.evidence()
	for j := range newest {
		significance[j] = max(significance[j], loss)
	}
	significance[weakest], significance[newest] = loss, gain
	if trend {
		floats.AddConst(-choiceCharge/float64(newest*newest)/grown.weight, significance)
		significance[0] = trendSignificance
	}

	unwanted, err := n.askPrune(ctx, grown, significance)
	if err != nil {
		return nil, "", err
	}
	if !slices.Contains(unwanted, true) {
		if len(grown.rules) <= n.config.MaxRules {
			return grown, data.Grow, nil
		}
		unwanted[weakest], unwanted[newest] = true, true
	}
	drop := -1
	consider := func(j int) {
		if unwanted[j] && (drop < 0 || significance[j] < significance[drop]-tie) {
			drop = j
		}
	}
	consider(newest)
	consider(weakest)
	for j := range newest {
		consider(j)
	}
	switch drop {
	case newest:
		return unchanged, data.GrowPrune, nil
	case weakest:
		return swapped, data.GrowPrune, nil
	default:
		m, err := without(drop)
		return m, data.GrowPrune, err
	}
}

// alarm is the default error limit: the RMSE, times a factor that is steered so
// that about alarmBudget/i of the samples around the i-th exceed it. Whatever
// the noise, refits then grow only as the logarithm of the stream's length.
type alarm struct{ logFactor float64 }

const (
	alarmBudget = 50
	alarmStep   = 0.1
	// leastAlarm is an error, in standard deviations, too small to need another rule.
	leastAlarm = 1e-6
)

func (a *alarm) limit(m *model) float64 {
	sum := 0.0
	for k := range m.weights {
		sum += m.meanSquare(k)
	}
	typical := max(math.Sqrt(sum), leastAlarm)
	if len(m.weights) == 1 {
		typical *= m.units.outputs[0].size
	}
	return typical * math.Exp(a.logFactor)
}

// record takes note of whether a sample exceeded the limit.
func (a *alarm) record(exceeded bool, samples float64) {
	a.logFactor -= alarmStep * min(alarmBudget/samples, 1)
	if exceeded {
		a.logFactor += alarmStep
	}
	a.logFactor = max(a.logFactor, 0)
}
