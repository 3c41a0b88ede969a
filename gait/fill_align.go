package gait

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/mocap/internal/series"
	"example.com/mocap/mocap"
)

const (
	// How firmly the phase keeps its mean rate and its rate of the moment, against
	// the weighed squared distance of a frame.
	steadiness, stiffness = 100, 4e5
	refinements           = 4
	// postureWidth, in frames, parts what is posture from what is stride.
	postureWidth = 8
	// turnScale, in radians a frame, makes the guide's turn comparable with the departures.
	turnScale = 0.01
)

// align finds the style and the phase of every frame from its known columns,
// and sets the cycle that they give.
func (p *passage) align(styles []int) {
	p.weights = make([]float64, p.codec.Width())
	for i := range p.weights {
		for _, s := range p.model.styles {
			p.weights[i] += float64(s.scale[i]) * float64(s.scale[i])
		}
		p.weights[i] = float64(len(p.model.styles)) / p.weights[i]
	}
	p.weights[mocap.Height], p.weights[mocap.VelocityX], p.weights[mocap.VelocityZ] = 0, 0, 0
	p.blind = make([]bool, p.frames)
	for t := range p.blind {
		p.blind[t] = true
		for i, weight := range p.weights {
			p.blind[t] = p.blind[t] && (weight == 0 || math.IsNaN(p.columns[i][t]))
		}
	}
	p.styles = p.candidates(styles)
	p.match()
	p.countStrides()
	p.vigour = slices.Repeat([]float64{1}, p.frames)
	for range refinements {
		p.refinePhase()
	}
	p.measureVigour()
	p.depart()
}

// depart sets the cycle and the features' departures from it, followed by the guide's turn.
func (p *passage) depart() {
	p.cycle = p.cycleAt(0)
	main := p.model.styles[p.mainStyle()]
	p.scales = make([]float64, len(p.weights))
	for i := range p.scales {
		departure := floats.SubTo(make([]float64, p.frames), p.columns[i], p.cycle[i])
		if i == mocap.Height { // The floor may be at any height.
			floor := knownMean(departure)
			floats.AddConst(floor, p.cycle[i])
			floats.AddConst(-floor, departure)
		}
		p.departures, p.scales[i] = append(p.departures, departure), float64(main.scale[i])
	}
	turn := make([]float64, p.frames)
	for t := range turn {
		turn[t] = p.guide[max(t, 1)] - p.guide[max(t, 1)-1]
	}
	p.departures, p.scales = append(p.departures, turn), append(p.scales, turnScale)
}

// mainStyle returns the style of most frames.
func (p *passage) mainStyle() int {
	frames := make([]float64, len(p.styles))
	for k, shares := range p.shares {
		frames[k] = floats.Sum(shares)
	}
	return p.styles[floats.MaxIdx(frames)]
}

// countStrides sets how far the phase goes where nothing is seen: as fast as on
// either side, or as much slower or faster as the ground covered says.
func (p *passage) countStrides() {
	const near = FrameRate
	rates, speeds := unknowns(p.frames), unknowns(p.frames)
	for t := 1; t < p.frames; t++ {
		if !p.blind[t] && !p.blind[t-1] {
			rates[t], speeds[t] = p.phase[t]-p.phase[t-1], math.Hypot(p.x[t]-p.x[t-1], p.z[t]-p.z[t-1])
		}
	}
	advance := make([]float64, p.frames)
	for t := 1; t < p.frames; t++ {
		advance[t] = p.phase[t] - p.phase[t-1]
	}
	start := p.phase[0]
	for from, to := range spans(p.frames, func(t int) bool { return p.blind[t] }) {
		low, high := max(0, from-near), min(p.frames, to+near)
		rate, speed := knownMean(rates[low:high]), knownMean(speeds[low:high])
		if allUnknown(rates[low:high]) {
			rate = p.cadence[from]
		}
		if from > 0 && to < p.frames {
			n := float64(to - from + 1)
			if went := math.Hypot(p.x[to]-p.x[from-1], p.z[to]-p.z[from-1]) / n; speed*FrameRate > leastSpeed*p.codec.Body.Height && !math.IsNaN(went) {
				rate *= math.Pow(min(2, went/speed), 1-strideShare)
			}
			rate += math.Remainder(p.phase[to]-p.phase[from-1]-rate*n, 2*math.Pi) / n
		} else if from == 0 && to < p.frames {
			start = p.phase[to] - rate*float64(to)
		}
		for t := from; t <= min(to, p.frames-1); t++ {
			advance[t] = rate
		}
	}
	advance[0] = start
	floats.CumSum(p.phase, advance)
}

