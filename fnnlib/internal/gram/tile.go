package gram

// A tile fills eight of the sixteen AVX registers.
const (
	tileRows    = 4
	tileColumns = 8
)

// strides are the steps from one row of c, a and b to the next, and along a row of a.
type strides struct{ c, a, b, along int }

// addTilePortable adds sign·aᵀb, over their first rows, to the tile that c starts with.
// It may round unlike the assembly: math.FMA is very slow on some x86 processors that come here.
func addTilePortable(c, a, b []float64, by *strides, rows int, sign float64) {
	for i := range tileRows {
		var sums [tileColumns]float64
		for r := range rows {
			scale := a[r*by.a+i*by.along]
			for j, v := range (*[tileColumns]float64)(b[r*by.b:]) {
				sums[j] += scale * v
			}
		}
		for j, sum := range sums {
			c[i*by.c+j] += sign * sum
		}
	}
}
