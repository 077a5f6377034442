package petri

import (
	"fmt"
	"math"
	"slices"
)

// MaxAnnealed is the most parameters that the [Annealed] method fits.
const MaxAnnealed = 3000

const (
	firstSteepness = 20   // under this, shut gates leak so much that thresholds drift to 0
	lastSteepness  = 5000 // before the exact step
	rounds         = 10   // of restarts
	patience       = 4    // rounds in a row that may gain little
	mostInView     = 32   // places of other outputs that a restart refits, or each would refit most of a large net
	solved         = 1e-5 // a mean error at which an output is left alone
)

// steepen fits the net with gates from the given steepness up, and at last with steps.
func (p problem) steepen(from float64) error {
	m := newMarquardt(p)
	for b := from; b < lastSteepness; b *= 4 {
		if err := m.settle(b); err != nil {
			return err
		}
	}
	if err := p.cutThresholds(); err != nil {
		return err
	}
	return m.settle(1e9)
}

// search is the state of the annealed method. A transition that never fires, or
// never wins its place, has no gradient; only a fresh start brings it back.
type search struct {
	*trainer
	marks    [][]float64 // by row and place
	revision *revision
	misses   []float64 // by output
	f        float64
	cones    [][]bool // by output, the places that it depends on
}

func (t *trainer) anneal() error {
	if size := len(t.net.theta); size > MaxAnnealed {
		return fmt.Errorf("%d parameters are past the annealed method's limit of %d; use petri.Paper, with Together", size, MaxAnnealed)
	}
	s := search{trainer: t, marks: t.allMarks(), revision: t.net.newRevision()}
	s.misses, s.f = t.misses(s.marks)
	for _, p := range t.net.outputs {
		s.cones = append(s.cones, t.net.cone(p))
	}
	if err := s.try(func() error { return t.steepen(firstSteepness) }); err != nil {
		return err
	}
	for round, idle := 0, 0; round < rounds && idle < patience && !s.done(); round++ {
		before := badness(s.misses)
		if err := s.round(); err != nil {
			return err
		}
		if idle++; badness(s.misses) < before-0.01 {
			idle = 0
		}
	}
	if !t.FromNet {
		t.net.normalise()
	}
	return nil
}

func (s *search) done() bool { return slices.Max(s.misses) < solved || s.rmse(s.f) < s.ErrorLimit }

// badness prefers getting one output right to getting several a little better.
func badness(misses []float64) (sum float64) {
	for _, miss := range misses {
		sum += math.Log(miss + 1e-3)
	}
	return sum
}

// try is one epoch: it keeps a change only if exact reasoning gains by it.
func (s *search) try(change func() error) error {
	before := slices.Clone(s.net.theta)
	if err := change(); err != nil {
		return err
	}
	changed := s.net.changedFrom(before)
	revise := func() {
		for _, marks := range s.marks {
			s.revision.spread(marks, changed...)
		}
	}
	revise()
	if misses, f := s.problem.misses(s.marks); badness(misses) < badness(s.misses) {
		s.misses, s.f = misses, f
	} else {
		copy(s.net.theta, before)
		revise()
	}
	s.report(s.net.theta, s.f, 0)
	return nil
}

// changedFrom lists the transitions whose values differ from those in theta.
func (n *Net) changedFrom(theta []float64) (changed []int) {
	for t, nd := range n.nodes {
		arcs, confidence, threshold := nd.firstArc+len(nd.inputs), n.arcs+t, n.arcs+len(n.nodes)+t
		if !slices.Equal(theta[nd.firstArc:arcs], n.theta[nd.firstArc:arcs]) ||
			theta[confidence] != n.theta[confidence] || theta[threshold] != n.theta[threshold] {
			changed = append(changed, t)
		}
	}
	return changed
}

// round restarts each wrong output, then lets all parameters settle together.
func (s *search) round() error {
	for o := range s.cones {
		if s.misses[o] < solved {
			continue
		}
		if err := s.try(func() error { return s.restart(o) }); err != nil || s.done() {
			return err
		}
	}
	return s.try(func() error { return s.steepen(5 * firstSteepness) })
}

// restart draws anew some of the transitions that output o depends on, and fits that part of the net.
func (s *search) restart(o int) error {
	part, origins, err := s.part(s.freePlaces(o), s.marks)
	if err != nil {
		return err
	}
	var own []int
	for t, origin := range origins {
		if slices.ContainsFunc(s.net.nodes[origin].outputs, func(p int) bool { return s.cones[o][p] }) {
			own = append(own, t)
		}
	}
	_, confidences, _ := part.net.split(part.net.theta)
	share, surely := 0.6*s.rng.Float64(), own[s.rng.IntN(len(own))]
	for _, t := range own {
		if t == surely || s.rng.Float64() < share {
			part.net.draw(t, s.rng, 0.5)
			confidences[t] = 0.8 // high enough to win its place now and then
		}
	}
	if err := part.steepen(firstSteepness * (1 + 2*s.rng.Float64())); err != nil {
		return err
	}
	for t, origin := range origins {
		s.net.copyTransition(origin, part.net, t)
	}
	return nil
}

// freePlaces returns those that a restart of output o may change. What o shares
// with a much better output is either held, or refitted with that output in view.
func (s *search) freePlaces(o int) []bool {
	free, hold := slices.Clone(s.cones[o]), s.rng.IntN(2) == 0
	own := slices.DeleteFunc(slices.Clone(s.net.order), func(p int) bool { return !free[p] })
	size := len(own)
	for other, cone := range s.cones {
		if s.misses[other] >= s.misses[o]/2 || !slices.ContainsFunc(own, func(p int) bool { return cone[p] }) {
			continue
		}
		added := 0
		for p, in := range cone {
			if in && !free[p] {
				added++
			}
		}
		if !hold && size+added > len(own)+mostInView {
			continue
		}
		size += added
		for p, in := range cone {
			if in {
				free[p] = !hold
			}
		}
	}
	return free
}

// normalise makes each rule's weights sum to 1, where its confidence can make up
// for that. Data tells only their products, so this changes no result.
func (n *Net) normalise() {
	weights, confidences, thresholds := n.split(n.theta)
	for t, nd := range n.nodes {
		own, sum := weights[nd.firstArc:][:len(nd.inputs)], 0.0
		for _, w := range own {
			sum += w
		}
		threshold := thresholds[t]
		if n.enabling == WeightedSum {
			threshold /= sum
		}
		if sum == 0 || confidences[t]*sum > 1 || threshold > 1 {
			continue
		}
		for i := range own {
			own[i] /= sum
		}
		confidences[t], thresholds[t] = confidences[t]*sum, threshold
	}
}
