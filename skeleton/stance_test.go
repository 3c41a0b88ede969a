package skeleton_test

import (
	"testing"

	"example.com/mocap/internal/testrig"
	"example.com/mocap/skeleton"
)

func TestStanceIsTheTPoseWhateverTheRestPose(t *testing.T) {
	want := testrig.Build{}.Skeleton().Rest()
	testrig.Build{}.Skeleton().Forward(want, want)
	drooping := testrig.Build{Droop: 60}
	for name, c := range map[string]struct {
		clip      *skeleton.Clip
		tolerance float64
	}{
		"no frames":        {&skeleton.Clip{Skeleton: drooping.Skeleton()}, 0.2},
		"arms down":        {testrig.Moved(testrig.Walk{Build: drooping}.Clip(), 70, vec{X: 50}), 0.2},
		"Z up":             {testrig.ZUp(testrig.Walk{}.Clip()), 0.2},
		"nonsense":         {testrig.AlongX(testrig.Walk{Turn: 30}.Clip()), 2},
		"nonsense, stoops": {testrig.AlongX(testrig.ZUp(testrig.Walk{Lean: 40, Crouch: 10}.Clip())), 8},
	} {
		body, s := detect(t, c.clip), c.clip.Skeleton
		world := s.Rest()
		s.Forward(world, body.Stance)
		for j, joint := range s.Joints {
			if got := skeleton.Between(body.Up, vec{Y: 1}).Rotate(world[j].Pos); !body.Biped || !near(got, want[j].Pos, c.tolerance) {
				t.Errorf("%s: joint %d %s is at %.1f, want %.1f", name, j, joint.Name, got, want[j].Pos)
			}
		}
	}
}

func TestNonsenseWithNoFramesIsNoBiped(t *testing.T) {
	if detect(t, testrig.AlongX(testrig.Walk{}.Clip()).Slice(0, 0)).Biped {
		t.Error("nothing shows how this body stands")
	}
}
