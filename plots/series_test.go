package plots_test

import (
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fnnlab/fnnlab/plots"
)

func noise(n int, seed uint64) []float64 {
	r := rand.New(rand.NewPCG(seed, 0))
	return values(n, func(float64) float64 { return r.NormFloat64() })
}

func samePoints(got, want []point) bool {
	return slices.EqualFunc(got, want, func(a, b point) bool { return near(a.x, b.x, 0.01) && near(a.y, b.y, 0.01) })
}

func TestPointsLieWhereTheAxesSay(t *testing.T) {
	nan := math.NaN()
	for name, test := range map[string]struct {
		figure *plots.Figure
		want   [][]point
	}{
		"line":    {plots.Line([]float64{0, 4, 2}, []float64{-1, 3, 7}), [][]point{{{0, -1}, {4, 3}, {2, 7}}}},
		"nil x":   {plots.Line(nil, []float64{5, 9, 6}), [][]point{{{1, 5}, {2, 9}, {3, 6}}}},
		"steps":   {plots.Steps(nil, []float64{1, 3, 3}), [][]point{{{1, 1}, {2, 1}, {2, 3}, {3, 3}}}},
		"scatter": {plots.Scatter(nil, []float64{4, nan, 2}), [][]point{{{1, 4}, {1, 4}}, {{3, 2}, {3, 2}}}},
		"gaps": {
			plots.Line([]float64{1, 2, 3, 4, nan, 6, 7}, []float64{1, 2, nan, 3, 9, 1, 2}),
			[][]point{{{1, 1}, {2, 2}}, {{4, 3}, {4, 3}}, {{6, 1}, {7, 2}}},
		},
		"cut off": {
			plots.Line([]float64{0, 2, 4, 6}, []float64{0, 4, -4, 1e300}).YRange(-1, 1),
			[][]point{{{0, 0}, {0.5, 1}}, {{2.75, 1}, {3.25, -1}}, {{4, -1}, {4, 1}}},
		},
	} {
		p := read(t, test.figure)
		if got := p.runs(p.axes()[0], blue); !slices.EqualFunc(got, test.want, samePoints) {
			t.Errorf("%s: drew %v, want %v", name, got, test.want)
		}
	}
}

func TestSeriesAreCopied(t *testing.T) {
	y := []float64{1, 2}
	f := plots.Line(nil, y)
	y[1] = 0
	if p := read(t, f); !samePoints(p.runs(p.axes()[0], blue)[0], []point{{1, 1}, {2, 2}}) {
		t.Error("the figure changed with the caller's slice")
	}
}

func TestAnyScaleIsReadable(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 0))
	cases := [][2]float64{{0, 0}, {3, 3}, {-7e200, -7e200}, {-math.MaxFloat64, math.MaxFloat64}, {0, 5e-324}, {1, math.Nextafter(1, 2)}, {1.7e9, 1.7e9 + 0.01}, {7e-298, 7e-298 + 1e-310}}
	for range 150 {
		low := r.NormFloat64() * math.Pow(10, r.Float64()*600-300)
		cases = append(cases, [2]float64{low, low + math.Abs(low)*math.Pow(10, r.Float64()*18-16)})
	}
	for _, ends := range cases {
		t.Run(fmt.Sprint(ends), func(t *testing.T) {
			p := read(t, plots.Line(ends[:], ends[:]))
			p.wantTidy(t)
			a := p.axes()[0]
			run := p.runs(a, blue)[0]
			tolerance := max(0.002*a.yTicks[1].value-0.002*a.yTicks[0].value, 1e-15*math.Abs(ends[0]))
			if got := run[0].y; !near(got, ends[0], tolerance) && ends[1] != math.MaxFloat64 {
				t.Errorf("the first point reads %v", got)
			}
			if ends[0] > 0 {
				read(t, plots.Line(ends[:], ends[:]).LogX().LogY()).wantTidy(t)
			}
		})
	}
}

func TestLogScale(t *testing.T) {
	p := read(t, plots.Line(nil, []float64{1e-7, 1e-5, 0, 1e-3, 1e-1}).LogY())
	a := p.axes()[0]
	if got := labelsOf(a.yTicks); got != "10^−7 10^−6 10^−5 10^−4 10^−3 10^−2 10^−1" {
		t.Errorf("ticks %q", got)
	}
	for i := range a.yTicks {
		a.yTicks[i].value = math.Log10(a.yTicks[i].value)
	}
	if got := p.runs(a, blue); !slices.EqualFunc(got, [][]point{{{1, -7}, {2, -5}}, {{4, -3}, {5, -1}}}, samePoints) {
		t.Errorf("drew %v", got)
	}
	if linear := read(t, plots.Line(nil, []float64{0, 1})).axes()[0]; !near(a.top, linear.top, 6) {
		t.Errorf("log axes start at %v, linear ones at %v", a.top, linear.top)
	}
}

