package rbm

import (
	"errors"
	"fmt"
	"math"

	"example.com/mocap/internal/kernel"
)

// Kind is a type of unit. Below, x is a unit's total input and σ the logistic function.
type Kind int

const (
	// Binary units are 1 with probability σ(x), and otherwise 0.
	Binary Kind = iota
	// Gaussian units have mean x and variance 1, as states.
	Gaussian
	// Binomial units count Levels binary units that share the input x.
	Binomial
	// Stepped units count Levels binary units with inputs x−0.5, x−1.5, and so on.
	Stepped
	// Softplus units stand for endless stepped ones: they are normal, with mean
	// log(1+eˣ) and variance σ(x).
	Softplus
	// ReLU units are max(0, x+noise), where the noise is normal with variance
	// σ(x). Their value without noise, max(0, x), serves as their mean.
	ReLU
	// Softmax units come in groups of Levels, of which one is on, with
	// probability in proportion to eˣ.
	Softmax
)

var kindNames = names{"binary", "gaussian", "binomial", "stepped", "softplus", "relu", "softmax"}

// String returns the name of the constant, in lower case.
func (k Kind) String() string { return kindNames.word(int(k)) }

// MarshalText returns the same as String.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reverses MarshalText.
func (k *Kind) UnmarshalText(text []byte) error { return parse(k, kindNames, text) }

// Limits on a layer, far above real use.
const (
	maxUnits  = 1 << 26
	maxCopies = 1 << 12
)

// Units is a run of units of one kind.
type Units struct {
	Kind Kind `json:"kind"`
	// Size is the number of units, which is the number of columns they take.
	Size int `json:"size"`
	// Levels is the greatest count of a Binomial or Stepped unit, or the size
	// of each Softmax group. For Softmax, zero makes all the units one group.
	Levels int `json:"levels,omitempty"`
	// Deviation is the standard deviation of Gaussian visible units, given the
	// hidden ones, in the data's units. Zero takes each column's own.
	Deviation float32 `json:"deviation,omitempty"`
	// LearnVariance lets training move the deviation of each Gaussian visible unit.
	LearnVariance bool `json:"learn_variance,omitempty"`
}

func (u Units) validate() error {
	switch {
	case !kindNames.has(int(u.Kind)):
		return fmt.Errorf("there is no kind of unit numbered %d", u.Kind)
	case u.Size < 1 || u.Size > maxUnits:
		return fmt.Errorf("the number of %v units must be from 1 to %d, not %d", u.Kind, maxUnits, u.Size)
	case (u.Kind == Binomial || u.Kind == Stepped) && (u.Levels < 1 || u.Levels > maxCopies):
		return fmt.Errorf("%v units need from 1 to %d levels, not %d", u.Kind, maxCopies, u.Levels)
	case u.Kind == Softmax && (u.Levels < 0 || u.Size%u.group() != 0):
		return fmt.Errorf("%d softmax units do not divide into groups of %d", u.Size, u.Levels)
	case u.Kind != Gaussian && (u.Deviation != 0 || u.LearnVariance):
		return fmt.Errorf("only gaussian units have a variance to set or learn, and these are %v", u.Kind)
	case !nonNegative(u.Deviation):
		return fmt.Errorf("a standard deviation cannot be %v", u.Deviation)
	}
	return nil
}

func nonNegative(x float32) bool { return x >= 0 && x <= math.MaxFloat32 }

func missing(x float32) bool { return math.IsNaN(float64(x)) }

// group returns the size of a softmax group.
func (u Units) group() int {
	if u.Levels == 0 {
		return u.Size
	}
	return u.Levels
}

// bounds returns the range of the data that the units can hold.
func (u Units) bounds() (low, high float32) {
	switch u.Kind {
	case Gaussian:
		return -math.MaxFloat32, math.MaxFloat32
	case Softplus, ReLU:
		return 0, math.MaxFloat32
	case Binomial, Stepped:
		return 0, float32(u.Levels)
	default:
		return 0, 1
	}
}

