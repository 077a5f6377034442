package petri

import (
	"math"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

// pass is smooth reasoning on a batch of rows, with what its derivatives need.
type pass struct {
	*graph
	bySum                            bool
	b                                float64
	weights, confidences, thresholds []float64

	width, rows int // the most rows in a batch, and those in this one
	// These hold width values for each item.
	marks                []float64 // by place
	sum, gate, sent      []float64 // by transition
	open                 []float64 // by arc: F1
	shares               []float64 // of each sender in its smooth maximum
	markSlope, sentSlope []float64 // by place and transition: ∂result/∂that value
	scratch              [2][]float64

	firstShare []int  // by place
	pending    agenda // the places that have a slope to pass back
	reached    []int  // the transitions whose derivatives backward added
}

// A batch has at most widest rows, and fewer where its values would outgrow the cache.
const (
	widest       = 64
	cachedValues = 1 << 17
)

// newPass reads the net's θ as it is at each call, so a trainer may change it in place.
func (n *Net) newPass(rows int, b float64) *pass {
	places, nodes, shares := len(n.places), len(n.nodes), 0
	firstShare := make([]int, places)
	for p, senders := range n.senders {
		if firstShare[p] = shares; len(senders) > 1 {
			shares += len(senders)
		}
	}
	width := min(widest, max(1, cachedValues/(2*places+4*nodes+n.arcs+shares)))
	if width > lanes.ExpStep {
		width -= width % lanes.ExpStep
	}
	width = min(width, rows)
	batch := func(items int) []float64 { return make([]float64, items*width) }
	s := &pass{
		graph: n.graph, bySum: n.enabling == WeightedSum, b: b, width: width,
		marks: batch(places), sum: batch(nodes), gate: batch(nodes), sent: batch(nodes), open: batch(n.arcs),
		shares: batch(shares), scratch: [2][]float64{batch(1), batch(1)}, firstShare: firstShare,
		markSlope: batch(places), sentSlope: batch(nodes), pending: n.newAgenda(),
	}
	s.weights, s.confidences, s.thresholds = n.split(n.theta)
	return s
}

// of returns an item's value in each row of the batch.
func (s *pass) of(values []float64, item int) []float64 { return values[item*s.width:][:s.rows] }

// forward reasons on as many of the first rows as fit in a batch.
func (s *pass) forward(x [][]float64) {
	s.rows = min(s.width, len(x))
	for row, values := range x[:s.rows] {
		for i, p := range s.inputs {
			s.marks[p*s.width+row] = values[i]
		}
	}
	for _, p := range s.order {
		for _, t := range s.senders[p] {
			if s.nodes[t].lead == p {
				s.fire(t)
			}
		}
		if copy(s.of(s.marks, p), s.of(s.sent, s.senders[p][0])); len(s.senders[p]) > 1 {
			s.smoothMax(p)
		}
	}
}

// The next three take values that are not negative. Their bits are then in the
// same order, and integers compare without a branch.

func lesser(a, b float64) float64 {
	return math.Float64frombits(min(math.Float64bits(a), math.Float64bits(b)))
}

func greater(a, b float64) float64 {
	return math.Float64frombits(max(math.Float64bits(a), math.Float64bits(b)))
}

// unlessLost returns 0 for a value below exp(-saturated), so that a shut gate needs no derivatives.
func unlessLost(v float64) float64 {
	const lost = 8.533047625744066e-17
	bits := math.Float64bits(v)
	if bits < math.Float64bits(lost) {
		bits = 0
	}
	return math.Float64frombits(bits)
}

// narrow sets open to the [F1] of each level, and multiplies gate by it.
func (s *pass) narrow(gate, open, levels []float64, threshold float64) {
	gate, levels = gate[:len(open)], levels[:len(open)]
	if threshold <= 0 {
		for r := range open {
			open[r] = 1
		}
		return
	}
	b := s.b
	for r, level := range levels {
		open[r] = (threshold - level) * b * math.Log2E
	}
	lanes.Logistics(open)
	for r, v := range open {
		gate[r] *= unlessLost(v)
	}
}

func (s *pass) fire(t int) {
	nd, sum := &s.nodes[t], s.of(s.sum, t)
	gate, sent := s.of(s.gate, t)[:len(sum)], s.of(s.sent, t)[:len(sum)]
	for r := range sum {
		sum[r], gate[r] = 0, 1
	}
	for i, p := range nd.inputs {
		marks, weight := s.of(s.marks, p)[:len(sum)], s.weights[nd.firstArc+i]
		for r, mark := range marks {
			sum[r] += weight * mark
		}
		if !s.bySum {
			s.narrow(gate, s.of(s.open, nd.firstArc+i), marks, s.thresholds[t])
		}
	}
	if s.bySum {
		s.narrow(gate, s.of(s.open, nd.firstArc), sum, s.thresholds[t])
	}
	confidence := math.Abs(s.confidences[t]) // which may be -0
	for r, v := range sum {
		sent[r] = gate[r] * lesser(confidence*v, 1)
	}
}

// smoothMax averages what is sent with the weights exp(b·sent). Unlike a log of
// summed exponentials, it stays between the values, so a mark stays within 0 to 1.
func (s *pass) smoothMax(p int) {
	top, senders, b := s.of(s.marks, p), s.senders[p], s.b
	for _, t := range senders[1:] {
		for r, sent := range s.of(s.sent, t)[:len(top)] {
			top[r] = greater(top[r], sent)
		}
	}
	total, below := s.scratch[0][:len(top)], s.scratch[1][:len(top)]
	clear(total)
	clear(below)
	for i, t := range senders {
		shares, sent := s.of(s.shares, s.firstShare[p]+i)[:len(top)], s.of(s.sent, t)[:len(top)]
		for r := range shares {
			shares[r] = -lesser(b*(top[r]-sent[r]), 2*saturated)
		}
		lanes.Exps(shares)
		for r, share := range shares {
			share = unlessLost(share)
			shares[r], total[r], below[r] = share, total[r]+share, below[r]+share*(sent[r]-top[r])
		}
	}
	for r := range top {
		total[r] = 1 / total[r]
		top[r] = math.Abs(top[r] + below[r]*total[r])
	}
	for i := range senders {
		shares := s.of(s.shares, s.firstShare[p]+i)[:len(top)]
		for r := range shares {
			shares[r] *= total[r]
		}
	}
}

// setSlope sets the slope of a result against an output's mark in one row.
func (s *pass) setSlope(p, row int, slope float64) {
	s.markSlope[p*s.width+row] = slope
	s.pending.add(s.position[p])
}

// backward adds to gradient the derivatives of a result, whose slopes the caller
// has set in the rows from first up to end. It clears them, and visits only what
// they reach, which in one row is little.
func (s *pass) backward(first, end int, gradient []float64) {
	s.reached = s.reached[:0]
	for at := s.pending.takeLast(len(s.order) - 1); at >= 0; at = s.pending.takeLast(at) {
		p := s.order[at]
		senders, place := s.senders[p], p*s.width
		for i, t := range senders {
			node, share, moved := t*s.width, (s.firstShare[p]+i)*s.width, uint64(0)
			for r := first; r < end; r++ {
				slope := s.markSlope[place+r]
				if len(senders) > 1 {
					slope = slope * s.shares[share+r] * (1 + s.b*(s.sent[node+r]-s.marks[place+r]))
				}
				s.sentSlope[node+r] += slope
				moved |= math.Float64bits(s.sentSlope[node+r])
			}
			switch lead := s.nodes[t].lead; {
			case moved<<1 == 0:
			case lead == p:
				s.unfire(t, first, end, gradient)
			default:
				s.pending.add(s.position[lead])
			}
		}
		for r := first; r < end; r++ {
			s.markSlope[place+r] = 0
		}
	}
}

func (s *pass) unfire(t, first, end int, gradient []float64) {
	nd, node, confidence, b := &s.nodes[t], t*s.width, s.confidences[t], s.b
	sumSlopes, gateSlopes := s.scratch[0], s.scratch[1]
	confidenceSlope, thresholdSlope, open := 0.0, 0.0, uint64(0)
	for r := first; r < end; r++ {
		slope, gate, sum := s.sentSlope[node+r], s.gate[node+r], s.sum[node+r]
		sumSlope, gateSlope := 0.0, slope*s.sent[node+r]
		if confidence*sum <= 1 {
			confidenceSlope += slope * gate * sum
			sumSlope = slope * gate * confidence
		}
		if s.bySum {
			throughGate := gateSlope * (b * (1 - gate))
			sumSlope, thresholdSlope, gateSlope = sumSlope+throughGate, thresholdSlope-throughGate, 0
		}
		s.sentSlope[node+r], sumSlopes[r], gateSlopes[r] = 0, sumSlope, gateSlope
		open |= math.Float64bits(gate)
	}
	if open == 0 {
		return
	}
	s.reached = append(s.reached, t)
	for i, p := range nd.inputs {
		arc, place, position := nd.firstArc+i, p*s.width, s.position[p]
		weight, weightSlope := s.weights[arc], 0.0
		for r := first; r < end; r++ {
			throughGate := gateSlopes[r] * (b * (1 - s.open[arc*s.width+r]))
			thresholdSlope -= throughGate
			weightSlope += sumSlopes[r] * s.marks[place+r]
			if position >= 0 {
				s.markSlope[place+r] += sumSlopes[r]*weight + throughGate
			}
		}
		if gradient[arc] += weightSlope; position >= 0 {
			s.pending.add(position)
		}
	}
	gradient[s.arcs+t] += confidenceSlope
	gradient[s.arcs+len(s.nodes)+t] += thresholdSlope
}

// loss returns f, half the mean over rows of the summed squared errors, and sets
// gradient to ∂f/∂θ.
func (s *pass) loss(set data.Set, gradient []float64, stopped func() error) (float64, error) {
	clear(gradient)
	sum, perRow := 0.0, 1/float64(len(set.X))
	for first := 0; first < len(set.X); first += s.rows {
		if err := stopped(); err != nil {
			return 0, err
		}
		s.forward(set.X[first:])
		for row, y := range set.Y[first:][:s.rows] {
			for o, p := range s.outputs {
				e := s.marks[p*s.width+row] - y[o]
				sum += e * e
				s.setSlope(p, row, e*perRow)
			}
		}
		s.backward(0, s.rows, gradient)
	}
	return sum * perRow / 2, nil
}
