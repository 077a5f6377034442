package fuzzy_test

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
	"github.com/fnnlab/fnnlab/internal/sharedtest"
)

func definition() fuzzy.Definition {
	return fuzzy.Definition{
		Inputs: []fuzzy.Variable{
			{Name: "a", Min: -1, Max: 1, Sets: []fuzzy.Set{fuzzy.Gaussian("N", -1, 0.5), fuzzy.Gaussian("P", 1, 2)}},
			{Name: "b", Min: -1, Max: 1, Sets: []fuzzy.Set{fuzzy.Gaussian("Z", 0, 1)}},
		},
		Outputs: []fuzzy.Variable{
			{Name: "u", Sets: []fuzzy.Set{fuzzy.Linear("ramp", 1, 2, -3), fuzzy.Constant("five", 5)}},
			{Name: "v", Sets: []fuzzy.Set{fuzzy.Constant("off", 0), fuzzy.Constant("on", 1)}},
		},
		Rules: []fuzzy.Rule{
			{If: []fuzzy.Clause{fuzzy.Is("a", "N")}, Then: []fuzzy.Clause{fuzzy.Is("u", "five"), fuzzy.Is("v", "off")}},
			{If: []fuzzy.Clause{fuzzy.Is("b", "Z"), fuzzy.Is("a", "P")}, Then: []fuzzy.Clause{fuzzy.Is("v", "on"), fuzzy.Is("u", "ramp")}},
		},
	}
}

