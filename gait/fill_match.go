package gait

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/series"
)

const (
	phaseBins = 64
	// mostCandidates is how many of a model's styles a passage is matched with.
	mostCandidates = 16
	// The costs of a match are in units of the log of one frame's squared distance.
	tempoCost, switchCost = 0.3, 30
)

// candidates returns the styles whose mean pose is nearest to the passage's.
func (p *passage) candidates(styles []int) []int {
	order, distances := slices.Clone(styles), make([]float64, len(p.model.styles))
	for i, weight := range p.weights {
		if column := p.columns[i]; !allUnknown(column) {
			mean := knownMean(column)
			for k, s := range p.model.styles {
				d := mean - float64(s.cycle.Row(0)[i])
				distances[k] += weight * d * d
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(distances[a], distances[b]) })
	return order[:min(len(order), mostCandidates)]
}

// A matcher measures frames against every candidate style at every phase.
type matcher struct {
	*passage
	poses         *kernel.Weights // a row for each state: its weighted pose, then that squared
	query, result kernel.Matrix
}

func (p *passage) newMatcher(styles []int) matcher {
	width, states := len(p.weights), len(styles)*phaseBins
	poses, row := kernel.NewMatrix(states, 2*width), make([]float32, p.model.width())
	for state := range states {
		p.model.styles[styles[state/phaseBins]].expected(row, beat{phase: 2 * math.Pi * float64(state%phaseBins) / phaseBins})
		for i, weight := range p.weights {
			x := row[i] * float32(math.Sqrt(weight))
			poses.Row(state)[i], poses.Row(state)[width+i] = -2*x, x*x
		}
	}
	return matcher{p, kernel.NewWeights(poses, kernel.Float32, true), kernel.NewMatrix(1, 2*width), kernel.NewMatrix(1, states)}
}

// charge adds to each state's cost the log of its squared distance from frame t.
func (m matcher) charge(costs []float64, t int) {
	query, own := m.query.Row(0), 0.0
	clear(query)
	for i, weight := range m.weights {
		if x := m.columns[i][t] * math.Sqrt(weight); !math.IsNaN(x) {
			query[i], query[len(m.weights)+i], own = float32(x), 1, own+x*x
		}
	}
	m.poses.MulT(m.result, m.query, kernel.Matrix{})
	for state, x := range m.result.Row(0) {
		costs[state] += math.Log(max(own+float64(x), 0) + 0.1)
	}
}

// match finds the cheapest way through styles and phases, by Viterbi's algorithm.
func (p *passage) match() {
	const switched = 0x80 // marks a step that came from the best style at that phase
	m, states := p.newMatcher(p.styles), len(p.styles)*phaseBins
	stepCosts := make([][]float64, len(p.styles))
	for k, style := range p.styles {
		usual := p.model.styles[style].Cadence * phaseBins / (2 * math.Pi)
		for step := range min(phaseBins/2, int(2*usual)+2) {
			off := (float64(step) - usual) / max(usual, 1)
			stepCosts[k] = append(stepCosts[k], tempoCost*off*off)
		}
	}
	costs, next := make([]float64, states), make([]float64, states)
	steps, leaders := make([]uint8, p.frames*states), make([]uint8, p.frames*phaseBins)
	for t := range p.frames {
		leader := leaders[t*phaseBins:][:phaseBins]
		for state, cost := range costs {
			if bin := state % phaseBins; cost < costs[int(leader[bin])*phaseBins+bin] {
				leader[bin] = uint8(state / phaseBins)
			}
		}
		for state := range states {
			k := state / phaseBins
			next[state] = math.Inf(1)
			for step, extra := range stepCosts[k] {
				bin := (state + phaseBins - step) % phaseBins
				cost, how := costs[k*phaseBins+bin], uint8(step)
				if other := costs[int(leader[bin])*phaseBins+bin] + switchCost; other < cost {
					cost, how = other, how|switched
				}
				if cost+extra < next[state] {
					next[state], steps[t*states+state] = cost+extra, how
				}
			}
		}
		if costs, next = next, costs; !p.blind[t] {
			m.charge(costs, t)
		}
	}

	p.phase, p.shares = make([]float64, p.frames), make([][]float64, len(p.styles))
	state := floats.MinIdx(costs)
	k, bin := state/phaseBins, state%phaseBins+p.frames*phaseBins
	for t := p.frames - 1; t >= 0; t-- {
		if p.shares[k] == nil {
			p.shares[k] = make([]float64, p.frames)
		}
		p.shares[k][t], p.phase[t] = 1, 2*math.Pi*float64(bin-p.frames*phaseBins)/phaseBins
		how := steps[t*states+k*phaseBins+bin%phaseBins]
		if bin -= int(how &^ switched); how&switched != 0 {
			k = int(leaders[t*phaseBins+bin%phaseBins])
		}
	}
	p.blend()
}

// blend drops the styles that no frame took, and eases from each of the rest to the next.
func (p *passage) blend() {
	styles, shares := p.styles, p.shares
	p.styles, p.shares, p.cadence = nil, nil, make([]float64, p.frames)
	for k, style := range styles {
		if shares[k] != nil {
			eased := series.Smooth(shares[k], transitionFrames/4)
			p.styles, p.shares = append(p.styles, style), append(p.shares, eased)
			floats.AddScaled(p.cadence, p.model.styles[style].Cadence, eased)
		}
	}
}
