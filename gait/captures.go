package gait

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/spatial/r3"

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
	// keptValues is how many channel values stay in memory between the two
	// passes over the takes. The rest are read twice.
	keptValues = 8 << 20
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
	kept := make([]*skeleton.Clip, len(takes))
	var values atomic.Int64
	return readCaptures(takes, options.Hints, func(pass, count int, use useClip) error {
		load := options.Load
		if pass != surveyPass {
			load.Warn = nil
		}
		if pass == encodePass && values.Load() <= keptValues {
			return useAll(takes, kept, use)
		}
		return mocap.LoadTakes(takes[:count], load, func(i int, clip *skeleton.Clip) error {
			if pass == surveyPass && values.Add(int64(cap(clip.Values))) <= keptValues {
				kept[i] = clip
			}
			return use(i, clip)
		})
	})
}

// NewCaptures is [LoadCaptures] for clips in memory, which it does not change.
func NewCaptures(clips []Clip, hints skeleton.Hints) (*Captures, error) {
	takes, held := make([]mocap.Take, len(clips)), make([]*skeleton.Clip, len(clips))
	for i, clip := range clips {
		takes[i], held[i] = mocap.Take{Path: fmt.Sprintf("clip %d", i), Style: clip.Style}, clip.Clip
	}
	return readCaptures(takes, hints, func(_, count int, use useClip) error { return useAll(takes[:count], held, use) })
}

// Styles returns the names of the styles, in order.
func (c *Captures) Styles() []string { return slices.Clone(c.styles) }

// Seconds returns the total length of the takes.
func (c *Captures) Seconds() float64 { return float64(c.frames) * FrameTime }

// The passes that readCaptures makes over the takes.
const (
	detectPass = iota
	surveyPass
	encodePass
)

// useClip may be called from several goroutines at once.
type useClip func(i int, clip *skeleton.Clip) error

// readCaptures prepares takes, of which visit supplies the first count.
func readCaptures(takes []mocap.Take, hints skeleton.Hints, visit func(pass, count int, use useClip) error) (*Captures, error) {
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

	var (
		first *skeleton.Skeleton
		body  skeleton.Body
	)
	err := visit(detectPass, 1, func(_ int, clip *skeleton.Clip) (err error) {
		first = clip.Skeleton
		body, err = skeleton.Detect(clip, mocap.HintsFor(takes[0].Path, hints))
		return err
	})
	if err != nil { // There is nothing to compare the rest with, but their own faults can be told.
		return nil, cmp.Or(visit(surveyPass, len(takes), func(_ int, clip *skeleton.Clip) error { return checkLength(clip) }), err)
	}

	surveys := make([]*mocap.Survey, len(takes))
	var frames atomic.Int64
	err = visit(surveyPass, len(takes), func(i int, clip *skeleton.Clip) error {
		if err := sameSkeleton(first, clip.Skeleton, body); err != nil {
			return fmt.Errorf("its skeleton is not that of %v: %w; retarget it, or train it apart", takes[0], err)
		}
		if err := checkLength(clip); err != nil {
			return err
		}
		surveys[i] = &mocap.Survey{}
		for _, part := range mocap.Stretches(clip) {
			surveys[i].Add(mocap.NewSurvey(part, body))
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
	if c.codec, err = all.Codec(first, body); err != nil {
		return nil, err
	}

	c.frames = int(frames.Load())
	runs := make([][]*run, len(takes))
	err = visit(encodePass, len(takes), func(i int, clip *skeleton.Clip) error {
		style, _ := slices.BinarySearch(c.styles, takes[i].Style)
		runs[i] = c.encode(clip, style)
		return nil
	})
	c.runs = slices.Concat(runs...)
	return c, err
}

// encode returns a clip's runs. A clip at a higher rate gives one for each of
// several starting frames, so that none of its frames is wasted.
func (c *Captures) encode(clip *skeleton.Clip, style int) []*run {
	offsets := 1
	if c.frames < plentyFrames {
		offsets = min(4, max(1, int(mocap.Rate(clip.FrameTime)/FrameRate+0.5)))
	}
	var runs []*run
	for _, part := range mocap.Stretches(clip) {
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

func checkLength(clip *skeleton.Clip) error {
	longest := 0
	for _, part := range mocap.Stretches(clip) {
		longest = max(longest, part.Frames())
	}
	seconds := float64(max(0, longest-1)) / mocap.Rate(clip.FrameTime)
	switch {
	case !(clip.FrameTime > 0) || clip.Seconds()*FrameRate > maxFrames:
		return fmt.Errorf("a frame time of %g s is not that of a take of up to a day; mend the file", clip.FrameTime)
	case seconds < minFrames*FrameTime:
		return fmt.Errorf("too short to learn from: it has %.2f s of unbroken motion, and %.1f s is the least; leave it out", seconds, minFrames*FrameTime)
	}
	return nil
}

// sameSkeleton says how b differs from a. Rotation orders may differ, and bones
// by as much as two fittings to one performer do.
func sameSkeleton(a, b *skeleton.Skeleton, body skeleton.Body) error {
	const tolerance = 0.15
	var length, difference float64
	for j := range min(len(a.Joints), len(b.Joints)) {
		x, y := a.Joints[j], b.Joints[j]
		switch {
		case x.End != y.End:
			return fmt.Errorf("the joints after %q differ", a.Joints[max(0, j-1)].Name)
		case x.Name != y.Name && !x.End:
			return fmt.Errorf("it has joint %q in place of %q", y.Name, x.Name)
		case x.Parent != y.Parent:
			return fmt.Errorf("joint %q has another parent", y.Name)
		case !a.Under(body.Hips, j):
			length += skeleton.Length(x.Offset)
			difference += skeleton.Length(r3.Sub(x.Offset, y.Offset))
		}
	}
	switch {
	case len(a.Joints) != len(b.Joints):
		return fmt.Errorf("it has %d joints and End Sites, not %d", len(b.Joints), len(a.Joints))
	case difference > tolerance*length:
		return fmt.Errorf("its bones differ by %.0f%%, as with another performer, unit or rest pose", math.Min(100*difference/length, 1e6))
	}
	return nil
}

// useAll is [mocap.LoadTakes] for clips that are in memory.
func useAll(takes []mocap.Take, clips []*skeleton.Clip, use useClip) error {
	return each(len(takes), func(i int) error {
		if err := use(i, clips[i]); err != nil {
			return fmt.Errorf("%v: %w", takes[i], err)
		}
		return nil
	})
}
