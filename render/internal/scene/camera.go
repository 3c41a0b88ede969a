package scene

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/series"
	"example.com/mocap/skeleton"
)

// An Orbit says from where a figure is seen.
type Orbit struct {
	Yaw   float64 // round the figure from its front, towards its left
	Pitch float64 // above the horizontal
	Zoom  float64 // 1 fits the figure in the view
}

// ThreeQuarter is the usual view: from the front and the right, so that the
// figure walks to the right of the picture.
var ThreeQuarter = Orbit{Yaw: -0.95, Pitch: 0.24, Zoom: 1}

// Moved returns the orbit turned and zoomed, as far as keeps the camera above
// the floor and outside the figure.
func (o Orbit) Moved(yaw, pitch, zoom float64) Orbit {
	return Orbit{o.Yaw + yaw, series.Clamp(o.Pitch+pitch, 0, 1.5), series.Clamp(o.Zoom*zoom, 0.15, 3)}
}

// A follower smooths away the bob and sway of a gait, so that the camera glides.
type follower struct {
	focus, velocity vec
	heading, spin   float64 // about Y, from Z
	centre, facing  vec     // in the last frame
	started         bool
}

// follow takes the next frame, and reports whether it is a cut: the first, or one
// that no body could have reached, such as the frame after a leading T-pose.
func (f *follower) follow(centre, facing vec, dt float64) (cut bool) {
	heading := math.Atan2(facing.X, facing.Z)
	jumped := skeleton.Length(r3.Sub(centre, f.centre)) > 0.5+12*dt || skeleton.Length(r3.Sub(facing, f.facing)) > 0.5+20*dt
	f.centre, f.facing = centre, facing
	if jumped || !f.started {
		f.focus, f.velocity, f.heading, f.spin, f.started = centre, vec{}, heading, 0, true
		return true
	}
	// A critically damped alpha-beta filter, which does not lag at a steady speed.
	keep := math.Exp(-3 * dt)
	f.focus = along(f.focus, dt, f.velocity)
	miss := r3.Sub(centre, f.focus)
	f.focus = along(f.focus, 1-keep*keep, vec{X: miss.X, Y: miss.Y / 3, Z: miss.Z})
	f.velocity = along(f.velocity, (1-keep)*(1-keep)/dt, vec{X: miss.X, Z: miss.Z})
	if lag := skeleton.Length(r3.Sub(centre, f.focus)); lag > 0.35 {
		f.focus = skeleton.Lerp(centre, f.focus, 0.35/lag)
	}
	// The heading lags on purpose, so that a turn is seen as one. A figure that
	// faces up or down has no heading, and pulls less.
	pull := math.Remainder(heading-f.heading, 2*math.Pi) * math.Hypot(facing.X, facing.Z)
	f.spin = lerp(0.8*pull, f.spin, keep)
	f.heading += f.spin * min(dt, 1)
	return false
}

const (
	tileSize  = 1.0
	nearPlane = 0.2
	// The stage units that fit in a view, at the figure, and the eye's distance.
	fitHeight, fitWidth, fitDistance = 2.35, 1.55, 4.8
)

// A camera takes stage space to ground and screen space.
type camera struct {
	Lens
	rect         image.Rectangle
	eye          vec
	right, ahead vec // level
	distance     float64
}

func newCamera(rect image.Rectangle, orbit Orbit, focus vec, heading float64) camera {
	width, height := float64(rect.Dx()), float64(rect.Dy())
	sinYaw, cosYaw := math.Sincos(heading + orbit.Yaw)
	sin, cos := math.Sincos(orbit.Pitch)
	c := camera{rect: rect, right: vec{X: cosYaw, Z: -sinYaw}, ahead: vec{X: -sinYaw, Z: -cosYaw}, distance: fitDistance / orbit.Zoom}
	c.eye = along(focus, -c.distance*cos, c.ahead)
	c.eye.Y = max(c.eye.Y+c.distance*sin, 0.1)
	c.Lens = Lens{
		X: float64(rect.Min.X) + width/2, Y: float64(rect.Min.Y) + height*0.47,
		Focal: fitDistance * min(height/fitHeight, width/fitWidth), Sin: sin, Cos: cos, Height: c.eye.Y,
	}
	return c
}

// view returns an empty stage.
func (c *camera) view() View {
	tiles := func(v vec) [2]float64 { return [2]float64{v.X / tileSize, v.Z / tileSize} }
	origin := tiles(c.eye)
	// In a narrow view, far tiles are only clutter behind the figure.
	aspect := min(float64(c.rect.Dx())/float64(max(c.rect.Dy(), 1)), 2)
	return View{
		Rect: c.rect, Lens: c.Lens, FogStart: c.distance, FogEnd: c.distance * (1.5 + 0.7*aspect),
		TileOrigin: [2]float64{math.Mod(origin[0], 2), math.Mod(origin[1], 2)}, TileRight: tiles(c.right), TileAhead: tiles(c.ahead),
	}
}

// ground returns the point under p in ground space.
func (c *camera) ground(p vec) (x, y float64) {
	d := r3.Sub(p, c.eye)
	return r3.Dot(d, c.right), r3.Dot(d, c.ahead)
}

