package gait

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Goal is the range in which one score of a good walk lies.
type Goal struct {
	Name      string
	Low, High float64
	// Under and Over say what is wrong with a walk that scores outside the range.
	Under, Over string
}

// The places of the scores in [Goals].
const (
	styleScore = iota
	brokenScore
	livelyScore
	speedScore
	slideScore
	skateScore
	hoverScore
	jerkScore
	fidelityScore
	coverageScore
	scoreCount
)

// Goals returns the ten scores and their ranges. All but the first two are
// ratios to the same measure of the captures.
func Goals() []Goal {
	return []Goal{
		styleScore:    {"style", 0.9, 1, "it often looks like another style", ""},
		brokenScore:   {"broken", 0, 0, "", "it stalls or thrashes at times"},
		livelyScore:   {"lively", 0.8, 1.25, "its limbs move too little", "its limbs move too much"},
		speedScore:    {"speed", 0.8, 1.25, "it is too slow", "it is too fast"},
		slideScore:    {"slide", 0, 1, "", "its standing foot slides"},
		skateScore:    {"skate", 0, 1, "", "its toes skate near the floor"},
		hoverScore:    {"hover", 0, 1.25, "", "its feet stray from the floor"},
		jerkScore:     {"jerk", 0.5, 1.25, "it is too smooth", "it jitters"},
		fidelityScore: {"fidelity", 0.2, 1, "it nearly copies the captures", "its poses are far from the captures'"},
		coverageScore: {"coverage", 0, 1.1, "", "it leaves out some of what the captures do, such as turns"},
	}
}

// Fault says what a score outside the range shows. It is empty for one inside.
func (g Goal) Fault(score float64) string {
	switch {
	case score < g.Low:
		return g.Under
	case score > g.High:
		return g.Over
	}
	return ""
}

// Scores compare one style's generated walk with its captures.
type Scores struct {
	Style string
	// Values are in the order of [Goals]. A score that does not apply is NaN, as
	// sliding is for a body with no legs, or style with no other to mistake it for.
	Values [scoreCount]float64
}

const (
	scoredFrames = 60 * FrameRate
	// stretchFrames is the length of the stretches that are broken or not.
	stretchFrames = 4 * FrameRate
	// Over all styles, about this many captured frames and generated clippings are compared.
	capturedBudget, queryBudget = 60_000, 2560
)

// framesCompared is one style's share of capturedBudget.
func framesCompared(styles int) int { return min(4000, max(300, capturedBudget/styles)) }

// Score generates an unsteered minute of each style that both the model and the
// captures have, and scores it against them. Large sets of captures are sampled.
func (m *Model) Score(captures *Captures, options WalkOptions) ([]Scores, error) {
	shared, err := m.sharedStyles(captures)
	if err != nil {
		return nil, err
	}
	gauge := newGauge(m.Skeleton, m.Body)
	trials := make([]trial, len(shared))
	queries := min(256, max(32, queryBudget/len(shared)))
	_ = each(len(shared), func(i int) error {
		own := options
		own.Style = m.Only(shared[i].index)
		made := gauge.trace(m.NewWalker(own).Stream(scoredFrames))
		trials[i] = gauge.compare(made, captures, excerpts(shared[i].runs, framesCompared(len(shared))), queries)
		return nil
	})
	gauge.recognise(trials)
	scores := make([]Scores, len(shared))
	for i, t := range trials {
		scores[i] = Scores{m.names[shared[i].index], t.scores}
	}
	return scores, nil
}

// Unknown returns the captures' styles that the model does not have.
func (m *Model) Unknown(captures *Captures) []string {
	return slices.DeleteFunc(captures.Styles(), func(name string) bool { return m.find(name) >= 0 })
}

// A sharedStyle is one of a model's styles, with the captured runs that show it.
type sharedStyle struct {
	index int
	runs  []*run
}

func (m *Model) sharedStyles(c *Captures) ([]sharedStyle, error) {
	if err := sameSkeleton(m.Skeleton, c.codec.Skeleton, m.Body); err != nil {
		return nil, fmt.Errorf("the captures' skeleton is not the model's: %w; retarget them, or name the model that was trained on it", err)
	}
	if m.Body.Up != c.codec.Body.Up {
		return nil, fmt.Errorf("the captures' up is %v and the model's is %v; retarget them", c.codec.Body.Up, m.Body.Up)
	}
	shared, known := make([]sharedStyle, len(m.names)), make([]int, len(c.styles))
	for i, name := range c.styles {
		known[i] = m.find(name)
	}
	for _, r := range c.runs {
		if i := known[r.style]; i >= 0 && !r.repeat {
			shared[i] = sharedStyle{i, append(shared[i].runs, r)}
		}
	}
	if shared = slices.DeleteFunc(shared, func(s sharedStyle) bool { return s.runs == nil }); len(shared) == 0 {
		return nil, fmt.Errorf("the captures show %s and the model has %s; name the captures after its styles, or give them all one style",
			strings.Join(c.styles, ", "), strings.Join(m.names, ", "))
	}
	return shared, nil
}

// ratio is NaN where the captures give nothing to compare with.
func ratio(made, captured, least float64) float64 {
	if !(captured > least) || math.IsInf(captured, 0) {
		return math.NaN()
	}
	return made / captured
}
