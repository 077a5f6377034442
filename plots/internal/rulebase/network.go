package rulebase

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
	"github.com/fnnlab/fnnlab/plots/internal/chalk"
)

// neuron is one node of the diagram.
type neuron struct {
	symbol   string  // inside it
	name     string  // beside it
	value    string  // at the given input, if there is one
	activity float64 // from 0 to 1
	boxed    bool    // it is a box that holds its symbol, not a disc
	linear   bool    // it is a consequent that reads the inputs
	set      *mention
	of       fuzzy.Variable // the set's

	sources   []source
	at        chalk.Point
	halfWidth float64 // 0 unless it is shown
}

type source struct {
	*neuron
	not bool
}

type layer struct {
	title   string
	neurons []*neuron
	shown   []*neuron // nil for the gap
}

func (l *layer) add(n neuron) *neuron {
	l.neurons = append(l.neurons, &n)
	return &n
}

// wire builds the layers. The explanation may be nil.
func wire(d fuzzy.Definition, e *fuzzy.Explanation) []*layer {
	inputs, sets, rules := &layer{title: "inputs"}, &layer{title: "sets"}, &layer{title: "rules"}
	byName := make(map[fuzzy.Clause]*neuron)
	for i, v := range d.Inputs {
		input := inputs.add(neuron{name: chalk.Name(v.Name)})
		if e != nil {
			input.name += " = " + chalk.Number(e.Inputs[i])
		}
		for _, set := range v.Sets {
			n := sets.add(neuron{name: chalk.Name(set.Name), set: &mention{Set: set}, of: v, sources: []source{{neuron: input}}})
			if byName[fuzzy.Is(v.Name, set.Name)] = n; e != nil {
				n.carry(set.Degree(e.Inputs[i]))
			}
		}
	}
	symbols := map[fuzzy.Operator]string{fuzzy.Product: "Π", fuzzy.Min: "min", fuzzy.Max: "max", fuzzy.ProbOr: "or", fuzzy.Sum: "Σ"}
	for j, rule := range d.Rules {
		n := rules.add(neuron{symbol: symbols[d.And]})
		if rule.Or {
			n.symbol = symbols[d.Or]
		}
		if rule.Weight != nil {
			n.name = "× " + chalk.Number(*rule.Weight)
		}
		for _, c := range rule.If {
			n.sources = append(n.sources, source{byName[fuzzy.Is(c.Variable, c.Set)], c.Not})
		}
		if e != nil {
			n.carry(e.Rules[j].Strength)
		}
	}
	layers := []*layer{inputs, sets, rules}
	isLinear := func(v fuzzy.Variable) bool {
		return slices.ContainsFunc(v.Sets, func(s fuzzy.Set) bool { return s.Shape == fuzzy.ShapeLinear })
	}
	if slices.ContainsFunc(d.Outputs, isLinear) && d.Defuzzifier == fuzzy.WeightedAverage {
		layers = append(layers, normalise(rules, e))
	}
	return append(layers, conclude(d, e, layers[len(layers)-1])...)
}

func (n *neuron) carry(degree float64) { n.activity, n.value = degree, fmt.Sprintf("%.3f", degree) }

func normalise(rules *layer, e *fuzzy.Explanation) *layer {
	shares := &layer{title: "normalised"}
	var all []source
	for _, rule := range rules.neurons {
		all = append(all, source{neuron: rule})
	}
	for j := range rules.neurons {
		if n := shares.add(neuron{symbol: "N", sources: all}); e != nil {
			n.carry(slices.MaxFunc(e.Rules[j].Effects, func(a, b fuzzy.Effect) int { return cmp.Compare(a.Share, b.Share) }).Share)
		}
	}
	return shares
}

