package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"example.com/mocap/data/dataset"
	"example.com/mocap/rbm"
	"example.com/mocap/rbm/preset"
)

func rbmEvalCommand() *cli.Command {
	return &cli.Command{
		Name:      "eval",
		Usage:     "measure a model on data that it has not seen",
		ArgsUsage: "MODEL DATA",
		Description: "Gives what applies: the log-likelihood of a single machine (exact if it is small, else by AIS\n" +
			"and reverse AIS), the error rate on labels, the RMSE of ratings, or how near samples are to patches.\n\n" +
			examples("mocap rbm eval digits.safetensors t10k-images-idx3-ubyte.gz --json"),
		Flags: []cli.Flag{
			jsonFlag(), labelsFlag(), seedFlag(),
			&cli.IntFlag{Name: "runs", Value: 100, Usage: "`N` chains of AIS, and of reverse AIS"},
			&cli.IntFlag{Name: "steps", Value: 14500, Usage: "`N` temperatures; more bring the two estimates together"},
		},
		Action: rbmEval,
	}
}

func rbmEval(c *cli.Context) error {
	args, err := arguments(c, 2, 2)
	if err != nil {
		return err
	}
	if c.Int("runs") < 2 || c.Int("steps") < 1 {
		return usagef("--runs must be at least 2, and --steps at least 1")
	}
	m, err := loadRBM(args[0])
	if err != nil {
		return err
	}
	if m.ratings != nil {
		return evalRatings(c, m, args[1])
	}
	d, err := loadCasesFor(c, m.stack, args[1])
	if err != nil {
		return err
	}
	bar := newProgress("annealing")
	score, err := m.stack.Score(c.Context, d, rbm.Annealing{Runs: c.Int("runs"), Steps: c.Int("steps"), Seed: c.Uint64("seed"), Progress: bar.update})
	bar.close()
	switch {
	case err != nil:
		return inFile(args[1], err)
	case score.Errors == nil && m.stack.Classes() != nil:
		warnf(c, "%s has no labels, so there is no error rate; name them with --labels", args[1])
	case score.Errors != nil && score.NewLabels > 0:
		warnf(c, "%d cases have labels that the model never saw, and count as errors", score.NewLabels)
	}
	if c.Bool("json") {
		return printJSON(c, score)
	}
	printFields(c, fmt.Sprintf("%s on %d cases", args[0], score.Cases), scoreFields(score))
	return nil
}

func scoreFields(s preset.Score) (fields []field) {
	add := func(name, format string, values ...any) {
		fields = append(fields, field{name, fmt.Sprintf(format, values...)})
	}
	if l := s.Likelihood; l != nil {
		if l.Method == "exact" {
			add("log-likelihood", "%.3f nats, exactly", l.Value)
		} else {
			add("log-likelihood", "%.2f nats by AIS, which errs high (95%%: %.2f to %.2f)", l.Value, l.Interval[0], l.Interval[1])
			add("", "%.2f by reverse AIS, which errs low (95%%: %.2f to %.2f)", l.Reverse, l.ReverseInterval[0], l.ReverseInterval[1])
		}
		if l.Pseudo != 0 {
			add("pseudo-likelihood", "%.2f nats", l.Pseudo)
		}
		if l.Binarised {
			add("data", "binarised by sampling")
		}
	}
	if e := s.Errors; e != nil {
		add("error rate", "%.2f%%", 100*e.Rate)
		for depth, rate := range e.ByLayer {
			if depth == 0 {
				add("", "%.2f%% by logistic regression on the data", 100*rate)
			} else {
				add("", "%.2f%% on hidden layer %d", 100*rate, depth)
			}
		}
	}
	if r := s.Realism; r != nil {
		add("contrast distance", "%.3f between samples and data (0 is alike, 1 is apart)", r.Distance)
		add("structure distance", "%.3f", r.Structure)
		add("kurtosis", "%.2f in samples, %.2f in data", r.SampleKurtosis, r.DataKurtosis)
	}
	add("reconstruction", "%.4g mean squared error", s.Reconstruction)
	return fields
}

func evalRatings(c *cli.Context, m rbmModel, path string) error {
	truth, err := dataset.LoadRatings(path)
	if err != nil {
		return err
	}
	s := m.ratings.Score(truth)
	warnUnknown(c, s.Unknown, s.Ratings)
	if c.Bool("json") {
		return printJSON(c, s)
	}
	printFields(c, fmt.Sprintf("%s on %d ratings, RMSE", c.Args().First(), s.Ratings), []field{
		{"RBM", fmt.Sprintf("%.4f", s.RBM)},
		{"matrix factorisation", fmt.Sprintf("%.4f", s.Factorisation)},
		{"their average", fmt.Sprintf("%.4f", s.Average)},
		{"the mean rating", fmt.Sprintf("%.4f", s.Mean)},
	})
	return nil
}

func warnUnknown(c *cli.Context, unknown, all int) {
	if unknown > 0 {
		warnf(c, "%d of %d rows have a user or an item that training never saw; they are predicted from the other's bias, or the mean rating", unknown, all)
	}
}
