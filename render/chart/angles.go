package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"example.com/mocap/render"
	"example.com/mocap/render/internal/scene"
	"example.com/mocap/skeleton"
)

const maxJoints = 40

// Angles plots the rotation channels of the named joints, as the file has them
// but without the jumps of a full turn. With no names it plots the hips, knees,
// ankles and shoulders, or the first eight joints of a body that has none.
func Angles(clip render.Clip, names ...string) (*Chart, error) {
	if err := check(clip); err != nil {
		return nil, err
	}
	joints, err := chooseJoints(clip, names)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", clip.Name, err)
	}
	legend := []entry{{"about X", seriesColor(4)}, {"about Y", seriesColor(2)}, {"about Z", seriesColor(0)}}
	columns := min(len(joints), 2)
	var panels [][]*plot.Plot
	for pair := range slices.Chunk(joints, columns) {
		row := make([]*plot.Plot, columns)
		var heights []*plot.Axis
		for i, j := range pair {
			joint := clip.Skeleton.Joints[j]
			p := newPanel(joint.Name, "", "degrees")
			for k, channel := range joint.Channels {
				if channel.IsRotation() {
					addLine(p, overTime(unwrapped(clip.Clip, clip.Skeleton.Column(j)+k), start(clip), clip.FrameTime), legend[channel.Axis()].color)
				}
			}
			p.X.Min, p.X.Max = start(clip), start(clip)+clip.Seconds()
			if len(panels) == (len(joints)-1)/columns {
				p.X.Label.Text = "seconds"
			}
			row[i], heights = p, append(heights, &p.Y)
		}
		share(0.05, 10, heights...)
		panels = append(panels, row)
	}
	return newChart("Joint angles of "+clip.Name, 860, vg.Length(110+150*len(panels)), panels, legend...), nil
}

func check(clips ...render.Clip) error {
	if len(clips) == 0 || len(clips) > render.MaxTracks {
		return fmt.Errorf("a chart shows 1 to %d clips, not %d", render.MaxTracks, len(clips))
	}
	for _, clip := range clips {
		if err := scene.Check(clip.Stream(), clip.Body); err != nil {
			return fmt.Errorf("%s: %w", clip.Name, err)
		}
	}
	return nil
}

// start returns the time of a clip's first frame in its file.
func start(clip render.Clip) float64 { return float64(clip.First) * clip.FrameTime }

func chooseJoints(clip render.Clip, names []string) ([]int, error) {
	var turning, joints []int
	var known []string
	for j, joint := range clip.Skeleton.Joints {
		if slices.ContainsFunc(joint.Channels, skeleton.Channel.IsRotation) {
			turning, known = append(turning, j), append(known, joint.Name)
		}
	}
	if len(turning) == 0 || len(names) > maxJoints {
		return nil, fmt.Errorf("a chart shows 1 to %d joints that rotate", maxJoints)
	}
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, fmt.Errorf("no joint named %q rotates; those that do are %s", name, strings.Join(known, ", "))
		}
		joints = append(joints, turning[i])
	}
	if len(joints) > 0 {
		return joints, nil
	}
	if legs := clip.Body.Legs; len(legs) == 2 {
		joints = append(joints, legs[0].Hip, legs[1].Hip, legs[0].Knee, legs[1].Knee, legs[0].Ankle, legs[1].Ankle)
	}
	for _, arm := range clip.Body.Arms {
		joints = append(joints, arm.Shoulder)
	}
	if len(joints) == 0 {
		joints = turning[:min(len(turning), 8)]
	}
	return joints, nil
}

// unwrapped returns one channel's values, each within half a turn of the last.
func unwrapped(clip *skeleton.Clip, column int) []float64 {
	values, last := make([]float64, clip.Frames()), 0.0
	for frame := range values {
		values[frame] = last + math.Remainder(clip.Row(frame)[column]-last, 360)
		if !math.IsNaN(values[frame]) {
			last = values[frame]
		}
	}
	return values
}
