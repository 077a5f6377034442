package canvas

import (
	"fmt"
	"image"
	"math"
	"slices"

	"git.sr.ht/~sbinet/gg"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"github.com/fnnlab/fnnlab/plots/internal/typeset"
)

const maxPixels = 100e6

// PNG rasterises the drawing.
func (d *Drawing) PNG(dpi float64) ([]byte, error) {
	width, height := math.Round(d.size.X.Dots(dpi)), math.Round(d.size.Y.Dots(dpi))
	if width*height > maxPixels {
		return nil, fmt.Errorf("a PNG of %.0f by %.0f pixels is over the limit of %g million: lower Size or DPI", width, height, maxPixels/1e6)
	}
	img := image.NewRGBA(image.Rect(0, 0, int(width), int(height)))
	toPixels := scaling(width/d.size.X.Points(), height/d.size.Y.Points()).times(d.fromTop())
	r := rasteriser{gg.NewContextForRGBA(img), img, toPixels}
	r.SetLineCapButt()
	marks := d.marks
	if len(marks) > 0 && d.coveredBy(marks[0]) { // copying is far quicker than rasterising
		draw.Draw(img, img.Rect, image.NewUniform(marks[0].color), image.Point{}, draw.Src)
		marks = marks[1:]
	}
	for _, m := range marks {
		if err := r.mark(m); err != nil {
			return nil, err
		}
	}
	return encodePNG(img, dpi)
}

// coveredBy reports whether a mark fills the whole page.
func (d *Drawing) coveredBy(m mark) bool {
	return m.kind == filled && slices.Equal(m.path, segments(vg.Rectangle{Max: d.size}.Path(), scaling(1, 1)))
}

type rasteriser struct {
	*gg.Context
	img      *image.RGBA
	toPixels matrix
}

func (r rasteriser) mark(m mark) error {
	r.SetColor(m.color)
	switch m.kind {
	case stroked:
		r.stroke(m)
	case filled:
		r.fill(m.path)
	case dot:
		r.fill(m.disc())
	case picture:
		var sampler draw.Transformer = draw.ApproxBiLinear
		if m.blocky() {
			sampler = draw.NearestNeighbor
		}
		bounds := m.image.Bounds()
		fromCorner := translation(vg.Point{X: vg.Length(-bounds.Min.X), Y: vg.Length(-bounds.Min.Y)})
		sampler.Transform(r.img, f64.Aff3(r.toPixels.times(m.pixelsToPage()).times(fromCorner)), m.image, bounds, draw.Over, nil)
	case lettering:
		return m.eachGlyph(func(face font.Face, char rune, origin vg.Point) error {
			outline, err := typeset.Outline(face, char, origin)
			r.fill(segments(outline, m.place))
			return err
		})
	}
	return nil
}

func (r rasteriser) fill(path []segment) {
	trace(r, path, r.toPixels)
	r.Fill()
}

// stroke draws a long line in overlapping pieces, since the rasteriser's time
// is quadratic in the number of times that a path crosses one row of pixels.
func (r rasteriser) stroke(m mark) {
	const piece = 16
	scale := r.toPixels.scale()
	dashes := make([]float64, len(m.dashes))
	for i, length := range m.dashes {
		dashes[i] = float64(length * scale)
	}
	r.SetDash(dashes...)
	r.SetLineWidth(float64(m.width * scale))
	step := len(m.path)
	if isPolyline(m.path) && m.color.A == math.MaxUint8 {
		step = piece
	}
	travelled := m.dashOffset.Points()
	for rest := m.path; ; rest = rest[step:] {
		r.SetDashOffset(travelled * float64(scale))
		trace(r, rest[:min(step+2, len(rest))], r.toPixels)
		r.Stroke()
		if len(rest) <= step+2 {
			return
		}
		for i := range step {
			leg := rest[i+1].to.Sub(rest[i].to)
			travelled += math.Hypot(leg.X.Points(), leg.Y.Points())
		}
	}
}
