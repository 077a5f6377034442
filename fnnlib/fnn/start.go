package fnn

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
)

// design is what sets one kind of network apart from the others.
type design struct {
	name     string
	linear   bool // consequents have slopes
	bell     bool
	gridSets []int // the grids to start from by default, best first; nil for never a grid
}

// Clusters returns a Takagi-Sugeno system with a rule on each k-means cluster of
// the inputs, and least-squares consequents: a start for [Refine] or a network.
func Clusters(ctx context.Context, train data.Set, rules, seed int) (*fuzzy.System, error) {
	if rules < 1 || rules > RuleLimit {
		return nil, fmt.Errorf("fnn: %d rules were asked for, want 1 to %d", rules, RuleLimit)
	}
	f, r, l, err := design{name: "Sugeno system", linear: true}.begin(train, Config{Rules: rules, Seed: seed})
	if err != nil {
		return nil, err
	}
	log := journal{frame: f}
	system, _, err := log.finish(l, newFit(l, r).settle(ctx))
	return system, err
}

// begin checks and scales a set, and lays out the network that the config asks
// for. Only a Start gives it consequents.
func (d design) begin(set data.Set, config Config) (frame, rows, *layers, error) {
	if config.Start != nil {
		f, r, l, err := beginFrom(d.name, config.Start, set, byRange)
		if err != nil {
			return f, r, nil, err
		}
		if !d.linear && l.terms > 1 {
			return f, r, nil, fmt.Errorf("fnn: the %s cannot start from linear consequents; use Sugeno", d.name)
		}
		l.setTerms(d.terms(l.inputs))
		return f, r, l, nil
	}
	f, r, err := measure(d.name, set, byRange)
	if err != nil {
		return f, r, nil, err
	}
	l := &layers{inputs: len(f.inputs), outputs: len(f.outputs), terms: d.terms(len(f.inputs))}
	varying := f.varying()
	sets, rules := d.size(config, len(varying), len(r.x), l.terms)
	if sets > 0 {
		size := math.Pow(float64(sets), float64(len(varying)))
		if size > RuleLimit || (size+1)*float64(l.terms) > UnknownLimit {
			return f, r, nil, fmt.Errorf("fnn: a grid of %d sets on each of %d inputs has %.4g rules, which is too many; "+
				"set Rules instead of Sets to start from clusters, or use Auto", sets, len(varying), size)
		}
		l.layGrid(varying, sets, d.bell)
	} else {
		if err := checkUnknowns(rules, (rules+1)*l.terms); err != nil {
			return f, r, nil, err
		}
		l.layClusters(varying, r, rules, d.bell, config.random())
	}
	l.clearConsequents()
	return f, r, l, nil
}

func checkUnknowns(rules, unknowns int) error {
	if unknowns > UnknownLimit {
		return fmt.Errorf("fnn: %d rules have %d unknowns here, past the limit of %d; use fewer rules or inputs",
			rules, unknowns, UnknownLimit)
	}
	return nil
}

// beginFrom reads a model into the units of a set, whose columns are found as by [data.Set.Select].
func beginFrom(name string, model fuzzy.Model, set data.Set, inputs scaling) (frame, rows, *layers, error) {
	d, err := definitionOf(model)
	if err != nil {
		return frame{}, rows{}, nil, err
	}
	own := ownFrame(d)
	f, r, err := measure(name, set.Select(own.inputNames, own.outputNames), inputs)
	if err != nil {
		return f, r, nil, err
	}
	l, err := f.layersOf(d)
	return f, r, l, err
}

func (d design) terms(inputs int) int {
	if d.linear {
		return 1 + inputs
	}
	return 1
}

// setTerms gives constant consequents slopes of 0, if terms has room for them.
func (l *layers) setTerms(terms int) {
	old := *l
	l.terms = terms
	l.clearConsequents()
	for k := range l.outputs {
		for j := range l.rules {
			copy(l.consequent(k, j), old.consequent(k, j))
		}
	}
}

