package fuzzy

import (
	"math"

	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

// form is everything that is known of one shape of membership function.
type form struct {
	degree func(p []float64, x float64) float64
	// degrees, if given, is degree for a block of rows.
	degrees func(dst, x, spare *lanes.Block, p []float64)
	// logDegree is given where a degree can underflow without being 0.
	logDegree func(p []float64, x float64) float64
	widths    []int // the parameters that must be positive
	edges     []int // the parameters that may not exceed the next one

	fis     string  // MATLAB's name
	fromFIS []int   // for each parameter, its place in MATLAB's list
	widen   float64 // a width over MATLAB's
}

var forms = map[Shape]*form{
	ShapeGaussian: {
		degree:    func(p []float64, x float64) float64 { return lanes.Gaussian(x, p[0], p[1]) },
		degrees:   func(dst, x, _ *lanes.Block, p []float64) { lanes.Gaussians(dst, x, p[0], p[1]) },
		logDegree: logGaussian, widths: []int{1},
		fis: "gaussmf", fromFIS: []int{1, 0}, widen: math.Sqrt2,
	},
	ShapeGaussian2: {
		degree:    func(p []float64, x float64) float64 { return math.Exp(logGaussian2(p, x)) },
		logDegree: logGaussian2, widths: []int{1, 3},
		fis: "gauss2mf", fromFIS: []int{1, 0, 3, 2}, widen: math.Sqrt2,
	},
	ShapeBell: {
		degrees: func(dst, x, spare *lanes.Block, p []float64) { lanes.Bells(dst, x, spare, p[0], p[1], p[2]) },
		degree:  bell, logDegree: logBell, widths: []int{1},
		fis: "gbellmf", fromFIS: []int{2, 0, 1}, widen: 1,
	},
	ShapeTriangle: {
		degree: func(p []float64, x float64) float64 {
			if x < p[1] {
				return rampUp(p, x)
			}
			return rampDown(p[1:], x)
		},
		edges: []int{0, 1}, fis: "trimf", fromFIS: []int{0, 1, 2},
	},
	ShapeTrapezoid: {
		degree: func(p []float64, x float64) float64 { return min(rampUp(p, x), rampDown(p[2:], x)) },
		edges:  []int{0, 2}, fis: "trapmf", fromFIS: []int{0, 1, 2, 3},
	},
	ShapeSigmoid: {
		degree: sigmoid, logDegree: logSigmoid, fis: "sigmf", fromFIS: []int{1, 0},
	},
	ShapeSigmoidDifference: {
		degree: func(p []float64, x float64) float64 { return math.Abs(sigmoid(p, x) - sigmoid(p[2:], x)) },
		fis:    "dsigmf", fromFIS: []int{1, 0, 3, 2},
	},
	ShapeSigmoidProduct: {
		degree:    func(p []float64, x float64) float64 { return sigmoid(p, x) * sigmoid(p[2:], x) },
		logDegree: func(p []float64, x float64) float64 { return logSigmoid(p, x) + logSigmoid(p[2:], x) },
		fis:       "psigmf", fromFIS: []int{1, 0, 3, 2},
	},
	ShapeSCurve: {degree: sCurve, fis: "smf", fromFIS: []int{0, 1}},
	ShapeZCurve: {degree: zCurve, fis: "zmf", fromFIS: []int{0, 1}},
	ShapePiCurve: {
		degree: func(p []float64, x float64) float64 { return sCurve(p, x) * zCurve(p[2:], x) },
		fis:    "pimf", fromFIS: []int{0, 1, 2, 3},
	},
	ShapeRampUp:   {degree: rampUp, edges: []int{0}, fis: "linsmf", fromFIS: []int{0, 1}},
	ShapeRampDown: {degree: rampDown, edges: []int{0}, fis: "linzmf", fromFIS: []int{0, 1}},
}

func logGaussian(p []float64, x float64) float64 {
	z := (x - p[0]) / p[1]
	return -z * z
}

func logGaussian2(p []float64, x float64) float64 {
	return logGaussian(p, min(x, p[0])) + logGaussian(p[2:], max(x, p[2]))
}

func bell(p []float64, x float64) float64 { return lanes.Bell(x, p[0], p[1], p[2]) }

func logBell(p []float64, x float64) float64 {
	if degree := bell(p, x); degree > faint {
		return math.Log(degree)
	}
	return -2 * p[2] * (math.Log(math.Abs(x-p[0])) - math.Log(p[1]))
}

func sigmoid(p []float64, x float64) float64 {
	if p[1] == 0 {
		return 0.5 // even where x - centre overflows
	}
	return 1 / (1 + math.Exp(-p[1]*(x-p[0])))
}

func logSigmoid(p []float64, x float64) float64 {
	if degree := sigmoid(p, x); degree > faint {
		return math.Log(degree)
	}
	return p[1] * (x - p[0])
}

// rampUp and rampDown are 1 on a vertical edge, as in MATLAB.
func rampUp(p []float64, x float64) float64 {
	switch {
	case x >= p[1]:
		return 1
	case x <= p[0]:
		return 0
	default:
		return (x - p[0]) / (p[1] - p[0])
	}
}

func rampDown(p []float64, x float64) float64 {
	switch {
	case x <= p[0]:
		return 1
	case x >= p[1]:
		return 0
	default:
		return (p[1] - x) / (p[1] - p[0])
	}
}

func sCurve(p []float64, x float64) float64 { return parabolas(p[0]/2, p[1]/2, x/2) }
func zCurve(p []float64, x float64) float64 { return parabolas(-p[1]/2, -p[0]/2, -x/2) }

// parabolas takes halves, whose differences cannot overflow. With its ends the
// wrong way round it is a step midway, as in MATLAB.
func parabolas(from, to, x float64) float64 {
	if from >= to {
		from = (from + to) / 2
		to = from
	}
	switch {
	case x >= to:
		return 1
	case x <= from:
		return 0
	case x <= (from+to)/2:
		t := (x - from) / (to - from)
		return 2 * t * t
	default:
		t := (to - x) / (to - from)
		return 1 - 2*t*t
	}
}
