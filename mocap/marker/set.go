package marker

import (
	"math"
	"strings"

	"example.com/mocap/skeleton"
)

// Limits on a [Set], which the readers enforce.
const (
	MaxMarkers = 4096
	MaxPoints  = 1 << 26 // markers times frames: 100 markers at 120 Hz for 90 minutes
	MinRate    = 1       // frames a second
	MaxRate    = 20000
)

// maxFrames is the longest trial that [Solve] takes: over four hours at 120 Hz.
const maxFrames = 2_000_000

// A Set is one trial: labelled points through time, in its file's units and axes.
type Set struct {
	Labels    []string       // they may repeat
	Points    []skeleton.Vec // one row of len(Labels) points a frame; see [Gap]
	FrameTime float64        // seconds between frames
	Metres    float64        // the length of one unit according to the file, or 0
	Up        skeleton.Vec   // the axis that the file suggests is up, or zero
	Warnings  []string       // what the reader found amiss and read past
}

// Gap returns the point that stands for a marker that was not seen.
func Gap() skeleton.Vec { return skeleton.Vec{X: math.NaN(), Y: math.NaN(), Z: math.NaN()} }

// IsGap reports whether p stands for a marker that was not seen.
func IsGap(p skeleton.Vec) bool { return !(math.Abs(p.X+p.Y+p.Z) < 1e30) }

// Point returns a stored position, or a [Gap] for the values that exporters
// write in place of one: exactly the origin, or a number that is huge or not finite.
func Point(x, y, z float64) skeleton.Vec {
	if size := math.Abs(x) + math.Abs(y) + math.Abs(z); size > 0 && size < 9e6 {
		return skeleton.Vec{X: x, Y: y, Z: z}
	}
	return Gap()
}

// Frames returns the number of frames.
func (s *Set) Frames() int { return len(s.Points) / max(1, len(s.Labels)) }

// Row returns a view of one frame's points.
func (s *Set) Row(frame int) []skeleton.Vec {
	return s.Points[frame*len(s.Labels) : (frame+1)*len(s.Labels)]
}

// UnitLength returns the length in metres of a unit such as "mm", or 0.
func UnitLength(name string) float64 {
	name = strings.TrimSuffix(strings.Replace(strings.ToLower(name), "meter", "metre", 1), "s")
	switch name {
	case "mm", "millimetre":
		return 0.001
	case "cm", "centimetre":
		return 0.01
	case "dm", "decimetre":
		return 0.1
	case "m", "metre":
		return 1
	case "in", "inch", "inche":
		return 0.0254
	case "ft", "foot", "feet":
		return 0.3048
	}
	return 0
}
