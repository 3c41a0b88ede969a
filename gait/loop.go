package gait

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/series"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// MaxLoopSeconds is the length of the longest loop.
const MaxLoopSeconds = 600

// loopPhase is about where a loop starts: between one foot's landing and the other's
// lifting, when the limbs are slow.
const loopPhase = 0.6 * math.Pi

// LoopOptions describe a loop. The zero value is one stride of the first style,
// straight ahead, with root motion.
type LoopOptions struct {
	WalkOptions
	Speed   float64 // a multiple of the style's own; 0 means 1
	Turn    float64 // degrees a second
	Seconds float64 // rounded to whole strides; 0 means one, or 4 s if the style has no stride
	FPS     float64 // 0 means [FrameRate]; the cycle stretches to a whole number of frames
	InPlace bool    // take out the mean travel, leaving the sway
	// Closed adds a last frame that repeats the first, one cycle further on, as
	// glTF players expect. Without it, that frame is the next cycle's first.
	Closed bool
}

// Loop returns a cycle whose end runs on into its start like any other step.
// Every loop starts on both feet, with the left one ahead, so that an engine
// can blend those of different styles.
func (m *Model) Loop(options LoopOptions) (skeleton.Stream, error) {
	switch {
	case !(options.Seconds >= 0 && options.Seconds <= MaxLoopSeconds):
		return skeleton.Stream{}, fmt.Errorf("a loop lasts from 0 to %d s, not %v", MaxLoopSeconds, options.Seconds)
	case !(options.FPS >= 0 && options.FPS <= 1e4):
		return skeleton.Stream{}, fmt.Errorf("a loop has up to 10000 frames a second, not %v", options.FPS)
	case options.InPlace && options.Turn != 0:
		return skeleton.Stream{}, errors.New("a loop cannot both turn and stay in place")
	}
	w := m.NewWalker(options.WalkOptions)
	w.SetSpeed(cmp.Or(options.Speed, 1))
	turn := w.SetTurn(options.Turn) * perFrame
	rows := w.cycle(options.Seconds)

	// The foot locks settle into the cycle after a few rounds. A trial run shows
	// where that leaves the body, and so where to start it from.
	settle := rows.Rows * (1 + 6*FrameRate/rows.Rows)
	pose, frame := m.Skeleton.Rest(), 0
	var f finisher
	play := func(frames int) mocap.Place {
		for range frames {
			f.pose(pose, rows.Row(frame%rows.Rows), turn, skeleton.Vec{})
			frame++
		}
		return f.place
	}
	restart := func(at mocap.Place) {
		f, frame = finisher{model: m, raw: options.Raw, place: at, world: m.Skeleton.Rest()}, 0
	}
	restart(mocap.Place{})
	play(settle - 2)
	settle += m.calmest(func() skeleton.Pose { play(1); return pose })
	restart(mocap.Place{})
	from := play(settle + 1)
	to := play(rows.Rows)
	yaw := from.Yaw + w.stepper.facts.Course
	if turn == 0 && w.stepper.facts.Speed > 0 {
		yaw = math.Atan2(to.X-from.X, to.Z-from.Z)
	}
	start := mocap.Place{}.Step(-yaw, -from.X, -from.Z)
	restart(start)

	moved := mocap.Place{}.Step(-yaw, to.X-from.X, to.Z-from.Z)
	stride := mocap.Upright(m.Body).Inverse().Rotate(skeleton.Vec{X: moved.X, Z: moved.Z})
	stream := skeleton.Stream{Skeleton: m.Skeleton, FrameTime: FrameTime, Frames: rows.Rows, Next: func(local skeleton.Pose) {
		done := float64(frame-settle) / float64(rows.Rows)
		play(1)
		if copy(local, pose); options.InPlace {
			m.codec.Move(local, r3.Scale(-done, stride))
		}
	}}
	if fps := cmp.Or(options.FPS, FrameRate); fps == FrameRate {
		play(settle)
	} else {
		play(settle - rows.Rows)
		stream = resampleCycle(stream, fps)
	}
	if options.Closed {
		stream.Frames++
	}
	return stream, nil
}

// resampleCycle returns the second round of a cycle that goes on past its
// Frames. The rounds either side keep the filter whole across the seam.
func resampleCycle(cycle skeleton.Stream, fps float64) skeleton.Stream {
	seconds := float64(cycle.Frames) * cycle.FrameTime
	frames := max(1, int(seconds*fps+0.5))
	cycle.Frames = 3*cycle.Frames + 1
	out, skipped := mocap.Resample(cycle, float64(frames)/seconds), cycle.Skeleton.Rest()
	for range frames {
		out.Next(skipped)
	}
	out.FrameTime, out.Frames = 1/fps, frames
	return out
}

// calmest returns which of the next few frames has the least acceleration at
// itself and the frame before, counting from the third.
func (m *Model) calmest(next func() skeleton.Pose) int {
	const choices = 4
	var poses [choices + 3]skeleton.Pose
	var kinks [choices + 1]float64
	for t := range poses {
		poses[t] = m.Skeleton.Rest()
		m.Skeleton.Forward(poses[t], next())
		for j := 0; t >= 2 && j < len(poses[t]); j++ {
			kinks[t-2] = max(kinks[t-2], distance(skeleton.Lerp(poses[t-2][j].Pos, poses[t][j].Pos, 0.5), poses[t-1][j].Pos))
		}
	}
	for t := range choices {
		kinks[t] = max(kinks[t], kinks[t+1])
	}
	return floats.MinIdx(kinks[:choices])
}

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
func (w *Walker) cycle(seconds float64) kernel.Matrix {
	s := &w.stepper
	w.begin()
	length := max(minFrames, int(cmp.Or(seconds, 4)*FrameRate+0.5))
	if s.facts.Cadence > 0 {
		period := w.period()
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
