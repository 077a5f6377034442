package fuzzy

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/internal/display"
	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

// Explanation is every step from one row of inputs to its outputs.
type Explanation struct {
	Inputs  []float64
	Outputs []Outcome
	Rules   []Firing // of every rule, in order

	system *System
}

// Outcome is one output of an [Explanation].
type Outcome struct {
	Name  string
	Value float64
	// NoRuleFired says that Value is only the middle of the range.
	NoRuleFired bool
	// Points and Merged are a Mamdani output's aggregated set.
	Points, Merged []float64
}

// Firing is what one rule did.
type Firing struct {
	Degrees []float64 // of each condition, in the order of Rule.If
	// Strength is the degrees, joined, times the rule's weight. Far from every
	// rule it may underflow to 0 while the rule still has a share.
	Strength float64
	Effects  []Effect // on each output
}

// Effect is a rule's part in one output.
type Effect struct {
	// Share is its part of the total strength or, for Mamdani, of the merged
	// set's area. The shares of an output sum to 1 if any rule fired.
	Share float64
	// Value is its consequent or, for Mamdani, the centroid of its part of the area.
	Value float64
	// Added is its term in the sum that is the output: Share × Value, or Strength ×
	// Value for WeightedSum. A bisector or a maximum is no such sum, and Added is 0.
	Added float64
	// Implied is a Mamdani rule's set, cut or scaled, at the Outcome's Points; nil if it did not fire.
	Implied []float64
}

// Explain shows which rules fire for one row of inputs, how strongly, and what
// each adds to the outputs. That no rule fired is part of the result, not an error.
func (s *System) Explain(x []float64) (Explanation, error) {
	y, err := s.Predict(x)
	if err != nil && !errors.Is(err, ErrNoRuleFired) {
		return Explanation{}, err
	}
	e := Explanation{Inputs: slices.Clone(x), Rules: make([]Firing, len(s.rules)), system: s}
	for j, rule := range s.rules {
		e.Rules[j].Effects = make([]Effect, len(y))
		for _, t := range rule.conditions {
			l := t.literal()
			e.Rules[j].Degrees = append(e.Rules[j].Degrees, l.degree(x[t.variable]))
		}
	}
	w := s.newWorkspace()
	s.premises.fire(w, x)
	for _, f := range w.fired {
		e.Rules[f.rule].Strength = f.strength
	}
	for k, name := range s.outputs {
		_, list := s.output(w, k, x)
		if s.gaussian != nil && len(w.faint) > 0 {
			list = s.gaussianShares(w, x) // it ranks rules even where their exponents overflow
		}
		c := &s.conclusions[k]
		list = slices.DeleteFunc(slices.Clone(list), func(f fired) bool { return c.ofRule[f.rule] < 0 })
		e.Outputs = append(e.Outputs, Outcome{Name: name, Value: y[k], NoRuleFired: len(list) == 0})
		if c.points == nil {
			e.shareStrength(k, list)
		} else {
			e.Outputs[k].Points, e.Outputs[k].Merged = slices.Clone(c.points[:Samples]), slices.Clone(w.merged[:Samples])
			e.shareArea(k, list)
		}
	}
	return e, nil
}

func (s *System) gaussianShares(w *workspace, x []float64) (list []fired) {
	s.gaussian.Fire(w.shares, x)
	for j, share := range w.shares {
		if share > 0 {
			list = append(list, fired{int32(j), share})
		}
	}
	return list
}

func (e Explanation) shareStrength(k int, list []fired) {
	c := &e.system.conclusions[k]
	for j, at := range c.ofRule {
		if at >= 0 {
			e.Rules[j].Effects[k].Value = lanes.Linear(c.consequents[at], e.Inputs)
		}
	}
	_, total := c.average(list, e.Inputs)
	for _, f := range list {
		effect := &e.Rules[f.rule].Effects[k]
		effect.Share = f.strength / total
		if effect.Added = effect.Share * effect.Value; c.defuzzifier == WeightedSum {
			effect.Added = f.strength * effect.Value
		}
	}
}

