package gait

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
)

// transitionFrames is how long a change of style takes.
const transitionFrames = 1.25 * FrameRate

// A fade eases from one blend to another. Two filters in series let the target
// change at any moment, as a slider's does, without a kink.
type fade struct {
	now, midway, target Blend
	settled             bool
}

func newFade(styles int) fade {
	return fade{now: make(Blend, styles), midway: make(Blend, styles), target: make(Blend, styles)}
}

// aim sets the target, unless the blend has no positive weight.
func (f *fade) aim(blend Blend) {
	if len(blend) != len(f.target) {
		panic(fmt.Sprintf("gait: a blend of %d weights for %d styles", len(blend), len(f.target)))
	}
	if blend.usable() {
		blend.normaliseTo(f.target)
		f.settled = false
	}
}

func (f *fade) jump() {
	copy(f.now, f.target)
	copy(f.midway, f.target)
	f.settled = true
}

func (f *fade) step() {
	if f.settled {
		return
	}
	const rate = 5 / transitionFrames
	for i, target := range f.target {
		f.midway[i] += rate * (target - f.midway[i])
		f.now[i] += rate * (f.midway[i] - f.now[i])
	}
	if floats.Distance(f.now, f.target, 1)+floats.Distance(f.midway, f.target, 1) < 1e-4 {
		f.jump()
	}
}
