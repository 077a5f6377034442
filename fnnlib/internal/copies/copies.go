// Package copies tells the rows that merely repeat others from those that are evidence of their own.
package copies

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// table holds inputs and, unless y is empty, targets.
type table struct{ x, y [][]float64 }

func (t table) byInputs(a, b int) int { return slices.Compare(t.x[a], t.x[b]) }

func (t table) byTargets(a, b int) int {
	if len(t.y) == 0 {
		return 0
	}
	return slices.Compare(t.y[a], t.y[b])
}

// Groups returns the rows that belong on one side of a split, in the order of their values.
// Copies of a row stay together, or a model would be rewarded for learning them by heart.
// They part where they are so common that new rows are likely to be copies too.
func Groups(x, y [][]float64) [][]int {
	const common = 4
	const largeShare = 20 // one row in so many
	t, order := table{x, y}, make([]int, len(x))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		if first := t.byInputs(a, b); first != 0 {
			return first
		}
		return cmp.Or(t.byTargets(a, b), a-b)
	})
	points := runs(order, t.byInputs)
	if len(points) == len(x) {
		return points
	}
	var groups [][]int
	designed, byRoughTargets := t.designed(points), t.roughly()
	for _, point := range points {
		kinds := runs(point, byRoughTargets)
		for _, kind := range kinds {
			if len(kind) > common && (designed || len(kinds) > 1 || largeShare*len(kind) > len(x)) {
				groups = slices.AppendSeq(groups, slices.Chunk(kind, 1))
			} else {
				groups = append(groups, kind)
			}
		}
	}
	return groups
}

// roughly returns byTargets, blind to differences as small as those of rounding.
func (t table) roughly() func(a, b int) int {
	const share = 0.002 // of a target's range
	if len(t.y) == 0 {
		return t.byTargets
	}
	low, high := slices.Clone(t.y[0]), slices.Clone(t.y[0])
	for _, row := range t.y {
		for k, v := range row {
			low[k], high[k] = min(low[k], v), max(high[k], v)
		}
	}
	return func(a, b int) int {
		for k, v := range t.y[a] {
			if math.Abs(v-t.y[b][k]) > share*(high[k]-low[k]) {
				return t.byTargets(a, b)
			}
		}
		return 0
	}
}

// designed reports whether each input has only a few levels, and rows meet at
// a point no more often than those levels would by chance.
func (t table) designed(points [][]int) bool {
	const mostLevels, margin = 16, 4
	square := func(count int) float64 { return float64(count*count) / float64(len(t.x)*len(t.x)) }
	chance, seen := 1.0, 0.0
	for i := range t.x[0] {
		counts, tie := make(map[float64]int), 0.0
		for _, row := range t.x {
			if counts[row[i]]++; len(counts) > mostLevels {
				return false
			}
		}
		for _, count := range slices.Sorted(maps.Values(counts)) {
			tie += square(count)
		}
		chance *= tie
	}
	for _, point := range points {
		seen += square(len(point))
	}
	return seen < margin*chance
}

// Once returns the rows of a table that holds each of them several times over, as if it held them
// once, in their order. It returns nil for any other table. No row gains or loses weight.
func Once(x, y [][]float64) []int {
	if !slices.ContainsFunc(x[1:], func(row []float64) bool { return slices.Equal(row, x[0]) }) {
		return nil // as most tables show without being sorted
	}
	var kinds [][]int
	times := 0
	for _, group := range Groups(x, y) {
		for _, kind := range runs(group, table{x, y}.byTargets) {
			if times = gcd(times, len(kind)); times == 1 {
				return nil
			}
			kinds = append(kinds, kind)
		}
	}
	var kept []int
	for _, kind := range kinds {
		kept = append(kept, kind[:len(kind)/times]...)
	}
	slices.Sort(kept)
	return kept
}

// runs cuts sorted rows wherever they differ.
func runs(order []int, compare func(a, b int) int) [][]int {
	all := make([][]int, 0, len(order))
	for from, to := 0, 1; to <= len(order); to++ {
		if to == len(order) || compare(order[from], order[to]) != 0 {
			all, from = append(all, order[from:to:to]), to
		}
	}
	return all
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
