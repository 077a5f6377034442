package fnn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// stage is the models of one size.
type stage struct {
	models []*layers
	priors []prior
	errors []float64 // on each judged row, for each output
	misses []float64 // the squared error on each judged row
}

// errors returns a guide's errors on some rows, output by output within each.
func (s *search) errors(g guide, judged []int) []float64 {
	r := s.pick(judged)
	errors := slices.Concat(g.at(r.x, len(s.outputs))...)
	floats.Sub(errors, slices.Concat(r.y...))
	return errors
}

// missesOf sums the squared errors of each row.
func (s *search) missesOf(errors []float64) []float64 {
	var misses []float64
	for row := range slices.Chunk(errors, len(s.outputs)) {
		miss := floats.Norm(row, 2)
		misses = append(misses, miss*miss)
	}
	return misses
}

func (s *search) judge(growers []*grower) stage {
	var st stage
	for k, g := range growers {
		st.models, st.priors = append(st.models, g.clone()), append(st.priors, g.prior.clone())
		st.errors = append(st.errors, s.errors(g.guide(), s.splits[k].judge)...)
	}
	st.misses = s.missesOf(st.errors)
	return st
}

func leastMiss(stages []stage) int {
	sums := make([]float64, len(stages))
	for i, st := range stages {
		sums[i] = sum(st.misses)
	}
	return floats.MinIdx(sums)
}

// choose returns the smallest stage that the best is not clearly better than.
func (s *search) choose(stages []stage) stage {
	const overSmaller, overLinear = 0.3, 1.4 // standard errors
	const asGood = 1.02
	if s.fixed {
		return stages[len(stages)-1]
	}
	best := stages[leastMiss(stages)]
	if s.leadOverLinear(best.misses, stages[0].misses) < overLinear {
		return stages[0]
	}
	return stages[slices.IndexFunc(stages, func(st stage) bool {
		return s.lead(best.misses, st.misses, 1) < overSmaller || sum(st.misses) < asGood*sum(best.misses)
	})]
}

// leadOverLinear is lead, with a say for absolute errors too: one wild row can make any gain in squares look doubtful.
func (s *search) leadOverLinear(misses, linear []float64) float64 {
	const absoluteWorth = 0.7
	return max(s.lead(misses, linear, 1), absoluteWorth*s.lead(misses, linear, 0.5))
}

// lead returns by how many standard errors a beats b, in the mean of a power of their misses.
func (s *search) lead(a, b []float64, power float64) float64 {
	const rounding = 1e-12
	gains := make([]float64, len(a))
	for i := range gains {
		gains[i] = math.Pow(b[i]+rounding, power) - math.Pow(a[i]+rounding, power)
	}
	gain, deviation := meanAndDeviation(gains)
	if !(gain > rounding) {
		return 0
	}
	// A row that is judged twice is still one row.
	return gain / deviation * math.Sqrt(float64(min(len(gains), len(s.x))))
}

// trust is the committee's share of the say, from 0 to 1; the linear model has the rest. It grows
// with how sure the committee's gain is, and how large in squared and in absolute errors. Half the
// way from the linear model wins three quarters of a real gain, and loses a quarter of a false one.
func (s *search) trust(misses, linear []float64) float64 {
	const sureLead, steepness = 4.5, 3 // standard errors; errors that are 11% less are at least half trusted
	var absolute, linearAbsolute float64
	for i, miss := range misses {
		absolute, linearAbsolute = absolute+math.Sqrt(miss), linearAbsolute+math.Sqrt(linear[i])
	}
	left := func(own, linear float64) float64 { return min(own/max(linear, minNoise), 1) }
	slight := math.Pow(math.Sqrt(left(sum(misses), sum(linear)))*left(absolute, linearAbsolute), steepness)
	sure := min(s.lead(misses, linear, 1)/sureLead, 1)
	return 1 - slight*(1-sure*sure)
}
