// Package testrig makes skeletons and walks for tests, and rewrites clips as
// other programs would have saved them.
//
// A rig is in centimetres with Y up. At rest it stands in a T-pose on the plane
// Y = 0, faces +Z, and has its left hand at +X. Arguments that make no sense panic.
package testrig

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

type vec = skeleton.Vec

// A Build is a humanoid's proportions. The zero value is an adult with 21 joints:
// Hips, Spine, Spine1, Neck and Head, and on each side, after Left or Right,
// UpLeg, Leg, Foot, ToeBase, Shoulder, Arm, ForeArm and Hand.
type Build struct {
	Legs, Feet, Arms, Trunk, Width float64 // lengths as multiples of the usual; 0 means 1
	Spine                          int     // joints between hips and neck; 0 means 2
	Fingers                        int     // joints in each of five fingers a hand; 13 makes 151 joints
	Twist                          bool    // a twist joint half-way along each limb segment
	Droop                          float64 // degrees by which the arms hang below level at rest
}

// Skeleton returns the humanoid.
func (b Build) Skeleton() *skeleton.Skeleton {
	legs, feet, trunk, width := cmp.Or(b.Legs, 1), cmp.Or(b.Feet, 1), cmp.Or(b.Trunk, 1), cmp.Or(b.Width, 1)
	t := tree{twist: b.Twist}
	hips := t.add(-1, "Hips", vec{Y: 5 + 84*legs + 8*feet})
	t.joints[hips].Channels = append(positionChannels(), t.joints[hips].Channels...)
	for i, side := range sides {
		j := t.add(hips, side+"UpLeg", vec{X: 9 * width * sign(i), Y: -5})
		j = t.segment(j, side+"Leg", vec{Y: -43 * legs})
		j = t.segment(j, side+"Foot", vec{Y: -41 * legs})
		j = t.add(j, side+"ToeBase", vec{Y: -6 * feet, Z: 13 * feet})
		t.end(j, vec{Z: 6 * feet})
	}
	chest, count := t.add(hips, "Spine", vec{Y: 10 * trunk}), cmp.Or(b.Spine, 2)
	for i := 1; i < count; i++ {
		chest = t.add(chest, fmt.Sprint("Spine", i), vec{Y: 20 * trunk / float64(count-1)})
	}
	top := 20 * trunk
	if count == 1 {
		top *= 2
	}
	t.end(t.add(t.add(chest, "Neck", vec{Y: top}), "Head", vec{Y: 10}), vec{Y: 18})
	for i, side := range sides {
		b.addArm(&t, t.add(chest, side+"Shoulder", vec{X: 4 * width * sign(i), Y: top - 4}), i)
	}
	return must(skeleton.New(t.joints))
}

func (b Build) addArm(t *tree, collar, i int) {
	side := sides[i]
	sin, cos := math.Sincos(b.Droop * degree)
	along := func(length float64) vec { return r3.Scale(length*cmp.Or(b.Arms, 1), vec{X: cos * sign(i), Y: -sin}) }
	j := t.add(collar, side+"Arm", vec{X: 14 * cmp.Or(b.Width, 1) * sign(i)})
	j = t.segment(j, side+"ForeArm", along(29))
	hand := t.segment(j, side+"Hand", along(25))
	if b.Fingers == 0 {
		t.end(hand, along(15))
		return
	}
	for finger, length := range []float64{6, 8, 9, 8.3, 7} {
		j, offset := hand, r3.Add(along(8), vec{Z: 4 - 2*float64(finger)})
		for k := range b.Fingers {
			j = t.add(j, fmt.Sprintf("%sFinger%d_%d", side, finger, k), offset)
			offset = along(length / float64(b.Fingers))
		}
		t.end(j, offset)
	}
}

const degree = math.Pi / 180

var sides = [2]string{"Left", "Right"}

// sign is 1 for the left side and -1 for the right.
func sign(side int) float64 { return float64(1 - 2*side) }

func positionChannels() []skeleton.Channel {
	return []skeleton.Channel{skeleton.XPosition, skeleton.YPosition, skeleton.ZPosition}
}

func rotationChannels() []skeleton.Channel {
	return []skeleton.Channel{skeleton.ZRotation, skeleton.XRotation, skeleton.YRotation}
}

// A tree collects joints in depth-first order.
type tree struct {
	joints []skeleton.Joint
	twist  bool
}

func (t *tree) add(parent int, name string, offset vec) int {
	t.joints = append(t.joints, skeleton.Joint{Name: name, Parent: parent, Offset: offset, Channels: rotationChannels()})
	return len(t.joints) - 1
}

func (t *tree) segment(parent int, name string, offset vec) int {
	if t.twist {
		offset = r3.Scale(0.5, offset)
		parent = t.add(parent, t.joints[parent].Name+"Twist", offset)
	}
	return t.add(parent, name, offset)
}

func (t *tree) end(parent int, offset vec) {
	t.joints = append(t.joints, skeleton.Joint{Parent: parent, Offset: offset, End: true})
}

func must(s *skeleton.Skeleton, err error) *skeleton.Skeleton {
	if err != nil {
		panic(err)
	}
	return s
}
