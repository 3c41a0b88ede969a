package mocap_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/realdata"
	"example.com/mocap/internal/testrig"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// A performance is a clip's body and its world poses, with Y up and legs of length 1.
type performance struct {
	skeleton.Body
	frames []skeleton.Pose
}

func bodyOf(tb testing.TB, clip *skeleton.Clip) skeleton.Body {
	tb.Helper()
	body, err := skeleton.Detect(clip, skeleton.Hints{})
	if err != nil {
		tb.Fatal(err)
	}
	return body
}

func perform(clip *skeleton.Clip, body skeleton.Body) performance {
	p, leg := performance{Body: body}, body.Legs[0]
	length := 0.0
	for frame := range clip.Frames() {
		world := clip.Skeleton.Rest()
		clip.World(world, frame)
		if frame == 0 {
			length = skeleton.Length(world.Line(leg.Hip, leg.Knee)) + skeleton.Length(world.Line(leg.Knee, leg.Ankle))
		}
		for j := range world {
			world[j].Pos = r3.Scale(1/length, mocap.Upright(body).Rotate(world[j].Pos))
		}
		p.frames = append(p.frames, world)
	}
	return p
}

func retargeted(t *testing.T, clip, onto *skeleton.Clip) (from, to performance) {
	t.Helper()
	source, target := bodyOf(t, clip), bodyOf(t, onto)
	stream, err := mocap.Retarget(clip.Stream(), source, onto.Skeleton, target)
	if err != nil {
		t.Fatal(err)
	}
	return perform(clip, source), perform(stream.Clip(), target)
}

// step returns how far joint j moves over the ground into a frame.
func (p performance) step(frame, j int) float64 {
	d := r3.Sub(p.frames[frame][j].Pos, p.frames[frame-1][j].Pos)
	return math.Hypot(d.X, d.Z)
}

// slide returns the mean step of the stillest foot joint.
func (p performance) slide() (sum float64) {
	for frame := 1; frame < len(p.frames); frame++ {
		stillest := math.Inf(1)
		for _, leg := range p.Legs {
			stillest = min(stillest, p.step(frame, leg.Ankle), p.step(frame, mocap.Toe(leg)))
		}
		sum += stillest
	}
	return sum / float64(len(p.frames))
}

func otherRigs() map[string]*skeleton.Clip {
	rest := func(b testrig.Build) *skeleton.Clip { return &skeleton.Clip{Skeleton: b.Skeleton()} }
	lanky := testrig.Walk{Build: testrig.Build{Legs: 1.3, Feet: 0.7, Spine: 6, Twist: true}}.Clip()
	return map[string]*skeleton.Clip{
		"squat, arms down": rest(testrig.Build{Legs: 0.6, Feet: 1.3, Width: 1.3, Droop: 50, Fingers: 3}),
		"one spine joint":  rest(testrig.Build{Spine: 1, Arms: 0.8}),
		"lanky, nonsense":  testrig.Renamed(testrig.AlongX(lanky)),
		"Z up, one frame":  testrig.UnderRoot(testrig.Scaled(testrig.ZUp(lanky), 0.01)).Slice(3, 4),
	}
}

func TestRetargetKeepsFeetPlantedAndLimbsPointing(t *testing.T) {
	walk := testrig.Walk{Turn: 35, Vary: 0.1, Lean: 25, ArmSwing: 40}.Clip()
	for name, onto := range otherRigs() {
		from, to := retargeted(t, testrig.ZUp(walk), onto)
		for frame := 1; frame < len(from.frames); frame++ {
			a, b := from.frames[frame], to.frames[frame]
			for side := range 2 {
				was, is := from.Legs[side], to.Legs[side]
				if from.step(frame, was.Toe) < 1e-9 && (to.step(frame, is.Toe) > 1e-6 || math.Abs(b[is.Toe].Pos.Y-to.frames[0][to.Legs[0].Toe].Pos.Y) > 1e-3) ||
					from.step(frame, was.Ankle) < 1e-9 && to.step(frame, is.Ankle) > 1e-6 {
					t.Fatalf("%s, frame %d: a planted foot moves to %v", name, frame, b[is.Toe].Pos)
				}
				x, y := from.Arms[side], to.Arms[side]
				for part, lines := range map[string][2]skeleton.Vec{
					"upper arm": {a.Line(x.Shoulder, x.Elbow), b.Line(y.Shoulder, y.Elbow)},
					"forearm":   {a.Line(x.Elbow, x.Wrist), b.Line(y.Elbow, y.Wrist)},
					"thigh":     {a.Line(was.Hip, was.Knee), b.Line(is.Hip, is.Knee)},
					"trunk":     {a.Line(from.Hips, from.Head), b.Line(to.Hips, to.Head)},
				} {
					least := 0.999
					if part == "thigh" {
						least = 0.95 // It gives way to the foot.
					}
					if cos := r3.Cos(lines[0], lines[1]); cos < least {
						t.Fatalf("%s, frame %d: the %s is off by %.0f°", name, frame, part, math.Acos(cos)*180/math.Pi)
					}
				}
			}
		}
	}
}

