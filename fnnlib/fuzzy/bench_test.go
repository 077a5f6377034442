package fuzzy_test

import (
	"math/rand/v2"
	"testing"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
	"github.com/fnnlab/fnnlab/internal/sharedtest"
)

// randomRows are uniform over the inputs' ranges, widened by the given factor.
func randomRows(system *fuzzy.System, rows int, widen float64) data.Set {
	r, inputs := rand.New(rand.NewPCG(1, 2)), system.Definition().Inputs
	set := data.Set{X: data.NewRows(rows, len(inputs))}
	set.Inputs, _ = system.Names()
	for _, row := range set.X {
		for i, v := range inputs {
			row[i] = (v.Min+v.Max)/2 + (r.Float64()-0.5)*widen*(v.Max-v.Min)
		}
	}
	return set
}

// Run with -cpu 1 for one thread.
func BenchmarkInference(b *testing.B) {
	sugeno := load(b, sharedtest.Path(b, "data/bench/sugeno16.fis"))
	fractional := sugeno.Definition()
	for i, v := range fractional.Inputs {
		for j, set := range v.Sets {
			set.Params[2] = 1.63 + 0.11*float64(2*i+j)
		}
	}
	for _, bench := range []struct {
		name   string
		system *fuzzy.System
	}{
		{"mamdani49", load(b, sharedtest.Path(b, "data/bench/mamdani49.fis"))},
		{"sugeno16", sugeno},
		{"sugeno16-fractional", build(b, fractional)},
	} {
		set := randomRows(bench.system, 100_000, 1)
		b.Run(bench.name+"/all", func(b *testing.B) {
			for b.Loop() {
				if _, err := bench.system.PredictAll(set); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*set.Len()), "ns/row")
		})
		b.Run(bench.name+"/flat", func(b *testing.B) {
			for b.Loop() {
				if _, err := bench.system.PredictFlat(set); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*set.Len()), "ns/row")
		})
		b.Run(bench.name+"/one", func(b *testing.B) {
			b.ReportAllocs()
			y := make([]float64, 1)
			for i := 0; b.Loop(); i++ {
				if err := bench.system.PredictInto(y, set.X[i%set.Len()]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
