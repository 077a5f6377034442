package gram

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func addTile(c, a, b []float64, by *strides, rows int, sign float64) {
	if !hasAVX2 {
		addTilePortable(c, a, b, by, rows, sign)
		return
	}
	_, _, _ = c[(tileRows-1)*by.c+tileColumns-1], a[(rows-1)*by.a+(tileRows-1)*by.along], b[(rows-1)*by.b+tileColumns-1]
	addTileAVX2(&c[0], &a[0], &b[0], by, rows, sign)
}

//go:noescape
func addTileAVX2(c, a, b *float64, by *strides, rows int, sign float64)
