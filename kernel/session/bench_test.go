package session_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/fnnlab/fnnlab/kernel/session"
)

func BenchmarkStartToFirstResult(b *testing.B) {
	for b.Loop() {
		s, err := session.New()
		if err != nil {
			b.Fatal(err)
		}
		(&notebook{Session: s}).run("fmt.Println(1)")
		if err := s.Close(); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkCell(b *testing.B) {
	for name, code := range map[string]string{
		"trivial":  "fmt.Println(1 + 2)",
		"generic":  "slices.Sort([]int{2, 1})",
		"gonum":    "m := mat.NewDense(2, 2, nil)\nm",
		"printing": "for i := range 100_000 { fmt.Println(i) }",
	} {
		b.Run(name, func(b *testing.B) {
			n := open(b)
			for b.Loop() {
				if _, err := n.execute(code); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkLoop takes a million steps, so its milliseconds are nanoseconds a step.
func BenchmarkLoop(b *testing.B) {
	const prelude = `const n = 1_000_000
		type point struct{ x, y float64 }
		func (p *point) move(d float64) { p.x += d }
		func square(v float64) float64 { return v * v }
		func fib(k int) int { if k < 2 { return k }; return fib(k-1) + fib(k-2) }
		s, xs, points, counts := 0.0, make([]float64, n), make([]point, n), map[int]int{}
		rows := slices.Collect(slices.Chunk(xs, 1000))
		half := func(v float64) float64 { return v / 2 }`
	for _, loop := range []struct{ name, code string }{
		{"local", "func() { t := 0.0; for i := range n { t += float64(i) * 0.5 }; s = t }()"},
		{"global", "for i := range n { s += float64(i) * 0.5 }"},
		{"slice", "for i := 1; i < len(xs); i++ { xs[i] = math.Sqrt(xs[i-1] + 1) }"},
		{"rows", "for i := range rows { for j := range rows[i] { s += rows[i][j] * xs[j] } }"},
		{"gaussian", "for _, x := range xs { s = max(s, math.Exp(-(x-1)*(x-1)/2)) }"},
		{"append", "var list []float64; for i := range n { list = append(list, float64(i)) }"},
		{"map", "for i := range n { counts[i%1000]++ }"},
		{"fields", "for i := range points { points[i].x += points[i].y }"},
		{"structs", "for _, p := range points { s += p.x * p.y }"},
		{"call", "for i := range n { s += square(float64(i)) }"},
		{"method", "for i := range points { points[i].move(0.5) }"},
		{"closure", "for i := range n { s += half(float64(i)) }"},
		{"recursion", "fib(28)"},
		{"random", "for range n { s += rand.Float64() }"},
		{"matrix", "m := mat.NewDense(1000, 1000, xs); for i := range n { s += m.At(i/1000, i%1000) }"},
		{"compiled", "for i := range n { s += float64(bits.OnesCount(uint(i))) }"},
	} {
		b.Run(loop.name, func(b *testing.B) {
			n := open(b)
			n.run(prelude)
			for b.Loop() {
				if _, err := n.execute(loop.code); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkLongSession redefines a type with methods 5,000 times. It compares
// the last thousand runs with the first, and reports what the process holds.
func BenchmarkLongSession(b *testing.B) {
	n := open(b)
	took := make([]float64, 5000)
	for i := range took {
		start := time.Now()
		redefine(b, n, i, 1)
		took[i] = time.Since(start).Seconds()
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	b.ReportMetric(float64(stats.Sys)/1e6, "MB")
	b.ReportMetric(1e3*median(took[:1000]), "first-ms")
	b.ReportMetric(1e3*median(took[4000:]), "last-ms")
}

func redefine(t testing.TB, n *notebook, first, runs int) {
	t.Helper()
	for i := first; i < first+runs; i++ {
		code := fmt.Sprintf(`type T struct{ f%d int }
			func (t T) String() string { return fmt.Sprint(t.f%[1]d) }
			func (t *T) set(v int) { t.f%[1]d = v }
			v := &T{}; v.set(%[1]d); v`, i)
		if got := n.run(code); got != fmt.Sprintf("=> %d\n", i) {
			t.Fatalf("run %d: %s", i, got)
		}
	}
}

func TestRedefiningTypesKeepsLittleMemory(t *testing.T) {
	n := open(t)
	heapAfter := func(first, runs int) uint64 {
		redefine(t, n, first, runs)
		runtime.GC()
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	const runs = 500
	before := heapAfter(0, 10)
	if perRun := (int64(heapAfter(10, runs)) - int64(before)) / runs; perRun > 20<<10 {
		t.Errorf("each run keeps %d bytes", perRun)
	}
}

func BenchmarkComplete(b *testing.B) {
	n := open(b)
	for b.Loop() {
		if len(n.Complete("math.Sq", len("math.Sq")).Matches) == 0 {
			b.Fatal("no match")
		}
	}
}
