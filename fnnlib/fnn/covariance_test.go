package fnn

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

func textbookCovariance(a, b, logs []float64, rough bool) float64 {
	square := 0.0
	for i := range a {
		square += math.Exp(logs[i]) * (a[i] - b[i]) * (a[i] - b[i])
	}
	bend := math.Exp(-square / 2)
	if rough {
		bend = (1 + math.Sqrt(5*square) + 5*square/3) * math.Exp(-math.Sqrt(5*square))
	}
	return bend + math.Exp(logs[len(a)])*floats.Dot(a, b)
}

// The expected gradient is by finite differences of the evidence, as gonum's Cholesky gives it.
func TestSmootherGradient(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	_, r := randomLayers(random, 1, 0)
	n, inputs := len(r.x), len(r.x[0])
	for _, rough := range []bool{false, true} {
		surprise := func(logs []float64) float64 {
			k := mat.NewSymDense(n, nil)
			for i, a := range r.x {
				for j, b := range r.x {
					k.SetSym(i, j, textbookCovariance(a, b, logs, rough))
				}
				k.SetSym(i, i, k.At(i, i)+math.Exp(logs[inputs+1]))
			}
			var factor mat.Cholesky
			if !factor.Factorize(k) {
				t.Fatal("the covariance is not positive definite")
			}
			total := stat.PopVariance(logs[:inputs], nil) * float64(inputs) / (2 * relevanceSpread * relevanceSpread)
			for output := range r.y[0] {
				y, weights := mat.NewVecDense(n, nil), new(mat.VecDense)
				for i, row := range r.y {
					y.SetVec(i, row[output])
				}
				if err := factor.SolveVecTo(weights, y); err != nil {
					t.Fatal(err)
				}
				total += (float64(n)*math.Log(mat.Dot(y, weights)) + factor.LogDet()) / 2
			}
			return total
		}
		logs := make([]float64, inputs+2)
		for i := range logs {
			logs[i] = random.NormFloat64() - 1
		}
		c := smoother{}.covariance(r)
		c.rough = rough
		got := c.gradient(logs)
		if want := fd.Gradient(nil, surprise, logs, &fd.Settings{Formula: fd.Central}); !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("rough %v: got %v, want %v", rough, got, want)
		}
	}
}
