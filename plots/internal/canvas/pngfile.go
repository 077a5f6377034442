package canvas

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"math"
	"slices"
)

// encodePNG writes the file itself. Package png cannot record the resolution, from
// which LaTeX and Word take the figure's size, and it tries five filters on every
// row, which takes longer than drawing.
func encodePNG(img *image.RGBA, dpi float64) ([]byte, error) {
	const depth, rgb, rgba, inMetres, metresPerInch = 8, 2, 6, 1, 0.0254
	colours, channels := byte(rgba), 4
	if img.Opaque() {
		colours, channels = rgb, 3
	}
	pixels, err := compressRows(img, channels)
	if err != nil {
		return nil, err
	}
	file := []byte("\x89PNG\r\n\x1a\n")
	chunk := func(name string, content []byte) {
		file = binary.BigEndian.AppendUint32(file, uint32(len(content)))
		start := len(file)
		file = append(append(file, name...), content...)
		file = binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
	}
	pair := func(x, y int) []byte {
		return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(x)), uint32(y))
	}
	perMetre := int(math.Round(dpi / metresPerInch))
	chunk("IHDR", append(pair(img.Rect.Dx(), img.Rect.Dy()), depth, colours, 0, 0, 0))
	chunk("pHYs", append(pair(perMetre, perMetre), inMetres))
	chunk("IDAT", pixels)
	chunk("IEND", nil)
	return file, nil
}

// compressRows stores each row as its difference from the one above, which in a
// figure is nearly all zeros. It overwrites img.
func compressRows(img *image.RGBA, channels int) ([]byte, error) {
	const upFilter = 2
	var out bytes.Buffer
	w, err := zlib.NewWriterLevel(&out, zlib.BestSpeed)
	if err != nil {
		return nil, err
	}
	above, line := make([]byte, img.Stride), make([]byte, 1+channels*img.Rect.Dx())
	for row := range slices.Chunk(img.Pix, img.Stride) {
		clear(line)
		line[0] = upFilter
		for x := range len(row) / 4 {
			p, q := (*[4]byte)(row[4*x:]), (*[4]byte)(above[4*x:])
			if p[3] != math.MaxUint8 {
				c, _ := color.NRGBAModel.Convert(color.RGBA{p[0], p[1], p[2], p[3]}).(color.NRGBA)
				*p = [4]byte{c.R, c.G, c.B, c.A}
			}
			if *p != *q {
				for c := range channels {
					line[1+channels*x+c] = p[c] - q[c]
				}
			}
		}
		if _, err := w.Write(line); err != nil {
			return nil, err
		}
		above = row
	}
	err = w.Close()
	return out.Bytes(), err
}
