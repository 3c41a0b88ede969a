package gait

import (
	"math"

	"example.com/mocap/internal/series"
)

const (
	// strideShare is the part of a change in speed that comes from the stride's
	// length. The rest comes from its cadence.
	strideShare = 0.45
	// The share by which the cadence rises for each frame that the walk is behind.
	urgeFree, urgeSteered = 0.002, 0.02
	// A walk that has paused for about patience frames is hurried on for hurryFrames.
	patience, hurryFrames = 40, 45
	// Below this tempo the clock slows to a stop, or a pause would creep.
	creeping = 0.25
)

// A clock keeps a walker's beat. Left alone it runs at the tempo and turn that
// the network chooses. When steered, the network keeps only some leeway about
// what was asked: more in an irregular style, whose lurches are its character.
type clock struct {
	beat
	whimTempo, whimTurn float64 // what the network would choose next
	steadiness          float64 // from 0, free to pause and hurry, to 1
	behind, idle        float64 // frames behind the wanted distance, and lately spent pausing
	hurry               int     // frames left of being hurried out of a pause
	advance             float64 // the phase's last advance
	cadence             float64 // if not 0, the phase's exact advance, for a loop
}

// tick advances the beat. It returns the cadence and the stride's length, each
// as a multiple of the style's own.
func (c *clock) tick(facts styleFacts, h *helm) (rate, stride float64) {
	steady := 0.0
	if c.hurry = max(0, c.hurry-1); h.steady() || c.hurry > 0 {
		steady = 1
	}
	c.steadiness += 0.1 * (steady - c.steadiness)
	c.tempo, c.turn = c.allowed(facts, h)
	if c.clocked = facts.Cadence > 0; !c.clocked {
		c.tempo = 1
		return 1, 1
	}
	if c.idle = max(0, 0.995*c.idle+max(0, 0.8-c.tempo)-0.3*max(0, c.tempo-0.8)); c.idle > patience {
		c.idle, c.hurry = patience/2, hurryFrames
	}
	stride = math.Pow(h.pace, strideShare)
	rate = c.tempo * h.pace / stride * math.Exp(c.behind*c.urge())
	if c.cadence > 0 {
		rate = c.cadence / facts.Cadence
	}
	c.advance = rate * facts.Cadence
	c.phase = math.Mod(c.phase+c.advance, 2*math.Pi)
	return rate, stride
}

// allowed returns the network's whims, as far as steering lets it have them. The
// turn is what the body poses for; the helm decides where it goes.
func (c *clock) allowed(facts styleFacts, h *helm) (tempo, turn float64) {
	irregular := series.Ramp(facts.Irregular, 0.15, 0.3)
	leeway, sway := 0.3+0.2*irregular, (15+65*irregular)*perFrame
	tempo, turn = c.whimTempo+c.steadiness*(series.Clamp(c.whimTempo, 1-leeway, 1+leeway)-c.whimTempo), c.whimTurn
	if h.holdsTurn || h.path != nil {
		turn = series.Clamp(turn, h.turning-sway, h.turning+sway)
	}
	return tempo, turn
}

func (c *clock) urge() float64 { return urgeFree + c.steadiness*(urgeSteered-urgeFree) }

// keepPace notes how far the body went in a frame, as a share of the distance wanted.
func (c *clock) keepPace(went float64) {
	limit := (0.2 + 0.3*c.steadiness) / c.urge()
	c.behind = series.Clamp(c.behind+1-went, -limit, limit)
}
