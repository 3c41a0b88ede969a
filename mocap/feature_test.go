package mocap_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/realdata"
	"example.com/mocap/internal/testrig"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

func fitted(t *testing.T, clip *skeleton.Clip) (*mocap.Codec, *mocap.Motion) {
	t.Helper()
	body, err := skeleton.Detect(clip, skeleton.Hints{})
	if err != nil {
		t.Fatal(err)
	}
	codec, err := mocap.NewSurvey(clip, body).Codec(clip.Skeleton, body)
	if err != nil {
		t.Fatal(err)
	}
	if err := codec.Check(); err != nil {
		t.Fatal(err)
	}
	return codec, codec.Motion(clip.Stream())
}

func wantRoundTrip(t *testing.T, clip *skeleton.Clip) {
	t.Helper()
	codec, motion := fitted(t, clip)
	back := codec.Stream(motion).Clip()
	got, want := clip.Skeleton.Rest(), clip.Skeleton.Rest()
	for frame := range clip.Frames() {
		back.World(got, frame)
		clip.World(want, frame)
		for j := range got {
			if miss := skeleton.Length(r3.Sub(got[j].Pos, want[j].Pos)) / codec.Body.Height; !(miss < 2e-4) {
				t.Fatalf("frame %d: %q is %.2g body heights out", frame, clip.Skeleton.Joints[j].Name, miss)
			}
		}
	}
}

func TestFeaturesRestoreWorldPositions(t *testing.T) {
	walk := testrig.Walk{Turn: 100, Vary: 0.1}.Clip()
	for name, clip := range map[string]*skeleton.Clip{
		"plain": walk, "Z up": testrig.ZUp(walk), "metres": testrig.Scaled(walk, 0.01), "still root": testrig.UnderRoot(walk),
		"odd axes": testrig.AlongX(walk), "no legs": testrig.Without(walk, "LeftUpLeg", "RightUpLeg"),
	} {
		t.Run(name, func(t *testing.T) { wantRoundTrip(t, clip) })
	}
}

func TestFeaturesRestoreRealCaptures(t *testing.T) {
	for _, name := range []string{
		"cmu-137/bvh/drunk.bvh", "bandai/active/dataset-2_walk-turn-left_active_001.bvh", "wild/bvh/mocopi__jump.bvh",
		"wild/bvh/bvhio__root3ch.bvh", "wild/bvh/blender__puppet.bvh", "wild/bvh/leap__end_site_lower.bvh",
	} {
		t.Run(name, func(t *testing.T) {
			clip, err := mocap.Load(realdata.Path(t, "data/"+name), mocap.LoadOptions{})
			if err != nil {
				t.Fatal(err)
			}
			wantRoundTrip(t, clip)
		})
	}
}

func TestFeaturesIgnorePlaceAndHeading(t *testing.T) {
	clip := testrig.Walk{Turn: -40, Vary: 0.1}.Clip()
	codec, want := fitted(t, clip)
	for _, degrees := range []float64{37, 180, -115} {
		got := codec.Motion(testrig.Moved(clip, degrees, skeleton.Vec{X: 900, Z: -250}).Stream())
		for i := range want.Features {
			if math.Abs(float64(got.Features[i]-want.Features[i])) > 1e-4 {
				t.Fatalf("turned by %v: feature %d of frame %d is %v, not %v", degrees, i%want.Width, i/want.Width, got.Features[i], want.Features[i])
			}
		}
	}
}

func TestHingesHaveOneFeatureAndFixedJointsNone(t *testing.T) {
	clip := testrig.Walk{Vary: 0.1}.Clip()
	s := clip.Skeleton
	head, elbow := s.Find("Head"), s.Find("LeftForeArm")
	stream := clip.Stream()
	next, angle := stream.Next, 0.0
	stream.Next = func(local skeleton.Pose) {
		next(local)
		angle += 0.01
		local[head].Rot = skeleton.Exp(skeleton.Vec{X: 0.2, Y: 3})
		local[elbow].Rot = skeleton.AxisAngle(r3.Unit(skeleton.Vec{X: 1, Y: 2, Z: 3}), 2.6+angle) // through a half turn
	}
	clip = stream.Clip()
	codec, _ := fitted(t, clip)
	axes := map[int]int{}
	for _, axis := range codec.Axes {
		axes[axis.Joint]++
	}
	if axes[head] != 0 || axes[elbow] != 1 {
		t.Errorf("the fixed head has %d features and the hinged elbow %d", axes[head], axes[elbow])
	}
	wantRoundTrip(t, clip)
}

