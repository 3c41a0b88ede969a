package marker

import (
	"math"

	"example.com/mocap/skeleton"
)

type vec = skeleton.Vec

const (
	cm     = 0.01
	degree = math.Pi / 180
	// standardHeight is the height of the person whom the tables describe.
	standardHeight = 1.75
)

// A proportion is a way in which subjects differ from the standard body.
type proportion int

const (
	overall proportion = iota // multiplies every length; the rest add to it
	pelvisWidth
	pelvisDepth
	trunkLength
	trunkDepth
	shoulderWidth
	neckLength
	headSize
	upperArmLength
	forearmLength
	wristWidth
	handLength
	thighLength
	shankLength
	footLength
	footHeight
	proportions
)

// proportionSpread is the standard deviation of each among people.
var proportionSpread = [proportions]float64{
	overall: 0.3, pelvisWidth: 0.08, pelvisDepth: 0.12, trunkLength: 0.05, trunkDepth: 0.15,
	shoulderWidth: 0.08, neckLength: 0.12, headSize: 0.08, upperArmLength: 0.06, forearmLength: 0.06,
	wristWidth: 0.25, handLength: 0.06, thighLength: 0.04, shankLength: 0.04, footLength: 0.06, footHeight: 0.25,
}

// A freedom is one component of a joint's rotation vector, in degrees: its
// usual value and spread, and the range that a person can reach.
type freedom struct {
	axis                    int
	rest, spread, low, high float64
}

// A bone is a segment of the standard body, which stands in a T-pose with its
// palms down: X is to its left, Y up and Z forward. Lengths are centimetres.
type bone struct {
	name, parent string
	offset       [3]float64    // of its joint, from the parent's
	stretch      [3]proportion // what scales it along each axis
	freedoms     []freedom
	middle       [3]float64 // of its flesh
	extent       [3]float64 // how far from the middle a marker usually is
	tip          [3]float64 // the End Site of a leaf
}

// radius is the bone that turns the wrist about the forearm. It is no joint of
// the output: its twist becomes the forearm's.
const radius = "Radius"

var trunkBones = []bone{
	{
		name: "Hips", stretch: [3]proportion{pelvisWidth, overall, pelvisDepth},
		middle: [3]float64{0, 3, -3}, extent: [3]float64{12, 5, 11},
	},
	{
		name: "Spine", parent: "Hips", offset: [3]float64{0, 9, -2},
		stretch:  [3]proportion{overall, trunkLength, trunkDepth},
		freedoms: []freedom{{0, 0, 10, -40, 70}, {1, 0, 7, -35, 35}, {2, 0, 8, -40, 40}},
		middle:   [3]float64{0, 8, 0}, extent: [3]float64{9, 8, 11},
	},
	{
		name: "Spine1", parent: "Spine", offset: [3]float64{0, 17, 0},
		stretch:  [3]proportion{shoulderWidth, trunkLength, trunkDepth},
		freedoms: []freedom{{0, 0, 8, -35, 55}, {1, 0, 10, -55, 55}, {2, 0, 8, -40, 40}},
		middle:   [3]float64{0, 12, 0}, extent: [3]float64{10, 10, 12},
	},
	{
		name: "Neck", parent: "Spine1", offset: [3]float64{0, 25, 0},
		stretch:  [3]proportion{overall, neckLength, overall},
		freedoms: []freedom{{0, 0, 15, -50, 60}, {1, 0, 12, -45, 45}, {2, 0, 10, -40, 40}},
		middle:   [3]float64{0, 5, 0}, extent: [3]float64{5, 5, 5},
	},
	{
		name: "Head", parent: "Neck", offset: [3]float64{0, 11, 2},
		stretch:  [3]proportion{headSize, headSize, headSize},
		freedoms: []freedom{{0, 0, 15, -55, 45}, {1, 0, 18, -65, 65}, {2, 0, 10, -35, 35}},
		middle:   [3]float64{0, 8, 1}, extent: [3]float64{8, 6, 9}, tip: [3]float64{0, 16, 0},
	},
}

// The limbs are the left ones. The right ones are their mirror images.
var armBones = []bone{
	{
		name: "Shoulder", parent: "Spine1", offset: [3]float64{3, 18.5, 1},
		stretch:  [3]proportion{shoulderWidth, overall, overall},
		freedoms: []freedom{{1, 0, 8, -35, 30}, {2, 0, 8, -15, 50}},
		middle:   [3]float64{10, 1, -3}, extent: [3]float64{5, 6, 8},
	},
	{
		name: "Arm", parent: "Shoulder", offset: [3]float64{15, -1, 0},
		stretch:  [3]proportion{upperArmLength, overall, overall},
		freedoms: []freedom{{0, 0, 40, -150, 110}, {1, 0, 60, -160, 80}, {2, -80, 70, -140, 120}},
		middle:   [3]float64{15, 2, 0}, extent: [3]float64{7, 5, 5},
	},
	{
		name: "ForeArm", parent: "Arm", offset: [3]float64{29, 0, 0},
		stretch:  [3]proportion{forearmLength, overall, overall},
		freedoms: []freedom{{1, -20, 60, -160, 5}},
		middle:   [3]float64{12, 1, 0}, extent: [3]float64{7, 4, 4},
	},
	{
		name: radius, parent: "ForeArm",
		stretch:  [3]proportion{forearmLength, overall, wristWidth},
		freedoms: []freedom{{0, 0, 40, -115, 115}},
	},
	{
		name: "Hand", parent: radius, offset: [3]float64{25.5, 0, 0},
		stretch:  [3]proportion{handLength, overall, overall},
		freedoms: []freedom{{1, 0, 12, -40, 50}, {2, 0, 25, -90, 90}},
		middle:   [3]float64{7, 2, 0}, extent: [3]float64{4, 1.5, 3}, tip: [3]float64{17, 0, 0},
	},
}

