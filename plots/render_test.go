package plots_test

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/plot"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/dfnn"
	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
	"github.com/fnnlab/fnnlab/plots"
)

var formats = []struct {
	name   string
	render func(*plots.Figure) ([]byte, error)
}{{"svg", (*plots.Figure).SVG}, {"png", (*plots.Figure).PNG}, {"pdf", (*plots.Figure).PDF}}

func TestBadInputIsCarried(t *testing.T) {
	inf, one := math.Inf(1), []float64{1}
	model, samples := twoOutputs(t), data.History{{Sample: 1}}
	for want, f := range map[string]*plots.Figure{
		"x has 1 values but y has 2": plots.Line(one, []float64{1, 2}).Title("later calls").Size(0, 0),
		"Scatter: there are no":      plots.Scatter(nil, nil),
		"y[1] is +Inf":               plots.Line(nil, []float64{1, inf}),
		"x[0] is -Inf":               rising().Steps([]float64{-inf}, one),
		"every point is NaN":         plots.Line(nil, []float64{math.NaN()}),
		"no data":                    {},
		"figure is nil":              (*plots.Figure)(nil).Title("x").LogY(),
		"the plot is nil":            plots.FromPlot(nil),
		"function is nil":            plots.Function(nil, 0, 1),
		"at x = 0 is -Inf":           plots.Function(math.Log, 0, 1),
		"no value is above 0":        plots.Line(nil, []float64{0, -1}).LogY(),
		"cannot start at 0":          rising().XRange(0, 3).LogX(),
		"YRange: the range is 2 to":  rising().YRange(2, 1),
		"Size: NaN":                  rising().Size(math.NaN(), 3),
		"DPI: 0":                     rising().DPI(0),
		"more names (2) than series": rising().Label("a", "b"),
		"no series yet":              plots.New().Thickness(1),
		"Dashes: a length is 0":      rising().Dashes(0),
		"Like: the other figure":     rising().Like(plots.New()),
		"0 columns":                  plots.Panels(0, rising()),
		"no figures":                 plots.Panels(1),
		"figure 2 is nil":            plots.Panels(1, rising(), nil),
		"no points (panel 2)":        plots.Panels(1, rising(), plots.Line(nil, nil)),
		"past the limit of 200":      plots.Panels(9, slices.Repeat([]*plots.Figure{rising()}, 201)...),
		"through Panel":              plots.Panels(1, rising()).Line(nil, one),
		"index 2, want 0 to 1":       plots.Panels(1, rising(), rising()).Panel(2),
		"there is no history":        plots.RuleGrowth(),
		"history 2 is empty":         plots.RMSECurve(samples, nil),
		"history 2 counts epochs":    plots.RMSECurve(samples, data.History{{Epoch: 1}}),
		"use RMSECurve":              plots.ErrorCurve(data.History{{Epoch: 1, RMSE: 1}}),
		"+Inf at sample 7":           plots.ErrorCurve(data.History{{Sample: 7, Error: inf}}),
		"Fit: fuzzy: the model has":  plots.Fit(nil, data.Hermite(5)),
		"Memberships: fuzzy: the":    plots.Memberships((*dfnn.Net)(nil)),
		"are needed":                 plots.PredictionError(model, data.Hermite(5)),
		"no targets":                 plots.Fit(model, data.New([][]float64{{1, 2}}, nil)),
		`no input "c"; the inputs`:   plots.Memberships(model, "c"),
		"not a membership function":  plots.Memberships(model, "u"),
		"has no sets":                plots.Sets(fuzzy.Variable{}),
	} {
		if err := f.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Err is %v, want %q", err, want)
			continue
		}
		for _, format := range formats {
			if content, err := format.render(f); content != nil || err == nil || err.Error() != f.Err().Error() {
				t.Errorf("%s: %s gives the error %v", want, format.name, err)
			}
		}
		if !strings.Contains(f.String(), want) || f.Plot() == nil {
			t.Errorf("%s: described as %q, with the plot %p", want, f, f.Plot())
		}
	}
}

