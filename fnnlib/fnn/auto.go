package fnn

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
	"github.com/fnnlab/fnnlab/fnnlib/internal/copies"
	"github.com/fnnlab/fnnlab/fnnlib/internal/display"
)

// AutoRules is the most rules that [Auto] chooses.
const AutoRules = 16

// rowsPerRule is the fewest rows that [Auto] needs for each rule that it chooses.
const rowsPerRule = 8

// committeeRecords is the most that the committee's stages add to the history.
const committeeRecords = 3

// Auto learns a small Takagi-Sugeno system with no settings. From the linear
// model, it splits one rule at a time and refines them all as [Refine] does.
// Conditions that make no difference are left out of the rules.
//
// Unless Config.Rules fixes the size, validation within train weighs the models
// of each size, Gaussian processes and trees, and the result is the fewest rules
// that come close to their mean, whether grown or pruned from many. The less that mean
// gains over the linear model, the nearer the result stays to it. A set with Time, or with
// an input that repeats an earlier target, is validated in time order.
//
// The history has a [data.Grow] record for each size tried, then a few [data.Fit]
// records, of which the last is the result's.
func Auto(ctx context.Context, train data.Set, config Config) (*fuzzy.System, data.History, error) {
	if err := config.check("Auto", "Rules"); err != nil {
		return nil, nil, err
	}
	f, r, err := measure("Sugeno system", train, byDeviation)
	if err != nil {
		return nil, nil, err
	}
	if config.Rules > len(r.x) {
		return nil, nil, fmt.Errorf("fnn: %d rules cannot be learned from %s; use fewer rules", config.Rules, display.Count(len(r.x), "row"))
	}
	if err := checkUnknowns(config.Rules, config.Rules*unknownsPerRule(f)); err != nil {
		return nil, nil, err
	}
	s := search{
		journal: journal{frame: f, progress: config.Progress}, rows: r,
		fixed: config.Rules > 0, random: config.random(), result: oneRule(f),
	}
	s.round()
	if !s.fixed {
		s.order = timeOrder(train)
	}
	if !s.fixed && !s.isSeries() {
		// A file that was pasted twice holds no more evidence than it did once.
		if once := copies.Once(s.x, s.y); once != nil {
			s.rows = s.pick(once)
		}
	}
	s.planSizes(config.Rules)
	s.planSplits()
	err = s.run(ctx)
	return s.finish(s.result, err)
}

func (s *search) isSeries() bool { return s.order != nil }

func unknownsPerRule(f frame) int { return 1 + len(f.inputs) + 2*len(f.varying()) }

// search grows a model on each of several splits of the rows, all in step.
type search struct {
	journal
	rows
	random *rand.Rand
	fixed  bool  // the last of the sizes is the one wanted
	order  []int // of the rows in time, if they are a series
	sizes  []int // to try, from 1 up
	splits []split
	sample []int // all the rows, unless they are too many to search on
	probes probes
	result *layers // the best so far
}

func (s *search) planSizes(largest int) {
	const usualUnknowns, mostUnknowns = 600, 1000
	if perRule := unknownsPerRule(s.frame); !s.fixed {
		affordable := max(usualUnknowns/perRule, min(3, mostUnknowns/perRule))
		largest = min(AutoRules, affordable, len(s.x)/rowsPerRule)
	}
	if largest < 1 || len(s.varying()) == 0 {
		largest = 1
	}
	for size := 1; size < largest; size += max(1, size/3) {
		s.sizes = append(s.sizes, size)
	}
	s.sizes = append(s.sizes, largest)
	if s.total = len(s.sizes) + 1; !s.fixed {
		s.total += committeeRecords
	}
}

