package plots

import (
	"fmt"
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/fnnlab/fnnlab/fnnlib/petri"
	"github.com/fnnlab/fnnlab/plots/internal/layered"
	"github.com/fnnlab/fnnlab/plots/internal/typeset"
)

// Sizes in a Petri net's picture, in points.
const (
	placeRadius         = 14
	barWidth, barHeight = 5, 26
	barNameRise         = barHeight/2 + 7
	noteSize            = 7.5
	columnWidth         = 72
	nameWidth           = 96 // past which a name is wrapped
	waypointHeight      = 12
)

// mostPetriArcs is already more than a reader can follow.
const mostPetriArcs = 1000

// petriLayout is where the parts of a net stand: places in the even columns,
// and transitions in the odd ones.
type petriLayout struct {
	places      []petriPlace
	transitions []petriBar
	size        vg.Point
	margin      vg.Length // to the first column
}

type petriPlace struct {
	name, label string
	*layered.Node
}

type petriBar struct {
	petri.Transition
	*layered.Node
	in, out [][]*layered.Node // the route of each arc
}

func petriText(size vg.Length) text.Style {
	return text.Style{Font: sans(size), XAlign: text.XCenter, YAlign: text.YCenter, Handler: plainText()}
}

func layOutPetri(net *petri.Net) (*petriLayout, error) {
	transitions, arcs := net.Transitions(), 0
	for _, t := range transitions {
		arcs += len(t.Inputs) + len(t.Outputs)
	}
	if arcs > mostPetriArcs {
		return nil, fmt.Errorf("%d arcs are past the limit of %d", arcs, mostPetriArcs)
	}
	barColumns, placeColumns, err := petriColumns(net, transitions)
	if err != nil {
		return nil, err
	}
	var graph layered.Graph
	l, nodes, style, last := &petriLayout{margin: placeRadius + 2}, map[string]*layered.Node{}, petriText(9), 0
	for _, name := range net.Places() {
		label := typeset.Wrap(style, name, nameWidth)
		nodes[name] = graph.Add(placeColumns[name], 2*placeRadius+4+2*float64(style.Height(label)))
		l.places = append(l.places, petriPlace{name, label, nodes[name]})
		l.margin, last = max(l.margin, style.Width(label)/2), max(last, placeColumns[name])
	}
	for i, t := range transitions {
		bar := petriBar{Transition: t, Node: graph.Add(barColumns[i], barHeight+36)}
		for _, arc := range t.Inputs {
			bar.in = append(bar.in, graph.Connect(nodes[arc.Place], bar.Node, waypointHeight))
		}
		for _, name := range t.Outputs {
			bar.out = append(bar.out, graph.Connect(bar.Node, nodes[name], waypointHeight))
		}
		l.transitions = append(l.transitions, bar)
	}
	l.size = vg.Point{X: 2*l.margin + vg.Length(last)*columnWidth, Y: vg.Length(graph.Arrange())}
	return l, nil
}

// petriColumns puts each transition in the column of its step, a concluded place
// after its last sender, and an input just before its first reader.
func petriColumns(net *petri.Net, transitions []petri.Transition) (bars []int, places map[string]int, err error) {
	inputs := map[string]float64{}
	places = map[string]int{}
	for _, name := range net.Inputs() {
		inputs[name], places[name] = 0, math.MaxInt
	}
	trace, err := net.Reason(inputs) // the steps are the same for any marks
	if err != nil {
		return nil, nil, err
	}
	bars = make([]int, len(transitions))
	for _, firing := range trace.Firings() {
		column, t := 2*firing.Step-1, transitions[firing.Transition]
		bars[firing.Transition] = column
		for _, arc := range t.Inputs {
			places[arc.Place] = min(places[arc.Place], column-1)
		}
		for _, name := range t.Outputs {
			places[name] = column + 1
		}
	}
	return bars, places, nil
}

func (l *petriLayout) at(n *layered.Node) vg.Point {
	return vg.Point{X: l.margin + vg.Length(n.Column)*columnWidth, Y: l.size.Y - vg.Length(n.Y)}
}
