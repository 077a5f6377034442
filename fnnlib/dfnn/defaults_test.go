package dfnn_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/dfnn"
	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
	"github.com/fnnlab/fnnlab/fnnlib/internal/testcsv"
)

func atMost(t testing.TB, what string, got, limit float64) {
	t.Helper()
	t.Logf("%s is %.4g", what, got)
	if math.IsNaN(got) || got > limit {
		t.Errorf("%s is %.4g, want at most %.4g", what, got, limit)
	}
}

// The figures are the test RMSE of the best of five scikit-learn 1.9 models.
func TestDefaultsOnRealTables(t *testing.T) {
	for table, bestPeer := range map[string]float64{
		"gas-furnace": 0.7151, "sunspots": 16.98, "auto-mpg": 2.934, "noisy-mackey-glass": 0.0727,
	} {
		t.Run(table, func(t *testing.T) {
			train, test := testcsv.Set(t, "tables", table+".train.csv"), testcsv.Set(t, "tables", table+".test.csv")
			net, history := fit(t, train, dfnn.Config{})
			atMost(t, "the test RMSE", score(t, net, test).RMSE, 1.25*bestPeer)
			atMost(t, "the rule count", float64(net.Rules()), 16)
			atMost(t, "the largest width", slices.Max(net.Widths()), 10)
			near(t, "the reported RMSE", history.Last().RMSE, score(t, net, train).RMSE, 1e-8)
		})
	}
}

func TestDefaultsReachThePublishedErrors(t *testing.T) {
	net, _ := fit(t, data.Hermite(200), dfnn.Config{})
	atMost(t, "Hermite's RMSE", score(t, net, data.HermiteDraw(500, 1)).RMSE, 0.0056)
	train, test := data.MackeyGlassTextbook()
	net, _ = fit(t, train, dfnn.Config{})
	atMost(t, "Mackey-Glass's RMSE", score(t, net, test).RMSE, 0.0083)
	net, _ = fit(t, data.Plant(200), dfnn.Config{})
	atMost(t, "the plant's RMSE", score(t, net, data.Plant(200)).RMSE, 0.0283)
}

func TestDefaultsFindTheNoiseFloor(t *testing.T) {
	const noise = 0.1
	for name, c := range map[string]struct {
		train, test data.Set
		config      dfnn.Config
	}{
		"sorted rows":     {data.Sample(math.Sin, 0, 12, 300), data.Sample(math.Sin, 0, 12, 71), dfnn.Config{}},
		"past the memory": {data.Sample(math.Sin, 0, 12, 3000), data.Sample(math.Sin, 0, 12, 71), dfnn.Config{Memory: 300}},
		"idle inputs":     {surface(400, 6, 1, 1), surface(200, 6, 1, 2), dfnn.Config{}},
		"three outputs":   {surface(400, 2, 3, 1), surface(200, 2, 3, 2), dfnn.Config{}},
		"S model":         {surface(400, 2, 1, 1), surface(200, 2, 1, 2), dfnn.Config{Constant: true}},
	} {
		net, _ := fit(t, c.train.WithNoise(noise, 3), c.config)
		atMost(t, name+": the RMSE against the clean function", score(t, net, c.test).RMSE, noise)
	}
}

// The best forecast of a random walk with drift is linear, however far it climbs.
func TestDefaultsFollowARisingSeries(t *testing.T) {
	for seed := range uint64(12) {
		random, walk := rand.New(rand.NewPCG(seed, 1)), make([]float64, 200)
		for i := 1; i < len(walk); i++ {
			walk[i] = walk[i-1] + 0.3 + random.NormFloat64()
		}
		train, test := data.NewSeries("x", walk).Embed([]int{0, 1, 2, 3}, 1).Split(120)
		linear, err := data.LinearBaseline(train, test)
		if err != nil {
			t.Fatal(err)
		}
		net, _ := fit(t, train, dfnn.Config{})
		atMost(t, "the RMSE over a linear model's", score(t, net, test).RMSE/linear.RMSE, 1.25)
		if rule := net.System().Definition().Rules[0]; rule.If[0] != fuzzy.Is("x(t)", "any") {
			t.Errorf("the trend's rule is %v", rule)
		}
	}
}

