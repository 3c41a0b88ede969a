package gait

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/mocap/crbm"
	"example.com/mocap/rbm"
)

// A Kind is an architecture of the network.
type Kind string

// The kinds of network.
const (
	// Factored lets the style gate every weight matrix of the top layer.
	Factored Kind = "factored"
	// CRBM adds the style to the top layer's biases alone.
	CRBM Kind = "crbm"
)

// Settings say what to train and how. The zero value is the tuned default.
type Settings struct {
	Kind    Kind     `json:"kind"`              // Factored by default
	Hidden  []int    `json:"hidden"`            // units in each layer, from the bottom; one of 600 by default
	Units   rbm.Kind `json:"units"`             // of the hidden layers: rbm.Binary, the default, or rbm.ReLU
	Factors int      `json:"factors,omitempty"` // of a Factored network; 128 by default
	Order   int      `json:"order"`             // past frames that a layer sees; 5 by default, or 4 in a stack
	// Plain gives the network standardised frames and no clock, as in the
	// papers, in place of each style's departures from its own cycle.
	Plain bool `json:"plain,omitempty"`

	Updates int     `json:"updates"` // of each layer, on batches of 100; 8,000 by default
	Steps   int     `json:"steps"`   // the k of CD-k; 1 by default
	Rate    float32 `json:"rate"`    // the peak learning rate; 0.006 by default
	Seed    uint64  `json:"seed"`
}

// batch is the number of frames in one update.
const batch = 100

// filled returns the settings with their defaults.
func (s Settings) filled() (Settings, error) {
	switch s.Kind = cmp.Or(s.Kind, Factored); {
	case s.Kind == Factored:
		s.Factors = cmp.Or(s.Factors, 128)
	case s.Kind != CRBM:
		return s, fmt.Errorf("the model must be %s or %s, not %q", Factored, CRBM, s.Kind)
	case s.Factors != 0:
		return s, fmt.Errorf("only a %s model has factors", Factored)
	}
	if len(s.Hidden) == 0 {
		s.Hidden = []int{600}
	}
	if len(s.Hidden) > 1 {
		s.Order = cmp.Or(s.Order, 4)
	}
	s.Order, s.Updates = cmp.Or(s.Order, 5), cmp.Or(s.Updates, 8000)
	s.Steps, s.Rate = cmp.Or(s.Steps, 1), cmp.Or(s.Rate, 0.006)
	return s, cmp.Or(
		within("the size of a hidden layer", 8192, s.Hidden...), within("the number of factors", 4096, cmp.Or(s.Factors, 1)),
		within("the order", 120, s.Order), within("the number of updates", 10_000_000, s.Updates), within("the number of Gibbs steps", 100, s.Steps),
		s.network(1, 1).Validate(), s.training().Validate())
}

// within holds settings to limits that are far above real use.
func within(name string, most int, values ...int) error {
	if i := slices.IndexFunc(values, func(n int) bool { return n < 1 || n > most }); i >= 0 {
		return fmt.Errorf("%s must be from 1 to %d, not %d", name, most, values[i])
	}
	return nil
}

// Validate reports the first setting that is out of range.
func (s Settings) Validate() error {
	_, err := s.filled()
	return err
}

func (s Settings) network(width, styles int) crbm.Config {
	return crbm.Config{
		Visible: width, Hidden: s.Hidden, Units: s.Units, Order: s.Order, Factors: s.Factors,
		Labels: styles, Controls: controlCount,
	}
}

func (s Settings) training() crbm.Settings {
	return crbm.Settings{
		Settings:     rbm.Settings{Seed: s.Seed, Batch: batch, Updates: s.Updates, Steps: []int{s.Steps}, Rate: s.Rate, Decay: 0.01},
		HistoryNoise: 0.22,
	}
}
