package scene

import (
	"image"
	"image/color"
	"math"
)

// A Picture is one frame: views side by side on [Paper], then sprites in order.
type Picture struct {
	Views   []View
	Sprites []Sprite
}

// A View is one stage, projected. It is painted in the order of its fields.
type View struct {
	Rect image.Rectangle
	Lens Lens

	// The floor at ground point (x, y) is at TileOrigin + x·TileRight + y·TileAhead,
	// in tiles. It fades into the sky between two depths.
	TileOrigin, TileRight, TileAhead [2]float64
	FogStart, FogEnd                 float64

	Shadows []Decal // where they overlap, the darkest wins
	Marks   []Decal
	Solids  []Solid // far to near
}

// A Lens says which point of the floor a pixel sees.
type Lens struct {
	X, Y     float64 // the pixel straight ahead
	Focal    float64 // in pixels
	Sin, Cos float64 // of the angle below the horizontal
	Height   float64 // of the eye
}

// A Decal is a stroke with round ends on the floor.
type Decal struct {
	Box   image.Rectangle
	Start [4]float32 // x and y in ground space, radius and blur
	Along [4]float32 // their change to the other end
	Color color.NRGBA
}

// A Solid is a limb on the screen. In the limb's own space it is the hull of a
// ball at the origin and one at Axis, and the eye looks down the third axis. A
// screen point p is at (U·d, V·d, W·d) there, where d is p less Start.
type Solid struct {
	Box            image.Rectangle
	Start, Axis    [3]float32
	Radius, Growth float32 // of the first ball, and how much larger the second is
	U, V, W        [3]float32
	Color          color.NRGBA
	middle         float32
}

// A Sprite is a flat shape of one colour: a mask the size of Rect if there is
// one, else a box with round corners.
type Sprite struct {
	Rect   image.Rectangle
	Color  color.NRGBA
	Radius float64
	Mask   *image.Alpha // never changed once it has been painted
}

// Box adds a box with round corners.
func (p *Picture) Box(rect image.Rectangle, radius float64, c color.NRGBA) {
	p.Sprites = append(p.Sprites, Sprite{Rect: rect, Color: c, Radius: min(radius, float64(min(rect.Dx(), rect.Dy()))/2)})
}

// Columns returns how many columns show n figures largest in an area.
func Columns(n int, area image.Point) int {
	best, largest := 1, 0.0
	for columns := 1; columns <= n; columns++ {
		rows := (n + columns - 1) / columns
		size := min(float64(area.X)/float64(columns)/fitWidth, float64(area.Y)/float64(rows)/fitHeight)
		if size > largest {
			best, largest = columns, size
		}
	}
	return best
}

// Grid divides an area into n cells, row by row, with a thin gap between them.
func Grid(area image.Rectangle, n, columns int) []image.Rectangle {
	const gap = 2
	rows := (n + columns - 1) / columns
	edge := func(i, of, size int) int { return int(math.Round(float64(i*(size+gap)) / float64(of))) }
	cells := make([]image.Rectangle, n)
	for i := range cells {
		x, y := i%columns, i/columns
		cells[i] = image.Rect(edge(x, columns, area.Dx()), edge(y, rows, area.Dy()),
			edge(x+1, columns, area.Dx())-gap, edge(y+1, rows, area.Dy())-gap).Add(area.Min).Intersect(area)
	}
	return cells
}
