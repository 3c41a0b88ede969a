package main

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/mocap/data/dataset"
	"example.com/mocap/internal/modelfile"
	"example.com/mocap/rbm"
	"example.com/mocap/rbm/preset"
	"example.com/mocap/rbm/ratings"
)

func rbmCommand() *cli.Command {
	return &cli.Command{
		Name:  "rbm",
		Usage: "train and use restricted Boltzmann machines on images, tables and ratings",
		Description: "DATA is CSV or TSV, .npy, IDX or NORB's format, gzipped or not, or a folder of images.\n\n" + examples(
			"mocap rbm train train-images-idx3-ubyte.gz -o digits.safetensors",
			"mocap rbm sample digits.safetensors -o digits.png"),
		Subcommands: []*cli.Command{rbmTrainCommand(), rbmEvalCommand(), rbmSampleCommand(), rbmFeaturesCommand(), rbmPredictCommand()},
	}
}

// rbmModel is a model of either kind that "mocap rbm train" writes; the other is nil.
type rbmModel struct {
	stack   *preset.Model
	ratings *ratings.Model
}

func loadRBM(path string) (m rbmModel, err error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return m, err
	}
	file, err := modelfile.Parse(raw)
	switch {
	case err != nil:
	case file.Kind == preset.Kind:
		m.stack, err = preset.Decode(bytes.NewReader(raw))
	case file.Kind == ratings.Kind:
		m.ratings, err = ratings.Decode(bytes.NewReader(raw))
	default:
		err = fmt.Errorf("this is a %q model; use one from 'mocap rbm train'", file.Kind)
	}
	return m, inFile(path, err)
}

// inFile puts a file's name before an error that lacks it.
func inFile(path string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func labelsFlag() cli.Flag {
	return &cli.StringFlag{Name: "labels", Usage: "take classes from this `COLUMN` (a name, or a number from 1) or file", DefaultText: "found from DATA"}
}

// Sizes of the patches preset.
const (
	patchSide    = 20
	trainPatches = 100_000
	testPatches  = 10_000
)

// loadCasesFor reads data for a trained model, which may have learnt from patches.
func loadCasesFor(c *cli.Context, m *preset.Model, path string) (preset.Data, error) {
	if side, _ := m.ImageSize(); side > 0 && cutsPatches(m.Recipe().Name, path) {
		return dataset.LoadPatches(path, testPatches, side, 0) // no training run has seed 0 by default
	}
	return dataset.Load(path, c.String("labels"))
}

func cutsPatches(presetName, path string) bool {
	info, err := os.Stat(path)
	return presetName == "patches" && err == nil && info.IsDir()
}

// rbmInputs returns every file that the command reads, which no output may replace.
func rbmInputs(c *cli.Context) []string {
	inputs := append(c.Args().Slice(), c.String("labels"))
	for _, path := range c.Args().Slice() {
		inputs = append(inputs, dataset.Files(path)...)
	}
	return inputs
}

// rbmDescription is what info says of a model from "mocap rbm train".
type rbmDescription struct {
	File    string           `json:"file"`
	Kind    string           `json:"kind"`
	Recipe  *preset.Recipe   `json:"recipe,omitempty"`
	Classes []string         `json:"classes,omitempty"`
	Ratings *ratings.Summary `json:"ratings,omitempty"`
}

func describeRBM(path string) (description, error) {
	m, err := loadRBM(path)
	switch {
	case err != nil:
		return nil, err
	case m.ratings != nil:
		return rbmDescription{File: path, Kind: ratings.Kind, Ratings: new(m.ratings.Summary())}, nil
	}
	return rbmDescription{File: path, Kind: preset.Kind, Recipe: new(m.stack.Recipe()), Classes: m.stack.Classes()}, nil
}

func (d rbmDescription) fields() []field {
	if s := d.Ratings; s != nil {
		return []field{
			{"kind", "ratings model"},
			{"learnt from", fmt.Sprintf("%d users and %d items", s.Users, s.Items)},
			{"scale", fmt.Sprintf("%d levels from %g to %g", len(s.Levels), s.Levels[0], s.Levels[len(s.Levels)-1])},
			{"hidden", fmt.Sprintf("%d binary; %d epochs", s.Settings.Hidden, s.Settings.Epochs)},
		}
	}
	fields := []field{{"kind", "RBM model, preset " + d.Recipe.Name}, {"visible", spellLayer(d.Recipe.Stack.Visible)}}
	if d.Recipe.Whiten {
		fields[1].value += ", whitened"
	}
	if s := d.Recipe.Shared; s != nil {
		fields = append(fields, field{"shared", fmt.Sprintf("hidden 1 sees every patch of %d×%[1]d, and is pooled over %d×%[2]d regions", s.Side, s.Regions)})
	}
	for i, l := range d.Recipe.Stack.Layers {
		text := spellLayer(l.Hidden)
		if l.Lateral != nil {
			text += ", over lateral connections"
		}
		fields = append(fields, field{fmt.Sprintf("hidden %d", i+1), text})
	}
	if d.Classes != nil {
		fields = append(fields, field{"classes", strings.Join(d.Classes, ", ")})
	}
	return fields
}

func spellLayer(l rbm.Layer) string {
	var runs []string
	for _, u := range l {
		runs = append(runs, fmt.Sprintf("%d %v", u.Size, u.Kind))
	}
	return strings.Join(runs, " + ")
}
