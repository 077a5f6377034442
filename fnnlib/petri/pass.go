package petri

import (
	"math"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

// pass is smooth reasoning on a batch of rows, with what its derivatives need.
// Those are taken a row at a time, since each row has its own open gates.
type pass struct {
	*graph
	bySum                            bool
	b                                float64
	weights, confidences, thresholds []float64

	width, rows int // the most rows in a batch, and those in this one
	// These hold width values for each item.
	marks           []float64 // by place
	sum, gate, sent []float64 // by transition
	open            []float64 // by arc: F1
	shares          []float64 // of each sender in its smooth maximum
	total, below    []float64 // scratch, for one place

	firstShare           []int     // by place
	markSlope, sentSlope []float64 // by place and transition: ∂result/∂that value
	pending              agenda    // the places that have a slope to pass back
	reached              []int     // the transitions whose derivatives backward added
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
	width := min(widest, max(1, cachedValues/(places+3*nodes+n.arcs+shares)))
	if width > lanes.ExpStep {
		width -= width % lanes.ExpStep
	}
	width = min(width, rows)
	batch := func(items int) []float64 { return make([]float64, items*width) }
	s := &pass{
		graph: n.graph, bySum: n.enabling == WeightedSum, b: b, width: width,
		marks: batch(places), sum: batch(nodes), gate: batch(nodes), sent: batch(nodes), open: batch(n.arcs),
		shares: batch(shares), total: batch(1), below: batch(1), firstShare: firstShare,
		markSlope: make([]float64, places), sentSlope: make([]float64, nodes), pending: n.newAgenda(),
	}
	s.weights, s.confidences, s.thresholds = n.split(n.theta)
	return s
}

// of returns an item's value in each row of the batch.
func (s *pass) of(values []float64, item int) []float64 { return values[item*s.width:][:s.rows] }

// at returns an item's value in one row of the batch.
func (s *pass) at(values []float64, item, row int) float64 { return values[item*s.width+row] }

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
	total, below := s.total[:len(top)], s.below[:len(top)]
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

// addSlope adds to the slope of a result against the mark of a place.
func (s *pass) addSlope(p int, slope float64) {
	if at := s.position[p]; at >= 0 && slope != 0 {
		s.markSlope[p] += slope
		s.pending.add(at)
	}
}

// backward adds to gradient the derivatives of a result in one row, whose slopes
// against the output marks the caller has given to addSlope. It clears them.
func (s *pass) backward(row int, gradient []float64) {
	s.reached = s.reached[:0]
	for at := s.pending.takeLast(len(s.order) - 1); at >= 0; at = s.pending.takeLast(at) {
		p := s.order[at]
		senders, slope := s.senders[p], s.markSlope[p]
		s.markSlope[p] = 0
		for i, t := range senders {
			if len(senders) == 1 {
				s.sentSlope[t] += slope
			} else {
				ahead := s.at(s.sent, t, row) - s.at(s.marks, p, row)
				s.sentSlope[t] += slope * s.at(s.shares, s.firstShare[p]+i, row) * (1 + s.b*ahead)
			}
			switch lead := s.nodes[t].lead; {
			case s.sentSlope[t] == 0:
			case lead == p:
				s.unfire(t, row, gradient)
			default:
				s.pending.add(s.position[lead])
			}
		}
	}
}

func (s *pass) unfire(t, row int, gradient []float64) {
	nd, slope, gate := &s.nodes[t], s.sentSlope[t], s.at(s.gate, t, row)
	if s.sentSlope[t] = 0; gate == 0 {
		return
	}
	s.reached = append(s.reached, t)
	sum, sent := s.at(s.sum, t, row), s.at(s.sent, t, row)
	sumSlope, thresholdSlope := 0.0, 0.0
	if s.confidences[t]*sum <= 1 {
		gradient[s.arcs+t] += slope * gate * sum
		sumSlope = slope * gate * s.confidences[t]
	}
	if s.bySum {
		thresholdSlope = -slope * sent * (s.b * (1 - gate))
		sumSlope -= thresholdSlope
	}
	for i, p := range nd.inputs {
		arc, throughGate := nd.firstArc+i, 0.0
		if !s.bySum {
			throughGate = slope * sent * (s.b * (1 - s.at(s.open, arc, row)))
		}
		thresholdSlope -= throughGate
		gradient[arc] += sumSlope * s.at(s.marks, p, row)
		s.addSlope(p, sumSlope*s.weights[arc]+throughGate)
	}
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
				e := s.at(s.marks, p, row) - y[o]
				sum += e * e
				s.addSlope(p, e*perRow)
			}
			s.backward(row, gradient)
		}
	}
	return sum * perRow / 2, nil
}
