package crbm

import (
	"math"
	"slices"
	"sync"
	"testing"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/rbm"
)

// walk returns the last of ten frames of the walkers numbered from first on.
func walk(m *Model, how Sampling, first, rows int) Matrix {
	s := m.NewSampler(rows, how)
	for row := range rows {
		id := uint64(first + row)
		s.Seed(row, id)
		s.Prime(row, noise(int(id%9), 3, 1, id))
	}
	var frames Matrix
	for frame := range 10 {
		for row := range rows {
			copy(s.Y().Row(row), noise(1, s.Y().Cols, 0.5, uint64((first+row)/3+frame/4)).Data)
		}
		frames = s.Next()
	}
	return frames
}

func TestRowsDoNotDependOnEachOther(t *testing.T) {
	for name, c := range shapes {
		for _, how := range []Sampling{{}, {Steps: 12, Calm: 0.5}} {
			m := busy(c)
			var crowd Matrix
			onThreads(2, func() { crowd = walk(m, how, 0, 107) })
			var wg sync.WaitGroup
			for _, row := range []int{0, 47, 50, 106} {
				wg.Go(func() {
					if alone := walk(m, how, row, 1); !slices.Equal(alone.Row(0), crowd.Row(row)) {
						t.Errorf("%s, %+v: row %d is %v alone and %v in a crowd", name, how, row, alone.Row(0), crowd.Row(row))
					}
				})
			}
			wg.Wait()
		}
	}
}

// Mean field settles where the free energy is level, folded or not.
func TestMeanFieldFindsAMode(t *testing.T) {
	for _, name := range []string{"plain", "labelled", "factored", "factored, no y"} {
		for _, folded := range []bool{false, true} {
			m := busy(shapes[name])
			s := m.NewSampler(1, Sampling{Steps: 100, Calm: 1, Exact: true})
			if (s.workers[0].fold != nil) != (m.config.Factors > 0) {
				t.Fatalf("%s: a long chain folds exactly when it is factored", name)
			}
			if !folded {
				s.workers[0].fold = nil
			}
			past := noise(2, 3, 1, 4)
			s.Prime(0, past)
			copy(s.Y().Data, []float32{0.7, 0.3, -1})
			s.Known().Data[2] = 1.5
			v := s.Next().Row(0)
			n := naive{m.layers[0], past.Data, s.Y().Data}
			for j := range 2 {
				if d := slope(&v[j], func() float64 { return n.freeEnergy(v) }); math.Abs(d) > 1e-3 || v[2] != 1.5 {
					t.Errorf("%s: slope %v at %v", name, d, v)
				}
			}
		}
	}
}

func TestAmendedFramesEnterTheHistory(t *testing.T) {
	for name, c := range shapes {
		m, given := busy(c), noise(c.Memory(), 3, 1, 5)
		amended, primed := m.NewSampler(1, Sampling{Calm: 1}), m.NewSampler(1, Sampling{Calm: 1})
		for i := range given.Rows {
			copy(amended.Next().Row(0), given.Row(i))
		}
		primed.Prime(0, given)
		if got, want := amended.Next().Row(0), primed.Next().Row(0); !slices.Equal(got, want) {
			t.Errorf("%s: %v after amending, %v after priming", name, got, want)
		}
	}
}

func TestTrainedModelsKeepEachLabelsRhythm(t *testing.T) {
	for name, c := range map[string]Config{
		"labelled": {Hidden: []int{32}},
		"factored": {Hidden: []int{32}, Factors: 16},
		"relu":     {Hidden: []int{32}, Factors: 16, Units: rbm.ReLU},
		"stack":    {Hidden: []int{32, 32}},
		"both":     {Hidden: []int{32, 32}, Factors: 16},
	} {
		t.Run(name, func(t *testing.T) {
			c.Visible, c.Order, c.Labels = 16, 8, 2
			m := trained(t, c, Settings{HistoryNoise: 0.3, Settings: rbm.Settings{Updates: 1000, Batch: 16, Rate: 0.01}})
			for label, sequence := range waves(c, 30) {
				s := m.NewSampler(1, Sampling{})
				s.Prime(0, sequence.Frames)
				s.Y().Data[label] = 1
				const frames = 600
				crossings, power, side := 0.0, 0.0, float32(1)
				for range frames {
					v := s.Next().Row(0)
					if v[0]*side < -0.5 {
						crossings, side = crossings+1, -side
					}
					power += kernel.Dot(v, v) / float64(frames*len(v))
				}
				if period := 2 * frames / crossings; !near(period, periods[label], 0.2) || !near(power, 1, 0.25) {
					t.Errorf("label %d: period %.1f, want %v; power %.2f, want 1", label, period, periods[label], power)
				}
			}
		})
	}
}
