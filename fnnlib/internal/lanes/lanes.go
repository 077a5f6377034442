// Package lanes is arithmetic on many rows at once. The AVX2 and AVX-512 kernels
// give the same bits as the portable loops, so a row's result depends neither on
// the processor nor on whether it was evaluated alone or in a block.
package lanes

import (
	"math"

	"golang.org/x/sys/cpu"
)

var (
	hasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	hasAVX512 = hasAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ // the assembly reads it
)

// Size is the number of rows in a block.
const Size = 96

// ExpStep is how many values [Exps] takes at once.
const ExpStep = 16

// Block holds one value for each of Size rows.
type Block [Size]float64

// Gather copies up to [Size] rows into a block for each column. It reports
// whether each of them has one finite value for each column.
func Gather(columns []Block, rows [][]float64) bool {
	rows, done := rows[:min(len(rows), Size)], 0
	if hasAVX2 && len(rows) >= 4 {
		if done = len(rows) &^ 3; !gatherVector(columns, rows[:done]) {
			return false
		}
	}
	for i := done; i < len(rows); i++ {
		if len(rows[i]) != len(columns) {
			return false
		}
		for c, v := range rows[i] {
			if columns[c][i] = v; !(math.Abs(v) <= math.MaxFloat64) {
				return false
			}
		}
	}
	return true
}

// Gaussians sets dst to the [Gaussian] of each x.
func Gaussians(dst, x *Block, centre, width float64) {
	if hasAVX2 {
		negativeSquareVector(dst, x, centre, width)
		expVector(dst[:])
		return
	}
	for i, v := range x {
		dst[i] = Gaussian(v, centre, width)
	}
}

// Exps sets each value to its exponential, as [Gaussian] takes it.
func Exps(values []float64) {
	if whole := len(values) &^ (ExpStep - 1); hasAVX2 && whole > 0 {
		expVector(values[:whole])
		values = values[whole:]
	}
	for i, v := range values {
		values[i] = exp(v)
	}
}

// QuickExps is [Exps] without the promise of the same bits, which is very slow to keep on some processors.
func QuickExps(values []float64) {
	if hasAVX2 {
		Exps(values)
		return
	}
	for i, v := range values {
		values[i] = math.Exp(v)
	}
}

// Logistics sets each value t to 1/(1 + 2^t).
func Logistics(values []float64) {
	if whole := len(values) &^ 7; hasAVX2 && whole > 0 {
		logisticVector(values[:whole])
		values = values[whole:]
	}
	for i, v := range values {
		values[i] = logistic(v)
	}
}

// Bells sets dst to the [Bell] of each x. It may overwrite spare, a third block.
func Bells(dst, x, spare *Block, centre, width, slope float64) {
	scale, unit := rescale(width)
	switch n := wholeSlope(slope); {
	case !hasAVX2:
		for i, v := range x {
			dst[i] = Bell(v, centre, width, slope)
		}
	case n > 0:
		wholeBellVector(dst, x, centre, scale, evenPower(unit, n), n)
	default:
		// In short passes, the processor can overlap more rows.
		logPowerVector(dst, x, spare, centre, scale, unit, doubled(slope), unit*math.MaxFloat64)
		logisticVector(dst[:])
	}
}

// Sum sets dst to a plus b.
func Sum(dst, a, b *Block) {
	if hasAVX2 {
		sumVector(dst, a, b)
		return
	}
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

// Difference sets dst to a minus b.
func Difference(dst, a, b *Block) {
	if hasAVX2 {
		differenceVector(dst, a, b)
		return
	}
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

// Product sets dst to a times b.
func Product(dst, a, b *Block) {
	if hasAVX2 {
		productVector(dst, a, b)
		return
	}
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

// Quotient sets dst to a over b.
func Quotient(dst, a, b *Block) {
	if hasAVX2 {
		quotientVector(dst, a, b)
		return
	}
	for i := range dst {
		dst[i] = a[i] / b[i]
	}
}

// Least sets dst to the lesser of a and b, which are neither NaN nor -0.
func Least(dst, a, b *Block) {
	if hasAVX2 {
		leastVector(dst, a, b)
		return
	}
	for i := range dst {
		dst[i] = min(a[i], b[i])
	}
}

// Shift sets dst to (x - origin)·gain.
func Shift(dst, x *Block, origin, gain float64) {
	if hasAVX2 {
		shiftVector(dst, x, origin, gain)
		return
	}
	for i, v := range x {
		dst[i] = (v - origin) * gain
	}
}

// AddSquares adds ((x - origin)·gain)² to dst.
func AddSquares(dst, x *Block, origin, gain float64) {
	if hasAVX2 {
		addSquaresVector(dst, x, origin, gain)
		return
	}
	for i, v := range x {
		z := (v - origin) * gain
		dst[i] += float64(z * z)
	}
}

// AddRule adds a × b × weight to mass, and that times the [Linear] of x to sum.
func AddRule(sum, mass, a, b *Block, weight float64, terms []float64, x []Block) {
	if hasAVX2 {
		addRuleVector(sum, mass, a, b, weight, terms, x[:len(terms)-1])
		return
	}
	for i := range sum {
		value := terms[0]
		for input, slope := range terms[1:] {
			value = math.FMA(slope, x[input][i], value)
		}
		s := float64(a[i] * b[i] * weight)
		sum[i] = math.FMA(s, value, sum[i])
		mass[i] += s
	}
}

// CutAndMerge raises merged to the degrees cut at strength. Their number is a multiple of 4.
func CutAndMerge(merged, degrees []float64, strength float64) {
	if hasAVX2 {
		cutAndMergeVector(merged[:len(degrees)], degrees, strength)
		return
	}
	// Degrees are not negative, so their bits are in the same order, and integers compare faster.
	limit := math.Float64bits(strength)
	for i, degree := range degrees {
		merged[i] = math.Float64frombits(max(math.Float64bits(merged[i]), min(math.Float64bits(degree), limit)))
	}
}

// Moments returns degrees·points and the sum of the degrees. Their number is a multiple of 4.
func Moments(degrees, points []float64) (moment, mass float64) {
	if hasAVX2 {
		return momentsVector(degrees, points[:len(degrees)])
	}
	var moments, masses [4]float64
	for i, degree := range degrees {
		moments[i%4] += float64(degree * points[i])
		masses[i%4] += degree
	}
	return moments[0] + moments[2] + (moments[1] + moments[3]), masses[0] + masses[2] + (masses[1] + masses[3])
}
