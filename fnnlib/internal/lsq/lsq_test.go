package lsq

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/fnnlab/fnnlab/fnnlib/internal/gram"
	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

func normals(rng *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return values
}

func randomMatrix(rng *rand.Rand, rows, columns int) *mat.Dense {
	return mat.NewDense(rows, columns, normals(rng, rows*columns))
}

func factorOf(a, b *mat.Dense, add func(*Factor, []float64)) *Factor {
	rows, columns := a.Dims()
	f := New(columns, len(b.RawRowView(0)))
	for i := range rows {
		add(f, slices.Concat(a.RawRowView(i), b.RawRowView(i)))
	}
	f.Flush()
	return f
}

// Wide, tall and rank-deficient problems at any scale, against gonum's SVD.
func TestSolveAgainstSVD(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 200 {
		rows, columns := 1+rng.IntN(130), 1+rng.IntN(20)
		rank, scale := max(1, columns-trial%3*3), math.Pow(1e9, float64(rng.IntN(3)-1))
		var a, want, misses mat.Dense
		a.Mul(randomMatrix(rng, rows, rank), randomMatrix(rng, rank, columns))
		a.Scale(scale, &a)
		b := randomMatrix(rng, rows, 2)
		var svd mat.SVD
		svd.Factorize(&a, mat.SVDThin)
		svd.SolveTo(&want, b, min(rank, rows))
		misses.Mul(&a, &want)
		misses.Sub(&misses, b)

		for _, add := range []func(*Factor, []float64){(*Factor).Add, (*Factor).Queue} {
			f, got := factorOf(&a, b, add).Clone(), [][]float64{make([]float64, columns), make([]float64, columns)}
			f.Solve(got)
			for k := range got {
				solution := mat.Col(nil, k, &want)
				if off := floats.Distance(got[k], solution, 2) / floats.Norm(solution, 2); math.IsNaN(off) || off > 1e-8 {
					t.Fatalf("trial %d, %d×%d of rank %d: the solution is off by %g", trial, rows, columns, rank, off)
				}
				if want := mat.Norm(misses.ColView(k), 2); math.Abs(math.Sqrt(f.Residual(k))-want) > 1e-8 {
					t.Fatalf("trial %d: the residual is %g, want %g", trial, math.Sqrt(f.Residual(k)), want)
				}
			}
		}
	}
}

func TestFadeAndPenaltyAgainstNormalEquations(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	a, ridge := randomMatrix(rng, 70, 4), []float64{1, 2, 3, 4}
	f := factorOf(a, randomMatrix(rng, 70, 1), (*Factor).Queue)
	f.Fade(0.3)
	f.Penalise(ridge)

	var normal, want, got mat.Dense
	normal.Mul(a.T(), a)
	normal.Scale(0.3, &normal)
	normal.Add(&normal, mat.NewDiagDense(4, ridge))
	if err := want.Inverse(&normal); err != nil {
		t.Fatal(err)
	}
	var inverse gram.Matrix
	root := mat.NewDense(4, 4, nil)
	for j, variance := range f.Invert(&inverse) {
		if math.Abs(variance-want.At(j, j)) > 1e-12 {
			t.Errorf("got %v at %d on the diagonal, want %v", variance, j, want.At(j, j))
		}
		for i, v := range inverse.InverseColumn(j) {
			root.Set(i, j, v)
		}
	}
	got.Mul(root, root.T())
	if logDet, _ := mat.LogDet(&normal); !mat.EqualApprox(&got, &want, 1e-12) || math.Abs(f.LogDet()-logDet) > 1e-12 {
		t.Errorf("got the inverse %v and log determinant %v, want %v and %v", got, f.LogDet(), want, logDet)
	}
}

func TestKernelsMatchPortableOnes(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for n := range 14 {
		// The last value lies past what the kernels may touch.
		got := normals(rng, 2*n+1)
		want := slices.Clone(got)
		rotate(got[:n], got[n:2*n], 0.6, 0.8)
		rotatePortable(want[:n], want[n:2*n], 0.6, 0.8)

		block, top := make([]lanes.Block, n+2), n%2*bandRows
		for c := range block {
			copy(block[c][:], normals(rng, lanes.Size))
		}
		wantBlock := slices.Clone(block)
		reflect(got[:n], block[:n+1], top, 0.7, 0.04)
		reflectPortable(want[:n], wantBlock[:n+1], top, 0.7, 0.04)
		got, want = append(got, squares(block[1:], top)), append(want, squaresPortable(wantBlock[1:], top))
		for c := 1; c < len(block); c++ {
			got, want = append(got, block[c][:]...), append(want, wantBlock[c][:]...)
		}
		if !floats.EqualApprox(got, want, 1e-13) {
			t.Errorf("length %d: got %v, want %v", n, got, want)
		}
	}
}

func TestFromNormalAgainstReflections(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	a, b := randomMatrix(rng, 70, 9), randomMatrix(rng, 70, 2)
	var normal gram.Matrix
	normal.Reset(11)
	for i := range 70 {
		copy(normal.Next(), slices.Concat(a.RawRowView(i), b.RawRowView(i)))
	}
	normal.Flush()
	figures := func(f *Factor) []float64 {
		f.Add(slices.Repeat([]float64{1}, 11))
		x := [][]float64{make([]float64, 9), make([]float64, 9)}
		f.Solve(x)
		return append(slices.Concat(x...), f.Residual(0), f.Residual(1), f.LogDet(), f.Explained(3), f.norm2)
	}
	if got, want := figures(FromNormal(&normal, 9, 2)), figures(factorOf(a, b, (*Factor).Queue)); !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}
