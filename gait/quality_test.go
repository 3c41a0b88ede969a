package gait

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/gonum/stat"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/realdata"
	"example.com/mocap/skeleton"
)

// These tests measure the figures of docs/quality.md, and print them under -v.
var (
	minutesFlag = flag.Int("minutes", 3, "the length of each style's long walk")
	seedFlag    = flag.Uint64("seed", 1, "the seed of the quality tests' walks")
)

// A panel holds the built-in model's captures, to judge walks by.
type panel struct {
	*gauge
	captures *Captures
	albums   []*album
	usual    [][scoreCount]float64 // each style's measures
}

var panels sync.Map

func builtInPanel(t *testing.T) *panel {
	t.Helper()
	if testing.Short() {
		t.Skip("judges many walks")
	}
	folder := realdata.Path(t, "data/cmu-137/bvh")
	made, _ := panels.LoadOrStore(folder, sync.OnceValue(func() *panel {
		m := builtIn()
		p := &panel{gauge: newGauge(m.Skeleton, m.Body), captures: must(LoadCaptures([]string{folder}, CaptureOptions{}))}
		for _, r := range p.captures.runs {
			if !r.repeat {
				captured := p.trace(excerpt{r, 0, r.rows.Rows}.stream(p.captures.codec))
				p.albums, p.usual = append(p.albums, newAlbum(captured.poses)), append(p.usual, captured.measures())
			}
		}
		return p
	}))
	return made.(func() *panel)()
}

// distances returns, for each style, its distance from some clippings of poses.
func (p *panel) distances(poses kernel.Matrix) (byStyle [][]float64) {
	queries := p.bothWays(newAlbum(poses).clippings, 100)
	for _, a := range p.albums {
		byStyle = append(byStyle, a.nearest(queries))
	}
	return byStyle
}

// share returns how many of the clippings of poses are nearest to a style.
func (p *panel) share(poses kernel.Matrix, style int) (share float64) {
	byStyle := p.distances(poses)
	for q, own := range byStyle[style] {
		if !slices.ContainsFunc(byStyle, func(other []float64) bool { return other[q] < own }) {
			share += 1 / float64(len(byStyle[style]))
		}
	}
	return share
}

func builtInWalker(blend Blend) *Walker {
	return builtIn().NewWalker(WalkOptions{Style: blend, Seed: *seedFlag})
}

func TestBuiltInStylesMeetEveryGoal(t *testing.T) {
	p := builtInPanel(t)
	for _, scores := range must(builtIn().Score(p.captures, WalkOptions{Seed: *seedFlag})) {
		for i, goal := range Goals() {
			if value := scores.Values[i]; !(value >= goal.Low && value <= goal.High) {
				t.Errorf("%s: %s is %.2f, want %v to %v", scores.Style, goal.Name, value, goal.Low, goal.High)
			}
		}
	}
}

func TestLongWalksNeverBreak(t *testing.T) {
	p, m := builtInPanel(t), builtIn()
	for i, name := range m.names {
		w := builtInWalker(m.Only(i))
		for minute := range *minutesFlag {
			if brokenShare(p.trace(w.Stream(60*FrameRate)).liveliness(), p.usual[i][livelyScore]) > 0 {
				t.Errorf("%s has a broken stretch in minute %d", name, minute)
			}
		}
	}
}

func TestSwitchesTake(t *testing.T) {
	p, m := builtInPanel(t), builtIn()
	const before, after = 4 * FrameRate, 12 * FrameRate
	var most []float64 // the greatest jolt in each style alone
	for i := range m.names {
		most = append(most, jolt(p.trace(builtInWalker(m.Only(i)).Stream(60*FrameRate)).poses))
	}
	took, worst, worstName := 0, 0.0, ""
	for from := range m.names {
		for to := range m.names {
			if from == to {
				continue
			}
			w := builtInWalker(m.Only(from))
			w.Schedule([]Cue{{m.Only(to), before * FrameTime}})
			made, name := p.trace(w.Stream(before+after)), m.names[from]+" to "+m.names[to]
			if share := p.share(made.poses.Slice(before+2*FrameRate, before+after), to); share >= 0.9 {
				took++
			} else {
				t.Logf("%s: style %.2f", name, share)
			}
			if brokenShare(made.liveliness()[before-1:], p.usual[to][livelyScore]) > 0 {
				t.Errorf("%s has a broken stretch", name)
			}
			if share := jolt(made.poses.Slice(before-3, before+2*FrameRate)) / max(most[from], most[to]); share > worst {
				worst, worstName = share, name
			}
		}
	}
	t.Logf("%d of 90 switches took; the greatest jolt, from %s, is %.2f times that of the styles alone", took, worstName, worst)
	if took < 88 || worst > 1.25 {
		t.Fail()
	}
}