// rescale returns the set with column c, counted over inputs then outputs, in other units.
func rescale(set data.Set, unit func(c int, v float64) float64) data.Set {
	set = data.New(set.X, set.Y)
	for i := range set.X {
		for c, v := range set.X[i] {
			set.X[i][c] = unit(c, v)
		}
		for k, v := range set.Y[i] {
			set.Y[i][k] = unit(len(set.X[i])+k, v)
		}
	}
	return set
}

func TestUnitsDoNotMatter(t *testing.T) {
	gains, offsets := []float64{1e9, -1e-9, 1.8, 1e-9, 1e9}, []float64{0, 3e-9, 32, 0, -5e10}
	convert := func(c int, v float64) float64 { return gains[c]*v + offsets[c] }
	for seed := range 12 {
		set := surface(260, 1+seed%3, 1+seed%2, seed).WithNoise(0.02*float64(seed%4), seed)
		if seed >= 8 { // whole numbers, among which distances tie
			set = rescale(set, func(_ int, v float64) float64 { return math.Round(4 * v) })
		}
		train, test := set.Split(200)
		net, _ := fit(t, train, dfnn.Config{})
		other, _ := fit(t, rescale(train, convert), dfnn.Config{})
		for i, x := range rescale(test, convert).X {
			got := predict(t, other, x)
			for k, want := range predict(t, net, test.X[i]) {
				c := len(x) + k
				near(t, "a prediction in other units", (got[k]-offsets[c])/gains[c], want, 1e-6)
			}
		}
	}
}

func TestLongNoisyStream(t *testing.T) {
	const rows, noise = 50_000, 0.2
	net, history := fit(t, surface(rows, 2, 1, 1).WithNoise(noise, 1), dfnn.Config{Memory: 1000})
	atMost(t, "the RMSE against the clean function", score(t, net, surface(500, 2, 1, 2)).RMSE, noise/4)
	atMost(t, "the largest width", slices.Max(net.Widths()), 10)
	refits := 0
	for _, p := range history[rows/2:] {
		if p.Error > p.ErrorLimit {
			refits++
		}
	}
	atMost(t, "the number of refits in the second half", float64(refits), 60)
}

func TestForgettingFollowsAChangedPlant(t *testing.T) {
	before, after := surface(1000, 2, 1, 1), surface(800, 2, 1, 2)
	for _, y := range after.Y {
		y[0] = 1 - 2*y[0]
	}
	after, test := after.Split(600)
	rmse := func(config dfnn.Config) float64 {
		net, _ := fit(t, before.WithNoise(0.05, 1), config)
		if _, err := net.LearnAll(t.Context(), after.WithNoise(0.05, 2)); err != nil {
			t.Fatal(err)
		}
		return score(t, net, test).RMSE
	}
	forgetful := rmse(dfnn.Config{HalfLife: 60})
	atMost(t, "the RMSE with forgetting", forgetful, 0.05)
	atMost(t, "its share of the RMSE without", forgetful/rmse(dfnn.Config{}), 0.1)
}

func TestForgettingSurvivesARestingPlant(t *testing.T) {
	moving := surface(300, 2, 1, 1)
	resting := data.New(slices.Repeat(moving.X[:1], 3000), slices.Repeat(moving.Y[:1], 3000)).WithNoise(0.01, 1)
	net, _ := fit(t, moving, dfnn.Config{HalfLife: 30})
	if _, err := net.LearnAll(t.Context(), resting); err != nil {
		t.Fatal(err)
	}
	atMost(t, "the largest error once it moves again", score(t, net, moving).MaxError, 4)
}

func TestPartlyFilledConfig(t *testing.T) {
	train := data.Hermite(200)
	net, history := fit(t, train, dfnn.Config{MaxRules: 3, MaxWidth: 0.5, MinError: 0.3, MinDistance: 0.1})
	atMost(t, "the rule count", float64(net.Rules()), 3)
	atMost(t, "the largest width", slices.Max(net.Widths()), 0.5)
	near(t, "the error limit", history.Last().ErrorLimit, 0.3, 0)
	near(t, "the distance limit", history.Last().DistanceLimit, 0.1, 0)

	bounded := dfnn.Hermite()
	bounded.MaxRules, bounded.MaxWidth = 3, 2.5
	net, _ = fit(t, train, bounded)
	near(t, "a bounded preset's rule count", float64(net.Rules()), 3, 0)
	near(t, "its largest width", slices.Max(net.Widths()), 2.5, 0)
}
