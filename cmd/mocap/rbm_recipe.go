package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/mocap/rbm"
	"example.com/mocap/rbm/preset"
)

// changeRecipe applies the flags that are set.
func changeRecipe(c *cli.Context, r *preset.Recipe) error {
	sizes, err := countsFlag(c, "hidden")
	if err != nil {
		return err
	}
	if sizes != nil {
		r.Resize(sizes...)
	}
	if r.Shared != nil && c.IsSet("patch-side") {
		r.Shared.Side = c.Int("patch-side")
	}
	if err := changeVisible(c, r); err != nil {
		return err
	}
	for i := range r.Stack.Layers {
		l := &r.Stack.Layers[i]
		if c.IsSet("units") {
			units, err := parseUnits(c.String("units"))
			if err != nil || units.Size != 0 {
				return errors.Join(err, errors.New("--units takes one kind of unit, with no size"))
			}
			units.Size = l.Hidden.Size()
			l.Hidden = rbm.Layer{units}
		}
		// In a stack, the connections are among hidden units; a lone machine has them among the data's.
		if update := c.String("lateral"); update == "none" {
			l.Lateral = nil
		} else if update != "" && update != "parallel" && update != "sequential" {
			return fmt.Errorf("--lateral is none, parallel or sequential, not %q", update)
		} else if update != "" && (i > 0 || len(r.Stack.Layers) == 1) {
			l.Lateral, l.Settings.Discriminative = &rbm.Lateral{Sequential: update == "sequential"}, 0
		}
	}
	r.SuitUnits()
	for i := range r.Stack.Layers {
		if err := changeSettings(c, &r.Stack.Layers[i].Settings); err != nil {
			return err
		}
	}
	return nil
}

func changeVisible(c *cli.Context, r *preset.Recipe) error {
	if c.IsSet("whiten") {
		if r.Whiten = c.Bool("whiten"); r.Whiten && r.Stack.Visible[0].Kind != rbm.Gaussian {
			r.Stack.Visible = rbm.Layer{{Kind: rbm.Gaussian}}
		} else if !r.Whiten && !r.Background {
			r.Stack.Visible[0].Deviation = 0 // the preset's is for whitened data
		}
	}
	if c.IsSet("visible") {
		r.Stack.Visible = nil
		for word := range strings.SplitSeq(c.String("visible"), ",") {
			units, err := parseUnits(word)
			if err != nil {
				return fmt.Errorf("--visible: %w", err)
			}
			r.Stack.Visible = append(r.Stack.Visible, units)
		}
	}
	if !c.IsSet("learn-variance") {
		return nil
	}
	if !slices.ContainsFunc(r.Stack.Visible, func(u rbm.Units) bool { return u.Kind == rbm.Gaussian }) {
		return errors.New("--learn-variance needs --visible gaussian")
	}
	for i, u := range r.Stack.Visible {
		r.Stack.Visible[i].LearnVariance = u.Kind == rbm.Gaussian && c.Bool("learn-variance")
	}
	return nil
}

// parseUnits reads KIND[/LEVELS][:SIZE].
func parseUnits(text string) (u rbm.Units, err error) {
	rest, size, sized := strings.Cut(strings.TrimSpace(text), ":")
	kind, levels, levelled := strings.Cut(rest, "/")
	if sized {
		u.Size, err = strconv.Atoi(size)
	}
	if levelled && err == nil {
		u.Levels, err = strconv.Atoi(levels)
	}
	if err != nil {
		return u, fmt.Errorf("%q is not like gaussian, binomial/5 or softmax/3:6", text)
	}
	return u, u.Kind.UnmarshalText([]byte(kind))
}

func changeSettings(c *cli.Context, s *rbm.Settings) error {
	s.Seed = c.Uint64("seed")
	if c.IsSet("epochs") || c.IsSet("updates") {
		s.Updates, s.Epochs = c.Int("updates"), c.Int("epochs")
	}
	if c.IsSet("batch") {
		s.Batch = c.Int("batch")
	}
	for name, value := range map[string]*float32{"rate": &s.Rate, "decay": &s.Decay, "sparsity": &s.Sparsity, "momentum": &s.Momentum} {
		if c.IsSet(name) {
			*value = float32(c.Float64(name))
		}
	}
	if c.IsSet("momentum") {
		if s.Optimiser == rbm.Momentum && !c.IsSet("rate") {
			s.Rate *= max(1-s.Momentum, 0) // which keeps the preset's pace
		}
		if s.Optimiser = rbm.Momentum; s.Momentum == 0 {
			s.Momentum = -1 // as zero would mean the default
		}
	}
	for name, value := range map[string]*bool{"persistent": &s.Persistent, "centre": &s.Centre} {
		if c.IsSet(name) {
			*value = c.Bool(name)
		}
	}
	steps, err := countsFlag(c, "steps")
	if steps != nil {
		s.Steps = steps
	}
	return errors.Join(err, s.Validate())
}
