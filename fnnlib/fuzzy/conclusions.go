package fuzzy

import (
	"math"
	"slices"

	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

// conclusions are the then-parts of the rules, for one output.
type conclusions struct {
	ofRule []int32 // each rule's place in consequents or curves, or -1
	middle float64

	consequents [][]float64 // Sugeno: a constant, then any slopes
	curves      []curve     // Mamdani
	points      *sampled

	implication, aggregation Operator
	defuzzifier              Defuzzifier
}

// sampled holds a value at each of a Mamdani output's points, then zeros up to a multiple of 4.
type sampled [(Samples + 3) &^ 3]float64

// curve is a Mamdani set at the output's points. It is 0 outside [from, to),
// whose ends are multiples of 4.
type curve struct {
	degrees  sampled
	from, to int
}

func newConclusions(d Definition, rules []resolvedRule, output int) conclusions {
	v := d.Outputs[output]
	c := conclusions{
		ofRule: make([]int32, len(rules)), middle: v.Min/2 + v.Max/2,
		implication: d.Implication, aggregation: d.Aggregation, defuzzifier: d.Defuzzifier,
	}
	if d.Kind == Mamdani {
		c.points = new(sampled)
		for i := range Samples {
			c.points[i] = min(v.Min+float64(i)*(v.Max-v.Min)/(Samples-1), v.Max)
		}
		c.points[Samples-1] = v.Max
	}
	places := make(map[term]int32)
	for j, rule := range rules {
		c.ofRule[j] = -1
		i := slices.IndexFunc(rule.conclusions, func(t term) bool { return t.variable == output })
		if i < 0 {
			continue
		}
		t := rule.conclusions[i]
		if _, ok := places[t]; !ok {
			places[t] = int32(len(places))
			if d.Kind == Mamdani {
				c.curves = append(c.curves, newCurve(t, c.points))
			} else {
				c.consequents = append(c.consequents, t.set.Params)
			}
		}
		c.ofRule[j] = places[t]
	}
	return c
}

func newCurve(t term, points *sampled) curve {
	var c curve
	l := t.literal()
	for i, x := range points[:Samples] {
		if c.degrees[i] = l.degree(x); c.degrees[i] > 0 {
			if c.to == 0 {
				c.from = i &^ 3
			}
			c.to = i&^3 + 4
		}
	}
	return c
}

// conclude returns the output for the rules that fired, and their total weight
// in it. Where that is 0, the output is the middle of the range.
func (c *conclusions) conclude(w *workspace, list []fired, x []float64) (y, mass float64) {
	if c.points == nil {
		y, mass = c.average(list, x)
	} else {
		y, mass = c.defuzzify(&w.merged, c.merge(w, list))
	}
	if mass == 0 {
		return c.middle, 0
	}
	return y, mass
}

func (c *conclusions) average(list []fired, x []float64) (y, mass float64) {
	for _, f := range list {
		if at := c.ofRule[f.rule]; at >= 0 {
			y = math.FMA(f.strength, lanes.Linear(c.consequents[at], x), y) // fused, as in a block
			mass += f.strength
		}
	}
	if c.defuzzifier == WeightedSum {
		return y, mass
	}
	return y / mass, mass
}

// span is the points from which and before which a merged set may be above 0.
type span struct{ from, to int }

// merge sets w.merged to the aggregate of the rules' sets.
func (c *conclusions) merge(w *workspace, list []fired) span {
	w.merged = sampled{}
	whole := span{Samples, 0}
	if c.aggregation == Max {
		// Of the rules that conclude the same set, only the strongest counts.
		for _, f := range list {
			if at := c.ofRule[f.rule]; at >= 0 {
				w.strongest[at] = max(w.strongest[at], f.strength)
			}
		}
	}
	for _, f := range list {
		at := c.ofRule[f.rule]
		if at < 0 {
			continue
		}
		set, strength := &c.curves[at], f.strength
		if c.aggregation == Max {
			if strength, w.strongest[at] = w.strongest[at], 0; strength == 0 {
				continue
			}
		}
		if set.from < set.to {
			whole = span{min(whole.from, set.from), max(whole.to, set.to)}
			c.add(w.merged[set.from:set.to], set.degrees[set.from:set.to], strength)
		}
	}
	return span{min(whole.from, whole.to), whole.to}
}

// add merges in one set. The usual pairs of operators have loops of their own.
func (c *conclusions) add(merged, degrees []float64, strength float64) {
	merged = merged[:len(degrees)]
	switch cut := c.implication == Min; {
	case cut && c.aggregation == Max:
		lanes.CutAndMerge(merged, degrees, strength)
	case !cut && c.aggregation == Sum:
		for i, degree := range degrees {
			merged[i] += strength * degree
		}
	default:
		for i, degree := range degrees {
			merged[i] = c.aggregation.Apply(merged[i], c.implication.Apply(strength, degree))
		}
	}
}

// halfway sums from the left both times, as MATLAB does, since rounding decides a tie.
func halfway(degrees []float64) int {
	total := 0.0
	for _, degree := range degrees {
		total += degree
	}
	i, area := 0, degrees[0]
	for area < total/2 {
		i++
		area += degrees[i]
	}
	return i
}

func (c *conclusions) defuzzify(all *sampled, s span) (y, mass float64) {
	merged, points := all[s.from:s.to], c.points[s.from:s.to]
	y, mass = lanes.Moments(merged, points)
	switch {
	case mass == 0:
		return 0, 0
	case c.defuzzifier == Centroid:
		return y / mass, mass
	case c.defuzzifier == Bisector:
		return points[halfway(merged)], mass
	}
	top := slices.Max(merged)
	nearest, farthest, sum, count := math.Inf(1), 0.0, 0.0, 0.0
	for i, x := range points {
		if merged[i] != top {
			continue
		}
		if math.Abs(x) < math.Abs(nearest) {
			nearest = x
		}
		if math.Abs(x) > math.Abs(farthest) {
			farthest = x
		}
		sum, count = sum+x, count+1
	}
	switch c.defuzzifier {
	case SmallestOfMaximum:
		return nearest, mass
	case LargestOfMaximum:
		return farthest, mass
	default:
		return sum / count, mass
	}
}