// conclude returns the consequents or output sets, and the outputs.
func conclude(d fuzzy.Definition, e *fuzzy.Explanation, strengths *layer) []*layer {
	middle, outputs := &layer{title: "consequents"}, &layer{title: "outputs"}
	if d.Kind == fuzzy.Mamdani {
		middle.title = "output sets"
	} else if strengths.title == "rules" && d.Defuzzifier == fuzzy.WeightedAverage {
		middle.title, outputs.title = "weights", "weighted average"
	}
	for k, v := range d.Outputs {
		output := outputs.add(neuron{symbol: "Σ", name: chalk.Name(v.Name)})
		if e != nil {
			output.name = outputValue(v, e.Outputs[k].Value)
		}
		var shared []*neuron
		if d.Kind == fuzzy.Mamdani {
			output.symbol, outputs.title = "", string(d.Defuzzifier)
			for _, set := range v.Sets {
				shared = append(shared, middle.add(neuron{name: chalk.Name(set.Name), set: &mention{Set: set}, of: v}))
				output.sources = append(output.sources, source{neuron: shared[len(shared)-1]})
			}
		}
		places := make(map[string]int, len(v.Sets))
		for i, set := range v.Sets {
			places[set.Name] = i
		}
		for j, rule := range d.Rules {
			m, ok := findBy(rule.Then, v, func(set string) int { return places[set] })
			if !ok {
				continue
			}
			from := source{strengths.neurons[j], m.not}
			if shared != nil {
				n := shared[m.index]
				n.sources, n.activity = append(n.sources, from), max(n.activity, from.activity)
				continue
			}
			n := middle.add(neuron{symbol: m.conclusion(d.Inputs, " "), boxed: true, linear: m.Shape == fuzzy.ShapeLinear, sources: []source{from}})
			if output.sources = append(output.sources, source{neuron: n}); e != nil {
				if n.activity = e.Rules[j].Effects[k].Share; strings.Contains(n.symbol, " ") { // a formula
					n.symbol += " = " + chalk.Number(e.Rules[j].Effects[k].Value)
				}
			}
		}
	}
	return []*layer{middle, outputs}
}

const (
	neuronRadius = 8.5
	networkTop   = 20
)

// Network returns the layered diagram, with every node's value if there is an explanation.
func Network(d fuzzy.Definition, e *fuzzy.Explanation, sample Sampler) chalk.Diagram {
	const mostNeurons, wiring = 27, 50
	layers := wire(d.WithDefaults(), e)
	height := 90.0
	for _, l := range layers {
		for _, i := range abridge(len(l.neurons), mostNeurons) {
			if l.shown = append(l.shown, nil); i != gap {
				l.shown[len(l.shown)-1] = l.neurons[i]
			}
		}
		pitch := 22.0
		if len(l.neurons) > 0 && l.neurons[0].set != nil {
			pitch = 30 // their names go above them
		}
		height = max(height, pitch*float64(len(l.shown)))
	}
	x, centres := 0.0, make([]float64, len(layers))
	for i, l := range layers {
		half, names := neuronRadius, 0.0
		for _, n := range l.shown {
			switch {
			case n == nil:
			case n.boxed:
				half = max(half, small.Width(n.symbol)/2+4)
			case n.set != nil:
				half = max(half, 14, small.Width(n.name)/2-wiring/3)
			default:
				names = max(names, plain.Width(n.name)+4)
			}
		}
		if i == 0 {
			x += max(names, 8)
		}
		centres[i] = x + half
		for row, n := range l.shown {
			if n != nil {
				n.at, n.halfWidth = chalk.Pt(centres[i], networkTop+height*(float64(row)+0.5)/float64(len(l.shown))), half
			}
		}
		if x += 2*half + wiring; i == len(layers)-1 {
			x += max(names, plain.Width(l.title)/2) - wiring
		} else if e != nil {
			x += 12
		}
	}
	feed, bottom := newBus(layers[0], layers[len(layers)-2]), networkTop+height
	if feed != nil {
		bottom += busRoom
	}
	return chalk.Diagram{Width: x, Height: bottom, Draw: func(b chalk.Board) {
		for i, l := range layers {
			l.drawLinks(b, e != nil && i > 1)
		}
		if feed != nil {
			feed.draw(b, bottom-2)
		}
		for i, l := range layers {
			title := l.title
			if len(l.shown) < len(l.neurons) {
				title = fmt.Sprint(len(l.neurons), " ", title)
			}
			b.Text(chalk.Lettering{Size: 9, Color: chalk.Grey}, chalk.Pt(centres[i], 6), title)
			for _, n := range l.shown {
				if n == nil {
					b.Text(chalk.Lettering{Size: 12, Turn: math.Pi / 2}, chalk.Pt(centres[i]-3, networkTop+height/2), "…")
				} else {
					n.draw(b, sample, i == 0, i == len(layers)-1)
				}
			}
		}
	}}
}

