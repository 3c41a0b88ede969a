package render

import (
	"image/color"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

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

// A choice is the colours of the palette that suit a pixel, best first.
type choice struct {
	colors [3]uint8
	count  uint8
}

// slack is how much further from a pixel than the nearest colour another may be,
// in levels out of 255. At 8, grain begins to show on the figure.
const slack = 5

// A quantiser finds choices, and remembers each for all colours that differ only
// in their lowest bit. The zero value is ready to use.
type quantiser [1 << 21]choice

// choose takes an RGBA pixel, red lowest.
func (q *quantiser) choose(pixel uint32) *choice {
	known := &q[pixel>>1&0x7f|pixel>>2&0x3f80|pixel>>3&0x1fc000]
	if known.count == 0 {
		*known = nearest(pixel)
	}
	return known
}

func nearest(pixel uint32) (best choice) {
	var distances [1 << paletteBits]float64
	for i, c := range palette() {
		dr, dg, db := int(pixel&0xfe)-int(c.R), int(pixel>>8&0xfe)-int(c.G), int(pixel>>16&0xfe)-int(c.B)
		distances[i] = math.Sqrt(float64(3*dr*dr+4*dg*dg+2*db*db) / 9)
	}
	limit := floats.Min(distances[:]) + slack
	for place := range best.colors {
		if i := floats.MinIdx(distances[:]); distances[i] <= limit {
			best.colors[place], distances[i] = uint8(i), math.Inf(1)
			best.count++
		}
	}
	return best
}
