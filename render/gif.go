package render

import (
	"cmp"
	"context"
	"encoding/binary"
	"image"
	"io"
	"math"
	"slices"
)

// GIF writes tracks as an animation that loops, as long as the longest of them.
func GIF(ctx context.Context, w io.Writer, tracks []Track, o Options) error {
	o.FPS = cmp.Or(o.FPS, 25)
	// Browsers slow down any frame shorter than two hundredths of a second.
	if o.FPS < 1 || o.FPS > 50 {
		return optionErrorf("a GIF plays at 1 to 50 frames a second, not %g", o.FPS)
	}
	f, err := newFilm(tracks, o)
	if err != nil {
		return err
	}
	// The container is written here because image/gif wants every frame at once.
	if _, err := w.Write(gifHeader(f.size)); err != nil {
		return err
	}
	if err := f.write(ctx, w, func() encoder { return (&gifEncoder{fps: o.FPS}).encode }); err != nil {
		return err
	}
	_, err = io.WriteString(w, ";")
	return err
}

func appendSize(data []byte, size image.Point) []byte {
	return binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(data, uint16(size.X)), uint16(size.Y))
}

func gifHeader(size image.Point) []byte {
	const (
		hasPalette  = 0xf0 | (paletteBits - 1)
		loopForever = "!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	)
	data := append(appendSize([]byte("GIF89a"), size), hasPalette, 0, 0)
	for _, c := range palette() {
		data = append(data, c.R, c.G, c.B)
	}
	return append(data, loopForever...)
}

type gifEncoder struct {
	fps  float64
	data []byte
	lzw  compressor
}

func (e *gifEncoder) encode(frame int, img *image.RGBA) []byte {
	// Rounding the clock and not each delay keeps any frame rate at true speed.
	delay := math.Round(float64(frame+1)*100/e.fps) - math.Round(float64(frame)*100/e.fps)
	data := binary.LittleEndian.AppendUint16(append(e.data[:0], "!\xf9\x04\x04"...), uint16(delay))
	data = append(data, "\x00\x00,\x00\x00\x00\x00"...)
	data = append(appendSize(data, img.Rect.Size()), 0, paletteBits)
	for block := range slices.Chunk(e.lzw.compress(img.Pix), 255) {
		data = append(append(data, byte(len(block))), block...)
	}
	data = append(data, 0)
	e.data = data
	return data
}
