package petri

import (
	"cmp"
	"math"
	"slices"

	"github.com/fnnlab/fnnlab/fnnlib/data"
)

// allMarks returns the mark of every place in each row, under exact reasoning.
func (p problem) allMarks() [][]float64 {
	n := p.net
	marks, sent := data.NewRows(len(p.set.X), len(n.places)), make([]float64, len(n.nodes))
	for row, x := range p.set.X {
		n.reason(x, marks[row], sent)
	}
	return marks
}

// misses returns the mean size of each output's error, and the error f.
func (p problem) misses(marks [][]float64) (sizes []float64, f float64) {
	sizes = make([]float64, len(p.net.outputs))
	perRow := 1 / float64(len(p.set.X))
	for i, y := range p.set.Y {
		for o, place := range p.net.outputs {
			e := marks[i][place] - y[o]
			sizes[o] += math.Abs(e) * perRow
			f += e * e * perRow / 2
		}
	}
	return sizes, f
}

// A vote is what one row says of a transition's threshold.
type vote struct {
	level float64 // that the threshold is compared with
	gain  float64 // by how much the error falls if the transition does not fire
}

// cutThresholds moves each threshold in turn to the best of all its values, under
// exact reasoning. A steep gate's gradient sees only the rows right beside it.
func (p problem) cutThresholds() error {
	n := p.net
	_, _, thresholds := n.split(n.theta)
	marks, change := p.allMarks(), n.newRevision()
	var votes []vote
	for t, was := range thresholds {
		if err := p.ctx.Err(); err != nil {
			return err
		}
		votes = votes[:0]
		for row, marks := range marks {
			level, value := n.fire(t, marks)
			if !(value > 0) {
				continue
			}
			opposite, sign := 0.0, 1.0
			if thresholds[t] = was; n.enabled(t, level) {
				opposite, sign = math.Inf(1), -1
			}
			thresholds[t] = opposite
			change.spread(marks, t)
			if gain := sign * change.addedMiss(marks, p.set.Y[row]); gain != 0 {
				votes = append(votes, vote{level, gain})
			}
			change.undo(marks)
		}
		if thresholds[t] = bestCut(votes, was); thresholds[t] != was {
			for _, marks := range marks {
				change.spread(marks, t)
			}
		}
	}
	return nil
}

// bestCut returns the middle of the gap between levels that gains most. Below or
// above all levels the rows say nothing more, so a threshold that was there stays.
func bestCut(votes []vote, was float64) float64 {
	slices.SortFunc(votes, func(a, b vote) int { return cmp.Compare(a.level, b.level) })
	cut, best, gained := 0.0, 0.0, 0.0
	if len(votes) == 0 || was-rounding <= votes[0].level {
		cut = was
	}
	for i, v := range votes {
		gained += v.gain
		above := 1.0
		if i+1 < len(votes) {
			above = min(votes[i+1].level, 1)
		}
		switch {
		case above-v.level < 4*rounding:
		case i+1 == len(votes) && v.level < was-rounding && was <= above && gained >= best:
			cut, best = was, gained
		case gained > best:
			cut, best = (v.level+above)/2, gained
		}
	}
	return cut
}
