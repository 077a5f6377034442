package data

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/fnnlab/fnnlab/internal/sharedtest"
)

const messy = `id,day,site,label,fixed,x,y
1,2024-01-01,North,a,7,1,10
2,2024-01-02,south,b,7,2,20
3,2024-01-03,North,c,7,?,30
4,2024-01-04,South,d,7,4,40
5,2024-01-05,North,e,7,5,50
6,2024-01-06,South,f,7,6,
7,2024-01-07,North,g,7,7,70
`

func TestPrepareSaysWhatItLeavesOut(t *testing.T) {
	p := mustPrepare(t, messy, Task{})
	if want := [][]float64{{0, 1}, {1, 2}, {1, 4}, {0, 5}, {0, 7}}; !reflect.DeepEqual(p.Set.X, want) || !slices.Equal(p.Set.Inputs, []string{"site=South", "x"}) {
		t.Errorf("got %v", p)
	}
	for _, want := range []string{`"id"`, `"day"`, `"site"`, `"label"`, `"fixed"`, "2 of 7 rows", "line 4", "line 7"} {
		if !strings.Contains(strings.Join(p.Notes, "\n"), want) {
			t.Errorf("the notes do not mention %s: %q", want, p.Notes)
		}
	}
}

func TestRecipeFindsColumns(t *testing.T) {
	recipe := mustPrepare(t, messy, Task{}).Recipe
	for text, want := range map[string][][]float64{
		"X,extra,Site\n3,0,SOUTH\n?,0,North\n4,0,West\n": {{1, 3}, nil, nil},
		"South,3\n":                    {{1, 3}},
		"1,2024-02-01,North,z,7,3,0\n": {{0, 3}},
		"1,2024-02-01,North,z,7,3\n":   {{0, 3}},
		"South,3,4\n":                  nil,
		"site,z\nSouth,3\n":            nil,
	} {
		frame, err := ReadText(text)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := recipe.Inputs(frame); !reflect.DeepEqual(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestLagsAgreeWithEmbed(t *testing.T) {
	series, text := MackeyGlass(80), "t,x\n"
	for i, v := range series.Values {
		text += fmt.Sprintln(i, ",", v)
	}
	p := mustPrepare(t, text, Task{Lags: []int{0, 6, 12}, Horizon: 3})
	want := series.Embed([]int{0, 6, 12}, 3)
	if !reflect.DeepEqual(p.Set, want) {
		t.Errorf("got\n%v\nwant\n%v", p.Set, want)
	}
	if inferred := InferRecipe(want.Names()); !slices.Equal(inferred.Features, p.Recipe.Features) || inferred.Horizon != 3 {
		t.Errorf("the names imply %+v", inferred)
	}
}

func TestAGapDoesNotShiftASeries(t *testing.T) {
	p := mustPrepare(t, "x\n1\n2\n3\n?\n5\n6\n7\n", Task{Lags: []int{0, 1}})
	if !reflect.DeepEqual(p.Set.X, [][]float64{{2, 1}, {6, 5}}) || !slices.Equal(p.Set.Time, []int{2, 6}) {
		t.Errorf("got %v", p)
	}
}

func TestBadTasks(t *testing.T) {
	for _, c := range []struct {
		text string
		task Task
		want string
	}{
		{messy, Task{Targets: []string{"z"}}, `no column "z"`},
		{messy, Task{Targets: []string{"site"}}, "holds text"},
		{messy, Task{Inputs: []string{"y"}}, "both"},
		{messy, Task{Horizon: 2}, "needs lags"},
		{messy, Task{Lags: []int{9}}, "too few"},
		{messy, Task{Lags: []int{-1}}, "lag is -1"},
		{messy, Task{Lags: []int{1, 1}}, "twice"},
		{"x\n1\n2\n", Task{}, "--lags"},
		{"year,x\n2003,1\n2002,5\n2001,2\n", Task{Lags: []int{0}}, "oldest first"},
		{"when,x\n01/02/2024,1\n31/01/2024,5\n30/01/2024,2\n", Task{Lags: []int{0}}, "oldest first"},
	} {
		frame, _ := ReadText(c.text)
		if _, err := frame.Prepare(c.task); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.task, err, c.want)
		}
	}
}

func TestASeriesIsNotPredictedBackwards(t *testing.T) {
	frame, _ := ReadText("when,x\n2024-03,1\n2024-02,5\n2024-01,2\n")
	if _, err := InferRecipe([]string{"x(t)"}, []string{"x(t+1)"}).Inputs(frame); err == nil || !strings.Contains(err.Error(), "oldest first") {
		t.Errorf("got %v", err)
	}
}

func TestForecastFeedsBack(t *testing.T) {
	frame, _ := ReadText("u,x\n4,1\n9,1\n5,2\n7,3\n")
	sum := func(x []float64) ([]float64, error) { return []float64{x[0] + x[1]}, nil }
	for _, c := range []struct {
		task Task
		want [][]float64
	}{
		{Task{Inputs: []string{"x"}, Lags: []int{0, 1}}, [][]float64{{5}, {8}, {13}, {21}}}, // Fibonacci
		{Task{Inputs: []string{"x"}, Lags: []int{0, 1}, Horizon: 2}, [][]float64{{3}, {5}, {6}, {8}}},
		{Task{Lags: []int{0}}, nil}, // u is not known past the end
	} {
		p, err := frame.Prepare(c.task)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := p.Recipe.Forecast(frame, 4, sum); !reflect.DeepEqual(got, c.want) || (err == nil) != (c.want != nil) {
			t.Errorf("%+v: got %v, %v", c.task, got, err)
		}
	}
}

// The expected errors are those of scikit-learn's LinearRegression.
func TestLinearBaseline(t *testing.T) {
	for table, want := range map[string]float64{"gas-furnace": 0.7151, "sunspots": 17.21, "auto-mpg": 3.620} {
		read := func(part string) Set {
			frame, err := ReadFile(sharedtest.Path(t, "data/tables/"+table+part))
			if err != nil {
				t.Fatal(err)
			}
			p, _ := frame.Prepare(Task{})
			return p.Set
		}
		if got, err := LinearBaseline(read(".train.csv"), read(".test.csv")); err != nil || math.Abs(got.RMSE/want-1) > 5e-4 {
			t.Errorf("%s: got %v, %v; want %v", table, got.RMSE, err, want)
		}
	}
}

func TestPersistenceBaseline(t *testing.T) {
	ramp := NewSeries("x", []float64{0, 2, 4, 6, 8, 10, 12})
	if got, err := PersistenceBaseline(ramp.Embed([]int{2, 0}, 3)); err != nil || math.Abs(got.RMSE-6) > 1e-12 {
		t.Errorf("got %v, %v; want 6", got.RMSE, err)
	}
	if _, err := PersistenceBaseline(Hermite(5)); err == nil {
		t.Error("a table that is no series has a persistence error")
	}
}

func TestHoldOut(t *testing.T) {
	if _, test := MackeyGlass(11).Embed([]int{0}, 1).HoldOut(0.2, 1); !slices.Equal(test.Time, []int{9, 10}) {
		t.Errorf("a series is tested at %v", test.Time)
	}
	train, test := Sample(math.Sin, 1, 10, 10).HoldOut(0.3, 1)
	seen, held := slices.Concat(train.X...), slices.Concat(test.X...)
	if len(held) != 3 || !slices.IsSorted(seen) || len(slices.Compact(slices.Sorted(slices.Values(append(seen, held...))))) != 10 {
		t.Errorf("got %v and %v", seen, held)
	}
}

func TestHoldOutKeepsCopiesTogether(t *testing.T) {
	once := Sample(math.Sin, 1, 50, 50)
	for seed := range 10 {
		train, test := New(slices.Repeat(once.X, 3), slices.Repeat(once.Y, 3)).HoldOut(0.21, seed)
		seen := slices.Concat(train.X...)
		if test.Len() != 33 || train.Len() != 117 || slices.ContainsFunc(test.X, func(x []float64) bool { return slices.Contains(seen, x[0]) }) {
			t.Errorf("seed %d: got %v and %v", seed, train.X, test.X)
		}
	}
	if train, test := New(slices.Repeat(once.X[:1], 4), nil).HoldOut(0.25, 1); train.Len() != 3 || test.Len() != 1 {
		t.Errorf("one row four times gives %v and %v", train, test)
	}
}

func ExampleFrame_Prepare() {
	frame, _ := ReadText("Boiler test\ndate;flow;power\n2024-01-01;1,5;20\n2024-01-02;?;25\n2024-01-03;2,5;31,5")
	prepared, _ := frame.Prepare(Task{Targets: []string{"power"}})
	fmt.Println(strings.Join(prepared.Notes, "\n"))
	fmt.Println(prepared.Set.X, prepared.Set.Y)
	// Output:
	// passed over a line that is not data: line 1, "Boiler test"
	// left out column "date": it holds dates or times
	// left out 1 of 3 rows: column "flow" has no number once ("?" in line 4)
	// [[1.5] [2.5]] [[20] [31.5]]
}

func TestContinueNotesRowsThatComeAgain(t *testing.T) {
	recipe := mustPrepare(t, "y\n5\n1\n4\n2\n", Task{Lags: []int{0, 1}}).Recipe
	for text, again := range map[string]bool{"y\n5\n1\n4\n2\n8\n": true, "y\n2\n4\n8\n": false} {
		frame, _ := ReadText(text)
		p, err := recipe.Continue(frame)
		if err != nil || p.Set.Len() != frame.Len() || strings.Contains(strings.Join(p.Notes, ""), "line 5 ends as") != again {
			t.Errorf("%q gives %v, %v", text, p, err)
		}
	}
}

func TestRemarksBesideAndBelowASheet(t *testing.T) {
	text := "when,a,y,,\n2024-01-01,1,2,,check this\n"
	for day := 2; day <= 9; day++ {
		text += fmt.Sprintf("2024-01-0%d,%[1]d,3,,\n", day)
	}
	text += ",,,,\nSource: the lab,,,,\n"
	frame, _ := ReadText(text)
	if p := mustPrepare(t, text, Task{}); frame.Len() != 9 || !slices.Equal(p.Set.Outputs, []string{"y"}) || !slices.Equal(p.Set.Inputs, []string{"a"}) {
		t.Errorf("%d rows give %v", frame.Len(), p)
	}
}
