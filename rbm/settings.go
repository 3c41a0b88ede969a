package rbm

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"example.com/mocap/internal/kernel"
)

// Optimiser is a rule for moving parameters along their gradient.
type Optimiser int

const (
	// Adam scales each parameter's step by the size of its recent gradients, and
	// applies decay apart from them (AdamW).
	Adam Optimiser = iota
	// Momentum is the rule of the published recipes.
	Momentum
)

var optimiserNames = names{"adam", "momentum"}

// String returns "adam" or "momentum".
func (o Optimiser) String() string { return optimiserNames.word(int(o)) }

// MarshalText returns the same as String.
func (o Optimiser) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText reverses MarshalText.
func (o *Optimiser) UnmarshalText(text []byte) error { return parse(o, optimiserNames, text) }

// Schedule is how the learning rate changes over a run.
type Schedule int

const (
	// OneCycle rises from a 25th of the rate over the first 30% of the run, then
	// falls to nothing, both along half a cosine.
	OneCycle Schedule = iota
	// Constant keeps the rate.
	Constant
	// Linear falls from the rate to nothing.
	Linear
)

var scheduleNames = names{"one-cycle", "constant", "linear"}

// String returns "one-cycle", "constant" or "linear".
func (s Schedule) String() string { return scheduleNames.word(int(s)) }

// MarshalText returns the same as String.
func (s Schedule) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reverses MarshalText.
func (s *Schedule) UnmarshalText(text []byte) error { return parse(s, scheduleNames, text) }

// at returns the share of the rate in use when the given share of the run is done.
func (s Schedule) at(done float64) float64 {
	const rise, start = 0.3, 1.0 / 25
	switch {
	case s == Constant:
		return 1
	case s == Linear:
		return 1 - done
	case done < rise:
		return start + (1-start)*(1-math.Cos(math.Pi*done/rise))/2
	default:
		return (1 + math.Cos(math.Pi*(done-rise)/(1-rise))) / 2
	}
}

// Limits on settings, far above real use.
const (
	maxBatch   = 1 << 16
	maxSteps   = 1 << 20
	maxUpdates = math.MaxInt32
)

// Settings say how to train. The zero value is 12,000 updates of CD-1 on
// batches of 100, with Adam on a one-cycle schedule.
type Settings struct {
	Seed uint64 `json:"seed,omitempty"`
	// Updates or Epochs, not both, gives the length of the run.
	Updates int `json:"updates,omitempty"`
	Epochs  int `json:"epochs,omitempty"`
	// Batch is the number of cases in an update, and of persistent chains.
	Batch int `json:"batch,omitempty"`

	// Steps is the k of CD-k. Several values take equal shares of the run in
	// turn, as in the rising schedule {1, 3, 5, 9}.
	Steps []int `json:"steps,omitempty"`
	// Persistent carries the chains on from one update to the next.
	Persistent bool `json:"persistent,omitempty"`
	// SampleVisible draws the visible units in the chain, where otherwise they
	// take their means. It makes better densities and noisier features.
	// Persistent chains and learnt variances always draw them.
	SampleVisible bool `json:"sample_visible,omitempty"`

	Optimiser Optimiser `json:"optimiser"`
	Schedule  Schedule  `json:"schedule"`
	// Rate is the greatest learning rate. Zero means 0.003 for Adam and 0.001 for Momentum.
	Rate float32 `json:"rate,omitempty"`
	// Momentum is the share of its velocity that a parameter keeps, with either
	// optimiser. Zero means 0.9, and a negative value none.
	Momentum float32 `json:"momentum,omitempty"`
	// Decay shrinks weights, but not biases, by this times the rate in each update.
	Decay float32 `json:"decay,omitempty"`
	// Sparsity, if not zero, is the mean activity to which each hidden unit is
	// drawn, with the strength SparsityCost, for which zero means 1.
	Sparsity     float32 `json:"sparsity,omitempty"`
	SparsityCost float32 `json:"sparsity_cost,omitempty"`

	// Exact keeps products in float32. Otherwise their operands are rounded to
	// bfloat16 on processors where that is faster.
	Exact bool `json:"exact,omitempty"`

	// The rest apply only to a [Machine].

	// Centre learns the weights about the units' mean activities.
	Centre bool `json:"centre,omitempty"`
	// Binarise treats the data of binary units as probabilities, and draws a
	// case afresh each time it is used.
	Binarise bool `json:"binarise,omitempty"`
	// Discriminative adds this times the gradient of the log probability of a
	// case's label, given the rest of it. The label is a softmax group that ends
	// the visible layer, and the machine has no lateral weights.
	Discriminative float32 `json:"discriminative,omitempty"`
	// LateralRate is the lateral weights' rate as a multiple of Rate. Zero means 0.1.
	LateralRate float32 `json:"lateral_rate,omitempty"`
}

