package mocap

import (
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// A Mirror swaps left and right in features. It reflects each joint's departure
// from its mean onto its twin, so it needs no convention for the joints' axes,
// and being linear it serves for differences of features as well.
type Mirror []mirrorTerm

type mirrorTerm struct {
	to, from int
	gain     float32
}

// Mirror returns the codec's mirror, or nil if the body is not symmetric.
func (c *Codec) Mirror() Mirror {
	if c.Body.Mirror == nil {
		return nil
	}
	var mirror Mirror
	for i, gain := range [RootFeatures]float32{TiltX: 1, TiltZ: -1, Height: 1, YawDelta: -1, VelocityX: -1, VelocityZ: 1} {
		mirror = append(mirror, mirrorTerm{i, i, gain})
	}
	world := c.meanWorld(make([]float32, c.Width()))
	inWorld := func(axis Axis) skeleton.Vec {
		rot := world[axis.Joint].Rot
		if axis.Shift { // A position is in the parent's frame.
			rot = rot.Mul(c.Mean[axis.Joint].Rot.Inverse())
		}
		return rot.Rotate(axis.Dir)
	}
	for from, source := range c.Axes {
		image := inWorld(source)
		image.X = -image.X
		if !source.Shift { // A reflection also reverses the sense of a rotation.
			image = r3.Scale(-1, image)
		}
		for to, target := range c.Axes {
			if target.Joint == c.Body.Mirror[source.Joint] && target.Shift == source.Shift {
				gain := float32(r3.Dot(image, inWorld(target)))
				mirror = append(mirror, mirrorTerm{RootFeatures + to, RootFeatures + from, gain})
			}
		}
	}
	return mirror
}

// Apply sets dst to the mirror image of src. They must not overlap.
func (m Mirror) Apply(dst, src []float32) {
	clear(dst)
	for _, term := range m {
		dst[term.to] += term.gain * src[term.from]
	}
}
