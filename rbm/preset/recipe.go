package preset

import (
	"fmt"

	"example.com/mocap/rbm"
)

// Classifier is what a recipe does with the data's labels.
type Classifier string

const (
	// None ignores labels.
	None Classifier = ""
	// Top makes them visible units of the top machine, and needs them.
	Top Classifier = "top"
	// Regression fits logistic regression to the data and to each layer's
	// features, if there are labels.
	Regression Classifier = "regression"
)

// Recipe says how to learn from data.
type Recipe struct {
	Name string `json:"name"`
	// Stack's Labels are set from the data. So is the Size of a run of visible
	// units that has none: it takes the columns that the others leave.
	Stack      rbm.StackConfig `json:"stack"`
	Classifier Classifier      `json:"classifier,omitempty"`
	// Background measures each image down from its most common grey level.
	Background bool `json:"background,omitempty"`
	Whiten     bool `json:"whiten,omitempty"`
}

// Named returns the recipe called binary, dbn, relu or patches, fitted to d.
func Named(name string, d Data) (Recipe, error) {
	// updates is the length of a run that is meant for at least this many cases.
	updates := func(full, cases int) int { return max(full*min(d.Cases.Rows, cases)/cases, 500) }
	layer := func(kind rbm.Kind, size int, s rbm.Settings) rbm.StackLayer {
		return rbm.StackLayer{Hidden: rbm.Layer{{Kind: kind, Size: size}}, Settings: s}
	}
	r := Recipe{Name: name, Stack: rbm.StackConfig{Visible: rbm.Layer{{Kind: rbm.Binary}}}}
	switch name {
	case "binary":
		r.Stack.Layers = []rbm.StackLayer{layer(rbm.Binary, 500, rbm.Settings{
			Updates: updates(60_000, 50_000), Persistent: true, Centre: true, Binarise: true, Schedule: rbm.Linear, Rate: 0.002, Decay: 0.01,
		})}
	case "dbn":
		s := rbm.Settings{Updates: updates(12_000, 50_000), Centre: true, Rate: 0.003, Decay: 0.01}
		r.Classifier = Top
		r.Stack.Layers = []rbm.StackLayer{layer(rbm.Binary, 500, s), layer(rbm.Binary, 500, s), layer(rbm.Binary, 2000, s)}
	case "relu":
		s := rbm.Settings{Updates: updates(3000, 2000), Rate: 0.001, Centre: true, Decay: 0.1}
		r.Classifier, r.Stack.Visible[0].Kind = Regression, rbm.Gaussian
		r.Background = d.Width > 0 && d.pixels()
		r.Stack.Layers = []rbm.StackLayer{layer(rbm.ReLU, 1000, s), layer(rbm.ReLU, 1000, s)}
	case "patches":
		s := rbm.Settings{Updates: updates(8000, 100_000), Centre: true, Rate: 0.003}
		r.Whiten, r.Stack.Visible[0].Kind = true, rbm.Gaussian
		r.Stack.Layers = []rbm.StackLayer{layer(rbm.Binary, 800, s), layer(rbm.Binary, 200, s), layer(rbm.Binary, 400, s)}
		r.Stack.Layers[1].Lateral, r.Stack.Layers[2].Lateral = &rbm.Lateral{Steps: 10}, &rbm.Lateral{Steps: 10}
	default:
		return r, fmt.Errorf("there is no preset %q", name)
	}
	return r, nil
}

// Resize gives the recipe hidden layers of these sizes. The last keeps the
// units and settings of its top layer, and the others those at their own depth.
func (r *Recipe) Resize(sizes ...int) {
	old := r.Stack.Layers
	r.Stack.Layers = nil
	for depth, size := range sizes {
		l := old[min(depth, max(len(old)-2, 0))]
		if depth == len(sizes)-1 && (depth > 0 || r.Classifier == Top) {
			l = old[len(old)-1]
		}
		units := l.Hidden[0]
		units.Size = size
		l.Hidden = rbm.Layer{units}
		r.Stack.Layers = append(r.Stack.Layers, l)
	}
}
