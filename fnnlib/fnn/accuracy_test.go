package fnn_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/fnn"
	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
	"github.com/fnnlab/fnnlab/fnnlib/internal/testcsv"
)

func TestANFISReachesJangsFigure(t *testing.T) {
	train, test := data.MackeyGlassJang()
	system, history := learn(t, fnn.ANFIS, train, fnn.Config{})
	if d := system.Definition(); len(d.Rules) != 16 || len(d.Inputs[0].Sets) != 2 || d.Inputs[0].Sets[0].Shape != fuzzy.ShapeBell {
		t.Errorf("the model is not Jang's grid:\n%v", system)
	}
	atMost(t, "the test RMSE", score(t, system, test).RMSE, 0.0015)
	// bench/baselines.py, with no ridge, ends at 0.00126.
	atMost(t, "the training RMSE's distance from NumPy's", math.Abs(history.Last().RMSE/0.00126-1), 0.05)

	// Plain least squares would give 0.024.
	system, _ = learn(t, fnn.ANFIS, train.WithNoise(0.05, 1), fnn.Config{})
	atMost(t, "the test RMSE after noisy rows", score(t, system, test).RMSE, 0.018)
}

func TestRefinementBeatsThePapers(t *testing.T) {
	for _, c := range []struct {
		task   func() (train, test data.Set)
		rules  int
		target float64
	}{{data.MackeyGlassWuEr, 5, 0.0043}, {data.MackeyGlassJang, 8, 0.0011}, {data.MackeyGlassJang, 16, 0.00075}} {
		train, test := c.task()
		for seed := range 3 {
			start, err := fnn.Clusters(t.Context(), train, c.rules, seed)
			if err != nil {
				t.Fatal(err)
			}
			system, _ := learn(t, refining(start), train, fnn.Config{Seed: seed})
			t.Logf("%d rules, seed %d: test RMSE %.3g", c.rules, seed, score(t, system, test).RMSE)
			atMost(t, "the rule count", float64(len(system.Words())), float64(c.rules))
			atMost(t, "the test RMSE", score(t, system, test).RMSE, c.target)
		}
		system, _ := learn(t, fnn.Auto, train, fnn.Config{Rules: c.rules})
		t.Logf("%d rules by Auto: test RMSE %.3g", c.rules, score(t, system, test).RMSE)
		atMost(t, "Auto's test RMSE", score(t, system, test).RMSE, c.target)
	}
}

func TestRefineTakesAnySystem(t *testing.T) {
	train, start := saddle(200, 1).Named("e", "ec", "u"), expert(t, fuzzy.Triangles, nineRules)
	system, _ := learn(t, refining(start), train, fnn.Config{})
	atMost(t, "NRMSE", score(t, system, train).NRMSE, 0.06)

	// No Gaussians can improve on the very triangles that made the data.
	train.Y, _ = start.PredictAll(train)
	system, _ = learn(t, refining(start), train, fnn.Config{})
	atMost(t, "RMSE", score(t, system, train).RMSE, 0)
}

// The other figures are those of scikit-learn 1.9: its linear model, and the
// best of that, a forest, boosting, a perceptron and a Gaussian process.
func TestAutoBesideScikitLearn(t *testing.T) {
	var ratios []float64
	for _, c := range []struct {
		name         string
		linear, best float64
	}{{"gas-furnace", 0.7151, 0.7151}, {"sunspots", 17.21, 16.98}, {"auto-mpg", 3.620, 2.934}, {"noisy-mackey-glass", 0.1314, 0.0727}} {
		system, _ := learn(t, fnn.Auto, testcsv.Set(t, "tables", c.name+".train.csv"), fnn.Config{})
		rmse := score(t, system, testcsv.Set(t, "tables", c.name+".test.csv")).RMSE
		t.Logf("%s: %d rules, RMSE %.4g", c.name, len(system.Words()), rmse)
		atMost(t, c.name+" over the best", rmse/c.best, 1.15)
		atMost(t, c.name+" over the linear model", rmse/c.linear, 1.03)
		ratios = append(ratios, rmse/c.best)
	}
	atMost(t, "the geometric mean", stat.GeometricMean(ratios, nil), 1.05)
}

// The limits are multiples of the noise, which no model can predict.
func TestAutoOnLongTailsAndCodes(t *testing.T) {
	const noise = 0.3
	for name, c := range map[string]struct {
		row   func(r *rand.Rand) (x []float64, y float64)
		limit float64
	}{
		"log-normal inputs": {func(r *rand.Rand) ([]float64, float64) {
			a, b, c := r.NormFloat64(), r.NormFloat64(), r.NormFloat64()
			return []float64{math.Exp(a), math.Exp(b), math.Exp(c)}, a + math.Tanh(b+c)
		}, 1.5},
		"coded categories": {func(r *rand.Rand) ([]float64, float64) {
			kind, load := r.IntN(5), r.Float64()
			return []float64{float64(kind), load, r.Float64()}, []float64{1, -2, 2, 0, 3}[kind] + load
		}, 1.1},
	} {
		for seed := range 2 {
			train, test := drawn(seed, func(r *rand.Rand) ([]float64, float64) {
				x, y := c.row(r)
				return x, y + noise*r.NormFloat64()
			})
			system, _ := learn(t, fnn.Auto, train, fnn.Config{})
			ratio := score(t, system, test).RMSE / noise
			t.Logf("%s: %d rules, %.3g times the noise", name, len(system.Words()), ratio)
			atMost(t, name+": the RMSE over the noise", ratio, c.limit)
		}
	}
}

