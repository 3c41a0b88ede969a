package skeleton_test

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
	"pgregory.net/rapid"

	"example.com/mocap/internal/testrig"
	"example.com/mocap/skeleton"
)

type vec = skeleton.Vec

func near(a, b vec, tolerance float64) bool { return skeleton.Length(r3.Sub(a, b)) <= tolerance }

func detect(tb testing.TB, clip *skeleton.Clip) skeleton.Body {
	tb.Helper()
	body, err := skeleton.Detect(clip, skeleton.Hints{})
	if err != nil {
		tb.Fatal(err)
	}
	return body
}

// parts names the hips, the head, and the joints of the left leg and arm.
func parts(s *skeleton.Skeleton, body skeleton.Body) string {
	joints := []int{body.Hips, body.Head}
	for _, leg := range body.Legs[:len(body.Legs)/2] {
		joints = append(joints, leg.Hip, leg.Knee, leg.Ankle, leg.Toe)
	}
	for _, arm := range body.Arms[:len(body.Arms)/2] {
		joints = append(joints, arm.Shoulder, arm.Elbow, arm.Wrist)
	}
	var names []string
	for _, j := range joints {
		switch {
		case j < 0:
			names = append(names, "-")
		case s.Joints[j].End:
			names = append(names, "end")
		default:
			names = append(names, s.Joints[j].Name)
		}
	}
	return strings.Join(names, " ")
}

const rigParts = "Hips Head LeftUpLeg LeftLeg LeftFoot LeftToeBase LeftArm LeftForeArm LeftHand"

func checkRig(t *testing.T, clip *skeleton.Clip, up vec) {
	t.Helper()
	s, body := clip.Skeleton, detect(t, testrig.Renamed(clip))
	if got := parts(s, body); got != rigParts || body.Up != up || body.Mirror == nil {
		t.Fatalf("found %s, up %v, mirror %v", got, body.Up, body.Mirror)
	}
	swap := strings.NewReplacer("Left", "Right", "Right", "Left")
	for j, joint := range s.Joints {
		if twin := s.Joints[body.Mirror[j]].Name; twin != swap.Replace(joint.Name) {
			t.Errorf("%s mirrors to %s", joint.Name, twin)
		}
		if !joint.End && (body.Sides[j] == skeleton.Left) != strings.HasPrefix(joint.Name, "Left") {
			t.Errorf("%s is on side %d", joint.Name, body.Sides[j])
		}
	}
}

func TestDetectFindsAnyBuildAndGaitWithoutNames(t *testing.T) {
	builds := []testrig.Build{
		{}, {Twist: true}, {Fingers: 3, Spine: 5, Droop: 45}, {Legs: 0.55, Width: 1.3, Feet: 1.2},
		{Legs: 1.3, Trunk: 0.7, Spine: 1}, {Arms: 1.6, Legs: 0.8, Twist: true, Fingers: 13},
	}
	walks := []testrig.Walk{{}, {Crouch: 20, Lean: 80}, {Stride: -50}, {InPlace: true}, {Turn: 90, Vary: 0.2}}
	for b, build := range builds {
		for w, walk := range walks {
			t.Run(fmt.Sprint(b, "/", w), func(t *testing.T) {
				walk.Build = build
				checkRig(t, walk.Clip(), vec{Y: 1})
				checkRig(t, testrig.AlongX(testrig.ZUp(walk.Clip())).Slice(7, 8), vec{Z: 1})
			})
		}
		checkRig(t, &skeleton.Clip{Skeleton: build.Skeleton()}, vec{Y: 1})
	}
}

func TestDetectSeesThroughAnAskewPelvis(t *testing.T) {
	for _, degrees := range []float64{-135, -80, 80, 105} {
		walk, twist := testrig.Walk{}.Stream(), skeleton.AxisAngle(vec{Y: 1}, degrees*math.Pi/180)
		askew := walk
		askew.Next = func(local skeleton.Pose) {
			walk.Next(local)
			local[0].Rot = local[0].Rot.Mul(twist)
			for j, joint := range walk.Skeleton.Joints {
				if joint.Parent == 0 {
					local[j].Rot = twist.Inverse().Mul(local[j].Rot)
				}
			}
		}
		checkRig(t, askew.Clip(), vec{Y: 1})
	}
}

