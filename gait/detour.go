package gait

import (
	"math"
	"math/rand/v2"

	"example.com/mocap/crbm"
	"example.com/mocap/internal/kernel"
	"example.com/mocap/internal/series"
)

var (
	detourShare = knob("DSHARE", 1)
	detourDecay = knob("DDECAY", 0.93)
	detourMost  = knob("DMOST", 0.6)
	bridgeShare = knob("BSHARE", 0.3)
	bridgeFade  = int(knob("BFADE", 20))
)

// A spot is a frame of a sequence.
type spot struct {
	crbm.Sequence
	frame int
}

func detours(sequences []crbm.Sequence, memory int, rng *rand.Rand) []crbm.Sequence {
	frames := 0
	for _, q := range sequences {
		frames += q.Frames.Rows
	}
	var made []crbm.Sequence
	length := memory + 12
	for range int(detourShare * float64(frames) / 12) {
		to, ok := pick(sequences, length, nil, rng)
		if !ok {
			break
		}
		from, _ := pick(sequences, length, &to, rng)
		most := detourMost * rng.Float64()
		if rng.Float64() < knob("DNEG", 0.3) {
			most = -most
		}
		made = append(made, mix(from, to, length, func(t int) float64 { return most * math.Pow(detourDecay, float64(t-memory)) }))
	}
	length = memory + bridgeFade
	for i := range int(bridgeShare * float64(frames) / float64(bridgeFade)) {
		q := sequences[i%len(sequences)]
		from := spot{q, q.Frames.Rows - length}
		if from.frame < 0 {
			continue
		}
		to, _ := pick(sequences, length, &from, rng)
		made = append(made, mix(from, to, length, func(t int) float64 { return series.Ramp(float64(t), float64(length), float64(memory)) }))
	}
	return made
}

// pick returns a random spot with length frames after it, in step with like if that is given.
func pick(sequences []crbm.Sequence, length int, like *spot, rng *rand.Rand) (best spot, ok bool) {
	nearest := math.Inf(1)
	for range 60 {
		q := sequences[rng.IntN(len(sequences))]
		if q.Frames.Rows < length {
			continue
		}
		s := spot{q, rng.IntN(q.Frames.Rows - length + 1)}
		if like == nil {
			return s, true
		}
		a, b := s.Controls.Row(s.frame+length/2), like.Controls.Row(like.frame+length/2)
		if d := math.Hypot(float64(a[0]-b[0]), float64(a[1]-b[1])) + math.Abs(float64(a[4]-b[4])); d < nearest {
			best, nearest, ok = s, d, true
		}
	}
	if !ok && like != nil {
		return *like, true
	}
	return best, ok
}

func mix(from, to spot, length int, share func(t int) float64) crbm.Sequence {
	q := crbm.Sequence{Label: to.Label, Frames: kernel.NewMatrix(length, to.Frames.Cols), Controls: kernel.NewMatrix(length, controlCount)}
	for t := range length {
		w := float32(share(t))
		lerp := func(dst, a, b []float32) {
			for i := range dst {
				dst[i] = b[i] + w*(a[i]-b[i])
			}
		}
		lerp(q.Frames.Row(t), from.Frames.Row(from.frame+t), to.Frames.Row(to.frame+t))
		lerp(q.Controls.Row(t), from.Controls.Row(from.frame+t), to.Controls.Row(to.frame+t))
	}
	return q
}