// The linear model is far behind on the logistic map, and must not hold the rules back.
func TestAutoOnAChaoticSeries(t *testing.T) {
	const noise = 0.02
	random, series := rand.New(rand.NewPCG(1, 1)), []float64{0.3}
	for i := range 600 {
		series = append(series, min(max(3.7*series[i]*(1-series[i])+noise*random.NormFloat64(), 0.02), 0.98))
	}
	set := data.FromColumns(series[:600], series[1:])
	system, _ := learn(t, fnn.Auto, set.Slice(0, 300), fnn.Config{})
	atMost(t, "the RMSE over the noise", score(t, system, set.Slice(300, 600)).RMSE/noise, 1.15)
}

func TestAutoKeepsRulesFewAndShort(t *testing.T) {
	for seed := range 5 {
		line := table(200, 4, seed, func(x []float64) []float64 { return []float64{x[0] - 2*x[1]} }).WithNoise(0.3, seed)
		system, _ := learn(t, fnn.Auto, line, fnn.Config{})
		atMost(t, "the rule count of a noisy line", float64(len(system.Words())), 1)
	}
	bend := table(400, 3, 1, func(x []float64) []float64 { return []float64{max(x[0], 0) + x[1]} })
	system, _ := learn(t, fnn.Auto, bend.WithNoise(0.05, 1).Named("load", "speed", "idle", "heat"), fnn.Config{})
	if text := system.String(); len(system.Words()) != 2 || !strings.Contains(text, "if load is") || strings.Contains(text, "idle is") {
		t.Errorf("a bend in load gives\n%v", text)
	}
}

// Least squares would fit these rows almost exactly. Their mean has an RMSE near 1.
func TestAutoWithAboutAsManyInputsAsRows(t *testing.T) {
	for _, inputs := range []int{30, 38, 45, 200} {
		set := table(540, inputs, 1, func([]float64) []float64 { return []float64{0} }).WithNoise(1, 1)
		system, _ := learn(t, fnn.Auto, set.Slice(0, 40), fnn.Config{})
		atMost(t, "the RMSE on pure noise", score(t, system, set.Slice(40, 540)).RMSE, 1.15)
	}
}

func TestAutoGrowsManyRules(t *testing.T) {
	train := saddle(300, 1).WithNoise(0.05, 1)
	system, _ := learn(t, fnn.Auto, train, fnn.Config{Rules: 50})
	if rules := len(system.Words()); rules != 50 {
		t.Errorf("got %d rules, want 50", rules)
	}
	atMost(t, "the RMSE from the truth", score(t, system, saddle(300, 2)).RMSE, 0.05)

	_, _, err := fnn.Auto(t.Context(), train, fnn.Config{Rules: 301})
	if err == nil || !strings.Contains(err.Error(), "301 rules cannot be learned from 300 rows") {
		t.Errorf("more rules than rows give %v", err)
	}
}

func TestAutoFitsAnExactLine(t *testing.T) {
	for _, rows := range []int{4, 5, 7, 49} {
		set := table(50, 3, rows, func(x []float64) []float64 { return []float64{1 + x[0] - 2*x[1] + x[2]/2} })
		system, _ := learn(t, fnn.Auto, set.Slice(0, rows+1), fnn.Config{})
		atMost(t, "the rule count", float64(len(system.Words())), 1)
		atMost(t, "the RMSE", score(t, system, set).RMSE, 0.01)
	}
}

// One training row has a rare input, and errs by chance. A new row has a thousand times as much.
func TestAutoTakesNoSlopeFromOneRow(t *testing.T) {
	set := table(300, 3, 1, func(x []float64) []float64 { return []float64{max(x[0], 0) + x[1]} }).WithNoise(0.2, 1)
	for _, x := range set.X {
		x[2] = 0
	}
	set.X[7][2] = 1
	set.Y[7][0] += 0.5
	system, _ := learn(t, fnn.Auto, set, fnn.Config{})
	atMost(t, "the error", score(t, system, data.New([][]float64{{0.5, 0.5, 1000}}, [][]float64{{1}})).RMSE, 1)
}

