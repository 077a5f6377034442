package fnn

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
)

// column relates a variable to the numbers that the layers work in: (v - origin)/unit.
type column struct {
	min, max     float64
	origin, unit float64
	constant     bool
}

func (c column) scale(v float64) float64 { return (v - c.origin) / c.unit }

// frame is all that a model takes from its data besides the rules: names and units.
type frame struct {
	name                    string
	inputNames, outputNames []string
	inputs, outputs         []column
}

// ownFrame leaves a system's variables in their own units.
func ownFrame(d fuzzy.Definition) frame {
	columns := func(variables []fuzzy.Variable) (names []string, columns []column) {
		for _, v := range variables {
			names, columns = append(names, v.Name), append(columns, column{min: v.Min, max: v.Max, unit: 1})
		}
		return names, columns
	}
	f := frame{name: d.Name}
	f.inputNames, f.inputs = columns(d.Inputs)
	f.outputNames, f.outputs = columns(d.Outputs)
	return f
}

// scaling is a way to choose a column's origin and unit.
type scaling int

const (
	byRange     scaling = iota // from -1 to 1, the lecture's universe
	byDeviation                // mean 0 and standard deviation 1
)

// rows are samples in a frame's units.
type rows struct{ x, y [][]float64 }

func (r rows) pick(indices []int) rows {
	picked := rows{make([][]float64, len(indices)), make([][]float64, len(indices))}
	for at, i := range indices {
		picked.x[at], picked.y[at] = r.x[i], r.y[i]
	}
	return picked
}

// rounded drops a scaled value's last bits, which depend on its column's units. A long search would magnify them.
func rounded(v float64) float64 {
	const grid = 1 << 30
	return math.Round(v*grid) / grid
}

func (r rows) round() {
	for at := range r.x {
		for _, row := range [...][]float64{r.x[at], r.y[at]} {
			for i, v := range row {
				row[i] = rounded(v)
			}
		}
	}
}

// measure checks a set and scales it. Outputs are always scaled by deviation.
func measure(name string, set data.Set, inputs scaling) (frame, rows, error) {
	if err := set.Err(); err != nil {
		return frame{}, rows{}, err
	}
	if len(set.Y) == 0 {
		return frame{}, rows{}, errors.New("fnn: the set has no targets")
	}
	f, r := frame{name: name}, rows{}
	f.inputNames, f.outputNames = set.Names()
	if len(f.inputNames) > InputLimit || len(f.outputNames) > OutputLimit {
		return f, r, fmt.Errorf("fnn: %d inputs and %d outputs are past the limit of %d and %d; is each row one sample?",
			len(f.inputNames), len(f.outputNames), InputLimit, OutputLimit)
	}
	var inputErr, outputErr error
	f.inputs, r.x, inputErr = scaleColumns(set.X, f.inputNames, inputs)
	f.outputs, r.y, outputErr = scaleColumns(set.Y, f.outputNames, byDeviation)
	return f, r, errors.Join(inputErr, outputErr)
}

func scaleColumns(raw [][]float64, names []string, how scaling) ([]column, [][]float64, error) {
	const (
		rounding = 1e-14
		largest  = 1e100 // a slope, one unit over another, must fit a float64
	)
	columns, scaled, values := make([]column, len(names)), data.NewRows(len(raw), len(names)), make([]float64, len(raw))
	for i, name := range names {
		for r, row := range raw {
			values[r] = row[i]
		}
		c := column{min: slices.Min(values), max: slices.Max(values)}
		size := max(-c.min, c.max)
		if size > largest || size > 0 && size < 1/largest {
			return nil, nil, fmt.Errorf("fnn: the values of %q reach %g, outside the limits of %g and %g; change its units",
				name, size, 1/largest, largest)
		}
		c.origin, c.unit = (c.min+c.max)/2, (c.max-c.min)/2
		switch {
		case c.unit <= rounding*size:
			c.unit, c.constant = 1, true
			if size > 0 {
				c.unit = size
			}
		case how == byDeviation:
			c.origin, c.unit = meanAndDeviation(values)
		}
		if columns[i] = c; !c.constant {
			for r, v := range values {
				scaled[r][i] = c.scale(v)
			}
		}
	}
	return columns, scaled, nil
}

// varying lists the inputs that are not constant.
func (f frame) varying() []int {
	var list []int
	for i, c := range f.inputs {
		if !c.constant {
			list = append(list, i)
		}
	}
	return list
}

// rmse pools the outputs' scaled sums of squares in their own units, as [data.Compare] does.
func (f frame) rmse(squares []float64, rows int) float64 {
	total := 0.0
	for k, c := range f.outputs {
		total += squares[k] * c.unit * c.unit
	}
	return math.Sqrt(total / float64(rows*len(squares)))
}

// squares returns each output's sum of squared errors.
func (l *layers) squares(r rows) []float64 {
	p, sums := l.newPass(), make([]float64, l.outputs)
	for i, x := range r.x {
		l.forward(p, x)
		addSquares(sums, p.y, r.y[i])
	}
	return sums
}

// misses returns the squared error on each row.
func (l *layers) misses(r rows) []float64 {
	p, misses := l.newPass(), make([]float64, len(r.x))
	for i, x := range r.x {
		l.forward(p, x)
		misses[i] = squareDistance(p.y, r.y[i])
	}
	return misses
}

func addSquares(sums, y, target []float64) {
	for k, v := range y {
		sums[k] += (v - target[k]) * (v - target[k])
	}
}

// meanSquare is the mean squared error over all rows and outputs.
func meanSquare(squares []float64, rows int) float64 {
	return sum(squares) / float64(rows*len(squares))
}
