package ratings

import (
	"errors"
	"io"
	"math"
	"slices"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/modelfile"
	"example.com/mocap/rbm"
)

// Kind is the kind of model file that holds a Model.
const Kind = "ratings"

// Model predicts ratings. It holds what it inferred about each user and item in
// training, so a rating under test can never reach its input.
type Model struct {
	about    description
	number   [2]map[string]int32
	machines [2]*machine
	signals  [2]kernel.Matrix // cases × hidden: gain·(h − ½) after one mean-field pass
	factors  factors          // the posterior mean
	curve    []modelfile.Point
}

// description is the model file's metadata.
type description struct {
	Settings Settings `json:"settings"`
	Scale    scale    `json:"scale"`
	Users    [][]byte `json:"users"` // bytes, as a name need not be UTF-8
	Items    [][]byte `json:"items"`
}

func newModel(about description) *Model {
	m := &Model{about: about}
	members := [2]int{len(about.Users), len(about.Items)}
	values := make([]float32, len(about.Scale.Levels))
	for k, level := range about.Scale.Levels {
		values[k] = about.Scale.standard(level)
	}
	for side, names := range [2][][]byte{about.Users, about.Items} {
		m.number[side] = make(map[string]int32, len(names))
		for i, name := range names {
			m.number[side][string(name)] = int32(i)
		}
		m.machines[side] = newMachine(side, values, members, about.Settings.Hidden)
		m.signals[side] = kernel.NewMatrix(members[side], about.Settings.Hidden)
	}
	m.factors = newFactors(members)
	return m
}

// Prediction is what a user is expected to think of an item.
type Prediction struct {
	RBM           float64 // the mean of the users' and the items' machines
	Factorisation float64
	Average       float64 // of the two machines and the factorisation: the best guess
	// Known is false if training saw no rating by the user, or none of the item.
	// The prediction then rests on the biases of the other, or on the mean rating.
	Known bool
}

// Predict returns the expected rating.
func (m *Model) Predict(user, item string) Prediction {
	at := [2]int32{unknown, unknown}
	for side, name := range [2]string{user, item} {
		if i, ok := m.number[side][name]; ok {
			at[side] = i
		}
	}
	p := Prediction{Factorisation: m.about.Scale.raw(m.factors.predict(at)), Known: !slices.Contains(at[:], unknown)}
	for side, machine := range m.machines {
		p.RBM += m.about.Scale.raw(machine.expect(m.signals[side], at)) / 2
	}
	p.Average = (2*p.RBM + p.Factorisation) / 3
	return p
}

// Score holds root mean squared errors, on the data's scale.
type Score struct {
	Ratings       int     `json:"ratings"`
	Unknown       int     `json:"unknown"` // ratings whose user or item is new; they are scored too
	RBM           float64 `json:"rmse"`
	Factorisation float64 `json:"rmse_factorisation"`
	Average       float64 `json:"rmse_average"`
	Mean          float64 `json:"rmse_mean"` // of always guessing the training mean
}

// Score compares predictions with at least one true rating.
func (m *Model) Score(truth []Rating) Score {
	s := Score{Ratings: len(truth)}
	sums := []*float64{&s.RBM, &s.Factorisation, &s.Average, &s.Mean}
	for _, r := range truth {
		p := m.Predict(r.User, r.Item)
		for i, guess := range []float64{p.RBM, p.Factorisation, p.Average, m.about.Scale.Mean} {
			*sums[i] += (guess - r.Value) * (guess - r.Value)
		}
		if !p.Known {
			s.Unknown++
		}
	}
	for _, sum := range sums {
		*sum = math.Sqrt(*sum / float64(len(truth)))
	}
	return s
}

// Features returns the users, and a row for each with the signal that its hidden
// units send down: their means less ½, scaled down as the user's ratings grow many.
func (m *Model) Features() (names []string, features rbm.Matrix) {
	for _, name := range m.about.Users {
		names = append(names, string(name))
	}
	features = m.signals[users]
	features.Data = slices.Clone(features.Data)
	return names, features
}

// Summary describes a model.
type Summary struct {
	Users    int       `json:"users"`
	Items    int       `json:"items"`
	Levels   []float64 `json:"levels"`
	Settings Settings  `json:"settings"`
}

// Summary describes m.
func (m *Model) Summary() Summary {
	return Summary{len(m.about.Users), len(m.about.Items), slices.Clone(m.about.Scale.Levels), m.about.Settings}
}

var sideNames = [2]string{"users.", "items."}

func tensor(name string, m kernel.Matrix) modelfile.Tensor {
	return modelfile.Tensor{Name: name, Shape: []int{m.Rows, m.Cols}, Data: m.Data}
}

func (m *machine) tensors() (ts modelfile.Tensors) {
	for _, p := range m.parameters() {
		ts = append(ts, tensor(sideNames[m.side]+p.name, p.array))
	}
	return ts
}

func (m *Model) tensors() (ts modelfile.Tensors) {
	for side, name := range sideNames {
		ts = append(append(ts, m.machines[side].tensors()...),
			tensor(name+"signal", m.signals[side]),
			tensor(name+"factors", m.factors[side]))
	}
	return ts
}

// Encode writes m as a .safetensors model file.
func (m *Model) Encode(w io.Writer) error {
	return modelfile.Write(w, Kind, m.about, m.tensors(), m.curve)
}

// Decode reads a model that Encode wrote.
func Decode(r io.Reader) (*Model, error) {
	f, err := modelfile.Decode(r)
	if err != nil {
		return nil, err
	}
	about, err := modelfile.Meta[description](f, Kind)
	if err != nil {
		return nil, err
	}
	if n := len(about.Scale.Levels); n < 2 || n > maxLevels || !(about.Scale.Deviation > 0) {
		return nil, errors.New("the model's scale of ratings is damaged")
	}
	for side, count := range [2]int{len(about.Users), len(about.Items)} {
		if _, err := f.Tensors.Get(sideNames[side]+"signal", count, about.Settings.Hidden); err != nil {
			return nil, err
		}
	}
	m := newModel(about)
	m.curve = f.Curve
	return m, f.Tensors.CopyTo(m.tensors())
}