// drawLinks draws those that lead into the layer, a negated one in red. If they
// carry values, the active ones are darker and lie on top.
func (l *layer) drawLinks(b chalk.Board, carrying bool) {
	type link struct {
		ends     []chalk.Point
		emphasis float64
		not      bool
	}
	var links []link
	for _, n := range l.shown {
		if n == nil {
			continue
		}
		for _, from := range n.sources {
			if from.halfWidth == 0 {
				continue
			}
			emphasis := 0.35
			if carrying {
				emphasis = math.Round(10*min(from.activity, 1)) / 10
			}
			if n.symbol == "N" && from.at.Y != n.at.Y {
				emphasis = -0.05 // it only adds to the denominator
			}
			ends := []chalk.Point{chalk.Pt(from.at.X+from.halfWidth, from.at.Y), chalk.Pt(n.at.X-n.halfWidth, n.at.Y)}
			links = append(links, link{ends, emphasis, from.not})
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(a.emphasis, b.emphasis) })
	for _, link := range links {
		ink := chalk.Tint(chalk.Ink, 0.2+0.8*link.emphasis)
		if link.not {
			ink = chalk.Red
		}
		b.Line(ink, 0.4+0.6*link.emphasis, link.ends...)
	}
}

func (n *neuron) draw(b chalk.Board, sample Sampler, first, last bool) {
	wash := chalk.Tint(chalk.Amber, 0.8*n.activity)
	box := chalk.Rectangle(n.at.X-n.halfWidth, n.at.Y-neuronRadius, 2*n.halfWidth, 2*neuronRadius)
	if n.boxed || n.set != nil {
		b.Fill(wash, box)
		b.Line(chalk.Ink, 0.7, box...)
	} else {
		b.Disc(wash, chalk.Ink, n.at, neuronRadius)
	}
	style := small
	if len([]rune(n.symbol)) == 1 && !n.boxed {
		style = plain
	}
	b.Text(style, n.at, n.symbol)
	switch {
	case n.set != nil:
		f := frame{x: box[0].X + 2, y: box[0].Y + 2, width: 2*n.halfWidth - 4, height: 2*neuronRadius - 4}.over(n.of.Min, n.of.Max)
		x, y := f.outline(*n.set, sample)
		b.Line(chalk.Blue, 0.9, f.curve(x, y, 2)...)
		b.Text(small, chalk.Pt(n.at.X, box[0].Y-5), n.name)
	case first:
		b.Text(aligned(plain, chalk.Right), chalk.Pt(box[0].X-4, n.at.Y), n.name)
	case last:
		b.Text(aligned(plain, chalk.Left), chalk.Pt(box[1].X+4, n.at.Y), n.name)
	default:
		b.Text(aligned(aside, chalk.Right), chalk.Pt(box[0].X, n.at.Y-8), n.name)
	}
	if n.value != "" {
		b.Fill(chalk.White, chalk.Rectangle(box[1].X+1.5, n.at.Y-10, 21, 8))
		b.Text(chalk.Lettering{Size: 7.5, Color: chalk.Blue, Align: chalk.Left}, chalk.Pt(box[1].X+2.5, n.at.Y-6), n.value)
	}
}
