package gait

import (
	"bytes"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/mocap/internal/testrig"
	"example.com/mocap/rbm"
	"example.com/mocap/skeleton"
)

func TestTheModelDoesNotDependOnTheNumberOfCores(t *testing.T) {
	want := encoded(t, tiny())
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		if !bytes.Equal(want, encoded(t, must(Train(must(NewCaptures(madeUp(nil), skeleton.Hints{})), tinySettings)))) {
			t.Errorf("%d cores give another model", cores)
		}
	}
}

func TestResumingEndsAsAnUnbrokenRunDoes(t *testing.T) {
	var checkpoint bytes.Buffer
	for done, total := 0, 1; done < total; {
		trainer := must(NewTrainer(tinyCaptures(), tinySettings))
		if done > 0 {
			if err := trainer.Restore(&checkpoint); err != nil {
				t.Fatal(err)
			}
		}
		if err := errors.Join(trainer.Step(), trainer.Checkpoint(&checkpoint)); err != nil {
			t.Fatal(err)
		}
		done, total = trainer.Progress()
	}
	finished := must(NewTrainer(tinyCaptures(), tinySettings))
	if err := finished.Restore(bytes.NewReader(checkpoint.Bytes())); err != nil || !bytes.Equal(encoded(t, finished.Model()), encoded(t, tiny())) {
		t.Errorf("the resumed model differs; error %v", err)
	}
	other := tinySettings
	other.Seed++
	if err := must(NewTrainer(tinyCaptures(), other)).Restore(&checkpoint); err == nil {
		t.Error("a checkpoint with other settings was accepted")
	}
}

func TestDivergenceIsAnError(t *testing.T) {
	settings := tinySettings
	settings.Rate, settings.Units = 1000, rbm.ReLU
	if _, err := Train(tinyCaptures(), settings); !errors.Is(err, rbm.ErrDiverged) {
		t.Errorf("got %v", err)
	}
}

