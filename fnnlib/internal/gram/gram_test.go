package gram

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"
)

func draw(r *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = r.NormFloat64()
	}
	return values
}

func TestTileIsThePortableOne(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	a, b, got := draw(r, 400), draw(r, 400), draw(r, 100)
	want := slices.Clone(got)
	by := &strides{c: 24, a: 3, b: 16, along: 50}
	addTile(got, a, b, by, 13, -1)
	addTilePortable(want, a, b, by, 13, -1)
	if !floats.EqualApprox(got, want, 1e-14) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAgainstGonum(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var m Matrix
	sizes := []int{cachedRows, cachedRows + panelRows + 7}
	for n := 1; n < 40; n++ {
		sizes = append(sizes, n)
	}
	for _, n := range sizes {
		rows := 2*n + 5
		a, b := mat.NewDense(rows, n, draw(r, rows*n)), mat.NewVecDense(rows, draw(r, rows))
		m.Reset(n + 1)
		for i := range rows {
			row := m.Next()
			copy(row, a.RawRowView(i))
			row[n] = b.AtVec(i)
		}
		m.Flush()
		m.Eliminate(n)
		x, diagonal := make([]float64, n), make([]float64, n)
		m.Solve(x, n)
		m.InverseDiagonal(diagonal)

		var want, miss mat.VecDense
		var inverse mat.Dense
		inverse.Mul(a.T(), a)
		if want.SolveVec(a, b) != nil || inverse.Inverse(&inverse) != nil {
			t.Fatal("gonum finds the problem singular")
		}
		miss.MulVec(a, &want)
		miss.SubVec(&miss, b)
		if !floats.EqualApprox(x, want.RawVector().Data, 1e-10) {
			t.Errorf("size %d: the solution is %v, want %v", n, x, want.RawVector().Data)
		}
		if got, want := m.Row(n)[0], mat.Dot(&miss, &miss); !scalar.EqualWithinRel(got, want, 1e-10) {
			t.Errorf("size %d: the Schur complement is %v, want %v", n, got, want)
		}
		for i, got := range diagonal {
			if !scalar.EqualWithinRel(got, inverse.At(i, i), 1e-10) {
				t.Errorf("size %d: the inverse has %v at %d, want %v", n, got, i, inverse.At(i, i))
			}
		}
	}
}

func TestProductsAgainstGonum(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	random := func(rows, columns int) (Dense, mat.Matrix) {
		d := NewDense(rows, columns)
		for i := range rows {
			copy(d.Row(i), draw(r, columns))
		}
		return d, asGonum(d, rows, columns)
	}
	for range 50 {
		n, inner, m := 1+r.IntN(20), 1+r.IntN(20), 1+r.IntN(20)
		a, aWant := random(n, inner)
		b, bWant := random(inner, m)
		c, _ := random(n, m)
		var want, back mat.Dense
		want.Mul(aWant, bWant)
		if c.Product(a, b); !mat.EqualApprox(asGonum(c, n, m), &want, 1e-12) {
			t.Errorf("the product of %d×%d and %d×%d differs", n, inner, inner, m)
		}
		back.Mul(aWant.T(), &want)
		if b.TransposedProduct(a, c); !mat.EqualApprox(asGonum(b, inner, m), &back, 1e-12) {
			t.Errorf("the transposed product of %d×%d and %d×%d differs", n, inner, n, m)
		}
	}
}

func asGonum(d Dense, rows, columns int) mat.Matrix {
	m := mat.NewDense(rows, columns, nil)
	for i := range rows {
		m.SetRow(i, d.Row(i))
	}
	return m
}

func TestDependentUnknownIsZero(t *testing.T) {
	var m Matrix
	m.Reset(3)
	copy(m.Next(), []float64{2, 2, 6})
	m.Flush()
	m.Eliminate(2)
	x := make([]float64, 2)
	if m.Solve(x, 2); x[0] != 3 || x[1] != 0 {
		t.Errorf("the solution is %v, want [3 0]", x)
	}
}
