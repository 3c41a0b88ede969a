package bvh

import (
	"errors"
	"io"
	"slices"

	"example.com/mocap/internal/lines"
	"example.com/mocap/skeleton"
)

// An Outline is what a first reading finds in a file that may be too long to hold.
type Outline struct {
	Sample   *skeleton.Clip // every Step-th frame; its FrameTime is the file's
	Step     int
	Frames   int
	additive bool
}

// DecodeOutline checks a whole file as [Decode] does, but keeps a sample of no
// more than limit values, or two frames.
func DecodeOutline(r io.Reader, limit int) (outline *Outline, warnings []string, err error) {
	h := header{text: lines.NewReader(r)}
	sample, err := h.read()
	if err != nil {
		return nil, nil, err
	}
	o, m := &Outline{Sample: sample, Step: 1}, motion{text: h.text, width: sample.Skeleton.Width()}
	for {
		values, err := m.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, nil, err
		}
		for row := range slices.Chunk(values, m.width) {
			o.add(row, max(2, limit/m.width))
		}
	}
	if o.additive, err = h.finish(sample, o.Frames, m.cut); err != nil {
		return nil, nil, err
	}
	return o, h.warnings, nil
}

// add counts a row. When the sample is full it drops every other frame.
func (o *Outline) add(row []float64, room int) {
	if o.Frames%o.Step == 0 && o.Sample.Frames() == room {
		kept := (room + 1) / 2
		for frame := range kept {
			copy(o.Sample.Row(frame), o.Sample.Row(2*frame))
		}
		o.Sample.Values, o.Step = o.Sample.Values[:kept*len(row)], 2*o.Step
	}
	if o.Frames%o.Step == 0 {
		o.Sample.Values = append(o.Sample.Values, row...)
	}
	o.Frames++
}

// Reread starts to read the same file again. Each call of next returns the rows
// that follow the last ones, of which there may be none, or [io.EOF].
func (o *Outline) Reread(r io.Reader) (next func() ([]float64, error), err error) {
	h := header{text: lines.NewReader(r)}
	if _, err := h.read(); err != nil {
		return nil, err
	}
	m := motion{text: h.text, width: o.Sample.Skeleton.Width()}
	return func() ([]float64, error) {
		values, err := m.next()
		if o.additive {
			addOffsets(&skeleton.Clip{Skeleton: o.Sample.Skeleton, Values: values})
		}
		return values, err
	}, nil
}
