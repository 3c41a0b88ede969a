package gait

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/realdata"
	"example.com/mocap/internal/testrig"
	"example.com/mocap/skeleton"
)

func capturesOf(tb testing.TB, clips ...Clip) *Captures {
	captures, err := NewCaptures(clips, skeleton.Hints{})
	if err != nil {
		tb.Fatal(err)
	}
	return captures
}

// Each fault that is put into a walk must show in its own score.
func TestScoresCatchFaults(t *testing.T) {
	captures := capturesOf(t, Clip{briskWalk.Clip(), "brisk"}, Clip{stoopWalk.Clip(), "stoop"})
	g, good := newGauge(captures.codec.Skeleton, captures.codec.Body), another(briskWalk, 12, 30)
	score := func(made skeleton.Stream) [scoreCount]float64 {
		var trials []trial
		for style, stream := range []skeleton.Stream{made, stoopWalk.Stream()} {
			trials = append(trials, g.compare(g.trace(stream), captures, excerpts(captures.runs[style:style+1], 1000), 64))
		}
		g.recognise(trials)
		return trials[0].scores
	}
	changed := func(change func(frame int, local, before skeleton.Pose)) skeleton.Stream {
		stream, frame := good.Stream(), 0
		next, before := stream.Next, stream.Skeleton.Rest()
		stream.Next = func(local skeleton.Pose) {
			next(local)
			change(frame, local, before)
			copy(before, local)
			frame++
		}
		return stream
	}
	sound := score(good.Stream())
	for _, i := range []int{styleScore, brokenScore, livelyScore, speedScore, jerkScore} {
		if goal := Goals()[i]; math.IsNaN(sound[i]) || goal.Fault(sound[i]) != "" {
			t.Errorf("another take scores %v on %s", sound[i], goal.Name)
		}
	}
	slow := good
	slow.Cadence = 1.2
	gliding := func(frame int, local, _ skeleton.Pose) { local[0].Pos.X += 0.8 * float64(frame) }
	for i, stream := range map[int]skeleton.Stream{
		styleScore: stoopWalk.Stream(), coverageScore: stoopWalk.Stream(), livelyScore: slow.Stream(), speedScore: slow.Stream(),
		fidelityScore: briskWalk.Stream(), skateScore: changed(gliding),
		jerkScore: changed(func(frame int, local, _ skeleton.Pose) {
			local[0].Pos = r3.Add(local[0].Pos, skeleton.Vec{X: float64(frame % 2)})
		}),
		brokenScore: changed(func(frame int, local, before skeleton.Pose) {
			if frame > 110 {
				copy(local, before)
			}
		}),
	} {
		if got, goal := score(stream)[i], Goals()[i]; goal.Fault(got) == "" {
			t.Errorf("a faulty walk scores %v on %s", got, goal.Name)
		}
	}
	bobbing := func(frame int, local, _ skeleton.Pose) { local[0].Pos.Y += 3 * math.Sin(float64(frame)/9) }
	if hover := g.trace(changed(bobbing)).measures()[hoverScore]; math.Abs(hover-3*2/math.Pi) > 0.2 {
		t.Errorf("a sine of 3 cm gives a hover of %v", hover)
	}
	if slide := g.trace(changed(gliding)).measures()[slideScore]; slide < 0.15 || slide > 0.3 {
		t.Errorf("a glide of 0.8 cm in a step of about 3.7 gives a slide of %v", slide)
	}
}

func TestScoreHeldOutCaptures(t *testing.T) {
	m := twoWalkModel(t)
	held := capturesOf(t, Clip{testrig.Reordered(another(stoopWalk, 8, 120).Clip(), "XYZ"), "Stoop"}, Clip{briskWalk.Clip(), "march"})
	scores, err := m.Score(held, WalkOptions{})
	if err != nil || len(scores) != 1 || scores[0].Style != "stoop" || !slices.Equal(m.Unknown(held), []string{"march"}) {
		t.Fatal(scores, err, m.Unknown(held))
	}
	if v := scores[0].Values; !math.IsNaN(v[styleScore]) || v[brokenScore] != 0 || math.Abs(v[speedScore]-1) > 0.2 {
		t.Errorf("scores %v", v)
	}
	for cause, clip := range map[string]Clip{
		"the model has brisk, stoop":  {briskWalk.Clip(), "march"},
		"skeleton is not the model's": {testrig.UnderRoot(briskWalk.Clip()), "brisk"},
	} {
		if _, err := m.Score(capturesOf(t, clip), WalkOptions{}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestScoreWithoutLegs(t *testing.T) {
	captures := capturesOf(t, Clip{testrig.Without(briskWalk.Clip(), "LeftUpLeg", "RightUpLeg"), "float"})
	m, err := Train(captures, Settings{Hidden: []int{20}, Factors: 12, Updates: 200})
	if err != nil {
		t.Fatal(err)
	}
	scores, err := m.Score(captures, WalkOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for i, value := range scores[0].Values {
		if math.IsNaN(value) != slices.Contains([]int{styleScore, slideScore, skateScore, hoverScore}, i) {
			t.Errorf("%s is %v", Goals()[i].Name, value)
		}
	}
	if predictions, err := m.Predict(captures); err != nil || len(predictions) == 0 || !(predictions[0].Model > 0) {
		t.Error(predictions, err)
	}
}

func TestPredict(t *testing.T) {
	m := twoWalkModel(t)
	predictions, err := m.Predict(capturesOf(t, Clip{another(briskWalk, 12, 30).Clip(), "brisk"}))
	if err != nil || len(predictions) != 6 {
		t.Fatal(predictions, err)
	}
	first, third := predictions[0], predictions[3]
	if first.Frames != 1 || first.Linear > first.Still/2 || third.Frames != 10 || third.Model > third.Still/3 || third.Linear < first.Linear {
		t.Errorf("%+v", predictions)
	}
	if short, err := m.Predict(capturesOf(t, Clip{another(briskWalk, 1.8, 30).Clip(), "brisk"})); short != nil || err != nil {
		t.Error(short, err)
	}
}

func TestExcerptsKeepToTheirBudget(t *testing.T) {
	runs := slices.Repeat(capturesOf(t, Clip{briskWalk.Clip(), "brisk"}).runs, 500)
	frames := 0
	for _, e := range excerpts(runs, 4000) {
		frames += e.to - e.from
	}
	if frames < 3500 || frames > 4500 {
		t.Errorf("%d frames for a budget of 4000", frames)
	}
}

// BenchmarkScore times what train prints, and the rest of eval, on the ten styles.
func BenchmarkScore(b *testing.B) {
	captures, err := LoadCaptures([]string{realdata.Path(b, "data/cmu-137/bvh")}, CaptureOptions{})
	if err != nil {
		b.Fatal(err)
	}
	m := builtIn()
	b.Run("walks", func(b *testing.B) {
		for b.Loop() {
			if _, err := m.Score(captures, WalkOptions{}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("prediction", func(b *testing.B) {
		for b.Loop() {
			if _, err := m.Predict(captures); err != nil {
				b.Fatal(err)
			}
		}
	})
}
