package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/mocap/mocap"
	"example.com/mocap/mocap/marker"
	"example.com/mocap/skeleton"
)

type clipInfo struct {
	File      string      `json:"file"`
	Kind      string      `json:"kind"`
	Frames    int         `json:"frames"`
	FPS       float64     `json:"fps"`
	FrameTime float64     `json:"frame_time"`
	Seconds   float64     `json:"seconds"`
	Joints    int         `json:"joints"`
	EndSites  int         `json:"end_sites"`
	Channels  int         `json:"channels"`
	Orders    []string    `json:"rotation_orders"`
	Up        string      `json:"up"`
	Forward   string      `json:"forward"`
	Scale     float64     `json:"scale"`  // metres in one unit
	Height    float64     `json:"height"` // in units
	Hips      string      `json:"hips"`
	Head      string      `json:"head"`
	Feet      []string    `json:"feet"`
	Hands     []string    `json:"hands"`
	Gaps      []gapInfo   `json:"gaps"`
	Names     []string    `json:"joint_names"`
	Warnings  []string    `json:"warnings"`
	Markers   *markerInfo `json:"markers,omitempty"`
}

type gapInfo struct {
	Start  int      `json:"start"`
	End    int      `json:"end"`
	Joints []string `json:"joints"`
}

func describeClip(path string, reader clipReader) (description, error) {
	d := clipInfo{
		File: path, Kind: "clip",
		Orders: []string{}, Feet: []string{}, Hands: []string{}, Gaps: []gapInfo{}, Warnings: []string{},
	}
	warn := reader.options.Warn
	reader.options.Warn = func(message string) {
		d.Warnings = append(d.Warnings, message)
		warn(message)
	}
	reader.options.Solved = func(_ string, set *marker.Set, report *marker.Report) { d.Markers = describeMarkers(set, report) }
	clip, body, err := reader.load(path)
	if err != nil && d.Markers != nil && d.Markers.Fit == nil {
		reader.options.Warn(err.Error())
		return unsolvedInfo{path, "markers", d.Warnings, d.Markers}, nil
	}
	if err != nil {
		return nil, err
	}
	joints := clip.Skeleton.Joints
	d.Frames, d.FrameTime, d.FPS = clip.Frames(), clip.FrameTime, mocap.Rate(clip.FrameTime)
	d.Seconds, d.Channels = float64(d.Frames)/d.FPS, clip.Skeleton.Width()
	for _, joint := range joints {
		if order := rotationOrder(joint); len(order) == 3 && !slices.Contains(d.Orders, order) {
			d.Orders = append(d.Orders, order)
		}
		if !joint.End {
			d.Names = append(d.Names, joint.Name)
		}
	}
	d.Joints, d.EndSites = len(d.Names), len(joints)-len(d.Names)
	d.Up, d.Forward, d.Scale, d.Height = nearestAxis(body.Up), nearestAxis(body.Forward), body.Metres, body.Height
	if d.Hips = joints[body.Hips].Name; body.Head >= 0 {
		d.Head = joints[body.Head].Name
	}
	for _, leg := range body.Legs {
		d.Feet = append(d.Feet, joints[leg.Ankle].Name)
	}
	for _, arm := range body.Arms {
		d.Hands = append(d.Hands, joints[arm.Wrist].Name)
	}
	for _, gap := range mocap.Gaps(clip) {
		g := gapInfo{Start: gap.Start, End: gap.End}
		for _, j := range gap.Joints {
			g.Joints = append(g.Joints, joints[j].Name)
		}
		d.Gaps = append(d.Gaps, g)
	}
	return d, nil
}

func rotationOrder(joint skeleton.Joint) (order string) {
	for _, channel := range joint.Channels {
		if channel.IsRotation() {
			order += channel.String()[:1]
		}
	}
	return order
}

func nearestAxis(v skeleton.Vec) string {
	parts, axis := [3]float64{v.X, v.Y, v.Z}, 0
	for i, part := range parts {
		if math.Abs(part) > math.Abs(parts[axis]) {
			axis = i
		}
	}
	if parts[axis] < 0 {
		return "-" + "XYZ"[axis:axis+1]
	}
	return "+" + "XYZ"[axis:axis+1]
}

func unitLength(metres float64) string {
	for name, length := range metresIn {
		if length == metres {
			return "1 " + name
		}
	}
	return fmt.Sprintf("%.4g m", metres)
}

func (d clipInfo) fields() []field {
	return append(d.Markers.fields(), []field{
		{"frames", fmt.Sprintf("%d at %.5g fps, %.2f s", d.Frames, d.FPS, d.Seconds)},
		{"joints", fmt.Sprintf("%d, with %d End Sites and %d channels", d.Joints, d.EndSites, d.Channels)},
		{"rotations", someOf(d.Orders, 6)},
		{"up", d.Up},
		{"forward", d.Forward},
		{"scale", unitLength(d.Scale) + " a unit"},
		{"height", fmt.Sprintf("%.4g units, %.2f m", d.Height, d.Height*d.Scale)},
		{"hips", d.Hips},
		{"head", cmp.Or(d.Head, "none")},
		{"feet", someOf(d.Feet, 2)},
		{"hands", someOf(d.Hands, 2)},
		{"gaps", d.gapSummary()},
	}...)
}

func (d clipInfo) gapSummary() string {
	if len(d.Gaps) == 0 {
		return "none"
	}
	var ranges, joints []string
	frames, seen := 0, map[string]bool{}
	for _, gap := range d.Gaps {
		frames, ranges = frames+gap.End-gap.Start, append(ranges, fmt.Sprintf("%d:%d", gap.Start, gap.End))
		for _, name := range gap.Joints {
			if !seen[name] {
				joints, seen[name] = append(joints, name), true
			}
		}
	}
	return fmt.Sprintf("NaN in %d frames (%s), in %s", frames, someOf(ranges, 5), someOf(joints, 4))
}

// someOf lists items, and only counts those past the first few.
func someOf(items []string, few int) string {
	if len(items) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:few], ", "), len(items)-few)
	}
	return cmp.Or(strings.Join(items, ", "), "none")
}