// shareArea gives the merged set's height at each point to the rules that reach
// it under Max, and otherwise to all in proportion.
func (e Explanation) shareArea(k int, list []fired) {
	c, merged := &e.system.conclusions[k], e.Outputs[k].Merged
	claim := func(implied []float64, i int) float64 {
		if c.aggregation == Max && implied[i] < merged[i] {
			return 0
		}
		return implied[i]
	}
	var claims [Samples]float64
	for _, f := range list {
		implied := make([]float64, Samples)
		for i, degree := range c.curves[c.ofRule[f.rule]].degrees[:Samples] {
			implied[i] = c.implication.Apply(f.strength, degree)
			claims[i] += claim(implied, i)
		}
		e.Rules[f.rule].Effects[k].Implied = implied
	}
	total := 0.0
	for _, height := range merged {
		total += height
	}
	for _, f := range list {
		effect, moment := &e.Rules[f.rule].Effects[k], 0.0
		for i, x := range c.points[:Samples] {
			if own := claim(effect.Implied, i); own > 0 {
				part := merged[i] / total * (own / claims[i])
				effect.Share, moment = effect.Share+part, moment+part*x
			}
		}
		if effect.Share > 0 {
			effect.Value = moment / effect.Share
		}
		if c.defuzzifier == Centroid {
			effect.Added = moment
		}
	}
}

// Fired returns the places in Rules of those that fired, the strongest first.
func (e Explanation) Fired() []int {
	var list []int
	shares := make([]float64, len(e.Rules))
	for j, rule := range e.Rules {
		for _, effect := range rule.Effects {
			shares[j] += effect.Share
		}
		if rule.Strength > 0 || shares[j] > 0 {
			list = append(list, j)
		}
	}
	slices.SortStableFunc(list, func(a, b int) int {
		return cmp.Or(cmp.Compare(e.Rules[b].Strength, e.Rules[a].Strength), cmp.Compare(shares[b], shares[a]))
	})
	return list
}

// String lists the rules that fired, the strongest first. Past 50, the middle is left out.
func (e Explanation) String() string { return e.table().String() }

// HTML is String as an HTML table.
func (e Explanation) HTML() string { return e.table().HTML() }

func (e Explanation) table() data.Table {
	s := e.system
	if err := s.Err(); err != nil {
		return data.Table{Title: err.Error()}
	}
	title := join(len(e.Inputs), func(i int) string { return s.inputs[i] + " = " + display.Number(e.Inputs[i]) }, ", ") +
		" gives " + join(len(e.Outputs), func(k int) string { return e.Outputs[k].String() }, ", ")
	isSum := slices.Contains([]Defuzzifier{Centroid, WeightedAverage, WeightedSum}, s.definition.Defuzzifier)
	header := []string{"rule", "", "degrees", "strength"}
	for _, name := range s.outputs {
		if header = append(header, "share of "+name); isSum {
			header = append(header, "value", "adds")
		}
	}
	list := e.Fired()
	if len(list) == 0 {
		return data.Table{Title: title}
	}
	return data.Table{Title: title, Header: header, Rows: display.Abridge(len(list), shownRules, func(i int) []string {
		j := list[i]
		rule := e.Rules[j]
		degrees := join(len(rule.Degrees), func(i int) string { return strconv.FormatFloat(rule.Degrees[i], 'g', 3, 64) }, ", ")
		row := []string{strconv.Itoa(j + 1), s.definition.Rules[j].String(), degrees, display.Number(rule.Strength)}
		for _, effect := range rule.Effects {
			row = append(row, display.Number(effect.Share))
			if isSum && effect.Share > 0 {
				row = append(row, display.Number(effect.Value), display.Number(effect.Added))
			} else if isSum {
				row = append(row, "", "0")
			}
		}
		return row
	})}
}

// String returns "u = 0.5", and says so if no rule fired.
func (o Outcome) String() string {
	value := o.Value
	if len(o.Points) > 0 && math.Abs(value) < 1e-14*(o.Points[len(o.Points)-1]-o.Points[0]) {
		value = 0 // what rounding leaves of a symmetric set's centroid
	}
	if o.NoRuleFired {
		return o.Name + " = " + display.Number(value) + " (no rule fired: the middle of its range)"
	}
	return o.Name + " = " + display.Number(value)
}
