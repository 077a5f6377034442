package fnn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/data"
)

// randomLayers has three inputs and two outputs, shared sets of both shapes, a
// weighted rule, and rules that leave inputs out.
func randomLayers(random *rand.Rand, terms int, bells float64) (*layers, rows) {
	l := &layers{inputs: 3, outputs: 2, terms: terms}
	for k := range 6 {
		params := []float64{random.NormFloat64(), 0.5 + random.Float64(), 1 + 2*random.Float64()}
		if random.Float64() >= bells {
			params = params[:power]
		}
		l.addSet(k/2, "", params...)
	}
	l.rules = []rule{{sets: []int{0, 2, 4}}, {sets: []int{1, 2, 5}, handicap: 0.7}, {sets: []int{0, 3}}, {sets: []int{5}}}
	l.clearConsequents()
	r := rows{data.NewRows(40, 3), data.NewRows(40, 2)}
	for _, values := range slices.Concat(r.x, r.y, [][]float64{l.consequents}) {
		for i := range values {
			values[i] = random.NormFloat64()
		}
	}
	return l, r
}

// finiteDifferences returns the gradient of cost by the values in params.
func finiteDifferences(params []float64, cost func() float64) []float64 {
	start := slices.Clone(params)
	defer copy(params, start)
	return fd.Gradient(nil, func(at []float64) float64 { copy(params, at); return cost() }, start, &fd.Settings{Formula: fd.Central})
}

func agree(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if floats.Norm(want, 2) < 1e-3 || !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func TestGradientsAgainstFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 12 {
		l, r := randomLayers(random, 1+3*(trial%2), float64(trial%3)/2)
		cost := func() float64 { return sum(l.squares(r)) / 2 }

		d := newDescent(l, runaway)
		for i, x := range r.x {
			d.forward(d.pass, x)
			d.add(x, floats.SubTo(make([]float64, 2), d.pass.y, r.y[i]))
		}
		agree(t, "backpropagation, consequents", d.gradient.consequents, finiteDifferences(l.consequents, cost))
		agree(t, "backpropagation, premises", d.gradient.premises, finiteDifferences(l.premises, cost))

		h := hybrid{fit: newFit(l, r)}
		if err := h.solve(t.Context()); err != nil {
			t.Fatal(err)
		}
		h.measure()
		agree(t, "ANFIS", h.gradient, finiteDifferences(l.premises, cost))
	}
}

func TestBatchGradientsAgainstFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	l, r := randomLayers(random, 4, 0)
	l.rules[1].handicap = 0
	l = l.without(2) // which gives each rule its own sets
	weighted := probes{rows: r}
	for range r.x {
		weighted.weights = append(weighted.weights, random.Float64())
	}
	cost := func() float64 { return sum(weighted.misses(l)) / 2 }

	p, b := l.newBatchPass(), newBatches(weighted, random)[0]
	agree(t, "the misfit", []float64{p.run(b) / 2}, []float64{cost()})
	premises := make([]float64, len(l.premises))
	p.premiseGradient(premises, b)
	agree(t, "premises", premises, finiteDifferences(l.premises, cost))
	want := finiteDifferences(l.consequents, cost)
	for k, gradient := range p.conclusions {
		gradient.TransposedProduct(b.powers, p.byValue[k])
	}
	p.writeConsequents()
	agree(t, "consequents", l.consequents, want)
}

// The projected gradient is that of the cost with the consequents solved anew at every point.
func TestRefinementGradientAgainstFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 3 {
		l, samples := randomLayers(random, 4, float64(trial)/2)
		_, others := randomLayers(random, 4, 0)
		r := refiner{fit: newFit(l, samples)}
		r.probes = probes{rows: others, trust: 0.3}
		for range others.x {
			r.probes.weights = append(r.probes.weights, random.Float64())
		}
		cost := func() float64 {
			if err := r.solve(t.Context()); err != nil {
				t.Fatal(err)
			}
			return r.cost() / 2
		}
		want := finiteDifferences(l.premises, cost)
		cost()
		if err := r.linearise(t.Context()); err != nil {
			t.Fatal(err)
		}
		got := make([]float64, len(want))
		r.premiseRidges(func(at int, ridge, distance float64) {
			got[at] = ridge*distance - r.curvature.Row(at)[len(got)-at]
		})
		agree(t, "refinement", got, want)
	}
}

func TestJangsStepLength(t *testing.T) {
	for _, c := range []struct {
		errors []float64
		want   float64
	}{
		{[]float64{9, 8, 7, 6}, 0.1},
		{[]float64{9, 8, 7, 6, 5}, 0.11},
		{[]float64{9, 8, 7, 6, 5, 4, 3, 2, 1}, 0.121},
		{[]float64{5, 6, 5, 6, 5}, 0.09},
		{[]float64{5, 6, 7, 6, 5}, 0.1},
	} {
		s := stride{length: 0.1}
		for _, rmse := range c.errors {
			s.adapt(rmse)
		}
		if math.Abs(s.length-c.want) > 1e-12 {
			t.Errorf("after %v the step is %v, want %v", c.errors, s.length, c.want)
		}
	}
}

func TestSeriesIsValidatedInTimeOrder(t *testing.T) {
	series, _ := data.MackeyGlassJang()
	table := data.New(series.X, series.Y)
	if timeOrder(table) == nil || timeOrder(data.Hermite(200)) != nil {
		t.Error("lagged columns, and only they, make a table a series")
	}
	shuffled := series.Shuffle(1)
	for _, s := range forwardSplits(timeOrder(shuffled), 5, 400) {
		if len(s.judge) == 0 || len(s.learn) < 200 {
			t.Fatalf("%d rows are learned and %d judged", len(s.learn), len(s.judge))
		}
		for _, i := range s.learn {
			if shuffled.Time[i] >= shuffled.Time[s.judge[0]] {
				t.Fatalf("t = %d is learned before t = %d is judged", shuffled.Time[i], shuffled.Time[s.judge[0]])
			}
		}
	}
}

// Package fuzzy evaluates the exported rules by code of its own, near the sets and far from them.
func TestLayersAgreeWithTheirSystem(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	units := []column{{-1, 1, 0, 1, false}, {-1, 1, 0, 1, false}, {-1, 1, 0, 1, false}}
	f := frame{inputNames: []string{"a", "b", "c"}, outputNames: []string{"y", "z"}, inputs: units, outputs: units[:2]}
	for trial := range 6 {
		l, r := randomLayers(random, 1, float64(trial%3)/2)
		system, err := f.system(l)
		if err != nil {
			t.Fatal(err)
		}
		p := l.newPass()
		for i, x := range r.x {
			floats.Scale(math.Pow10(i), x)
			l.forward(p, x)
			if want, err := system.Predict(x); err != nil || !floats.EqualApprox(p.y, want, 1e-9) {
				t.Fatalf("at %v the layers give %v, the system %v, %v", x, p.y, want, err)
			}
		}
	}
}