// jolt returns the greatest second difference of poses.
func jolt(poses kernel.Matrix) (most float64) {
	between := make([]float32, poses.Cols)
	for t := 2; t < poses.Rows; t++ {
		lerp(between, poses.Row(t-2), poses.Row(t), 0.5)
		most = max(most, math.Sqrt(kernel.SquaredDistance(between, poses.Row(t-1))))
	}
	return most
}

func TestBlendsWalkAndMoveSteadily(t *testing.T) {
	p, m := builtInPanel(t), builtIn()
	var speeds []float64
	for a := range m.names {
		for b := range a {
			var leanings []float64 // how much nearer to b than to a
			for _, weight := range []float64{0, 0.25, 0.5, 0.75, 1} {
				blend := make(Blend, len(m.names))
				blend[a], blend[b] = 1-weight, weight
				made := p.trace(builtInWalker(blend).Stream(12*FrameRate + 1))
				byStyle := p.distances(made.poses)
				leanings = append(leanings, stat.Mean(byStyle[a], nil)-stat.Mean(byStyle[b], nil))
				mixed := func(score int) float64 { return (1-weight)*p.usual[a][score] + weight*p.usual[b][score] }
				speed := made.measures()[speedScore] / mixed(speedScore)
				if speeds = append(speeds, speed); brokenShare(made.liveliness(), mixed(livelyScore)) > 0 || speed < 0.7 || speed > 1.3 {
					t.Errorf("%s with %v of %s does not keep walking: speed %.2f", m.names[a], weight, m.names[b], speed)
				}
			}
			if !slices.IsSorted(leanings) {
				t.Errorf("from %s to %s, the leaning goes %.2f", m.names[a], m.names[b], leanings)
			}
		}
	}
	t.Logf("blends walk at %s times the mean of their styles' speeds", span(speeds))
}

func TestSteeredWalksKeepTheirStyleAndFooting(t *testing.T) {
	p, m := builtInPanel(t), builtIn()
	for _, ask := range []struct{ speed, turn float64 }{{1, 0}, {1, 30}, {1, -30}, {1, 60}, {1, -60}, {0.7, 0}, {1.3, 0}} {
		var speeds, slides, shares []float64
		for i, name := range m.names {
			w := builtInWalker(m.Only(i))
			w.SetSpeed(ask.speed)
			w.SetTurn(ask.turn)
			made := p.trace(w.Stream(20 * FrameRate))
			measures := made.measures()
			speed, slide := measures[speedScore]/p.usual[i][speedScore], measures[slideScore]/p.usual[i][slideScore]
			if math.Abs(speed/ask.speed-1) > 0.1 || slide > 1 {
				t.Errorf("%s at %+v: speed %.2f, slide %.2f", name, ask, speed, slide)
			}
			speeds, slides, shares = append(speeds, speed), append(slides, slide), append(shares, p.share(made.poses, i))
		}
		t.Logf("%+v: speed %s, slide %s, style %.2f", ask, span(speeds), span(slides), shares)
	}
}

// A pop is a change in a knee's speed that is sharper than any in the captures.
func TestKneesDoNotPop(t *testing.T) {
	p, m := builtInPanel(t), builtIn()
	sharpest := func(walk skeleton.Stream) (most float64) {
		poses := worldPoses(walk)
		for _, leg := range m.Body.Legs {
			bends := make([]float64, len(poses))
			for i, pose := range poses {
				if bends[i] = math.Acos(min(1, r3.Cos(pose.Line(leg.Hip, leg.Knee), pose.Line(leg.Knee, leg.Ankle)))); i > 1 {
					most = max(most, math.Abs(bends[i]-2*bends[i-1]+bends[i-2]))
				}
			}
		}
		return most
	}
	var captured, made []float64
	for _, r := range p.captures.runs {
		captured = append(captured, sharpest(excerpt{r, 0, r.rows.Rows}.stream(p.captures.codec)))
	}
	for i := range m.names {
		made = append(made, sharpest(builtInWalker(m.Only(i)).Stream(20*FrameRate)))
	}
	t.Logf("a knee's sharpest change is %s radians a frame², and %s in the captures", span(made), span(captured))
	if floats.Max(made) > floats.Max(captured) {
		t.Fail()
	}
}

func span(values []float64) string {
	return fmt.Sprintf("%.2f to %.2f", floats.Min(values), floats.Max(values))
}
