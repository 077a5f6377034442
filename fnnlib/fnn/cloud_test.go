package fnn

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/data"
)

func TestClosestPointsAgainstSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		points, most := data.NewRows(1+random.IntN(300), 1+random.IntN(9)), 1+random.IntN(12)
		for _, point := range points {
			for i := range point {
				point[i] = random.NormFloat64()
			}
		}
		x, c := points[0], newCloud(points)
		want := count(len(points))
		slices.SortFunc(want, func(a, b int) int {
			return cmp.Compare(floats.Distance(x, points[a], 2), floats.Distance(x, points[b], 2))
		})
		if got, _ := c.closest(c.space(), x, most); !slices.Equal(got, want[1:min(1+most, len(want))]) {
			t.Errorf("the %d closest are %v; all in order are %v", most, got, want)
		}
	}
}
