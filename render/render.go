// Package render draws motion without a display: an animated GIF, an MP4 film
// or a PNG strip of poses, of one motion or a labelled grid of them.
//
// A motion is read once, a frame at a time, and each picture is written as soon
// as it is drawn, so memory does not grow with length. Lengths and axes are the
// skeleton's own: every figure is stood upright and scaled to fill its cell.
// Its left side is orange and its right side blue. Sizes are in pixels, angles
// in degrees and time in seconds.
package render

import (
	"cmp"
	"fmt"
	"image"
	"math"

	"example.com/mocap/render/internal/scene"
)

// The limits of what can be drawn.
const (
	MaxTracks = 100
	MaxSide   = 8192 // pixels of width or of height
	minCell   = 16
)

// Options says how tracks are drawn. The zero value works.
type Options struct {
	// Width and Height are the whole picture's. The default is 640 by 360 for
	// one track, and grows with the grid. If one is given, the other follows.
	Width, Height int
	Columns       int     // of the grid; by default, what shows the figures largest
	FPS           float64 // by default 25 for a GIF, whose clock counts hundredths, and 30 for an MP4
	Poses         int     // in each row of a strip; 8 by default

	// Yaw and Pitch move the camera from its three-quarter view: round towards
	// the figure's left, and up. Zoom above 1 moves it closer. The camera stops
	// at a pitch of -14 and 72, and at a zoom of 0.15 and 3.
	Yaw, Pitch, Zoom float64

	// Progress, if set, is told how many pictures of an animation are done.
	Progress func(done, total int)
}

// An OptionError is a setting that cannot be used, whatever the motion.
type OptionError string

func (e OptionError) Error() string { return string(e) }

func optionErrorf(format string, args ...any) error { return OptionError(fmt.Sprintf(format, args...)) }

func (o Options) orbit() scene.Orbit {
	return scene.ThreeQuarter.Moved(o.Yaw*math.Pi/180, o.Pitch*math.Pi/180, cmp.Or(o.Zoom, 1))
}

func (o Options) check(tracks []Track) error {
	switch sum := o.FPS + o.Yaw + o.Pitch + o.Zoom; {
	case len(tracks) == 0 || len(tracks) > MaxTracks:
		return fmt.Errorf("a picture holds 1 to %d motions, not %d", MaxTracks, len(tracks))
	case math.IsNaN(sum) || math.IsInf(sum, 0):
		return OptionError("the frame rate and the camera's settings must be finite numbers")
	case min(o.Width, o.Height, o.Columns, o.Poses) < 0 || min(o.FPS, o.Zoom) < 0:
		return OptionError("the size, columns, poses, frame rate and zoom cannot be negative")
	}
	for i, track := range tracks {
		if err := scene.Check(track.Stream, track.Body); err != nil {
			return fmt.Errorf("%s: %w", cmp.Or(track.Name, fmt.Sprint("motion ", i+1)), err)
		}
	}
	return nil
}

// layout returns the picture's size and its n cells, which by default are the
// size of cell.
func (o Options) layout(n, columns int, cell image.Point) (image.Point, []image.Rectangle, error) {
	grid := image.Pt(columns, (n-1)/columns+1)
	natural := image.Pt(grid.X*cell.X, grid.Y*cell.Y)
	if long := max(natural.X, natural.Y); long > MaxSide {
		natural = natural.Mul(MaxSide).Div(long)
	}
	size := image.Pt(o.Width, o.Height)
	if size == (image.Point{}) {
		size = natural
	}
	size = image.Pt(cmp.Or(size.X, size.Y*natural.X/max(natural.Y, 1)), cmp.Or(size.Y, size.X*natural.Y/max(natural.X, 1)))
	if max(size.X, size.Y) > MaxSide {
		return size, nil, optionErrorf("%dx%d is too large: a side may have up to %d pixels", size.X, size.Y, MaxSide)
	}
	if size.X/grid.X < minCell || size.Y/grid.Y < minCell {
		return size, nil, optionErrorf("%dx%d is too small for %d by %d figures: each needs %d pixels a side", size.X, size.Y, grid.X, grid.Y, minCell)
	}
	return size, scene.Grid(image.Rectangle{Max: size}, n, columns), nil
}