func TestAKneeBentSlightlyBackwardsKeepsItsHinge(t *testing.T) {
	s := testrig.Build{}.Skeleton()
	for degrees, want := range map[float64]vec{-25: {X: 1}, -70: {X: -1}} {
		clip := skeleton.Stream{Skeleton: s, FrameTime: 1, Frames: 1, Next: func(local skeleton.Pose) {
			local[s.Find("LeftLeg")].Rot = skeleton.AxisAngle(vec{X: 1}, degrees*math.Pi/180)
		}}.Clip()
		if got := detect(t, clip).Legs[0].Hinge; !near(got, want, 0.05) {
			t.Errorf("a knee at %v° has the hinge %v", degrees, got)
		}
	}
}

func TestDetectSeesThroughRewrites(t *testing.T) {
	clip := testrig.Walk{Vary: 0.1}.Clip()
	gappy := testrig.Renamed(clip)
	for frame := 0; frame < gappy.Frames(); frame += 2 {
		gappy.Row(frame)[frame%12] = math.NaN()
	}
	gappy.Skeleton = clip.Skeleton
	y, z := vec{Y: 1}, vec{Z: 1}
	for name, c := range map[string]struct {
		clip        *skeleton.Clip
		up, forward vec
		metres      float64
	}{
		"plain":     {clip, y, z, 0.01},
		"Z up":      {testrig.ZUp(clip), z, vec{Y: -1}, 0.01},
		"Y down":    {testrig.ZUp(testrig.ZUp(clip)), vec{Y: -1}, vec{Z: -1}, 0.01},
		"metres":    {testrig.Scaled(clip, 0.01), y, z, 1},
		"inches":    {testrig.Scaled(clip, 1/2.54), y, z, 0.0254},
		"reordered": {testrig.Reordered(clip, "XZY"), y, z, 0.01},
		"rooted":    {testrig.UnderRoot(clip), y, z, 0.01},
		"moved":     {testrig.Moved(clip, 160, vec{X: 900, Y: -400}), y, z, 0.01},
		"gaps":      {gappy, y, z, 0.01},
	} {
		t.Run(name, func(t *testing.T) {
			checkRig(t, c.clip, c.up)
			body := detect(t, c.clip)
			if !near(body.Forward, c.forward, 0.01) || body.Metres != c.metres || math.Abs(body.Height*body.Metres-1.75) > 0.05 {
				t.Errorf("forward %v, %v units of %v m", body.Forward, body.Height, body.Metres)
			}
			if !near(body.Legs[1].Hinge, vec{X: 1}, 0.01) {
				t.Errorf("the knee bends about %v", body.Legs[1].Hinge)
			}
		})
	}
}

// creature returns a still clip of a body with straight chains on a root.
func creature(t *testing.T, build func(chain func(parent int, offsets ...vec) int)) *skeleton.Clip {
	t.Helper()
	turns := []skeleton.Channel{skeleton.ZRotation, skeleton.XRotation, skeleton.YRotation}
	joints := []skeleton.Joint{{Name: "root", Parent: -1, Channels: append(turns, 0, 1, 2)}}
	build(func(parent int, offsets ...vec) int {
		for _, offset := range offsets {
			joints = append(joints, skeleton.Joint{Name: fmt.Sprint("j", len(joints)), Parent: parent, Offset: offset, Channels: turns})
			parent = len(joints) - 1
		}
		return parent
	})
	s, err := skeleton.New(joints)
	if err != nil {
		t.Fatal(err)
	}
	return &skeleton.Clip{Skeleton: s}
}

func TestDetectOnOtherBodies(t *testing.T) {
	clip := testrig.Walk{}.Clip()
	hand := creature(t, func(chain func(int, ...vec) int) {
		for _, x := range []float64{-4, -2, 0, 2, 4} {
			chain(0, vec{X: x, Z: 8}, vec{Z: 4}, vec{Z: 3}, vec{Z: 2})
		}
	})
	dog := creature(t, func(chain func(int, ...vec) int) {
		for _, x := range []float64{6, -6} {
			chain(0, vec{X: x}, vec{Y: -20, Z: 6}, vec{Y: -20, Z: -8}, vec{Y: -8, Z: 5})
		}
		chain(0, vec{Z: -10}, vec{Z: -10}, vec{Z: -10})
		chest := chain(0, vec{Z: 25}, vec{Z: 25})
		for _, x := range []float64{7, -7} {
			chain(chest, vec{X: x}, vec{Y: -20, Z: -4}, vec{Y: -20, Z: 3}, vec{Y: -8, Z: 3})
		}
		chain(chest, vec{Y: 8, Z: 8}, vec{Y: 8, Z: 8})
	})
	for want, clip := range map[string]*skeleton.Clip{
		"Hips Head LeftArm LeftForeArm LeftHand":        testrig.Without(clip, "LeftUpLeg", "RightUpLeg"),
		"Hips - LeftUpLeg LeftLeg LeftFoot LeftToeBase": testrig.Without(clip, "Spine"),
		"Hips -":                           testrig.UnderRoot(testrig.Without(clip, "LeftUpLeg", "RightUpLeg", "Spine1")),
		"root -":                           hand,
		"root j23 j1 j2 j3 j4 j14 j15 j16": dog,
	} {
		body := detect(t, clip)
		if got := parts(clip.Skeleton, body); got != want || body.Up != (vec{Y: 1}) || !near(body.Forward, vec{Z: 1}, 0.05) {
			t.Errorf("found %s, up %v, forward %v; want %s", got, body.Up, body.Forward, want)
		}
	}
}