// size returns either the sets on each input of a grid, or the number of clusters.
func (d design) size(config Config, inputs, rows, terms int) (sets, clusters int) {
	const (
		rowsPerConsequent = 5
		usualRules        = 16
		largestGrid       = 27
	)
	gridSize := func(sets int) float64 { return math.Pow(float64(sets), float64(inputs)) }
	if config.Sets > 0 {
		return config.Sets, 0
	}
	if config.Rules > 0 {
		sets := int(math.Round(math.Pow(float64(config.Rules), 1/float64(max(inputs, 1)))))
		if d.gridSets != nil && gridSize(sets) == float64(config.Rules) {
			return sets, 0
		}
		return 0, config.Rules
	}
	affordable := max(min(rows/rowsPerConsequent, UnknownLimit/4)/terms, 1)
	for _, sets := range d.gridSets {
		if size := gridSize(sets); size <= float64(min(affordable, largestGrid)) {
			return sets, 0
		}
	}
	return 0, min(affordable, usualRules)
}

// layGrid spreads sets evenly from -1 to 1 on each input, and makes a rule of
// every combination. Three Gaussians are the lecture's N, Z and P; bells cross
// at a degree of ½, as Jang's do.
func (l *layers) layGrid(inputs []int, sets int, bell bool) {
	l.rules = []rule{{}}
	if sets == 1 {
		return
	}
	gap := 2 / float64(sets-1)
	for _, i := range inputs {
		first := len(l.sets)
		for s := range sets {
			k := l.addShape(i, float64(s)*gap-1, gap/2, bell)
			if sets < len(gridWords) {
				l.sets[k].name = gridWords[sets][s]
			}
		}
		var longer []rule
		for _, r := range l.rules {
			for s := range sets {
				longer = append(longer, rule{sets: append(slices.Clip(r.sets), first+s)})
			}
		}
		l.rules = longer
	}
}

// gridWords name the sets of a small grid.
var gridWords = [...][]string{2: {"low", "high"}, 3: {"low", "medium", "high"}}

// usualPower is the b that Jang's bells start with.
const usualPower = 2

func (l *layers) addShape(input int, middle, width float64, bell bool) int {
	if bell {
		return l.addSet(input, "", middle, 1/width, usualPower)
	}
	return l.addSet(input, "", middle, 1/width)
}

// layClusters puts a rule on each of the k-means clusters of the inputs.
func (l *layers) layClusters(inputs []int, r rows, count int, bell bool, random *rand.Rand) {
	const (
		mostRows  = 5000
		overlap   = 2.5  // widths, in standard deviations of a cluster
		narrowest = 0.05 // for clusters of equal rows
	)
	points := r.pick(random.Perm(len(r.x))[:min(len(r.x), mostRows)]).x
	centres, owners := kMeans(points, count, random)
	spread := make([]float64, l.inputs)
	for at, x := range points {
		for i, v := range x {
			spread[i] += (v - centres[owners[at]][i]) * (v - centres[owners[at]][i]) / float64(len(points))
		}
	}
	// Inputs that the clusters divide cleanly still need sets that overlap.
	typical := sum(spread) / float64(max(len(inputs), 1))
	l.rules = make([]rule, count)
	for j, middle := range centres {
		for _, i := range inputs {
			width := max(overlap*math.Sqrt((spread[i]+typical)/2), narrowest)
			l.rules[j].sets = append(l.rules[j].sets, l.addShape(i, middle[i], width, bell))
		}
	}
}

// kMeans is Lloyd's method from a k-means++ start. It also returns each point's cluster.
func kMeans(points [][]float64, count int, random *rand.Rand) (centres [][]float64, owners []int) {
	const rounds = 20
	centres, owners = data.NewRows(count, len(points[0])), make([]int, len(points))
	squares := make([]float64, len(points))
	claim := func(j int) {
		for at, x := range points {
			if square := squareDistance(x, centres[j]); j == 0 || square < squares[at] {
				squares[at], owners[at] = square, j
			}
		}
	}
	for j := range centres {
		at := 0
		for left := random.Float64() * sum(squares); at < len(points)-1 && left > squares[at]; at++ {
			left -= squares[at]
		}
		copy(centres[j], points[at])
		claim(j)
	}
	members := make([]float64, count)
	for range rounds {
		clear(members)
		for at, j := range owners {
			members[j]++
			for i, v := range points[at] {
				centres[j][i] += (v - centres[j][i]) / members[j]
			}
		}
		for j := range centres {
			claim(j)
		}
	}
	return centres, owners
}
