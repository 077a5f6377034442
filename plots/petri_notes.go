package plots

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"
)

// petriBox is an upright rectangle, with the numbers that it holds, if any.
type petriBox struct {
	centre, size vg.Point
	words        string
}

func (b petriBox) overlaps(other petriBox) bool {
	gap, reach := b.centre.Sub(other.centre), b.size.Add(other.size).Scale(0.5)
	return max(gap.X, -gap.X) < reach.X && max(gap.Y, -gap.Y) < reach.Y
}

// touches reports whether a line, with its width or its arrowhead, reaches into the box.
func (b petriBox) touches(line [2]vg.Point) bool {
	const clearance = 1.5
	b.size = b.size.Add(vg.Point{X: 2 * clearance, Y: 2 * clearance})
	way, from := line[1].Sub(line[0]), b.centre.Sub(line[0])
	extent := vg.Point{X: max(way.X, -way.X), Y: max(way.Y, -way.Y)}
	aside := way.X*from.Y - way.Y*from.X
	return b.overlaps(petriBox{centre: line[0].Add(way.Scale(0.5)), size: extent}) &&
		2*max(aside, -aside) < extent.X*b.size.Y+extent.Y*b.size.X
}

// petriClutter is what the notes should keep clear of, by the columns that it spans.
type petriClutter struct {
	*petriLayout
	lines map[int][][2]vg.Point
	boxes map[int][]petriBox
}

// columns returns those in which the stretch from left to right lies.
func (c petriClutter) columns(left, right vg.Length) (first, last int) {
	return int(math.Floor(float64((left - c.margin) / columnWidth))), int(math.Floor(float64((right - c.margin) / columnWidth)))
}

func (c petriClutter) addBox(b petriBox) {
	first, last := c.columns(b.centre.X-b.size.X/2, b.centre.X+b.size.X/2)
	for column := first; column <= last; column++ {
		c.boxes[column] = append(c.boxes[column], b)
	}
}

func (p *petriPicture) clutter() petriClutter {
	c, name := petriClutter{p.petriLayout, map[int][][2]vg.Point{}, map[int][]petriBox{}}, petriText(9)
	for t, bar := range p.transitions {
		c.addBox(petriBox{centre: p.at(bar.Node), size: vg.Point{X: barWidth, Y: barHeight}})
		c.addBox(petriBox{centre: p.at(bar.Node).Add(vg.Point{Y: barNameRise}), size: vg.Point{X: name.Width("t" + strconv.Itoa(t+1)), Y: 9}})
		for _, route := range slices.Concat(bar.in, bar.out) {
			points := p.ends(route)
			for i, to := range points[1:] {
				first, last := c.columns(points[i].X, to.X)
				for column := first; column <= last; column++ {
					c.lines[column] = append(c.lines[column], [2]vg.Point{points[i], to})
				}
			}
		}
	}
	for _, place := range p.places {
		label := vg.Point{X: name.Width(place.label), Y: name.Height(place.label)}
		c.addBox(petriBox{centre: p.at(place.Node), size: vg.Point{X: 2 * placeRadius, Y: 2 * placeRadius}})
		c.addBox(petriBox{centre: p.at(place.Node).Add(vg.Point{Y: placeRadius + 2 + label.Y/2}), size: label})
	}
	return c
}

// hidden weighs what a note would hide. An arc can still be followed behind it.
func (c petriClutter) hidden(note petriBox) (weight int) {
	const ofBox = 10
	if note.centre.Y < note.size.Y/2 || note.centre.Y+note.size.Y/2 > c.size.Y {
		weight += ofBox // off the page
	}
	first, last := c.columns(note.centre.X-note.size.X/2, note.centre.X+note.size.X/2)
	for column := first; column <= last; column++ {
		for _, line := range c.lines[column] {
			if note.touches(line) {
				weight++
			}
		}
		for _, box := range c.boxes[column] {
			if note.overlaps(box) {
				weight += ofBox
			}
		}
	}
	return weight
}

// settle adds and returns the first of the choices that hides least.
func (c petriClutter) settle(choices []petriBox) petriBox {
	best, least := choices[0], math.MaxInt
	for _, choice := range choices {
		if weight := c.hidden(choice); weight < least {
			best, least = choice, weight
		}
	}
	c.addBox(best)
	return best
}

func petriNote(words string) petriBox {
	style := petriText(noteSize)
	return petriBox{size: vg.Point{X: style.Width(words) + 2, Y: style.Height(words)}, words: words}
}

// notes places each transition's μ and λ, and then the weights on their arcs.
func (p *petriPicture) notes() (notes []petriBox) {
	clutter := p.clutter()
	for t, bar := range p.transitions {
		confidence, threshold, comma := "μ "+rounded(bar.Confidence, 3), "λ "+rounded(bar.Threshold, 3), "  "
		if number := strconv.Itoa(t + 1); p.symbolic {
			confidence, threshold, comma = "μ"+number, "λ"+number, ", "
		}
		var choices []petriBox
		for _, rise := range []vg.Length{-barHeight/2 - 3, barNameRise + 5} { // under the bar, or over its name
			for _, note := range []petriBox{petriNote(confidence + comma + threshold), petriNote(confidence + "\n" + threshold)} {
				for _, side := range []vg.Length{0, -1, 1} {
					away := vg.Point{X: side * (note.size.X - barWidth) / 2, Y: vg.Length(math.Copysign(float64(note.size.Y/2), float64(rise)))}
					note.centre = p.at(bar.Node).Add(vg.Point{Y: rise}).Add(away)
					choices = append(choices, note)
				}
			}
		}
		notes = append(notes, clutter.settle(choices))
	}
	for _, bar := range p.transitions {
		for i, route := range bar.in {
			weight := rounded(bar.Inputs[i].Weight, 3)
			if len(bar.in) == 1 && weight == "1" {
				continue
			}
			if p.symbolic {
				weight = "w" + strconv.Itoa(i+1)
			}
			var choices []petriBox
			note, points := petriNote(weight), p.ends(route)
			from, to := points[len(points)-2], points[len(points)-1]
			for _, share := range []vg.Length{0.3, 0.4, 0.2, 0.5, 0.6, 0.15, 0.7} {
				note.centre = from.Add(to.Sub(from).Scale(share))
				choices = append(choices, note)
			}
			notes = append(notes, clutter.settle(choices))
		}
	}
	return notes
}
