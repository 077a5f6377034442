package fuzzy_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
)

var extremes = []float64{5e-324, 1e-310, 1e-300, 1e-160, 1e-9, 0.5, 1, 2.5, 1e9, 1e160, 1e300, math.MaxFloat64}

func extremeValue(r *rand.Rand) float64 { return pick(r, -1.0, 0, 1) * pick(r, extremes...) }

// extremeDefinition concludes 1, 2 or 3, so every output must lie between 1 and 3.
func extremeDefinition(r *rand.Rand, bells bool) fuzzy.Definition {
	d := fuzzy.Definition{Inputs: []fuzzy.Variable{{Name: "a", Max: 1}, {Name: "b", Max: 1}}, Outputs: []fuzzy.Variable{{Name: "y", Min: 1, Max: 3}}}
	for j := range 3 {
		name := fmt.Sprint("s", j)
		for i := range d.Inputs {
			set := fuzzy.Gaussian(name, extremeValue(r), pick(r, extremes[2:]...))
			if bells {
				set = fuzzy.Bell(name, extremeValue(r), pick(r, extremes[2:]...), pick(r, 0.3, 1, 2.5, 8, extremeValue(r)))
			}
			d.Inputs[i].Sets = append(d.Inputs[i].Sets, set)
		}
		d.Outputs[0].Sets = append(d.Outputs[0].Sets, fuzzy.Constant(name, float64(j+1)))
		d.Rules = append(d.Rules, fuzzy.Rule{If: []fuzzy.Clause{fuzzy.Is("a", name), fuzzy.Is("b", name)}, Then: []fuzzy.Clause{fuzzy.Is("y", name)}})
	}
	return d
}

func TestExtremeScalesAloneAndInBlocks(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	for trial := range 1000 {
		d := extremeDefinition(r, trial%2 == 0)
		system, rows := build(t, d), data.NewRows(1+trial%110, 2)
		for _, x := range rows {
			x[0], x[1] = extremeValue(r), extremeValue(r)
		}
		all, allErr := system.PredictAll(data.New(rows, nil))
		for i, x := range rows {
			y, err := system.Predict(x)
			if err != nil && !errors.Is(err, fuzzy.ErrNoRuleFired) || !(math.Abs(y[0]-2) <= 1+1e-12) {
				t.Errorf("trial %d: %v gives %v, %v in %v", trial, x, y, err, d.Inputs)
				break
			}
			if all != nil && !slices.Equal(y, all[i]) {
				t.Errorf("trial %d: %v gives %v alone, and %v, %v in a batch", trial, x, y, all[i], allErr)
				break
			}
		}
	}
}
