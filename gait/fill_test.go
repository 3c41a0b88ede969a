package gait

import (
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/testrig"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

var (
	briskWalk = testrig.Walk{Seconds: 12, Vary: 0.1, Seed: 1, ArmSwing: 35}
	stoopWalk = testrig.Walk{Seconds: 12, Vary: 0.1, Seed: 2, Stride: 70, Cadence: 1.5, Crouch: 8, Lean: 25, ArmSwing: 8}
)

func twoWalks() (*Captures, error) {
	return NewCaptures([]Clip{{briskWalk.Clip(), "brisk"}, {stoopWalk.Clip(), "stoop"}}, skeleton.Hints{})
}

var trainTwoWalks = sync.OnceValues(func() (*Model, error) {
	captures, err := twoWalks()
	if err != nil {
		return nil, err
	}
	return Train(captures, Settings{Hidden: []int{40}, Factors: 24, Updates: 600})
})

func twoWalkModel(tb testing.TB) *Model {
	m, err := trainTwoWalks()
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

// another returns a different take of a walk.
func another(walk testrig.Walk, seconds, fps float64) testrig.Walk {
	walk.Seed, walk.Seconds, walk.FPS = walk.Seed+10, seconds, fps
	return walk
}

func erased(tb testing.TB, clip *skeleton.Clip, from, to int, joints ...string) *skeleton.Clip {
	clip = copyClip(clip)
	if err := Erase(clip, from, to, joints...); err != nil {
		tb.Fatal(err)
	}
	return clip
}

// mustFill also checks that the gaps are gone and that nothing else has changed.
func mustFill(tb testing.TB, m *Model, clip *skeleton.Clip) Filled {
	tb.Helper()
	given := slices.Clone(clip.Values)
	filled, err := m.Fill(clip, skeleton.Hints{})
	if err != nil {
		tb.Fatal(err)
	}
	if filled.Skeleton != clip.Skeleton || filled.FrameTime != clip.FrameTime || len(filled.Values) != len(given) || !floats.Same(given, clip.Values) {
		tb.Fatal("the result has another shape, or the input changed")
	}
	for i, x := range filled.Values {
		if math.IsNaN(x) || !math.IsNaN(given[i]) && x != given[i] {
			tb.Fatalf("value %d was %v and is %v", i, given[i], x)
		}
	}
	return filled
}

func clipPoses(clip *skeleton.Clip) []skeleton.Pose { return worldPoses(clip.Stream()) }

// worstMiss returns the farthest that any joint is from its place.
func worstMiss(made, truth []skeleton.Pose) (worst float64) {
	for frame, pose := range truth {
		worst = max(worst, farthest(pose, made[frame]))
	}
	return worst
}

// worstJolt returns the greatest change in any joint's step.
func worstJolt(poses []skeleton.Pose) (worst float64) {
	for frame := 2; frame < len(poses); frame++ {
		for j, joint := range poses[frame-1] {
			worst = max(worst, distance(r3.Add(poses[frame-2][j].Pos, poses[frame][j].Pos), r3.Scale(2, joint.Pos)))
		}
	}
	return worst
}

func TestFillRestoresAWalk(t *testing.T) {
	brisk, stoop := another(briskWalk, 6, 30).Clip(), another(stoopWalk, 6, 30).Clip()
	turning := another(briskWalk, 6, 30)
	turning.Turn = 50
	tall := another(briskWalk, 8, 30)
	tall.Build = testrig.Build{Legs: 1.2, Spine: 3, Twist: true}
	for name, c := range map[string]struct {
		truth    *skeleton.Clip
		from, to int
		joints   []string
		style    string
		within   float64 // centimetres, at any joint in any frame
	}{
		"a leg":                {brisk, 60, 120, []string{"LeftUpLeg"}, "brisk", 8},
		"the upper body":       {stoop, 60, 120, []string{"Spine"}, "stoop", 8},
		"an arm throughout":    {brisk, 0, 180, []string{"RightShoulder"}, "brisk", 12},
		"whole frames":         {stoop, 60, 120, nil, "stoop", 15},
		"the start":            {brisk, 0, 30, nil, "brisk", 25},
		"the end":              {brisk, 150, 180, nil, "brisk", 25},
		"a turn":               {testrig.Moved(turning.Clip(), 100, skeleton.Vec{X: 500, Y: 40}), 60, 120, nil, "brisk", 20},
		"at 100 fps":           {another(briskWalk, 6, 100).Clip(), 201, 333, nil, "brisk", 15},
		"at 24 fps":            {another(briskWalk, 6, 24).Clip(), 50, 80, []string{"RightUpLeg"}, "brisk", 8},
		"one frame":            {another(briskWalk, 6, 120).Clip(), 301, 302, nil, "brisk", 0.2},
		"other Euler angles":   {testrig.Reordered(brisk, "YZX"), 60, 120, nil, "brisk", 15},
		"Z up":                 {testrig.ZUp(brisk), 60, 120, nil, "", 15},
		"under a still root":   {testrig.UnderRoot(brisk), 60, 120, nil, "", 15},
		"another rig":          {testrig.AlongX(tall.Clip()), 90, 150, []string{"LeftUpLeg"}, "", 12},
		"another rig, one arm": {tall.Clip(), 0, 240, []string{"LeftArm"}, "brisk", 20},
		"no legs":              {testrig.Without(brisk, "LeftUpLeg", "RightUpLeg"), 80, 100, []string{"LeftArm"}, "", 15},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && !slices.Contains([]string{"a leg", "a turn", "another rig"}, name) {
				t.Skip("three cases are enough for -short")
			}
			t.Parallel()
			filled := mustFill(t, twoWalkModel(t), erased(t, c.truth, c.from, c.to, c.joints...))
			if c.style != "" && !slices.Equal(filled.Styles, []string{c.style}) {
				t.Errorf("styles %v, want %s", filled.Styles, c.style)
			}
			made, truth := clipPoses(filled.Clip), clipPoses(c.truth)
			if miss := worstMiss(made, truth); miss > c.within {
				t.Errorf("a joint is %.1f cm out, want at most %v", miss, c.within)
			}
			if jolt, usual := worstJolt(made), worstJolt(truth); jolt > 1.2*usual {
				t.Errorf("a jolt of %.2f cm, where the walk's worst is %.2f", jolt, usual)
			}
		})
	}
}

