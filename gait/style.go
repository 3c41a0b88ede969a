package gait

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

const (
	harmonics  = 10
	cycleTerms = 1 + 2*harmonics
	// regular is the share of the legs' variance that a cycle must
	// explain for a style to get a clock.
	regular = 0.35
)

// A style is the part of the model that belongs to one label. Its cycle is the
// visible units' bias as a Fourier series in the phase. The network learns what
// departs from that cycle, in units of scale.
type style struct {
	styleFacts
	cycle     kernel.Matrix // cycleTerms × width: the mean, then a cosine and a sine for each harmonic
	scale     []float32
	low, high []float32     // the range of departures in the captures, which generation keeps to
	moods     kernel.Matrix // random directions with the covariance of those departures
}

// styleFacts are a style's numbers. Times are in frames and lengths in the file's units.
type styleFacts struct {
	Speed     float64 // mean ground speed of the hips
	Course    float64 // direction of travel, from the heading
	Cadence   float64 // mean advance of the phase; 0 if the style has no clock
	Irregular float64 // the share of the legs' variance that the cycle leaves unexplained
	Stir      float64 // how far a standardised frame moves in the length of the smoothing window
	Blur      float64 // from 0 to 1, how far the cycle is smoothed like the departures
	temper
}

func newStyle(width int) *style {
	return &style{
		cycle: kernel.NewMatrix(cycleTerms, width), moods: kernel.NewMatrix(moodCount, width),
		scale: make([]float32, width), low: make([]float32, width), high: make([]float32, width),
	}
}

// waves is the cycle's basis at one phase.
type waves [cycleTerms]float32

// at sets the basis for a phase, with the swing about the mean scaled by stride.
func (w *waves) at(phase, stride float64) {
	sin1, cos1 := math.Sincos(phase)
	sin, cos := 0.0, stride
	w[0] = 1
	for k := range harmonics {
		sin, cos = sin*cos1+cos*sin1, cos*cos1-sin*sin1
		w[1+2*k], w[2+2*k] = float32(cos), float32(sin)
	}
}

// addCycle adds weight times the style's cycle to row.
func (s *style) addCycle(row []float32, w *waves, weight float32) {
	terms := 1
	if s.Cadence > 0 {
		terms = cycleTerms
	}
	for k, wave := range w[:terms] {
		addScaled(row, s.cycle.Row(k), float64(weight*wave))
	}
}

// travel scales a cycle's velocities, which hold for a tempo and stride of 1.
func travel(row []float32, by float64) {
	row[mocap.VelocityX] *= float32(by)
	row[mocap.VelocityZ] *= float32(by)
}

// expected sets row to the cycle at a beat.
func (s *style) expected(row []float32, b beat) {
	var w waves
	w.at(b.phase, 1)
	clear(row)
	s.addCycle(row, &w, 1)
	travel(row, b.tempo)
}

// departure sets dst to how frame t of a run departs from the cycle.
func (s *style) departure(dst []float32, r *run, t int) {
	s.expected(dst, r.beat(t, s.Cadence))
	row := r.rows.Row(t)
	for i := range dst {
		dst[i] = row[i] - dst[i]
	}
	tempo := len(dst) - extraColumns + nextTempo
	if dst[tempo] = 0; s.Cadence > 0 {
		dst[tempo] = row[tempo]/float32(s.Cadence) - 1
	}
}

// fitStyle fits a style's facts and cycle to its runs. It returns the runs that
// it used: a style with a clock has no use for one without a full stride.
func fitStyle(runs []*run, codec *mocap.Codec, clock bool) (*style, []*run, error) {
	s := newStyle(runs[0].rows.Cols)
	phased := slices.DeleteFunc(slices.Clone(runs), func(r *run) bool { return r.phase == nil })
	if clock && 2*frameCount(phased) > frameCount(runs) {
		s.measure(phased)
		if err := s.fitCycle(phased); err != nil {
			return nil, nil, err
		}
		if s.Irregular = 1 - s.explained(phased, codec); s.Irregular < 1-regular {
			return s, phased, nil
		}
	}
	s.measure(runs)
	s.Cadence, s.Irregular = 0, 1
	return s, runs, s.fitCycle(runs)
}

