package preset

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"example.com/mocap/rbm"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// bars returns noisy 4×4 images of a dark row or a dark column, labelled so.
// No linear classifier of their pixels tells the two apart.
func bars(count int, seed uint64) Data {
	random := rand.New(rand.NewPCG(seed, 1))
	d := Data{Cases: rbm.NewMatrix(count, 16), Width: 4, Height: 4}
	for i := range count {
		at := random.IntN(4)
		d.Labels = append(d.Labels, []string{"row", "column"}[i%2])
		for j := range 16 {
			if d.Cases.Row(i)[j] = float32(250 + random.IntN(6)); [2]int{j / 4, j % 4}[i%2] == at {
				d.Cases.Row(i)[j] = float32(random.IntN(6))
			}
		}
	}
	return d
}

// small returns a named recipe with these layers and a short run.
func small(name string, d Data, sizes ...int) Recipe {
	r := must(Named(name, d))
	r.Resize(sizes...)
	for i := range r.Stack.Layers {
		s := &r.Stack.Layers[i].Settings
		s.Updates, s.Batch, s.Rate = 600, 20, 10*s.Rate
	}
	return r
}

func encoded(m *Model) []byte {
	var buf bytes.Buffer
	must(0, m.Encode(&buf))
	return buf.Bytes()
}

func TestEachPresetLearnsResumesAndReloads(t *testing.T) {
	train, test := bars(200, 1), bars(100, 2)
	for _, c := range []struct {
		recipe Recipe
		good   func(Score) bool
	}{
		// Independent pixels give −9.0.
		{small("binary", train, 12), func(s Score) bool { return s.Method == "exact" && s.Binarised && s.Value > -6 }},
		{small("dbn", train, 24, 24), func(s Score) bool { return s.Rate == 0 }},
		{small("relu", train, 64, 24), func(s Score) bool { return s.ByLayer[0] > 0.2 && s.ByLayer[1] == 0 && s.Rate == 0 }},
		{small("patches", train, 16, 8), func(s Score) bool { return s.Distance < 1 && s.Reconstruction < 0.8 }},
	} {
		first := must(NewTrainer(train, c.recipe))
		var checkpoint bytes.Buffer
		for done, total := first.Progress(); done < total*2/3; done, _ = first.Progress() {
			must(0, first.Step())
		}
		must(0, first.Checkpoint(&checkpoint))
		m, second := must(first.Finish()), must(NewTrainer(train, c.recipe))
		must(0, second.Restore(&checkpoint))
		if !bytes.Equal(encoded(must(second.Finish())), encoded(m)) {
			t.Errorf("%s: the resumed model differs", c.recipe.Name)
		}
		score := must(m.Score(t.Context(), test, rbm.Annealing{}))
		if !c.good(score) {
			t.Errorf("%s: %+v %+v %+v %+v", c.recipe.Name, score, score.Likelihood, score.Errors, score.Realism)
		}
		loaded := must(Decode(bytes.NewReader(encoded(m))))
		if !reflect.DeepEqual(must(loaded.Score(t.Context(), test, rbm.Annealing{})), score) {
			t.Errorf("%s: the saved model scores otherwise", c.recipe.Name)
		}
	}
}

func TestDefaultsSuitSmallDataAndOtherUnits(t *testing.T) {
	// Chains cannot cross between these two cases, which each have probability ½.
	two := Data{Cases: rbm.View(2, 6, []float32{1, 1, 1, 0, 0, 0, 0, 0, 0, 1, 1, 1})}
	r := must(Named("binary", two))
	r.Resize(16)
	if s := must(must(must(NewTrainer(two, r)).Finish()).Score(t.Context(), two, rbm.Annealing{})); s.Value < -0.8 {
		t.Errorf("the log-likelihood is %v, and the best is −0.69", s.Value)
	}
	d := bars(100, 1)
	r.Stack.Visible[0].Kind, r.Stack.Layers[0].Hidden[0].Kind = rbm.Gaussian, rbm.ReLU
	r.SuitUnits()
	if _, err := must(NewTrainer(d, r)).Finish(); err != nil {
		t.Error(err)
	}
}

func TestRegressionReachesItsOptimum(t *testing.T) {
	// By symmetry the weights are ±w/2 for inputs ±1, where w = 8·σ(−w).
	x, labels := rbm.View(4, 1, []float32{90, 90, 110, 110}), oneHot([]string{"a", "a", "b", "b"}, []string{"a", "b"})
	p := float64(fitRegression(x, labels).probabilities(x).Row(3)[1])
	if w := math.Log(p / (1 - p)); math.Abs(w-8*(1-p)) > 0.01 {
		t.Errorf("p = %v is not stationary", p)
	}
}

func TestDataThatDoesNotFitIsRefused(t *testing.T) {
	table := Data{Cases: rbm.View(2, 2, []float32{0, 1, 1, 0}), Columns: []string{"a", "b"}}
	if _, err := NewTrainer(table, must(Named("dbn", table))); !errors.Is(err, ErrNoLabels) {
		t.Error(err)
	}
	m := must(must(NewTrainer(table, small("binary", table, 2))).Finish())
	swapped := Data{Cases: rbm.View(2, 3, []float32{1, 7, 0, 0, 7, 1}), Columns: []string{"B", "extra", "a"}}
	if !reflect.DeepEqual(must(m.Features(swapped, 1)), must(m.Features(table, 1))) {
		t.Error("columns are not matched by name")
	}
	for want, d := range map[string]Data{
		"case 1, column 2":  {Cases: rbm.View(1, 2, []float32{0, 3})},
		"has 3 values":      {Cases: rbm.NewMatrix(1, 3)},
		`column called "b"`: {Cases: rbm.NewMatrix(1, 2), Columns: []string{"a", "c"}},
	} {
		if _, err := m.Features(d, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func Example() {
	data := bars(200, 1) // images of a row or a column, with those labels
	recipe, err := Named("relu", data)
	if err != nil {
		panic(err)
	}
	recipe.Resize(32)
	trainer, err := NewTrainer(data, recipe)
	if err != nil {
		panic(err)
	}
	model, err := trainer.Finish()
	if err != nil {
		panic(err)
	}
	p, err := model.Classify(bars(2, 2))
	if err != nil {
		panic(err)
	}
	fmt.Println(model.Likeliest(p.Row(0)), model.Likeliest(p.Row(1)))
	// Output: row column
}
