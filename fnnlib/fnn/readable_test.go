package fnn_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/fnn"
)

func TestAutoLearnsNoMoreFromCopies(t *testing.T) {
	line := table(60, 3, 1, func(x []float64) []float64 { return []float64{x[0] - x[1]} }).WithNoise(0.5, 1)
	once, _ := learn(t, fnn.Auto, line, fnn.Config{})
	pasted, _ := learn(t, fnn.Auto, data.New(slices.Repeat(line.X, 5), slices.Repeat(line.Y, 5)), fnn.Config{})
	line.Y, _ = once.PredictAll(line)
	atMost(t, "the rule count", float64(len(pasted.Words())), 1)
	atMost(t, "the difference", score(t, pasted, line).RMSE, 0.01)
}

func TestAutoPutsNoConditionsOnIdleInputs(t *testing.T) {
	waves := table(2000, 10, 1, func(x []float64) []float64 { return []float64{math.Sin(5*x[0]) + math.Cos(5*x[1])} })
	system, _ := learn(t, fnn.Auto, waves.WithNoise(0.1, 1), fnn.Config{})
	for _, idle := range system.Definition().Inputs[2:] {
		atMost(t, "the number of sets on "+idle.Name, float64(len(idle.Sets)), 0)
	}
}

// On such series, two rules often validate well and then lose all their conditions.
func TestAutoSaysALineOnce(t *testing.T) {
	for seed := range 12 {
		random, walk := rand.New(rand.NewPCG(uint64(seed), 1)), []float64{0}
		for i := range 80 {
			walk = append(walk, walk[i]+0.2+random.NormFloat64())
		}
		system, _ := learn(t, fnn.Auto, data.FromColumns(walk[:79], walk[1:80], walk[2:]), fnn.Config{})
		if rules := system.Definition().Rules; len(rules) > 1 && len(rules[0].If)+len(rules[1].If) == 0 {
			t.Errorf("seed %d gives\n%v", seed, system)
		}
	}
}
