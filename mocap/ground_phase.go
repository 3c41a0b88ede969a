package mocap

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/series"
)

// Phase returns the gait's phase at each frame, in radians that keep rising. It
// is near an even multiple of π as the left foot swings past the right, and an
// odd one as the right passes the left. It stands still while the feet do. It is
// nil if the motion has no legs or less than one full stride.
func (m *Motion) Phase() []float64 {
	if m.Toes == nil || m.Frames() < 4 {
		return nil
	}
	passes, leftFirst := m.passes(m.separation())
	if len(passes) < 3 {
		return nil
	}
	// Between passes the phase follows the feet's progress rather than time.
	progress := m.footProgress(2 * (passes[len(passes)-1] - passes[0]) / float64(len(passes)-1))
	marks, phases := make([]float64, len(passes)), make([]float64, len(passes))
	for i, at := range passes {
		frame := min(int(at), len(progress)-2)
		marks[i] = progress[frame] + (at-float64(frame))*(progress[frame+1]-progress[frame])
		phases[i] = math.Pi * float64(i)
		if !leftFirst {
			phases[i] += math.Pi
		}
	}
	// A limp has a long step and a short one. Space the passes likewise, so that
	// the phase runs evenly through both.
	var limps []float64
	for i := 1; i+1 < len(marks); i++ {
		limps = append(limps, alternate(i)*((marks[i]-marks[i-1])/(marks[i+1]-marks[i-1])-0.5))
	}
	limp := series.Clamp(series.Quantile(limps, 0.5), -0.2, 0.2)
	for i := range phases {
		phases[i] += alternate(i) * limp * math.Pi
	}
	rates, i := make([]float64, m.Frames()), 0
	phase := make([]float64, m.Frames())
	for frame, p := range progress {
		for i+2 < len(marks) && p > marks[i+1] {
			i++
		}
		phase[frame] = phases[i] + (phases[i+1]-phases[i])*(p-marks[i])/(marks[i+1]-marks[i])
		if frame > 0 {
			rates[frame] = phase[frame] - phase[frame-1]
		}
	}
	rates[0] = rates[1]
	smooth := floats.CumSum(rates, series.Smooth(rates, 0.08/m.FrameTime))
	floats.AddConst((floats.Sum(phase)-floats.Sum(smooth))/float64(len(phase)), smooth)
	return smooth
}

func alternate(i int) float64 { return float64(1 - i%2*2) }

// separation returns how far the left toe leads the right, in body heights, along
// the way that the body travels, or faces if it stays in place.
func (m *Motion) separation() []float64 {
	var left, ahead float64
	for frame := 1; frame < m.Frames(); frame++ {
		left += float64(m.Row(frame)[VelocityX])
		ahead += float64(m.Row(frame)[VelocityZ])
	}
	course := 0.0
	if math.Hypot(left, ahead) > travelling*m.body.Height*m.FrameTime*float64(m.Frames()) {
		course = math.Atan2(left, ahead)
	}
	lead := make([]float64, m.Frames())
	for frame, toes := range m.Toes {
		d := r3.Sub(toes[0], toes[1])
		_, lead[frame] = Place{Yaw: m.Places[frame].Yaw + course}.Local(d.X, d.Z)
		lead[frame] /= m.body.Height
	}
	return series.Smooth(lead, 0.03/m.FrameTime)
}

// passes returns the frames at which lead is half-way from one extreme to the
// next, and whether the first is a rise.
func (m *Motion) passes(lead []float64) (frames []float64, rising bool) {
	span := series.Quantile(lead, 0.95) - series.Quantile(lead, 0.05)
	swing := max(0.03, 0.3*span)
	var extremes []int
	low, high, direction := 0, 0, 0.0
	for frame, value := range lead {
		if value < lead[low] {
			low = frame
		}
		if value > lead[high] {
			high = frame
		}
		switch {
		case direction <= 0 && value > lead[low]+swing:
			extremes, high, direction = append(extremes, low), frame, 1
		case direction >= 0 && value < lead[high]-swing:
			extremes, low, direction = append(extremes, high), frame, -1
		}
	}
	if direction > 0 {
		extremes = append(extremes, high)
	} else {
		extremes = append(extremes, low)
	}
	centre := series.Quantile(lead, 0.05) + span/2
	for i := 1; i < len(extremes); i++ {
		from, to := extremes[i-1], extremes[i]
		middle := (lead[from] + lead[to]) / 2
		if from == 0 || to == len(lead)-1 { // The take cuts this step short.
			if middle = centre; (lead[from]-middle)*(lead[to]-middle) >= 0 {
				continue
			}
		}
		frame := from
		for (lead[frame+1]-middle)*(lead[from]-middle) > 0 {
			frame++
		}
		if frames == nil {
			rising = lead[to] > lead[from]
		}
		frames = append(frames, float64(frame)+(middle-lead[frame])/(lead[frame+1]-lead[frame]))
	}
	return frames, rising
}

// footProgress returns a rising measure that keeps pace with time while the feet
// step, and nearly stops while they rest. A stride lasts about period frames.
func (m *Motion) footProgress(period float64) []float64 {
	activity := make([]float64, m.Frames())
	for frame := 1; frame < len(activity); frame++ {
		now, before := m.Toes[frame], m.Toes[frame-1]
		activity[frame] = r3.Norm(r3.Sub(r3.Sub(now[0], now[1]), r3.Sub(before[0], before[1])))
	}
	activity[0] = activity[1]
	activity = series.Smooth(activity, 0.13*period)
	usual := max(series.Quantile(activity, 0.7), 1e-9*m.body.Height)
	for frame, a := range activity {
		activity[frame] = 0.01 + series.Ramp(a/usual, 0.02, 0.5)
	}
	return floats.CumSum(activity, activity)
}
