package petri

import (
	"math"
	"slices"
)

// revision redoes exact reasoning on one row after some transitions have changed.
type revision struct {
	*Net
	pending agenda
	output  []int // by place, its index among the outputs, or -1
	changed []formerMark
}

type formerMark struct {
	place int
	mark  float64
}

func (n *Net) newRevision() *revision {
	r := &revision{Net: n, pending: n.newAgenda(), output: slices.Repeat([]int{-1}, len(n.places))}
	for o, p := range n.outputs {
		r.output[p] = o
	}
	return r
}

// spread brings marks up to date with the present values of the transitions.
func (r *revision) spread(marks []float64, transitions ...int) {
	r.changed = r.changed[:0]
	r.schedule(transitions)
	for at := r.pending.takeFirst(0); at >= 0; at = r.pending.takeFirst(at) {
		p, mark := r.order[at], 0.0
		for _, t := range r.senders[p] {
			if level, value := r.fire(t, marks); value > mark && r.enabled(t, level) {
				mark = value
			}
		}
		if mark != marks[p] {
			r.changed, marks[p] = append(r.changed, formerMark{p, marks[p]}), mark
			r.schedule(r.readers[p])
		}
	}
}

func (r *revision) schedule(transitions []int) {
	for _, t := range transitions {
		for _, p := range r.nodes[t].outputs {
			r.pending.add(r.position[p])
		}
	}
}

// addedMiss returns by how much the last spread raised the summed sizes of the errors.
func (r *revision) addedMiss(marks, targets []float64) (sum float64) {
	for _, was := range r.changed {
		if o := r.output[was.place]; o >= 0 {
			sum += math.Abs(marks[was.place]-targets[o]) - math.Abs(was.mark-targets[o])
		}
	}
	return sum
}

// undo takes back the last spread.
func (r *revision) undo(marks []float64) {
	for _, was := range r.changed {
		marks[was.place] = was.mark
	}
}