// planSplits spends about the same work on any large table. It counts
// operations, not seconds, so that the result is the same on every machine.
func (s *search) planSplits() {
	const (
		work       = 4e6 // folds × rows × outputs × (unknowns per rule)²
		enoughRows = 4000
	)
	perRule := unknownsPerRule(s.frame)
	perRow := len(s.outputs) * max(perRule*perRule, 200)
	most, affordable := max(work/2/perRow, enoughRows), work/perRow/len(s.x)
	s.sample = s.random.Perm(len(s.x))[:min(len(s.x), most)]
	folds := min(max(affordable, 2), parts)
	switch {
	case s.fixed:
		paths := min(folds, 4)
		if slices.Max(s.sizes) > 2*AutoRules {
			paths = 1 // among so many rules, good and bad luck even out
		}
		s.splits = slices.Repeat([]split{{learn: s.sample}}, paths)
	case s.isSeries():
		s.splits = forwardSplits(s.order, folds, most)
	case affordable >= 4*parts:
		s.splits = randomSplits(s.rows, s.sample, 2*parts, s.random)
	default:
		s.splits = randomSplits(s.rows, s.sample, folds, s.random)
	}
}

// each calls do for 0 to n-1, on all cores.
func each(n int, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}

func (s *search) run(ctx context.Context) error {
	const patience = 3 // sizes past the best
	linear := s.result
	if err := newFit(linear, s.rows).settle(ctx); err != nil {
		return err
	}
	s.probes = newProbes(s.frame, s.rows, linear, s.random)
	growers := make([]*grower, len(s.splits))
	for k, part := range s.splits {
		growers[k] = &grower{refiner: refiner{fit: newFit(oneRule(s.frame), s.pick(part.learn))}}
		if s.fixed && k > 0 {
			// With the same rows, only chance makes the paths differ.
			growers[k].whim = rand.New(rand.NewPCG(s.random.Uint64(), 0))
		}
	}
	var stages []stage
	for _, size := range s.sizes {
		if err := each(len(growers), func(k int) error { return growers[k].growTo(ctx, size, s.probes) }); err != nil {
			return err
		}
		stages = append(stages, s.judge(growers))
		if s.result = s.choose(stages).models[0]; len(s.result.rules) == 1 {
			s.result = linear
		}
		s.report(data.Grow, growers[0].layers)
		if !s.fixed && len(stages)-leastMiss(stages) > patience {
			break
		}
	}
	if err := s.conclude(ctx, stages); err != nil {
		return err
	}
	if !s.fixed {
		s.mergeIfFlat()
	}
	s.total = len(s.history) + 1
	s.record(data.Fit, len(s.result.rules), s.rmse(s.result.squares(s.rows), len(s.x)))
	return nil
}

// conclude makes the final model from those of all sizes.
func (s *search) conclude(ctx context.Context, stages []stage) error {
	// On nearly exact data there is no noise for a committee to average away.
	const exact = 2e-3 // of the linear model's squared error
	chosen := s.choose(stages)
	if s.fixed || len(stages) == 1 || sum(chosen.misses) <= exact*sum(stages[0].misses) {
		if len(chosen.models[0].rules) == 1 {
			return nil
		}
		return s.polish(ctx, chosen)
	}
	c, err := s.convene(ctx, stages)
	if err != nil {
		return err
	}
	s.total = len(s.history) + committeeRecords + 1
	s.report(data.Fit, s.result)
	return s.distil(ctx, c, stages)
}

// report records layers on the way, with their error on the sample.
func (s *search) report(action data.Action, l *layers) {
	s.record(action, len(l.rules), s.rmse(l.squares(s.pick(s.sample)), len(s.sample)))
}

// adopt makes a fit the result, after a few steps on all the rows if it has seen only a sample.
func (s *search) adopt(ctx context.Context, f *fit) error {
	const steps = 3
	if s.result = f.layers; len(s.sample) == len(s.x) {
		return nil
	}
	all := newFit(f.layers, s.rows)
	all.prior, all.probes = f.prior, f.probes
	return (&refiner{fit: all}).solveAndRun(ctx, steps)
}

// resume goes on refining with other rows.
func (s *search) resume(l *layers, p prior, r rows) *refiner {
	f := newFit(l, r)
	f.prior, f.probes = p, s.probes
	f.probes.weigh(p.noise)
	return &refiner{fit: f}
}
