package testrig

import (
	"cmp"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

// A Walk describes a made-up capture. The zero value is four seconds of an
// ordinary, exactly periodic walk along +Z, one stride a second, at 30 fps.
//
// The ball of a foot is still for 60% of a stride, and its ankle for the first
// half of that. The left foot lands at time 0.
type Walk struct {
	Build
	Seconds  float64 // the whole clip; 0 means 4
	FPS      float64 // 0 means 30
	Stride   float64 // centimetres in two steps; 0 means 110 times Legs; negative walks backwards
	Cadence  float64 // steps a second; 0 means 2
	ArmSwing float64 // degrees each way; 0 means 20
	Crouch   float64 // centimetres by which the hips are lowered
	Lean     float64 // degrees by which the trunk stoops
	Turn     float64 // degrees a second, to the left
	Stand    float64 // seconds of standing still at each end
	Vary     float64 // how much pace, stride and gesture wander; 0.1 looks human
	Seed     uint64  // chooses the wandering
	InPlace  bool    // step on the spot
}

// Parts of a stride, from the moment when a foot lands.
const heelOff, toeOff, underHips = 0.3, 0.6, 0.24

// Clip returns the walk.
func (w Walk) Clip() *skeleton.Clip { return w.Stream().Clip() }

// Stream returns the walk a frame at a time.
func (w Walk) Stream() skeleton.Stream {
	w.Seconds, w.FPS, w.Cadence = cmp.Or(w.Seconds, 4), cmp.Or(w.FPS, 30), cmp.Or(w.Cadence, 2)
	w.Stride, w.ArmSwing = cmp.Or(w.Stride, 110*cmp.Or(w.Legs, 1)), cmp.Or(w.ArmSwing, 20)
	if w.InPlace {
		w.Stride = 0
	}
	s := w.Skeleton()
	k := &walker{Walk: w, skeleton: s, rest: s.Rest(), world: s.Rest(), named: map[string]int{}}
	for j, joint := range s.Joints {
		k.named[joint.Name] = j
	}
	rng := rand.New(rand.NewPCG(w.Seed, 1))
	for i := range k.waves {
		k.waves[i] = [2]float64{0.7 + 2*rng.Float64(), 2 * math.Pi * rng.Float64()}
	}
	k.layPath()
	frame := 0
	next := func(local skeleton.Pose) {
		k.pose(local, float64(frame)/w.FPS)
		frame++
	}
	return skeleton.Stream{Skeleton: s, FrameTime: 1 / w.FPS, Frames: int(math.Round(w.Seconds * w.FPS)), Next: next}
}

type walker struct {
	Walk
	skeleton    *skeleton.Skeleton
	named       map[string]int
	rest, world skeleton.Pose
	waves       [12][2]float64 // frequency and phase
	path        []waypoint     // pathRate of them in each stride, from two strides before the start
}

// A waypoint is where the body is on the ground.
type waypoint struct {
	at          vec
	yaw, effort float64 // effort is 0 when standing and 1 when walking
}

const pathRate = 120

// wander returns one of four smooth signals, about as large as Vary.
func (k *walker) wander(signal int, t float64) float64 {
	sum := 0.0
	for _, wave := range k.waves[3*signal : 3*signal+3] {
		sum += math.Sin(wave[0]*t + wave[1])
	}
	return k.Vary * sum / 2
}

func ease(x float64) float64 {
	x = min(1, max(0, x))
	return x * x * (3 - 2*x)
}

func (k *walker) layPath() {
	period := 2 / k.Cadence
	var p waypoint
	for i := range int((k.Seconds/period + 5) * pathRate) {
		t := (float64(i)/pathRate - 2) * period
		p.effort = 1
		if k.Stand > 0 { // Feet move up to a stride before and after the body does.
			p.effort = ease((min(t, k.Seconds-t) - k.Stand - 0.6*period) / (0.6 * period))
		}
		k.path = append(k.path, p)
		p.yaw += p.effort * (k.Turn*degree + k.wander(0, t)) * period / pathRate
		step := p.effort * k.Stride * (1 + k.wander(1, t)/2) / pathRate
		p.at = r3.Add(p.at, about(vec{Y: 1}, p.yaw).Rotate(vec{Z: step}))
	}
}

// place returns the waypoint after a number of strides.
func (k *walker) place(strides float64) waypoint {
	i, t := math.Modf((strides + 2) * pathRate)
	a, b, start := k.path[int(i)], k.path[int(i)+1], k.path[2*pathRate]
	at := about(vec{Y: 1}, -start.yaw).Rotate(r3.Sub(skeleton.Lerp(a.at, b.at, t), start.at))
	return waypoint{at, a.yaw + t*(b.yaw-a.yaw) - start.yaw, a.effort + t*(b.effort-a.effort)}
}

var about = skeleton.AxisAngle

func (k *walker) pose(local skeleton.Pose, t float64) {
	copy(local, k.rest)
	strides := t*k.Cadence/2 + k.wander(2, t)/4
	p := k.place(strides)
	sin, cos := math.Sincos(2 * math.Pi * strides)
	sin, cos = p.effort*sin, p.effort*cos

	leg := 84 * cmp.Or(k.Legs, 1)
	spread := p.effort * math.Abs(k.Stride) * (1 + k.Vary) * (underHips + 0.02)
	if k.Stride < 0 {
		spread *= 1.7
	}
	tall := 0.975 * leg
	dip := (tall - math.Sqrt(max(0, tall*tall-spread*spread))) * (1 + math.Cos(4*math.Pi*strides)) / 2
	heading := about(vec{Y: 1}, p.yaw)
	lift := vec{X: 1.5 * sin, Y: k.rest[0].Pos.Y - (leg - tall) - dip - k.Crouch}
	local[0] = skeleton.Transform{Rot: heading.Mul(about(vec{Y: 1}, -4*degree*cos)), Pos: r3.Add(p.at, heading.Rotate(lift))}

	gesture := p.effort * k.wander(3, t)
	local[k.named["Spine"]].Rot = about(vec{X: 1}, k.Lean*degree+gesture/4).Mul(about(vec{Y: 1}, 8*degree*cos))
	local[k.named["Neck"]].Rot = about(vec{X: 1}, -k.Lean*degree/2).Mul(about(vec{Y: 1}, gesture-4*degree*cos))
	for i, side := range sides {
		swing := sign(i) * cos * k.ArmSwing * degree * (1 + gesture)
		local[k.named[side+"Arm"]].Rot = about(vec{X: 1}, swing).Mul(about(vec{Z: 1}, -sign(i)*(80-k.Droop)*degree))
		elbow := about(vec{Z: 1}, -sign(i)*k.Droop*degree).Rotate(vec{Y: -sign(i)})
		local[k.named[side+"ForeArm"]].Rot = about(elbow, 25*degree-swing/2)
	}
	k.skeleton.Forward(k.world, local)
	for i := range sides {
		k.step(local, i, strides)
	}
}

// step puts one foot where it belongs.
func (k *walker) step(local skeleton.Pose, side int, strides float64) {
	name := sides[side]
	leg := skeleton.Leg{
		Hip: k.named[name+"UpLeg"], Knee: k.named[name+"Leg"], Ankle: k.named[name+"Foot"], Toe: k.named[name+"ToeBase"],
		Hinge: vec{X: 1},
	}
	landed := math.Floor(strides-float64(side)/2) + float64(side)/2
	phase := strides - landed
	from, to := k.place(landed+underHips), k.place(landed+1+underHips)
	swing := max(0, (phase-toeOff)/(1-toeOff))
	effort := (from.effort + to.effort) / 2
	pitch := effort * 35 * degree * ease((phase-heelOff)/(toeOff+0.05-heelOff)) * ease((1-phase)/(0.95-toeOff))
	heading := about(vec{Y: 1}, from.yaw+ease(swing)*(to.yaw-from.yaw))

	sole := k.rest[leg.Toe].Pos
	arc := math.Sin(math.Pi * swing)
	offset := vec{X: k.rest[leg.Hip].Pos.X, Y: 2*cmp.Or(k.Feet, 1) + 6*effort*arc*arc, Z: sole.Z}
	ball := r3.Add(skeleton.Lerp(from.at, to.at, ease(swing)), heading.Rotate(offset))
	foot := heading.Mul(about(vec{X: 1}, pitch))

	local[leg.Ankle].Rot = k.world[leg.Knee].Rot.Inverse().Mul(foot)
	local[leg.Toe].Rot = about(vec{X: 1}, -pitch)
	k.skeleton.ForwardFrom(k.world, local, leg.Ankle)
	k.skeleton.ReachLeg(local, k.world, leg, r3.Sub(ball, foot.Rotate(sole)))
}
