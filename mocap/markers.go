package mocap

import (
	"io"

	"example.com/mocap/mocap/c3d"
	"example.com/mocap/mocap/marker"
	"example.com/mocap/mocap/trc"
	"example.com/mocap/skeleton"
)

var markerDecoders = map[string]func(io.Reader) (*marker.Set, error){".c3d": c3d.Decode, ".trc": trc.Decode}

func solveMarkers(r io.Reader, path string, options LoadOptions) (*skeleton.Clip, []string, error) {
	set, err := markerDecoders[extension(path)](r)
	if err != nil {
		return nil, nil, err
	}
	clip, report, err := marker.Solve(set, options.Markers)
	if err != nil {
		report = nil
	}
	if options.Solved != nil {
		options.Solved(path, set, report)
	}
	if err != nil {
		return nil, nil, err
	}
	return clip, report.Lines()[1:], nil
}

// HintsFor returns the hints that hold for the clip loaded from path. A marker
// file is solved into new axes and units, so hints about those are dropped.
func HintsFor(path string, hints skeleton.Hints) skeleton.Hints {
	if markerDecoders[extension(path)] != nil {
		return skeleton.Hints{Hips: hints.Hips, Feet: hints.Feet}
	}
	return hints
}
