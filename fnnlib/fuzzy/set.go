package fuzzy

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fnnlab/fnnlab/fnnlib/internal/display"
)

// Shape says what kind of function a [Set] is, and so what its Params mean.
type Shape string

// The shapes. Each has a function of the same name that makes a set of it,
// whose arguments are the Params in order.
const (
	// ShapeGaussian is exp(-((x - centre)/width)²), with Params centre and width.
	// The width is √2 times the σ of MATLAB's gaussmf.
	ShapeGaussian          Shape = "gaussian"
	ShapeGaussian2         Shape = "gaussian2"          // gauss2mf
	ShapeBell              Shape = "bell"               // gbellmf
	ShapeTriangle          Shape = "triangle"           // trimf
	ShapeTrapezoid         Shape = "trapezoid"          // trapmf
	ShapeSigmoid           Shape = "sigmoid"            // sigmf
	ShapeSigmoidDifference Shape = "sigmoid-difference" // dsigmf
	ShapeSigmoidProduct    Shape = "sigmoid-product"    // psigmf
	ShapeSCurve            Shape = "s-curve"            // smf
	ShapeZCurve            Shape = "z-curve"            // zmf
	ShapePiCurve           Shape = "pi-curve"           // pimf
	ShapeRampUp            Shape = "ramp-up"            // linsmf
	ShapeRampDown          Shape = "ramp-down"          // linzmf
	// ShapeConstant is a Sugeno consequent with one Param, its value.
	ShapeConstant Shape = "constant"
	// ShapeLinear is a Sugeno consequent: a constant, then a slope for each input.
	ShapeLinear Shape = "linear"
)

// Set is a named fuzzy set of a variable or, for a Sugeno output, a named consequent.
type Set struct {
	Name   string    `json:"name"`
	Shape  Shape     `json:"shape"`
	Params []float64 `json:"params"`
}

func newSet(name string, shape Shape, params ...float64) Set {
	return Set{Name: name, Shape: shape, Params: params}
}

// Gaussian returns the set exp(-((x - centre)/width)²).
func Gaussian(name string, centre, width float64) Set {
	return newSet(name, ShapeGaussian, centre, width)
}

// Gaussian2 returns a set that is 1 from left to right, with half a Gaussian on each side.
func Gaussian2(name string, left, leftWidth, right, rightWidth float64) Set {
	return newSet(name, ShapeGaussian2, left, leftWidth, right, rightWidth)
}

// Bell returns the generalised bell 1/(1 + |(x - centre)/width|^(2·slope)).
// Jang and MATLAB call the centre c, the width a and the slope b.
func Bell(name string, centre, width, slope float64) Set {
	return newSet(name, ShapeBell, centre, width, slope)
}

// Triangle returns a set that rises from left to 1 at peak and falls to 0 at
// right. A foot may be at the peak, for a vertical edge.
func Triangle(name string, left, peak, right float64) Set {
	return newSet(name, ShapeTriangle, left, peak, right)
}

// Trapezoid returns a set that rises from a to b, is 1 up to c, and falls to 0 at d.
func Trapezoid(name string, a, b, c, d float64) Set {
	return newSet(name, ShapeTrapezoid, a, b, c, d)
}

// Sigmoid returns the set 1/(1 + exp(-slope·(x - centre))).
func Sigmoid(name string, centre, slope float64) Set {
	return newSet(name, ShapeSigmoid, centre, slope)
}

// SigmoidDifference returns the absolute difference of two sigmoids.
func SigmoidDifference(name string, centre1, slope1, centre2, slope2 float64) Set {
	return newSet(name, ShapeSigmoidDifference, centre1, slope1, centre2, slope2)
}

// SigmoidProduct returns the product of two sigmoids.
func SigmoidProduct(name string, centre1, slope1, centre2, slope2 float64) Set {
	return newSet(name, ShapeSigmoidProduct, centre1, slope1, centre2, slope2)
}

// SCurve returns a set that rises from 0 at from to 1 at to, along two parabolas.
func SCurve(name string, from, to float64) Set { return newSet(name, ShapeSCurve, from, to) }

// ZCurve returns a set that falls from 1 at from to 0 at to, along two parabolas.
func ZCurve(name string, from, to float64) Set { return newSet(name, ShapeZCurve, from, to) }

// PiCurve returns an S curve from a to b times a Z curve from c to d.
func PiCurve(name string, a, b, c, d float64) Set { return newSet(name, ShapePiCurve, a, b, c, d) }

