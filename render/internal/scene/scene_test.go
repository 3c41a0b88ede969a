package scene

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/internal/testrig"
	"example.com/mocap/mocap"
	"example.com/mocap/render/internal/scenetest"
	"example.com/mocap/skeleton"
)

var frame = image.Rect(0, 0, 320, 240)

func acted(t *testing.T, walk testrig.Walk) *Actor {
	clip := walk.Clip()
	body, pose := scenetest.Body(t, clip), clip.Skeleton.Rest()
	actor := NewActor(clip.Skeleton, body, Floor(clip, body), clip.FrameTime)
	for i, planted := range mocap.Contacts(clip, body) {
		clip.Pose(pose, i)
		actor.Show(pose, planted)
	}
	return actor
}

func paint(views ...View) *Canvas {
	canvas := NewCanvas(frame.Size())
	canvas.Paint(&Picture{Views: views})
	return canvas
}

// The closed form must agree with trying many balls along the limb, at every pixel.
func TestSolidMatchesItsBalls(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	point := func() vec { return vec{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()} }
	cam := newCamera(frame, ThreeQuarter, vec{Y: 1}, 0)
	for range 12 {
		l := limb{along(vec{Y: 1}, 0.1, point()), along(vec{Y: 1}, 0.1, point()), 0.05 + 0.05*random.Float64(), 0.08, r3.Scale(0.3, point()), Left}
		s := cam.solid(nil, l)[0]
		canvas := NewCanvas(frame.Size())
		canvas.solid(&s)
		a, scaleA := cam.project(l.a)
		b, scaleB := cam.project(l.b)
		wide := skeleton.Unit(cam.turn(l.wide))
		shrink := func(v vec) vec { return along(v, (1/(1+skeleton.Length(l.wide))-1)*r3.Dot(v, wide), wide) }
		// nearest casts a pixel's ray at balls that are grown by some pixels.
		nearest := func(x, y int, grown float64) float64 {
			best, ray := math.Inf(-1), shrink(vec{Z: 1})
			for i := range 51 {
				u := float64(i) / 50
				from := shrink(r3.Sub(vec{X: float64(x) + 0.5, Y: float64(y) + 0.5}, skeleton.Lerp(a, b, u)))
				radius, half := lerp(l.ra*scaleA, l.rb*scaleB, u)+grown, r3.Dot(from, ray)
				if d := half*half - r3.Norm2(ray)*(r3.Norm2(from)-radius*radius); d >= 0 {
					best = max(best, (math.Sqrt(d)-half)/r3.Norm2(ray))
				}
			}
			return best
		}
		for y := s.Box.Min.Y - 3; y < s.Box.Max.Y+3; y++ {
			for x := s.Box.Min.X - 3; x < s.Box.Max.X+3; x++ {
				got := float64(canvas.depth[y*frame.Dx()+x])
				inside, outside := !math.IsInf(nearest(x, y, -0.3), 0), math.IsInf(nearest(x, y, 0.3), 0)
				if inside && math.Abs(got-nearest(x, y, 0)) > 0.1 || outside && got != noDepth {
					t.Fatalf("%+v: depth %g at (%d, %d), want %g", l, got, x, y, nearest(x, y, 0))
				}
			}
		}
	}
}

// If the floor moved under the feet, a planted foot would seem to slide.
func TestTilesStayWhereTheyAre(t *testing.T) {
	for _, heading := range []float64{0, 0.7, -2} {
		for _, far := range []float64{0, -3000} {
			corner := far - tileSize/2 // of the four tiles
			cam := newCamera(frame, ThreeQuarter, vec{X: corner + 0.1, Y: 0.9, Z: corner - 0.2}, heading)
			img := paint(cam.view()).Image
			for _, tile := range []image.Point{{0, 0}, {-1, 0}, {0, -1}, {-1, -1}} {
				at, _ := cam.project(vec{X: corner + 0.25 + 0.5*float64(tile.X), Z: corner + 0.25 + 0.5*float64(tile.Y)})
				if light := img.RGBAAt(int(at.X), int(at.Y)).R > 224; light != (tile.X == tile.Y) {
					t.Errorf("heading %g at %g: tile %v has the wrong colour", heading, far, tile)
				}
			}
		}
	}
}

func TestLeftIsOrange(t *testing.T) {
	img := paint(acted(t, testrig.Walk{}).View(frame, Orbit{Pitch: 0.2, Zoom: 1}, 1)).Image
	if left, right := scenetest.Sides(img, frame); right.Empty() || left.Max.X < right.Max.X+10 || left.Min.X < right.Min.X+10 {
		t.Errorf("from the front, orange at %v should be to the right of blue at %v", left, right)
	}
}

func TestEachStepLeavesOnePrint(t *testing.T) {
	actor := acted(t, testrig.Walk{Seconds: 20}) // a stride of 110 cm each second
	for side, prints := range actor.prints {
		if len(prints) < Memory-1 || len(prints) > Memory+1 {
			t.Fatalf("foot %d has %d prints", side, len(prints))
		}
		if stride := skeleton.Length(r3.Sub(prints[2].b, prints[1].b)) / actor.scale; math.Abs(stride-110) > 1 {
			t.Errorf("foot %d's prints are %g cm apart", side, stride)
		}
	}
}

func TestViewsInterpolate(t *testing.T) {
	actor := acted(t, testrig.Walk{})
	var at [3]vec
	for i := range at {
		actor.View(frame, ThreeQuarter, float64(i)/2)
		at[i] = actor.between[0]
	}
	if at[0] == at[2] || skeleton.Length(r3.Sub(at[1], skeleton.Lerp(at[0], at[2], 0.5))) > 1e-9 {
		t.Errorf("the hips go through %v", at)
	}
}

func TestAnyOrbitPaintsInsideItsView(t *testing.T) {
	actor, cell := acted(t, testrig.Walk{}), frame.Inset(40)
	for _, pitch := range []float64{-9, 0, 9} {
		for _, zoom := range []float64{0, 1, 99} {
			img := paint(actor.View(cell, ThreeQuarter.Moved(pitch, pitch, zoom), 1)).Image
			if box := scenetest.Figure(img, frame); box.Empty() || !box.In(cell) {
				t.Errorf("pitch %g, zoom %g: the figure is at %v", pitch, zoom, box)
			}
		}
	}
}

func TestGridFillsItsArea(t *testing.T) {
	if got := Columns(10, image.Pt(16, 9)); got != 5 {
		t.Errorf("ten figures get %d columns", got)
	}
	area := image.Rect(7, 9, 500, 301)
	cells := Grid(area, 6, 3)
	if cells[0].Min != area.Min || cells[5].Max != area.Max || cells[0].Overlaps(cells[1]) || cells[1].Overlaps(cells[4]) {
		t.Errorf("cells %v", cells)
	}
}
