package mocap

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/mocap/skeleton"
)

// Names returns a name for each feature, such as "yaw_delta" or "knee.rotation0".
func (c *Codec) Names() []string {
	names := []string{
		TiltX: "tilt_x", TiltZ: "tilt_z", Height: "height",
		YawDelta: "yaw_delta", VelocityX: "velocity_x", VelocityZ: "velocity_z",
	}
	counts := map[string]int{}
	for _, axis := range c.Axes {
		name := c.Skeleton.Joints[axis.Joint].Name + ".rotation"
		if axis.Shift {
			name = c.Skeleton.Joints[axis.Joint].Name + ".position"
		}
		names = append(names, fmt.Sprint(name, counts[name]))
		counts[name]++
	}
	return names
}

// writeFeatures writes a NumPy array of float32, frames by features.
func writeFeatures(w io.Writer, stream skeleton.Stream, options SaveOptions) error {
	codec := options.Codec
	if codec == nil {
		body, err := options.body(&stream)
		if err != nil {
			return err
		}
		clip := stream.Clip()
		if codec, err = NewSurvey(clip, body).Codec(clip.Skeleton, body); err != nil {
			return err
		}
		stream = clip.Stream()
	}
	sameParent := func(a, b skeleton.Joint) bool { return a.Parent == b.Parent }
	if !slices.EqualFunc(codec.Skeleton.Joints, stream.Skeleton.Joints, sameParent) {
		return errors.New("the features belong to a skeleton with other joints; retarget the motion onto it first")
	}
	// The format pads its header so that the data starts at a multiple of 64 bytes.
	header := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }", stream.Frames, codec.Width())
	header += strings.Repeat(" ", 117-len(header)) + "\n"
	if _, err := io.WriteString(w, "\x93NUMPY\x01\x00\x76\x00"+header); err != nil {
		return err
	}
	local, features := stream.Skeleton.Rest(), make([]float32, codec.Width())
	at := Place{Yaw: math.NaN()}
	for range stream.Frames {
		stream.Next(local)
		if math.IsNaN(at.X + at.Z + at.Yaw) { // With no place to have come from, there is no travel.
			at = codec.Encode(features, local, Place{})
		}
		at = codec.Encode(features, local, at)
		if err := binary.Write(w, binary.LittleEndian, features); err != nil {
			return err
		}
	}
	return nil
}
