package render

import (
	"bytes"
	"compress/lzw"
	"encoding/binary"
	"image"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/mocap/internal/testrig"
)

// roundTrip checks that each pixel comes back as one of its choices, and as the
// best one in a flat area. It returns the compressed size.
func roundTrip(t *testing.T, c *compressor, pix []uint8) int {
	t.Helper()
	data := bytes.NewReader(c.compress(pix))
	got, err := io.ReadAll(lzw.NewReader(data, lzw.LSB, paletteBits))
	if err != nil || len(got) != len(pix)/4 || data.Len() > 0 {
		t.Fatalf("%d pixels came back as %d, with %d bytes left: %v", len(pix)/4, len(got), data.Len(), err)
	}
	for i, color := range got {
		choice := *c.colors.choose(binary.LittleEndian.Uint32(pix[4*i:]))
		if i > 0 && bytes.Equal(pix[4*i-4:4*i], pix[4*i:4*i+4]) {
			choice.count = 1
		}
		if !slices.Contains(choice.colors[:choice.count], color) {
			t.Fatalf("pixel %d of %d is colour %d, not one of %v", i, len(got), color, choice)
		}
	}
	return int(data.Size())
}

func TestCompressorEndsAtEveryCodeWidth(t *testing.T) {
	random, c := rand.New(rand.NewPCG(1, 2)), &compressor{}
	var noise []uint8
	for range 5000 {
		color := palette()[random.IntN(len(palette()))]
		noise = append(noise, color.R, color.G, color.B, 255)
	}
	// Around the lengths at which codes grow wider, and at which the table fills.
	restarted := false
	for n, last := 1, 0; n <= len(noise)/4; n++ {
		roundTrip(t, c, noise[:4*n])
		restarted, last = restarted || c.last < last, c.last
		if last%256 > 8 && last%256 < 200 {
			n += 40
		}
	}
	if !restarted {
		t.Error("the table never filled")
	}
}

func TestCompressorBeatsTheNearestColours(t *testing.T) {
	img := strip(t, Options{Poses: 3}, track(t, "walk", testrig.Walk{}.Clip())).(*image.RGBA)
	c := &compressor{}
	var plain bytes.Buffer
	w := lzw.NewWriter(&plain, lzw.LSB, paletteBits)
	for pixel := range slices.Chunk(img.Pix, 4) {
		if _, err := w.Write(c.colors.choose(binary.LittleEndian.Uint32(pixel)).colors[:1]); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if size := roundTrip(t, c, img.Pix); size > plain.Len()*95/100 {
		t.Errorf("%d bytes, against %d with no choice", size, plain.Len())
	}
}
