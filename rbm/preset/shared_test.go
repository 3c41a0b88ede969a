package preset

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm"
)

// strokes returns noisy 19×16 images of a short stroke, lying or standing, at any place.
func strokes(count int, seed uint64) Data {
	const width, height, length = 19, 16, 6
	random := rand.New(rand.NewPCG(seed, 1))
	d := Data{Cases: rbm.NewMatrix(count, width*height), Width: width, Height: height}
	for i := range count {
		d.Labels = append(d.Labels, []string{"lying", "standing"}[i%2])
		image, at := d.Cases.Row(i), random.IntN(height-length)*width+random.IntN(width-length)
		for j := range image {
			image[j] = float32(200 + random.IntN(3))
		}
		for j := range length {
			image[at+j*[]int{1, width}[i%2]] = 50
		}
	}
	return d
}

func smallShared(d Data, sizes ...int) Recipe {
	r := must(Named("relu", d))
	r.Resize(sizes...)
	for i := range r.Stack.Layers {
		s := &r.Stack.Layers[i].Settings
		s.Updates, s.Batch, s.Rate = 100, 20, 0.01
	}
	return r
}

func TestSharedWeightsLearnResumeAndReload(t *testing.T) {
	train, test := strokes(60, 1), strokes(60, 2)
	recipe := smallShared(train, 12, 40, 30)
	first := must(NewTrainer(train, recipe))
	checkpoints := map[int]*bytes.Buffer{40: {}, 100: {}, 140: {}, 240: {}} // in each layer, and between two
	for done, total := first.Progress(); done < total; done, _ = first.Progress() {
		if saved := checkpoints[done]; saved != nil {
			must(0, first.Checkpoint(saved))
		}
		must(0, first.Step())
	}
	m := must(first.Finish())
	for done, saved := range checkpoints {
		second := must(NewTrainer(train, recipe))
		must(0, second.Restore(saved))
		if at, total := second.Progress(); at != done || total != 300 || !bytes.Equal(encoded(must(second.Finish())), encoded(m)) {
			t.Errorf("the run resumed from update %d is at %d of %d, or its model differs", done, at, total)
		}
	}
	score := must(m.Score(t.Context(), test, rbm.Annealing{}))
	if e := score.ByLayer; score.Cases != 60 || len(e) != 4 || e[0] < 0.2 || slices.Max(e[1:]) > e[0]/2 {
		t.Errorf("%d cases have the errors %v", score.Cases, e)
	}
	loaded := must(Decode(bytes.NewReader(encoded(m))))
	if !reflect.DeepEqual(must(loaded.Score(t.Context(), test, rbm.Annealing{})), score) {
		t.Error("the saved model scores otherwise")
	}
	weights := m.stack.Machines[0].Weights
	kernel.Scale(weights, 5, weights) // a free chain would now overflow
	patch := must(m.Sample(t.Context(), rbm.Sampling{Count: 1, Steps: 200})).Row(0)
	if len(patch) != 36 || !(math.Abs(kernel.Dot(patch, patch)-36) < 0.01) {
		t.Errorf("the sample is %v", patch)
	}
}

func TestPoolingIsTheSumOverEveryPatch(t *testing.T) {
	d := strokes(16, 1)
	d.Cases, d.Height, d.Labels = rbm.View(2, 19*128, d.Cases.Data), 128, nil // too tall for one pass
	m := must(must(NewTrainer(d, smallShared(d, 5))).Finish())
	across, down := shares(14, 3), shares(123, 3)
	want, patch := rbm.NewMatrix(9, 5), rbm.NewMatrix(1, 36)
	for at := range 14 * 123 {
		m.about.Recipe.Shared.cut(patch.Data, m.about.standardImage(d.Cases.Row(0)), at%14, at/14)
		for unit, h := range m.stack.Features(m.whiten(patch), 1).Data {
			for region := range 9 {
				want.Row(region)[unit] += h * across.Row(at % 14)[region%3] * down.Row(at / 14)[region/3]
			}
		}
	}
	kernel.Scale(want, float32(math.Sqrt(45/kernel.Dot(want.Data, want.Data))), want)
	for j, v := range d.Cases.Row(0) {
		d.Cases.Row(1)[j] = v/1000 - 7 // brightness and contrast do not count
	}
	got := must(m.Features(d, 1))
	for i := range got.Rows {
		if miss := kernel.SquaredDistance(got.Row(i), want.Data); !(miss < 1e-5) {
			t.Errorf("image %d is %v from the sum", i, miss)
		}
	}
	if clear(d.Cases.Data); !complete(must(m.Features(d, 1))) {
		t.Error("a blank image has no features")
	}
	if got, want := shares(4, 2).Data, []float32{1, 0, 0.75, 0.25, 0.25, 0.75, 0, 1}; !slices.Equal(got, want) {
		t.Errorf("the shares are %v, want %v", got, want)
	}
}

func TestOnlyWholeImagesWithRoomShareWeights(t *testing.T) {
	d, gaps := strokes(4, 1), strokes(4, 1)
	gaps.Cases.Data[5] = float32(math.NaN())
	for name, plain := range map[string]Data{"a table": {Cases: d.Cases}, "small images": bars(4, 1), "images with gaps": gaps} {
		if must(Named("relu", plain)).Shared != nil {
			t.Errorf("weights are shared over %s", name)
		}
	}
	if _, err := must(must(NewTrainer(d, smallShared(d, 2))).Finish()).Classify(gaps); err == nil {
		t.Error("an image with a gap was classified")
	}
	for want, spoil := range map[string]func(*Recipe){
		"from 2 to 16":             func(r *Recipe) { r.Shared.Side = 17 },
		"regions":                  func(r *Recipe) { r.Shared.Regions = 0 },
		"labels at the top":        func(r *Recipe) { r.Classifier = Top },
		"above the shared weights": func(r *Recipe) { r.Stack.Layers[1].Settings.Rate = -1 },
	} {
		r := smallShared(d, 2, 2)
		spoil(&r)
		if _, err := NewTrainer(d, r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
