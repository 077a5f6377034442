package fnn

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/internal/gram"
)

// relevanceSpread is how far the logarithms of the inputs' relevances are expected to lie from their mean.
const relevanceSpread = 2.5

// covariance is a smoother's settings, out of their logarithms.
type covariance struct {
	relevance    []float64
	slope, noise float64
	rough        bool
}

func (s smoother) covariance() covariance {
	values := make([]float64, len(s.logs))
	for i, v := range s.logs {
		values[i] = math.Exp(v)
	}
	inputs := len(values) - 2
	return covariance{values[:inputs], values[inputs], values[inputs+1], s.rough}
}

// between returns the covariance of two points, without noise, and how fast it
// falls with their squared distance.
func (c covariance) between(a, b []float64) (value, fall float64) {
	square, product := 0.0, 0.0
	for i, relevance := range c.relevance {
		square += relevance * (a[i] - b[i]) * (a[i] - b[i])
		product += a[i] * b[i]
	}
	if !c.rough {
		decay := math.Exp(-min(square/2, faint))
		return decay + c.slope*product, decay / 2
	}
	distance := math.Sqrt(5 * square)
	decay := math.Exp(-min(distance, faint))
	return (1+distance+distance*distance/3)*decay + c.slope*product, 5.0 / 6 * (1 + distance) * decay
}

// solve returns each output's weights on the points. It leaves the Cholesky factor
// in m and, if falls is not nil, appends each pair's fall to it.
func (c covariance) solve(m *gram.Matrix, points, y [][]float64, falls *[]float64) (weights [][]float64) {
	n := len(points)
	m.Reset(n + len(y[0]))
	for i, a := range points {
		row := m.Row(i)
		for j, b := range points[i:] {
			value, fall := c.between(a, b)
			if row[j] = value; falls != nil {
				*falls = append(*falls, fall)
			}
		}
		row[0] += c.noise
		copy(row[n-i:], y[i])
	}
	m.Eliminate(n)
	weights = data.NewRows(len(y[0]), n)
	for k, w := range weights {
		m.Solve(w, n+k)
	}
	return weights
}

// gradient is that of minus the logarithm of the evidence and the prior, by the logs.
// Each output has the overall scale that suits it best.
func (s smoother) gradient(factor, inverse *gram.Matrix, points, y [][]float64) []float64 {
	c, n := s.covariance(), len(points)
	falls := make([]float64, 0, n*(n+1)/2)
	weights := c.solve(factor, points, y, &falls)
	for k, w := range weights {
		floats.Scale(math.Sqrt(float64(n)/max(-factor.Row(n + k)[0], minNoise)), w)
	}
	factor.InverseDiagonal(make([]float64, n))
	inverse.Reset(n)
	for j := range n {
		row := inverse.Next()
		clear(row[copy(row, factor.InverseColumn(j)):])
	}
	inverse.Flush()

	gradient := make([]float64, len(s.logs))
	byRelevance, bySlope, byNoise := gradient[:len(c.relevance)], 0.0, 0.0
	for i, a := range points {
		excess := inverse.Row(i) // of what the covariance expects over what the outputs show
		floats.Scale(float64(len(weights)), excess)
		for _, w := range weights {
			floats.AddScaled(excess, -w[i], w[i:])
		}
		excess[0] /= 2
		byNoise += excess[0]
		for j, b := range points[i:] {
			pull, product := excess[j]*falls[j], 0.0
			for at := range byRelevance {
				byRelevance[at] -= pull * (a[at] - b[at]) * (a[at] - b[at])
				product += a[at] * b[at]
			}
			bySlope += excess[j] * product
		}
		falls = falls[n-i:]
	}
	mean := sum(s.logs[:len(byRelevance)]) / float64(len(byRelevance))
	for at, relevance := range c.relevance {
		byRelevance[at] = byRelevance[at]*relevance + (s.logs[at]-mean)/(relevanceSpread*relevanceSpread)
	}
	gradient[len(gradient)-2], gradient[len(gradient)-1] = bySlope*c.slope, byNoise*c.noise
	return gradient
}
