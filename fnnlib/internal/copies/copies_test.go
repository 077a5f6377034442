package copies

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// drawn returns so many rows at each of some points, with a target for each point or for each row.
func drawn(points, each int, ownTargets bool, point func(i int, r *rand.Rand) []float64) (x, y [][]float64) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range points {
		inputs, target := point(i, random), random.Float64()
		for range each {
			if ownTargets {
				target++
			}
			x, y = append(x, inputs), append(y, []float64{target})
		}
	}
	return x, y
}

func anywhere(_ int, r *rand.Rand) []float64 { return []float64{r.Float64(), r.Float64()} }
func onGrid(i int, _ *rand.Rand) []float64   { return []float64{float64(i % 6), float64(i / 6)} }

// sparse has two levels for each input, and fills few of their combinations.
func sparse(i int, r *rand.Rand) []float64 {
	x := make([]float64, 12)
	for bit := range x {
		if x[bit] = float64(r.IntN(2)); bit < 6 {
			x[bit] = float64(i >> bit & 1)
		}
	}
	return x
}

func TestGroupsAndOnce(t *testing.T) {
	for name, c := range map[string]struct {
		points, each int
		ownTargets   bool
		point        func(int, *rand.Rand) []float64
		groups, once int
	}{
		"no copies":                   {50, 1, false, anywhere, 50, 0},
		"pasted twice":                {50, 2, false, anywhere, 50, 50},
		"pasted ten times":            {50, 10, false, anywhere, 50, 50},
		"answers pasted ten times":    {64, 10, false, sparse, 64, 64},
		"a grid pasted twice":         {36, 2, false, onGrid, 36, 36},
		"each measured three times":   {50, 3, true, anywhere, 150, 0},
		"a grid measured three times": {36, 3, true, onGrid, 108, 0},
		"a grid looked up often":      {36, 10, false, onGrid, 360, 0},
		"a few points looked up":      {6, 10, false, anywhere, 60, 0},
	} {
		x, y := drawn(c.points, c.each, c.ownTargets, c.point)
		groups := Groups(x, y)
		if len(groups) != c.groups || len(Once(x, y)) != c.once {
			t.Errorf("%s: %d groups and %d rows once, want %d and %d", name, len(groups), len(Once(x, y)), c.groups, c.once)
		}
		rows := slices.Sorted(slices.Values(slices.Concat(groups...)))
		if len(rows) != len(x) || len(slices.Compact(rows)) != len(x) {
			t.Errorf("%s: the groups do not hold each row once", name)
		}
	}
}

func TestOnceKeepsTheRowsWeights(t *testing.T) {
	x, y := drawn(30, 2, false, anywhere)
	x, y = append(x, x[0], x[0]), append(y, y[0], y[0])
	if once := Once(x, y); len(once) != 31 || once[0] != 0 || once[1] != 1 || once[2] != 2 || once[3] != 4 {
		t.Errorf("with one row four times and the rest twice, got %v", once)
	}
	if once := Once(x[1:], y[1:]); once != nil {
		t.Errorf("with one row three times and the rest twice, got %v", once)
	}
}

func TestGroupsOfRoundedCopiesAndOfOutcomes(t *testing.T) {
	x, y := drawn(50, 10, false, anywhere)
	for i := range y {
		y[i][0] += 1e-5 * float64(i%10)
	}
	if groups := Groups(x, y); len(groups) != 50 || Once(x, y) != nil {
		t.Errorf("copies that differ in the last digit give %d groups", len(groups))
	}
	for i := range y {
		y[i][0] = float64(i % 2)
	}
	if groups := Groups(x, y); len(groups) != len(x) || Once(x, y) != nil {
		t.Errorf("ten trials at each point give %d groups", len(groups))
	}
}
