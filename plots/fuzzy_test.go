package plots_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
	"github.com/fnnlab/fnnlab/internal/sharedtest"
	"github.com/fnnlab/fnnlab/plots"
)

// nineRules concludes 3i + j for the i-th set of e and the j-th of ec.
func nineRules(t testing.TB) *fuzzy.System {
	t.Helper()
	var rules strings.Builder
	for i := range 9 {
		fmt.Fprintf(&rules, "if e is %c and ec is %c then u = %d\n", "NZP"[i/3], "NZP"[i%3], i)
	}
	system, err := fuzzy.NewWithRules(fuzzy.Definition{
		Inputs:  []fuzzy.Variable{fuzzy.Gaussians("e", -1, 1, "N", "Z", "P"), fuzzy.Gaussians("ec", -1, 1, "N", "Z", "P")},
		Outputs: []fuzzy.Variable{{Name: "u", Max: 8}},
	}, rules.String())
	if err != nil {
		t.Fatal(err)
	}
	return system
}

func TestContoursLieOnTheirLevels(t *testing.T) {
	bowl := func(x, y float64) float64 { return x*x + 2*(y-0.25)*(y-0.25) }
	figure := plots.HeatMap(bowl, -2, 2, -1, 1)
	p := read(t, figure)
	a := p.axes()[0]
	levels := map[float64]bool{}
	for _, run := range p.runs(a, "#222222") {
		for _, at := range run {
			if z := bowl(at.x, at.y); at.x < 2.01 { // not the colour bar
				if levels[math.Round(z)] = true; !near(z, math.Round(z), 0.01) {
					t.Fatalf("a contour passes through %v, where the value is %v", at, z)
				}
			}
		}
	}
	if len(levels) != 7 {
		t.Errorf("got contours at %v, want 1 to 7", levels)
	}
	// The higher bands must leave a hole for the bottom of the bowl.
	encoded, err := figure.DPI(72).PNG()
	if err != nil {
		t.Fatal(err)
	}
	picture := decodePNG(t, encoded)
	green := func(across float64) uint32 {
		_, g, _, _ := picture.At(int(a.left+across*(a.right-a.left)), int(a.top+0.375*(a.bottom-a.top))).RGBA()
		return g
	}
	if !(green(0.5) < green(0.8) && green(0.8) < green(0.97)) {
		t.Errorf("the colours do not grow lighter from the bottom outwards: %v, %v, %v", green(0.5), green(0.8), green(0.97))
	}
}

func TestSurfaceViews(t *testing.T) {
	// u = a + b, so with b held it is a line.
	p := read(t, plots.Surface(twoOutputs(t), plots.View{At: map[string]float64{"b": 3}}))
	p.wantTexts(t, "at b = 3", "a", "u")
	for _, at := range p.runs(p.axes()[0], blue)[0] {
		if !near(at.y, at.x+3, 0.01) {
			t.Fatalf("the curve passes through %v", at)
		}
	}
	read(t, plots.Surface3D(twoOutputs(t))).wantTexts(t, "a", "b", "u", "v")
	p = read(t, plots.Surface(nineRules(t), plots.View{X: "ec", Low: -50, High: 50}))
	p.wantTidy(t)
	p.wantTexts(t, "e", "ec", "u", "−40", "40")
}

func TestRuleTablePutsEachRuleInItsCell(t *testing.T) {
	place := map[string]box{}
	for _, e := range read(t, plots.RuleTable(nineRules(t))).named("text") {
		place[e.text] = e.box
	}
	if !(place["0"].left == place["6"].left && place["0"].top < place["6"].top && place["3"].top == place["5"].top && place["3"].left < place["5"].left) {
		t.Errorf("got the cells %v", place)
	}
}

func TestDiagramsShowTheNumbers(t *testing.T) {
	system, x := nineRules(t), []float64{0.5, 0}
	y, err := system.Predict(x)
	if err != nil {
		t.Fatal(err)
	}
	for _, figure := range []*plots.Figure{plots.RuleViewer(system, x), plots.NetworkAt(system, x)} {
		// At 0.5, Z and P hold to 1/e; at 0, N and P to 1/e⁴.
		read(t, figure).wantTexts(t, "e = 0.5", "ec = 0", "0.368", "0.007", fmt.Sprintf("u = %.3g", y[0]))
	}
	texts := read(t, plots.Network(system)).texts()
	if products := len(slices.DeleteFunc(texts, func(s string) bool { return s != "Π" })); products != 9 {
		t.Errorf("got %d rule nodes, want 9", products)
	}
}

