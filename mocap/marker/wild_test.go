package marker_test

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/realdata"
	"example.com/mocap/mocap"
	"example.com/mocap/mocap/c3d"
	"example.com/mocap/mocap/marker"
	"example.com/mocap/mocap/trc"
	"example.com/mocap/skeleton"
)

func wild(tb testing.TB, name string) *marker.Set {
	tb.Helper()
	data, err := os.ReadFile(realdata.Path(tb, "data/wild/markers/"+name))
	if err != nil {
		tb.Fatal(err)
	}
	decode := c3d.Decode
	if strings.HasSuffix(name, ".trc") {
		decode = trc.Decode
	}
	set, err := decode(strings.NewReader(string(data)))
	if err != nil {
		tb.Fatal(err)
	}
	return set
}

func solve(tb testing.TB, set *marker.Set) (*skeleton.Clip, *marker.Report) {
	tb.Helper()
	clip, report, err := marker.Solve(set, marker.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return clip, report
}

// largestTurn returns the most that any joint turns between frames, in degrees.
func largestTurn(clip *skeleton.Clip) float64 {
	before, now, most := clip.Skeleton.Rest(), clip.Skeleton.Rest(), 0.0
	for frame := 1; frame < clip.Frames(); frame++ {
		clip.Pose(before, frame-1)
		clip.Pose(now, frame)
		for j := range now {
			most = max(most, skeleton.Length(before[j].Rot.Inverse().Mul(now[j].Rot).Log()))
		}
	}
	return most * 180 / math.Pi
}

func TestWildFiles(t *testing.T) {
	for name, markers := range map[string]int{
		"filmbox__tpose.trc": 41, "motionanalysis__gait.c3d": 33, "motionanalysis__gait.trc": 33,
		"opensim__subject01_static.trc": 49, "opensim__subject01_walk1.trc": 41,
		"vicon__functional_walk.c3d": 16, "vicon__plugin_gait.c3d": 18,
	} {
		clip, report := solve(t, wild(t, name))
		if len(report.Markers) != markers || report.RMS > 0.01 || !(largestTurn(clip) < 12) {
			t.Errorf("%s turns %.1f° in a frame: %q", name, largestTurn(clip), report.Lines())
		}
	}
	for name, cause := range map[string]string{"iguana__walk.trc": "only people", "c3dorg__pc_int.c3d": "clusters"} {
		if _, _, err := marker.Solve(wild(t, name), marker.Options{}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAgreesWithPublishedSolutions(t *testing.T) {
	if testing.Short() {
		t.Skip("solves many frames")
	}
	const asfUnit = 2.54 / 0.45 // centimetres
	for _, name := range []string{"cmu__01_01", "hdm05__dg_06-03_03_120"} {
		clip, report := solve(t, wild(t, name+".c3d"))
		published, err := mocap.Load(realdata.Path(t, "data/wild/asf/"+name+".amc"), mocap.LoadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		t.Logf("%s: %s; largest turn %.1f°", name, report.Lines()[0], largestTurn(clip))
		if clip.Frames() != published.Frames() || report.RMS > 0.02 || !(largestTurn(clip) < 15) {
			t.Fatalf("%s: %d frames against %d", name, clip.Frames(), published.Frames())
		}
		ours, theirs := clip.Skeleton.Rest(), published.Skeleton.Rest()
		var overall float64
		for joint, bone := range map[string]string{"Leg": "tibia", "Foot": "foot", "ForeArm": "radius", "Hand": "hand"} {
			for side, initial := range map[string]string{"Left": "l", "Right": "r"} {
				var mean float64
				for frame := range clip.Frames() {
					clip.World(ours, frame)
					published.World(theirs, frame)
					// The publishers take the laboratory's X to Z, where we keep it.
					p := r3.Scale(asfUnit, theirs[published.Skeleton.Find(initial+bone)].Pos)
					p.X, p.Z = p.Z, -p.X
					mean += skeleton.Length(r3.Sub(p, ours[clip.Skeleton.Find(side+joint)].Pos)) / float64(clip.Frames())
				}
				t.Logf("%s: %.2f cm", side+joint, mean)
				overall += mean / 8
			}
		}
		if t.Logf("mean: %.2f cm", overall); !(overall < 4) {
			t.Errorf("%s is too far from the published solution", name)
		}
	}
}

// apart returns the mean and the largest distance between two clips' joints, in centimetres.
func apart(a, b *skeleton.Clip) (mean, most float64) {
	p, q := a.Skeleton.Rest(), b.Skeleton.Rest()
	for frame := range a.Frames() {
		a.World(p, frame)
		b.World(q, frame)
		for j := range p {
			distance := skeleton.Length(r3.Sub(p[j].Pos, q[j].Pos))
			mean, most = mean+distance/float64(len(p)*a.Frames()), max(most, distance)
		}
	}
	return mean, most
}

func TestDamagedCapture(t *testing.T) {
	if testing.Short() {
		t.Skip("solves many frames")
	}
	whole := wild(t, "cmu__01_01.c3d")
	whole.Points = whole.Points[:720*len(whole.Labels)]
	clean, _ := solve(t, whole)
	hide := func(s *marker.Set, start, end int, labels string) {
		for label := range strings.FieldsSeq(labels) {
			for frame := start; frame < end; frame++ {
				s.Row(frame)[slices.Index(s.Labels, label)] = marker.Gap()
			}
		}
	}
	swap := func(s *marker.Set, start, end int, a, b string) {
		i, j := slices.Index(s.Labels, a), slices.Index(s.Labels, b)
		for frame := start; frame < end; frame++ {
			s.Row(frame)[i], s.Row(frame)[j] = s.Row(frame)[j], s.Row(frame)[i]
		}
	}
	const arm = "LUPA LELB LFRM LWRA LWRB LFIN"
	for name, c := range map[string]struct {
		damage func(*marker.Set)
		most   float64 // centimetres that any joint may stray
	}{
		"pelvis hidden":       {func(s *marker.Set) { hide(s, 200, 500, "LFWT RFWT LBWT RBWT") }, 6},
		"arm hidden":          {func(s *marker.Set) { hide(s, 250, 400, arm) }, 40},
		"arm hidden at first": {func(s *marker.Set) { hide(s, 0, 100, arm) }, 100},
		"all hidden":          {func(s *marker.Set) { hide(s, 300, 312, strings.Join(s.Labels, " ")) }, 8},
		"knees swap":          {func(s *marker.Set) { swap(s, 200, 300, "LKNE", "RKNE") }, 6},
		"heel and toe swap":   {func(s *marker.Set) { swap(s, 200, 300, "LHEE", "LTOE") }, 3},
		"wrists swap":         {func(s *marker.Set) { swap(s, 200, 300, "LWRA", "LWRB") }, 3},
		"legs swap": {func(s *marker.Set) {
			for label := range strings.FieldsSeq("THI KNE SHN ANK HEE TOE MT5") {
				swap(s, 200, 300, "L"+label, "R"+label)
			}
		}, 6},
		"waist swaps":          {func(s *marker.Set) { swap(s, 200, 300, "LFWT", "RBWT") }, 6},
		"knees always swapped": {func(s *marker.Set) { swap(s, 0, 720, "LKNE", "RKNE") }, 8},
		"a fifth hidden": {func(s *marker.Set) {
			random := rand.New(rand.NewPCG(1, 2))
			for range 4 * len(s.Labels) {
				start := random.IntN(680)
				hide(s, start, start+40, s.Labels[random.IntN(len(s.Labels))])
			}
		}, 12},
	} {
		set := *whole
		set.Points = slices.Clone(whole.Points)
		c.damage(&set)
		clip, _ := solve(t, &set)
		mean, most := apart(clean, clip)
		if !(mean < 1 && most < c.most && largestTurn(clip) < 15) {
			t.Errorf("%s: joints stray %.1f cm on average and %.1f at most, and turn %.0f° in a frame", name, mean, most, largestTurn(clip))
		}
	}
}

func TestLowFrameRates(t *testing.T) {
	whole := wild(t, "hdm05__dg_06-03_03_120.c3d")
	clean, _ := solve(t, whole)
	for _, step := range []int{4, 12} {
		set, want := &marker.Set{Labels: whole.Labels, FrameTime: float64(step) * whole.FrameTime}, &skeleton.Clip{Skeleton: clean.Skeleton}
		for frame := 0; frame < whole.Frames(); frame += step {
			set.Points, want.Values = append(set.Points, whole.Row(frame)...), append(want.Values, clean.Row(frame)...)
		}
		clip, report := solve(t, set)
		if mean, most := apart(want, clip); !(mean < 0.5 && most < 3) || len(report.Warnings) > 0 {
			t.Errorf("every %dth frame: joints stray %.1f cm on average and %.1f at most: %q", step, mean, most, report.Warnings)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, name := range []string{"cmu__01_01.c3d", "hdm05__dg_06-03_03_120.c3d"} {
		b.Run(name, func(b *testing.B) {
			set := wild(b, name)
			for b.Loop() {
				solve(b, set)
			}
			b.ReportMetric(float64(b.N*set.Frames())*set.FrameTime/b.Elapsed().Seconds(), "x-real-time")
		})
	}
}
