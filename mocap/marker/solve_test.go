package marker

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// both returns labels with each # replaced by L and by R.
func both(labels string) []string {
	var all []string
	for label := range strings.FieldsSeq(labels) {
		if all = append(all, strings.Replace(label, "#", "L", 1)); strings.Contains(label, "#") {
			all = append(all, strings.Replace(label, "#", "R", 1))
		}
	}
	return all
}

const (
	lowerBody  = "#ASI #PSI #THI #KNE #TIB #ANK #HEE #TOE"
	plugInGait = lowerBody + " #FHD #BHD C7 T10 CLAV STRN RBAK #SHO #UPA #ELB #FRM #WRA #WRB #FIN"
)

var markerSets = map[string]string{
	"Plug-in-Gait": plugInGait,
	"lower body":   lowerBody,
	"Helen Hayes":  "Top.Head Front.Head Rear.Head #.Shoulder R.Offset #.Elbow #.Wrist #.ASIS V.Sacral #.Thigh #.Knee #.Shank #.Ankle #.Heel #.Toe",
	"anatomical": "#_HEAD SGL CV7 TV10 SJN SXS #_SAE #_HLE #_HME #_RSP #_USP #_HM2 #_IAS #_IPS #_FTC #_FLE #_FME " +
		"#_FAX #_TTC #_FAL #_TAM #_FCC #_FM1 #_FM5",
	"OpenSim": "#ACR C7 CLAV #UA1 #UA2 #UA3 #LEL #FAsuperior #FAradius #FAulna #ASI #PSI #TH1 #TH2 #TH3 #LFC #TB1 #TB2 #TB3 #LMAL #CAL #TOE #MT5",
	"Motive": "Waist#Front Waist#Back BackTop Chest HeadTop HeadFront #ShoulderBack #ShoulderTop #ElbowOut #UArmHigh #HandOut " +
		"#WristOut #WristIn #KneeOut #Thigh #AnkleOut #Shin #ToeOut #ToeIn #Heel",
	"video": "Hip Neck Nose #Hip #Knee #Ankle #BigToe #SmallToe #Heel #Shoulder #Elbow #Wrist",
	"video and inferred markers": "Neck #Shoulder #Elbow #Wrist midHip #Hip #Knee #Ankle #BigToe #Heel #.ASIS_study #.PSIS_study " +
		"#_knee_study #_mknee_study #_ankle_study #_mankle_study #_5meta_study #_calc_study #_shoulder_study #_lelbow_study #_melbow_study",
}

// A capture is a made-up trial, and the truth about it.
type capture struct {
	*Set
	truth []skeleton.Pose // world transforms of the bones, Y up
}

// perform records someone of the given size, who differs from the standard
// body, turning right round while every joint swings. At vigour 1 the joints
// cover most of their ranges.
func perform(labels string, size, vigour float64, seed uint64) capture {
	const frames, rate = 180, 60
	random := rand.New(rand.NewPCG(seed, 7))
	c := capture{Set: &Set{Labels: both(labels), FrameTime: 1.0 / rate, Metres: 1}}
	t := &trial{}
	for column, label := range c.Labels {
		p, _ := lookUp(label)
		t.sites = append(t.sites, site{p, column})
	}
	t.readAsKeypoints()
	s := newShape(t.sites, size)
	for i := 1; i < int(proportions); i++ {
		s.values[i] = 0.7 * size * proportionSpread[i] * random.NormFloat64()
	}
	for i, site := range t.sites {
		for k, spread := range site.spread {
			s.shift(i)[k] = 0.7 * size * spread * cm * random.NormFloat64()
		}
	}
	s.update()
	phases := make([]float64, len(tree.chain))
	for i := range phases {
		phases[i] = random.Float64()
	}
	for frame := range frames {
		time, p := float64(frame)/rate, newPose()
		p.root = skeleton.Transform{Rot: skeleton.AxisAngle(axes[1], 2.2*time), Pos: vec{X: time, Y: 0.97 * size, Z: 2}}
		for b := range bones {
			for k, f := range bones[b].freedoms {
				i := tree.first[b] + k
				low, high := max(0.8*f.low, f.rest-2*f.spread), min(0.8*f.high, f.rest+2*f.spread)
				swing := 0.5 + 0.5*math.Sin((2+2*phases[i])*time+40*phases[i])
				p.angles[i] = (f.rest + vigour*(low+swing*(high-low)-f.rest)) * degree
			}
		}
		p.place(s)
		c.truth = append(c.truth, p.world)
		for i := range t.sites {
			noise := vec{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}
			c.Points = append(c.Points, r3.Add(p.marker(s, i), r3.Scale(0.001, noise)))
		}
	}
	return c
}

