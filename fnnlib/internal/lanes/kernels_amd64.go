package lanes

import "math"

// The kernels' constants, in the order in which they load them.
//
//nolint:unused // the assembly reads them
var (
	expConstants      = [...]float64{lowest, highest, math.Log2E, rounder, -ln2High, -ln2Low, rounder + 2*1023}
	logConstants      = [...]float64{leastNormal, -huge, huge, 0x1p52, 0x1p52 + 1023, rootHalf, 1}
	logisticConstants = [...]float64{-1022, 1024, rounder + 1023}
	logMasks          = [...]uint64{1<<63 - 1, mantissa}
)

//go:noescape
func negativeSquareVector(dst, x *Block, centre, width float64)

//go:noescape
func expVector(dst []float64)

//go:noescape
func logPowerVector(dst, x, spare *Block, centre, scale, unit, power, most float64)

//go:noescape
func gatherVector(columns []Block, rows [][]float64) (ok bool)

//go:noescape
func logisticVector(dst []float64)

//go:noescape
func wholeBellVector(dst, x *Block, centre, scale, unitPower float64, slope int)

//go:noescape
func sumVector(dst, a, b *Block)

//go:noescape
func differenceVector(dst, a, b *Block)

//go:noescape
func productVector(dst, a, b *Block)

//go:noescape
func quotientVector(dst, a, b *Block)

//go:noescape
func leastVector(dst, a, b *Block)

//go:noescape
func shiftVector(dst, x *Block, origin, gain float64)

//go:noescape
func addSquaresVector(dst, x *Block, origin, gain float64)

//go:noescape
func addRuleVector(sum, mass, a, b *Block, weight float64, terms []float64, x []Block)

//go:noescape
func cutAndMergeVector(merged, degrees []float64, strength float64)

//go:noescape
func momentsVector(degrees, points []float64) (moment, mass float64)
