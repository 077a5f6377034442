package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/fnnlab/fnnlab/fnnlib/internal/copies"
	"github.com/fnnlab/fnnlab/fnnlib/internal/lsq"
)

// LinearBaseline fits a linear model to train by least squares, and scores it on test.
func LinearBaseline(train, test Set) (Metrics, error) {
	inputs, outputs := train.Names()
	if err := train.Err(); err != nil {
		return Metrics{}, err
	} else if len(train.Y) == 0 {
		return Metrics{}, errors.New("data: the set has no targets")
	}
	if test = test.Select(inputs, outputs); test.Err() != nil {
		return Metrics{}, test.Err()
	}
	// Scaled inputs keep the rank from depending on their units.
	origin, spread := train.X[0], make([]float64, len(inputs))
	for _, x := range train.X {
		for i, v := range x {
			spread[i] = max(spread[i], math.Abs(v-origin[i]))
		}
	}
	row := make([]float64, 1+len(inputs)+len(outputs))
	regressors := func(x []float64) {
		clear(row)
		row[0] = 1
		for i, v := range x {
			if spread[i] > 0 {
				row[1+i] = (v - origin[i]) / spread[i]
			}
		}
	}
	factor, weights := lsq.New(1+len(inputs), len(outputs)), NewRows(len(outputs), 1+len(inputs))
	for r, x := range train.X {
		regressors(x)
		copy(row[1+len(inputs):], train.Y[r])
		factor.Queue(row)
	}
	factor.Flush()
	factor.Solve(weights)
	predicted := NewRows(test.Len(), len(outputs))
	for r, x := range test.X {
		regressors(x)
		for k, w := range weights {
			for i, weight := range w {
				predicted[r][k] += weight * row[i]
			}
		}
	}
	return Compare(test.Y, predicted)
}

// PersistenceBaseline scores the forecast that nothing changes: each target
// x(t+h) is predicted by the latest input of the same series, such as x(t).
func PersistenceBaseline(test Set) (Metrics, error) {
	if err := test.Err(); err != nil {
		return Metrics{}, err
	}
	inputs, outputs := test.Names()
	predicted := NewRows(test.Len(), len(outputs))
	for k, output := range outputs {
		series, _, isSeries := parseSeriesName(output)
		column, latest := -1, math.MinInt
		for i, input := range inputs {
			if name, offset, ok := parseSeriesName(input); isSeries && ok && name == series && offset > latest {
				column, latest = i, offset
			}
		}
		if column < 0 {
			return Metrics{}, fmt.Errorf("data: no input is an earlier value of %q", output)
		}
		for r, x := range test.X {
			predicted[r][k] = x[column]
		}
	}
	return Compare(test.Y, predicted)
}

var seriesName = pattern(`^(.+)\(t([-+]\d{1,9})?\)$`)

// parseSeriesName undoes Series.nameAt.
func parseSeriesName(text string) (name string, offset int, ok bool) {
	parts := seriesName().FindStringSubmatch(text)
	if parts == nil {
		return "", 0, false
	}
	offset, _ = strconv.Atoi(parts[2])
	return parts[1], offset, true
}

// InferRecipe returns the recipe that a model's names imply: a forecast for
// names as [Series.Embed] gives them, and otherwise [PlainRecipe].
func InferRecipe(inputs, outputs []string) Recipe {
	var r Recipe
	seen := make(map[string]bool)
	for i, text := range slices.Concat(inputs, outputs) {
		name, offset, _ := parseSeriesName(text)
		if i < len(inputs) {
			r.Features = append(r.Features, Feature{Column: name, Lag: -offset})
		} else {
			r.Targets, r.Horizon = append(r.Targets, name), offset
		}
		if !seen[name] {
			r.Columns, seen[name] = append(r.Columns, name), true
		}
	}
	if in, out := r.Names(); r.Horizon > 0 && r.Err() == nil && slices.Equal(in, inputs) && slices.Equal(out, outputs) {
		return r
	}
	return PlainRecipe(inputs, outputs)
}

// HoldOut sets aside a share of the rows for testing: the last ones if the rows
// have a Time, and otherwise a draw that depends only on seed. Copies of a row
// are drawn together, so the share may be a little larger. Both parts keep the rows' order.
func (s Set) HoldOut(share float64, seed int) (train, test Set) {
	held := int(math.Round(share * float64(s.Len())))
	if err := s.shapeErr(); err != nil {
		return Set{err: err}, Set{err: err}
	} else if math.IsNaN(share) || held < 1 || held >= s.Len() {
		s = failed("HoldOut(%v) of %d rows leaves one part empty", share, s.Len())
		return s, s
	}
	if len(s.Time) > 0 {
		return s.Split(s.Len() - held)
	}
	order := random(seed).Perm(s.Len())
	if s.Err() == nil { // faulty rows cannot be compared, and whatever uses them will say so
		order, held = s.withCopies(order, held)
	}
	slices.Sort(order[:held])
	slices.Sort(order[held:])
	return s.pick(order[held:]), s.pick(order[:held])
}

// withCopies puts a row's copies beside it, and moves a cut past any that it would part, unless they are the last.
func (s Set) withCopies(drawn []int, cut int) (order []int, _ int) {
	led := make([][]int, s.Len()) // each group, under its first row
	for _, group := range copies.Groups(s.X, s.Y) {
		led[group[0]] = group
	}
	for _, row := range drawn {
		if end := len(order) + len(led[row]); len(order) < cut && cut < end && end < s.Len() {
			cut = end
		}
		order = append(order, led[row]...)
	}
	return order, cut
}