// tempo returns the phase's rate at frame t, over the style's own.
func (p *passage) tempo(t int) float64 {
	if p.cadence[t] < 1e-3 {
		return 1
	}
	return series.Clamp((p.phase[max(t, 1)]-p.phase[max(t, 1)-1])/p.cadence[t], 0, 3)
}

// cycleAt returns the columns of the styles' cycle, with the phase moved on by shift.
func (p *passage) cycleAt(shift float64) [][]float64 {
	cycle, row := newColumns(p.model.width(), p.frames), make([]float32, p.model.width())
	var w waves
	for t, phase := range p.phase {
		w.at(phase+shift, p.vigour[t])
		clear(row)
		for k, style := range p.styles {
			if share := p.shares[k][t]; share > 0 {
				p.model.styles[style].addCycle(row, &w, float32(share))
			}
		}
		travel(row, p.tempo(t)*p.vigour[t])
		for i, x := range row {
			cycle[i][t] = float64(x)
		}
	}
	return cycle
}

// swing returns a − b less its slow part, which is posture rather than stride.
func swing(a, b []float64) []float64 {
	d := floats.SubTo(make([]float64, len(a)), a, b)
	floats.Sub(d, localMean(d, postureWidth))
	return d
}

// refinePhase takes a Gauss-Newton step toward the smooth phase at which the
// cycle best fits the known columns.
func (p *passage) refinePhase() {
	const nudge = 0.02
	here, ahead := p.cycleAt(0), p.cycleAt(nudge)
	pull, firmness := make([]float64, p.frames), make([]float64, p.frames)
	for i, weight := range p.weights {
		if weight == 0 {
			continue
		}
		misses := swing(p.columns[i], here[i])
		weight /= 1 + 10*weight*meanSquare(misses) // A feature that the cycle fits badly counts for less.
		for t, miss := range misses {
			if slope := (ahead[i][t] - here[i][t]) / nudge; !math.IsNaN(miss) {
				pull[t], firmness[t] = pull[t]+weight*slope*miss, firmness[t]+weight*slope*slope
			}
		}
	}
	fit := newCurveFit(p.frames)
	rate := (p.phase[p.frames-1] - p.phase[0]) / float64(p.frames-1)
	for t, phase := range p.phase {
		fit.wish(firmness[t]+1e-6, series.Clamp(pull[t]/(firmness[t]+1e-6), -0.5, 0.5), t, 1)
		if t >= 1 && !p.blind[t] {
			fit.wish(steadiness, rate-(phase-p.phase[t-1]), t-1, -1, 1)
		}
		if t >= 2 {
			fit.wish(stiffness, 2*p.phase[t-1]-phase-p.phase[t-2], t-2, 1, -2, 1)
		}
	}
	floats.Add(p.phase, fit.solve())
}

// measureVigour lets the cycle die down where the known columns do not follow
// it, as when the body stands or does something else.
func (p *passage) measureVigour() {
	cycle, zeros := p.cycleAt(0), make([]float64, p.frames)
	shared, own := make([]float64, p.frames), make([]float64, p.frames)
	for i, weight := range p.weights {
		seen := swing(p.columns[i], zeros)
		for t, x := range seen {
			if math.IsNaN(x) {
				cycle[i][t] = x
			}
		}
		for t, x := range swing(cycle[i], zeros) {
			if !math.IsNaN(x) {
				shared[t], own[t] = shared[t]+weight*x*seen[t], own[t]+weight*x*x
			}
		}
	}
	shared, own = series.Smooth(shared, FrameRate/4), series.Smooth(own, FrameRate/4)
	for t := range shared {
		if shared[t] = series.Ramp((shared[t]+1e-3)/(own[t]+1e-3), 0.05, 0.5); p.blind[t] {
			shared[t] = math.NaN()
		}
	}
	p.vigour = joined(shared, 1)
}
