package dfnn_test

import (
	"testing"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/dfnn"
)

// A refit reports the RMSE from its factor, and Score from predictions, row by row.
func TestRefitsAgreeWithPredictions(t *testing.T) {
	needles := dfnn.Hermite()
	needles.Constant, needles.MinSignificance, needles.MaxRules = true, 0, 20
	needles.Width = func(dfnn.Step) float64 { return 1e-100 }
	vast := rescale(surface(200, 2, 1, 1), func(c int, v float64) float64 { return v * []float64{1e90, 1e90, 1}[c] })
	for name, c := range map[string]struct {
		train  data.Set
		config dfnn.Config
	}{
		"every exponent overflows": {vast, needles},
		"wide and noisy":           {surface(250, 20, 2, 1).WithNoise(0.3, 1), dfnn.Config{}},
		"a close fit":              {data.Hermite(250), dfnn.Config{}},
	} {
		net, history := fit(t, c.train, c.config)
		want := score(t, net, c.train).RMSE
		near(t, name+": the reported RMSE", history.Last().RMSE, want, 1e-6*want)
	}
}
