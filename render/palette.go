package render

import (
	"encoding/binary"
	"image/color"
	"math"
	"slices"
	"sync"

	"example.com/mocap/render/internal/scene"
)

const paletteBits = 7

// palette returns the colours of every GIF. A scene has few materials, so ramps
// of them need no dithering, which would shimmer and compress badly.
var palette = sync.OnceValue(func() *[1 << paletteBits]color.NRGBA {
	colors := []color.NRGBA{scene.Paper, scene.Sky}
	ramp := func(from, to color.NRGBA, steps int) {
		for i := range steps {
			colors = append(colors, scene.Mix(from, to, float64(i)/float64(steps)))
		}
	}
	shadow := color.NRGBA{146, 156, 180, 255}
	ramp(scene.LightTile, scene.Sky, 3)
	ramp(scene.DarkTile, scene.LightTile, 4)
	ramp(shadow, scene.DarkTile, 9)
	ramp(scene.Ink, shadow, 5)
	for _, c := range []color.NRGBA{scene.Trunk, scene.Left, scene.Right} {
		for i := range 18 {
			colors = append(colors, scene.Lit(c, 0.35+0.6*float64(i)/17))
		}
	}
	// Edges and footprints, where a side's colour is mixed with what is behind it.
	for _, c := range []color.NRGBA{scene.Left, scene.Right} {
		ramp(scene.Mix(c, scene.LightTile, 0.3), scene.LightTile, 7)
		ramp(scene.Mix(c, scene.DarkTile, 0.45), scene.DarkTile, 4)
		ramp(scene.Mix(scene.Lit(c, 0.5), scene.LightTile, 0.2), scene.LightTile, 5)
		ramp(scene.Mix(c, shadow, 0.3), shadow, 3)
		ramp(scene.Mix(scene.Lit(c, 0.55), scene.Lit(scene.Trunk, 0.55), 0.33), scene.Lit(scene.Trunk, 0.55), 2)
	}
	var all [1 << paletteBits]color.NRGBA
	copy(all[:], colors)
	return &all
})

// A quantiser finds the nearest colour of the palette, and remembers it for all
// colours that differ only in their lowest bit. The zero value is ready to use.
type quantiser struct {
	nearest []uint8 // an index plus 1, or 0 if not yet known
}

// quantise returns the index of each RGBA pixel, in the space of indices.
func (q *quantiser) quantise(indices, pix []uint8) []uint8 {
	if q.nearest == nil {
		q.nearest = make([]uint8, 1<<21)
	}
	indices = slices.Grow(indices[:0], len(pix)/4)[:len(pix)/4]
	var last uint32
	var index uint8
	for i := range indices {
		if p := binary.LittleEndian.Uint32(pix[4*i:]); p != last {
			known := &q.nearest[p>>1&0x7f|p>>2&0x3f80|p>>3&0x1fc000]
			if *known == 0 {
				*known = 1 + nearest(int(p&0xfe), int(p>>8&0xfe), int(p>>16&0xfe))
			}
			last, index = p, *known-1
		}
		indices[i] = index
	}
	return indices
}

func nearest(r, g, b int) uint8 {
	best, least := 0, math.MaxInt
	for i, c := range palette() {
		dr, dg, db := r-int(c.R), g-int(c.G), b-int(c.B)
		if d := 3*dr*dr + 4*dg*dg + 2*db*db; d < least {
			best, least = i, d
		}
	}
	return uint8(best)
}