func TestSeriesLookDifferent(t *testing.T) {
	f := plots.New()
	for i := range 35 {
		f.Line(nil, []float64{0, float64(i)})
	}
	var looks []string
	for _, e := range read(t, f).named("path") {
		if e.attr["stroke-width"] == "1.2" {
			looks = append(looks, e.attr["stroke"]+e.attr["stroke-dasharray"])
		}
	}
	if slices.Sort(looks); len(slices.Compact(looks)) != 35 {
		t.Errorf("35 lines have the looks %q", looks)
	}
}

func TestRestylingASeries(t *testing.T) {
	p := read(t, plots.Line(nil, []float64{1, 2}).Label("old").Label("new").Color(color.NRGBA{R: 255, A: 128}).Thickness(3).Dashes(4, 1))
	styled := slices.DeleteFunc(p.named("path"), func(e *element) bool {
		return e.attr["stroke"] != "#ff0000" || e.attr["stroke-opacity"] != "0.502" || e.attr["stroke-width"] != "3" || e.attr["stroke-dasharray"] != "4 1"
	})
	if len(styled) != 2 {
		t.Errorf("%d paths have the style, want the line and its legend entry", len(styled))
	}
	if texts := p.texts(); slices.Contains(texts, "old") || !slices.Contains(texts, "new") {
		t.Errorf("texts %q", texts)
	}
}

func TestASeriesLikeAnother(t *testing.T) {
	other := rising().Line(nil, []float64{2, 1}).Label("rule 2").Color(color.NRGBA{R: 255, A: 255}).Dashes(4, 1)
	p := read(t, rising().Like(other))
	styled := slices.DeleteFunc(p.named("path"), func(e *element) bool {
		return e.attr["stroke"] != "#ff0000" || e.attr["stroke-dasharray"] != "4 1"
	})
	if len(styled) == 0 || len(p.runs(p.axes()[0], blue)) > 0 || !slices.Contains(p.texts(), "rule 2") {
		t.Errorf("the line keeps its own style, or has no legend entry: %s", p.source)
	}
}

func TestThousandPointsAreLight(t *testing.T) {
	for _, f := range []*plots.Figure{plots.Line(nil, noise(1000, 1)), plots.Scatter(noise(1000, 1), noise(1000, 2))} {
		if size := len(read(t, f).source); size > 17_000 {
			t.Errorf("%v takes %d bytes", f, size)
		}
	}
}

func TestMillionPointsKeepTheirPeaks(t *testing.T) {
	const n = 1_000_000
	y, cloud := noise(n, 1), noise(n, 2)
	y[123_456], y[876_543], cloud[123_456], cloud[876_543] = 20, -15, 3, -2
	holed := slices.Clone(y)
	for i := 1; i < n; i += 3 {
		holed[i] = math.NaN()
	}
	inOrder, scattered := []point{{123_457, 20}, {876_544, -15}}, []point{{3, 20}, {-2, -15}}
	for name, test := range map[string]struct {
		figure *plots.Figure
		peaks  []point
	}{
		"line":     {plots.Line(nil, y), inOrder},
		"gaps":     {plots.Line(nil, holed), inOrder},
		"scatter":  {plots.Scatter(cloud, y), scattered},
		"scribble": {plots.Line(cloud, y), scattered},
	} {
		p := read(t, test.figure)
		if len(p.source) > 200_000 {
			t.Errorf("%s takes %d bytes", name, len(p.source))
		}
		a := p.axes()[0]
		drawn := slices.Concat(append(p.runs(a, blue), p.ink(t, a))...)
		pointWide := a.value(point{1, 0}).x - a.value(point{}).x
		for _, peak := range test.peaks {
			if !slices.ContainsFunc(drawn, func(at point) bool { return near(at.x, peak.x, pointWide) && near(at.y, peak.y, 0.1) }) {
				t.Errorf("%s lost the peak %v", name, peak)
			}
		}
		if slices.ContainsFunc(drawn, func(at point) bool { return at.y > 20.3 || at.y < -15.3 }) {
			t.Errorf("%s overshoots its data", name)
		}
	}
}

func BenchmarkRender(b *testing.B) {
	for _, n := range []int{1000, 1_000_000} {
		x, y := noise(n, 1), noise(n, 2)
		for _, kind := range []struct {
			name   string
			figure func() *plots.Figure
		}{
			{"line", func() *plots.Figure { return plots.Line(nil, y) }},
			{"scatter", func() *plots.Figure { return plots.Scatter(x, y) }},
		} {
			for _, format := range formats {
				b.Run(fmt.Sprintf("%s/%d/%s", kind.name, n, format.name), func(b *testing.B) {
					for b.Loop() {
						content, err := format.render(kind.figure())
						if err != nil {
							b.Fatal(err)
						}
						b.ReportMetric(float64(len(content))/1000, "KB")
					}
				})
			}
		}
	}
}
