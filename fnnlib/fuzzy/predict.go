package fuzzy

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/internal/display"
	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

// ErrNoRuleFired comes with a complete result, in which an output that no rule
// had anything to say about is the middle of its range, as in MATLAB. Test for
// it with errors.Is, and go on if that is what you want.
var ErrNoRuleFired = errors.New("fuzzy: no rule fired, so an output is the middle of its range")

// NoRuleError is [ErrNoRuleFired] for a set of rows.
type NoRuleError struct {
	Rows []int // counted from 0
}

func (e *NoRuleError) Error() string {
	if len(e.Rows) == 0 {
		return ErrNoRuleFired.Error()
	}
	return fmt.Sprintf("%v, in %s, first in row %d", ErrNoRuleFired, display.Count(len(e.Rows), "row"), e.Rows[0]+1)
}

// Unwrap returns [ErrNoRuleFired].
func (e *NoRuleError) Unwrap() error { return ErrNoRuleFired }

// workspace is the memory that one goroutine needs to evaluate a system.
type workspace struct {
	degrees      []float64 // by literal
	partial      []float64 // the strength of the first i conditions
	fired, faint []fired
	strongest    []float64 // by output set; all 0 between uses
	shares       []float64 // by rule
	merged       sampled
	blocks       *blocks
}

func (s *System) newWorkspace() *workspace {
	w := &workspace{
		degrees:   make([]float64, (len(s.premises.literals)+lanes.ExpStep-1)/lanes.ExpStep*lanes.ExpStep),
		partial:   make([]float64, len(s.inputs)+1),
		strongest: make([]float64, len(s.rules)),
		shares:    make([]float64, len(s.rules)),
	}
	w.partial[0] = 1
	return w
}

// evaluate takes a valid row, and reports whether a rule fired for every output.
func (s *System) evaluate(w *workspace, y, x []float64) bool {
	if s.gaussian != nil {
		s.gaussian.Eval(y, w.shares, x)
		return true
	}
	s.premises.fire(w, x)
	all := true
	for k := range y {
		var list []fired
		y[k], list = s.output(w, k, x)
		all = all && list != nil
	}
	return all
}

// output follows premises.fire. It returns one output and the strengths that
// gave it, which are nil if no rule fired for it.
func (s *System) output(w *workspace, k int, x []float64) (float64, []fired) {
	c, list := &s.conclusions[k], w.fired
	y, mass := c.conclude(w, list, x)
	if mass < faint && s.premises.endless && !s.definition.AsMATLAB {
		list = s.premises.fireFaintly(w, x, c)
		y, mass = c.conclude(w, list, x)
	}
	if mass == 0 {
		return y, nil
	}
	return y, list
}

func (s *System) checkOutputs(y []float64) error {
	if err := data.CheckRow(y, s.outputs, "output"); err != nil {
		return fmt.Errorf("the inputs are too large for float64 arithmetic: %w", err)
	}
	return nil
}

// Predict returns the outputs for one row of inputs. Far from every rule of a
// Gaussian system, the rule that is nearest in its own widths decides. Where no
// rule fires, it returns the outputs and [ErrNoRuleFired].
func (s *System) Predict(x []float64) ([]float64, error) {
	if err := s.Err(); err != nil {
		return nil, err
	}
	y := make([]float64, len(s.outputs))
	err := s.PredictInto(y, x)
	if err != nil && !errors.Is(err, ErrNoRuleFired) {
		return nil, err
	}
	return y, err
}

// PredictInto is Predict without allocation: it sets y, which has a place for
// each output and does not overlap x.
func (s *System) PredictInto(y, x []float64) error {
	if err := s.Err(); err != nil {
		return err
	}
	if err := data.CheckRow(x, s.inputs, "input"); err != nil {
		return fmt.Errorf("fuzzy: %w", err)
	}
	if len(y) != len(s.outputs) {
		return fmt.Errorf("fuzzy: got room for %d outputs, want %d %q", len(y), len(s.outputs), s.outputs)
	}
	w := s.workspaces.Get().(*workspace)
	anyFired := s.evaluate(w, y, x)
	s.workspaces.Put(w)
	if err := s.checkOutputs(y); err != nil {
		return fmt.Errorf("fuzzy: %w", err)
	}
	if !anyFired {
		return ErrNoRuleFired
	}
	return nil
}