func TestImpossibleDrawingIsAnError(t *testing.T) {
	for want, f := range map[string]*plots.Figure{
		"no room for the data": rising().Label(strings.Repeat("long ", 200)).Size(3, 2),
		"over the limit of":    rising().Size(50, 50).DPI(600),
		"cannot be drawn":      plots.FromPlot(&plot.Plot{}),
	} {
		if _, err := f.PNG(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	labels := []string{`<script>alert("x")</script>`, "a & b ]]> &amp;", "σ, ψ, ‖x‖²", "动态模糊  神经网络"}
	p := read(t, rising().Title(labels[0]).XLabel(labels[1]).YLabel(labels[2]).Label(labels[3]).Line(nil, []float64{2, 1}).Label("bell\a\xff"))
	p.wantTexts(t, append(labels, "bell \ufffd")...)
	p.wantTidy(t)
	if len(p.named("script")) > 0 || !strings.HasSuffix(p.elements[0].attr["font-family"], "Arial,Helvetica,sans-serif") {
		t.Errorf("markup got through, or the fonts have no fallback: %s", p.source)
	}
}

func TestMissingGlyphIsNotABox(t *testing.T) {
	f := rising().Title("\U000E0FFF\U0005FFFD") // unassigned, so in no font
	for _, format := range formats {
		_, err := format.render(f)
		if refused := err != nil && strings.Contains(err.Error(), "U+E0FFF"); refused == (format.name == "svg") {
			t.Errorf("%s gives the error %v", format.name, err)
		}
	}
}

func everything() *plots.Figure {
	return plots.Panels(2,
		plots.Function(math.Sin, 0, 6).Label("sin").Function(math.Cos, 0, 6).Label("cos").Title("σ ψ ‖x‖").YLabel("Upright"),
		plots.Scatter(nil, noise(20, 1)).Scatter(nil, noise(20, 2)).Scatter(nil, noise(20, 3)),
		plots.Scatter(values(6000, math.Sqrt), values(6000, func(i float64) float64 { return i })),
		plots.Line(nil, []float64{1e-9, 1}).LogY(),
	).DPI(100)
}

func TestOutputIsRepeatable(t *testing.T) {
	shared := everything()
	var all sync.WaitGroup
	for _, format := range formats {
		want, err := format.render(everything())
		if err != nil {
			t.Fatal(err)
		}
		for range 3 {
			all.Go(func() {
				if got, _ := format.render(shared); !bytes.Equal(got, want) {
					t.Errorf("the %s differs between renderings", format.name)
				}
			})
		}
	}
	all.Wait()
	if pdf, _ := shared.PDF(); !bytes.Contains(pdf, []byte("/CreationDate (D:1970")) || !bytes.Contains(pdf, []byte("/ModDate (D:1970")) {
		t.Error("the PDF is dated")
	}
}

func TestSave(t *testing.T) {
	dir := t.TempDir()
	for name, magic := range map[string]string{"a.SVG": "<svg", "b.Png": "\x89PNG", "c.pdf": "%PDF"} {
		path := filepath.Join(dir, name)
		if err := rising().Save(path); err != nil {
			t.Fatal(err)
		}
		if plots.Line(nil, nil).Save(path) == nil {
			t.Error("a bad figure was saved")
		}
		if content, _ := os.ReadFile(path); !bytes.HasPrefix(content, []byte(magic)) {
			t.Errorf("%s holds %.20q", name, content)
		}
	}
	for _, name := range []string{"d.jpg", "svg", "missing/e.svg"} {
		if err := rising().Save(filepath.Join(dir, name)); err == nil || !strings.Contains(err.Error(), filepath.Base(name)) {
			t.Errorf("saving %s gives %v", name, err)
		}
	}
	if files, _ := os.ReadDir(dir); len(files) != 3 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestPNGIsOpaqueAndSized(t *testing.T) {
	content, err := rising().Size(3.33, 2).DPI(300).PNG()
	if err != nil {
		t.Fatal(err)
	}
	img, isRGB := decodePNG(t, content).(*image.RGBA)
	if !isRGB || !img.Opaque() || img.Rect.Size() != image.Pt(999, 600) || img.RGBAAt(998, 599) != (color.RGBA{255, 255, 255, 255}) {
		t.Fatal("the PNG is not white, opaque and 999 by 600")
	}
	if !bytes.Contains(content, []byte("pHYs\x00\x00\x2e\x23\x00\x00\x2e\x23\x01")) { // 11,811 pixels a metre
		t.Error("the PNG does not state 300 DPI")
	}
}

func run(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(err)
	}
	out, err := exec.CommandContext(t.Context(), program, args...).Output()
	if err != nil {
		t.Fatal(program, err)
	}
	return out
}

// Poppler and librsvg are independent readers of the PDF and the SVG.
func TestFormatsAgree(t *testing.T) {
	f, base := everything(), filepath.Join(t.TempDir(), "figure.")
	for _, format := range formats {
		if err := f.Save(base + format.name); err != nil {
			t.Fatal(err)
		}
	}
	content, _ := f.PNG()
	ours := decodePNG(t, content)
	t.Run("pdf", func(t *testing.T) {
		wantAlike(t, ours, decodePNG(t, run(t, "pdftoppm", "-r", "100", "-png", base+"pdf")))
		if text := run(t, "pdftotext", base+"pdf", "-"); !bytes.Contains(text, []byte("σ ψ ‖x‖")) {
			t.Errorf("the PDF's text is %q", text)
		}
	})
	t.Run("svg", func(t *testing.T) {
		wantAlike(t, ours, decodePNG(t, run(t, "rsvg-convert", "-d", "100", "-p", "100", base+"svg")))
	})
}

// wantAlike asks that where either image is dark, the other has ink within two pixels.
func wantAlike(t *testing.T, a, b image.Image) {
	t.Helper()
	darker := func(img image.Image, x, y int, limit uint32) bool {
		red, green, blue, alpha := img.At(x, y).RGBA()
		return alpha > 0 && min(red, green, blue) < limit
	}
	dark, lone := 0, 0
	for _, pair := range [][2]image.Image{{a, b}, {b, a}} {
		for y := range a.Bounds().Dy() {
			for x := range a.Bounds().Dx() {
				if !darker(pair[0], x, y, 0x6000) {
					continue
				}
				matched := false
				for i := range 25 {
					matched = matched || darker(pair[1], x+i%5-2, y+i/5-2, 0xd000)
				}
				if dark++; !matched {
					lone++
				}
			}
		}
	}
	if dark < 5000 || lone > 20 {
		t.Errorf("%d of %d dark pixels have no counterpart", lone, dark)
	}
}
