package gait

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

const (
	// MaxStyles is the most styles that a model may have.
	MaxStyles = 1000
	// minFrames is the shortest stretch worth learning from.
	minFrames = FrameRate / 2
	// maxFrames bounds one take, so that a wrong frame time cannot exhaust memory.
	maxFrames = 24 * 3600 * FrameRate
	// plentyFrames is the size of a set that needs no mirroring or extra
	// sampling offsets: training could not visit them all.
	plentyFrames = 100_000
)

// CaptureOptions say how to read captures. The zero value suits most.
type CaptureOptions struct {
	Style string // one style for every input, in place of their names
	Load  mocap.LoadOptions
	Hints skeleton.Hints
}

// A Clip is a capture in memory, with the style that it shows.
type Clip struct {
	*skeleton.Clip
	Style string
}

// Captures are labelled takes of one skeleton, made ready to learn from: at
// [FrameRate], on a level floor, with the standing at their ends cut and their
// contacts and phase found.
type Captures struct {
	codec  *mocap.Codec
	styles []string
	runs   []*run
	frames int // at FrameRate, before cutting
}

// LoadCaptures reads files, folders and manifests, labelled as [mocap.Takes]
// says. It reports every take that cannot be used.
func LoadCaptures(inputs []string, options CaptureOptions) (*Captures, error) {
	takes, err := mocap.Takes(inputs, options.Style)
	if err != nil {
		return nil, err
	}
	return readCaptures(&shelf{takes: takes, load: options.Load, held: make([]*skeleton.Clip, len(takes))}, options.Hints)
}

// NewCaptures is [LoadCaptures] for clips in memory, which it does not change.
func NewCaptures(clips []Clip, hints skeleton.Hints) (*Captures, error) {
	takes, held := make([]mocap.Take, len(clips)), make([]*skeleton.Clip, len(clips))
	for i, clip := range clips {
		takes[i], held[i] = mocap.Take{Path: fmt.Sprintf("clip %d", i), Style: clip.Style}, clip.Clip
	}
	return readCaptures(&shelf{takes: takes, held: held}, hints)
}

// Styles returns the names of the styles, in order.
func (c *Captures) Styles() []string { return slices.Clone(c.styles) }

// Seconds returns the total length of the takes.
func (c *Captures) Seconds() float64 { return float64(c.frames) * FrameTime }

// readCaptures surveys the takes for what they have in common, and then encodes them.
func readCaptures(from *shelf, hints skeleton.Hints) (*Captures, error) {
	takes := from.takes
	c := &Captures{}
	for _, take := range takes {
		c.styles = append(c.styles, take.Style)
	}
	slices.Sort(c.styles)
	c.styles = slices.Compact(c.styles)
	switch {
	case len(takes) == 0:
		return nil, errors.New("there are no captures to learn from")
	case len(c.styles) > MaxStyles:
		return nil, fmt.Errorf("the captures have %d styles and the limit is %d; put each style's files in one sub-folder, or name one style for all", len(c.styles), MaxStyles)
	}

	ref, err := from.reference(hints)
	if err != nil {
		return nil, err
	}
	surveys := make([]*mocap.Survey, len(takes))
	var frames atomic.Int64
	err = from.all(func(i int, clip *skeleton.Clip) error {
		parts, err := ref.parts(clip)
		if err != nil {
			return err
		}
		surveys[i] = &mocap.Survey{}
		for _, part := range parts {
			surveys[i].Add(mocap.NewSurvey(part, ref.body))
		}
		frames.Add(int64(clip.Seconds() * FrameRate))
		return nil
	})
	if err != nil {
		return nil, err
	}
	var all mocap.Survey
	for _, survey := range surveys {
		all.Add(survey)
	}
	if c.codec, err = all.Codec(ref.skeleton, ref.body); err != nil {
		return nil, err
	}

	c.frames = int(frames.Load())
	runs := make([][]*run, len(takes))
	err = from.all(func(i int, clip *skeleton.Clip) error {
		parts, err := ref.parts(clip)
		if err != nil { // A file may have changed since.
			return err
		}
		style, _ := slices.BinarySearch(c.styles, takes[i].Style)
		runs[i] = c.encode(clip, parts, style)
		return nil
	})
	c.runs = slices.Concat(runs...)
	return c, err
}

// encode returns the runs of a clip's parts. A clip at a higher rate gives one for each of
// several starting frames, so that none of its frames is wasted.
func (c *Captures) encode(clip *skeleton.Clip, parts []*skeleton.Clip, style int) []*run {
	offsets := 1
	if c.frames < plentyFrames {
		offsets = min(4, max(1, int(mocap.Rate(clip.FrameTime)/FrameRate+0.5)))
	}
	var runs []*run
	for _, part := range parts {
		for i := range offsets {
			start := int(float64(i) * mocap.Rate(clip.FrameTime) / FrameRate / float64(offsets))
			if start >= part.Frames() {
				break
			}
			stream := mocap.Resample(part.Slice(start, part.Frames()).Stream(), FrameRate)
			if stream.Frames < minFrames {
				break
			}
			motion := c.codec.Motion(stream)
			from, to := motion.Moving()
			if to-from < minFrames {
				from, to = 0, motion.Frames()
			}
			motion = motion.Slice(from, to)
			motion.Level()
			r := newRun(motion, style)
			if r.repeat = i > 0; !r.repeat {
				moving := part.Slice(from*part.Frames()/stream.Frames, to*part.Frames()/stream.Frames)
				r.jerk = newGauge(clip.Skeleton, c.codec.Body).capturedJerk(moving, plentyFrames/float64(c.frames))
			}
			runs = append(runs, r)
		}
	}
	return runs
}