func TestUnusableClipsAreNamedWithTheCause(t *testing.T) {
	sound := madeUp(nil)
	clips := []Clip{
		{testrig.Walk{Build: testrig.Build{Spine: 3}}.Clip(), "a"},
		{testrig.Walk{Seconds: 0.2}.Clip(), "b"},
		sound[0],
		{testrig.Scaled(testrig.Walk{}.Clip(), 0.01), "c"},
		sound[1],
	}
	_, err := NewCaptures(clips, skeleton.Hints{})
	for _, want := range []string{"clip 1: too short", "clip 0: its skeleton is not that of clip 2", "bones differ by 99%"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// checkWalks fails unless a model's scores meet the goals named.
func checkWalks(t *testing.T, m *Model, captures *Captures, goals ...int) []Scores {
	t.Helper()
	all := must(m.Score(captures, WalkOptions{}))
	for _, scores := range all {
		for _, i := range goals {
			if goal, value := Goals()[i], scores.Values[i]; !(value >= goal.Low && value <= goal.High) {
				t.Errorf("%s: %s is %.2f, want %v to %v", scores.Style, goal.Name, value, goal.Low, goal.High)
			}
		}
	}
	return all
}

func TestEveryKindOfNetworkWalks(t *testing.T) {
	for name, settings := range map[string]Settings{
		"one layer": {Kind: CRBM, Hidden: []int{24}, Updates: 200},
		"stack":     {Kind: CRBM, Hidden: []int{24, 16}, Updates: 200},
		"relu":      {Hidden: []int{24}, Factors: 16, Units: rbm.ReLU, Updates: 200},
	} {
		t.Run(name, func(t *testing.T) {
			checkWalks(t, must(Train(tinyCaptures(), settings)), tinyCaptures(), styleScore, brokenScore, livelyScore, speedScore)
		})
	}
}

func TestRewrittenCapturesTrainAlike(t *testing.T) {
	if testing.Short() {
		t.Skip("trains many models")
	}
	want := checkWalks(t, tiny(), tinyCaptures(), styleScore, brokenScore, livelyScore, speedScore)
	for name, rewrite := range map[string]func(*skeleton.Clip) *skeleton.Clip{
		"z up":       testrig.ZUp,
		"renamed":    testrig.Renamed,
		"still root": testrig.UnderRoot,
		"bones on x": testrig.AlongX,
		"metres":     func(c *skeleton.Clip) *skeleton.Clip { return testrig.Scaled(c, 0.01) },
		"xyz":        func(c *skeleton.Clip) *skeleton.Clip { return testrig.Reordered(c, "XYZ") },
		"moved":      func(c *skeleton.Clip) *skeleton.Clip { return testrig.Moved(c, 130, skeleton.Vec{X: 900, Y: 40}) },
	} {
		t.Run(name, func(t *testing.T) {
			captures := must(NewCaptures(madeUp(rewrite), skeleton.Hints{}))
			m := must(Train(captures, tinySettings))
			for i, got := range checkWalks(t, m, captures, styleScore, brokenScore) {
				for _, score := range []int{livelyScore, speedScore, jerkScore} {
					if math.Abs(got.Values[score]-want[i].Values[score]) > 0.1 {
						t.Errorf("%s scores %.2f, want %.2f", got.Style, got.Values, want[i].Values)
					}
				}
			}
			original := rewrite(testrig.Walk{}.Clip()).Skeleton.Joints
			if !slices.EqualFunc(m.Skeleton.Joints, original, func(a, b skeleton.Joint) bool { return a.Name == b.Name && a.Offset == b.Offset }) {
				t.Error("the skeleton was not kept")
			}
		})
	}
}

func TestMotionWithNoLegsOrNoTravelTrains(t *testing.T) {
	for name, clip := range map[string]*skeleton.Clip{
		"no legs":  testrig.Without(testrig.Walk{Seconds: 8, Vary: 0.1}.Clip(), "LeftUpLeg", "RightUpLeg"),
		"in place": testrig.Walk{Seconds: 8, Vary: 0.1, InPlace: true}.Clip(),
	} {
		t.Run(name, func(t *testing.T) {
			captures := must(NewCaptures([]Clip{{clip, "only"}}, skeleton.Hints{}))
			m := must(Train(captures, Settings{Hidden: []int{48}, Factors: 32, Updates: 1500}))
			checkWalks(t, m, captures, brokenScore)
			if loop := worldPoses(must(m.Loop(LoopOptions{InPlace: true, Closed: true}))); farthest(loop[0], loop[len(loop)-1]) > 0.5 {
				t.Error("its loop does not close")
			}
		})
	}
}

func TestLeapsOfTheHipsAreNotLearnt(t *testing.T) {
	for name, spoil := range map[string]func(*skeleton.Clip){
		"takes joined":   func(c *skeleton.Clip) { c.Values = slices.Repeat(c.Values, 2) },
		"a row of zeros": func(c *skeleton.Clip) { clear(c.Row(c.Frames() / 2)) },
		"a wild value":   func(c *skeleton.Clip) { c.Row(c.Frames() / 2)[0] = 1e6 },
	} {
		clips := madeUp(nil)
		spoil(clips[0].Clip)
		m := must(Train(must(NewCaptures(clips, skeleton.Hints{})), tinySettings))
		got, _ := m.Pace(m.Only(0))
		if want, _ := tiny().Pace(m.Only(0)); math.Abs(got/want-1) > 0.03 {
			t.Errorf("%s: the style's speed is %.1f, want %.1f", name, got, want)
		}
		checkWalks(t, m, tinyCaptures(), brokenScore, livelyScore, speedScore)
	}
}

func TestHugeSettingsAreRefused(t *testing.T) {
	for _, s := range []Settings{{Hidden: []int{600, 60000}}, {Factors: 60000}, {Order: 1000}, {Updates: 1e9}, {Steps: 1e5}} {
		if s.Validate() == nil {
			t.Errorf("%+v: no error", s)
		}
	}
}
