package fnn

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/fnnlab/fnnlab/fnnlib/internal/gram"
)

// The expected gradient is by finite differences of the evidence, as gonum's Cholesky gives it.
func TestSmootherGradient(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	_, r := randomLayers(random, 1, 0)
	n, inputs := len(r.x), len(r.x[0])
	for _, rough := range []bool{false, true} {
		surprise := func(logs []float64) float64 {
			c, k := smoother{rough: rough, logs: logs}.covariance(), mat.NewSymDense(n, nil)
			for i, a := range r.x {
				for j, b := range r.x {
					value, _ := c.between(a, b)
					k.SetSym(i, j, value)
				}
				k.SetSym(i, i, k.At(i, i)+c.noise)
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
		got := smoother{rough: rough, logs: logs}.gradient(new(gram.Matrix), new(gram.Matrix), r.x, r.y)
		if want := fd.Gradient(nil, surprise, logs, &fd.Settings{Formula: fd.Central}); !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("rough %v: got %v, want %v", rough, got, want)
		}
	}
}
