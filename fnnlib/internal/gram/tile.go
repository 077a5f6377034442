package gram

// A tile fills eight of the sixteen AVX registers.
const (
	tileRows    = 4
	tileColumns = 8
)

// addTilePortable adds sign·aᵀb, over their first rows, to the tile that c starts with.
// It may round unlike the assembly: math.FMA is very slow on some x86 processors that come here.
func addTilePortable(c, a, b []float64, stride, rows int, sign float64) {
	for i := range tileRows {
		var sums [tileColumns]float64
		for r := range rows {
			scale := a[r*stride+i]
			for j, v := range (*[tileColumns]float64)(b[r*stride:]) {
				sums[j] += scale * v
			}
		}
		for j, sum := range sums {
			c[i*stride+j] += sign * sum
		}
	}
}
