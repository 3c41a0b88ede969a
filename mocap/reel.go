package mocap

import (
	"errors"
	"io"

	"example.com/mocap/mocap/bvh"
	"example.com/mocap/skeleton"
)

// reelValues is how many channel values a [Reel] holds at a time: 45 s of 96
// channels at 120 frames a second.
const reelValues = 1 << 19

// A Reel is a motion file that is read from start to end in pieces. A BVH file of
// any length then takes the same memory; other formats are held whole.
type Reel struct {
	Frames int

	path    string
	outline *bvh.Outline
	file    io.Closer
	rows    func() ([]float64, error)
	at      int       // the frame that values starts with
	values  []float64 // read, but not yet given out
}

// OpenReel checks a whole file as [Load] does. Close the reel after use.
func OpenReel(path string, options LoadOptions) (*Reel, error) {
	if extension(path) != ".bvh" {
		clip, err := Load(path, options)
		if err != nil {
			return nil, err
		}
		return &Reel{Frames: clip.Frames(), outline: &bvh.Outline{Sample: clip, Step: 1}}, nil
	}
	reel := &Reel{path: path}
	var warnings []string
	err := readFile(path, func(r io.Reader) (err error) {
		reel.outline, warnings, err = bvh.DecodeOutline(r, reelValues)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		options.warn(path + ": " + warning)
	}
	reel.Frames = reel.outline.Frames
	return reel, nil
}

// Sample returns frames from all over a range, which show its body and its floor.
// The clip has the file's frame time, though frames may have been left out.
func (r *Reel) Sample(start, end int) *skeleton.Clip {
	step := r.outline.Step
	return r.outline.Sample.Slice(start/step, (end+step-1)/step)
}

// Piece returns the frames from start up to end, or as many of the first of them
// as suit its memory. Start may not lie before the end of the last piece.
func (r *Reel) Piece(start, end int) (*skeleton.Clip, error) {
	if r.outline.Step == 1 {
		return r.Sample(start, end), nil
	}
	piece := *r.outline.Sample
	width := piece.Skeleton.Width()
	end = min(end, start+max(1, reelValues/width))
	piece.Values = make([]float64, 0, (end-start)*width)
	for r.at < end {
		if len(r.values) == 0 {
			if err := r.read(); err != nil {
				return nil, aboutFile(r.path, err)
			}
			continue
		}
		if r.at >= start {
			piece.Values = append(piece.Values, r.values[:width]...)
		}
		r.at, r.values = r.at+1, r.values[width:]
	}
	return &piece, nil
}

func (r *Reel) read() (err error) {
	if r.rows == nil {
		r.Close() // An earlier try may have failed half-way.
		var content io.Reader
		if content, r.file, err = openFile(r.path); err != nil {
			return err
		}
		if r.rows, err = r.outline.Reread(content); err != nil {
			return err
		}
	}
	if r.values, err = r.rows(); errors.Is(err, io.EOF) {
		return errors.New("the file grew shorter while it was being read")
	}
	return err
}

// Close closes the reel's file.
func (r *Reel) Close() {
	if r.file != nil {
		_ = r.file.Close() // It was only read.
	}
}
