// Package c3d reads marker trajectories from C3D files, in the Intel, DEC and
// MIPS encodings, as integers or floats.
//
// Points keep the file's units and axes: one row of markers a frame. Analog
// channels are skipped, and so are angles, forces and other quantities that are
// stored as points. The limits are those of [marker.Set].
package c3d

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"example.com/mocap/mocap/marker"
	"example.com/mocap/skeleton"
)

const (
	blockSize = 512
	headSize  = 2 * 255 * blockSize // the furthest that parameters can reach
	maxWord   = math.MaxUint16
)

// A layout says where a file's points are and how they are stored.
type layout struct {
	parameters
	points int     // in each frame
	analog int     // values that follow the points in each frame
	frames int     // as declared
	open   bool    // the count is stuck at its 16-bit limit, so more may follow
	start  int     // the first frame's offset in bytes
	scale  float64 // units in one integer step; negative if values are floats
	rate   float64
}

// Decode reads a C3D file. One that is cut short gives its whole frames and a warning.
func Decode(r io.Reader) (*marker.Set, error) {
	head, err := io.ReadAll(io.LimitReader(r, headSize))
	if err != nil {
		return nil, err
	}
	l, err := readLayout(head)
	if err != nil {
		return nil, err
	}
	set := &marker.Set{
		FrameTime: 1 / l.rate,
		Metres:    marker.UnitLength(l.text("POINT:UNITS")),
		Up:        screenUp[strings.ToUpper(l.text("POINT:Y_SCREEN"))],
	}
	var columns []int
	if set.Labels, columns = l.markers(); len(columns) == 0 {
		return nil, errors.New("its points are all angles, forces or the like: export the trial again with marker trajectories")
	}
	data := bufio.NewReaderSize(io.MultiReader(bytes.NewReader(head), r), 1<<16)
	if _, err := data.Discard(l.start); err != nil {
		return nil, fmt.Errorf("the file ends before its first frame at byte %d; copy or export it again: %w", l.start, err)
	}
	if err := l.readFrames(set, columns, data); err != nil {
		return nil, err
	}
	return set, nil
}

var screenUp = map[string]skeleton.Vec{
	"+X": {X: 1}, "-X": {X: -1}, "+Y": {Y: 1}, "-Y": {Y: -1}, "+Z": {Z: 1}, "-Z": {Z: -1},
}

func readLayout(head []byte) (*layout, error) {
	if len(head) < 2 || head[0] < 2 || head[1] != 0x50 {
		return nil, errors.New("not a C3D file: it does not start with C3D's signature; check what exported it")
	}
	at := (int(head[0]) - 1) * blockSize
	if len(head) < at+4 {
		return nil, fmt.Errorf("the file ends at byte %d, before its parameters; copy or export it again", len(head))
	}
	p := cmp.Or(processor(head[at+3]), intel)
	if p < intel || p > mips {
		return nil, fmt.Errorf("byte %d: processor type %d is not Intel (84), DEC (85) or MIPS (86); export the trial again", at+3, p)
	}
	word := func(i int) int { return int(p.word(head[2*i:])) }
	section := head[at+4:]
	if size := (word(8)-1)*blockSize - at - 4; size > 0 && size < len(section) {
		section = section[:size]
	}
	l := &layout{parameters: readParameters(p, section), analog: word(2)}
	// The header repeats these parameters, and writers leave out one or the other.
	l.points = cmp.Or(word(1), l.count("POINT:USED"))
	l.start = (cmp.Or(word(8), min(l.count("POINT:DATA_START"), maxWord)) - 1) * blockSize
	l.scale = cmp.Or(l.number("POINT:SCALE", 0), p.float(head[12:]))
	l.rate = cmp.Or(l.number("POINT:RATE", 0), p.float(head[20:]))
	l.countFrames(word(3), word(4))
	switch {
	case l.points == 0:
		return nil, errors.New("it holds no markers: export the trial again with marker trajectories")
	case l.points > marker.MaxMarkers:
		return nil, fmt.Errorf("it has %d points a frame, and the limit is %d: export only the body's markers", l.points, marker.MaxMarkers)
	case l.start < blockSize:
		return nil, errors.New("POINT:DATA_START does not say where the frames are; export the trial again")
	case !(l.rate >= marker.MinRate && l.rate <= marker.MaxRate):
		return nil, fmt.Errorf("POINT:RATE is %g, not %d to %d frames a second; export the trial again", l.rate, marker.MinRate, marker.MaxRate)
	case !(math.Abs(l.scale) > 0) || math.IsInf(l.scale, 0):
		return nil, fmt.Errorf("POINT:SCALE is %g, so the points cannot be read; export the trial again", l.scale)
	}
	return l, nil
}

