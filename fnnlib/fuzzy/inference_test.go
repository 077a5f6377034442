package fuzzy_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
)

func TestShapesByHand(t *testing.T) {
	logistic := func(v float64) float64 { return 1 / (1 + math.Exp(-v)) }
	for _, test := range []struct {
		set     fuzzy.Set
		degrees map[float64]float64
	}{
		{fuzzy.Triangle("", 0, 1, 5), map[float64]float64{-1: 0, 0.25: 0.25, 1: 1, 4: 0.25, 5: 0}},
		{fuzzy.Triangle("", 2, 2, 2), map[float64]float64{1.9: 0, 2: 1, 2.1: 0}},
		{fuzzy.Trapezoid("", 0, 0, 1, 3), map[float64]float64{-0.1: 0, 0: 1, 1: 1, 2: 0.5}},
		{fuzzy.Gaussian2("", 1, 1, 2, 4), map[float64]float64{0: 1 / math.E, 1.5: 1, 6: 1 / math.E}},
		{fuzzy.Bell("", 6, 2, 1.5), map[float64]float64{6: 1, 4: 0.5, 10: 1.0 / 9}},
		{fuzzy.Sigmoid("", 4, -2), map[float64]float64{4: 0.5, 5: logistic(-2)}},
		{fuzzy.SigmoidDifference("", 2, 5, 7, 1), map[float64]float64{3: logistic(5) - logistic(-4)}},
		{fuzzy.SigmoidProduct("", 3, 2, 8, -5), map[float64]float64{7: logistic(8) * logistic(5)}},
		{fuzzy.SCurve("", 0, 4), map[float64]float64{-1: 0, 1: 0.125, 2: 0.5, 3: 0.875, 9: 1}},
		{fuzzy.ZCurve("", 0, 4), map[float64]float64{-1: 1, 1: 0.875, 3: 0.125, 4: 0}},
		{fuzzy.ZCurve("", 4, 0), map[float64]float64{2: 1, 2.1: 0}},
		{fuzzy.PiCurve("", 0, 4, 5, 7), map[float64]float64{1: 0.125, 4.5: 1, 6: 0.5}},
		{fuzzy.RampUp("", 4, 6), map[float64]float64{3: 0, 4.5: 0.25, 7: 1}},
		{fuzzy.RampDown("", 4, 6), map[float64]float64{3: 1, 4.5: 0.75, 7: 0}},
	} {
		for x, want := range test.degrees {
			if got := test.set.Degree(x); !(math.Abs(got-want) < 1e-15) {
				t.Errorf("%v at %v: got %v, want %v", test.set, x, got, want)
			}
		}
	}
}

func fromText(t *testing.T, d fuzzy.Definition, rules string) *fuzzy.System {
	t.Helper()
	system, err := fuzzy.NewWithRules(d, rules)
	if err != nil {
		t.Fatal(err)
	}
	return system
}

