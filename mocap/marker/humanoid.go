package marker

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// A humanoid is the skeleton that is written for a shape.
type humanoid struct {
	*skeleton.Skeleton
	joint []int         // of each bone
	turn  skeleton.Quat // from the set's axes to Y up
	local skeleton.Pose
}

func newHumanoid(s *shape, up vec) (*humanoid, error) {
	// The middle axis is one about which the joint seldom turns 90°, where Euler angles lock.
	yxz := []skeleton.Channel{skeleton.YRotation, skeleton.XRotation, skeleton.ZRotation}
	zxy := []skeleton.Channel{skeleton.ZRotation, skeleton.XRotation, skeleton.YRotation}
	xzy := []skeleton.Channel{skeleton.XRotation, skeleton.ZRotation, skeleton.YRotation}
	yzx := []skeleton.Channel{skeleton.YRotation, skeleton.ZRotation, skeleton.XRotation}
	h := &humanoid{joint: make([]int, len(bones)), turn: skeleton.Between(up, axes[1])}
	var joints []skeleton.Joint
	for b, bone := range bones {
		joint := skeleton.Joint{Name: bone.name, Parent: -1, Offset: r3.Scale(1/cm, s.offsets[b]), Channels: zxy}
		switch {
		case b == 0:
			joint.Channels = append([]skeleton.Channel{skeleton.XPosition, skeleton.YPosition, skeleton.ZPosition}, yxz...)
		case strings.HasSuffix(bone.name, radius):
			h.joint[b] = h.joint[tree.parent[b]]
			continue
		case strings.HasSuffix(bone.name, "ForeArm"):
			joint.Channels = yzx
		case strings.HasSuffix(bone.name, "Leg"):
			joint.Channels = xzy
		}
		if b > 0 {
			joint.Parent = h.joint[tree.parent[b]]
		}
		h.joint[b] = len(joints)
		joints = append(joints, joint)
		if bone.tip != [3]float64{} {
			joints = append(joints, skeleton.Joint{Parent: h.joint[b], Offset: r3.Scale(1/cm, s.scaled(b, bone.tip)), End: true})
		}
	}
	var err error
	if h.Skeleton, err = skeleton.New(joints); err != nil {
		return nil, fmt.Errorf("the subject could not be measured; check the markers' labels: %w", err)
	}
	h.local = h.Rest()
	return h, nil
}

// encode overwrites row, which holds the frame before, with a pose.
func (h *humanoid) encode(row []float64, p *pose) {
	h.local[0] = skeleton.Transform{Rot: h.turn.Mul(p.root.Rot), Pos: r3.Scale(1/cm, h.turn.Rotate(p.root.Pos))}
	for b := 1; b < len(bones); b++ {
		rot, joint := skeleton.Exp(p.rotation(b)), &h.local[h.joint[b]]
		if h.joint[b] == h.joint[tree.parent[b]] {
			rot = joint.Rot.Mul(rot)
		}
		joint.Rot = rot
	}
	h.Encode(row, h.local)
}