var legBones = []bone{
	{
		name: "UpLeg", parent: "Hips", offset: [3]float64{8.8, -6, 0},
		stretch:  [3]proportion{overall, thighLength, overall},
		freedoms: []freedom{{0, -5, 50, -150, 50}, {1, 0, 15, -70, 80}, {2, 0, 25, -50, 90}},
		middle:   [3]float64{3, -23, 1}, extent: [3]float64{7, 10, 7},
	},
	{
		name: "Leg", parent: "UpLeg", offset: [3]float64{0, -42, 0},
		stretch:  [3]proportion{overall, shankLength, overall},
		freedoms: []freedom{{0, 10, 60, -8, 165}, {1, 0, 4, -30, 30}, {2, 0, 1.5, -12, 12}},
		middle:   [3]float64{2, -20, 1}, extent: [3]float64{5, 10, 5},
	},
	{
		name: "Foot", parent: "Leg", offset: [3]float64{0, -41.5, 0},
		stretch:  [3]proportion{overall, footHeight, footLength},
		freedoms: []freedom{{0, 0, 25, -50, 75}, {1, 5, 10, -40, 45}, {2, 0, 8, -45, 35}},
		middle:   [3]float64{0, -2, 7}, extent: [3]float64{4, 2, 6},
	},
	{
		name: "ToeBase", parent: "Foot", offset: [3]float64{0, -5.5, 13.5},
		stretch:  [3]proportion{overall, overall, footLength},
		freedoms: []freedom{{0, 0, 12, -70, 20}},
		middle:   [3]float64{0, 2, 3}, extent: [3]float64{3, 1, 2}, tip: [3]float64{0, 0, 6.5},
	},
}

// bones is the whole body, in depth-first order.
var bones = func() []bone {
	all := append([]bone{}, trunkBones...)
	for _, limb := range [][]bone{armBones, legBones} {
		for _, side := range []string{"Left", "Right"} {
			for i, b := range limb {
				if b.name = side + b.name; i > 0 {
					b.parent = side + b.parent
				}
				if side == "Right" {
					b = b.mirrored()
				}
				all = append(all, b)
			}
		}
	}
	return all
}()

func (b bone) mirrored() bone {
	b.offset[0], b.middle[0], b.tip[0] = -b.offset[0], -b.middle[0], -b.tip[0]
	b.freedoms = append([]freedom{}, b.freedoms...)
	for i, f := range b.freedoms {
		if f.axis != 0 {
			b.freedoms[i] = freedom{f.axis, -f.rest, f.spread, -f.high, -f.low}
		}
	}
	return b
}

// boneNamed returns a bone's index, or -1.
func boneNamed(name string) int {
	for i := range bones {
		if bones[i].name == name {
			return i
		}
	}
	return -1
}

// rootFreedoms counts the pelvis's parameters: three to move it, then three to turn it.
const rootFreedoms = 6

// A topology numbers the parameters of a pose, bone by bone.
type topology struct {
	parent []int   // of each bone
	first  []int   // each bone's first parameter, and then their count
	limb   []int   // 0 for a bone of the trunk, and 1 to 4 for the limbs
	chain  [][]int // for each parameter: those above it in the tree, and then itself
}

const limbs = 5

var tree = func() topology {
	t := topology{first: []int{0}}
	limb := 0
	for b, bone := range bones {
		parent, count := boneNamed(bone.parent), len(bone.freedoms)
		var above []int
		if parent < 0 {
			count = rootFreedoms
		} else {
			above = t.chain[t.first[parent+1]-1]
		}
		if b >= len(trunkBones) && parent < len(trunkBones) {
			limb++
		}
		for range count {
			above = append(above[:len(above):len(above)], len(t.chain))
			t.chain = append(t.chain, above)
		}
		t.parent, t.limb, t.first = append(t.parent, parent), append(t.limb, limb), append(t.first, len(t.chain))
	}
	return t
}()

// movers returns the parameters that move bone b.
func (t *topology) movers(b int) []int { return t.chain[t.first[b+1]-1] }

var axes = [3]vec{{X: 1}, {Y: 1}, {Z: 1}}

func toVec(a [3]float64) vec { return vec{X: a[0], Y: a[1], Z: a[2]} }

func toArray(v vec) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }
