package gait

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/gonum/stat"

	"example.com/mocap/skeleton"
)

// eachStyle runs a test on the built-in model's styles, or on two under -short.
func eachStyle(test func(m *Model, name string, blend Blend)) {
	m := builtIn()
	for i, name := range m.names {
		if i < 2 || !testing.Short() {
			test(m, name, m.Only(i))
		}
	}
}

// turnRate returns the trend of the hips' facing in degrees a second, for a Y-up body.
func turnRate(m *Model, poses []skeleton.Pose) float64 {
	var times, yaws []float64
	yaw := 0.0
	for i, pose := range poses {
		across := pose.Line(m.Body.Legs[1].Hip, m.Body.Legs[0].Hip)
		yaw += math.Remainder(math.Atan2(-across.Z, across.X)-yaw, 2*math.Pi)
		times, yaws = append(times, float64(i)*FrameTime), append(yaws, yaw*180/math.Pi)
	}
	_, slope := stat.LinearRegression(times, yaws, nil, false)
	return slope
}

func TestTurnsAreMet(t *testing.T) {
	var shares []float64
	eachStyle(func(m *Model, name string, blend Blend) {
		for _, turn := range []float64{-60, -30, 30, 60} {
			w := builtInWalker(blend)
			w.SetTurn(turn)
			got := turnRate(m, worldPoses(w.Stream(15*FrameRate)))
			if shares = append(shares, got/turn); math.Abs(got/turn-1) > 0.1 {
				t.Errorf("%s turns %.1f degrees a second, want %v", name, got, turn)
			}
		}
	})
	t.Logf("turns are %s of those asked", span(shares))
}

func TestNoTurnHoldsAStraightLine(t *testing.T) {
	var widest []float64
	eachStyle(func(m *Model, name string, blend Blend) {
		w, off := builtInWalker(blend), 0.0
		w.SetTurn(0)
		for _, pose := range worldPoses(w.Stream(40 * FrameRate)) {
			off = max(off, math.Abs(pose[m.Body.Hips].Pos.X)*m.Body.Metres)
		}
		if widest = append(widest, off); off > 0.4 {
			t.Errorf("%s strays %.2f m from the line", name, off)
		}
	})
	t.Logf("the hips stray by at most %s m", span(widest))
}

func TestFigureOfEight(t *testing.T) {
	var means []float64
	eachStyle(func(m *Model, name string, blend Blend) {
		points := make([]skeleton.Vec, 601)
		for i := range points {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / 600)
			points[i] = r3.Scale(3/m.Body.Metres, skeleton.Vec{X: sin * cos, Z: sin})
		}
		path := must(m.NewPath(points))
		trial, w := builtInWalker(blend), builtInWalker(blend)
		trial.Follow(path)
		w.Follow(path)
		seconds := trial.Finish(300)
		var offs []float64
		for _, pose := range worldPoses(w.Stream(int(seconds * FrameRate))) {
			off := math.Inf(1)
			for _, point := range points {
				off = min(off, groundStep(point, pose[m.Body.Hips].Pos))
			}
			offs = append(offs, 100*off*m.Body.Metres)
		}
		mean := stat.Mean(offs, nil)
		if means = append(means, mean); mean > 10 || seconds >= 300 {
			t.Errorf("%s is %.1f cm from the path on average, and took %.0f s", name, mean, seconds)
		}
	})
	t.Logf("the mean distance from the path is %s cm", span(means))
}

func TestWildRequestsAreHeldAndNeverBreakTheWalk(t *testing.T) {
	eachStyle(func(m *Model, name string, blend Blend) {
		w, g := builtInWalker(blend), newGauge(m.Skeleton, m.Body)
		usual := stat.Mean(g.trace(w.Stream(20*FrameRate)).liveliness(), nil)
		for _, ask := range [][4]float64{{50, 1e4, MaxSpeed, MaxTurn}, {0, math.Inf(-1), MinSpeed, -MaxTurn}, {math.NaN(), math.NaN(), MinSpeed, 0}} {
			if speed, turn := w.SetSpeed(ask[0]), w.SetTurn(ask[1]); speed != ask[2] || turn != ask[3] {
				t.Fatalf("%v was held at %v and %v", ask[:2], speed, turn)
			}
			lively := stat.Mean(g.trace(w.Stream(8*FrameRate)).liveliness(), nil) / usual
			if !(lively > 0.4*ask[2] && lively < 2.5) {
				t.Errorf("%s at %v is %.2f times as lively as usual", name, ask[2:], lively)
			}
		}
	})
}

func TestFeetStayAboveTheFloor(t *testing.T) {
	eachStyle(func(m *Model, name string, blend Blend) {
		w, lowest := builtInWalker(blend), 0.0
		w.SetSpeed(1.3)
		w.SetTurn(40)
		for _, pose := range worldPoses(w.Stream(20 * FrameRate)) {
			for _, leg := range m.Body.Legs {
				lowest = min(lowest, pose[leg.Ankle].Pos.Y, pose[leg.Toe].Pos.Y, pose[leg.Toe+1].Pos.Y)
			}
		}
		if lowest*m.Body.Metres < -0.001 {
			t.Errorf("%s: a foot goes down to %.4f m", name, lowest*m.Body.Metres)
		}
	})
}

func TestPathsAreChecked(t *testing.T) {
	for name, points := range map[string][]skeleton.Vec{
		"one point": {{X: 1}, {X: 1}},
		"too short": {{}, {X: 2}},
		"not real":  {{}, {X: math.NaN()}},
	} {
		if _, err := tiny().NewPath(points); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestAHairpinDoesNotTrapAWalker(t *testing.T) {
	m := tiny()
	w := m.NewWalker(WalkOptions{})
	w.Follow(must(m.NewPath([]skeleton.Vec{{X: 50}, {X: 50, Z: 400}, {X: 51, Z: -300}})))
	if seconds := w.Finish(60); seconds > 20 {
		t.Fatalf("11 m took %.0f s", seconds)
	}
	if end := worldPoses(w.Stream(1))[0][m.Body.Hips].Pos; groundStep(end, skeleton.Vec{X: 51, Z: -300}) > 20 {
		t.Errorf("the walk ended at %v", end)
	}
}

func TestARecordedPathWithJitterAndAPauseIsFollowed(t *testing.T) {
	m, random := tiny(), rand.New(rand.NewPCG(1, 2))
	var points []skeleton.Vec
	for i := range 3000 {
		along := float64(min(i, 1000)+max(0, i-2000)) / 2
		points = append(points, skeleton.Vec{X: random.NormFloat64(), Z: along + random.NormFloat64()})
	}
	w := m.NewWalker(WalkOptions{})
	w.Follow(must(m.NewPath(points)))
	seconds := w.Finish(60)
	if along, strayed := w.Followed(); seconds > 15 || math.Abs(along-1000) > 20 || strayed > 15 {
		t.Errorf("a line of 1000 cm took %.0f cm and %.0f s, straying by %.0f cm", along, seconds, strayed)
	}
}