func TestAutoKeepsARareCategoryWithAClearEffect(t *testing.T) {
	const noise, effect = 0.2, 0.7
	set := table(1000, 3, 1, func(x []float64) []float64 { return []float64{x[0] + x[1]} }).WithNoise(noise, 1)
	for i, x := range set.X {
		if x[2] = 0; i < 3 {
			x[2], set.Y[i][0] = 1, set.Y[i][0]+effect
		}
	}
	system, _ := learn(t, fnn.Auto, set, fnn.Config{})
	atMost(t, "the error", score(t, system, data.New([][]float64{{0, 0, 1}}, [][]float64{{effect}})).RMSE, effect/2)
}

// drawn returns 300 rows to learn from, and 2,000 more.
func drawn(seed int, row func(r *rand.Rand) (x []float64, y float64)) (train, test data.Set) {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	x, y := make([][]float64, 2300), data.NewRows(2300, 1)
	for i := range x {
		x[i], y[i][0] = row(random)
	}
	set := data.New(x, y)
	return set.Slice(0, 300), set.Slice(300, 2300)
}

// The test rows reach far past the training rows, where a needless bend costs most.
func TestAutoKeepsALineWithLongTailsStraight(t *testing.T) {
	for seed := range 4 {
		train, test := drawn(seed, func(r *rand.Rand) ([]float64, float64) {
			a, b := math.Exp(1.5*r.NormFloat64()), math.Exp(1.5*r.NormFloat64())
			return []float64{a, b}, 2*a + b + 0.5*r.NormFloat64()
		})
		system, _ := learn(t, fnn.Auto, train, fnn.Config{})
		atMost(t, "the RMSE over the noise", score(t, system, test).RMSE/0.5, 1.1)
	}
}

// The made-up rows follow the linear model, which is far from this surface where the real ones thin out.
func TestAutoFollowsAnExactCurveIntoItsTails(t *testing.T) {
	var errors []float64
	for seed := range 3 {
		train, test := drawn(seed, func(r *rand.Rand) ([]float64, float64) {
			a, b := r.NormFloat64(), r.NormFloat64()
			return []float64{a, b}, math.Sin(a) + a*math.Cos(b)/2
		})
		system, _ := learn(t, fnn.Auto, train, fnn.Config{Rules: 6})
		errors = append(errors, score(t, system, test).NRMSE)
	}
	atMost(t, "the typical NRMSE", stat.GeometricMean(errors, nil), 0.01)
}

// From long reaches, a Gaussian process takes these ripples for noise.
func TestAutoFindsRipples(t *testing.T) {
	sinc := func(v float64) float64 { return math.Sin(v) / v }
	for seed := range 3 {
		train, test := drawn(seed, func(r *rand.Rand) ([]float64, float64) {
			a, b := 20*r.Float64()-10, 20*r.Float64()-10
			return []float64{a, b}, sinc(a) * sinc(b)
		})
		system, _ := learn(t, fnn.Auto, train.Slice(0, 120), fnn.Config{})
		atMost(t, "NRMSE", score(t, system, test).NRMSE, 0.09)
	}
}

// With so many inputs, growing stops at a few rules, and only pruning gets this far.
func TestAutoFindsManyRulesAmongManyInputs(t *testing.T) {
	const noise = 0.1
	waves := table(2400, 30, 1, func(x []float64) []float64 { return []float64{math.Sin(5*x[0]) + math.Cos(5*x[1])} }).WithNoise(noise, 1)
	system, _ := learn(t, fnn.Auto, waves.Slice(0, 400), fnn.Config{})
	atMost(t, "the rule count", float64(len(system.Words())), fnn.AutoRules)
	atMost(t, "the RMSE over the noise", score(t, system, waves.Slice(400, 2400)).RMSE/noise, 1.3)
}

// Any one of the inputs could be left out, but not most of them.
func TestAutoKeepsSlopesThatMatterTogether(t *testing.T) {
	train, test := drawn(1, func(r *rand.Rand) ([]float64, float64) {
		x, common := make([]float64, 40), r.NormFloat64()
		for i := range x {
			x[i] = common + 2*r.NormFloat64()
		}
		return x, common + 0.3*r.NormFloat64()
	})
	system, _ := learn(t, fnn.Auto, train.Slice(0, 25), fnn.Config{})
	atMost(t, "NRMSE", score(t, system, test).NRMSE, 0.6)
}

// These rules come from pruning, which would magnify any difference in rounding.
func TestAutoLearnsTheSameInOtherUnits(t *testing.T) {
	train := table(200, 3, 1, func(x []float64) []float64 { return []float64{math.Sin(5*x[0]) + math.Cos(5*x[1])} }).WithNoise(0.05, 1)
	other := data.New(data.NewRows(200, 3), train.Y)
	for i, x := range train.X {
		other.X[i][0], other.X[i][1], other.X[i][2] = 1e-9*x[0], 1e9*x[1], 32+1.8*x[2]
	}
	for _, config := range []fnn.Config{{}, {Rules: 6}} {
		system, _ := learn(t, fnn.Auto, train, config)
		converted, _ := learn(t, fnn.Auto, other, config)
		same := other
		same.Y, _ = system.PredictAll(train)
		atMost(t, "the difference", score(t, converted, same).RMSE, 1e-9)
	}
}
