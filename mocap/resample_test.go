package mocap

import (
	"math"
	"testing"

	"example.com/mocap/skeleton"
)

// slider returns a root that slides along X and turns about Y, under a child that turns about Z.
func slider(t *testing.T, rate float64, frames int, values func(seconds float64) (x, turn, bend float64)) *skeleton.Clip {
	t.Helper()
	s, err := skeleton.New([]skeleton.Joint{
		{Name: "base", Parent: -1, Channels: []skeleton.Channel{skeleton.XPosition, skeleton.YRotation}},
		{Name: "arm", Offset: skeleton.Vec{Y: 1}, Channels: []skeleton.Channel{skeleton.ZRotation}},
	})
	if err != nil {
		t.Fatal(err)
	}
	clip := &skeleton.Clip{Skeleton: s, FrameTime: 1 / rate}
	for frame := range frames {
		x, turn, bend := values(float64(frame) / rate)
		clip.Values = append(clip.Values, x, turn, bend)
	}
	return clip
}

func TestRate(t *testing.T) {
	for frameTime, want := range map[float64]float64{
		0.0083: 120, 0.008333: 120, 1.0 / 120: 120, 0.008: 125, 0.033: 30, 0.03: 1 / 0.03, 0.016666: 60, 0.017: 60,
		0.041667: 24, 0.04: 25, 0.033367: 1 / 0.033367, 0.022222: 45, 2: 0.5,
	} {
		if got := Rate(frameTime); math.Abs(got-want) > 1e-12 {
			t.Errorf("Rate(%v) = %v, want %v", frameTime, got, want)
		}
	}
}

func TestResampleKeepsSteadyMotionToTheEnds(t *testing.T) {
	for _, rates := range [][2]float64{{120, 30}, {100, 30}, {30, 120}, {24, 30}, {50, 49}, {30, 30}, {1000, 7}} {
		in := slider(t, rates[0], 2*int(rates[0])+1, func(s float64) (x, turn, bend float64) {
			return 5 * s, math.Remainder(150*s, 360), 20
		})
		out := Resample(in.Stream(), rates[1]).Clip()
		if want := 2*int(rates[1]) + 1; out.Frames() != want {
			t.Fatalf("%v: %d frames, want %d", rates, out.Frames(), want)
		}
		for frame := range out.Frames() {
			s, row := float64(frame)/rates[1], out.Row(frame)
			if math.Abs(row[0]-5*s) > 1e-9 || math.Abs(row[1]-150*s) > 0.1 || math.Abs(row[2]-20) > 1e-9 {
				t.Fatalf("%v: frame %d is %v, want %v, %v and 20", rates, frame, row, 5*s, 150*s)
			}
		}
	}
}

func TestResampleKeepsGaitAndRemovesJitter(t *testing.T) {
	wave := func(hertz, s float64) float64 { return math.Cos(2 * math.Pi * hertz * s) }
	in := slider(t, 120, 240, func(s float64) (x, turn, bend float64) { return wave(28, s), 0, 30*wave(2, s) + wave(31, s) })
	out := Resample(in.Stream(), 30).Clip()
	for frame := 2; frame < out.Frames()-2; frame++ {
		if row := out.Row(frame); math.Abs(row[0]) > 0.02 || math.Abs(row[2]-30*wave(2, float64(frame)/30)) > 0.05 {
			t.Fatalf("frame %d is %v", frame, row)
		}
	}
}

func TestResampleDoesNotSpreadGapsOrATPose(t *testing.T) {
	in := slider(t, 120, 121, func(s float64) (x, turn, bend float64) { return 10 + s, 0, 80 })
	clear(in.Row(0))
	for frame := 39; frame < 46; frame++ {
		in.Row(frame)[2] = math.NaN()
	}
	out := Resample(in.Stream(), 30).Clip()
	for frame := range out.Frames() {
		x, bend := 10+float64(frame)/30, 80.0
		if frame == 0 {
			x, bend = 0, 0
		}
		row := out.Row(frame)
		if !(math.Abs(row[0]-x) < 1e-9) || math.IsNaN(row[2]) != (frame == 10 || frame == 11) || math.Abs(row[2]-bend) > 1e-9 {
			t.Errorf("frame %d is %v", frame, row)
		}
	}
}

func TestResampleShortClips(t *testing.T) {
	for frames := range 6 {
		for _, rate := range []float64{1, 29, 1000} {
			in := slider(t, 30, frames, func(s float64) (x, turn, bend float64) { return s, 0, 0 })
			out := Resample(in.Stream(), rate).Clip()
			for frame := range out.Frames() {
				if got := out.Row(frame)[0]; !(math.Abs(got-float64(frame)/rate) < 1e-9) {
					t.Fatalf("%d frames at %v: frame %d is at %v", frames, rate, frame, got)
				}
			}
		}
	}
}
