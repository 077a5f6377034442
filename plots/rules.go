package plots

import (
	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
	"github.com/fnnlab/fnnlab/plots/internal/rulebase"
)

// RuleTable shows the rules as a table, tinted by what they conclude. Rules on
// a grid of two inputs make a matrix for each output; others, a row each.
func RuleTable(model fuzzy.Model) *Figure {
	const kind = "rule table"
	d, err := definitionOf(model)
	if err != nil {
		return newFigure(kind).fail("RuleTable: %w", err)
	}
	return chalkFigure(kind, rulebase.Table(d))
}

// RuleViewer shows inference for one row of inputs, as MATLAB's rule viewer
// does: a row for each rule, with how far its conditions hold and what it
// concludes, and below them the outputs. Past 16 rules it shows the 12 strongest.
func RuleViewer(model fuzzy.Model, x []float64) *Figure {
	const kind = "rule viewer"
	d, e, err := explanationOf(model, x)
	if err != nil {
		return newFigure(kind).fail("RuleViewer: %w", err)
	}
	return chalkFigure(kind, rulebase.Viewer(d, e, outlineOfSet))
}

// Network shows the model as a layered network: inputs, sets, rules, and outputs.
// Linear consequents add the layers that normalise the strengths and weight them,
// and a bus that brings them the inputs.
// Past 27 nodes, the middle of a layer is left out.
func Network(model fuzzy.Model) *Figure {
	d, err := definitionOf(model)
	if err != nil {
		return newFigure("network").fail("Network: %w", err)
	}
	return chalkFigure("network", rulebase.Network(d, nil, outlineOfSet))
}

// NetworkAt is [Network] with the value of every node for one row of inputs.
func NetworkAt(model fuzzy.Model, x []float64) *Figure {
	d, e, err := explanationOf(model, x)
	if err != nil {
		return newFigure("network").fail("NetworkAt: %w", err)
	}
	return chalkFigure("network", rulebase.Network(d, &e, outlineOfSet))
}

func explanationOf(model fuzzy.Model, x []float64) (fuzzy.Definition, fuzzy.Explanation, error) {
	d, err := definitionOf(model)
	if err != nil {
		return d, fuzzy.Explanation{}, err
	}
	e, err := model.System().Explain(x)
	return d, e, err
}

// outlineOfSet is coarse, for a picture a few lines of text high.
func outlineOfSet(set fuzzy.Set, low, high float64) (x, y []float64) {
	return sampleSet(set, low, high, 9, 8e-3)
}