func TestOnlyLinearConsequentsGetTheInputs(t *testing.T) {
	constant := nineRules(t)
	output := constant.Definition().Outputs[0]
	linear, err := constant.WithSet(output.Name, fuzzy.Linear(output.Sets[0].Name, 0, 1, 2))
	if err != nil {
		t.Fatal(err)
	}
	for system, want := range map[*fuzzy.System]bool{constant: false, linear: true} {
		if got := slices.Contains(read(t, plots.Network(system)).texts(), "inputs to the consequents"); got != want {
			t.Errorf("the bus is drawn: %v, want %v", got, want)
		}
	}
}

func TestPartitionAndChange(t *testing.T) {
	before := nineRules(t)
	after, err := before.WithSet("e", fuzzy.Gaussian("Z", 0.3, 0.2))
	if err != nil {
		t.Fatal(err)
	}
	for figure, want := range map[*plots.Figure][]fuzzy.Set{
		plots.Partition(before.Definition().Inputs[0]): {fuzzy.Gaussian("", 0, 0.5)},
		plots.MembershipChange(before, after, "e"):     {fuzzy.Gaussian("", 0.3, 0.2), fuzzy.Gaussian("", 0, 0.5)},
	} {
		p := read(t, figure)
		p.wantTexts(t, "N", "Z", "P")
		runs := p.runs(p.axes()[0], vermilion)
		for i, set := range want {
			for _, at := range runs[i] {
				if !near(at.y, set.Degree(at.x), 0.002) {
					t.Fatalf("%v: curve %d passes through %v", figure, i, at)
				}
			}
		}
	}
}

func TestEveryRealSystemDraws(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(sharedtest.Path(t, "data/fis"), "*.fis"))
	if len(paths) == 0 {
		t.Fatal("no files")
	}
	for _, path := range paths {
		system, err := fuzzy.LoadFIS(path)
		if err != nil {
			t.Fatal(err)
		}
		inputs, _ := system.Names()
		x := make([]float64, len(inputs))
		for _, figure := range []*plots.Figure{
			plots.Surface(system), plots.Surface3D(system, plots.View{Turn: 140}), plots.RuleTable(system),
			plots.RuleViewer(system, x), plots.NetworkAt(system, x), plots.MembershipChange(system, system),
		} {
			if svg, err := figure.SVG(); err != nil || strings.Contains(string(svg), "NaN") {
				t.Errorf("%s, %v: %v", filepath.Base(path), figure, err)
			}
		}
	}
}

func TestBadFuzzyFigures(t *testing.T) {
	system := nineRules(t)
	for cause, figure := range map[string]*plots.Figure{
		`"f" is named twice or is no input`: plots.Surface(system, plots.View{Y: "f"}),
		`"e" is named twice`:                plots.Surface(system, plots.View{X: "e", Y: "e"}),
		`there is no output "v"`:            plots.Surface3D(system, plots.View{Output: "v"}),
		"every input is held":               plots.Surface(system, plots.View{At: map[string]float64{"e": 0, "ec": 0}}),
		"a Tilt from -30 to 60":             plots.Surface3D(system, plots.View{Tilt: 90}),
		"got 1 input values":                plots.RuleViewer(system, []float64{1}),
		"has no rules":                      plots.Network(nil),
		"is NaN":                            plots.HeatMap(func(x, _ float64) float64 { return math.Sqrt(x) }, -1, 1, 0, 1),
		"has no axes to add to":             plots.RuleTable(system).Line(nil, []float64{1}),
		`before: there is no input "e"`:     plots.MembershipChange(twoOutputs(t), system),
	} {
		if _, err := figure.SVG(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error with %q", err, cause)
		}
	}
}

func BenchmarkFuzzyFigures(b *testing.B) {
	system, err := fuzzy.LoadFIS(sharedtest.Path(b, "data/bench/mamdani49.fis"))
	if err != nil {
		b.Fatal(err)
	}
	for name, draw := range map[string]func() *plots.Figure{
		"Surface":    func() *plots.Figure { return plots.Surface(system) },
		"Surface3D":  func() *plots.Figure { return plots.Surface3D(system) },
		"RuleViewer": func() *plots.Figure { return plots.RuleViewer(system, []float64{0.3, -0.6}) },
		"Network":    func() *plots.Figure { return plots.Network(system) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := draw().SVG(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
