package gait

import (
	"cmp"
	"math"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/series"
	"example.com/mocap/mocap"
)

// loopPhase is about where a loop starts: between one foot's landing and the other's
// lifting, when the limbs are slow.
const loopPhase = 0.6 * math.Pi

// period walks a while, and returns the frames that a stride takes at the speed asked.
func (w *Walker) period() float64 {
	const settle, measure = 3 * FrameRate, 12 * FrameRate
	pose, phase := w.stepper.model.Skeleton.Rest(), 0.0
	for t := range settle + measure {
		if w.Next(pose); t >= settle {
			phase += w.stepper.advance
		}
	}
	return min(2*math.Pi*measure/phase, measure)
}

// cycle runs a new walker with its clock locked to a whole number of frames, and
// returns the rows of the round that closes best, faded into those before it.
func (w *Walker) cycle(seconds, stretch float64) kernel.Matrix {
	s := &w.stepper
	w.begin()
	length := max(minFrames, int(cmp.Or(seconds, 4)*FrameRate+0.5))
	if s.facts.Cadence > 0 {
		period := stretch * w.period()
		strides := max(1, math.Round(seconds*FrameRate/period))
		length = max(2, int(strides*period+0.5))
		s.cadence = 2 * math.Pi * strides / float64(length)
		s.phase = loopPhase - (warmUp+1-lookAhead)*s.cadence
	}
	rounds := 2 + 20*FrameRate/length
	rows := kernel.NewMatrix(rounds*length+1, len(w.row))
	alone := []*Walker{w}
	for t := -warmUp; t < rows.Rows; t++ {
		sample(alone)
		s.row(rows.Row(max(t, 0)), !w.finisher.raw)
	}
	best, least, usual := 0, math.Inf(1), meanSpeed(rows)
	for start := length; start+length < rows.Rows; start += length {
		if cost := w.seamCost(rows.Slice(start, start+length+1), usual); cost < least {
			best, least = start, cost
		}
	}
	loop, fade := rows.Slice(best, best+length), min(length, FrameRate)
	for t := length - fade; t < length; t++ {
		share := float32(series.Ramp(float64(t), float64(length-fade-1), float64(length)))
		for i, x := range rows.Row(best + t - length) {
			loop.Row(t)[i] += share * (x - loop.Row(t)[i])
		}
	}
	return loop
}

// seamCost is how far a round's last row is from its first, plus a penalty for
// missing the usual speed.
func (w *Walker) seamCost(rows kernel.Matrix, usual float64) float64 {
	var gap float64
	for i, scale := range w.stepper.scale {
		d := float64((rows.Row(rows.Rows - 1)[i] - rows.Row(0)[i]) / scale)
		gap += d * d / float64(rows.Cols)
	}
	if w.stepper.facts.Speed > 0 {
		return math.Sqrt(gap) + 10*math.Abs(meanSpeed(rows)/usual-1)
	}
	return math.Sqrt(gap)
}

func meanSpeed(rows kernel.Matrix) (speed float64) {
	for t := range rows.Rows {
		speed += math.Hypot(float64(rows.Row(t)[mocap.VelocityX]), float64(rows.Row(t)[mocap.VelocityZ])) / float64(rows.Rows)
	}
	return speed
}
