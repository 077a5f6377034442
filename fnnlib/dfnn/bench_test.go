package dfnn_test

import (
	"fmt"
	"testing"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/dfnn"
)

// mackeyGlass returns the textbook's training rows, and as many after them as needed.
func mackeyGlass(rows int) data.Set {
	return data.MackeyGlass(rows+141).Embed([]int{0, 6, 12, 18}, 6).Between(136, 135+rows)
}

func benchmarkFit(b *testing.B, name string, train data.Set, config dfnn.Config) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			fit(b, train, config)
		}
	})
}

func BenchmarkPreset(b *testing.B) {
	for _, rows := range []int{500, 5000, 50_000} {
		benchmarkFit(b, fmt.Sprint("mackey-glass-", rows), mackeyGlass(rows), dfnn.MackeyGlass())
	}
}

func BenchmarkDefaults(b *testing.B) {
	benchmarkFit(b, "mackey-glass-500", mackeyGlass(500), dfnn.Config{})
	for _, inputs := range []int{2, 10, 30} {
		benchmarkFit(b, fmt.Sprint("noisy-2000x", inputs), surface(2000, inputs, 1, 1).WithNoise(0.1, 1), dfnn.Config{})
	}
}

func BenchmarkStream(b *testing.B) {
	for _, rows := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			stream := surface(rows, 4, 1, 1).WithNoise(0.1, 1)
			for b.Loop() {
				fit(b, stream, dfnn.Config{})
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/sample")
		})
	}
}
