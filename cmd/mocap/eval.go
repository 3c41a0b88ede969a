package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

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

func goalRange(g gait.Goal) string {
	if g.Low == g.High {
		return fmt.Sprint(g.Low)
	}
	return fmt.Sprintf("%g-%g", g.Low, g.High)
}

// scoreTable has a row for each style, and a column for each score that applies to any.
func scoreTable(scores []gait.Scores) string {
	rows := [][]string{{""}}
	for _, s := range scores {
		rows = append(rows, []string{s.Style})
	}
	rows = append(rows, []string{"goal"})
	for i, goal := range gait.Goals() {
		if !slices.ContainsFunc(scores, func(s gait.Scores) bool { return !math.IsNaN(s.Values[i]) }) {
			continue
		}
		rows[0], rows[len(rows)-1] = append(rows[0], goal.Name+" "), append(rows[len(rows)-1], goalRange(goal)+" ")
		for k, s := range scores {
			cell := fmt.Sprintf("%.2f ", s.Values[i])
			if math.IsNaN(s.Values[i]) {
				cell = "- "
			} else if goal.Fault(s.Values[i]) != "" {
				cell = strings.TrimSpace(cell) + "*"
			}
			rows[k+1] = append(rows[k+1], cell)
		}
	}
	return aligned(rows)
}

// predictionTable has a column for each horizon.
func predictionTable(predictions []gait.Prediction) string {
	if len(predictions) == 0 {
		return "prediction is not measured: it needs a take with 2.5 s of motion"
	}
	rows := [][]string{{"error in cm, by frames ahead"}, {"model"}, {"linear autoregression"}, {"holding the last pose"}}
	for _, p := range predictions {
		rows[0] = append(rows[0], fmt.Sprint(p.Frames))
		for k, metres := range []float64{p.Model, p.Linear, p.Still} {
			rows[k+1] = append(rows[k+1], fmt.Sprintf(" %.2f", 100*metres))
		}
	}
	return aligned(rows)
}

// aligned lays out rows that each hold a name and then figures.
func aligned(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	lines := make([]string, len(rows))
	for k, row := range rows {
		line := fmt.Appendf(nil, "%-*s ", widths[0], row[0])
		for i, cell := range row[1:] {
			line = fmt.Appendf(line, " %*s", widths[i+1], cell)
		}
		lines[k] = strings.TrimRight(string(line), " ")
	}
	return strings.Join(lines, "\n")
}

// verdict says which style missed which goal, and how many met them all.
func verdict(scores []gait.Scores) string {
	var lines []string
	good := 0
	for _, s := range scores {
		before := len(lines)
		for i, goal := range gait.Goals() {
			if fault := goal.Fault(s.Values[i]); fault != "" {
				lines = append(lines, fmt.Sprintf("%s missed the goal for %s (%.3g, not %s): %s", s.Style, goal.Name, s.Values[i], goalRange(goal), fault))
			}
		}
		if len(lines) == before {
			good++
		}
	}
	return strings.Join(append(lines, fmt.Sprintf("styles that meet every goal: %d of %d", good, len(scores))), "\n")
}

// printScores tells how well a model that has just been trained walks.
func printScores(c *cli.Context, model *gait.Model, captures *gait.Captures) error {
	scores, err := model.Score(captures, gait.WalkOptions{Seed: c.Uint64("seed")})
	if err == nil {
		printf(c, "%s\n%s", scoreTable(scores), verdict(scores))
	}
	return err
}
