package gait

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/series"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// MaxLoopSeconds is the length of the longest loop.
const MaxLoopSeconds = 600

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
	// Onto, if not nil, is another biped to put the loop on, and OntoBody its body.
	// [mocap.Retarget] applied afterwards would leave a step at the seam.
	Onto     *skeleton.Skeleton
	OntoBody skeleton.Body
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
	stream, stride := m.pacedRounds(options)
	mover := m.codec
	if options.Onto != nil {
		var err error
		if stream, err = mocap.Retarget(stream, m.Body, options.Onto, options.OntoBody); err != nil {
			return stream, err
		}
		turn, scale := mocap.RetargetGround(m.Skeleton, m.Body, options.Onto, options.OntoBody)
		stride, mover = turn.Rotate(r3.Scale(scale, stride)), &mocap.Codec{Skeleton: options.Onto, Body: options.OntoBody}
	}
	stream = secondRound(stream, cmp.Or(options.FPS, FrameRate))
	if next, frames, frame := stream.Next, stream.Frames, 0; options.InPlace {
		stream.Next = func(local skeleton.Pose) {
			next(local)
			mover.Move(local, r3.Scale(-float64(frame)/float64(frames), stride))
			frame++
		}
	}
	if options.Closed {
		stream.Frames++
	}
	return stream, nil
}

// pacedRounds is [Model.rounds] at the cadence that best gives the speed asked,
// since one stride may be longer or shorter than most.
func (m *Model) pacedRounds(options LoopOptions) (best skeleton.Stream, stride skeleton.Vec) {
	const tries, near = 5, 0.03
	stretch, least := 1.0, math.Inf(1)
	for try := 0; try < tries && least > near; try++ {
		cycle, went, share := m.rounds(options, stretch)
		if miss := math.Abs(share - 1); try == 0 || miss < least {
			best, stride, least = cycle, went, miss
		}
		stretch = series.Clamp(stretch*math.Pow(share, 0.7), 0.7, 1.4)
	}
	return best, stride
}

// rounds returns an endless cycle whose Frames are one round, how far a round
// travels, and its share of the speed asked. The second round starts at the
// origin. A stride lasts stretch times as long as in a walk.
func (m *Model) rounds(options LoopOptions, stretch float64) (cycle skeleton.Stream, stride skeleton.Vec, share float64) {
	w := m.NewWalker(options.WalkOptions)
	w.SetSpeed(cmp.Or(options.Speed, 1))
	turn := w.SetTurn(options.Turn) * perFrame
	rows := w.cycle(options.Seconds, stretch)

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
	to, went := from, 0.0
	for range rows.Rows {
		last := to
		to = play(1)
		went += math.Hypot(to.X-last.X, to.Z-last.Z)
	}
	if share = 1; min(w.stepper.facts.Speed, w.stepper.facts.Cadence, went) > 0 {
		share = went / (float64(rows.Rows) * w.helm.speed * w.stepper.facts.Speed)
	}
	yaw := from.Yaw + w.stepper.facts.Course
	if turn == 0 && w.stepper.facts.Speed > 0 {
		yaw = math.Atan2(to.X-from.X, to.Z-from.Z)
	}
	start := mocap.Place{}.Step(-yaw, -from.X, -from.Z)
	restart(start)
	play(settle - rows.Rows)

	moved := mocap.Place{}.Step(-yaw, to.X-from.X, to.Z-from.Z)
	cycle = skeleton.Stream{Skeleton: m.Skeleton, FrameTime: FrameTime, Frames: rows.Rows, Next: func(local skeleton.Pose) {
		play(1)
		copy(local, pose)
	}}
	return cycle, mocap.Upright(m.Body).Inverse().Rotate(skeleton.Vec{X: moved.X, Z: moved.Z}), share
}

// secondRound returns that round of an endless cycle, at fps. The first lets
// retargeting settle, and those either side keep the filter whole across the seam.
func secondRound(cycle skeleton.Stream, fps float64) skeleton.Stream {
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