func build(t testing.TB, d fuzzy.Definition) *fuzzy.System {
	t.Helper()
	system, err := fuzzy.New(d)
	if err != nil {
		t.Fatal(err)
	}
	return system
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

func TestInferenceAgainstTheFormula(t *testing.T) {
	var x, y [][]float64
	for a := -2.0; a <= 2; a += 0.5 {
		for b := -2.0; b <= 2; b++ {
			first, second := math.Exp(-4*(a+1)*(a+1)), math.Exp(-(a-1)*(a-1)/4)*math.Exp(-b*b)
			x, y = append(x, []float64{b, a}), append(y, []float64{second / (first + second), (5*first + (1+2*a-3*b)*second) / (first + second)})
		}
	}
	// The columns are in another order than the system's.
	metrics, err := build(t, definition()).Score(data.New(x, y).Named("b", "a", "v", "u"))
	if err != nil || metrics.MaxError > 1e-13 {
		t.Errorf("got %v, %v", metrics, err)
	}
}

func TestFarFromEveryRule(t *testing.T) {
	system := build(t, definition())
	for _, far := range []float64{1e3, -1e3, 1e154, 1e200, -1e200, 1e307} {
		// Along a, the wider rule wins; along b, the rule that ignores b.
		for x, want := range map[[2]float64][]float64{{far, 0}: {1 + 2*far, 1}, {0, far}: {5, 0}} {
			if got, err := system.Predict(x[:]); err != nil || !floats.EqualApprox(got, want, 1e-15) {
				t.Errorf("at %v: got %v, %v, want %v", x, got, err, want)
			}
		}
	}
	_, err := system.PredictAll(data.New([][]float64{{0, 0}, {math.MaxFloat64, 0}}, nil))
	wantError(t, err, `row 2: the inputs are too large for float64 arithmetic: output "u"`)
}

func TestBadInput(t *testing.T) {
	system := build(t, definition())
	_, err := system.Predict([]float64{1})
	wantError(t, err, `got 1 input values, want 2 ["a" "b"]`)
	_, err = system.Predict([]float64{1, math.NaN()})
	wantError(t, err, `input "b" is NaN`)
	_, err = system.Score(data.New([][]float64{{1, 2}}, nil))
	wantError(t, err, "no targets")
	for _, empty := range []*fuzzy.System{nil, {}} {
		if _, err := empty.PredictAll(data.Hermite(1)); !errors.Is(err, fuzzy.ErrNoRules) || !strings.Contains(empty.HTML(), "no rules") {
			t.Errorf("an empty system gives %v", err)
		}
	}
}

func TestBadDefinitions(t *testing.T) {
	for text, spoil := range map[string]func(d *fuzzy.Definition){
		"no inputs":                              func(d *fuzzy.Definition) { d.Inputs = nil },
		"no outputs":                             func(d *fuzzy.Definition) { d.Outputs = nil },
		"no rules":                               func(d *fuzzy.Definition) { d.Rules = nil },
		`two columns are named "a"`:              func(d *fuzzy.Definition) { d.Outputs[0].Name = "a" },
		`input "a": the range is 2 to 1`:         func(d *fuzzy.Definition) { d.Inputs[0].Min = 2 },
		`input "a", set "P": the width is 0`:     func(d *fuzzy.Definition) { d.Inputs[0].Sets[1].Params[1] = 0 },
		`set "N": parameter 1 is NaN`:            func(d *fuzzy.Definition) { d.Inputs[0].Sets[0].Params[0] = math.NaN() },
		`set "N": each set needs a name`:         func(d *fuzzy.Definition) { d.Inputs[0].Sets[1].Name = "N" },
		`such as gaussian, not "constant"`:       func(d *fuzzy.Definition) { d.Inputs[1].Sets[0] = fuzzy.Constant("Z", 1) },
		"needs 3 parameters here, got 2":         func(d *fuzzy.Definition) { d.Outputs[0].Sets[0] = fuzzy.Linear("ramp", 1, 2) },
		`rule 1: there is no input "a" with a s`: func(d *fuzzy.Definition) { d.Rules[0].If[0].Set = "Z" },
		`rule 2: input "a" appears twice`:        func(d *fuzzy.Definition) { d.Rules[1].If[0] = fuzzy.Is("a", "N") },
		"rule 2: it concludes nothing":           func(d *fuzzy.Definition) { d.Rules[1].Then = nil },
	} {
		d := definition()
		spoil(&d)
		_, err := fuzzy.New(d)
		wantError(t, err, text)
	}
}

func TestSystemKeepsItsOwnDefinition(t *testing.T) {
	given := definition()
	system := build(t, given)
	for _, d := range []fuzzy.Definition{given, system.Definition()} {
		clear(d.Inputs[0].Sets[0].Params)
		clear(d.Outputs[0].Sets)
		clear(d.Rules[0].If)
	}
	if !reflect.DeepEqual(system.Definition(), definition()) {
		t.Errorf("got %+v", system.Definition())
	}
}

func TestWords(t *testing.T) {
	d := definition()
	want := []string{
		"if a is N (-1 ± 0.5) then u = 5 and v = 0",
		"if b is Z (0 ± 1) and a is P (1 ± 2) then v = 1 and u = 1 + 2·a - 3·b",
	}
	if got := build(t, d).Words(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	d.Inputs[1].Name, d.Rules[1].If[0].Variable = "<b>", "<b>"
	d.Rules = slices.Repeat(d.Rules, 100)
	if html := build(t, d).HTML(); strings.Contains(html, "<b>") || !strings.Contains(html, "&lt;b&gt; is Z") || strings.Count(html, "<tr>") != 52 {
		t.Errorf("got %s", html)
	}
}

func TestPredictAllNamesABadRowAnywhere(t *testing.T) {
	for _, name := range []string{"sugeno16", "mamdani49"} {
		system := load(t, sharedtest.Path(t, "data/bench/"+name+".fis"))
		for _, at := range []int{0, 1, 95, 96, 202} {
			for _, spoil := range []func([]float64) []float64{
				func(x []float64) []float64 { return x[1:] },
				func(x []float64) []float64 { return append(x, 0) },
				func(x []float64) []float64 { return append(x[1:], math.Inf(1)) },
			} {
				set := randomRows(system, 203, 1)
				set.X[at] = spoil(set.X[at])
				if y, err := system.PredictAll(set); y != nil || err == nil || err.Error() != set.Err().Error() {
					t.Errorf("%s: got %v, want %v", name, err, set.Err())
				}
			}
		}
	}
}
