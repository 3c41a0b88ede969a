package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/mocap/gait"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// maxSeconds is the longest walk that generate writes: a day.
const maxSeconds = 24 * 3600

func generateCommand() *cli.Command {
	return &cli.Command{
		Name:      "generate",
		Usage:     "make a walk in any style, blend or sequence of styles",
		ArgsUsage: "[MODEL]",
		Description: "Without MODEL, the ten built-in styles are used. A SPEC is a style such as cat, a blend such as\n" +
			"cat:0.7+drunk:0.3, or either with @SECONDS to change to it then. OUT is .bvh, .glb, .csv or .npy.\n\n" +
			examples("mocap generate --style normal --style cat@4 --seconds 10 -o walk.bvh",
				"mocap generate styles.safetensors --style old --speed 1.2 --path route.csv --metres -o walk.glb",
				"mocap generate --loop --in-place --style cat --style old --skeleton hero.bvh -o loops.glb"),
		Flags: append([]cli.Flag{
			outputFlag("write the walk to `OUT`"),
			&cli.GenericFlag{Name: "style", Value: &repeated{}, Usage: "walk in `SPEC`; repeat it for changes of style, or for several loops", DefaultText: "normal, or the first"},
			&cli.Float64Flag{Name: "seconds", Usage: "walk for `S` seconds", DefaultText: "10; the whole path; one stride of a loop"},
			seedFlag(),
			&cli.Float64Flag{Name: "speed", Usage: fmt.Sprintf("hold `X` times the style's own speed, from %g to %g", gait.MinSpeed, gait.MaxSpeed), DefaultText: "varies"},
			&cli.Float64Flag{Name: "turn", Usage: fmt.Sprintf("turn `DEG` degrees a second to the left, within ±%d; 0 is a straight line", gait.MaxTurn), DefaultText: "varies"},
			&cli.StringFlag{Name: "path", Usage: "follow the ground points in a CSV `FILE`, in the units and axes of the output's skeleton"},
			&cli.BoolFlag{Name: "metres", Usage: "the path is in metres", DisableDefaultText: true},
			&cli.BoolFlag{Name: "loop", Usage: "make a seamless cycle; a .glb gets one for each --style, or for every style", DisableDefaultText: true},
			&cli.BoolFlag{Name: "in-place", Usage: "take the travel out of a loop", DisableDefaultText: true},
			&cli.BoolFlag{Name: "raw", Usage: "the network's output, with no smoothing or foot planting", DisableDefaultText: true},
			&cli.Float64Flag{Name: "fps", Usage: "write `N` frames a second", DefaultText: "30"},
			&cli.StringFlag{Name: "skeleton", Usage: "put the walk on the humanoid in `FILE`"},
		}, bodyFlags()...),
		Action: generate,
	}
}

// A generation is a call of generate, with its flags read and checked.
type generation struct {
	*cli.Context
	model  *gait.Model
	specs  []string
	output string
	rate   float64
	rig    rig
}

func generate(c *cli.Context) error {
	args, err := arguments(c, 0, 1)
	if err != nil {
		return err
	}
	g, modelPath := generation{Context: c, specs: given(c, "style")}, strings.Join(args, "")
	if err := checkGenerateFlags(c); err != nil {
		return err
	}
	if g.rate, err = frameRate(c, gait.FrameRate); err != nil {
		return err
	}
	if g.output, err = outputPath(c); err != nil {
		return err
	}
	if err := mocap.CheckSave(g.output, modelPath, c.String("path"), c.String("skeleton")); err != nil {
		return err
	}
	if g.model, err = loadModel(modelPath); err != nil {
		return err
	}
	if g.rig, err = loadRig(c, g.model); err != nil {
		return err
	}
	if speed := c.Float64("speed"); c.IsSet("speed") && (speed < gait.MinSpeed || speed > gait.MaxSpeed) {
		warnf(c, "--speed %g is held at the limit of %g", speed, min(max(speed, gait.MinSpeed), gait.MaxSpeed))
	}
	if turn := c.Float64("turn"); math.Abs(turn) > gait.MaxTurn {
		warnf(c, "--turn %g is held at the limit of %g", turn, math.Copysign(gait.MaxTurn, turn))
	}
	if c.Bool("loop") {
		return g.loops()
	}
	return g.walk()
}

