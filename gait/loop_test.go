package gait

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/testrig"
	"example.com/mocap/skeleton"
)

func TestLoopSeamsAreOrdinarySteps(t *testing.T) {
	var seams []float64
	eachStyle(func(m *Model, name string, blend Blend) {
		for _, options := range []LoopOptions{{}, {InPlace: true}, {Seconds: 5, Speed: 1.2}, {Turn: 30}, {FPS: 120, InPlace: true}, {FPS: 50}} {
			options.Style, options.Seed, options.Closed = blend, *seedFlag, true
			poses := worldPoses(must(m.Loop(options)))
			n, hips := len(poses)-1, m.Body.Hips
			// An engine plays the next round from where the root has got to.
			round := poses[n][hips].Mul(poses[0][hips].Inverse())
			if options.InPlace {
				round = skeleton.Transform{Rot: skeleton.Identity}
			}
			var played []skeleton.Pose
			for _, pose := range poses[:3] {
				played = append(played, slices.Clone(pose))
				for j := range pose {
					played[len(played)-1][j] = round.Mul(pose[j])
				}
			}
			if gap := farthest(poses[n], played[0]) * m.Body.Metres; gap > 0.001 || math.Abs(round.Pos.Y)*m.Body.Metres > 0.001 {
				t.Errorf("%s %+v: the last frame is %.4f m from the first, and %.4f units higher", name, options, gap, round.Pos.Y)
			}
			played = append(poses[:n:n], played...)
			steps, kinks := make([]float64, n+1), make([]float64, n+1)
			for i := 1; i <= n; i++ {
				steps[i] = farthest(played[i], played[i-1])
				for j, p := range played[i] {
					kinks[i] = max(kinks[i], distance(r3.Scale(2, p.Pos), r3.Add(played[i-1][j].Pos, played[i+1][j].Pos)))
				}
			}
			seam := max(steps[n]/floats.Max(steps[:n]), max(kinks[n], kinks[n-1])/floats.Max(kinks[:n-1]))
			if seams = append(seams, seam); seam > 1 {
				t.Errorf("%s %+v: the seam is %.2f times the greatest other step", name, options, seam)
			}
		}
	})
	t.Logf("a seam is %s times the greatest other step, in pose or velocity", span(seams))
}

func TestLoopsTravelAtTheSpeedAsked(t *testing.T) {
	eachStyle(func(m *Model, name string, blend Blend) {
		poses := worldPoses(must(m.Loop(LoopOptions{WalkOptions: WalkOptions{Style: blend, Seed: *seedFlag}, Speed: 1.2, Closed: true})))
		went := r3.Sub(poses[len(poses)-1][m.Body.Hips].Pos, poses[0][m.Body.Hips].Pos)
		w := builtInWalker(blend)
		w.SetSpeed(1.2)
		w.SetTurn(0)
		want := worldPoses(w.Stream(601))[600][m.Body.Hips].Pos.Z / 600
		if share := went.Z / float64(len(poses)-1) / want; math.Abs(share-1) > 0.15 || math.Abs(went.X) > 0.01*went.Z {
			t.Errorf("%s goes %v, at %.2f times the speed of a walk", name, went, share)
		}
	})
}

func TestALoopClosesOnAnotherRig(t *testing.T) {
	rig := testrig.ZUp(testrig.Walk{}.Clip())
	body := must(skeleton.Detect(rig, skeleton.Hints{}))
	eachStyle(func(m *Model, name string, blend Blend) {
		options := LoopOptions{WalkOptions: WalkOptions{Style: blend}, InPlace: true, Closed: true, Onto: rig.Skeleton, OntoBody: body}
		poses := worldPoses(must(m.Loop(options)))
		if gap := farthest(poses[0], poses[len(poses)-1]) * body.Metres; gap > 0.001 {
			t.Errorf("%s: the last frame is %.4f m from the first", name, gap)
		}
	})
}

func TestImpossibleLoopsAreRefused(t *testing.T) {
	for _, options := range []LoopOptions{{Seconds: -1}, {Seconds: math.NaN()}, {Seconds: MaxLoopSeconds + 1}, {InPlace: true, Turn: 5}, {FPS: -1}} {
		if _, err := tiny().Loop(options); err == nil {
			t.Errorf("%+v: no error", options)
		}
	}
}
