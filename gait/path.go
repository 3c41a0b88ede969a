package gait

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// A Path is a line on the ground for walkers to follow. One that ends where it
// began is walked round and round; past the end of any other, a walker goes
// straight on.
type Path struct {
	points []r2.Vec  // upright X and Z
	along  []float64 // distance to each point
	closed bool
}

// pointSpacing, in body heights, is the least distance between a path's points.
// The jitter and pauses of a recorded path would otherwise count as length.
const pointSpacing = 0.1

// NewPath returns the path through points, which are in the skeleton's own units
// and axes. Their heights are ignored, and so is detail finer than a tenth of the
// body's height.
func (m *Model) NewPath(points []skeleton.Vec) (*Path, error) {
	p, upright := &Path{}, mocap.Upright(m.Body)
	for i, point := range points {
		point = upright.Rotate(point)
		at, along := r2.Vec{X: point.X, Y: point.Z}, 0.0
		if !(r2.Norm(at) < 1e7*m.Body.Height) {
			return nil, errors.New("a point of the path is not a place that can be walked to")
		}
		if last := len(p.points) - 1; last >= 0 {
			step := r2.Norm(r2.Sub(at, p.points[last]))
			if step < pointSpacing*m.Body.Height {
				if i < len(points)-1 {
					continue
				}
				if last > 0 { // The end takes the place of the point before it.
					p.points, p.along, last = p.points[:last], p.along[:last], last-1
				}
				if step = r2.Norm(r2.Sub(at, p.points[last])); step == 0 {
					continue
				}
			}
			along = p.along[last] + step
		}
		p.points, p.along = append(p.points, at), append(p.along, along)
	}
	if !slices.ContainsFunc(points, func(point skeleton.Vec) bool { return point != points[0] }) {
		return nil, errors.New("a path needs at least two different points")
	}
	if p.Length() < m.Body.Height/2 {
		return nil, fmt.Errorf("the path is shorter than a stride of a body %.3g units tall; give it in the skeleton's units, or say that it is in metres", m.Body.Height)
	}
	gap := r2.Norm(r2.Sub(p.points[0], p.points[len(p.points)-1]))
	p.closed = len(p.points) > 2 && gap < 0.1*m.Body.Height
	return p, nil
}

// Length returns the path's length in the skeleton's units.
func (p *Path) Length() float64 { return p.along[len(p.along)-1] }

// at returns the point a distance along the path, which may be past either end.
func (p *Path) at(along float64) r2.Vec {
	if p.closed {
		along -= p.Length() * math.Floor(along/p.Length())
	}
	i, _ := slices.BinarySearch(p.along, along)
	i = min(max(i, 1), len(p.points)-1)
	from, to := p.points[i-1], p.points[i]
	return r2.Add(from, r2.Scale((along-p.along[i-1])/(p.along[i]-p.along[i-1]), r2.Sub(to, from)))
}

// course returns the direction, as a yaw, of the chord that spans a distance
// either side of along.
func (p *Path) course(along, span float64) float64 {
	chord := r2.Sub(p.at(along+span), p.at(along-span))
	return math.Atan2(chord.X, chord.Y)
}
