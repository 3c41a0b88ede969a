package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/mocap/rbm"
	"example.com/mocap/rbm/preset"
)

// maxSampled limits the values that one call draws, in all its layers.
const maxSampled = 1 << 29

func rbmSampleCommand() *cli.Command {
	return &cli.Command{
		Name:      "sample",
		Usage:     "draw new cases from a model",
		ArgsUsage: "MODEL",
		Description: "A picture shows the units' means; a table holds true samples. A model with labels at the top\n" +
			"draws an equal share for each --label, or for each of its labels: a row of the picture each.\n\n" + examples(
			"mocap rbm sample digits.safetensors -o digits.png",
			"mocap rbm sample digits.safetensors -o threes.csv --label 3 --label 3:0.5+8:0.5"),
		Flags: []cli.Flag{
			outputFlag("write to `FILE`: .png, .csv or .npy (default: CSV on standard output)"), seedFlag(),
			&cli.IntFlag{Name: "count", Value: 100, Usage: "draw `N` cases"},
			&cli.IntFlag{Name: "steps", Value: 1000, Usage: "take `N` Gibbs steps at the top"},
			&cli.StringSliceFlag{Name: "label", Usage: "clamp a `LABEL`, or a blend such as a:0.7+b:0.3; may be repeated"},
		},
		Action: rbmSample,
	}
}

func rbmSample(c *cli.Context) error {
	args, err := arguments(c, 1, 1)
	if err != nil {
		return err
	}
	out, err := newResultFile(c, ".png", ".csv", ".npy")
	if err != nil {
		return err
	}
	m, err := loadRBM(args[0])
	if err != nil {
		return err
	}
	if m.ratings != nil {
		return fmt.Errorf("%s is a ratings model, which draws no samples; use 'mocap rbm predict'", args[0])
	}
	o := rbm.Sampling{Count: c.Int("count"), Steps: c.Int("steps"), Seed: c.Uint64("seed"), Means: out.is(".png")}
	units := 0
	for _, machine := range m.stack.Stack().Machines {
		units += machine.Visible.Size() + machine.Hidden.Size()
	}
	if o.Count < 1 || o.Count > maxSampled/units || o.Steps < 1 {
		return usagef("--count must be from 1 to %d for this model, and --steps at least 1", maxSampled/units)
	}
	specs := c.StringSlice("label")
	if specs == nil && m.stack.Stack().Labels > 0 {
		specs = m.stack.Classes()
	}
	result := resultTable{numberNames: m.stack.Columns(), prefix: "v"}
	across := int(math.Ceil(math.Sqrt(float64(o.Count))))
	if specs != nil {
		across = (o.Count + len(specs) - 1) / len(specs)
		o.Labels, result.textNames = rbm.NewMatrix(o.Count, m.stack.Stack().Labels), []string{"label"}
		for i := range o.Count {
			blend, err := parseLabelBlend(m.stack, specs[i/across])
			if err != nil {
				return usageError{err}
			}
			copy(o.Labels.Row(i), blend)
			result.text = append(result.text, []string{specs[i/across]})
		}
	}
	if result.numbers, err = m.stack.Sample(c.Context, o); err != nil {
		return err
	}
	if s := m.stack.Recipe().Shared; s != nil {
		notef(c, "these are patches of %d×%[1]d; a model trained with --whole-images draws images", s.Side)
	}
	if out.is(".png") {
		return out.writePicture(m.stack.Picture(result.numbers, across))
	}
	return out.writeTable(result)
}

// parseLabelBlend reads a label, or a blend such as a:0.7+b:0.3.
func parseLabelBlend(m *preset.Model, spec string) ([]float32, error) {
	if slices.Contains(m.Classes(), spec) {
		return m.Blend(map[string]float64{spec: 1})
	}
	weights := map[string]float64{}
	for part := range strings.SplitSeq(spec, "+") {
		name, number, weighted := strings.Cut(part, ":")
		weight, err := strconv.ParseFloat(number, 64)
		if !weighted {
			weight = 1
		} else if err != nil {
			return nil, fmt.Errorf("the weight in %q is not a number", part)
		}
		weights[name] += weight
	}
	return m.Blend(weights)
}
