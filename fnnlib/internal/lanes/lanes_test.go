package lanes

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomBlock(r *rand.Rand, scale float64) *Block {
	var b Block
	for i := range b {
		b[i] = scale * r.Float64()
	}
	return &b
}

// everyWay returns what the portable loops compute, and checks that each kind of
// kernel that this processor has gives the same bits.
func everyWay(t *testing.T, name string, compute func() []float64) []float64 {
	t.Helper()
	narrow, wide := hasAVX2, hasAVX512
	defer func() { hasAVX2, hasAVX512 = narrow, wide }()
	hasAVX2, hasAVX512 = false, false
	want := compute()
	for _, hasAVX512 = range []bool{false, wide} {
		hasAVX2 = narrow
		if got := compute(); !slices.Equal(got, want) {
			t.Fatalf("%s, with AVX-512 %v: got %v, want %v", name, hasAVX512, got, want)
		}
	}
	return want
}

// into is everyWay for a kernel that changes a copy of start.
func into(t *testing.T, name string, start Block, kernel func(*Block)) []float64 {
	t.Helper()
	return everyWay(t, name, func() []float64 {
		dst := start
		kernel(&dst)
		return dst[:]
	})
}

func TestShapesAgainstTheStandardLibraryAndThePortableVersions(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for trial := range 2000 {
		centre, width := r.NormFloat64(), math.Exp(r.NormFloat64())
		slope := []float64{2, 0, -1.5, 0.01, 1e308, 5 * r.Float64(), float64(1 + r.IntN(9))}[trial%7]
		x := randomBlock(r, math.Exp(3*r.NormFloat64()))
		copy(x[:], []float64{centre, math.MaxFloat64, -math.MaxFloat64, 1e100, centre + 27*width, centre - 27.4*width})
		gaussians := into(t, "Gaussians", Block{}, func(dst *Block) { Gaussians(dst, x, centre, width) })
		bells := into(t, "Bells", Block{}, func(dst *Block) { Bells(dst, x, new(Block), centre, width, slope) })
		into(t, "Exps", *randomBlock(r, -800), func(dst *Block) { Exps(dst[:trial%Size]) })
		into(t, "Logistics", *randomBlock(r, 1100*r.NormFloat64()), func(dst *Block) { Logistics(dst[:trial%Size]) })
		for i, v := range x {
			z := (v - centre) / width
			if want := math.Exp(-z * z); !(math.Abs(gaussians[i]-want) <= 1e-15*want+1e-323) {
				t.Fatalf("Gaussian of %v: got %v, want %v", z, gaussians[i], want)
			}
			if want := 1 / (1 + math.Pow(math.Abs(z), 2*slope)); !(math.Abs(bells[i]-want) <= min(1e-15, 1e-12*want+1e-307)) {
				t.Fatalf("Bell of %v, slope %v: got %v, want %v", z, slope, bells[i], want)
			}
		}
	}
}

func TestKernelsAgainstThePortableVersions(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for n := range Size/4 + 1 {
		a, b := randomBlock(r, 1), randomBlock(r, 1)
		for name, pair := range map[string]func(dst, a, b *Block){
			"Sum": Sum, "Difference": Difference, "Product": Product, "Quotient": Quotient, "Least": Least,
		} {
			into(t, name, *a, func(dst *Block) { pair(dst, dst, b) })
		}
		into(t, "Shift", *a, func(dst *Block) { Shift(dst, b, 0.3, 1.7) })
		into(t, "AddSquares", *a, func(dst *Block) { AddSquares(dst, b, 0.3, 1.7) })
		into(t, "CutAndMerge", *a, func(dst *Block) { CutAndMerge(dst[:], b[:4*n], 0.6) })
		x := make([]Block, n)
		for i := range x {
			x[i] = *randomBlock(r, -3)
		}
		everyWay(t, "AddRule", func() []float64 {
			sum, mass := *a, *b
			AddRule(&sum, &mass, a, b, 0.3, b[:n+1], x)
			return slices.Concat(sum[:], mass[:])
		})
		everyWay(t, "Moments", func() []float64 {
			moment, mass := Moments(a[:4*n], b[:])
			return []float64{moment, mass}
		})
	}
}

func TestGather(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for trial := range 1000 {
		width, rows := 1+r.IntN(7), make([][]float64, 1+r.IntN(Size))
		for i := range rows {
			rows[i] = randomBlock(r, -math.MaxFloat64)[:width]
		}
		switch row, fault := &rows[r.IntN(len(rows))], trial%6; fault {
		case 1, 2, 3:
			(*row)[r.IntN(width)] = []float64{math.NaN(), math.Inf(1), math.Inf(-1)}[fault-1]
		case 4:
			*row = (*row)[:width-1]
		case 5:
			*row = (*row)[:width+1]
		}
		got := everyWay(t, "Gather", func() (values []float64) {
			columns := make([]Block, width)
			if !Gather(columns, rows) {
				return nil
			}
			for i := range len(rows) * width {
				values = append(values, columns[i%width][i/width])
			}
			return values
		})
		if valid := trial%6 == 0; valid && !slices.Equal(got, slices.Concat(rows...)) || !valid && got != nil {
			t.Fatalf("got %v from %v", got, rows)
		}
	}
}

func TestBellsOfAnyWidth(t *testing.T) {
	for _, width := range []float64{0x1p-1070, 1e-300, 0.3, 1, 1e300, math.MaxFloat64 / 2} {
		for _, slope := range []float64{1, 8, 1.7, -0.4} {
			x := Block{width, -width, 2 * width, width / 4}
			for i, got := range into(t, "Bells", Block{}, func(dst *Block) { Bells(dst, &x, new(Block), 0, width, slope) })[:5] {
				want := 1 / (1 + math.Pow(math.Abs(x[i]/width), 2*slope))
				if !(math.Abs(got-want) <= 1e-15*want) || i < 2 && got != 0.5 {
					t.Errorf("width %v, slope %v, at %v: got %v, want %v", width, slope, x[i], got, want)
				}
			}
		}
	}
}
