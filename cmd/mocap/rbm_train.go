package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/mocap/data/dataset"
	"example.com/mocap/rbm"
	"example.com/mocap/rbm/preset"
	"example.com/mocap/rbm/ratings"
)

var presetNames = []string{"binary", "dbn", "ratings", "relu", "patches"}

func rbmTrainCommand() *cli.Command {
	return &cli.Command{
		Name:      "train",
		Usage:     "learn a model of some data",
		ArgsUsage: "DATA",
		Description: `Presets:
  binary   one binary layer, trained to be a good density
  dbn      three binary layers with the labels at the top
  ratings  user, item, rating: RBMs and a matrix factorisation
  relu     two layers of rectified linear units, and logistic regression on each; on images,
           the first shares its weights over small patches
  patches  a stack with lateral connections, on whitened patches from a folder of images

The other flags change the preset, for every layer. UNITS is binary, gaussian, relu, softplus,
binomial/N or stepped/N (counts to N), or softmax/N (groups of N). Visible units may be mixed, with
the number of columns after each: gaussian:4,softmax/3:6,binary.

` + examples(
			"mocap rbm train train-images-idx3-ubyte.gz -o digits.safetensors --preset dbn",
			"mocap rbm train ratings.csv -o films.safetensors --preset ratings",
			"mocap rbm train table.csv -o table.safetensors --visible gaussian --learn-variance --hidden 16"),
		Flags: slices.Concat(trainingFlags(), []cli.Flag{
			&cli.StringFlag{Name: "preset", Value: "binary", Usage: "the `NAME` of the recipe"},
			&cli.StringFlag{Name: "hidden", Usage: "the `SIZES` of the hidden layers, as in 500,2000"},
			&cli.IntFlag{Name: "epochs", Usage: "`N` passes over the data", DefaultText: "the preset's"},
			&cli.Float64Flag{Name: "rate", Usage: "the greatest learning `RATE`", DefaultText: "the preset's"},
		}, stackFlags()),
		Action: rbmTrain,
	}
}

// stackFlags are those that every preset but ratings takes.
func stackFlags() []cli.Flag {
	const own = "the preset's"
	return []cli.Flag{
		labelsFlag(),
		&cli.StringFlag{Name: "visible", Usage: "the visible `UNITS`"},
		&cli.StringFlag{Name: "units", Usage: "the hidden `UNITS`"},
		&cli.BoolFlag{Name: "learn-variance", Usage: "learn the variance of each gaussian visible unit", DefaultText: own},
		&cli.IntFlag{Name: "updates", Usage: "`N` updates of each layer, in place of --epochs", DefaultText: own},
		&cli.StringFlag{Name: "steps", Usage: "`K` Gibbs steps in each update; 1,3,5,9 rises through the run"},
		&cli.BoolFlag{Name: "persistent", Usage: "keep the chains between updates (PCD)", DefaultText: own},
		&cli.BoolFlag{Name: "centre", Usage: "centre the units", DefaultText: own},
		&cli.BoolFlag{Name: "whiten", Usage: "whiten the data, for gaussian units", DefaultText: own},
		&cli.StringFlag{Name: "lateral", Usage: "`UPDATE` of lateral connections in each layer below the top: none, parallel or sequential"},
		&cli.IntFlag{Name: "batch", Usage: "`N` cases in an update", DefaultText: own},
		&cli.Float64Flag{Name: "momentum", Usage: "follow the plain gradient, not Adam, keeping this `SHARE` of the last step", DefaultText: own},
		&cli.Float64Flag{Name: "decay", Usage: "the `STRENGTH` of weight decay", DefaultText: own},
		&cli.Float64Flag{Name: "sparsity", Usage: "draw each hidden unit to this mean `ACTIVITY`", DefaultText: own},
		&cli.BoolFlag{Name: "whole-images", Usage: "share no weights in the relu preset, as in the lecture; --visible implies it"},
		&cli.IntFlag{Name: "patches", Value: trainPatches, Usage: "cut `N` patches, with the patches preset"},
		&cli.IntFlag{Name: "patch-side", Value: patchSide, Usage: "make patches `N` pixels square", DefaultText: own},
	}
}

