package gait

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/mocap/crbm"
	"example.com/mocap/internal/kernel"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

const (
	// mostAhead is how many frames ahead a forecast goes.
	mostAhead = FrameRate
	// Over all styles, about this many forecasts are made, from this many captured frames.
	forecastBudget, forecastFrames = 1000, 30_000
)

// A Prediction is how well captured poses are foretold from the frames before
// them. An error is the root mean square distance in metres of the joints from
// where they should be, with the hips' travel and heading left out.
type Prediction struct {
	Frames int     // how far ahead
	Model  float64 // the model's error
	Linear float64 // that of the best of some ridge autoregressions, fitted to the other half of each take
	Still  float64 // that of holding the last pose
}

// Predict measures the errors of forecasts from 1 frame to a second ahead, over
// the styles that both the model and the captures have. Large sets are sampled.
// It returns none if no take is long enough, which is about 2.5 s.
func (m *Model) Predict(captures *Captures) ([]Prediction, error) {
	shared, err := m.sharedStyles(captures)
	if err != nil {
		return nil, err
	}
	horizons := []int{1, 2, 5, 10, 20, mostAhead}
	sums, counts := make([][][3]float64, len(shared)), make([]float64, len(shared))
	_ = each(len(shared), func(i int) error {
		f := m.newForecast(shared[i], captures, len(shared))
		if counts[i] = float64(len(f.starts)); len(f.starts) > 0 {
			methods := append([][]kernel.Matrix{f.byModel(), f.byHolding()}, f.byAutoregressions()...)
			for _, ahead := range horizons {
				misses := f.squaredErrors(methods, ahead)
				sums[i] = append(sums[i], [3]float64{misses[0], floats.Min(misses[2:]), misses[1]})
			}
		}
		return nil
	})
	count := floats.Sum(counts)
	if count == 0 {
		return nil, nil
	}
	predictions := make([]Prediction, len(horizons))
	for k, ahead := range horizons {
		var total [3]float64
		for _, sum := range sums {
			if sum != nil {
				floats.Add(total[:], sum[k][:])
			}
		}
		metres := func(sum float64) float64 { return math.Sqrt(sum/count) * m.Body.Metres }
		predictions[k] = Prediction{ahead, metres(total[0]), metres(total[1]), metres(total[2])}
	}
	return predictions, nil
}

// A forecast is one style's captures, in the model's features, and the frames to
// foretell them from. Its methods return, for each start, the next mostAhead rows.
type forecast struct {
	model  *Model
	style  int
	halves [2][]excerpt // the earlier and the later half of every run
	starts []start
}

// A start is the last frame that a forecast is given.
type start struct {
	*run
	frame, half int
}

func (m *Model) newForecast(shared sharedStyle, c *Captures, styles int) *forecast {
	f := &forecast{model: m, style: shared.index}
	memory := max(m.network.Config().Memory(), linearOrder)
	for _, e := range excerpts(shared.runs, max(600, forecastFrames/styles)) {
		r := newRun(m.codec.Motion(e.stream(c.codec)), shared.index)
		if r.phase == nil && m.styles[f.style].Cadence > 0 {
			continue
		}
		for half := range f.halves {
			part := excerpt{r, half * r.rows.Rows / 2, (half + 1) * r.rows.Rows / 2}
			f.halves[half] = append(f.halves[half], part)
			for frame := max(part.from, memory); frame+mostAhead < part.to; frame++ {
				f.starts = append(f.starts, start{r, frame, half})
			}
		}
	}
	f.starts = evenly(f.starts, max(20, forecastBudget/styles))
	return f
}

func (f *forecast) newRows() []kernel.Matrix {
	rows := make([]kernel.Matrix, len(f.starts))
	for i := range rows {
		rows[i] = kernel.NewMatrix(mostAhead, f.model.width())
	}
	return rows
}

// byModel runs the network with no noise, at the tempo and turn that it chooses itself.
func (f *forecast) byModel() []kernel.Matrix {
	m, s, rows := f.model, f.model.styles[f.style], f.newRows()
	sampler, beats := m.network.NewSampler(len(f.starts), crbm.Sampling{Calm: 1}), make([]beat, len(f.starts))
	history, extra := kernel.NewMatrix(m.network.Config().Memory(), m.width()), m.codec.Width()
	choose := func(b *beat, frame []float32) {
		if b.turn = float64(frame[extra+nextTurn] * s.scale[extra+nextTurn]); b.clocked {
			b.tempo = max(0, 1+float64(frame[extra+nextTempo]*s.scale[extra+nextTempo]))
			b.phase += b.tempo * s.Cadence
		}
	}
	for i, at := range f.starts {
		for t := range history.Rows {
			row := history.Row(t)
			s.departure(row, at.run, at.frame+1-history.Rows+t)
			for k := range row {
				row[k] /= s.scale[k]
			}
		}
		sampler.Prime(i, history)
		sampler.Y().Row(i)[f.style], beats[i] = 1, at.beat(at.frame, s.Cadence)
		choose(&beats[i], history.Row(history.Rows-1))
	}
	for ahead := range mostAhead {
		for i, b := range beats {
			b.controls(sampler.Y().Row(i)[len(m.styles):], false)
		}
		frames := sampler.Next()
		for i := range beats {
			frame, row := frames.Row(i), rows[i].Row(ahead)
			s.expected(row, beats[i])
			for k, x := range frame {
				frame[k] = min(max(x, s.low[k]), s.high[k])
				row[k] += frame[k] * s.scale[k]
			}
			choose(&beats[i], frame)
		}
	}
	return rows
}

func (f *forecast) byHolding() []kernel.Matrix {
	rows := make([]kernel.Matrix, len(f.starts))
	for i, at := range f.starts {
		rows[i] = kernel.Repeat(at.rows.Row(at.frame), mostAhead)
	}
	return rows
}

// squaredErrors sums, over the starts, each method's mean squared distance from
// the joints so many frames ahead.
func (f *forecast) squaredErrors(methods [][]kernel.Matrix, ahead int) []float64 {
	sums := make([]float64, len(methods))
	codec, joints := f.model.codec, newGauge(f.model.Skeleton, f.model.Body).joints
	stand := func(world skeleton.Pose, row []float32) {
		row = slices.Clone(row)
		row[mocap.Height] = 0
		codec.Stand(world, row, mocap.Place{})
		codec.Skeleton.Forward(world, world)
	}
	truth, made := codec.Skeleton.Rest(), codec.Skeleton.Rest()
	for i, at := range f.starts {
		stand(truth, at.rows.Row(at.frame+ahead))
		for k, rows := range methods {
			stand(made, rows[i].Row(ahead-1))
			for _, j := range joints {
				d := distance(truth[j].Pos, made[j].Pos)
				sums[k] += d * d / float64(len(joints))
			}
		}
	}
	return sums
}