func frameCount(runs []*run) int {
	n := 0
	for _, r := range runs {
		n += r.rows.Rows
	}
	return n
}

func (s *style) measure(runs []*run) {
	var speed, left, ahead, advance float64
	for _, r := range runs {
		for t := range r.rows.Rows {
			row := r.rows.Row(t)
			x, z := float64(row[mocap.VelocityX]), float64(row[mocap.VelocityZ])
			speed, left, ahead = speed+math.Hypot(x, z), left+x, ahead+z
			advance += float64(row[len(row)-extraColumns+nextTempo])
		}
	}
	n := float64(frameCount(runs))
	s.styleFacts = styleFacts{Cadence: advance / n, temper: tempers[usualTemper]}
	if math.Hypot(left, ahead) > speed/2 { // Otherwise it sways or mills about, and has no speed to keep.
		s.Speed, s.Course = speed/n, math.Atan2(left, ahead)
	}
}

// fitCycle solves for the cycle by least squares. Pauses count for little, and a
// ridge that grows with frequency keeps a cycle from few strides smooth.
func (s *style) fitCycle(runs []*run) error {
	width, terms := s.cycle.Cols, 1
	if s.Cadence > 0 {
		terms = cycleTerms
	}
	normal, target := make([]float64, terms*terms), mat.NewDense(terms, width, nil)
	row := make([]float32, width)
	var w waves
	for _, r := range runs {
		for t := range r.rows.Rows {
			b := r.beat(t, s.Cadence)
			tempo := max(b.tempo, 0.05)
			w.at(b.phase, 1)
			copy(row, r.rows.Row(t))
			travel(row, 1/tempo)
			for k, wave := range w[:terms] {
				gain := min(tempo*tempo, 1) * float64(wave)
				for l := k; l < terms; l++ {
					normal[k*terms+l] += gain * float64(w[l])
				}
				sums := target.RawRowView(k)
				for i, x := range row[:len(sums)] {
					sums[i] += gain * float64(x)
				}
			}
		}
	}
	for k := 1; k < terms; k++ {
		harmonic := float64((k + 1) / 2)
		normal[k*terms+k] += 1e-3 * normal[0] * math.Pow(harmonic/5, 4)
	}
	var (
		factors mat.Cholesky
		cycle   mat.Dense
	)
	if !factors.Factorize(mat.NewSymDense(terms, normal)) || factors.SolveTo(&cycle, target) != nil {
		return errors.New("its values are too large to be motion")
	}
	clear(s.cycle.Data)
	for k := range terms {
		for i := range width - extraColumns + nextTempo { // Tempo and turn have no cycle.
			s.cycle.Row(k)[i] = float32(cycle.At(k, i))
		}
	}
	return nil
}

// explained returns the share of the variance of the hips' and knees' rotations
// that the cycle accounts for.
func (s *style) explained(runs []*run, codec *mocap.Codec) float64 {
	var legs []int
	for i, axis := range codec.Axes {
		if slices.ContainsFunc(codec.Body.Legs, func(leg skeleton.Leg) bool { return axis.Joint == leg.Hip || axis.Joint == leg.Knee }) && !axis.Shift {
			legs = append(legs, mocap.RootFeatures+i)
		}
	}
	var left, total float64
	departure := make([]float32, s.cycle.Cols)
	for _, r := range runs {
		for t := 0; t < r.rows.Rows; t += 3 {
			s.departure(departure, r, t)
			for _, i := range legs {
				swing := r.rows.Row(t)[i] - s.cycle.Row(0)[i]
				left, total = left+float64(departure[i]*departure[i]), total+float64(swing*swing)
			}
		}
	}
	return 1 - left/total
}
