package preset

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/mocap/internal/modelfile"
	"example.com/mocap/rbm"
)

// Kind is the kind of model file that holds a Model.
const Kind = "rbm"

// Model is a trained stack of one or more machines, with the preparation of its data.
type Model struct {
	about       about
	stack       *rbm.Stack
	upper       *rbm.Stack    // on the pooled features of shared weights, or nil
	whitener    *rbm.Whitener // or nil
	regressions []regression  // on the data and then on each layer, or nil
	curve       []modelfile.Point
}

// about is the model file's metadata.
type about struct {
	Recipe  Recipe   `json:"recipe"`
	Cases   int      `json:"cases"`
	Width   int      `json:"width,omitempty"`
	Height  int      `json:"height,omitempty"`
	Columns []string `json:"columns,omitempty"`
	Classes []string `json:"classes,omitempty"`
	// Levels says that grey levels up to 255 become probabilities.
	Levels bool `json:"levels,omitempty"`
}

// Recipe returns how the model was trained, with every size filled in. Do not change it.
func (m *Model) Recipe() Recipe { return m.about.Recipe }

// Stack returns the machines. They take data after its preparation. With
// [Shared] weights it holds only the machine of patches.
func (m *Model) Stack() *rbm.Stack { return m.stack }

// Classes returns the labels that the model knows, in the order of its units.
func (m *Model) Classes() []string { return slices.Clone(m.about.Classes) }

// Columns returns the names of the data's columns, or nil.
func (m *Model) Columns() []string { return slices.Clone(m.about.Columns) }

// ImageSize returns the size of the images that it learnt from, or zeros.
func (m *Model) ImageSize() (width, height int) { return m.about.Width, m.about.Height }

func regressionName(depth int) string { return fmt.Sprintf("regression%d", depth) }

// Encode writes m as a .safetensors model file.
func (m *Model) Encode(w io.Writer) error {
	tensors := m.stack.Tensors()
	if m.upper != nil {
		tensors = append(tensors, m.upper.Tensors().Prefixed(upperPrefix)...)
	}
	add := func(name string, x rbm.Matrix) {
		tensors = append(tensors, rbm.Tensor{Name: name, Shape: []int{x.Rows, x.Cols}, Data: x.Data})
	}
	if z := m.whitener; z != nil {
		add("whitener.mean", rbm.View(1, len(z.Mean), z.Mean))
		add("whitener.forward", z.Forward)
		add("whitener.backward", z.Backward)
	}
	for depth, r := range m.regressions {
		add(regressionName(depth), r.weights)
	}
	return modelfile.Write(w, Kind, m.about, tensors, m.curve)
}

// Decode reads a model that Encode wrote.
func Decode(r io.Reader) (*Model, error) {
	f, err := modelfile.Decode(r)
	if err != nil {
		return nil, err
	}
	m := &Model{curve: f.Curve}
	if m.about, err = modelfile.Meta[about](f, Kind); err != nil {
		return nil, err
	}
	if err := m.about.checkShared(); err != nil {
		return nil, err
	}
	config, upper := m.about.Recipe.stacks()
	if m.stack, err = rbm.LoadStack(config, f.Tensors); err != nil {
		return nil, err
	}
	if len(upper.Layers) > 0 {
		if m.upper, err = rbm.LoadStack(upper, f.Tensors.Under(upperPrefix)); err != nil {
			return nil, err
		}
	}
	n := config.Visible.Size()
	if !m.about.fits() {
		return nil, errors.New("the model's description does not fit its machines")
	}
	get := func(name string, rows, cols int) rbm.Matrix {
		data, missing := f.Tensors.Get(name, rows, cols)
		if missing != nil {
			err = missing
			return rbm.Matrix{}
		}
		return rbm.View(rows, cols, data)
	}
	if m.about.Recipe.Whiten {
		m.whitener = &rbm.Whitener{Mean: get("whitener.mean", 1, n).Data, Forward: get("whitener.forward", n, n), Backward: get("whitener.backward", n, n)}
	}
	if m.about.Recipe.Classifier == Regression {
		m.regressions = []regression{{get(regressionName(0), m.about.columns()+1, len(m.about.Classes))}}
		for i := range m.about.Recipe.Stack.Layers {
			m.regressions = append(m.regressions, regression{get(regressionName(i+1), m.about.Recipe.features(i+1)+1, len(m.about.Classes))})
		}
	}
	return m, err
}

// columns returns the number of values in a case.
func (a about) columns() int {
	if a.Recipe.Shared != nil {
		return a.Width * a.Height
	}
	return a.Recipe.Stack.Visible.Size()
}

func (a about) fits() bool {
	if s := a.Recipe.Shared; s != nil && s.Side*s.Side != a.Recipe.Stack.Visible.Size() {
		return false
	}
	columns, labels := a.columns(), 0
	if a.Recipe.Classifier == Top {
		labels = len(a.Classes)
	}
	return a.Recipe.Stack.Labels == labels && (a.Recipe.Classifier == None) == (len(a.Classes) == 0) &&
		(a.Width == 0 || a.Width > 0 && a.Width*a.Height == columns) && (a.Columns == nil || len(a.Columns) == columns)
}
