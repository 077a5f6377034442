//go:build !amd64

package gram

func addTile(c, a, b []float64, by *strides, rows int, sign float64) {
	addTilePortable(c, a, b, by, rows, sign)
}
