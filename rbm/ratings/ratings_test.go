package ratings

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/mocap/internal/kernel"
)

// tastes returns ratings by users who like either the odd items or the even.
func tastes(count int, scale float64) []Rating {
	random := rand.New(rand.NewPCG(1, 2))
	var all []Rating
	for _, pair := range random.Perm(count * 2)[:count] {
		user, item := pair/40, pair%40
		stars := 2 + 2*((user+item)%2) + random.IntN(2)
		all = append(all, Rating{fmt.Sprint("u", user), fmt.Sprint("i", item), scale * float64(stars)})
	}
	return all
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func encoded(m *Model) []byte {
	var buf bytes.Buffer
	must(0, m.Encode(&buf))
	return buf.Bytes()
}

func TestLearnsTastesOnAnyScale(t *testing.T) {
	for _, scale := range []float64{1, 1000} {
		all := tastes(1600, scale)
		m := must(must(NewTrainer(all[200:], Settings{Hidden: 16, Epochs: 60})).Finish())
		// The noise alone gives 0.5, and biases alone 1.12.
		if s := m.Score(all[:200]); max(s.RBM, s.Factorisation, s.Average) > 0.65*scale || s.Mean < scale {
			t.Errorf("scale %v: %+v", scale, s)
		}
		if p := m.Predict("nobody", "nothing"); p.Known || math.Abs(p.Average-3.5*scale) > 0.2*scale {
			t.Errorf("a stranger gets %+v", p)
		}
	}
}

func TestResumingOrderAndSavingChangeNothing(t *testing.T) {
	all, s := tastes(300, 1), Settings{Hidden: 4, Epochs: 8}
	whole := must(must(NewTrainer(all, s)).Finish())

	first := must(NewTrainer(all, s))
	for range 3 {
		must(0, first.Step())
	}
	var checkpoint bytes.Buffer
	must(0, first.Checkpoint(&checkpoint))
	slices.Reverse(all)
	second := must(NewTrainer(append([]Rating{{all[0].User, all[0].Item, 99}}, all...), s))
	must(0, second.Restore(&checkpoint))
	if !bytes.Equal(encoded(must(second.Finish())), encoded(whole)) {
		t.Error("the resumed model differs")
	}
	if got := must(Decode(bytes.NewReader(encoded(whole)))).Score(all); got != whole.Score(all) {
		t.Errorf("the saved model scores %+v", got)
	}
}

// The two conditionals must belong to one energy: that in machine's comment.
func TestConditionalsShareOneEnergy(t *testing.T) {
	m := newMachine(users, []float32{-1, 0.25, 2}, [2]int{1, 2}, 2)
	for i, p := range m.parameters() {
		kernel.Gaussian(p.array, p.array, 0.7, kernel.NewRand(uint64(i)))
	}
	v, logOdds := newVisible(m), [2]float64{}
	v.load([]entry{{at: [2]int32{0, 0}}, {at: [2]int32{0, 1}}})
	var inputs [2][2]float32
	for on := range 2 {
		v.state[1] = m.values[2*on]
		v.up(inputs[on][:])
		v.down([]float32{float32(on), 1}, kernel.NewRand(1))
		v.state[0] = 0
		logOdds[on] = math.Log(float64(v.p.Row(1)[2] / v.p.Row(1)[0]))
	}
	if up, down := float64(inputs[1][0]-inputs[0][0]), logOdds[1]-logOdds[0]; math.Abs(up-down) > 1e-4 || up == 0 {
		t.Errorf("a rating moves the hidden unit by %v, which moves it by %v", up, down)
	}
}

func TestScales(t *testing.T) {
	if _, err := NewTrainer([]Rating{{"a", "x", 1}, {"b", "x", 1}}, Settings{}); err == nil {
		t.Error("learnt from one value")
	}
	var fine []float64
	for i := range 111 {
		fine = append(fine, float64(i))
	}
	if s := must(newScale(fine)); len(s.Levels) != maxLevels || s.nearest(14) != 1 || s.nearest(16) != 2 {
		t.Errorf("%+v", s)
	}
}

func Example() {
	var given []Rating
	for user := range 40 { // half like comedies, and half westerns
		for film := range 10 {
			genre := []string{"comedy", "western"}[film%2]
			given = append(given, Rating{fmt.Sprint("user", user), fmt.Sprint(genre, film), float64(5 - 4*((user+film)%2))})
		}
	}
	t, err := NewTrainer(given[2:], Settings{Hidden: 8})
	if err != nil {
		panic(err)
	}
	m, err := t.Finish()
	if err != nil {
		panic(err)
	}
	fmt.Println(m.Predict("user0", "comedy0").Average > 4, m.Predict("user0", "western1").Average < 2)
	// Output: true true
}

// BenchmarkTrain shows that time follows the number of ratings.
func BenchmarkTrain(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		all := tastes(count, 1)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				must(must(NewTrainer(all, Settings{Epochs: 4})).Finish())
			}
			b.ReportMetric(float64(4*count*b.N)/b.Elapsed().Seconds(), "ratings/s")
		})
	}
}
