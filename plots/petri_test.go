package plots

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"

	"github.com/fnnlab/fnnlab/fnnlib/petri"
	"github.com/fnnlab/fnnlab/plots/internal/layered"
)

func petriTrace(t testing.TB, rules string, marks map[string]float64) *petri.Trace {
	net, err := petri.Parse(rules)
	if err != nil {
		t.Fatal(err)
	}
	trace, err := net.Reason(marks)
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

func TestPetriFiguresShowTheNet(t *testing.T) {
	const rules, highlight = "if 0.25*<a> and 0.75*温度 then c cf 0.8 threshold 0.5\nif c then d", "#d55e00"
	fired := petriTrace(t, rules, map[string]float64{"<a>": 1, "温度": 0.6})
	barred := petriTrace(t, rules, map[string]float64{"<a>": 1, "温度": 0.4})
	for i, c := range []struct {
		figure     *Figure
		has, lacks []string
	}{
		{PetriNet(fired.Net()), []string{"&lt;a&gt;", "温度", ">0.25<", "μ 0.8", "λ 0.5", ">t2<"}, []string{"<a>", highlight}},
		{PetriMarking(fired), []string{">0.56<", highlight}, nil},
		{PetriSequence(barred).Panel(1), []string{">0.4<"}, []string{">0.56<", highlight}},
		{PetriSequence(fired).Panel(0), []string{"Initial marking"}, []string{">0.56<", highlight}},
		{PetriSequence(fired), []string{"Step 2", highlight}, []string{"Step 3"}},
		{PetriRules(), []string{"AND rule", ">w3<", "μ3, λ3"}, []string{"0.333"}},
	} {
		svg, err := c.figure.SVG()
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range c.has {
			if !strings.Contains(string(svg), part) {
				t.Errorf("figure %d lacks %q", i, part)
			}
		}
		for _, part := range c.lacks {
			if strings.Contains(string(svg), part) {
				t.Errorf("figure %d has %q", i, part)
			}
		}
	}
}

func TestPetriFiguresRefuseWhatTheyCannotDraw(t *testing.T) {
	large, err := petri.Random(1000, 1)
	if err != nil {
		t.Fatal(err)
	}
	for i, f := range []*Figure{PetriNet(nil), PetriMarking(nil), PetriSequence(new(petri.Trace)), PetriNet(large)} {
		if f.Err() == nil {
			t.Errorf("figure %d has no error", i)
		}
	}
}

func TestPetriLayoutRunsRightwardsWithoutOverlap(t *testing.T) {
	for seed := range 20 {
		net, err := petri.Random(5+2*seed, seed)
		if err != nil {
			t.Fatal(err)
		}
		layout, err := layOutPetri(net)
		if err != nil {
			t.Fatal(err)
		}
		nodes := map[*layered.Node]bool{}
		for _, bar := range layout.transitions {
			for _, route := range append(bar.in, bar.out...) {
				for i, node := range route {
					if nodes[node] = true; node.Column != route[0].Column+i {
						t.Fatalf("seed %d: an arc skips or goes back", seed)
					}
				}
			}
		}
		for a := range nodes {
			for b := range nodes {
				if a != b && a.Column == b.Column && math.Abs(a.Y-b.Y) < (a.Height+b.Height)/2-1e-9 {
					t.Fatalf("seed %d: two nodes overlap in column %d", seed, a.Column)
				}
			}
		}
	}
}

func TestPetriNumbersKeepOffTheArcs(t *testing.T) {
	fan := petriTrace(t, "if a then w, x, y, z cf 0.125\nif b then w, z threshold 0.375", map[string]float64{"a": 1, "b": 1})
	for i, net := range []*petri.Net{petri.ExpertSystemR(), petri.NetToLearn(), fan.Net()} {
		layout, err := layOutPetri(net)
		if err != nil {
			t.Fatal(err)
		}
		picture := &petriPicture{petriLayout: layout}
		notes := picture.notes()[:len(layout.transitions)]
		for _, bar := range layout.transitions {
			for _, route := range append(bar.in, bar.out...) {
				points := picture.ends(route)
				for step := range 100 * (len(points) - 1) {
					from, to := points[step/100], points[step/100+1]
					dot := petriBox{centre: from.Add(to.Sub(from).Scale(vg.Length(step%100) / 100))}
					if at := slices.IndexFunc(notes, dot.overlaps); at >= 0 {
						t.Fatalf("net %d: an arc passes through %q", i, notes[at].words)
					}
				}
			}
		}
	}
}

func BenchmarkPetriMarking(b *testing.B) {
	trace := petriTrace(b, strings.Join(petri.ExpertSystemR().Words(), "\n"), map[string]float64{"p1": 0.9, "p2": 0.8, "p3": 0.95})
	for b.Loop() {
		if _, err := PetriMarking(trace).SVG(); err != nil {
			b.Fatal(err)
		}
	}
}