func checkGenerateFlags(c *cli.Context) error {
	switch seconds := c.Float64("seconds"); {
	case c.IsSet("seconds") && !(seconds > 0 && seconds <= maxSeconds):
		return usagef("--seconds must be above 0 and at most %d", maxSeconds)
	case c.Bool("loop") && seconds > gait.MaxLoopSeconds:
		return usagef("--seconds must be at most %d for a loop", gait.MaxLoopSeconds)
	case c.IsSet("speed") && !(c.Float64("speed") > 0):
		return usagef("--speed must be above 0: it is a multiple of the style's own")
	case math.IsNaN(c.Float64("turn")):
		return usagef("--turn must be a number of degrees a second")
	case c.IsSet("path") && (c.IsSet("turn") || c.Bool("loop")):
		return usagef("--path decides the turns, so it cannot go with --turn or --loop")
	case c.Bool("metres") && !c.IsSet("path"):
		return usagef("--metres needs --path")
	case c.Bool("in-place") && (!c.Bool("loop") || c.Float64("turn") != 0):
		return usagef("--in-place needs --loop, with no --turn")
	}
	return nil
}

// usualStyle is the style of a walk that names none.
func usualStyle(m *gait.Model) string {
	if _, err := m.Blend("normal"); err == nil {
		return "normal"
	}
	return m.Styles()[0]
}

// noteFixedSpeed warns if --speed cannot act on a blend.
func (g generation) noteFixedSpeed(blend gait.Blend) {
	if _, strides := g.model.Pace(blend); g.IsSet("speed") && g.Float64("speed") != 1 && strides == 0 {
		warnf(g.Context, "--speed is held at 1 in a style that has no regular stride")
	}
}

func (g generation) walk() error {
	if len(g.specs) == 0 {
		g.specs = []string{usualStyle(g.model)}
	}
	cues, err := g.model.Timeline(g.specs...)
	if err != nil {
		return err
	}
	path, err := g.path(cues)
	if err != nil {
		return err
	}
	last := cues[len(cues)-1].Seconds
	seconds := min(max(10, last+5), maxSeconds)
	switch {
	case g.IsSet("seconds"):
		seconds = g.Float64("seconds")
	case path != nil:
		if seconds, err = g.pathSeconds(cues, path); err != nil {
			return err
		}
	case last >= maxSeconds:
		return usagef("the change of style at %g s is past the longest walk, of %d s", last, maxSeconds)
	}
	if last >= seconds {
		warnf(g.Context, "the walk ends at %.3g s, before the change of style at %g s; raise --seconds", seconds, last)
	}
	for _, cue := range cues {
		g.noteFixedSpeed(cue.Blend)
	}

	w := g.walker(cues, path)
	// The spare frames keep the resampler's filter whole to the end.
	stream, err := g.rig.wear(w.Stream(int(seconds*gait.FrameRate+2*gait.FrameRate/g.rate) + 3))
	if err != nil {
		return err
	}
	if g.rate != gait.FrameRate {
		stream = mocap.Resample(stream, g.rate)
	}
	stream.Frames = max(1, int(seconds*g.rate+0.5))
	if err := g.save(ahead(stream)); err != nil {
		return err
	}
	if path != nil {
		g.reportPath(path, w)
	}
	return nil
}

func (g generation) save(stream skeleton.Stream) error {
	options := mocap.SaveOptions{Body: &g.rig.body}
	if g.rig.target == nil {
		options.Codec = g.model.Codec()
	}
	return mocap.SaveStream(g.output, stream, options)
}

func (g generation) walker(cues []gait.Cue, path *gait.Path) *gait.Walker {
	w := g.model.NewWalker(gait.WalkOptions{Seed: g.Uint64("seed"), Raw: g.Bool("raw")})
	w.Schedule(cues)
	if g.IsSet("speed") {
		w.SetSpeed(g.Float64("speed"))
	}
	if g.IsSet("turn") {
		w.SetTurn(g.Float64("turn"))
	}
	if path != nil {
		w.Follow(path)
	}
	return w
}
