package skeleton_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/testrig"
	"example.com/mocap/skeleton"
)

func poses(clip *skeleton.Clip, frame int) (local, world skeleton.Pose) {
	local, world = clip.Skeleton.Rest(), clip.Skeleton.Rest()
	if frame < clip.Frames() {
		clip.Pose(local, frame)
	}
	clip.Skeleton.Forward(world, local)
	return local, world
}

func angle(a, b skeleton.Quat) float64 { return skeleton.Length(a.Inverse().Mul(b).Log()) }

func TestReachHitsTargetsAndKeepsHingeAndFoot(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	clip := testrig.AlongX(testrig.Walk{Build: testrig.Build{Twist: true}, Turn: 40}.Clip())
	s, body := clip.Skeleton, detect(t, clip)
	for frame := range clip.Frames() {
		local, world := poses(clip, frame)
		leg, before, beforeLocal := body.Legs[frame%2], slices.Clone(world), slices.Clone(local)
		if !s.ReachLeg(local, world, leg, world[leg.Ankle].Pos) || !slices.Equal(world, before) {
			t.Fatal("reaching for where the ankle is changed the pose")
		}
		way := r3.Scale(0.3+0.65*rng.Float64(), skeleton.Unit(vec{X: rng.NormFloat64(), Y: -1, Z: rng.NormFloat64()}))
		foot := r3.Add(world[leg.Hip].Pos, r3.Scale(84, way))
		if !s.ReachLeg(local, world, leg, foot) {
			t.Fatalf("frame %d: not reached", frame)
		}
		fresh := s.Rest()
		s.Forward(fresh, local)
		if !slices.Equal(fresh, world) || !near(world[leg.Ankle].Pos, foot, 1e-9) {
			t.Fatalf("frame %d: ankle at %v, want %v", frame, fresh[leg.Ankle].Pos, foot)
		}
		if angle(world[leg.Ankle].Rot, before[leg.Ankle].Rot) > 1e-9 {
			t.Fatalf("frame %d: the foot turned", frame)
		}
		if turn := local[leg.Knee].Rot.Mul(beforeLocal[leg.Knee].Rot.Inverse()).Log(); !near(r3.Cross(turn, leg.Hinge), vec{}, 1e-3) {
			t.Fatalf("frame %d: the knee turned about %v, not its hinge %v", frame, turn, leg.Hinge)
		}
	}
}

func TestReachBendsAStraightOrOverstretchedKneeForwards(t *testing.T) {
	clip := &skeleton.Clip{Skeleton: testrig.Build{}.Skeleton()}
	s, leg := clip.Skeleton, detect(t, clip).Legs[0]
	for _, bend := range []float64{0, -0.1} {
		local, world := poses(clip, 0)
		local[leg.Knee].Rot = skeleton.AxisAngle(vec{X: 1}, bend)
		s.Forward(world, local)
		if !s.ReachLeg(local, world, leg, r3.Add(world[leg.Hip].Pos, vec{Y: -70})) || world[leg.Knee].Pos.Z < 20 {
			t.Errorf("from a bend of %v the knee goes to %v", bend, world[leg.Knee].Pos)
		}
	}
}

func TestReachDoesNotPopAtFullStretch(t *testing.T) {
	clip := testrig.Walk{Crouch: 10}.Clip()
	s, leg := clip.Skeleton, detect(t, clip).Legs[0]
	last := math.NaN()
	for distance := 80.0; distance < 90; distance += 0.01 {
		local, world := poses(clip, 5)
		reached := s.ReachLeg(local, world, leg, r3.Add(world[leg.Hip].Pos, vec{Y: -distance}))
		bend := angle(local[leg.Knee].Rot, skeleton.Identity)
		// With no easing, the last step to full stretch would be 0.03.
		if bend > last+1e-7 || last-bend > 0.004 || distance < 83 && !reached || distance > 84 && reached {
			t.Fatalf("at %v: bend %v after %v, reached %v", distance, bend, last, reached)
		}
		last = bend
	}
}

func TestReachDoesNotAllocate(t *testing.T) {
	clip := testrig.Walk{}.Clip()
	leg := detect(t, clip).Legs[0]
	local, world := poses(clip, 0)
	if n := testing.AllocsPerRun(10, func() {
		clip.Skeleton.ReachLeg(local, world, leg, r3.Add(world[leg.Ankle].Pos, vec{Y: 1}))
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkReachLeg(b *testing.B) {
	clip := testrig.Walk{}.Clip()
	leg := detect(b, clip).Legs[0]
	local, world := poses(clip, 0)
	for rise := 3.0; b.Loop(); rise = -rise {
		clip.Skeleton.ReachLeg(local, world, leg, r3.Add(world[leg.Ankle].Pos, vec{Y: rise}))
	}
}