// check returns the first column of v that the units cannot hold, and why.
func (u Units) check(v []float32) (int, error) {
	low, high := u.bounds()
	for j, x := range v {
		switch {
		case !(x < low || x > high):
		case math.IsInf(float64(x), 0):
			return j, errors.New("the value is infinite")
		case high == math.MaxFloat32:
			return j, fmt.Errorf("%v units cannot hold the negative value %v: use gaussian units", u.Kind, x)
		default:
			return j, fmt.Errorf("%v units hold values from 0 to %v, not %v: rescale the data or use gaussian units", u.Kind, high, x)
		}
	}
	if u.Kind != Softmax {
		return 0, nil
	}
	for j, n := 0, u.group(); j < len(v); j += n {
		sum, absent := 0.0, 0
		for _, x := range v[j : j+n] {
			if sum += float64(x); missing(x) {
				absent++
			}
		}
		if absent < n && !(math.Abs(sum-1) < 0.01) {
			return j, fmt.Errorf("a softmax group of %d must sum to 1 or be missing altogether, but sums to %.4g", n, sum)
		}
	}
	return 0, nil
}

// Layer is the units of a layer, in the order of their columns.
type Layer []Units

// Size returns the number of units.
func (l Layer) Size() int {
	n := 0
	for _, u := range l {
		n += u.Size
	}
	return n
}

// runs yields each run of units with its first column.
func (l Layer) runs(yield func(int, Units) bool) {
	at := 0
	for _, u := range l {
		if !yield(at, u) {
			return
		}
		at += u.Size
	}
}

func (l Layer) validate() error {
	if len(l) == 0 {
		return errors.New("it has no units")
	}
	for _, u := range l {
		if err := u.validate(); err != nil {
			return err
		}
	}
	return nil
}

// ValueError reports a value that its unit cannot hold.
type ValueError struct {
	Row, Column int // from 0
	Cause       error
}

func (e *ValueError) Error() string {
	return fmt.Sprintf("case %d, column %d: %v", e.Row+1, e.Column+1, e.Cause)
}

// Check reports data of the wrong width or, as a [*ValueError], the first value
// that the layer cannot hold. Any unit may be missing, or hold a mean.
func (l Layer) Check(data Matrix) error {
	if data.Cols != l.Size() {
		return fmt.Errorf("the data has %d columns, but the layer has %d units", data.Cols, l.Size())
	}
	for i := range data.Rows {
		for at, u := range l.runs {
			if j, err := u.check(data.Row(i)[at : at+u.Size]); err != nil {
				return &ValueError{Row: i, Column: at + j, Cause: err}
			}
		}
	}
	return nil
}

// Mean sets dst to the units' means, given their total inputs x, which dst may be.
func (l Layer) Mean(dst, x Matrix) {
	for at, u := range l.runs {
		u.mean(dst.Columns(at, at+u.Size), x.Columns(at, at+u.Size))
	}
}

// Sample draws the units' states into dst, given their total inputs x, which dst may be.
func (l Layer) Sample(dst, x Matrix, r Rand) {
	if len(l) == 1 {
		l[0].sample(dst, x, r)
		return
	}
	for at, u := range l.runs {
		u.sample(dst.Columns(at, at+u.Size), x.Columns(at, at+u.Size), r.Stream(uint64(at)))
	}
}

// LogPartition returns the log of the sum, over all the layer's states s, of
// exp(s·x + LogBase(s)). Its gradient is the mean. For Softplus and ReLU units,
// which are approximations with no such sum, it is the integral of the mean.
func (l Layer) LogPartition(x []float32) float64 {
	sum := 0.0
	for at, u := range l.runs {
		sum += u.logPartition(x[at : at+u.Size])
	}
	return sum
}

// LogBase returns the log of the weight that the state s has with no input:
// zero for binary and softmax units, the number of ways to reach a count, or
// the standard normal density. Missing units add nothing.
func (l Layer) LogBase(s []float32) float64 {
	sum := 0.0
	for at, u := range l.runs {
		if u.Kind == Binary || u.Kind == Softmax {
			continue
		}
		for _, v := range s[at : at+u.Size] {
			if !missing(v) {
				sum += u.logBase(float64(v))
			}
		}
	}
	return sum
}

// vector returns x as a matrix of one row.
func vector(x []float32) Matrix { return kernel.View(1, len(x), x) }