func TestUnequalLegsBothReachTheGround(t *testing.T) {
	s := testrig.Build{}.Skeleton()
	joints := slices.Clone(s.Joints)
	joints[s.Find("RightFoot")].Offset.Y *= 0.7
	lame, err := skeleton.New(joints)
	if err != nil {
		t.Fatal(err)
	}
	from, to := retargeted(t, testrig.Walk{}.Clip(), &skeleton.Clip{Skeleton: lame})
	for frame := 1; frame < len(from.frames); frame++ {
		if step := to.step(frame, to.Legs[1].Toe); from.step(frame, from.Legs[1].Toe) < 1e-9 && step > 1e-6 {
			t.Fatalf("frame %d: a planted foot moves by %v", frame, step)
		}
	}
}

func TestALegWithNoToeStandsOnItsAnkle(t *testing.T) {
	joints := slices.Clone(testrig.Build{}.Skeleton().Joints)
	for j, joint := range joints {
		if joint.Parent >= 0 && (strings.HasSuffix(joint.Name, "ToeBase") || strings.HasSuffix(joints[joint.Parent].Name, "ToeBase")) {
			joints[j].Offset = skeleton.Vec{}
		}
	}
	stumps, err := skeleton.New(joints)
	if err != nil {
		t.Fatal(err)
	}
	from, to := retargeted(t, testrig.Walk{}.Clip(), &skeleton.Clip{Skeleton: stumps})
	for frame := 1; frame < len(from.frames); frame++ {
		if step := to.step(frame, to.Legs[0].Ankle); from.step(frame, from.Legs[0].Toe) < 1e-9 && step > 1e-6 {
			t.Fatalf("frame %d: a planted foot moves by %v", frame, step)
		}
	}
}

func TestRetargetKeepsALoopSeamless(t *testing.T) {
	walk := testrig.Walk{}.Clip()
	for name, onto := range otherRigs() {
		for start := 0; start < 30; start += 4 {
			_, to := retargeted(t, walk.Slice(start, start+31), onto)
			first, last := to.frames[0], to.frames[30]
			for j := to.Hips; j < len(first); j++ {
				if gap := skeleton.Length(r3.Sub(first.Line(to.Hips, j), last.Line(to.Hips, j))); gap > 0.005 {
					t.Fatalf("%s, from frame %d: joint %d ends %.4f legs from its start", name, start, j, gap)
				}
			}
		}
	}
}

func TestRetargetOntoItselfChangesNothing(t *testing.T) {
	walk := testrig.Walk{Turn: 20, Vary: 0.1}.Clip()
	from, to := retargeted(t, walk, walk)
	for frame, world := range from.frames {
		for j := range world {
			if miss := skeleton.Length(r3.Sub(world[j].Pos, to.frames[frame][j].Pos)); miss > 1e-3 {
				t.Fatalf("frame %d: joint %d moves by %v", frame, j, miss)
			}
		}
	}
}

func TestRetargetCarriesOnAfterAGap(t *testing.T) {
	walk := testrig.Walk{}.Clip()
	walk.Row(40)[0] = math.NaN()
	_, to := retargeted(t, walk, otherRigs()["one spine joint"])
	for frame, world := range to.frames {
		if gap := slices.ContainsFunc(world, func(t skeleton.Transform) bool { return math.IsNaN(t.Pos.X) }); gap != (frame == 40) {
			t.Errorf("frame %d: gap is %v", frame, gap)
		}
	}
}

func TestRetargetNeedsTwoBipeds(t *testing.T) {
	walk := testrig.Walk{}.Clip()
	bust := testrig.Without(walk, "LeftUpLeg", "RightUpLeg")
	for want, clips := range map[string][2]*skeleton.Clip{"motion's skeleton": {bust, walk}, "new skeleton": {walk, bust}} {
		_, err := mocap.Retarget(clips[0].Stream(), bodyOf(t, clips[0]), clips[1].Skeleton, bodyOf(t, clips[1]))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to blame the %s", err, want)
		}
	}
}

func TestRetargetedCapturesSlideNoMore(t *testing.T) {
	load := func(name string) *skeleton.Clip {
		clip, err := mocap.Load(realdata.Path(t, "data/"+name), mocap.LoadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		return clip
	}
	for _, source := range []string{"cmu-137/bvh/cat.bvh", "bandai/normal/dataset-2_walk-turn-left_normal_001.bvh"} {
		walk := mocap.Resample(load(source).Stream(), 30).Clip()
		for _, target := range []string{"bandai__wave", "mocopi__jump", "makehuman__tpose", "mobu__reference_root", "qavimator__relaxed", "kinect__mae", "kinect__nan"} {
			if from, to := retargeted(t, walk, load("wild/bvh/"+target+".bvh")); !(to.slide() < 1.25*from.slide()) {
				t.Errorf("%s on %s slides %v, and did %v", source, target, to.slide(), from.slide())
			}
		}
	}
}

func BenchmarkRetarget150Joints(b *testing.B) {
	walk, onto := testrig.Walk{}.Clip(), &skeleton.Clip{Skeleton: testrig.Build{Fingers: 13, Feet: 1.2}.Skeleton()}
	in, frame := walk.Stream(), 0
	in.Next = func(local skeleton.Pose) { walk.Pose(local, frame%walk.Frames()) }
	out, err := mocap.Retarget(in, bodyOf(b, walk), onto.Skeleton, bodyOf(b, onto))
	if err != nil {
		b.Fatal(err)
	}
	local := onto.Skeleton.Rest()
	b.ReportAllocs()
	for ; b.Loop(); frame++ {
		out.Next(local)
	}
}