func TestFillKeepsFeetPlanted(t *testing.T) {
	m, truth := twoWalkModel(t), another(briskWalk, 6, 30).Clip()
	poses, planted := clipPoses(mustFill(t, m, erased(t, truth, 60, 120)).Clip), mocap.Contacts(truth, m.Body)
	var slip, went float64
	for frame := 60; frame < 120; frame++ {
		step := func(j int) float64 { return groundStep(poses[frame][j].Pos, poses[frame-1][j].Pos) }
		if planted[frame] == ([2]bool{}) {
			t.Fatal("the test's walk should always have a foot down")
		}
		slip, went = slip+min(step(m.Body.Legs[0].Toe), step(m.Body.Legs[1].Toe)), went+step(m.Body.Hips)
	}
	if slip > 0.02*went {
		t.Errorf("the stiller toe slides %.1f cm as the body goes %.0f", slip, went)
	}
}

func TestFillTakesNoStepsWhileStanding(t *testing.T) {
	walk := another(briskWalk, 12, 30)
	walk.Stand = 4
	truth := walk.Clip()
	for _, joints := range [][]string{{"LeftUpLeg"}, nil} {
		filled := mustFill(t, twoWalkModel(t), erased(t, truth, 30, 70, joints...))
		if miss := worstMiss(clipPoses(filled.Clip), clipPoses(truth)); miss > 3 {
			t.Errorf("without %v, a joint strays %.1f cm", joints, miss)
		}
	}
}

func TestFillManyGapsAndStyles(t *testing.T) {
	m := twoWalkModel(t)
	walker := m.NewWalker(WalkOptions{Seed: 99})
	walker.Schedule([]Cue{{m.Only(0), 0}, {m.Only(1), 10}})
	truth := walker.Stream(25 * FrameRate).Clip()
	clip := erased(t, erased(t, erased(t, truth, 100, 160, "LeftLeg"), 130, 150, "Spine", "RightFoot"), 600, 630)
	for i := 0; i < len(clip.Values); i += 997 {
		clip.Values[i] = math.NaN()
	}
	filled := mustFill(t, m, clip)
	if miss := worstMiss(clipPoses(filled.Clip), clipPoses(truth)); miss > 12 || !slices.Equal(filled.Styles, []string{"stoop", "brisk"}) {
		t.Errorf("a joint is %.1f cm out, in styles %v", miss, filled.Styles)
	}
	if again := mustFill(t, m, clip); !slices.Equal(again.Values, filled.Values) {
		t.Error("a second run differs")
	}
}

func TestFillWithAPlainModel(t *testing.T) {
	if testing.Short() {
		t.Skip("trains a second model")
	}
	captures, err := twoWalks()
	if err != nil {
		t.Fatal(err)
	}
	m, err := Train(captures, Settings{Plain: true, Hidden: []int{20}, Factors: 12, Updates: 100})
	if err != nil {
		t.Fatal(err)
	}
	truth := another(briskWalk, 9, 30).Clip()
	if miss := worstMiss(clipPoses(mustFill(t, m, erased(t, truth, 120, 160)).Clip), clipPoses(truth)); miss > 15 {
		t.Errorf("a joint is %.1f cm out", miss)
	}
}

