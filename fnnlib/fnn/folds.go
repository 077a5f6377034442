package fnn

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/internal/copies"
)

// split is a choice of rows to learn from, and of others to be judged on.
type split struct{ learn, judge []int }

// timeOrder returns the rows from first to last if the set is a series, and else nil.
func timeOrder(set data.Set) []int {
	if set.Time == nil && !lagged(set) {
		return nil
	}
	order := count(set.Len())
	if set.Time != nil {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(set.Time[a], set.Time[b]) })
	}
	return order
}

func count(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

// lagged reports whether an input repeats a target of some rows before, as in a
// table that was made from a series.
func lagged(set data.Set) bool {
	const longest, fewest = 400, 10
	for lag := 1; lag <= min(longest, set.Len()-fewest); lag++ {
		for i := range set.X[0] {
			for k := range set.Y[0] {
				row, changes := lag, 0
				for ; row < set.Len() && set.X[row][i] == set.Y[row-lag][k]; row++ {
					if set.X[row][i] != set.X[lag][i] {
						changes++
					}
				}
				if row == set.Len() && changes > 0 {
					return true
				}
			}
		}
	}
	return false
}

// forwardSplits judges on the last part of a series, a block at a time, always
// learning from rows that came before the block. Only the latest most rows are used.
func forwardSplits(order []int, folds, most int) []split {
	order = order[max(len(order)-most, 0):]
	judged := min(len(order)/2, len(order)*folds/8)
	splits := make([]split, folds)
	for k := range splits {
		from, to := len(order)-judged*(k+1)/folds, len(order)-judged*k/folds
		splits[k] = split{order[:from], order[from:to]}
	}
	return splits
}

// parts is how many randomSplits it takes to judge on every row.
const parts = 5

// randomSplits judges on one part of the sample at a time. Copies of a row stay together.
func randomSplits(r rows, sample []int, folds int, random *rand.Rand) []split {
	picked := r.pick(sample)
	groups, splits := copies.Groups(picked.x, picked.y), make([]split, folds)
	var places []int
	for k := range splits {
		if k%parts == 0 {
			places = random.Perm(len(groups))
		}
		for g, group := range groups {
			side := &splits[k].learn
			if len(groups) > 1 && places[g]%parts == k%parts {
				side = &splits[k].judge
			}
			for _, at := range group {
				*side = append(*side, sample[at])
			}
		}
	}
	return splits
}
