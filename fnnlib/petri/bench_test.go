package petri

import (
	"fmt"
	"testing"
)

// BenchmarkPass times a batch of markings. "gradient" includes its forward pass. The gates
// are gentle, so that none is shut and the backward pass can skip nothing.
func BenchmarkPass(b *testing.B) {
	const rows = 64
	for _, places := range []int{10, 1000, 100_000} {
		for _, shape := range []string{"random", "chain"} {
			n, steepness := must(Random(places, 1)), 5.0
			if shape == "chain" {
				n, steepness = must(Parse(chainText(places))), 30
			}
			set := must(n.Sample(rows, 1)).WithNoise(0.1, 1)
			for _, x := range set.X {
				x[0] = 0.9
			}
			s, gradient := n.newPass(set.Len(), steepness), make([]float64, len(n.theta))
			run := func(name string, work func()) {
				b.Run(fmt.Sprintf("%s/%d/%s", shape, places, name), func(b *testing.B) {
					for b.Loop() {
						work()
					}
					b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows*n.arcs), "ns/arc")
				})
			}
			run("exact", func() { n.predictRows(set.X) })
			run("smooth", func() {
				for first := 0; first < rows; first += s.rows {
					s.forward(set.X[first:])
				}
			})
			run("gradient", func() { must(s.loss(set, gradient, func() error { return nil })) })
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for _, places := range []int{1000, 100_000} {
		text := string(must(must(Random(places, 1)).MarshalText()))
		b.Run(fmt.Sprint(places), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				must(Parse(text))
			}
		})
	}
}
