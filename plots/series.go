package plots

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Line joins the points (x[i], y[i]) in order. A nil x counts from 1, and a
// NaN leaves a gap. The values are copied.
func Line(x, y []float64) *Figure { return newFigure("line plot").Line(x, y) }

// Scatter marks the points (x[i], y[i]). A nil x counts from 1, and a point
// with a NaN is left out. The values are copied.
func Scatter(x, y []float64) *Figure { return newFigure("scatter plot").Scatter(x, y) }

// Steps is [Line] for a quantity that holds each value until the next x.
func Steps(x, y []float64) *Figure { return newFigure("step plot").Steps(x, y) }

// Function draws fn at 1,001 evenly spaced points from low to high.
func Function(fn func(x float64) float64, low, high float64) *Figure {
	return newFigure("function plot").Function(fn, low, high)
}

// Line adds a line, as [Line] draws it.
func (f *Figure) Line(x, y []float64) *Figure { return f.add("Line", joined, x, y) }

// Scatter adds points, as [Scatter] draws them.
func (f *Figure) Scatter(x, y []float64) *Figure { return f.add("Scatter", marked, x, y) }

// Steps adds a stepped line, as [Steps] draws it.
func (f *Figure) Steps(x, y []float64) *Figure { return f.add("Steps", stepped, x, y) }

// Function adds a curve, as [Function] draws it.
func (f *Figure) Function(fn func(x float64) float64, low, high float64) *Figure {
	if fn == nil {
		return f.ready().fail("Function: the function is nil")
	}
	if err := checkRange(low, high); err != nil {
		return f.ready().fail("Function: %w", err)
	}
	x := evenly(low, high, curvePoints)
	y := make([]float64, len(x))
	for i := range x {
		if y[i] = fn(x[i]); math.IsInf(y[i], 0) {
			return f.ready().fail("Function: the value at x = %v is %v; return NaN there to leave a gap", x[i], y[i])
		}
	}
	return f.add("Function", joined, x, y)
}

const curvePoints = 1001

// evenly does not subtract the ends, whose difference may overflow.
func evenly(low, high float64, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		t := float64(i) / float64(n-1)
		x[i] = min(max(low*(1-t)+high*t, low), high)
	}
	return x
}

func counting(n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = float64(i + 1)
	}
	return x
}

type form int

const (
	joined form = iota
	stepped
	marked
)

type series struct {
	form  form
	x, y  []float64
	line  draw.LineStyle
	glyph draw.GlyphStyle
	dense bool // a line drawn as a bitmap whatever its length

	label    string
	inLegend bool
}

func (f *Figure) add(caller string, shape form, x, y []float64) *Figure {
	if f = f.ready(); f.panels != nil {
		return f.fail("%s: the figure has %d panels; add to one of them through Panel", caller, len(f.panels))
	}
	if f.chalked != nil {
		return f.fail("%s: a %s has no axes to add to", caller, f.kind)
	}
	s := &series{form: shape, x: slices.Clone(x), y: slices.Clone(y)}
	if x == nil {
		s.x = counting(len(y))
	}
	xBounds, yBounds, err := s.bounds()
	if err != nil {
		return f.fail("%s: %w", caller, err)
	}
	if marker, ours := f.plot.X.Tick.Marker.(roundTicks); ours {
		marker.whole = (marker.whole || len(f.series) == 0) && allWhole(s.x)
		f.plot.X.Tick.Marker = marker
	}
	s.takeLook(f.series)
	f.series = append(f.series, s)
	f.plot.Add(s)
	f.x.padded, f.y.padded = f.x.padded || shape == marked, true
	f.x.add(&f.plot.X, xBounds)
	f.y.add(&f.plot.Y, yBounds)
	return f
}

// allWhole wants more than a single value, about which there would be no second tick.
func allWhole(values []float64) bool {
	return slices.ContainsFunc(values, func(v float64) bool { return v != values[0] }) &&
		!slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
}

