package session_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/fnnlab/fnnlab/kernel/cell"
)

const editorState = `
// Point is a place.
type Point struct{ x, y float64; *strings.Builder }
// norm measures p.
func (p Point) norm() float64 { return math.Hypot(p.x, p.y) }
origin, 温度 := Point{}, 20.5
points := []Point{origin}`

// atCursor splits code at its "‸".
func atCursor(marked string) (code string, cursor int) {
	return strings.Replace(marked, "‸", "", 1), strings.Index(marked, "‸")
}

func TestComplete(t *testing.T) {
	n := open(t)
	n.run(editorState)
	for _, c := range []struct{ code, want, unwanted string }{
		{"ori‸", "origin", "points"},
		{"温‸", "温度", ""},
		{"strco‸", "strconv", ""},
		{"math.Sq‸", "Sqrt", "Sin"},
		{"math.sq‸", "Sqrt", ""},
		{"x := 1 + floats.‸", "Sum", ""},
		{"origin.‸", "norm", "addr"},
		{"points[0].Write‸", "WriteString", ""},
		{"fmt.Println(1, mat.NewDense(1, 1, nil).Di‸", "Dims", ""},
		{"for _, p := range points {\n\tif p.n‸", "norm", ""},
		{"func f(count int) {\n\tcou‸\n\tcounter := 1\n}", "count", "counter"},
		{"fresh := time.Now()\nfresh.Un‸\nfmt.Println(", "Unix", ""},
		{"func g() { late‸ }\nfunc later() {}", "later", ""},
		{"optimize.Settings{MajorIterations: 1, ‸}", "FuncEvaluations", "MajorIterations"},
		{"[]Point{{‸", "x", ""},
		{"!ls\n%%wri‸", "%%writefile", ""},
		{"%env A b\n%%\nori‸", "origin", ""},
		{"math := origin\nmath.‸", "norm", ""},
		{"func f(math Point) { math.‸ }", "norm", "Sqrt"},
		{"var v struct{ math Point }\nv.math.‸", "norm", "Sqrt"},
		{"import math \"strings\"\nmath.‸", "Repeat", "Sqrt"},
		{"rand.Seed(1); rand.‸", "Intn", ""},
		{"ran‸", "range", ""},
		{"import (\n\t\"fmt\"\n\t\"encoding/j‸", "encoding/json", ""},
	} {
		code, cursor := atCursor(c.code)
		var got []string
		for _, m := range n.Complete(code, cursor).Matches {
			got = append(got, m.Text)
		}
		if !slices.Contains(got, c.want) || slices.Contains(got, c.unwanted) {
			t.Errorf("%q: got %.200v, want %s and not %q", c.code, got, c.want, c.unwanted)
		}
	}
	for _, code := range []string{`"ori`, "// ori", `"math.Sq`, "// math."} {
		if got := n.Complete(code, len(code)).Matches; got != nil {
			t.Errorf("%q: got %v", code, got)
		}
	}
}

func TestInspect(t *testing.T) {
	n := open(t)
	n.run(editorState)
	for marked, want := range map[string]string{
		"origin.no‸rm()":           "func (Point).norm() float64\n\nnorm measures p.",
		"Point‸":                   "Point is a place.",
		"温度‸":                      "var 温度 float64",
		"nb.Check(1 < 2, ‸":        "func Check(holds bool, claim string) error\n\nCheck returns",
		"strings.Repeat(‸)":        "func Repeat(s string, count int) string\n\nRepeat returns",
		"strings‸":                 "package strings",
		"// f doubles.\nfunc f‸()": "f doubles.",
	} {
		if got := n.Inspect(atCursor(marked)); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q in it", marked, got, want)
		}
	}
}

func TestCompleteness(t *testing.T) {
	n := open(t)
	for code, want := range map[string]cell.Completeness{
		"": cell.Complete, "x := 1": cell.Complete, "func f() {}\nf()": cell.Complete,
		"for {": cell.Incomplete, "x := 1 +": cell.Incomplete, "s := `a": cell.Incomplete, "/* a": cell.Incomplete,
		"x := := 1": cell.Invalid, ")": cell.Invalid,
	} {
		if got := n.Completeness(code); got != want {
			t.Errorf("%q is %s, want %s", code, got, want)
		}
	}
}

// Whatever is typed, the editor help answers within the code and leaves the session as it was.
func FuzzEditor(f *testing.F) {
	for _, seed := range []string{editorState, "func (", "x.", "import \"", "a, b := f(", "type T[", "} func() {", "var x = func"} {
		f.Add(seed, len(seed))
	}
	n := open(f)
	n.run("kept := 7")
	f.Fuzz(func(t *testing.T, code string, cursor int) {
		if c := n.Complete(code, cursor); c.Start < 0 || c.Start > c.End || c.End > len(code) {
			t.Errorf("completion spans %d to %d", c.Start, c.End)
		}
		n.Inspect(code, cursor)
		n.Completeness(code)
		if got := n.run("kept"); got != "=> 7\n" {
			t.Errorf("kept is %q", got)
		}
	})
}

func TestCompletionInAwkwardPlaces(t *testing.T) {
	n := open(t)
	n.run("data := data.Hermite(5)")
	for code, want := range map[string]string{
		"data.Hermi":                 "Hermite",
		"data.Le":                    "Len",
		"%time data.Le":              "Len",
		"go func() { data.Le":        "Len",
		"defer func() { fmt.Sprintl": "Sprintln",
		"defer data.Le":              "Len",
	} {
		if got := n.Complete(code, len(code)).Matches; len(got) == 0 || got[0].Text != want {
			t.Errorf("%q completes to %v, want %s", code, got, want)
		}
	}
}
