package fnn

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// extent is where an input's values lie, and how far past them a new one may well fall.
type extent struct {
	low, middle, high float64
	below, above      float64
	values            []float64 // in order
	coded             bool      // it takes only a few values
}

// inventor makes up rows like some real ones.
type inventor struct {
	x       [][]float64
	extents []extent
	random  *rand.Rand
}

func newInventor(r rows, random *rand.Rand) inventor {
	const tail, fewValues = 20, 8
	v := inventor{x: r.x, random: random}
	for i := range r.x[0] {
		values, last := sorted(r.x, i), len(r.x)-1
		e := extent{values: values, low: values[0], middle: values[last/2], high: values[last]}
		e.below, e.above = values[last/tail]-e.low, e.high-values[last-last/tail]
		e.coded = len(slices.Compact(slices.Clone(values))) <= fewValues
		v.extents = append(v.extents, e)
	}
	return v
}

func (v inventor) anyRow() []float64 { return v.x[v.random.IntN(len(v.x))] }

// nearby returns rows that are moved towards or away from some of so many closest to them.
// They stray far only where the real rows are sparse, as new rows will.
func (v inventor) nearby(n, neighbours int) [][]float64 {
	made, order := make([][]float64, n), v.random.Perm(len(v.x))
	known := newCloud(v.x)
	space := known.space()
	for first, i := range order[:min(n, len(order))] {
		closest, _ := known.closest(space, v.x[i], neighbours)
		for at := first; at < n; at += len(order) {
			made[at] = v.moved(v.x[i], closest)
		}
	}
	return made
}

func (v inventor) moved(row []float64, neighbours []int) []float64 {
	const moves, stride, borrowing = 2, 0.6, 0.2
	if len(neighbours) == 0 {
		return row
	}
	neighbour := func() []float64 { return v.x[neighbours[v.random.IntN(len(neighbours))]] }
	made := slices.Clone(row)
	for range moves {
		other, step := neighbour(), stride*v.random.NormFloat64()
		for i, e := range v.extents {
			made[i] = min(max(made[i]+step*(other[i]-row[i]), e.low-e.below), e.high+e.above)
		}
	}
	for i, e := range v.extents {
		switch {
		case e.coded && v.random.Float64() < borrowing:
			made[i] = neighbour()[i]
		case e.coded:
			made[i] = row[i]
		case e.recurs(row[i]): // so will the next one, most likely
			made[i] = e.nearest(made[i])
		}
	}
	return made
}

// recurs reports whether more than one row has a known value.
func (e extent) recurs(value float64) bool {
	at, _ := slices.BinarySearch(e.values, value)
	return at+1 < len(e.values) && e.values[at+1] == value
}

// nearest returns the closest of the known values.
func (e extent) nearest(value float64) float64 {
	at, _ := slices.BinarySearch(e.values, value)
	if at == len(e.values) || at > 0 && value-e.values[at-1] < e.values[at]-value {
		at--
	}
	return e.values[at]
}

// drifted returns late rows of a series, moved on in the way that it has moved so far.
func (v inventor) drifted(inOrder [][]float64, n int) [][]float64 {
	const furthest = 4 // times the way from its first half to its second
	half, drift := len(inOrder)/2, make([]float64, len(v.extents))
	for at := range half {
		floats.AddScaled(drift, 1/float64(half), inOrder[half+at])
		floats.AddScaled(drift, -1/float64(half), inOrder[at])
	}
	made := make([][]float64, n)
	for at := range made {
		made[at] = slices.Clone(inOrder[half+v.random.IntN(len(inOrder)-half)])
		floats.AddScaled(made[at], furthest*v.random.Float64(), drift)
	}
	return made
}

// outskirts returns probes in the empty corners and past the range, the further
// the longer an input's tail. The teacher sees only a part, onward, of the way
// past the range. The furthest probes weigh least.
func (v inventor) outskirts(n int, teacher guide, outputs int, onward float64) probes {
	const usualReach, spread, fade = 2, 0.8, 1.5
	var p probes
	for at := range n {
		reach := usualReach * math.Exp(spread*v.random.NormFloat64())
		row := v.corner(reach)
		if at%2 == 1 {
			row = v.stretched(reach)
		}
		seen, past := slices.Clone(row), 0.0
		for i, e := range v.extents {
			excess := row[i] - min(max(row[i], e.low), e.high)
			seen[i] -= (1 - onward) * excess
			past = max(past, math.Abs(excess)/(e.high-e.low+1e-9))
		}
		y := make([]float64, outputs)
		teacher(y, seen)
		p.x, p.y, p.weights = append(p.x, row), append(p.y, y), append(p.weights, math.Pow(1+past, -fade))
	}
	return p
}

// corner returns a row with one or two inputs moved to anywhere within reach.
func (v inventor) corner(reach float64) []float64 {
	row := slices.Clone(v.anyRow())
	for range 1 + v.random.IntN(2) {
		i := v.random.IntN(len(row))
		from, to := v.extents[i].within(reach)
		row[i] = from + (to-from)*v.random.Float64()
	}
	return row
}

// stretched returns an outlying row, moved further out.
func (v inventor) stretched(reach float64) []float64 {
	const rivals, wobble = 8, 0.3
	row := v.anyRow()
	for range rivals {
		if other := v.anyRow(); floats.Norm(other, 2) > floats.Norm(row, 2) {
			row = other
		}
	}
	row = slices.Clone(row)
	stretch := 1 + reach*v.random.Float64()
	for i, e := range v.extents {
		from, to := e.within(reach)
		row[i] = min(max(e.middle+(row[i]-e.middle)*stretch*math.Exp(wobble*v.random.NormFloat64()), from), to)
	}
	return row
}

// within returns the range, with reach times its tails added.
func (e extent) within(reach float64) (from, to float64) {
	return e.low - reach*e.below, e.high + reach*e.above
}