func (s *series) bounds() (x, y bounds, err error) {
	x, y = noBounds(), noBounds()
	switch {
	case len(s.x) != len(s.y):
		return x, y, fmt.Errorf("x has %d values but y has %d", len(s.x), len(s.y))
	case len(s.y) == 0:
		return x, y, errors.New("there are no points")
	}
	for i := range s.x {
		switch {
		case math.IsInf(s.x[i], 0):
			return x, y, fmt.Errorf("x[%d] is %v", i, s.x[i])
		case math.IsInf(s.y[i], 0):
			return x, y, fmt.Errorf("y[%d] is %v", i, s.y[i])
		case !math.IsNaN(s.x[i]) && !math.IsNaN(s.y[i]):
			x.include(s.x[i])
			y.include(s.y[i])
		}
	}
	return x, y, nil
}

// takeLook gives s the next colour, and the next dash pattern or marker of its kind.
func (s *series) takeLook(earlier []*series) {
	alike := 0
	for _, other := range earlier {
		if (other.form == marked) == (s.form == marked) {
			alike++
		}
	}
	ink := palette[len(earlier)%len(palette)]
	s.line = draw.LineStyle{Color: ink, Width: lineWidth, Dashes: dashPatterns[alike%len(dashPatterns)]}
	s.glyph = draw.GlyphStyle{Color: ink, Radius: 2, Shape: markers[alike%len(markers)]}
	switch {
	case len(s.x) > mostMarkers:
		s.glyph.Radius, s.glyph.Shape = 0.9, draw.CircleGlyph{}
	case len(s.x) > 500:
		s.glyph.Radius = 1.4
	}
}

// Label names the series added last, in the legend: one name for the last
// series, two for the last two, and so on. An empty name has no entry.
func (f *Figure) Label(names ...string) *Figure {
	return f.eachAxes(func(axes *Figure) {
		first := len(axes.series) - len(names)
		if first < 0 {
			axes.fail("Label: more names (%d) than series (%d)", len(names), len(axes.series))
			return
		}
		for i, s := range axes.series[first:] {
			if s.label = names[i]; s.label != "" && !s.inLegend {
				axes.plot.Legend.Add(s.label, s)
				s.inLegend = true
			}
		}
	})
}

// Color sets the colour of the series added last.
func (f *Figure) Color(c color.Color) *Figure {
	if c == nil {
		return f.ready().fail("Color: the colour is nil")
	}
	return f.restyle("Color", func(s *series) { s.line.Color, s.glyph.Color = c, c })
}

// Thickness sets the line width, or the markers' diameter, of the series added last, in points.
func (f *Figure) Thickness(points float64) *Figure {
	if !(points > 0 && points <= 50) {
		return f.ready().fail("Thickness: %v, want more than 0 and at most 50 points", points)
	}
	return f.restyle("Thickness", func(s *series) { s.line.Width, s.glyph.Radius = vg.Length(points), vg.Length(points/2) })
}

// Dashes sets the lengths of dash and gap, in points, of the line added last.
// With none, the line is solid.
func (f *Figure) Dashes(points ...float64) *Figure {
	var pattern []vg.Length
	for _, length := range points {
		if !(length > 0) || math.IsInf(length, 0) {
			return f.ready().fail("Dashes: a length is %v, want more than 0", length)
		}
		pattern = append(pattern, vg.Length(length))
	}
	return f.restyle("Dashes", func(s *series) { s.line.Dashes = pattern })
}

// Like gives the series added last the label, colour and dashes of the one added
// last to other, so that one thing looks the same in two panels.
func (f *Figure) Like(other *Figure) *Figure {
	if other == nil || len(other.series) == 0 {
		return f.ready().fail("Like: the other figure has no series of its own")
	}
	like := other.series[len(other.series)-1]
	return f.restyle("Like", func(s *series) {
		s.line.Color, s.line.Dashes, s.glyph.Color = like.line.Color, like.line.Dashes, like.glyph.Color
	}).Label(like.label)
}

func (f *Figure) restyle(caller string, change func(*series)) *Figure {
	return f.eachAxes(func(axes *Figure) {
		if len(axes.series) == 0 {
			axes.fail("%s: the figure has no series yet", caller)
			return
		}
		change(axes.series[len(axes.series)-1])
	})
}
