package plots

import (
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/fnnlab/fnnlab/fnnlib/petri"
	"github.com/fnnlab/fnnlab/plots/internal/layered"
)

// petriPicture is the plotter of a net. It shrinks to fit, and never grows.
type petriPicture struct {
	*petriLayout
	marks    map[string]float64 // nil for a bare net
	fired    map[int]bool
	symbolic bool
}

// marked shows the marks after step last, and highlights what fired from step first on.
func (l *petriLayout) marked(trace *petri.Trace, first, last int) *petriPicture {
	p := &petriPicture{petriLayout: l, marks: trace.MarksAfter(last), fired: map[int]bool{}}
	for _, firing := range trace.Firings() {
		p.fired[firing.Transition] = firing.Enabled && first <= firing.Step && firing.Step <= last
	}
	return p
}

func (p *petriPicture) figure() *Figure {
	f := newFigure(petriKind).XLabel("").YLabel("").XRange(0, 1).YRange(0, 1).Grid(false)
	f.plot.HideAxes()
	f.plot.Add(p)
	const titleRoom = 18
	f.size = withinPage(p.size.Add(vg.Point{X: 4 * pageBorder, Y: 2*pageBorder + titleRoom}))
	f.size.Y = max(f.size.Y, 1.5*vg.Inch)
	return f
}

// petriPen draws in the layout's coordinates.
type petriPen struct {
	draw.Canvas
	origin vg.Point
	scale  vg.Length
	style  text.Style
}

func (pen *petriPen) to(p vg.Point) vg.Point { return pen.origin.Add(p.Scale(pen.scale)) }

func (pen *petriPen) write(at vg.Point, size vg.Length, ink color.Color, words string) {
	style := pen.style
	style.Font.Size, style.Color = size*pen.scale, ink
	pen.FillText(style, pen.to(at), words)
}

func (pen *petriPen) box(centre, size vg.Point, ink color.Color) {
	half := size.Scale(0.5)
	pen.SetColor(ink)
	pen.Fill(vg.Rectangle{Min: pen.to(centre.Sub(half)), Max: pen.to(centre.Add(half))}.Path())
}

// Plot implements plot.Plotter.
func (p *petriPicture) Plot(c draw.Canvas, _ *plot.Plot) {
	pen := &petriPen{Canvas: c, scale: min(1, c.Size().X/p.size.X, c.Size().Y/p.size.Y), style: petriText(9)}
	pen.origin = c.Center().Sub(p.size.Scale(pen.scale / 2))
	for _, fired := range []bool{false, true} { // highlighted arcs lie on top
		for t, bar := range p.transitions {
			if p.fired[t] == fired {
				p.drawArcs(pen, bar, fired)
			}
		}
	}
	for _, note := range p.notes() { // on white, where arcs must pass behind
		pen.box(note.centre, note.size, color.White)
		pen.write(note.centre, noteSize, color.Gray{Y: 0x30}, note.words)
	}
	for t, bar := range p.transitions {
		p.drawBar(pen, t, bar)
	}
	for _, place := range p.places {
		p.drawPlace(pen, place)
	}
}

// ends returns an arc's points, from the rim of its first node to that of its last.
func (p *petriPicture) ends(route []*layered.Node) []vg.Point {
	first, last := route[0], route[len(route)-1]
	points := []vg.Point{p.at(first)}
	for _, waypoint := range route[1 : len(route)-1] { // level while it passes the column's nodes
		run := vg.Point{X: placeRadius + 2}
		points = append(points, p.at(waypoint).Sub(run), p.at(waypoint).Add(run))
	}
	points = append(points, p.at(last))
	rim := func(node *layered.Node, towards vg.Point) vg.Point {
		way := direction(p.at(node), towards)
		if node.Column%2 == 0 {
			return p.at(node).Add(way.Scale(placeRadius))
		}
		// Arcs spread along a bar, so that their heads stay apart.
		side := vg.Length(math.Copysign(barWidth/2.0, float64(way.X)))
		return p.at(node).Add(vg.Point{X: side, Y: way.Y * barHeight * 0.4})
	}
	end := len(points) - 1
	points[0], points[end] = rim(first, points[1]), rim(last, points[end-1])
	return points
}

func direction(from, to vg.Point) vg.Point {
	way := to.Sub(from)
	return way.Scale(1 / vg.Length(math.Hypot(float64(way.X), float64(way.Y))))
}

func (p *petriPicture) drawArcs(pen *petriPen, bar petriBar, fired bool) {
	style := draw.LineStyle{Color: color.Gray{Y: 0x70}, Width: 0.7 * pen.scale}
	if fired {
		style = draw.LineStyle{Color: palette[1], Width: 1.1 * pen.scale}
	}
	for _, routes := range [][][]*layered.Node{bar.in, bar.out} {
		for _, route := range routes {
			points := p.ends(route)
			last := len(points) - 1
			tip, way := points[last], direction(points[last-1], points[last])
			base, wing := tip.Sub(way.Scale(6)), vg.Point{X: -way.Y, Y: way.X}.Scale(2.2)
			points[last] = base
			for i := range points {
				points[i] = pen.to(points[i])
			}
			pen.StrokeLines(style, points)
			pen.FillPolygon(style.Color, []vg.Point{pen.to(tip), pen.to(base.Add(wing)), pen.to(base.Sub(wing))})
		}
	}
}

// rounded writes v to at most so many decimals.
func rounded(v float64, decimals int) string {
	unit := math.Pow10(decimals)
	return strconv.FormatFloat(math.Round(v*unit)/unit, 'f', -1, 64)
}

func (p *petriPicture) drawBar(pen *petriPen, t int, bar petriBar) {
	centre := p.at(bar.Node)
	var ink color.Color = color.Black
	if p.fired[t] {
		ink = palette[1]
	} else if p.marks != nil {
		ink = color.Gray{Y: 0xa0} // lighter, so that the two differ in greyscale too
	}
	pen.box(centre, vg.Point{X: barWidth, Y: barHeight}, ink)
	pen.write(centre.Add(vg.Point{Y: barNameRise}), 9, color.Black, "t"+strconv.Itoa(t+1))
}

func (p *petriPicture) drawPlace(pen *petriPen, place petriPlace) {
	centre, mark := p.at(place.Node), p.marks[place.name]
	var circle vg.Path
	circle.Move(pen.to(centre.Add(vg.Point{X: placeRadius})))
	circle.Arc(pen.to(centre), placeRadius*pen.scale, 0, 2*math.Pi)
	circle.Close()
	tint := func(full uint8) uint8 { return 0xff - uint8(mark*float64(0xff-full)) }
	pen.SetColor(color.NRGBA{tint(skyBlue.R), tint(skyBlue.G), tint(skyBlue.B), 0xff})
	pen.Fill(circle)
	pen.SetLineStyle(draw.LineStyle{Color: color.Black, Width: pen.scale})
	pen.Stroke(circle)
	if p.marks != nil {
		pen.write(centre, 7.5, color.Black, rounded(mark, 4))
	}
	pen.write(centre.Add(vg.Point{Y: placeRadius + 2 + pen.style.Height(place.label)/2}), 9, color.Black, place.label)
}
