package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/mocap/mocap"
	"example.com/mocap/mocap/marker"
	"example.com/mocap/skeleton"
)

const clipCategory = "Reading clips:"

// clipFlags are for every command that reads clips. See newClipReader.
func clipFlags() []cli.Flag {
	return append(bodyFlags(), markersFlag(), &cli.StringFlag{
		Name: "skeleton", Category: clipCategory, Usage: "the ASF `FILE` of AMC inputs (default: found beside them)",
		Action: func(_ *cli.Context, path string) error {
			if !hasExtension(path, ".asf") {
				return usagef("--skeleton must be an .asf file, not %q; 'mocap convert --skeleton' puts a clip on another rig", path)
			}
			return nil
		},
	})
}

func markersFlag() cli.Flag {
	return &cli.StringFlag{Name: "markers", Category: clipCategory, Usage: "a CSV `FILE` of label,place rows for C3D or TRC labels that are not recognised"}
}

// bodyFlags override what is detected about a body. See bodyHints.
func bodyFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "up", Category: clipCategory, Usage: "the `AXIS` that points up, such as y or -z (default: detected)"},
		&cli.StringFlag{Name: "forward", Category: clipCategory, Usage: "the `AXIS` that the unrotated hips face (default: detected)"},
		&cli.StringFlag{Name: "scale", Category: clipCategory, Usage: "the file's `UNIT`: m, cm, mm, in, or a length in metres (default: detected)"},
		&cli.StringFlag{Name: "hips", Category: clipCategory, Usage: "the `JOINT` that travels and carries the body (default: detected)"},
		&cli.StringFlag{Name: "feet", Category: clipCategory, Usage: "the ankle joints, as `LEFT,RIGHT` (default: detected)"},
	}
}

var (
	axisNamed = map[string]skeleton.Vec{"x": {X: 1}, "y": {Y: 1}, "z": {Z: 1}, "-x": {X: -1}, "-y": {Y: -1}, "-z": {Z: -1}}
	metresIn  = map[string]float64{"m": 1, "cm": 0.01, "mm": 0.001, "in": 0.0254}
)

func axisFlag(c *cli.Context, name string) (skeleton.Vec, error) {
	axis, ok := axisNamed[strings.TrimPrefix(strings.ToLower(c.String(name)), "+")]
	if c.IsSet(name) && !ok {
		return axis, usagef("--%s must be x, y, z, -x, -y or -z, not %q", name, c.String(name))
	}
	return axis, nil
}

// bodyHints returns the values of bodyFlags.
func bodyHints(c *cli.Context) (hints skeleton.Hints, err error) {
	if hints.Up, err = axisFlag(c, "up"); err != nil {
		return hints, err
	}
	if hints.Forward, err = axisFlag(c, "forward"); err != nil {
		return hints, err
	}
	if hints.Metres = metresIn[strings.ToLower(c.String("scale"))]; c.IsSet("scale") && hints.Metres == 0 {
		if hints.Metres, err = strconv.ParseFloat(c.String("scale"), 64); err != nil || !(hints.Metres > 1e-9 && hints.Metres < 1e9) {
			return hints, usagef("--scale must be m, cm, mm, in, or the length of one unit in metres, not %q", c.String("scale"))
		}
	}
	if hints.Hips = c.String("hips"); c.IsSet("feet") {
		left, right, ok := strings.Cut(c.String("feet"), ",")
		if !ok {
			return hints, usagef("--feet needs two joints' names, as LEFT,RIGHT")
		}
		hints.Feet = []string{strings.TrimSpace(left), strings.TrimSpace(right)}
	}
	return hints, nil
}

// A clipReader loads clips as clipFlags say, and prints their warnings.
type clipReader struct {
	options mocap.LoadOptions
	hints   skeleton.Hints
}

func newClipReader(c *cli.Context) (clipReader, error) {
	hints, err := bodyHints(c)
	if err != nil {
		return clipReader{}, err
	}
	r := clipReader{hints: hints, options: mocap.LoadOptions{Warn: func(message string) { warnf(c, "%s", message) }}}
	if hasExtension(c.String("skeleton"), ".asf") {
		r.options.ASF = c.String("skeleton")
	}
	r.options.Solved = func(path string, _ *marker.Set, report *marker.Report) {
		if report != nil {
			notef(c, "%s: %s", path, report.Lines()[0])
		}
	}
	if r.options.Markers.Up = hints.Up; c.IsSet("markers") {
		r.options.Markers.Mapping, err = marker.LoadMapping(c.String("markers"))
	}
	return r, err
}

// load returns a clip and its body.
func (r clipReader) load(path string) (*skeleton.Clip, skeleton.Body, error) {
	clip, err := mocap.Load(path, r.options)
	if err != nil {
		return nil, skeleton.Body{}, err
	}
	body, err := r.detect(path, clip)
	return clip, body, err
}

// detect returns the body of the clip that was read from path.
func (r clipReader) detect(path string, clip *skeleton.Clip) (skeleton.Body, error) {
	body, err := skeleton.Detect(clip, mocap.HintsFor(path, r.hints))
	if err != nil {
		return body, fmt.Errorf("%s: %w", path, err)
	}
	return body, nil
}

func hasExtension(path, ext string) bool {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")) == ext
}

// frameRange returns the value of --frames A:B within a clip of so many frames.
func frameRange(c *cli.Context, frames int) (start, end int, err error) {
	if !c.IsSet("frames") {
		return 0, frames, nil
	}
	return parseFrames(c.String("frames"), frames)
}

// parseFrames reads one range of --frames.
func parseFrames(spec string, frames int) (start, end int, err error) {
	first, last, ok := strings.Cut(spec, ":")
	bounds := []int{0, frames}
	for i, text := range []string{first, last} {
		if text != "" {
			bounds[i], err = strconv.Atoi(text)
			ok = ok && err == nil && bounds[i] >= 0
		}
	}
	start, end = bounds[0], bounds[1]
	switch {
	case !ok || last != "" && start >= end:
		return 0, 0, usagef("--frames must be A:B, from frame A up to but not including a later frame B, such as 0:120; not %q", spec)
	case start >= end || end > frames:
		return 0, 0, fmt.Errorf("--frames %s is past the clip's %d frames; choose a range within 0:%[2]d", spec, frames)
	}
	return start, end, nil
}

// frameRate returns the value of --fps, or usual if it was not given.
func frameRate(c *cli.Context, usual float64) (float64, error) {
	if !c.IsSet("fps") {
		return usual, nil
	}
	if rate := c.Float64("fps"); math.IsNaN(rate) || rate < 0.1 || rate > 10000 {
		return 0, usagef("--fps must be from 0.1 to 10000, not %v", rate)
	}
	return c.Float64("fps"), nil
}
