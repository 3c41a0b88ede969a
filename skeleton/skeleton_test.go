package skeleton_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/testrig"
	"example.com/mocap/skeleton"
)

func TestNewRefuses(t *testing.T) {
	type joints = []skeleton.Joint
	root := skeleton.Joint{Parent: -1}
	for _, c := range []struct {
		want   string
		joints joints
	}{
		{"1 to 10000 joints", nil},
		{"1 to 10000 joints", slices.Repeat(joints{root}, skeleton.MaxJoints+1)},
		{"depth-first", joints{{Parent: 0}}},
		{"depth-first", joints{root, {Parent: -2}}},
		{"depth-first", joints{root, {Parent: 0}, {Parent: 0}, {Parent: 1}}},
		{"parent is an End Site", joints{root, {Parent: 0, End: true}, {Parent: 1}}},
		{"needs a parent", joints{{Parent: -1, End: true}}},
		{"no channels", joints{root, {Parent: 0, End: true, Channels: []skeleton.Channel{0}}}},
		{"not finite", joints{{Parent: -1, Offset: vec{Y: math.NaN()}}}},
		{"unknown channel", joints{{Parent: -1, Channels: []skeleton.Channel{9}}}},
		{"Yrotation is listed twice", joints{{Parent: -1, Channels: []skeleton.Channel{4, 4}}}},
	} {
		if _, err := skeleton.New(c.joints); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestTreeQueries(t *testing.T) {
	s := testrig.Build{}.Skeleton()
	chest, hand, head := s.Find("Spine1"), s.Find("LeftHand"), s.Find("Head")
	if s.Common(hand, head) != chest || s.Common(chest, head) != chest || !s.Under(hand, chest) || s.Under(chest, hand) {
		t.Error("the chest should carry the hand and the head")
	}
	if got := s.Path(chest, head); !slices.Equal(got, []int{s.Find("Neck"), head}) {
		t.Errorf("the path from chest to head is %v", got)
	}
	if s.Find("") != -1 || s.Width() != 66 || s.Column(1) != 6 {
		t.Errorf("End Site found at %d, width %d, second column %d", s.Find(""), s.Width(), s.Column(1))
	}
}

func TestForwardMatchesRotatingEachOffset(t *testing.T) {
	clip := testrig.Walk{Turn: 50, Lean: 20}.Clip()
	local, world := poses(clip, 40)
	for j := range world {
		var want vec
		for k := j; k >= 0; k = clip.Skeleton.Joints[k].Parent {
			if turn := local[k].Rot.Log(); turn != (vec{}) {
				want = r3.Rotate(want, skeleton.Length(turn), turn)
			}
			want = r3.Add(want, local[k].Pos)
		}
		if !near(world[j].Pos, want, 1e-9) || !near(world[j].Inverse().Apply(want), vec{}, 1e-9) {
			t.Errorf("joint %d is at %v, want %v", j, world[j].Pos, want)
		}
	}
	clip.World(local, 40)
	if !slices.Equal(local, world) {
		t.Error("forward kinematics in place differs")
	}
}

func TestStreamAndSliceKeepTheValues(t *testing.T) {
	clip := testrig.Walk{Turn: 200}.Clip() // Its heading passes 180° more than once.
	back := clip.Slice(0, 110).Stream().Clip()
	if back.Frames() != 110 || math.Abs(back.Seconds()-110.0/30) > 1e-12 {
		t.Fatalf("%d frames, %v s", back.Frames(), back.Seconds())
	}
	for i, value := range back.Values {
		if math.Abs(value-clip.Values[i]) > 1e-8 {
			t.Fatalf("value %d is %v, want %v", i, value, clip.Values[i])
		}
	}
	if yaw := back.Row(109)[5]; yaw < 700 {
		t.Errorf("after two turns the heading is %v", yaw)
	}
}

func TestBlendIsPartWay(t *testing.T) {
	clip := testrig.Walk{}.Clip()
	a, _ := poses(clip, 0)
	b, mix := poses(clip, 12)
	mix.Blend(a, b, 0.25)
	for j := range mix {
		whole := angle(a[j].Rot, b[j].Rot)
		if math.Abs(angle(a[j].Rot, mix[j].Rot)-whole/4)+math.Abs(angle(mix[j].Rot, b[j].Rot)-3*whole/4) > 1e-9 ||
			!near(r3.Scale(4, mix[j].Pos), r3.Add(r3.Scale(3, a[j].Pos), b[j].Pos), 1e-9) {
			t.Errorf("joint %d: %v is not a quarter of the way from %v to %v", j, mix[j], a[j], b[j])
		}
	}
}

func BenchmarkPose150Joints(b *testing.B) {
	clip := testrig.AlongX(testrig.Walk{Build: testrig.Build{Fingers: 13}}.Clip())
	s, row := clip.Skeleton, slices.Clone(clip.Row(9))
	local, world := poses(clip, 9)
	for name, step := range map[string]func(){
		"Decode":  func() { s.Decode(local, row) },
		"Forward": func() { s.Forward(world, local) },
		"Encode":  func() { s.Encode(row, local) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				step()
			}
		})
	}
}