func (c capture) solve(t *testing.T, options Options) (*skeleton.Clip, *Report) {
	t.Helper()
	clip, report, err := Solve(c.Set, options)
	if err != nil {
		t.Fatal(err)
	}
	return clip, report
}

// miss returns the mean and largest distance of the limbs' joints from the truth, in centimetres.
func (c capture) miss(clip *skeleton.Clip, joints ...string) (mean, most float64) {
	world := clip.Skeleton.Rest()
	for frame, truth := range c.truth {
		clip.World(world, frame)
		for _, joint := range joints {
			for _, name := range []string{"Left" + joint, "Right" + joint} {
				distance := skeleton.Length(r3.Sub(world[clip.Skeleton.Find(name)].Pos, r3.Scale(1/cm, truth[boneNamed(name)].Pos)))
				mean, most = mean+distance/float64(2*len(joints)*len(c.truth)), max(most, distance)
			}
		}
	}
	return mean, most
}

func (c capture) transform(f func(vec) vec) {
	for i, p := range c.Points {
		c.Points[i] = f(p)
	}
}

func (c capture) hide(start, end int) {
	for i := start * len(c.Labels); i < end*len(c.Labels); i++ {
		c.Points[i] = Gap()
	}
}

func TestMarkerSets(t *testing.T) {
	if testing.Short() {
		t.Skip("solves many frames")
	}
	for name, labels := range markerSets {
		for seed, body := range []struct{ size, vigour float64 }{{1.05, 0.3}, {0.6, 0.6}, {0.95, 1}} {
			c := perform(labels, body.size, body.vigour, uint64(seed))
			clip, report, err := Solve(c.Set, Options{})
			if err != nil {
				t.Errorf("%s, %v: %v", name, body, err)
				continue
			}
			joints := []string{"Leg", "Foot", "ForeArm", "Hand"}
			if labels == lowerBody {
				joints = joints[:2]
			}
			mean, most := c.miss(clip, joints...)
			if !(mean < 2 && most < 7) || len(report.Markers) != len(c.Labels) || report.RMS > 0.6*cm {
				t.Errorf("%s, %v: joints miss by %.1f cm, at most %.1f: %q", name, body, mean, most, report.Lines())
			}
		}
	}
}

func TestHeadingAxesAndUnitsDoNotMatter(t *testing.T) {
	want, _ := perform(plugInGait, 1, 0.6, 1).solve(t, Options{})
	for _, c := range []struct {
		heading, unit, stated float64
		up                    vec
	}{
		{math.Pi, 1, 1, vec{Y: 1}}, {1, 0.001, 0.001, vec{Z: 1}}, {-2, 0.01, 0, vec{X: -1}},
		{2.5, 0.0254, 0, vec{Z: -1}}, {0, 1, 0.001, vec{Y: -1}},
	} {
		trial := perform(plugInGait, 1, 0.6, 1)
		heading, tilt := skeleton.AxisAngle(axes[1], c.heading), skeleton.Between(c.up, axes[1]).Inverse()
		trial.transform(func(p vec) vec { return r3.Scale(1/c.unit, tilt.Mul(heading).Rotate(p)) })
		trial.Metres = c.stated
		got, report := trial.solve(t, Options{})
		if report.Up != c.up || report.Metres != c.unit || (len(report.Warnings) > 0) != (c.stated != 0 && c.stated != c.unit) {
			t.Errorf("%v: up %v, unit %g, %q", c, report.Up, report.Metres, report.Warnings)
		}
		a, b := want.Skeleton.Rest(), got.Skeleton.Rest()
		for frame := range want.Frames() {
			want.World(a, frame)
			got.World(b, frame)
			for j := range a {
				if distance := skeleton.Length(r3.Sub(heading.Rotate(a[j].Pos), b[j].Pos)); !(distance < 1e-4) {
					t.Fatalf("%v: joint %d moves %g cm in frame %d", c, j, distance, frame)
				}
			}
		}
	}
}

