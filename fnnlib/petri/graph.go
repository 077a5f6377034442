package petri

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fnnlab/fnnlab/fnnlib/internal/display"
)

// graph is the wiring of a net, without its numbers.
type graph struct {
	places          []string
	index           map[string]int
	nodes           []node
	arcs            int     // into transitions
	senders         [][]int // by place, the transitions that conclude it
	readers         [][]int // by place, the transitions that read it
	inputs, outputs []int
	order           []int // the concluded places, each after all that it depends on
	position        []int // by place, its index in order, or -1 for an input
	steps           int
}

// node is the wiring of a transition.
type node struct {
	inputs, outputs []int
	firstArc        int
	step            int // from 1: the first at which all its input marks are final
	lead            int // the first of its outputs in graph.order, where it is computed
}

func newGraph(transitions []Transition, where func(t int) string) (*graph, error) {
	g := &graph{index: make(map[string]int, len(transitions)), nodes: make([]node, len(transitions))}
	// link adds t to the list of a place, which it creates on first sight.
	link := func(lists *[][]int, name string, t int) (int, error) {
		p, known := g.index[name]
		if !known {
			if strings.TrimSpace(name) == "" || !utf8.ValidString(name) {
				return 0, fmt.Errorf("%s: %q is no name for a place", where(t), name)
			}
			p = len(g.places)
			g.index[name], g.places = p, append(g.places, name)
			g.readers, g.senders = append(g.readers, nil), append(g.senders, nil)
		}
		list := (*lists)[p]
		if len(list) > 0 && list[len(list)-1] == t {
			return 0, fmt.Errorf("%s: %s is named twice", where(t), quote(name))
		}
		(*lists)[p] = append(list, t)
		return p, nil
	}
	for t, transition := range transitions {
		ends := make([]int, len(transition.Inputs)+len(transition.Outputs))
		nd := node{inputs: ends[:len(transition.Inputs)], outputs: ends[len(transition.Inputs):], firstArc: g.arcs, lead: -1}
		var err error
		for i, arc := range transition.Inputs {
			if nd.inputs[i], err = link(&g.readers, arc.Place, t); err != nil {
				return nil, err
			}
		}
		for i, name := range transition.Outputs {
			if nd.outputs[i], err = link(&g.senders, name, t); err != nil {
				return nil, err
			}
		}
		g.nodes[t], g.arcs = nd, g.arcs+len(nd.inputs)
	}
	for p := range g.places {
		if len(g.senders[p]) == 0 {
			g.inputs = append(g.inputs, p)
		}
		if len(g.readers[p]) == 0 {
			g.outputs = append(g.outputs, p)
		}
	}
	if waiting := g.sort(); len(g.order)+len(g.inputs) < len(g.places) {
		return nil, g.cycle(waiting, where)
	}
	return g, nil
}

// sort orders the places by Kahn's algorithm, and returns how many senders each
// still waits for: none, unless there is a cycle. It keeps to the order of the
// rules where it can, so that reasoning reads memory in sequence.
func (g *graph) sort() []int {
	waiting, read := make([]int, len(g.places)), make([]int, len(g.nodes))
	depth := make([]int, len(g.places))
	g.position = slices.Repeat([]int{-1}, len(g.places))
	for p, senders := range g.senders {
		waiting[p] = len(senders)
	}
	var ready []int
	for scanned := range g.places {
		if waiting[scanned] == 0 {
			ready = append(ready, scanned)
		}
		for len(ready) > 0 {
			p := ready[len(ready)-1]
			ready = ready[:len(ready)-1]
			g.appendToOrder(p)
			for _, t := range g.readers[p] {
				nd := &g.nodes[t]
				nd.step = max(nd.step, depth[p]+1)
				if read[t]++; read[t] < len(nd.inputs) {
					continue
				}
				g.steps = max(g.steps, nd.step)
				for _, q := range nd.outputs {
					depth[q] = max(depth[q], nd.step)
					if waiting[q]--; waiting[q] == 0 && q <= scanned {
						ready = append(ready, q)
					}
				}
			}
		}
	}
	return waiting
}

func (g *graph) appendToOrder(p int) {
	if len(g.senders[p]) > 0 {
		g.position[p], g.order = len(g.order), append(g.order, p)
	}
	for _, t := range g.senders[p] {
		if g.nodes[t].lead < 0 {
			g.nodes[t].lead = p
		}
	}
}

// cycle walks back through waiting places until one comes round again.
func (g *graph) cycle(waiting []int, where func(t int) string) error {
	waits := func(p int) bool { return waiting[p] > 0 }
	seen := map[int]int{}
	var places, via []int
	p := slices.IndexFunc(waiting, func(count int) bool { return count > 0 })
	for seen[p] == 0 {
		places = append(places, p)
		seen[p] = len(places)
		for _, t := range g.senders[p] {
			if i := slices.IndexFunc(g.nodes[t].inputs, waits); i >= 0 {
				p, via = g.nodes[t].inputs[i], append(via, t)
				break
			}
		}
	}
	places, via = append(places[seen[p]-1:], p), via[seen[p]-1:]
	slices.Reverse(places)
	slices.Reverse(via)
	return fmt.Errorf("the rules form a cycle: %s (%s)",
		abridged(len(places), " → ", func(i int) string { return quote(g.places[places[i]]) }),
		abridged(len(via), ", ", func(i int) string { return where(via[i]) }))
}

// abridged joins a list for a message, leaving out the middle of a long one.
func abridged(n int, separator string, item func(i int) string) string {
	return strings.Join(slices.Concat(display.Abridge(n, 12, func(i int) []string { return []string{item(i)} })...), separator)
}

func (g *graph) names(places []int) []string {
	names := make([]string, len(places))
	for i, p := range places {
		names[i] = g.places[p]
	}
	return names
}

// split cuts a vector that is laid out as θ into its three parts.
func (g *graph) split(theta []float64) (weights, confidences, thresholds []float64) {
	return theta[:g.arcs], theta[g.arcs : g.arcs+len(g.nodes)], theta[g.arcs+len(g.nodes):]
}
