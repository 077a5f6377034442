package canvas

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"reflect"
	"testing"
)

func TestPNGFilesAgainstTheStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, alphas := range [][]uint8{{255}, {0, 90, 255}} {
		img := image.NewRGBA(image.Rect(0, 0, 23, 17))
		for i := range 23 * 17 {
			img.Set(i%23, i/23, color.NRGBA{uint8(r.IntN(2) * 200), 7, uint8(r.IntN(2) * 255), alphas[r.IntN(len(alphas))]})
		}
		var standard bytes.Buffer
		if err := png.Encode(&standard, img); err != nil {
			t.Fatal(err)
		}
		ours, err := encodePNG(img, 100)
		if err != nil {
			t.Fatal(err)
		}
		got, err := png.Decode(bytes.NewReader(ours))
		if want, _ := png.Decode(&standard); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("alphas %v: got %v, %v, want %v", alphas, got, err, want)
		}
	}
}