// The three maxima are those of MathWorks' example "Defuzzification Methods".
func TestMaximaGoByAbsoluteValue(t *testing.T) {
	for method, want := range map[fuzzy.Defuzzifier]float64{fuzzy.MeanOfMaximum: -5, fuzzy.SmallestOfMaximum: -2, fuzzy.LargestOfMaximum: -8} {
		y, err := fromText(t, fuzzy.Definition{
			Inputs: []fuzzy.Variable{{Name: "x"}}, Implication: fuzzy.Product, Defuzzifier: method,
			Outputs: []fuzzy.Variable{{Name: "y", Min: -10, Max: 10, Sets: []fuzzy.Set{
				fuzzy.Trapezoid("a", -10, -8, -2, 2), fuzzy.Trapezoid("b", -5, -3, 2, 4),
			}}},
		}, "if anything then y is a with 0.9; if anything then y is b with 0.5").Predict([]float64{0})
		if err != nil || math.Abs(y[0]-want) > 1e-12 {
			t.Errorf("%s: got %v, %v, want %v", method, y, err, want)
		}
	}
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// randomDefinition uses every feature or, if dense, only those that suit blocks.
func randomDefinition(r *rand.Rand, dense bool) fuzzy.Definition {
	d := fuzzy.Definition{Kind: fuzzy.Sugeno, And: fuzzy.Product, AsMATLAB: true, Defuzzifier: pick(r, fuzzy.WeightedAverage, fuzzy.WeightedSum)}
	if !dense {
		d.And, d.Or = pick(r, fuzzy.Min, fuzzy.Product), pick(r, fuzzy.Max, fuzzy.ProbOr)
	}
	if !dense && r.IntN(3) > 0 {
		d.Kind, d.Implication, d.Aggregation = fuzzy.Mamdani, pick(r, fuzzy.Min, fuzzy.Product), pick(r, fuzzy.Max, fuzzy.Sum, fuzzy.ProbOr)
		d.Defuzzifier = pick(r, fuzzy.Centroid, fuzzy.Bisector)
	}
	inputs := 1 + r.IntN(4)
	for i := range inputs + 1 + r.IntN(2) {
		v := fuzzy.Variable{Name: fmt.Sprint("v", i), Min: -1, Max: 2}
		for j := range 1 + r.IntN(4) {
			name, c, w := fmt.Sprint("s", j), 4*r.Float64()-1.5, 0.05+r.Float64()
			set := pick(r, fuzzy.Gaussian(name, c, w), fuzzy.Bell(name, c, w, 3*r.Float64()), fuzzy.Sigmoid(name, c, 1/w))
			if i >= inputs && d.Kind == fuzzy.Sugeno {
				set = pick(r, fuzzy.Constant(name, c), fuzzy.Linear(name, c, []float64{w, -c, 2, 0}[:inputs]...))
			} else if !dense {
				set = pick(r, set, fuzzy.Triangle(name, c-w, c, c+w/2), fuzzy.PiCurve(name, c-w, c, c, c+w))
			}
			v.Sets = append(v.Sets, set)
		}
		if i < inputs {
			d.Inputs = append(d.Inputs, v)
		} else {
			d.Outputs = append(d.Outputs, v)
		}
	}
	clauses := func(variables []fuzzy.Variable, negate bool) (list []fuzzy.Clause) {
		for _, i := range r.Perm(len(variables))[r.IntN(len(variables)):] {
			list = append(list, fuzzy.Clause{Variable: variables[i].Name, Set: pick(r, variables[i].Sets...).Name, Not: negate && r.IntN(6) == 0})
		}
		return list
	}
	for range 1 + r.IntN(20) {
		rule := fuzzy.Rule{If: clauses(d.Inputs, !dense), Then: clauses(d.Outputs, d.Kind == fuzzy.Mamdani)}
		rule.Or = !dense && len(rule.If) > 1 && r.IntN(4) == 0
		d.Rules = append(d.Rules, rule.Weighted(pick(r, 1, 1, 0, r.Float64())))
	}
	return d
}

// textbook is inference with no shortcut. It reports whether any rule fired.
func textbook(d fuzzy.Definition, output fuzzy.Variable, x []float64) (float64, bool) {
	set := func(v fuzzy.Variable, c fuzzy.Clause) fuzzy.Set {
		return v.Sets[slices.IndexFunc(v.Sets, func(s fuzzy.Set) bool { return s.Name == c.Set })]
	}
	degree := func(v fuzzy.Variable, c fuzzy.Clause, x float64) float64 {
		if c.Not {
			return 1 - set(v, c).Degree(x)
		}
		return set(v, c).Degree(x)
	}
	points, heights := floats.Span(make([]float64, 101), output.Min, output.Max), make([]float64, 101)
	for _, rule := range d.Rules {
		strength, operator := 1.0, d.And
		if rule.Or {
			strength, operator = 0, d.Or
		}
		for _, c := range rule.If {
			i := slices.IndexFunc(d.Inputs, func(v fuzzy.Variable) bool { return v.Name == c.Variable })
			strength = operator.Apply(strength, degree(d.Inputs[i], c, x[i]))
		}
		if rule.Weight != nil {
			strength *= *rule.Weight
		}
		for _, c := range rule.Then {
			switch {
			case c.Variable != output.Name:
			case d.Kind == fuzzy.Sugeno:
				p := set(output, c).Params
				points, heights = append(points, p[0]+floats.Dot(p[1:], x[:len(p)-1])), append(heights, strength)
			default:
				for i, at := range points {
					heights[i] = d.Aggregation.Apply(heights[i], d.Implication.Apply(strength, degree(output, c, at)))
				}
			}
		}
	}
	switch area := floats.Sum(heights); {
	case area == 0:
		return (output.Min + output.Max) / 2, false
	case d.Defuzzifier == fuzzy.WeightedSum:
		return floats.Dot(points, heights), true
	case d.Defuzzifier == fuzzy.Bisector:
		for i := range 100 {
			heights[i+1] += heights[i]
		}
		return points[slices.IndexFunc(heights, func(sum float64) bool { return sum >= heights[100]/2 })], true
	default:
		return floats.Dot(points, heights) / area, true
	}
}

func TestRandomSystemsAgainstTheTextbook(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for trial := range 200 {
		d := randomDefinition(r, trial%4 == 0)
		system := build(t, d)
		set := randomRows(system, 70, 1.5)
		all, _ := system.PredictAll(set)
		for i := 0; i < len(all); i += 6 {
			x := set.X[i]
			y, err := system.Predict(x)
			e, _ := system.Explain(x)
			if !slices.Equal(y, all[i]) {
				t.Fatalf("trial %d: got %v alone and %v in a batch", trial, y, all[i])
			}
			allFired := true
			for k, output := range d.Outputs {
				want, fired := textbook(d, output, x)
				if allFired = allFired && fired; !(math.Abs(y[k]-want) < 1e-9) || e.Outputs[k].NoRuleFired == fired {
					t.Fatalf("trial %d at %v: got %v, want %v, fired %v\n%v", trial, x, y[k], want, fired, e)
				}
				shares, added := 0.0, 0.0
				for _, rule := range e.Rules {
					shares, added = shares+rule.Effects[k].Share, added+rule.Effects[k].Added
				}
				if fired && !(math.Abs(shares-1) < 1e-9 && (d.Defuzzifier == fuzzy.Bisector || math.Abs(added-want) < 1e-9)) {
					t.Fatalf("trial %d: the shares sum to %v and add %v, want 1 and %v", trial, shares, added, want)
				}
			}
			if errors.Is(err, fuzzy.ErrNoRuleFired) == allFired {
				t.Fatalf("trial %d: got %v, but fired is %v", trial, err, allFired)
			}
		}
	}
}

func TestBlocksEqualSingleRows(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for trial := range 300 {
		d := randomDefinition(r, false)
		if trial%5 == 0 { // as learners make them
			d = randomDefinition(r, true)
			d.AsMATLAB, d.Defuzzifier, d.Outputs = false, fuzzy.WeightedAverage, d.Outputs[:1]
			for _, v := range d.Inputs {
				for j, set := range v.Sets {
					v.Sets[j] = fuzzy.Gaussian(set.Name, r.NormFloat64(), 0.01+r.Float64())
				}
			}
			for j := range d.Rules {
				d.Rules[j].Weight, d.Rules[j].Then = nil, []fuzzy.Clause{fuzzy.Is(d.Outputs[0].Name, pick(r, d.Outputs[0].Sets...).Name)}
			}
		}
		if d.Kind != fuzzy.Sugeno {
			continue
		}
		for j := range d.Rules {
			d.Rules[j].Or = false
		}
		system := build(t, d)
		set := randomRows(system, 101, float64(1+trial%3))
		all, err := system.PredictAll(set)
		silent := new(fuzzy.NoRuleError)
		errors.As(err, &silent)
		for i, x := range set.X {
			if y, err := system.Predict(x); !slices.Equal(y, all[i]) || (err != nil) != slices.Contains(silent.Rows, i) {
				t.Fatalf("trial %d, row %d: got %v, %v alone and %v, %v in a batch", trial, i, y, err, all[i], silent)
			}
		}
	}
}

func TestBatchesDoNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	r := rand.New(rand.NewPCG(7, 8))
	for _, dense := range []bool{true, false} {
		d := randomDefinition(r, dense)
		d.Rules = slices.Repeat(d.Rules, 100/len(d.Rules))
		system := build(t, d)
		set := randomRows(system, 3001, 40)
		runtime.GOMAXPROCS(1)
		want, wantErr := system.PredictAll(set)
		runtime.GOMAXPROCS(3)
		if got, err := system.PredictAll(set); len(got) == 0 || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(err, wantErr) {
			t.Errorf("three cores differ from one: %v, %v", err, wantErr)
		}
	}
}