// workPerCore is the least rows × rules that is worth another goroutine.
const workPerCore = 1 << 16

// PredictAll returns a row of outputs for each row of the set, whose inputs are
// found as by [data.Set.Select]. A large set is shared among the cores, whose
// number does not change the result. If no rule fires in some rows, it returns
// every row and a [NoRuleError].
func (s *System) PredictAll(set data.Set) ([][]float64, error) {
	flat, err := s.PredictFlat(set)
	if flat == nil {
		return nil, err
	}
	y, outputs := make([][]float64, set.Len()), len(s.outputs)
	for i := range y {
		y[i] = flat[i*outputs:][:outputs:outputs]
	}
	return y, err
}

// PredictFlat is [System.PredictAll] with the rows end to end in one slice, which is
// quicker to make. With one output that is a column, as plots and gonum take it.
func (s *System) PredictFlat(set data.Set) ([]float64, error) {
	if err := s.Err(); err != nil {
		return nil, err
	}
	if inputs, _ := set.Names(); !slices.Equal(inputs, s.inputs) {
		set = set.Select(s.inputs, nil)
	}
	if err := checkAllButInputs(set); err != nil {
		return nil, err
	}
	rows := set.Len()
	y := make([]float64, rows*len(s.outputs))
	parts := max(1, min(runtime.GOMAXPROCS(0), rows*len(s.rules)/workPerCore))
	silent, errs := make([][]int, parts), make([]error, parts)
	predict := func(part int) {
		silent[part], errs[part] = s.predictRows(y, set.X, rows*part/parts, rows*(part+1)/parts)
	}
	var group sync.WaitGroup
	for part := 1; part < parts; part++ {
		group.Go(func() { predict(part) })
	}
	predict(0)
	group.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, cmp.Or(set.Err(), err) // the set names its own faults
	}
	if rows := slices.Concat(silent...); len(rows) > 0 {
		return y, &NoRuleError{Rows: rows}
	}
	return y, nil
}

// checkAllButInputs is [data.Set.Err], but may leave the rows of inputs to
// predictRows, which checks them while they are in the cache.
func checkAllButInputs(set data.Set) error {
	if len(set.Y) == 0 && len(set.Time) == 0 {
		set.X = set.X[:min(1, len(set.X))]
	}
	return set.Err()
}

// predictRows returns the rows in which no rule fired.
func (s *System) predictRows(y []float64, x [][]float64, from, to int) (silent []int, err error) {
	w := s.workspaces.Get().(*workspace)
	defer s.workspaces.Put(w)
	outputs := len(s.outputs)
	for start := from; start < to; start += lanes.Size {
		end := min(start+lanes.Size, to)
		if s.inBlocks && s.predictBlock(w, y[start*outputs:], x[start:end]) {
			continue
		}
		for i := start; i < end; i++ {
			if err = data.CheckRow(x[i], s.inputs, "input"); err == nil {
				row := y[i*outputs:][:outputs]
				if !s.evaluate(w, row, x[i]) {
					silent = append(silent, i)
				}
				err = s.checkOutputs(row)
			}
			if err != nil {
				return nil, fmt.Errorf("row %d: %w", i+1, err)
			}
		}
	}
	return silent, nil
}

// Score measures the system's predictions against the targets of the set. If no
// rule fires in some rows, it returns the metrics and a [NoRuleError].
func (s *System) Score(set data.Set) (data.Metrics, error) {
	if err := s.Err(); err != nil {
		return data.Metrics{}, err
	}
	set = set.Select(s.inputs, s.outputs)
	predicted, notice := s.PredictAll(set)
	if notice != nil && !errors.Is(notice, ErrNoRuleFired) {
		return data.Metrics{}, notice
	}
	metrics, err := data.Compare(set.Y, predicted)
	if err != nil {
		return data.Metrics{}, err
	}
	return metrics, notice
}