func TestLyingDown(t *testing.T) {
	c := perform(plugInGait, 1, 0.1, 1)
	c.Points = slices.Repeat(c.Row(0), 10)
	c.transform(func(p vec) vec { return vec{X: p.X + 3, Y: p.Z - 1.9, Z: 4 - p.Y} })
	if _, report := c.solve(t, Options{Up: vec{Y: 2}}); report.Up != axes[1] {
		t.Errorf("as told, up is %v", report.Up)
	}
	c.Up = axes[1]
	if _, report := c.solve(t, Options{}); report.Up != axes[1] {
		t.Errorf("with a hint and a floor, up is %v", report.Up)
	}
}

func TestLostBody(t *testing.T) {
	c := perform(plugInGait, 1, 0.3, 1)
	c.hide(0, 10)
	c.hide(30, 35)
	c.hide(80, 130)
	c.hide(175, 180)
	clip, report := c.solve(t, Options{})
	if report.Start != 10 || clip.Frames() != 165 || len(report.Warnings) != 2 {
		t.Fatalf("%d frames from %d: %q", clip.Frames(), report.Start, report.Warnings)
	}
	for frame := range clip.Frames() {
		if gap := slices.ContainsFunc(clip.Row(frame), math.IsNaN); gap != (frame >= 70 && frame < 120) {
			t.Errorf("frame %d: gap is %v", frame, gap)
		}
	}
}

func TestReportAccountsForEveryLabel(t *testing.T) {
	c := perform(plugInGait+" RMT5 LMT5 LKNM RKNM", 1, 0.3, 1)
	n := len(c.Labels)
	c.Labels[n-4], c.Labels[n-3] = "prop\x1b[2J", "LKneeAngles"
	for frame := range c.Frames() {
		c.Row(frame)[n-2], c.Row(frame)[n-1] = Gap(), vec{X: 1, Z: 1} // One fell off.
	}
	clip, r := c.solve(t, Options{})
	if got := slices.Concat(r.Unplaced, r.Ignored, r.Unseen, r.Rejected); !slices.Equal(got, c.Labels[n-4:]) {
		t.Errorf("left out %q", got)
	}
	if text := strings.Join(r.Lines(), "\n"); strings.Contains(text, "\x1b") || !strings.Contains(text, "prop") {
		t.Errorf("report: %q", text)
	}
	if mean, _ := c.miss(clip, "Leg"); !(mean < 2) {
		t.Errorf("knees miss by %.1f cm", mean)
	}
}

func TestCutLabelsInEitherOrder(t *testing.T) {
	for _, labels := range []string{lowerBody + " #KNM", "#KNM " + lowerBody} {
		c := perform(labels, 1, 0.3, 1)
		want := slices.Clone(c.Labels)
		for i, label := range c.Labels {
			c.Labels[i] = strings.Replace(label, "KNM", "KNE", 1)
		}
		_, report := c.solve(t, Options{})
		for i, m := range report.Markers {
			if p, _ := lookUp(want[i]); m.Landmark != p.landmark {
				t.Errorf("%s is read as %q", want[i], m.Landmark)
			}
		}
	}
}