// Validate reports the first setting that is out of range.
func (s Settings) Validate() error {
	switch {
	case s.Updates < 0 || s.Epochs < 0 || s.Updates > maxUpdates || s.Epochs > maxUpdates:
		return fmt.Errorf("updates and epochs must be from 0 to %d", maxUpdates)
	case s.Updates > 0 && s.Epochs > 0:
		return errors.New("give the length of training as updates or as epochs, not both")
	case s.Batch < 0 || s.Batch > maxBatch:
		return fmt.Errorf("a batch must have from 1 to %d cases, not %d", maxBatch, s.Batch)
	case !optimiserNames.has(int(s.Optimiser)) || !scheduleNames.has(int(s.Schedule)):
		return fmt.Errorf("cannot train with the optimiser %v and the schedule %v", s.Optimiser, s.Schedule)
	case !(s.Momentum < 1):
		return fmt.Errorf("momentum must be below 1, not %v", s.Momentum)
	}
	for _, k := range s.Steps {
		if k < 1 || k > maxSteps {
			return fmt.Errorf("the number of Gibbs steps must be from 1 to %d, not %d", maxSteps, k)
		}
	}
	for _, x := range []float32{s.Rate, s.Decay, s.Sparsity, s.SparsityCost, s.Discriminative, s.LateralRate} {
		if !nonNegative(x) {
			return fmt.Errorf("rates, decay and sparsity must be finite and not negative, but one is %v", x)
		}
	}
	return nil
}

// Total returns the number of updates in a run on this many cases.
func (s Settings) Total(cases int) int {
	if s.Epochs > 0 {
		return int(min(math.Ceil(float64(s.Epochs)*float64(cases)/float64(s.batch())), maxUpdates))
	}
	return cmp.Or(s.Updates, 12000)
}

func (s Settings) batch() int { return cmp.Or(s.Batch, 100) }

func (s Settings) precision() kernel.Precision {
	if s.Exact {
		return kernel.Float32
	}
	return kernel.BFloat16
}

// gibbsSteps returns the length of the chain in an update.
func (s Settings) gibbsSteps(update, total int) int {
	if len(s.Steps) == 0 {
		return 1
	}
	return s.Steps[int64(update)*int64(len(s.Steps))/int64(total)]
}

// move returns the optimiser's step in an update.
func (s Settings) move(update, total int) kernel.Step {
	rate := cmp.Or(s.Rate, 0.003)
	if s.Optimiser == Momentum {
		rate = cmp.Or(s.Rate, 0.001)
	}
	return kernel.Step{
		Rate:     rate * float32(s.Schedule.at(float64(update)/float64(total))),
		Scale:    1 / float32(s.batch()),
		Momentum: max(cmp.Or(s.Momentum, 0.9), 0),
		Decay:    s.Decay,
		Adam:     s.Optimiser == Adam,
		Beta2:    0.999,
		Epsilon:  1e-8,
		Count:    update + 1,
	}
}