// countFrames finds the number of frames from the header's first and last,
// which have 16 bits, and from the parameters that writers use past that.
func (l *layout) countFrames(first, last int) {
	field := func(name string) float64 { return l.number(name, 0) + (maxWord+1)*l.number(name, 1) }
	long := max(l.count("POINT:LONG_FRAMES"), l.count("POINT:FRAMES"))
	if end := field("TRIAL:ACTUAL_END_FIELD"); end > maxWord && end < math.MaxInt32 {
		if start := field("TRIAL:ACTUAL_START_FIELD"); start >= 0 && start <= end {
			l.frames = int(end-start) + 1
			return
		}
	}
	l.frames = last - first + 1
	if long > maxWord || l.frames <= 0 || last == maxWord && long > l.frames {
		l.frames = long
	}
	l.open = l.frames <= maxWord && (last == maxWord || l.frames == 0)
}

// markers returns the labels and columns of the points that are positions.
func (l *layout) markers() (labels []string, columns []int) {
	derived := map[string]bool{}
	for _, kind := range []string{"ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS"} {
		for _, label := range l.texts("POINT:" + kind) {
			derived[label] = true
		}
	}
	all := l.texts("POINT:LABELS")
	for i := range l.points {
		label := fmt.Sprintf("*%d", i)
		if i < len(all) && all[i] != "" {
			label = all[i]
		}
		if !derived[label] {
			labels, columns = append(labels, label), append(columns, i)
		}
	}
	return labels, columns
}

// readFrames appends frames as they arrive, so that a false count costs nothing.
func (l *layout) readFrames(set *marker.Set, columns []int, r *bufio.Reader) error {
	size := 2
	if l.scale < 0 {
		size = 4
	}
	row := make([]byte, (4*l.points+l.analog)*size)
	for frame := 0; frame < l.frames || l.open || l.wrapped(frame, len(row), r); frame++ {
		if _, err := io.ReadFull(r, row); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			break
		} else if err != nil {
			return err
		}
		if len(set.Points)+len(columns) > marker.MaxPoints {
			return fmt.Errorf("frame %d: over the limit of %d markers × frames: split the trial", frame+1, marker.MaxPoints)
		}
		for _, column := range columns {
			set.Points = append(set.Points, l.point(row[4*size*column:]))
		}
	}
	l.dropOverrun(set, len(row))
	switch frames := set.Frames(); {
	case frames == 0:
		return errors.New("it holds no whole frame; copy or export it again")
	case frames < l.frames:
		set.Warnings = append(set.Warnings, fmt.Sprintf("the header declares %d frames, but the file ends after %d", l.frames, frames))
	}
	return nil
}

// wrapped reports whether more than a block's padding follows the declared
// frames, as it does when a 16-bit count has wrapped round.
func (l *layout) wrapped(frame, rowSize int, r *bufio.Reader) bool {
	if frame > l.frames {
		return true
	}
	_, err := r.Peek(min(blockSize+rowSize, r.Size()))
	return err == nil
}

// dropOverrun removes what was read past the true last frame: padding, or
// another section where the count had not wrapped after all.
func (l *layout) dropOverrun(set *marker.Set, rowSize int) {
	frames, extra := set.Frames(), set.Frames()-l.frames
	switch {
	case extra <= 0:
	case l.open:
		for pad := blockSize / rowSize; pad > 0 && frames > l.frames && empty(set.Row(frames-1)); pad-- {
			frames--
		}
	default:
		frames -= extra % (maxWord + 1)
	}
	set.Points = set.Points[:frames*len(set.Labels)]
}

func empty(row []skeleton.Vec) bool {
	for _, p := range row {
		if !marker.IsGap(p) {
			return false
		}
	}
	return true
}

// point reads X, Y, Z and the residual, which is negative in a gap.
func (l *layout) point(b []byte) skeleton.Vec {
	var v [4]float64
	for i := range v {
		if l.scale < 0 {
			v[i] = l.float(b[4*i:])
		} else {
			v[i] = l.scale * float64(int16(l.word(b[2*i:])))
		}
	}
	if v[3] < 0 {
		return marker.Gap()
	}
	return marker.Point(v[0], v[1], v[2])
}
