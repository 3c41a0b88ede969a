package gait

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/series"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

const (
	// jitterSeconds is the width of what counts as noise in a foot's path.
	jitterSeconds = 0.012
	// A shift eases in over the first of these times, and dies away over the second.
	easeSeconds, leashSeconds = 0.04, 0.15
	// How much a planted toe's slip weighs against a change in the speed of the body, or of a foot.
	bodyGrip, legGrip = 0.2, 5
	// slack is the change in a leg's length, in body heights, that is not worth bending the knee for.
	slack = 0.01
)

// plantFilled keeps the feet of a filled clip still while they are down. It
// moves the body where its travel was a gap, and then each leg that was one.
func plantFilled(c canvas, codec *mocap.Codec) {
	body, s := codec.Body, c.Skeleton
	if len(body.Legs) != 2 || c.Frames() < 3 {
		return
	}
	mover := carrier(s, body.Hips)
	travels := func(frame int) bool { return c.lacks(frame, mover, true) }
	bends := func(leg skeleton.Leg) func(int) bool {
		return func(frame int) bool { return c.lacks(frame, leg.Hip, false) && c.lacks(frame, leg.Knee, false) }
	}
	var (
		track        *mocap.Track
		contacts     [][2]float64
		local, world = s.Rest(), s.Rest()
		fromUpright  = mocap.Upright(body).Inverse()
	)
	// move shifts the frames that are free by what keeps the given feet still.
	move := func(free func(int) bool, grip float64, sides []int, shift func(by skeleton.Vec)) {
		first := 0
		for first < c.Frames() && !free(first) {
			first++
		}
		if first == c.Frames() {
			return
		}
		if track == nil {
			track = mocap.NewTrack(c.Stream(), body)
			contacts = track.Contacts()
		}
		for frame, by := range stillingShifts(track, contacts, free, grip, sides) {
			if free(frame) {
				c.Pose(local, frame)
				shift(fromUpright.Rotate(by))
				c.paint(frame, local)
				for _, side := range sides {
					track.Toes[frame][side] = r3.Add(track.Toes[frame][side], by)
				}
			}
		}
	}
	move(travels, bodyGrip, []int{0, 1}, func(by skeleton.Vec) { codec.Move(local, by) })
	for side, leg := range body.Legs {
		move(bends(leg), legGrip, []int{side}, func(by skeleton.Vec) {
			s.Forward(world, local)
			// A small change in a straight leg's length is a large one at the knee, so the hip does most.
			now := r3.Sub(world[leg.Ankle].Pos, world[leg.Hip].Pos)
			aim := r3.Add(now, by)
			stretch := skeleton.Length(aim) - skeleton.Length(now)
			spared := stretch - slack*body.Height*math.Tanh(stretch/(slack*body.Height))
			s.ReachLeg(local, world, leg, r3.Add(world[leg.Hip].Pos, r3.Scale(skeleton.Length(now)+spared, skeleton.Unit(aim))))
		})
	}
}

// stillingShifts returns smooth, small shifts of the free frames that undo the
// slipping of planted toes.
func stillingShifts(track *mocap.Track, contacts [][2]float64, free func(int) bool, grip float64, sides []int) []skeleton.Vec {
	n, rate := track.Frames(), mocap.Rate(track.FrameTime)
	var shifts [2][]float64
	leash, ease := 1/(leashSeconds*leashSeconds*rate*rate), easeSeconds*easeSeconds*rate*rate
	for axis, along := range [2]skeleton.Vec{{X: 1}, {Z: 1}} {
		fit := newCurveFit(n)
		var toes [2][]float64
		for _, side := range sides {
			for _, at := range track.Toes {
				toes[side] = append(toes[side], r3.Dot(along, at[side]))
			}
		}
		calm := make([]float64, n)
		if len(sides) == 1 {
			calm = calming(toes[sides[0]], free, jitterSeconds*rate)
			floats.Add(toes[sides[0]], calm)
		}
		for frame := range n {
			if free(frame) {
				fit.wish(leash, 0, frame, 1)
			} else {
				fit.wish(1e6, 0, frame, 1)
			}
			if frame >= 2 {
				fit.wish(ease, 0, frame-2, 1, -2, 1)
			}
			if frame == 0 {
				continue
			}
			fit.wish(1, 0, frame-1, -1, 1)
			for _, side := range sides {
				slip := toes[side][frame] - toes[side][frame-1]
				fit.wish(grip*series.Ramp(min(contacts[frame][side], contacts[frame-1][side]), 0.6, 1), -slip, frame-1, -1, 1)
			}
		}
		shifts[axis] = floats.AddTo(calm, calm, fit.solve())
	}
	moves := make([]skeleton.Vec, n)
	for frame := range moves {
		moves[frame] = skeleton.Vec{X: shifts[0][frame], Z: shifts[1][frame]}
	}
	return moves
}

// calming returns what takes the jitter out of a toe's path, well inside the free
// frames. A filled leg does not make up for noise in the known hips, as the real one did.
func calming(toe []float64, free func(int) bool, width float64) []float64 {
	inside := make([]float64, len(toe))
	for frame := 1; frame < len(toe)-1; frame++ {
		if free(frame) {
			inside[frame] = series.Ramp(float64(min(frame, len(toe)-1-frame)), 0, 6*width)
		}
	}
	calm := series.Smooth(toe, width)
	for frame, depth := range series.Smooth(inside, 2*width) {
		calm[frame] = (calm[frame] - toe[frame]) * inside[frame] * series.Ramp(depth, 0.6, 1)
	}
	return calm
}
