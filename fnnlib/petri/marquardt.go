package petri

import (
	"math"
	"slices"
)

// marquardt takes bounded Levenberg-Marquardt steps on the smooth net. An error
// counts as its square up to about knee, and only as its size past that, or the
// rows on the wrong side of a threshold would pull all the weights off.
type marquardt struct {
	problem
	knee      float64
	pass      *pass
	low, high []float64
	damping   float64

	// The unknowns are the parameters in the order in which pass.backward reaches
	// them, which also keeps the factor of the normal equations sparse.
	parameter      []int // by unknown
	firstUnknown   []int // by transition
	normal         *normal
	gradient, step []float64 // by unknown
	row, before    []float64 // by parameter
	entries        []entry
}

func newMarquardt(p problem) *marquardt {
	n, size := p.net, len(p.net.theta)
	vector := func() []float64 { return make([]float64, size) }
	m := &marquardt{
		problem: p, pass: n.newPass(p.set.Len(), 1), firstUnknown: make([]int, len(n.nodes)), normal: newNormal(size),
		gradient: vector(), row: vector(), step: vector(), before: vector(),
	}
	for _, place := range slices.Backward(n.order) {
		for _, t := range n.senders[place] {
			if nd := n.nodes[t]; nd.lead == place {
				m.firstUnknown[t] = len(m.parameter)
				for i := range nd.inputs {
					m.parameter = append(m.parameter, nd.firstArc+i)
				}
				m.parameter = append(m.parameter, n.arcs+t, n.arcs+len(n.nodes)+t)
			}
		}
	}
	return m
}

// cost returns the mean cost of the rows. If asked, it also linearises the
// errors: JᵀJ and Jᵀe, with each row weighted as its cost requires.
func (m *marquardt) cost(linearise bool) (float64, error) {
	if linearise {
		m.normal.clear()
		clear(m.gradient)
	}
	s, sum := m.pass, 0.0
	perRow := 1 / float64(len(m.set.X))
	for first := 0; first < len(m.set.X); first += s.rows {
		if err := m.ctx.Err(); err != nil {
			return 0, err
		}
		s.forward(m.set.X[first:])
		for o, p := range s.outputs {
			for row, mark := range s.of(s.marks, p) {
				e := mark - m.set.Y[first+row][o]
				size := math.Sqrt(e*e + m.knee*m.knee)
				sum += size - m.knee
				if linearise && mark > 1e-7 { // behind a shut gate, the row of J is as good as 0
					s.setSlope(p, row, 1)
					s.backward(row, row+1, m.row)
					m.addRow(e, perRow*m.knee/size)
				}
			}
		}
	}
	return sum * perRow, nil
}

// addRow takes in and clears a row of J.
func (m *marquardt) addRow(e, weight float64) {
	entries := m.entries[:0]
	for _, t := range m.pass.reached {
		first := m.firstUnknown[t]
		for k, i := range m.parameter[first:][:len(m.net.nodes[t].inputs)+2] {
			if v := m.row[i]; math.Abs(v) > 1e-6 && m.low[i] < m.high[i] {
				entries = append(entries, entry{first + k, v})
				m.gradient[first+k] += v * weight * e
			}
			m.row[i] = 0
		}
	}
	m.normal.add(entries, weight)
	m.entries = entries
}

// solve puts the damped step into the net. Parameters that press on a bound stay there.
func (m *marquardt) solve() bool {
	clear(m.step)
	for k, i := range m.parameter {
		if g, v := m.gradient[k], m.before[i]; g > 0 && v > m.low[i] || g < 0 && v < m.high[i] {
			m.step[k] = -g
		}
	}
	if !m.normal.solve(m.step, m.damping) {
		return false
	}
	for k, i := range m.parameter {
		m.net.theta[i] = min(max(m.before[i]+m.step[k], m.low[i]), m.high[i])
	}
	return true
}

// improve takes one step, and returns the share by which it lowered the error: 0 if none did.
func (m *marquardt) improve() (float64, error) {
	f, err := m.cost(true)
	if err != nil {
		return 0, err
	}
	copy(m.before, m.net.theta)
	for range 6 {
		if m.solve() {
			next, err := m.cost(false)
			if err != nil {
				return 0, err
			}
			if next < f {
				m.damping = max(m.damping/4, 1e-9)
				return 1 - next/f, nil
			}
		}
		m.damping *= 6
	}
	copy(m.net.theta, m.before)
	return 0, nil
}

// settle improves the net at the steepness b until that gains little.
func (m *marquardt) settle(b float64) error {
	m.pass.b, m.knee, m.damping = b, max(1/b, 0.002), 0.001
	m.low, m.high = m.net.bounds()
	for range 12 {
		if gain, err := m.improve(); err != nil || gain < 0.01 {
			return err
		}
	}
	return nil
}
