package main

import (
	"fmt"
	"io"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"example.com/mocap/gait"
)

const networkCategory = "The network:"

func trainCommand() *cli.Command {
	return &cli.Command{
		Name:      "train",
		Usage:     "learn styles of walk from captures",
		ArgsUsage: "INPUT...",
		Description: "An INPUT is a clip, a folder, or a manifest CSV with the columns file, style and optionally\n" +
			"start and end. A clip's style is its sub-folder's name, or else its own.\n\n" +
			examples("mocap train captures -o styles.safetensors", "mocap train walk*.bvh --style stroll -o stroll.safetensors",
				"mocap train captures --model crbm --hidden 600,600 -o stack.safetensors"),
		Flags: append(append(trainingFlags(), clipFlags()...),
			&cli.StringFlag{Name: "style", Usage: "give every input the style `NAME`"},
			&cli.StringFlag{Name: "credit", Usage: "`TEXT` that says who made the captures, kept in the model"},
			&cli.StringFlag{Name: "model", Category: networkCategory, Value: string(gait.Factored), Usage: "`KIND`: factored, where style gates the weights, or crbm, where it adds to the biases"},
			&cli.StringFlag{Name: "hidden", Category: networkCategory, Usage: "hidden units in each layer, as `N,N...`", DefaultText: "600"},
			&cli.StringFlag{Name: "units", Category: networkCategory, Value: "binary", Usage: "`KIND` of hidden unit: binary or relu"},
			&cli.IntFlag{Name: "factors", Category: networkCategory, Usage: "`N` factors in a factored model", DefaultText: "128"},
			&cli.IntFlag{Name: "order", Category: networkCategory, Usage: "`N` past frames that a layer sees", DefaultText: "5, or 4 in a stack"},
			&cli.BoolFlag{Name: "plain", Category: networkCategory, Usage: "no clock and no cycle for each style, as in the papers", DisableDefaultText: true},
			&cli.IntFlag{Name: "updates", Category: networkCategory, Usage: "`N` updates of each layer", DefaultText: "8000"},
			&cli.IntFlag{Name: "steps", Category: networkCategory, Usage: "`K` Gibbs steps in each update", DefaultText: "1"},
			&cli.Float64Flag{Name: "rate", Category: networkCategory, Usage: "the peak learning `RATE`", DefaultText: "0.006"},
		),
		Action: train,
	}
}

func train(c *cli.Context) error {
	inputs, err := arguments(c, 1, unlimited)
	if err != nil {
		return err
	}
	settings, err := gaitSettings(c)
	if err != nil {
		return err
	}
	output, err := modelOutput(c, inputs...)
	if err != nil {
		return err
	}
	start := time.Now()
	captures, err := loadCaptures(c, inputs)
	if err != nil {
		return err
	}
	notef(c, "learning %s from %.0f s of motion", strings.Join(captures.Styles(), ", "), captures.Seconds())
	trainer, err := gait.NewTrainer(captures, settings)
	if err != nil {
		return err
	}
	save := func(w io.Writer) error {
		model := trainer.Model()
		model.Credit = c.String("credit")
		return model.Encode(w)
	}
	job := training{trainer: trainer, output: output, data: trainer.Digest(), settings: fmt.Sprintf("%+v", trainer.Model().Settings), save: save}
	if err := job.run(c); err != nil {
		return err
	}
	notef(c, "wrote %s in %.1f s", output, time.Since(start).Seconds())
	return printScores(c, trainer.Model(), captures)
}

// loadCaptures reads inputs as clipFlags and --style say.
func loadCaptures(c *cli.Context, inputs []string) (*gait.Captures, error) {
	reader, err := newClipReader(c)
	if err != nil {
		return nil, err
	}
	// Captures are large arrays with no pointers. Collecting more often costs
	// little, and keeps the heap from doubling.
	debug.SetGCPercent(50)
	return gait.LoadCaptures(inputs, gait.CaptureOptions{Style: c.String("style"), Load: reader.options, Hints: reader.hints})
}

func gaitSettings(c *cli.Context) (gait.Settings, error) {
	s := gait.Settings{
		Kind: gait.Kind(c.String("model")), Factors: c.Int("factors"), Order: c.Int("order"), Plain: c.Bool("plain"),
		Updates: c.Int("updates"), Steps: c.Int("steps"), Rate: float32(c.Float64("rate")), Seed: c.Uint64("seed"),
	}
	for _, name := range []string{"factors", "order", "updates", "steps", "rate"} {
		if c.IsSet(name) && !(float32(c.Float64(name)) > 0) {
			return s, usagef("--%s must be above 0", name)
		}
	}
	if c.IsSet("hidden") {
		for size := range strings.SplitSeq(c.String("hidden"), ",") {
			n, err := strconv.Atoi(strings.TrimSpace(size))
			if err != nil {
				return s, usagef("--hidden must be the layers' sizes, such as 600,600; not %q", c.String("hidden"))
			}
			s.Hidden = append(s.Hidden, n)
		}
	}
	if s.Units.UnmarshalText([]byte(c.String("units"))) != nil {
		return s, usagef("--units must be binary or relu, not %q", c.String("units"))
	}
	if err := s.Validate(); err != nil {
		return s, usageError{err}
	}
	return s, nil
}
