package petri

import (
	"slices"

	"github.com/fnnlab/fnnlab/fnnlib/data"
)

// copyTransition gives transition t the values of one with the same inputs in another net.
func (n *Net) copyTransition(t int, from *Net, source int) {
	weights, confidences, thresholds := n.split(n.theta)
	w, c, l := from.split(from.theta)
	copy(weights[n.nodes[t].firstArc:][:len(n.nodes[t].inputs)], w[from.nodes[source].firstArc:])
	confidences[t], thresholds[t] = c[source], l[source]
}

// cone marks the place and the concluded places that it depends on.
func (g *graph) cone(place int) []bool {
	in := make([]bool, len(g.places))
	in[place] = true
	for _, p := range slices.Backward(g.order) {
		for _, t := range g.senders[p] {
			for _, q := range g.nodes[t].inputs {
				in[q] = in[q] || in[p] && len(g.senders[q]) > 0
			}
		}
	}
	return in
}

// part cuts out the transitions that conclude the free places, each of which must
// lead to a free output. The marks of the other places, by row, become inputs.
// origins holds each transition's index in the whole net.
func (p problem) part(free []bool, marks [][]float64) (part problem, origins []int, err error) {
	n := p.net
	var transitions []Transition
	for t := range n.nodes {
		if slices.ContainsFunc(n.nodes[t].outputs, func(p int) bool { return free[p] }) {
			transition := n.transition(t)
			transition.Outputs = slices.DeleteFunc(transition.Outputs, func(name string) bool { return !free[n.index[name]] })
			transitions, origins = append(transitions, transition), append(origins, t)
		}
	}
	sub, err := build(transitions, n.enabling, transitionName)
	if err != nil {
		return part, nil, err
	}
	set := data.Set{X: data.NewRows(len(p.set.X), len(sub.inputs)), Y: data.NewRows(len(p.set.X), len(sub.outputs))}
	var inputs, outputs []int
	for _, name := range sub.Inputs() {
		inputs = append(inputs, n.index[name])
	}
	for _, name := range sub.Outputs() {
		outputs = append(outputs, slices.Index(n.outputs, n.index[name]))
	}
	for row := range p.set.X {
		for i, place := range inputs {
			set.X[row][i] = marks[row][place]
		}
		for i, o := range outputs {
			set.Y[row][i] = p.set.Y[row][o]
		}
	}
	return problem{p.ctx, sub, set}, origins, nil
}
