package mocap

import (
	"encoding/csv"
	"io"

	"example.com/mocap/internal/lines"
	"example.com/mocap/internal/table"
	"example.com/mocap/skeleton"
)

// writePositions writes the time and each joint's world position, a row a frame.
func writePositions(w io.Writer, stream skeleton.Stream) error {
	header := []string{"time"}
	for _, joint := range stream.Skeleton.Joints {
		if !joint.End {
			name := table.Text(joint.Name)
			header = append(header, name+".x", name+".y", name+".z")
		}
	}
	if err := csv.NewWriter(w).WriteAll([][]string{header}); err != nil {
		return err
	}
	local, world := stream.Skeleton.Rest(), stream.Skeleton.Rest()
	var text []byte
	for frame := range stream.Frames {
		stream.Next(local)
		stream.Skeleton.Forward(world, local)
		text = lines.AppendRounded(text[:0], float64(frame)*stream.FrameTime)
		for j := range world {
			if p := world[j].Pos; !stream.Skeleton.Joints[j].End {
				for _, value := range [...]float64{p.X, p.Y, p.Z} {
					text = lines.AppendRounded(append(text, ','), value)
				}
			}
		}
		text = append(text, '\n')
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	return nil
}