// turn returns a direction in the screen's axes.
func (c *camera) turn(d vec) vec {
	ahead := r3.Dot(d, c.ahead)
	return vec{X: r3.Dot(d, c.right), Y: -d.Y*c.Cos - ahead*c.Sin, Z: d.Y*c.Sin - ahead*c.Cos}
}

// project returns p on the screen and the pixels to a stage unit there, or 0 if
// p is too near. Depth is logarithmic, which makes a small ball stay a ball.
func (c *camera) project(p vec) (screen vec, scale float64) {
	d := c.turn(r3.Sub(p, c.eye))
	if -d.Z < nearPlane {
		return vec{}, 0
	}
	scale = c.Focal / -d.Z
	return vec{X: c.X + scale*d.X, Y: c.Y + scale*d.Y, Z: c.Focal * math.Log(c.distance/-d.Z)}, scale
}

// box returns the pixels in view that two discs and their hull may touch.
func (c *camera) box(a, b vec, ra, rb, squash float64) image.Rectangle {
	pixel := func(x float64) int { return int(series.Clamp(x, -1e6, 1e6)) }
	return image.Rect(
		pixel(min(a.X-ra, b.X-rb)-1), pixel(min(a.Y-squash*ra, b.Y-squash*rb)-1),
		pixel(max(a.X+ra, b.X+rb)+2), pixel(max(a.Y+squash*ra, b.Y+squash*rb)+2),
	).Intersect(c.rect)
}

// solid appends a limb, if it is in view.
func (c *camera) solid(out []Solid, l limb) []Solid {
	a, scaleA := c.project(l.a)
	b, scaleB := c.project(l.b)
	ra, rb, stretch := l.ra*scaleA, l.rb*scaleB, 1+skeleton.Length(l.wide)
	box := c.box(a, b, ra*stretch, rb*stretch, 1)
	if scaleA == 0 || scaleB == 0 || box.Empty() {
		return out
	}
	// Undo the stretch, then choose axes whose third is the line of sight.
	wide := skeleton.Unit(c.turn(l.wide))
	shrink := func(v vec) vec { return along(v, (1/stretch-1)*r3.Dot(v, wide), wide) }
	w := r3.Unit(shrink(vec{Z: 1}))
	u := r3.Unit(r3.Cross(vec{Y: 1}, w))
	u, v, w := shrink(u), shrink(r3.Cross(w, u)), shrink(w)
	d := r3.Sub(b, a)
	axis := vec{X: r3.Dot(u, d), Y: r3.Dot(v, d), Z: r3.Dot(w, d)}
	// Seen end on, one disc hides the other. Keep them just apart.
	if flat, least := math.Hypot(axis.X, axis.Y), math.Abs(rb-ra)+0.05; flat < least {
		sin, cos := math.Sincos(math.Atan2(axis.Y, axis.X))
		axis.X, axis.Y = least*cos, least*sin
	}
	return append(out, Solid{
		Box: box, Start: single(a), Axis: single(axis), Radius: float32(ra), Growth: float32(rb - ra),
		U: single(u), V: single(v), W: single(w), Color: l.color, middle: float32(a.Z + b.Z),
	})
}

func single(v vec) [3]float32 { return [3]float32{float32(v.X), float32(v.Y), float32(v.Z)} }

// shadow appends a limb's shadow, which is softer the higher the limb is.
func (c *camera) shadow(out []Decal, l limb) []Decal {
	slant := along(r3.Scale(0.5, c.right), 0.3, c.ahead)
	ha, hb := max(l.a.Y, 0), max(l.b.Y, 0)
	grow := 1.2 + skeleton.Length(l.wide)/2
	return c.decal(out, along(l.a, ha, slant), along(l.b, hb, slant),
		[2]float64{l.ra * grow, l.rb * grow}, [2]float64{0.02 + 0.025*ha, 0.02 + 0.025*hb}, Fade(Shade, 0.55))
}

// decal appends a stroke on the floor from under a to under b, if it is in view.
func (c *camera) decal(out []Decal, a, b vec, radius, blur [2]float64, tint color.NRGBA) []Decal {
	a.Y, b.Y = 0, 0
	if !finite(a) || !finite(b) {
		return out
	}
	sa, scaleA := c.project(a)
	sb, scaleB := c.project(b)
	// A disc on the floor looks flatter the lower the line of sight to it.
	squash := min(1.2, 1.2*c.Height*max(scaleA, scaleB)/c.Focal)
	box := c.box(sa, sb, 1.2*scaleA*(radius[0]+blur[0]), 1.2*scaleB*(radius[1]+blur[1]), squash)
	if scaleA == 0 || scaleB == 0 || box.Empty() {
		return out
	}
	ax, ay := c.ground(a)
	bx, by := c.ground(b)
	return append(out, Decal{
		Box: box, Color: tint,
		Start: [4]float32{float32(ax), float32(ay), float32(radius[0]), float32(blur[0])},
		Along: [4]float32{float32(bx - ax), float32(by - ay), float32(radius[1] - radius[0]), float32(blur[1] - blur[0])},
	})
}
