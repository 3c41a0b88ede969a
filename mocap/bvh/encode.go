package bvh

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/mocap/internal/lines"
	"example.com/mocap/skeleton"
)

// Encode writes clip so that every value reads back exactly, except for angles
// that jump between frames: those become the nearest angles that give the same
// rotation.
func Encode(w io.Writer, clip *skeleton.Clip) error {
	curves := newCurves(clip.Skeleton)
	return encode(w, clip.Stream(), func(frame int) []float64 { return curves.follow(clip.Row(frame)) })
}

// EncodeVerbatim is [Encode] with no exception: angles that jump stay as they are.
func EncodeVerbatim(w io.Writer, clip *skeleton.Clip) error {
	return encode(w, clip.Stream(), clip.Row)
}

// EncodeStream writes stream in constant memory, with continuous angles, to six
// decimal places. A skeleton in large units, such as metres, gets more for its
// positions.
func EncodeStream(w io.Writer, stream skeleton.Stream) error {
	curves := newCurves(stream.Skeleton)
	scales := roundingScales(stream.Skeleton)
	return encode(w, stream, func(int) []float64 {
		stream.Next(curves.pose)
		curves.encode()
		curves.remember()
		for i, scale := range scales {
			curves.row[i] = math.RoundToEven(curves.row[i]*scale) / scale
		}
		return curves.row
	})
}

// roundingScales returns, for each column, ten to the power of its decimal places.
func roundingScales(s *skeleton.Skeleton) (scales []float64) {
	size, position := 0.0, 1e6
	for _, joint := range s.Joints {
		size += skeleton.Length(joint.Offset)
	}
	for size > 0 && size*position < 5e7 && position < 1e12 {
		position *= 100
	}
	for _, joint := range s.Joints {
		for _, c := range joint.Channels {
			if c.IsPosition() {
				scales = append(scales, position)
			} else {
				scales = append(scales, 1e6)
			}
		}
	}
	return scales
}

func encode(w io.Writer, shape skeleton.Stream, row func(frame int) []float64) error {
	out := bufio.NewWriterSize(w, 64<<10)
	text := appendHierarchy(nil, shape.Skeleton)
	text = fmt.Appendf(text, "MOTION\nFrames: %d\nFrame Time: %s\n", shape.Frames, lines.AppendExact(nil, shape.FrameTime))
	for frame := 0; ; frame++ {
		if _, err := out.Write(text); err != nil {
			return err
		}
		if frame == shape.Frames {
			return out.Flush()
		}
		text = text[:0]
		for i, value := range row(frame) {
			if i > 0 {
				text = append(text, ' ')
			}
			text = lines.AppendExact(text, value)
		}
		text = append(text, '\n')
	}
}

var oneLine = strings.NewReplacer("\n", " ", "\r", " ")

func appendHierarchy(text []byte, s *skeleton.Skeleton) []byte {
	text = append(text, "HIERARCHY\n"...)
	var open []int
	closeUpTo := func(parent int) {
		for len(open) > 0 && open[len(open)-1] != parent {
			open = open[:len(open)-1]
			text = append(text, strings.Repeat("\t", len(open))+"}\n"...)
		}
	}
	for j, joint := range s.Joints {
		closeUpTo(joint.Parent)
		title := "JOINT " + oneLine.Replace(joint.Name)
		if joint.Parent < 0 {
			title = "ROOT " + oneLine.Replace(joint.Name)
		} else if joint.End {
			title = "End Site"
		}
		indent := strings.Repeat("\t", len(open))
		text = fmt.Appendf(text, "%[1]s%[2]s\n%[1]s{\n%[1]s\tOFFSET", indent, title)
		for _, value := range []float64{joint.Offset.X, joint.Offset.Y, joint.Offset.Z} {
			text = lines.AppendExact(append(text, ' '), value)
		}
		if !joint.End {
			text = fmt.Appendf(text, "\n%s\tCHANNELS %d", indent, len(joint.Channels))
			for _, c := range joint.Channels {
				text = append(text, " "+c.String()...)
			}
		}
		text = append(text, '\n')
		open = append(open, j)
	}
	closeUpTo(-1)
	return text
}

// curves keeps angles continuous from row to row, and across gaps.
type curves struct {
	skeleton *skeleton.Skeleton
	pose     skeleton.Pose
	row      []float64
	last     []float64 // each channel's latest value that was not a gap
	angles   []int     // the columns of rotation channels
}

func newCurves(s *skeleton.Skeleton) *curves {
	c := &curves{skeleton: s, pose: s.Rest(), row: make([]float64, s.Width()), last: slices.Repeat([]float64{math.NaN()}, s.Width())}
	for j, joint := range s.Joints {
		for i, channel := range joint.Channels {
			if channel.IsRotation() {
				c.angles = append(c.angles, s.Column(j)+i)
			}
		}
	}
	return c
}

// encode sets c.row to c.pose, with the angles nearest to the last ones.
func (c *curves) encode() {
	copy(c.row, c.last)
	c.skeleton.Encode(c.row, c.pose)
}

func (c *curves) remember() {
	for _, i := range c.angles {
		if !math.IsNaN(c.row[i]) {
			c.last[i] = c.row[i]
		}
	}
}

// jump is the needless travel between two frames, in degrees, that is worth mending.
const jump = 90

// follow returns row, with new angles for each joint whose own would jump.
func (c *curves) follow(row []float64) []float64 {
	defer c.remember()
	jumps := func(i int) bool { return math.Abs(row[i]-c.last[i]) > jump }
	if !slices.ContainsFunc(c.angles, jumps) {
		copy(c.row, row)
		return c.row
	}
	c.skeleton.Decode(c.pose, row)
	c.encode()
	for j, joint := range c.skeleton.Joints {
		first, saved := c.skeleton.Column(j), 0.0 // degrees of travel that the new angles save
		wraps := false
		for i, channel := range joint.Channels {
			if last := c.last[first+i]; channel.IsRotation() {
				saved += math.Abs(row[first+i]-last) - math.Abs(c.row[first+i]-last)
				wraps = wraps || math.Abs(row[first+i]-last) > 180
			}
		}
		for i, channel := range joint.Channels {
			if value := c.row[first+i]; (saved > jump || wraps) && channel.IsRotation() && math.Abs(value-row[first+i]) > 1e-6 {
				c.row[first+i] = math.Round(value*1e9) / 1e9
			} else {
				c.row[first+i] = row[first+i]
			}
		}
	}
	return c.row
}
