package dfnn

import (
	"fmt"
	"math"

	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
	"github.com/fnnlab/fnnlab/fnnlib/internal/words"
)

// System returns the rules as they are now, in the data's own names and units.
// It predicts exactly as the network does, and is nil before the first sample.
func (n *Net) System() *fuzzy.System {
	if n.Rules() == 0 {
		return nil
	}
	d := fuzzy.Definition{Name: "D-FNN", Rules: make([]fuzzy.Rule, n.Rules())}
	for i, name := range n.inputs {
		v := n.variable(name, i)
		var centres []float64
		for _, r := range n.rules() {
			// An input that has never varied gets no sets.
			if width := n.model.setWidth(r, i); !math.IsInf(width, 1) {
				v.Sets = append(v.Sets, fuzzy.Gaussian("", r.centre[i], width))
				centres = append(centres, r.centre[i])
			}
		}
		names := words.ForCentres(centres, v.Min, v.Max)
		if len(centres) > 0 && n.config.hasTrend(n.rules()) {
			names = append([]string{"any"}, words.ForCentres(centres[1:], v.Min, v.Max)...)
		}
		for j, word := range names {
			v.Sets[j].Name = word
			d.Rules[j].If = append(d.Rules[j].If, fuzzy.Is(name, word))
		}
		d.Inputs = append(d.Inputs, v)
	}
	for k, name := range n.outputs {
		v := n.variable(name, len(n.inputs)+k)
		for j := range d.Rules {
			terms := n.model.system.Consequent(j, k)
			set := fuzzy.Linear(fmt.Sprint("rule", j+1), terms[0], terms[1:]...)
			if n.config.Constant {
				set = fuzzy.Constant(set.Name, terms[0])
			}
			v.Sets = append(v.Sets, set)
			d.Rules[j].Then = append(d.Rules[j].Then, fuzzy.Is(name, set.Name))
		}
		d.Outputs = append(d.Outputs, v)
	}
	system, err := fuzzy.New(d)
	if err != nil {
		panic("dfnn: learning let an invalid model through: " + err.Error())
	}
	return system
}

func (n *Net) variable(name string, column int) fuzzy.Variable {
	c := n.summary.columns[column]
	return fuzzy.Variable{Name: name, Min: c.min, Max: c.max}
}
