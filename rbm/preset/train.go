package preset

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/modelfile"
	"example.com/mocap/rbm"
)

// Limits, far above real use.
const (
	maxClasses = 10_000
	maxWeights = 1 << 28 // of one machine
)

// ErrNoLabels is the error when a recipe needs labels that the data lacks.
var ErrNoLabels = errors.New("this preset needs labels of at least two classes")

// Trainer follows a recipe a step at a time.
type Trainer struct {
	model         *Model
	raw           rbm.Matrix // the data as given
	cases, labels rbm.Matrix
	greedy        *rbm.StackTrainer
	upper         *rbm.StackTrainer // of the layers above shared weights, once those are learnt
}

// NewTrainer prepares d, and reports all that is wrong with it or with the recipe.
func NewTrainer(d Data, r Recipe) (*Trainer, error) {
	a, err := describe(d, r)
	if err != nil {
		return nil, err
	}
	t := &Trainer{model: &Model{about: a}, raw: d.Cases, labels: oneHot(d.Labels, a.Classes)}
	if t.cases, err = a.scaled(d); err != nil {
		return nil, err
	}
	if r.Whiten {
		if t.model.whitener, err = rbm.NewWhitener(t.cases, r.Faint); err != nil {
			return nil, err
		}
		t.cases = t.model.whitener.Whiten(t.cases)
	}
	lower, upper := a.Recipe.stacks()
	if t.greedy, err = rbm.NewStackTrainer(lower, t.cases, t.labels); err != nil {
		return nil, err
	}
	if len(upper.Layers) > 0 { // its faults must not wait for its turn
		if _, err := rbm.NewStackTrainer(upper, rbm.NewMatrix(1, upper.Visible.Size()), rbm.Matrix{}); err != nil {
			return nil, fmt.Errorf("above the shared weights: %w", err)
		}
	}
	return t, nil
}

// beginUpper starts on the layers above the finished shared weights.
func (t *Trainer) beginUpper() (err error) {
	_, upper := t.model.about.Recipe.stacks()
	t.model.stack = t.greedy.Stack()
	t.upper, err = rbm.NewStackTrainer(upper, t.model.pool(t.raw), rbm.Matrix{})
	return err
}

// zeroed returns cases, or a copy with zero for each missing value.
func zeroed(cases rbm.Matrix) rbm.Matrix {
	if complete(cases) {
		return cases
	}
	filled := rbm.NewMatrix(cases.Rows, cases.Cols)
	overlay(filled, cases)
	return filled
}

// overlay copies the values that are present in src to dst.
func overlay(dst, src rbm.Matrix) {
	for i := range src.Rows {
		for j, v := range src.Row(i) {
			if !math.IsNaN(float64(v)) {
				dst.Row(i)[j] = v
			}
		}
	}
}

// describe completes the recipe from the data.
func describe(d Data, r Recipe) (about, error) {
	a := about{Recipe: r, Cases: d.Cases.Rows, Width: d.Width, Height: d.Height, Columns: d.Columns}
	if err := a.checkShared(); err != nil {
		return a, err
	}
	stack, below := &a.Recipe.Stack, d.Cases.Cols
	if r.Shared != nil {
		below = r.Shared.Side * r.Shared.Side
	}
	stack.Visible = slices.Clone(stack.Visible)
	if rest := slices.IndexFunc(stack.Visible, func(u rbm.Units) bool { return u.Size == 0 }); rest >= 0 {
		stack.Visible[rest].Size = max(below-stack.Visible.Size(), 1)
	}
	if stack.Visible.Size() != below {
		return a, fmt.Errorf("the data has %d columns, but there are %d visible units", below, stack.Visible.Size())
	}
	for i, l := range stack.Layers {
		if size := l.Hidden.Size(); float64(below)*float64(size) > maxWeights || l.Lateral != nil && below*below > maxWeights {
			return a, fmt.Errorf("a machine of %d by %d units has over %d weights; use fewer units", below, size, maxWeights)
		}
		below = r.features(i + 1)
	}
	a.Levels = allBinary(stack.Visible) && !r.Background && !r.Log && r.Shared == nil && d.pixels()

	if r.Classifier != None {
		a.Classes = classes(d.Labels)
	}
	switch stack.Labels = 0; {
	case len(a.Classes) > maxClasses:
		return a, fmt.Errorf("the labels have %d different values, and the limit is %d; name the column of classes", len(a.Classes), maxClasses)
	case r.Classifier == Top && len(a.Classes) < 2:
		return a, ErrNoLabels
	case r.Classifier == Top:
		stack.Labels = len(a.Classes)
	case len(a.Classes) < 2:
		a.Recipe.Classifier, a.Classes = None, nil
	}
	return a, nil
}

