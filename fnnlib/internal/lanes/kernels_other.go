//go:build !amd64

package lanes

// Without AVX2 these are never called.

func negativeSquareVector(dst, x *Block, centre, width float64)                        {}
func expVector(dst []float64)                                                          {}
func logPowerVector(dst, x, spare *Block, centre, scale, unit, power, most float64)    {}
func gatherVector(columns []Block, rows [][]float64) (ok bool)                         { return false }
func logisticVector(dst []float64)                                                     {}
func wholeBellVector(dst, x *Block, centre, scale, unitPower float64, slope int)       {}
func sumVector(dst, a, b *Block)                                                       {}
func differenceVector(dst, a, b *Block)                                                {}
func productVector(dst, a, b *Block)                                                   {}
func quotientVector(dst, a, b *Block)                                                  {}
func leastVector(dst, a, b *Block)                                                     {}
func shiftVector(dst, x *Block, origin, gain float64)                                  {}
func addSquaresVector(dst, x *Block, origin, gain float64)                             {}
func addRuleVector(sum, mass, a, b *Block, weight float64, terms []float64, x []Block) {}
func cutAndMergeVector(merged, degrees []float64, strength float64)                    {}
func momentsVector(degrees, points []float64) (moment, mass float64)                   { return 0, 0 }
