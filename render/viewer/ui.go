package viewer

import (
	"image"
	"image/color"
	"math"

	"example.com/mocap/internal/series"
	"example.com/mocap/render/internal/scene"
)

// A ui draws controls afresh for each frame, and remembers where they were
// until the next, for the pointer.
type ui struct {
	scene.Picture
	size     image.Point
	scale    float64 // pixels to a point: 2 on a dense screen
	pointer  image.Point
	letters  scene.Typesetter
	controls []control
}

// A control is an area that takes the pointer. Later ones are on top.
type control struct {
	rect  image.Rectangle
	name  string
	click func()
	drag  func(to image.Point)
	wheel func(notches float64)
}

// Where a text is, from the point that it is put at.
const left, centre, right = 0.0, 0.5, 1.0

var alarm = color.NRGBA{222, 54, 60, 255}

// px returns a length in points as pixels.
func (u *ui) px(points int) int { return int(math.Round(float64(points) * u.scale)) }

// panel adds a ruled area that keeps the pointer from the stage.
func (u *ui) panel(rect image.Rectangle, wheel func(notches float64)) {
	u.Box(image.Rect(rect.Min.X, rect.Min.Y-1, rect.Max.X, rect.Min.Y), 0, scene.DarkTile)
	u.Box(image.Rect(rect.Max.X, rect.Min.Y, rect.Max.X+1, rect.Max.Y), 0, scene.DarkTile)
	u.controls = append(u.controls, control{rect: rect, wheel: wheel})
}

func (u *ui) text(text string, points int, at image.Point, align float64, c color.NRGBA) {
	u.Text(u.letters.Set(text, u.px(points), u.size.X), at, align, c)
}

func middle(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

// push adds a button, which is dark while it is on.
func (u *ui) push(rect image.Rectangle, label string, on bool, click func()) {
	face, ink := scene.LightTile, scene.Ink
	if on {
		face, ink = scene.Ink, scene.Paper
	} else if u.pointer.In(rect) {
		face = scene.DarkTile
	}
	u.Box(rect, float64(u.px(7)), face)
	u.text(label, 13, middle(rect), centre, ink)
	u.controls = append(u.controls, control{rect: rect, name: label, click: click})
}

// slider adds a slider from 0 to 1, which a click anywhere along it sets. It is
// filled from the value origin.
func (u *ui) slider(rect image.Rectangle, name string, origin, value float64, c color.NRGBA, set func(float64)) {
	x := func(value float64) int {
		return rect.Min.X + int(math.Round(series.Clamp(value, 0, 1)*float64(rect.Dx())))
	}
	y, half := middle(rect).Y, u.px(2)
	u.Box(image.Rect(rect.Min.X, y-half, rect.Max.X, y+half), float64(half), scene.LightTile)
	u.Box(image.Rect(x(origin), y-half, x(value), y+half), float64(half), c)
	knob := image.Rect(x(value), y, x(value), y).Inset(-u.px(7))
	u.Box(knob, math.Inf(1), c)
	u.Box(knob.Inset(u.px(2)), math.Inf(1), scene.Paper)
	u.controls = append(u.controls, control{
		rect: image.Rect(rect.Min.X-u.px(8), rect.Min.Y, rect.Max.X+u.px(8), rect.Max.Y), name: name,
		drag: func(to image.Point) { set(series.Clamp(float64(to.X-rect.Min.X)/float64(max(rect.Dx(), 1)), 0, 1)) },
	})
}