func rbmTrain(c *cli.Context) error {
	args, err := arguments(c, 1, 1)
	if err != nil {
		return err
	}
	name := c.String("preset")
	if !slices.Contains(presetNames, name) {
		return usagef("there is no preset %q; choose from %s", name, strings.Join(presetNames, ", "))
	}
	for _, flag := range []string{"epochs", "updates", "rate", "batch", "patches", "patch-side"} {
		if c.IsSet(flag) && !(c.Float64(flag) > 0) {
			return usagef("--%s must be above 0", flag)
		}
	}
	job := training{}
	if job.output, err = modelOutput(c, rbmInputs(c)...); err != nil {
		return err
	}
	prepare := prepareStack
	if name == "ratings" {
		prepare = prepareRatings
	}
	if err := prepare(c, args[0], &job); err != nil {
		return err
	}
	if err := job.run(c); err != nil {
		return err
	}
	printf(c, "wrote %s", job.output)
	return nil
}

func prepareRatings(c *cli.Context, path string, job *training) error {
	for _, flag := range stackFlags() {
		if name := flag.Names()[0]; c.IsSet(name) {
			return usagef("the ratings preset does not take --%s", name)
		}
	}
	settings := ratings.Settings{Epochs: c.Int("epochs"), Rate: float32(c.Float64("rate")), Seed: c.Uint64("seed")}
	switch sizes, err := countsFlag(c, "hidden"); {
	case err != nil:
		return err
	case len(sizes) > 1:
		return usagef("the ratings preset has one hidden layer")
	case len(sizes) == 1:
		settings.Hidden = sizes[0]
	}
	given, err := dataset.LoadRatings(path)
	if err != nil {
		return err
	}
	t, err := ratings.NewTrainer(given, settings)
	if err != nil {
		return inFile(path, err)
	}
	notef(c, "training on %d ratings", len(given))
	digest := sha256.New()
	for _, r := range given {
		fmt.Fprintln(digest, r)
	}
	job.trainer, job.data, job.settings = t, fmt.Sprintf("%x", digest.Sum(nil)), fmt.Sprint(settings)
	job.save = func(w io.Writer) error { return encodeFinished(w, t.Finish) }
	return nil
}

func encodeFinished[M interface{ Encode(io.Writer) error }](w io.Writer, finish func() (M, error)) error {
	m, err := finish()
	if err != nil {
		return err
	}
	return m.Encode(w)
}

func prepareStack(c *cli.Context, path string, job *training) (err error) {
	var d preset.Data
	if cutsPatches(c.String("preset"), path) {
		d, err = dataset.LoadPatches(path, c.Int("patches"), c.Int("patch-side"), c.Uint64("seed"))
	} else {
		d, err = dataset.Load(path, c.String("labels"))
	}
	if err != nil {
		return err
	}
	recipe, err := preset.Named(c.String("preset"), d)
	if err != nil {
		return err
	}
	if recipe.Shared != nil && (c.Bool("whole-images") || c.IsSet("visible")) {
		recipe = preset.PlainReLU(d)
	}
	if err := changeRecipe(c, &recipe); err != nil {
		return usageError{err}
	}
	t, err := preset.NewTrainer(d, recipe)
	if _, unfit := errors.AsType[*rbm.ValueError](err); unfit {
		err = fmt.Errorf("%w (--visible gaussian), or choose another --preset", err)
	} else if errors.Is(err, preset.ErrNoLabels) {
		err = fmt.Errorf("%w; name their column or file with --labels", err)
	}
	if err != nil {
		return inFile(path, err)
	}
	notef(c, "training on %d cases of %d values", d.Cases.Rows, d.Cases.Cols)
	settings, err := json.Marshal(recipe)
	cases := rbm.Tensor{Name: fmt.Sprintf("%q", d.Labels), Shape: []int{d.Cases.Rows, d.Cases.Cols}, Data: d.Cases.Data}
	job.trainer, job.data, job.settings = t, rbm.Tensors{cases}.Digest(), string(settings)
	job.save = func(w io.Writer) error { return encodeFinished(w, t.Finish) }
	return err
}

// countsFlag reads a flag such as 500,2000, or returns nil if it is not set.
func countsFlag(c *cli.Context, name string) (counts []int, err error) {
	if !c.IsSet(name) {
		return nil, nil
	}
	for word := range strings.SplitSeq(c.String(name), ",") {
		n, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || n < 1 {
			return nil, usagef("--%s takes whole numbers above 0 with commas between, not %q", name, c.String(name))
		}
		counts = append(counts, n)
	}
	return counts, nil
}
