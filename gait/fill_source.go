package gait

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

const (
	// The motion that stands for a style is so many walks of so many frames.
	exampleWalks, exampleFrames = 12, 5 * FrameRate
	// lentWalks is the same for a style that has to be put on another skeleton.
	lentWalks = 3
	// ownStyle labels the clip's own motion. No file or folder has this name.
	ownStyle = "/"
)

var errNoSource = errors.New("the model's walks do not suit its skeleton, and it has no half second of whole frames to learn from; name a model that was trained on this skeleton")

// A source is what a clip is filled from: styles on the clip's skeleton, and
// examples of how each departs from its cycle.
type source struct {
	model    *Model // of which the network is not used
	styles   []int  // those on offer
	examples []func() []*passage
	borrowed bool // the styles are another performer's, whose posture says nothing of this one's
}

// newSource takes a function that returns the walks of a style.
func newSource(m *Model, walks func(style int) []skeleton.Stream) *source {
	s := &source{model: m}
	for style := range m.styles {
		s.styles = append(s.styles, style)
		s.examples = append(s.examples, sync.OnceValue(func() []*passage {
			streams := walks(style)
			examples := make([]*passage, len(streams))
			_ = each(len(streams), func(i int) error {
				examples[i] = m.newPassage(streams[i])
				examples[i].align([]int{style})
				return nil
			})
			return examples
		}))
	}
	return s
}

func (m *Model) exampleWalks(style, count int, raw bool) (walks []skeleton.Stream) {
	for seed := range count {
		walks = append(walks, m.NewWalker(WalkOptions{Style: m.Only(style), Seed: uint64(seed), Raw: raw}).Stream(exampleFrames))
	}
	return walks
}

// sourceFor returns the model itself if it has the clip's skeleton, features for
// its motion and cycles to go by. Otherwise it fits new cycles to the model's
// walks, as that skeleton performs them, and to the clip's own sound frames.
func (m *Model) sourceFor(clip *skeleton.Clip, hints skeleton.Hints) (*source, error) {
	rough := copyClip(clip)
	joinChannels(rough, func(int, skeleton.Channel) bool { return true })
	sound := soundFrames(clip, rough)
	if checkLength(sound, mocap.Stretches(sound)) == nil {
		rough = sound
	}
	body, err := skeleton.Detect(rough, hints)
	if err != nil {
		return nil, err
	}
	same := sameSkeleton(m.Skeleton, clip.Skeleton, m.Body) == nil && body.Up == m.Body.Up
	if same && !m.Settings.Plain && m.canPose(clip) {
		return newSource(m, func(style int) []skeleton.Stream {
			return m.exampleWalks(style, exampleWalks, true)
		}), nil
	}

	var clips []Clip
	if same || m.Body.Biped && body.Biped {
		if clips, err = m.lend(clip.Skeleton, body, same); err != nil {
			return nil, err
		}
	}
	lent := len(clips) > 0
	if rough == sound {
		clips = append(clips, Clip{sound, ownStyle})
	} else if !lent {
		return nil, errNoSource
	}
	hints.Up, hints.Metres, hints.Forward = body.Up, body.Metres, body.Forward
	captures, err := NewCaptures(clips, hints)
	if err != nil {
		return nil, err
	}
	trainer, err := NewTrainer(captures, Settings{Kind: CRBM, Hidden: []int{1}, Order: 1})
	if err != nil {
		return nil, err
	}
	fitted := trainer.Model()
	s := newSource(fitted, func(style int) (walks []skeleton.Stream) {
		runs := slices.DeleteFunc(slices.Clone(captures.runs), func(r *run) bool { return r.style != style || r.repeat })
		for _, e := range excerpts(runs, exampleWalks*exampleFrames) {
			walks = append(walks, e.stream(captures.codec))
		}
		return walks
	})
	s.borrowed = !same
	// Scraps too short to show a stride would pass for a style that takes no steps.
	s.styles = slices.DeleteFunc(s.styles, func(style int) bool {
		return lent && fitted.names[style] == ownStyle && fitted.styles[style].Cadence == 0
	})
	return s, nil
}

// canPose reports whether the model's features can show what a clip's joints do.
// A joint that was a hinge in the captures has no feature for any other turn.
func (m *Model) canPose(clip *skeleton.Clip) bool {
	const samples, tolerance = 200, 0.1 // radians
	local, made, row := clip.Skeleton.Rest(), clip.Skeleton.Rest(), make([]float32, m.codec.Width())
	for frame := clip.Frames() - 1; frame > 0; frame -= 1 + clip.Frames()/samples {
		clip.Pose(local, frame)
		m.codec.Encode(row, local, mocap.Place{})
		m.codec.Stand(made, row, mocap.Place{})
		for j := range local {
			if !m.Skeleton.Under(m.Body.Hips, j) && skeleton.Length(made[j].Rot.Inverse().Mul(local[j].Rot).Log()) > tolerance {
				return false
			}
		}
	}
	return true
}

// soundFrames returns a clip in which the gaps that are too brief to matter are
// closed as in rough.
func soundFrames(clip, rough *skeleton.Clip) *skeleton.Clip {
	const brief = 0.11 // seconds
	sound, width := copyClip(clip), clip.Skeleton.Width()
	for i := range width {
		for from, to := range spans(clip.Frames(), func(frame int) bool { return math.IsNaN(clip.Values[frame*width+i]) }) {
			for frame := from; frame < to && float64(to-from)*clip.FrameTime < brief; frame++ {
				sound.Values[frame*width+i] = rough.Values[frame*width+i]
			}
		}
	}
	return sound
}

// lend returns walks in the model's styles on a skeleton, which may be its own.
func (m *Model) lend(onto *skeleton.Skeleton, body skeleton.Body, same bool) ([]Clip, error) {
	styles := make([]int, len(m.styles))
	for i := range styles {
		styles[i] = i
	}
	styles = evenly(styles, 2*mostCandidates)
	clips := make([]Clip, lentWalks*len(styles))
	return clips, each(len(styles), func(i int) (err error) {
		for k, walk := range m.exampleWalks(styles[i], lentWalks, false) {
			if !same {
				if walk, err = mocap.Retarget(walk, m.Body, onto, body); err != nil {
					return fmt.Errorf("the model's walks cannot be put on its skeleton: %w", err)
				}
			}
			walk.Skeleton = onto
			clips[lentWalks*i+k] = Clip{walk.Clip(), m.names[styles[i]]}
		}
		return nil
	})
}

func copyClip(clip *skeleton.Clip) *skeleton.Clip {
	return &skeleton.Clip{Skeleton: clip.Skeleton, FrameTime: clip.FrameTime, Values: slices.Clone(clip.Values)}
}
