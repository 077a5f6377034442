package lanes

import "math"

// Gaussian returns exp(-((x - centre)/width)²).
func Gaussian(x, centre, width float64) float64 {
	z := (x - centre) / width
	return exp(-z * z)
}

// Bell returns 1/(1 + |(x - centre)/width|^(2·slope)), for any slope.
func Bell(x, centre, width, slope float64) float64 {
	scale, unit := rescale(width)
	distance := (x - centre) * scale
	if n := wholeSlope(slope); n > 0 {
		unitPower := evenPower(unit, n)
		return unitPower / (unitPower + evenPower(distance, n))
	}
	return logistic(float64(doubled(slope) * log2(math.Abs(distance), unit))) // the conversion forbids fusing
}

// rescale returns the power of two that brings a width just below 1, and the
// width in that scale. A bell then needs no division by its width.
func rescale(width float64) (scale, unit float64) {
	scale = math.Float64frombits((2047-max(math.Float64bits(width)>>52, 1))<<52) / 4
	return scale, width * scale
}

// evenPower returns v^(2n).
func evenPower(v float64, n int) float64 {
	square := v * v
	power := square
	for range n - 1 {
		power *= square
	}
	return float64(power) // the conversion forbids fusing
}

// doubled stays finite, so that a logarithm of 0 still cancels it.
func doubled(slope float64) float64 {
	if math.Abs(slope) > math.MaxFloat64/2 {
		return slope
	}
	return 2 * slope
}

// wholeSlope returns a slope whose power is quicker to multiply out, and otherwise 0.
func wholeSlope(slope float64) int {
	if slope >= 1 && slope <= 8 && slope == float64(int(slope)) {
		return int(slope)
	}
	return 0
}

// Linear returns terms[0] + terms[1:]·x.
func Linear(terms, x []float64) float64 {
	value := terms[0]
	for i, slope := range terms[1:] {
		value = math.FMA(slope, x[i], value)
	}
	return value
}

const (
	ln2     = math.Ln2
	ln2High = 0x1.62e42feep-1 // short enough for an exact product with an exponent
	ln2Low  = math.Ln2 - ln2High
	// Adding rounder leaves the nearest integer in the low bits.
	rounder = 0x1.8p52
	// Past these, exp is 0 and infinite.
	lowest, highest = -746, 710
	// huge stands for an infinite logarithm, so that a slope of 0 still cancels it.
	huge = 1e300

	rootHalf    = math.Sqrt2 / 2
	oneBits     = 0x3ff << 52
	mantissa    = 1<<52 - 1
	leastNormal = 0x1p-1022
)

// Coefficients, the highest power first: Taylor's of exp(r) for |r| ≤ ½ ln 2, and in s² those
// that meet log₂(m)/s at seven Chebyshev nodes, where s = (m-1)/(m+1) and √½ ≤ m < √2.
var (
	expSeries = [14]float64{
		1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320,
		1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1,
	}
	logSeries = [7]float64{
		0.24291608539875345, 0.2614442493522915, 0.32061638813224547, 0.4121984020482752,
		0.5770780172463286, 0.9617966939243345, 2.885390081777927,
	}
)

// pade is the polynomial P, the highest power first, for which 2^f = P(f)/P(-f) where |f| ≤ ½.
var pade = [7]float64{
	ln2 * ln2 * ln2 * ln2 * ln2 * ln2 / 665280, ln2 * ln2 * ln2 * ln2 * ln2 / 15840, ln2 * ln2 * ln2 * ln2 / 792,
	ln2 * ln2 * ln2 / 66, ln2 * ln2 * 5 / 44, ln2 / 2, 1,
}

func exp(t float64) float64 {
	if t < lowest {
		return 0
	}
	if t > highest {
		t = highest
	}
	k := math.FMA(t, math.Log2E, rounder) - rounder
	r := math.FMA(k, -ln2Low, math.FMA(k, -ln2High, t))
	c := &expSeries
	p := math.FMA(math.FMA(math.FMA(math.FMA(c[0], r, c[1]), r, c[2]), r, c[3]), r, c[4])
	p = math.FMA(math.FMA(math.FMA(math.FMA(p, r, c[5]), r, c[6]), r, c[7]), r, c[8])
	p = math.FMA(math.FMA(math.FMA(math.FMA(math.FMA(p, r, c[9]), r, c[10]), r, c[11]), r, c[12]), r, c[13])
	// 2^k in two halves, each of which is a normal number.
	biased := uint64(int64(k) + 2*1023)
	half := biased >> 1
	return float64(p * math.Float64frombits(half<<52) * math.Float64frombits((biased-half)<<52))
}

// log2 returns log₂(z/unit).
func log2(z, unit float64) float64 {
	if z < leastNormal {
		return -huge
	}
	if z > unit*math.MaxFloat64 {
		return huge
	}
	least := math.Float64bits(unit * rootHalf)
	bits := math.Float64bits(z) + (oneBits - least)
	k, m := float64(int64(bits>>52)-1023), math.Float64frombits(bits&mantissa+least)
	s := (m - unit) / (m + unit)
	r, c := s*s, &logSeries
	p := math.FMA(math.FMA(math.FMA(math.FMA(c[0], r, c[1]), r, c[2]), r, c[3]), r, c[4])
	p = math.FMA(math.FMA(p, r, c[5]), r, c[6])
	return math.FMA(p, s, k)
}

// logistic returns 1/(1 + 2^t). One division serves for that and for the Padé quotient.
func logistic(t float64) float64 {
	const biased = rounder + 1023
	if t < -1022 {
		return 1
	}
	if t > 1024 {
		return 0
	}
	k := t + biased
	f := t - (k - biased)
	g, c := f*f, &pade
	even := math.FMA(math.FMA(math.FMA(c[0], g, c[2]), g, c[4]), g, c[6])
	odd := math.FMA(math.FMA(c[1], g, c[3]), g, c[5])
	below := math.FMA(-f, odd, even)
	return below / math.FMA(math.FMA(f, odd, even), math.Float64frombits(math.Float64bits(k)<<52), below)
}