// A symmetric walk is its own mirror image half a stride later.
func TestMirrorIsHalfAStrideOn(t *testing.T) {
	walk := testrig.Walk{Cadence: 1.5, Seconds: 4}.Clip().Slice(0, 120) // three strides of 40 frames
	for name, clip := range map[string]*skeleton.Clip{"plain": walk, "odd axes": testrig.AlongX(walk)} {
		codec, motion := fitted(t, clip)
		mirror, image := codec.Mirror(), make([]float32, motion.Width)
		for frame := 1; frame < 60; frame++ {
			mirror.Apply(image, motion.Row(frame))
			for i, want := range motion.Row(frame + 20) {
				if math.Abs(float64(image[i]-want)) > 0.02 {
					t.Fatalf("%s: feature %d of frame %d mirrors to %v, not %v", name, i, frame, image[i], want)
				}
			}
		}
	}
}

func TestStandingAndAFirstPoseAreCut(t *testing.T) {
	clip := testrig.Walk{Seconds: 9, Stand: 2}.Clip()
	clear(clip.Row(0)[3:]) // the rest pose
	copy(clip.Row(250), slices.Repeat([]float64{math.NaN()}, clip.Skeleton.Width()))
	parts := mocap.Stretches(clip)
	if len(parts) != 2 || parts[0].Frames() != 249 || parts[1].Frames() != clip.Frames()-251 {
		t.Fatalf("got %d stretches, the first of %d frames", len(parts), parts[0].Frames())
	}
	_, motion := fitted(t, parts[0])
	if start, end := motion.Moving(); start < 78 || start > 96 || end < 173 || end > 191 {
		t.Errorf("the body gets going over frames 78 to 96 and stops over 173 to 191, not at %d and %d", start, end)
	}
}

func TestBriefDropoutsAreBridged(t *testing.T) {
	clip := testrig.Walk{Seconds: 4}.Clip()
	clip.Row(10)[7], clip.Row(12)[7] = 179, -177
	clip.Row(11)[7] = math.NaN()
	for frame := 1; frame < 100; frame++ {
		clip.Row(frame)[20+frame%5] = math.NaN()
	}
	for frame := 50; frame < 70; frame++ { // too long
		clip.Row(frame)[9] = math.NaN()
	}
	parts := mocap.Stretches(clip)
	if len(parts) != 2 || parts[0].Frames() != 50 || parts[1].Frames() != clip.Frames()-70 {
		t.Fatalf("got %d stretches, the first of %d frames", len(parts), parts[0].Frames())
	}
	if got := parts[0].Row(11)[7]; got != 181 || !math.IsNaN(clip.Row(11)[7]) {
		t.Errorf("bridged with %v, and the clip itself has %v", got, clip.Row(11)[7])
	}
}

func TestLevelFindsASlopingFloor(t *testing.T) {
	clip := testrig.Walk{Seconds: 12, Turn: 30}.Clip()
	for frame := range clip.Frames() {
		row := clip.Row(frame)
		row[1] += 40 + 0.01*row[0] - 0.008*row[2]
	}
	codec, motion := fitted(t, clip)
	motion.Level()
	planted := 0
	for frame, contact := range motion.Contacts() {
		if contact[0] > 0.99 {
			planted++
			if off := motion.Toes[frame][0].Y - mocap.Sole*codec.Body.Height; math.Abs(off) > 1 {
				t.Fatalf("frame %d: the planted toe is %.1f cm off the floor", frame, off)
			}
		}
	}
	if share := float64(planted) / float64(clip.Frames()); share < 0.5 || share > 0.7 {
		t.Errorf("the foot is planted for 60%% of the time, not %.0f%%", 100*share)
	}
}

func TestPhaseKeepsTimeWithTheSteps(t *testing.T) {
	for name, walk := range map[string]testrig.Walk{
		"forwards": {Seconds: 6, Cadence: 1.6}, "backwards": {Seconds: 6, Cadence: 1.6, Stride: -80}, "turning": {Seconds: 6, Cadence: 1.6, Turn: 60},
	} {
		_, motion := fitted(t, walk.Clip())
		phase, want := motion.Phase(), 1.6*math.Pi/30
		if len(phase) != motion.Frames() {
			t.Fatalf("%s: no phase", name)
		}
		for frame := 5; frame < len(phase)-5; frame++ { // The smoothing is one-sided at the ends.
			if rate := phase[frame] - phase[frame-1]; math.Abs(rate/want-1) > 0.1 {
				t.Fatalf("%s: frame %d advances by %.3f, not %.3f", name, frame, rate, want)
			}
		}
		swing := slices.IndexFunc(phase, func(p float64) bool { return p > 2*math.Pi })
		if contact := motion.Contacts()[swing]; contact[0] > 0.1 || contact[1] < 0.9 {
			t.Errorf("%s: at phase 0 the left foot should swing, but contacts are %v", name, contact)
		}
	}
	if _, motion := fitted(t, testrig.Walk{Seconds: 0.7}.Clip()); motion.Phase() != nil {
		t.Error("less than a stride has a phase")
	}
}