func TestFarAwayOnlyMATLABGivesUp(t *testing.T) {
	gaussians := fuzzy.Gaussians("x", 0, 1, "low", "high")
	bells := fuzzy.Variable{Name: "x", Max: 1, Sets: []fuzzy.Set{fuzzy.Bell("low", 0, 1, 200), fuzzy.Bell("high", 1, 1, 150)}}
	for name, d := range map[string]fuzzy.Definition{
		"plain": {Inputs: []fuzzy.Variable{gaussians}}, "min": {Inputs: []fuzzy.Variable{gaussians}, And: fuzzy.Min},
		"bells": {Inputs: []fuzzy.Variable{bells}},
		"Mamdani": {Inputs: []fuzzy.Variable{gaussians}, Outputs: []fuzzy.Variable{{Name: "y", Max: 10, Sets: []fuzzy.Set{
			fuzzy.Triangle("2", 0.95, 2, 3.05), fuzzy.Triangle("8", 6.95, 8, 9.05),
		}}}},
	} {
		if d.Outputs == nil {
			d.Outputs = []fuzzy.Variable{{Name: "y", Max: 10}}
		}
		const rules = "if x is low then y = 2; if x is high then y = 8"
		system := fromText(t, d, rules)
		if e, err := system.Explain([]float64{1e6}); err != nil || math.Abs(e.Outputs[0].Value-8) > 1e-12 || !slices.Equal(e.Fired(), []int{1}) {
			t.Errorf("%s: got %v, %v, want the nearer rule's 8", name, e, err)
		}
		d.AsMATLAB = true
		if y, err := fromText(t, d, rules).Predict([]float64{1e6}); !errors.Is(err, fuzzy.ErrNoRuleFired) || y[0] != 5 {
			t.Errorf("%s: got %v, %v, want the middle of the range", name, y, err)
		}
	}
}