func TestDetectGivesAnySkeletonAUsableBody(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		coordinate := rapid.SampledFrom([]float64{0, 0, 1, -1, 3})
		var joints []skeleton.Joint
		for j := range rapid.IntRange(1, 24).Draw(t, "joints") {
			parent := j - 1
			for parent >= 0 && rapid.IntRange(0, 2).Draw(t, "climb") == 2 {
				parent = joints[parent].Parent
			}
			joints = append(joints, skeleton.Joint{
				Parent: parent, Offset: vec{X: coordinate.Draw(t, "x"), Y: coordinate.Draw(t, "y")},
				Channels: []skeleton.Channel{3, 4, 5, 0, 1, 2}[:rapid.IntRange(0, 6).Draw(t, "channels")],
			})
		}
		s, err := skeleton.New(joints)
		if err != nil {
			t.Fatal(err)
		}
		n := s.Width() * rapid.IntRange(0, 2).Draw(t, "frames")
		values := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0, 0, 90, 180, -7, math.NaN()}), n, n).Draw(t, "values")
		body, err := skeleton.Detect(&skeleton.Clip{Skeleton: s, FrameTime: 1, Values: values}, skeleton.Hints{})
		if _, notFinite := json.Marshal(body); err != nil || notFinite != nil || body.Hips < 0 || body.Height <= 0 || body.Metres <= 0 ||
			math.Abs(skeleton.Length(body.Forward)-1) > 1e-9 || len(body.Sides) != len(joints) {
			t.Fatalf("%+v, %v", body, err)
		}
	})
}

func TestHintsOverride(t *testing.T) {
	clip := testrig.UnderRoot(testrig.Walk{}.Clip())
	s := clip.Skeleton
	body, err := skeleton.Detect(clip, skeleton.Hints{Up: vec{Z: 2}, Metres: 3, Hips: "Root"})
	if err != nil || body.Up != (vec{Z: 1}) || body.Metres != 3 || body.Hips != 0 {
		t.Errorf("%+v, %v", body, err)
	}
	for _, hints := range []skeleton.Hints{{Forward: vec{Z: -1}}, {Feet: []string{"RightFoot", "LeftFoot"}}} {
		body, err := skeleton.Detect(clip, hints)
		want := strings.ReplaceAll(rigParts, "Left", "Right")
		if err != nil || parts(s, body) != want || !near(body.Forward, vec{Z: -1}, 0.01) {
			t.Errorf("%+v gives %+v, %v", hints, body, err)
		}
	}
	for want, hints := range map[string]skeleton.Hints{
		"along X, Y or Z":        {Up: vec{X: 1, Y: 1}},
		"positive number":        {Metres: -1},
		"must be a direction":    {Forward: vec{X: math.NaN()}},
		`no joint named "Tail"`:  {Hips: "Tail"},
		"not carry both legs":    {Hips: "Head"},
		"name two feet":          {Feet: []string{"LeftFoot"}},
		"not on two legs":        {Feet: []string{"LeftFoot", "LeftLeg"}},
		"needs a thigh and a sh": {Feet: []string{"LeftLeg", "RightLeg"}},
	} {
		if _, err := skeleton.Detect(clip, hints); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", hints, err, want)
		}
	}
}

func TestDetectLeavesTheClipAndSurvivesJSON(t *testing.T) {
	clip := testrig.Walk{}.Clip()
	before, body := slices.Clone(clip.Values), detect(t, clip)
	text, err := json.Marshal(body)
	if err != nil {
		t.Fatal(err)
	}
	var back skeleton.Body
	if err := json.Unmarshal(text, &back); err != nil || !reflect.DeepEqual(back, body) || !slices.Equal(before, clip.Values) {
		t.Errorf("got %+v, %v; want %+v", back, err, body)
	}
}

func BenchmarkDetect150Joints(b *testing.B) {
	clip := testrig.Walk{Build: testrig.Build{Fingers: 13}, Seconds: 60}.Clip()
	for b.Loop() {
		detect(b, clip)
	}
}
