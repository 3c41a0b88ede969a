package main

import (
	"math"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/mocap/gait"
)

func evalCommand() *cli.Command {
	return &cli.Command{
		Name:      "eval",
		Usage:     "score a model's walks and predictions against captures",
		ArgsUsage: "[MODEL] CAPTURES...",
		Description: "CAPTURES are clips, folders or manifests, with styles named as for train. Each style that\n" +
			"the model also has is walked for a minute and compared with them. A * marks a missed goal.\n" +
			"A second table shows how well the captures' poses are foretold, up to a second ahead.\n\n" +
			examples("mocap eval styles.safetensors captures", "mocap eval stroll.safetensors held-out.bvh --style stroll --json"),
		Flags: append(clipFlags(), jsonFlag(), seedFlag(),
			&cli.StringFlag{Name: "style", Usage: "give every capture the style `NAME`"},
			&cli.BoolFlag{Name: "raw", Usage: "score the network's output, with no smoothing or foot planting", DisableDefaultText: true},
		),
		Action: eval,
	}
}

type evaluation struct {
	Styles     []styleEvaluation     `json:"styles"`
	Goals      map[string][2]float64 `json:"goals"`
	Unknown    []string              `json:"unknown_styles"`
	Prediction []prediction          `json:"prediction"`
}

type prediction struct {
	Frames int     `json:"frames_ahead"`
	Model  float64 `json:"model_metres"`
	Linear float64 `json:"linear_metres"`
	Still  float64 `json:"still_metres"`
}

type styleEvaluation struct {
	Name   string             `json:"name"`
	Scores map[string]float64 `json:"scores"`
	Missed []string           `json:"missed"`
}

func eval(c *cli.Context) error {
	args, err := arguments(c, 1, unlimited)
	if err != nil {
		return err
	}
	path, inputs := splitModel(args)
	if len(inputs) == 0 {
		return usagef("eval needs the captures to compare %s with", path)
	}
	model, err := loadModel(path)
	if err != nil {
		return err
	}
	captures, err := loadCaptures(c, inputs)
	if err != nil {
		return err
	}
	scores, err := model.Score(captures, gait.WalkOptions{Seed: c.Uint64("seed"), Raw: c.Bool("raw")})
	if err != nil {
		return err
	}
	predictions, err := model.Predict(captures)
	if err != nil {
		return err
	}
	result := newEvaluation(scores, predictions)
	if result.Unknown = model.Unknown(captures); len(result.Unknown) > 0 {
		warnf(c, "left out, as the model has no such style: %s", strings.Join(result.Unknown, ", "))
	}
	if c.Bool("json") {
		return printJSON(c, result)
	}
	printf(c, "%s\n%s\n\n%s", scoreTable(scores), verdict(scores), predictionTable(predictions))
	return nil
}

func newEvaluation(scores []gait.Scores, predictions []gait.Prediction) evaluation {
	e := evaluation{Goals: map[string][2]float64{}, Prediction: []prediction{}}
	for _, p := range predictions {
		e.Prediction = append(e.Prediction, prediction(p))
	}
	for _, s := range scores {
		style := styleEvaluation{Name: s.Style, Scores: map[string]float64{}, Missed: []string{}}
		for i, goal := range gait.Goals() {
			if e.Goals[goal.Name] = [2]float64{goal.Low, goal.High}; !math.IsNaN(s.Values[i]) {
				style.Scores[goal.Name] = s.Values[i]
			}
			if goal.Fault(s.Values[i]) != "" {
				style.Missed = append(style.Missed, goal.Name)
			}
		}
		e.Styles = append(e.Styles, style)
	}
	return e
}
