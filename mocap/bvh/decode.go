// Package bvh reads and writes Biovision hierarchy files.
//
// Lengths and axes stay those of the file. A clip has one row of channels a
// frame, with rotations in degrees and NaN for a gap. An End Site takes its
// parent's name with "_end" added.
package bvh

import (
	"fmt"
	"io"
	"io/fs"
	"math"

	"example.com/mocap/internal/lines"
	"example.com/mocap/skeleton"
)

// Decode reads a BVH file on all cores. Warnings describe what was odd about a
// file that could still be read. Errors and warnings start with their line.
func Decode(r io.Reader) (clip *skeleton.Clip, warnings []string, err error) {
	return (&header{text: lines.NewReader(r)}).decode(r)
}

// DecodeRig is [Decode] for a file that is wanted for its skeleton. It may end
// after its hierarchy or have no rows, and then gives a clip with no frames.
func DecodeRig(r io.Reader) (clip *skeleton.Clip, warnings []string, err error) {
	return (&header{text: lines.NewReader(r), rig: true}).decode(r)
}

func (h *header) decode(r io.Reader) (*skeleton.Clip, []string, error) {
	clip, err := h.read()
	if err != nil {
		return nil, nil, err
	}
	m := motion{text: h.text, width: clip.Skeleton.Width()}
	// The declared count is believed only if the file is big enough to hold it.
	if count := h.frames * float64(m.width); count <= min(float64(fileSize(r)/2), lines.MaxValues) {
		m.all = make([]float64, 0, int(count))
	}
	if clip.Values, err = m.read(); err != nil {
		return nil, nil, err
	}
	if _, err := h.finish(clip, clip.Frames(), m.cut); err != nil {
		return nil, nil, err
	}
	return clip, h.warnings, nil
}

// finish checks a clip that holds some or all of the file's rows, and adds its
// offsets to its position channels if they need that.
func (h *header) finish(clip *skeleton.Clip, rows int, cut error) (additive bool, err error) {
	if cut != nil {
		h.warnings = append(h.warnings, fmt.Sprintf("%v; the file ends there, so that row is left out", cut))
	}
	if err := h.checkCounts(clip, rows); err != nil {
		return false, err
	}
	if additive = isAdditive(clip); additive {
		addOffsets(clip)
		h.warnings = append(h.warnings, "position channels are about zero where OFFSETs are not, so they are added to the OFFSETs")
	}
	return additive, nil
}

// fileSize returns the size of r, or 0 if it is not a file.
func fileSize(r io.Reader) int64 {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}

// isAdditive reports whether most bones that have position channels would
// shrink to almost nothing if the channels replaced their offsets.
func isAdditive(clip *skeleton.Clip) bool {
	votes := 0
	step := 1 + clip.Frames()/64
	for j, joint := range clip.Skeleton.Joints {
		var moved, rest float64
		for i, c := range joint.Channels {
			for frame := 0; frame < clip.Frames() && c.IsPosition() && joint.Parent >= 0; frame += step {
				if value := clip.Row(frame)[clip.Skeleton.Column(j)+i]; !math.IsNaN(value) {
					moved += math.Abs(value)
					rest += math.Abs(offset(joint, c))
				}
			}
		}
		if moved < rest/10 {
			votes++
		} else if rest > 0 {
			votes--
		}
	}
	return votes > 0
}

func addOffsets(clip *skeleton.Clip) {
	for frame := range clip.Frames() {
		row := clip.Row(frame)
		for j, joint := range clip.Skeleton.Joints {
			for i, c := range joint.Channels {
				if c.IsPosition() && joint.Parent >= 0 {
					row[clip.Skeleton.Column(j)+i] += offset(joint, c)
				}
			}
		}
	}
}

func offset(joint skeleton.Joint, c skeleton.Channel) float64 {
	return [3]float64{joint.Offset.X, joint.Offset.Y, joint.Offset.Z}[c.Axis()]
}