// RampUp returns a set that rises in a line from 0 at from to 1 at to, and stays there.
func RampUp(name string, from, to float64) Set { return newSet(name, ShapeRampUp, from, to) }

// RampDown returns a set that is 1 up to from, and falls in a line to 0 at to.
func RampDown(name string, from, to float64) Set { return newSet(name, ShapeRampDown, from, to) }

// Constant returns a consequent that ignores the inputs.
func Constant(name string, value float64) Set { return newSet(name, ShapeConstant, value) }

// Linear returns the consequent constant + slopes·x.
func Linear(name string, constant float64, slopes ...float64) Set {
	return newSet(name, ShapeLinear, slices.Concat([]float64{constant}, slopes)...)
}

// Triangles returns a variable with a triangle for each name. The peaks are
// evenly spaced from low to high, and each triangle ends at its neighbours' peaks.
func Triangles(variable string, low, high float64, names ...string) Variable {
	return partition(variable, low, high, names, Triangle)
}

// Gaussians returns a variable with a Gaussian for each name. The centres are
// evenly spaced from low to high, and each width is half their spacing.
func Gaussians(variable string, low, high float64, names ...string) Variable {
	return partition(variable, low, high, names, func(name string, left, centre, right float64) Set {
		return Gaussian(name, centre, (right-left)/4)
	})
}

func partition(variable string, low, high float64, names []string, set func(name string, left, centre, right float64) Set) Variable {
	v := Variable{Name: variable, Min: low, Max: high}
	if len(names) == 1 {
		v.Sets = []Set{set(names[0], low-(high-low)/2, (low+high)/2, high+(high-low)/2)}
		return v
	}
	at := func(i int) float64 { return low + float64(i)*(high-low)/float64(len(names)-1) }
	for i, name := range names {
		v.Sets = append(v.Sets, set(name, at(i-1), at(i), at(i+1)))
	}
	return v
}

// Degree returns how far x belongs to the set, from 0 to 1. It is NaN for a
// consequent, and for a set that [New] would refuse.
func (s Set) Degree(x float64) float64 {
	f, err := s.form()
	if err != nil || math.IsNaN(x) {
		return math.NaN()
	}
	return f.degree(s.Params, x)
}

// String returns the name, shape and parameters, as "warm: triangle(15, 20, 25)".
func (s Set) String() string {
	return fmt.Sprintf("%s: %s(%s)", s.Name, s.Shape, strings.Join(display.Numbers(s.Params), ", "))
}

func (s Set) isConsequent() bool { return s.Shape == ShapeConstant || s.Shape == ShapeLinear }

// form returns the formula of a valid membership function.
func (s Set) form() (*form, error) {
	f, ok := forms[s.Shape]
	if !ok {
		return nil, fmt.Errorf("the shape must be a membership function such as %s, not %q", ShapeGaussian, s.Shape)
	}
	if err := s.checkParams(len(f.fromFIS)); err != nil {
		return nil, err
	}
	for _, i := range f.widths {
		if width := s.Params[i]; width <= 0 {
			return nil, fmt.Errorf("the width is %v, want more than 0", width)
		} else if math.IsInf(1/width, 0) {
			return nil, fmt.Errorf("the width is %v, too small for float64 arithmetic", width)
		}
	}
	for _, i := range f.edges {
		if from, to := s.Params[i], s.Params[i+1]; from > to || math.IsInf(to-from, 0) {
			return nil, fmt.Errorf("an edge runs from %v to %v, want the corners from left to right", from, to)
		}
	}
	return f, nil
}

func (s Set) checkMembership() error {
	_, err := s.form()
	return err
}

func (s Set) checkConsequent(inputs int) error {
	switch s.Shape {
	case ShapeConstant:
		return s.checkParams(1)
	case ShapeLinear:
		return s.checkParams(1 + inputs)
	default:
		return fmt.Errorf("a Sugeno output's set must be %s or %s, not %q", ShapeConstant, ShapeLinear, s.Shape)
	}
}

func (s Set) checkParams(want int) error {
	if len(s.Params) != want {
		return fmt.Errorf("the %s shape needs %d parameters here, got %d", s.Shape, want, len(s.Params))
	}
	for i, v := range s.Params {
		if !finite(v) {
			return fmt.Errorf("parameter %d is %v", i+1, v)
		}
	}
	return nil
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