// className is a label as the model file can hold it, which is in UTF-8.
func className(label string) string {
	if valid := strings.ToValidUTF8(label, ""); valid != label {
		return strings.Trim(fmt.Sprintf("%q", label), `"`)
	}
	return label
}

// classes returns the different labels, shorter first so that 9 comes before 10.
func classes(labels []string) []string {
	var names []string
	for _, label := range slices.Compact(slices.Sorted(slices.Values(labels))) {
		if label != "" {
			names = append(names, className(label))
		}
	}
	if !slices.ContainsFunc(names, func(name string) bool { return strings.Trim(name, "0123456789") != "" }) {
		slices.SortStableFunc(names, func(a, b string) int { return len(a) - len(b) })
	}
	return names
}

// oneHot returns a row for each label, which is missing if it is not one of the classes.
func oneHot(labels, classes []string) rbm.Matrix {
	rows := rbm.NewMatrix(len(labels), len(classes))
	for i, label := range labels {
		if class := slices.Index(classes, className(label)); class >= 0 {
			rows.Row(i)[class] = 1
			continue
		}
		for class := range classes {
			rows.Row(i)[class] = float32(math.NaN())
		}
	}
	return rows
}

// Progress returns the updates made and the updates in all.
func (t *Trainer) Progress() (done, total int) {
	done, total = t.greedy.Progress()
	_, upper := t.model.about.Recipe.stacks()
	for _, l := range upper.Layers {
		total += l.Settings.Total(t.raw.Rows)
	}
	if t.upper != nil {
		above, _ := t.upper.Progress()
		done += above
	}
	return done, total
}

// Step makes a few updates. Its error wraps [rbm.ErrDiverged].
func (t *Trainer) Step() error {
	const updates, points = 20, 100 // in a step, and about how many on a layer's curve
	current, below := t.greedy, 0
	_, upper := t.model.about.Recipe.stacks()
	if done, total := current.Progress(); done == total && len(upper.Layers) > 0 {
		if t.upper == nil {
			if err := t.beginUpper(); err != nil {
				return err
			}
		}
		current, below = t.upper, 1
	}
	if err := current.Run(updates); err != nil {
		return err
	}
	depth, layer := current.Current()
	if every := updates * (1 + layer.Total()/(updates*points)); layer.Step()%every == 0 || layer.Step() == layer.Total() {
		t.model.curve = append(t.model.curve, modelfile.Point{Layer: below + depth, Step: layer.Step(), Error: layer.ReconstructionError()})
	}
	return nil
}

// Finish takes any steps that are left, fits the classifiers and returns the model.
func (t *Trainer) Finish() (*Model, error) {
	for done, total := t.Progress(); done < total; done, _ = t.Progress() {
		if err := t.Step(); err != nil {
			return nil, err
		}
	}
	m := t.model
	if t.upper != nil {
		m.upper = t.upper.Stack()
	}
	if m.stack = t.greedy.Stack(); m.about.Recipe.Classifier == Regression {
		m.regressions = make([]regression, len(m.about.Recipe.Stack.Layers)+1)
		kernel.Parallel(len(m.regressions), func(depth int) {
			m.regressions[depth] = fitRegression(m.features(t.raw, t.cases, depth), t.labels)
		})
	}
	return m, nil
}

const checkpointKind = "rbm checkpoint"

// Checkpoint writes the state of training.
func (t *Trainer) Checkpoint(w io.Writer) error {
	state := t.greedy.State()
	if t.upper != nil {
		state = append(state, t.upper.State().Prefixed(upperPrefix)...)
	}
	return (&modelfile.File{Kind: checkpointKind, Curve: t.model.curve, Tensors: state}).Encode(w)
}

// Restore goes on from a checkpoint of a trainer with the same data and recipe,
// and reaches the very model that it would have.
func (t *Trainer) Restore(r io.Reader) error {
	f, err := modelfile.Decode(r)
	if err != nil {
		return err
	}
	t.model.curve, t.upper = f.Curve, nil
	upper := f.Tensors.Under(upperPrefix)
	if err := t.greedy.Restore(f.Tensors); err != nil || len(upper) == 0 {
		return err
	}
	if err := t.beginUpper(); err != nil {
		return err
	}
	return t.upper.Restore(upper)
}