// Saved models hold this form, so it may only grow.
func TestJSON(t *testing.T) {
	const saved = `{"name":"n","kind":"mamdani","inputs":[{"name":"x","min":0,"max":1,"sets":[{"name":"a","shape":"bell","params":[0,1,2]}]}],` +
		`"outputs":[{"name":"y","min":0,"max":4,"sets":[{"name":"b","shape":"triangle","params":[0,1,2]}]}],` +
		`"rules":[{"if":[{"variable":"x","set":"a","not":true}],"then":[{"variable":"y","set":"b"}],"or":true,"weight":0}],` +
		`"and":"prod","or":"probor","implication":"prod","aggregation":"sum","defuzzifier":"mom","as_matlab":true}`
	var d fuzzy.Definition
	if err := json.Unmarshal([]byte(saved), &d); err != nil {
		t.Fatal(err)
	}
	if again, err := json.Marshal(build(t, d).Definition()); err != nil || string(again) != saved {
		t.Errorf("got %s, %v", again, err)
	}
}

func TestWithSet(t *testing.T) {
	system, wider := build(t, definition()), fuzzy.Triangle("P", 0, 1, 2)
	edited, err := system.WithSet("a", wider)
	if err != nil || !reflect.DeepEqual(edited.Definition().Inputs[0].Sets[1], wider) || !reflect.DeepEqual(system.Definition(), definition()) {
		t.Errorf("got %v, %v", edited, err)
	}
	_, err = system.WithSet("b", wider)
	wantError(t, err, `there is no variable "b" with a set "P"; its sets are ["Z"]`)
}

func TestExplanationKeepsNamesAsText(t *testing.T) {
	system := read(t, strings.ReplaceAll(valve, "'low'", "'<b>'"))
	if e, err := system.Explain([]float64{0, 0}); err != nil || !strings.Contains(e.HTML(), "level is &lt;b&gt;") {
		t.Errorf("got %s, %v", e.HTML(), err)
	}
}

func TestManyGaussiansAgainstTheFormula(t *testing.T) {
	x, d := []float64{0.3, -0.2}, fuzzy.Definition{And: fuzzy.Min, Inputs: []fuzzy.Variable{{Name: "a"}, {Name: "b"}}, Outputs: []fuzzy.Variable{{Name: "y"}}}
	var rules strings.Builder
	sum, mass := 0.0, 0.0
	for j := range 45 { // a block and a part of one
		strength := 1.0
		for i := range d.Inputs {
			centre, width := math.Sin(float64(3*j+i)), 0.1+float64(j)/50
			d.Inputs[i].Sets = append(d.Inputs[i].Sets, fuzzy.Gaussian(fmt.Sprint("s", j), centre, width))
			z := (x[i] - centre) / width
			strength = min(strength, math.Exp(-z*z))
		}
		fmt.Fprintf(&rules, "if a is s%[1]d and b is s%[1]d then y = %[1]d\n", j)
		sum, mass = sum+strength*float64(j), mass+strength
	}
	if y, err := fromText(t, d, rules.String()).Predict(x); err != nil || math.Abs(y[0]-sum/mass) > 1e-12 {
		t.Errorf("got %v, %v, want %v", y, err, sum/mass)
	}
}
