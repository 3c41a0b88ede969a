package mocap

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/gonum/stat"

	"example.com/mocap/internal/series"
	"example.com/mocap/skeleton"
)

// A Track is where a body's hips and feet went, in upright space. It tells when
// the body walks, where the floor is, which feet are planted and the gait's phase.
type Track struct {
	FrameTime float64
	Hips      []skeleton.Vec
	Toes      [][2]skeleton.Vec // left and right; empty for a body with no legs
	body      skeleton.Body
}

func newTrack(stream skeleton.Stream, body skeleton.Body) Track {
	t := Track{FrameTime: stream.FrameTime, Hips: make([]skeleton.Vec, stream.Frames), body: body}
	if len(body.Legs) == 2 {
		t.Toes = make([][2]skeleton.Vec, stream.Frames)
	}
	return t
}

// Toe returns the joint that a leg stands on: its toe, or its ankle if it has none.
func Toe(leg skeleton.Leg) int {
	if leg.Toe < 0 {
		return leg.Ankle
	}
	return leg.Toe
}

func (t *Track) record(frame int, world skeleton.Pose) {
	upright := Upright(t.body)
	t.Hips[frame] = upright.Rotate(world[t.body.Hips].Pos)
	for side, leg := range t.body.Legs {
		t.Toes[frame][side] = upright.Rotate(world[Toe(leg)].Pos)
	}
}

// Frames returns the number of frames.
func (t *Track) Frames() int { return len(t.Hips) }

func (t *Track) slice(start, end int) Track {
	part := *t
	part.Hips = t.Hips[start:end]
	if t.Toes != nil {
		part.Toes = t.Toes[start:end]
	}
	return part
}

// groundSpeeds returns a point's speed over the ground at each frame, in body
// heights a second.
func (t *Track) groundSpeeds(at func(frame int) skeleton.Vec) []float64 {
	speeds := make([]float64, t.Frames())
	for frame := range speeds {
		from, to := max(0, frame-1), min(len(speeds)-1, frame+1)
		step := r3.Sub(at(to), at(from))
		speeds[frame] = math.Hypot(step.X, step.Z) / (float64(max(1, to-from)) * t.FrameTime * t.body.Height)
	}
	return speeds
}

func (t *Track) hipSpeeds() []float64 {
	return t.groundSpeeds(func(frame int) skeleton.Vec { return t.Hips[frame] })
}

// Contacts returns how firmly each foot is planted at each frame, from 0 to 1:
// it must be both slow and low. It is nil for a body with no legs.
func (t *Track) Contacts() [][2]float64 {
	if t.Toes == nil {
		return nil
	}
	contacts := t.stillness()
	floor := t.floor(contacts)
	for frame, toes := range t.Toes {
		for side, toe := range toes {
			contacts[frame][side] *= series.Ramp((toe.Y-floor(toe))/t.body.Height, 0.06, 0.03)
		}
	}
	return contacts
}

// stillness compares each toe's speed with the body's, since a shuffling foot
// moves more slowly than a runner's planted one slips.
func (t *Track) stillness() [][2]float64 {
	pace := max(0.15, series.Quantile(t.hipSpeeds(), 0.6))
	still := make([][2]float64, t.Frames())
	for side := range 2 {
		for frame, speed := range t.groundSpeeds(func(frame int) skeleton.Vec { return t.Toes[frame][side] }) {
			still[frame][side] = series.Ramp(speed/pace, 1.1, 0.25)
		}
	}
	return still
}

// floor fits a plane to the lower toe where it is still, and returns the plane's
// height under a point.
func (t *Track) floor(still [][2]float64) func(skeleton.Vec) float64 {
	var xs, ys, zs, weights []float64
	for frame, toes := range t.Toes {
		side := 0
		if toes[1].Y < toes[0].Y {
			side = 1
		}
		if toe := toes[side]; !math.IsNaN(toe.X + toe.Y + toe.Z + still[frame][side]) {
			xs, ys, zs = append(xs, toe.X), append(ys, toe.Y), append(zs, toe.Z)
			weights = append(weights, still[frame][side]+1e-3) // On a treadmill no foot is still.
		}
	}
	if len(xs) == 0 {
		return func(skeleton.Vec) float64 { return 0 }
	}
	x0, y0, z0 := stat.Mean(xs, weights), stat.Mean(ys, weights), stat.Mean(zs, weights)
	normal, rise := mat.NewSymDense(2, nil), mat.NewVecDense(2, nil)
	d := mat.NewVecDense(2, nil)
	// The ridge keeps the plane level in a direction that the walk did not cover.
	ridge := 0.15 * 0.15 * t.body.Height * t.body.Height
	for i, w := range weights {
		d.SetVec(0, xs[i]-x0)
		d.SetVec(1, zs[i]-z0)
		normal.SymRankOne(normal, w, d)
		rise.AddScaledVec(rise, w*(ys[i]-y0), d)
		for k := range 2 {
			normal.SetSym(k, k, normal.At(k, k)+w*ridge)
		}
	}
	var slope mat.VecDense
	if slope.SolveVec(normal, rise) != nil {
		return func(skeleton.Vec) float64 { return y0 }
	}
	return func(p skeleton.Vec) float64 { return y0 + slope.AtVec(0)*(p.X-x0) + slope.AtVec(1)*(p.Z-z0) }
}

// Sole is the height of a planted toe joint on a levelled floor, in body heights.
const Sole = 0.012

// Level measures the motion's heights from the floor that its feet stand on,
// which in a capture is seldom flat or at 0. It does nothing without legs.
func (m *Motion) Level() {
	if m.Toes == nil {
		return
	}
	floor := m.floor(m.stillness())
	for frame := range m.Frames() {
		lift := Sole*m.body.Height - floor(m.Hips[frame])
		m.Hips[frame].Y += lift
		m.Toes[frame][0].Y += lift
		m.Toes[frame][1].Y += lift
		m.Row(frame)[Height] = float32(m.Hips[frame].Y)
	}
}

// NewTrack reads a stream and returns its track.
func NewTrack(stream skeleton.Stream, body skeleton.Body) *Track {
	t, pose := newTrack(stream, body), stream.Skeleton.Rest()
	for frame := range stream.Frames {
		stream.Next(pose)
		stream.Skeleton.Forward(pose, pose)
		t.record(frame, pose)
	}
	return &t
}

// Contacts returns whether the left and right feet are planted in each frame of
// a clip. A body with no legs has none planted.
func Contacts(clip *skeleton.Clip, body skeleton.Body) [][2]bool {
	planted := make([][2]bool, clip.Frames())
	for frame, contact := range NewTrack(clip.Stream(), body).Contacts() {
		planted[frame] = [2]bool{contact[0] > 0.5, contact[1] > 0.5}
	}
	return planted
}