func TestTwoSubjects(t *testing.T) {
	ann, bob := perform(plugInGait, 0.9, 0.3, 1), perform(lowerBody, 1.1, 0.3, 2)
	c := capture{Set: &Set{FrameTime: ann.FrameTime}}
	for _, label := range ann.Labels {
		c.Labels = append(c.Labels, "Ann_"+label)
	}
	for _, label := range bob.Labels {
		c.Labels = append(c.Labels, "Bob:"+label)
	}
	for frame := range ann.Frames() {
		c.Points = append(append(c.Points, ann.Row(frame)...), bob.Row(frame)...)
	}
	for want, mapping := range map[*capture]Mapping{&ann: nil, &bob: {"Bob:LASI": "LASI"}} {
		clip, report := c.solve(t, Options{Mapping: mapping})
		if mean, _ := want.miss(clip, "Leg"); !(mean < 2) || len(report.Markers) != len(want.Labels) || len(report.Warnings) != 1 {
			t.Errorf("%v: knees miss by %.1f cm: %q", mapping, mean, report.Lines())
		}
	}
}

func TestSwappedLabels(t *testing.T) {
	c := perform(plugInGait, 1, 0.5, 1)
	for _, pair := range [][2]string{{"LWRA", "LWRB"}, {"LHEE", "RHEE"}} {
		i, j := slices.Index(c.Labels, pair[0]), slices.Index(c.Labels, pair[1])
		for frame := 60; frame < 90; frame++ {
			c.Row(frame)[i], c.Row(frame)[j] = c.Row(frame)[j], c.Row(frame)[i]
		}
	}
	if _, report := c.solve(t, Options{}); report.RMS > 0.5*cm || len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "30 frames") {
		t.Errorf("%q", report.Lines())
	}
}

// FuzzSolve damages a trial: each three bytes hide, move or relabel a marker.
func FuzzSolve(f *testing.F) {
	whole := perform(lowerBody+" C7 #SHO #ELB #WRA", 1, 0.5, 1)
	f.Add([]byte{0, 1, 2, 1, 2, 3, 2, 3, 4, 3, 4, 5, 4, 5, 6}, "LKNE", uint8(60))
	f.Fuzz(func(t *testing.T, edits []byte, label string, rate uint8) {
		const frames = 8
		n := len(whole.Labels)
		set := &Set{Labels: slices.Clone(whole.Labels), Points: slices.Clone(whole.Points[:frames*n]), FrameTime: 1 / (1 + float64(rate))}
		for ; len(edits) >= 3; edits = edits[3:] {
			column, frame := int(edits[1])%n, int(edits[2])%frames
			switch edits[0] % 5 {
			case 0:
				set.Labels[column] = label
			case 1:
				set.Labels[column] = whole.Labels[int(edits[2])%n]
			case 2:
				set.Row(frame)[column].X += math.Pow(1.1, float64(edits[2])-100)
			case 3:
				copy(set.Row(frame)[column:], slices.Repeat([]vec{Gap()}, n))
			default:
				for ; frame < frames; frame++ {
					set.Row(frame)[column] = Gap()
				}
			}
		}
		if clip, report, err := Solve(set, Options{}); err == nil && (math.IsNaN(report.RMS) || slices.ContainsFunc(clip.Row(0), math.IsNaN)) {
			t.Errorf("not a number: %q", report.Lines())
		}
	})
}

func TestRefusals(t *testing.T) {
	mirrored, empty, point := perform(plugInGait, 1, 0.3, 1), perform(lowerBody, 1, 0.3, 1), perform(lowerBody, 1, 0.3, 1)
	legs := perform(lowerBody, 1, 0.3, 1)
	for _, c := range []capture{mirrored, legs} {
		c.transform(func(p vec) vec { return vec{X: -p.X, Y: p.Y, Z: p.Z} })
	}
	empty.hide(0, empty.Frames())
	point.transform(func(vec) vec { return axes[0] })
	for want, set := range map[string]*Set{
		"mirrored":       mirrored.Set,
		"left and right": legs.Set,
		"no marker":      empty.Set,
		"measured":       point.Set,
		"clusters":       perform("#PV1 #TH1 #TH2 #TH3 #SK1 #SK2 #SK3", 1, 0.3, 1).Set,
		"only people":    perform("fin1 tail1 tail2 tail3 #wing", 1, 0.3, 1).Set,
		"more markers":   perform("#HEE #TOE #ANK", 1, 0.3, 1).Set,
		"needs labels":   {},
	} {
		if _, _, err := Solve(set, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
