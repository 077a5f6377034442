package fnn

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/internal/gram"
	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

// relevanceSpread is how far the logarithms of the inputs' relevances are expected to lie from their mean.
const relevanceSpread = 2.5

// covariance is that of some points under a smoother's settings. It is not safe for concurrent use.
type covariance struct {
	rows         // with the inputs warped
	cloud        cloud
	rough        bool
	slope, noise float64

	factor, inverse gram.Matrix
	weights         [][]float64 // of each output on the points
	values, falls   []float64
}

func (s smoother) covariance(r rows) *covariance {
	c := &covariance{rows: rows{s.warpAll(r.x), r.y}, rough: s.rough, weights: data.NewRows(len(r.y[0]), len(r.x))}
	c.cloud = newCloud(c.x)
	c.values, c.falls = c.cloud.space(), c.cloud.space()
	return c
}

// bends returns the bending part between x and the points from first on, and
// how fast it falls with their squared distance.
func (c *covariance) bends(x []float64, first int) (values, falls []float64) {
	values = c.cloud.squares(c.values, x, first)
	falls = c.falls[:len(values)]
	for j, square := range values {
		if values[j] = square / 2; c.rough {
			values[j] = math.Sqrt(5 * square)
		}
		falls[j] = -min(values[j], faint)
	}
	lanes.QuickExps(falls)
	for j, decay := range falls {
		if distance := values[j]; c.rough {
			values[j], falls[j] = (1+distance+distance*distance*(1.0/3))*decay, 5.0/6*(1+distance)*decay
		} else {
			values[j], falls[j] = decay, decay/2
		}
	}
	return values, falls
}

// solve finds the weights under the settings with the given logarithms.
func (c *covariance) solve(logs []float64) {
	n, inputs := len(c.x), len(logs)-2
	for i := range inputs {
		c.cloud.gains[i] = math.Exp(logs[i] / 2)
	}
	c.slope, c.noise = math.Exp(logs[inputs]), math.Exp(logs[inputs+1])
	c.factor.Reset(n + len(c.weights))
	for i := range inputs {
		row := c.factor.Next()
		for at, x := range c.x {
			row[at] = math.Sqrt(c.slope) * x[i]
		}
		clear(row[n:])
	}
	c.factor.Flush()
	for i, x := range c.x {
		row := c.factor.Row(i)
		bends, _ := c.bends(x, i)
		floats.Add(row[:n-i], bends)
		row[0] += c.noise
		copy(row[n-i:], c.y[i])
	}
	c.factor.Eliminate(n)
	for k, w := range c.weights {
		c.factor.Solve(w, n+k)
	}
}

// scale is the variance of an output's bending part that suits it best.
func (c *covariance) scale(output int) float64 {
	return max(-c.factor.Row(len(c.x) + output)[0], minNoise) / float64(len(c.x))
}

// cost is minus the logarithm of the evidence, after solve.
func (c *covariance) cost() float64 {
	total := 0.0
	for k := range c.weights {
		for i := range c.x {
			total += math.Log(c.scale(k))/2 + math.Log(c.factor.Row(i)[0])
		}
	}
	return total
}

// gradient is that of the cost and the prior, by the logs.
func (c *covariance) gradient(logs []float64) []float64 {
	c.solve(logs)
	n, inputs := len(c.x), len(logs)-2
	c.factor.InverseDiagonal(make([]float64, n))
	c.inverse.Reset(n)
	for j := range n {
		row := c.inverse.Next()
		clear(row[copy(row, c.factor.InverseColumn(j)):])
	}
	c.inverse.Flush()

	columns, squares := data.NewRows(inputs, n), data.NewRows(inputs, n)
	for at, x := range c.x {
		for i, v := range x {
			columns[i][at], squares[i][at] = v, v*v
		}
	}
	gradient := make([]float64, len(logs))
	for at, x := range c.x {
		excess := c.inverse.Row(at) // of what the covariance expects over what the outputs show
		floats.Scale(float64(len(c.weights)), excess)
		for k, w := range c.weights {
			floats.AddScaled(excess, -w[at]/c.scale(k), w[at:])
		}
		excess[0] /= 2
		gradient[inputs+1] += c.noise * excess[0]
		_, pulls := c.bends(x, at)
		floats.Mul(pulls, excess)
		pull := sum(pulls)
		for i, v := range x {
			gain := c.cloud.gains[i]
			gradient[i] -= gain * gain * (pull*v*v - 2*v*floats.Dot(pulls, columns[i][at:]) + floats.Dot(pulls, squares[i][at:]))
			gradient[inputs] += c.slope * v * floats.Dot(excess, columns[i][at:])
		}
	}
	mean := sum(logs[:inputs]) / float64(inputs)
	for i := range inputs {
		gradient[i] += (logs[i] - mean) / (relevanceSpread * relevanceSpread)
	}
	return gradient
}