func TestFillBesideAGlitch(t *testing.T) {
	truth := another(briskWalk, 6, 30).Clip()
	copy(truth.Row(40), []float64{1e5, 1e5, 1e5})
	filled := mustFill(t, twoWalkModel(t), erased(t, truth, 80, 110))
	if miss := worstMiss(clipPoses(filled.Clip), clipPoses(truth)); miss > 10 {
		t.Errorf("a joint is %.1f cm out", miss)
	}
}

// A motion that is nothing like the model's goes on as it was going.
func TestFillAGesture(t *testing.T) {
	truth := testrig.Walk{Seconds: 6}.Clip()
	arm := truth.Skeleton.Column(truth.Skeleton.Find("LeftArm"))
	for frame := range truth.Frames() {
		truth.Row(frame)[arm] = 60 * math.Sin(float64(frame)/25)
	}
	filled := mustFill(t, twoWalkModel(t), erased(t, truth, 70, 85, "LeftArm"))
	if miss := worstMiss(clipPoses(filled.Clip), clipPoses(truth)); miss > 4 {
		t.Errorf("a joint is %.1f cm out", miss)
	}
}

func TestFillScraps(t *testing.T) {
	if testing.Short() {
		t.Skip("fills many clips")
	}
	m, walk := twoWalkModel(t), another(briskWalk, 2, 120).Clip()
	mustFill(t, m, walk)
	mustFill(t, m, erased(t, walk, 1, walk.Frames()))
	mustFill(t, m, erased(t, walk, 0, walk.Frames()-1))
	mustFill(t, m, erased(t, walk.Slice(0, 1), 0, 1, "LeftArm"))
	mustFill(t, m, erased(t, walk.Slice(0, 3), 1, 2))
	mustFill(t, m, erased(t, walk, 0, walk.Frames(), "LeftUpLeg", "RightUpLeg"))
	mustFill(t, m, erased(t, testrig.Without(walk, "LeftUpLeg", "RightUpLeg").Slice(0, 9), 3, 6))
}

func TestFillRefusals(t *testing.T) {
	m, walk := twoWalkModel(t), another(briskWalk, 2, 30).Clip()
	slow := erased(t, walk, 5, 9)
	slow.FrameTime = 1e6
	for cause, clip := range map[string]*skeleton.Clip{
		"nothing of the clip is known": erased(t, walk, 0, walk.Frames()),
		"trained on this skeleton":     erased(t, testrig.Without(walk, "LeftUpLeg", "RightUpLeg"), 0, walk.Frames(), "Head"),
		"frame time":                   slow,
	} {
		if _, err := m.Fill(clip, skeleton.Hints{}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestErase(t *testing.T) {
	walk := testrig.Walk{Seconds: 1}.Clip()
	gaps := mocap.Gaps(erased(t, walk, 3, 7, " leftforearm"))
	if s := walk.Skeleton; len(gaps) != 1 || gaps[0].Start != 3 || gaps[0].End != 7 || !slices.Equal(gaps[0].Joints, []int{s.Find("LeftForeArm"), s.Find("LeftHand")}) {
		t.Errorf("gaps %v", gaps)
	}
	if Erase(walk, 0, 31) == nil || Erase(walk, 0, 5, "Head", "Tail") == nil || floats.HasNaN(walk.Values) {
		t.Error("a bad request was not refused whole")
	}
}

func BenchmarkFill(b *testing.B) {
	m, minute := twoWalkModel(b), another(briskWalk, 60, 120).Clip()
	for name, clip := range map[string]*skeleton.Clip{
		"two seconds of a leg": erased(b, minute, 3000, 3240, "LeftUpLeg"),
		"a minute of an arm":   erased(b, minute, 0, minute.Frames(), "LeftArm"),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				mustFill(b, m, clip)
			}
		})
	}
}

func TestFillJoinsSparseFramesWithLines(t *testing.T) {
	truth := testrig.Walk{Seconds: 60, FPS: 0.2}.Clip()
	filled, hips := mustFill(t, tiny(), erased(t, truth, 5, 7)), tiny().Body.Hips
	want, got := worldPoses(truth.Stream()), worldPoses(filled.Stream())
	if off := distance(want[6][hips].Pos, got[6][hips].Pos); off > 5 {
		t.Errorf("the hips are %.0f cm from their place", off)
	}
}
