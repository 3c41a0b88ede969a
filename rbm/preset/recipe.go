package preset

import (
	"fmt"
	"slices"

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
	// Shared, if set, makes the visible units of Stack those of a patch.
	Shared *Shared `json:"shared,omitempty"`
	// Background measures each image down from its most common grey level, and
	// scales the result to a root mean square of 1.
	Background bool `json:"background,omitempty"`
	// Log takes the logarithm of grey levels, so that contrast counts alike in light and shade.
	Log    bool `json:"log,omitempty"`
	Whiten bool `json:"whiten,omitempty"`
	// Faint is the share of directions that whitening treats as mostly noise.
	Faint float64 `json:"faint,omitempty"`
}

// Named returns the recipe called binary, dbn, relu or patches, fitted to d.
func Named(name string, d Data) (Recipe, error) {
	recipe, ok := map[string]func(Data) Recipe{"binary": binary, "dbn": dbn, "relu": relu, "patches": patches}[name]
	if !ok {
		return Recipe{}, fmt.Errorf("there is no preset %q", name)
	}
	r := recipe(d)
	r.Name = name
	return r, nil
}

// updates is the length of a run, if full is that for this many cases or more.
func (d Data) updates(full, cases int) int {
	return max(int(int64(full)*int64(min(d.Cases.Rows, cases))/int64(cases)), 1000)
}

func layer(kind rbm.Kind, size int, s rbm.Settings) rbm.StackLayer {
	return rbm.StackLayer{Hidden: rbm.Layer{{Kind: kind, Size: size}}, Settings: s}
}

func stack(visible rbm.Units, layers ...rbm.StackLayer) rbm.StackConfig {
	return rbm.StackConfig{Visible: rbm.Layer{visible}, Layers: layers}
}

// density returns settings for a machine that is to be sampled or measured.
// Large steps keep persistent chains moving, and momentum would make the weights
// overshoot them. Few cases make modes too far apart for any chain to cross, and
// a chain that is stuck drives their weights wrong, so it then starts from the data.
func density(d Data, updates int, rate float32) rbm.Settings {
	const few = 5000
	s := rbm.Settings{Updates: updates, Persistent: true, Centre: true, Binarise: true, Schedule: rbm.Linear, Rate: rate, Momentum: -1}
	if d.Cases.Rows < few {
		s.Persistent, s.SampleVisible, s.Steps = false, true, []int{1, 5, 15}
	}
	return s
}

// binary follows the plain gradient. Adam would give a pixel that is never on
// weights as large as any, and those make a deep mode far from the data.
func binary(d Data) Recipe {
	s := density(d, d.updates(60_000, 50_000), 0.3)
	if s.Optimiser, s.Decay = rbm.Momentum, 5e-5; s.Persistent {
		s.Steps = []int{1, 1, 2, 8} // as the rate falls, longer chains must do the mixing
	}
	return Recipe{Stack: stack(rbm.Units{}, layer(rbm.Binary, 500, s))}
}

func dbn(d Data) Recipe {
	s := rbm.Settings{Updates: d.updates(4000, 50_000), Centre: true, Rate: 0.005, Decay: 0.03, Sparsity: 0.1, SparsityCost: 0.3}
	top := density(d, d.updates(12_000, 50_000), 0.007)
	top.Discriminative, top.Decay = 30, 0.01
	return Recipe{Classifier: Top, Stack: stack(rbm.Units{}, layer(rbm.Binary, 500, s), layer(rbm.Binary, 500, s), layer(rbm.Binary, 1000, top))}
}

// relu shares its first layer's weights over images that have room for it. Local
// features carry over to new objects of a class better than those of whole images.
func relu(d Data) Recipe {
	const leastSide = 16
	if min(d.Width, d.Height) < leastSide || !complete(d.Cases) {
		return PlainReLU(d)
	}
	local := rbm.Settings{Updates: 1000, Rate: 0.01, Centre: true, Decay: 1}
	whole := rbm.Settings{Updates: d.updates(2000, 2000), Rate: 0.001, Centre: true, Decay: 0.1}
	return Recipe{Classifier: Regression, Shared: &Shared{Side: 6, Regions: 3}, Whiten: true, Faint: 0.1,
		Stack: stack(rbm.Units{Kind: rbm.Gaussian, Deviation: 0.15}, layer(rbm.ReLU, 200, local), layer(rbm.ReLU, 1000, whole))}
}

// PlainReLU returns the relu recipe as the lecture has it, with no shared
// weights. [Named] gives it for tables, small images and images with gaps.
func PlainReLU(d Data) Recipe {
	s := rbm.Settings{Updates: d.updates(3000, 2000), Rate: 0.001, Centre: true, Decay: 0.1}
	r := Recipe{Name: "relu", Classifier: Regression, Stack: stack(rbm.Units{Kind: rbm.Gaussian}, layer(rbm.ReLU, 1000, s), layer(rbm.ReLU, 1000, s))}
	if r.Background = d.Width > 0 && d.pixels(); r.Background {
		r.Stack.Visible[0].Deviation = 1 // each pixel's own would raise the noise of the blank margin
	}
	return r
}

func patches(d Data) Recipe {
	edges := rbm.Settings{Updates: d.updates(12_000, 100_000), Centre: true, Schedule: rbm.Linear, Rate: 0.02, Momentum: -1, Decay: 0.01, Sparsity: 0.03}
	middle, top := density(d, d.updates(5000, 100_000), 0.01), density(d, d.updates(3000, 100_000), 0.005)
	middle.LateralRate, top.LateralRate = 1, 1
	r := Recipe{Log: d.Width > 0 && d.pixels(), Whiten: true, Faint: 0.8, Stack: stack(rbm.Units{Kind: rbm.Gaussian, Deviation: 0.42},
		layer(rbm.Binary, 400, edges), layer(rbm.Binary, 50, middle), layer(rbm.Binary, 100, top))}
	r.Stack.Layers[1].Lateral, r.Stack.Layers[2].Lateral = &rbm.Lateral{Sequential: true}, &rbm.Lateral{Sequential: true}
	return r
}

// SuitUnits moves any layer that follows the plain gradient to Adam, unless its
// units are all binary and unconnected: other machines diverge at the same rate.
// Call it after changing the units of a named recipe.
func (r *Recipe) SuitUnits() {
	below := r.Stack.Visible
	for i := range r.Stack.Layers {
		l := &r.Stack.Layers[i]
		if s := &l.Settings; s.Optimiser == rbm.Momentum && (!allBinary(below) || !allBinary(l.Hidden) || l.Lateral != nil) {
			s.Optimiser, s.Rate, s.Decay = rbm.Adam, 0.005, 0.002
		}
		below = l.Hidden
	}
}

func allBinary(l rbm.Layer) bool {
	return !slices.ContainsFunc(l, func(u rbm.Units) bool { return u.Kind != rbm.Binary })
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
