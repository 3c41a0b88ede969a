package gait

import (
	"math"
	"slices"

	"example.com/mocap/crbm"
	"example.com/mocap/internal/modelfile"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// A Model is a trained set of styles on one skeleton.
type Model struct {
	Skeleton *skeleton.Skeleton
	Body     skeleton.Body
	Settings Settings // those that trained it, with the defaults filled in
	Credit   string   // who made the captures; it is saved with the model

	codec   *mocap.Codec
	names   []string
	styles  []*style
	heels   [2]float64 // the lowest that each ankle comes to the floor
	network *crbm.Model
	curve   []modelfile.Point
}

// Styles returns the names of the styles, in the order of a [Blend]'s weights.
func (m *Model) Styles() []string { return slices.Clone(m.names) }

// Pace returns a blend's own speed, in the skeleton's units a second, and its
// strides a second. The first is 0 for motion that goes nowhere, and the second
// for motion with no regular stride.
func (m *Model) Pace(blend Blend) (speed, strides float64) {
	f := newFade(len(m.styles))
	f.aim(blend)
	facts := m.mix(f.target)
	return facts.Speed * FrameRate, facts.Cadence * FrameRate / (2 * math.Pi)
}

// Codec returns the definition of the model's features. It is for reading only.
func (m *Model) Codec() *mocap.Codec { return m.codec }

// width returns the number of columns in a row.
func (m *Model) width() int { return m.codec.Width() + extraColumns }

// mix returns the facts of a blend whose weights sum to 1.
func (m *Model) mix(blend Blend) styleFacts {
	var (
		mixed                styleFacts
		left, ahead, clocked float64
	)
	for i, weight := range blend {
		if weight == 0 {
			continue
		}
		s := m.styles[i]
		sin, cos := math.Sincos(s.Course)
		left, ahead = left+weight*s.Speed*sin, ahead+weight*s.Speed*cos
		mixed.Irregular += weight * s.Irregular
		mixed.Stir += weight * s.Stir
		mixed.Blur += weight * s.Blur
		mixed.Mood += weight * s.Mood
		mixed.Vigour += weight * s.Vigour
		if s.Cadence > 0 {
			mixed.Cadence, clocked = mixed.Cadence+weight*s.Cadence, clocked+weight
		}
	}
	if clocked > 0 {
		mixed.Cadence /= clocked
	}
	mixed.Speed, mixed.Course = math.Hypot(left, ahead), math.Atan2(left, ahead)
	return mixed
}
