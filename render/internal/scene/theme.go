package scene

import (
	"image"
	"image/color"
	"math"
	"sync"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/series"
	"example.com/mocap/skeleton"
)

// The colours of every picture and chart. Left and right stay apart for
// colour-blind readers.
var (
	Sky       = color.NRGBA{244, 246, 250, 255}
	LightTile = color.NRGBA{232, 236, 243, 255}
	DarkTile  = color.NRGBA{214, 220, 231, 255}
	Shade     = color.NRGBA{140, 149, 170, 255} // full shadow, as a multiple of the floor's colour
	Ink       = color.NRGBA{30, 37, 52, 255}
	Muted     = color.NRGBA{104, 114, 134, 255}
	Paper     = color.NRGBA{255, 255, 255, 255}
	Trunk     = color.NRGBA{126, 138, 162, 255}
	Left      = color.NRGBA{255, 138, 48, 255}
	Right     = color.NRGBA{44, 140, 240, 255}
)

// SideColor returns the colour of one side of a body.
func SideColor(side skeleton.Side) color.NRGBA { return [...]color.NRGBA{Trunk, Left, Right}[side] }

// Fade returns c with the given opacity, from 0 to 1.
func Fade(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255*series.Clamp(opacity, 0, 1) + 0.5)
	return c
}

// Mix returns the opaque colour a fraction t of the way from a to b.
func Mix(a, b color.NRGBA, t float64) color.NRGBA {
	mix := func(a, b uint8) uint8 { return uint8(lerp(float64(a), float64(b), t) + 0.5) }
	return color.NRGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 255}
}

// Lit returns c under a light from [Lighting]: below 0.75 the light darkens it,
// and above that it whitens it.
func Lit(c color.NRGBA, light float64) color.NRGBA {
	if light < 0.75 {
		return Mix(color.NRGBA{}, c, light/0.75)
	}
	return Mix(c, Paper, 2*(light-0.75))
}

const lightingSize = 128

// Lighting is a picture of a lit ball. The lights move with the camera, so the
// light on any surface is the ball's at the point with the same normal.
var Lighting = sync.OnceValue(func() *image.Alpha {
	key := r3.Unit(vec{X: -0.5, Y: -0.62, Z: 0.6})
	gloss := r3.Unit(r3.Add(key, vec{Z: 1}))
	bounce := r3.Unit(vec{X: 0.75, Y: 0.55, Z: 0.1})
	ball := image.NewAlpha(image.Rect(0, 0, lightingSize, lightingSize))
	for i := range ball.Pix {
		n := vec{X: float64(2*(i%lightingSize)+1)/lightingSize - 1, Y: float64(2*(i/lightingSize)+1)/lightingSize - 1}
		n.Z = math.Sqrt(max(0, 1-r3.Norm2(n)))
		n = r3.Unit(n)
		light := 0.33 + 0.43*series.Ramp(r3.Dot(n, key), -0.35, 1) + 0.05*n.Z +
			0.12*math.Pow(max(0, r3.Dot(n, bounce)), 2) + 0.11*math.Pow(max(0, r3.Dot(n, gloss)), 24)
		ball.Pix[i] = uint8(255 * min(light, 1))
	}
	return ball
})

type vec = skeleton.Vec

func lerp(a, b, t float64) float64 { return a + t*(b-a) }

// along returns p moved by distance times direction.
func along(p vec, distance float64, direction vec) vec {
	return r3.Add(p, r3.Scale(distance, direction))
}

// towards returns the unit vector from a to b, or zero if they coincide.
func towards(a, b vec) vec { return skeleton.Unit(r3.Sub(b, a)) }

// finite is false for a gap in a capture, and for a point too far away to draw.
func finite(p vec) bool { return r3.Norm2(p) < 1e18 }
