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
	if len(rows[0]) == 1 {
		return "no score applies: the captures hardly move"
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
		if !slices.ContainsFunc(s.Values[:], func(value float64) bool { return !math.IsNaN(value) }) {
			lines = append(lines, s.Style+" has no scores: its captures do not move")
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
