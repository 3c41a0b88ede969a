package testrig

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"example.com/mocap/skeleton"
)

func position(clip *skeleton.Clip, frame int, name string) vec {
	world := clip.Skeleton.Rest()
	clip.World(world, frame)
	return world[clip.Skeleton.Find(name)].Pos
}

func TestOneFootIsAlwaysPlanted(t *testing.T) {
	for _, w := range []Walk{
		{}, {Stride: 140, Cadence: 2.4}, {Stride: -70}, {InPlace: true, Turn: 40}, {Crouch: 25, Lean: 50},
		{Turn: -45, Vary: 0.1, Seed: 3, FPS: 120}, {Stand: 1, Seconds: 7}, {Build: Build{Legs: 0.6, Twist: true, Feet: 1.3}},
	} {
		clip := w.Clip()
		for frame := 1; frame < clip.Frames(); frame++ {
			stillest := math.Inf(1)
			for _, side := range sides {
				was, is := position(clip, frame-1, side+"ToeBase"), position(clip, frame, side+"ToeBase")
				stillest = min(stillest, skeleton.Length(r3.Sub(is, was)))
				if is.Y < 1.99 {
					t.Fatalf("%+v frame %d: a toe is at height %v", w, frame, is.Y)
				}
			}
			if stillest > 0.01 {
				t.Fatalf("%+v frame %d: the stiller toe moves %v", w, frame, stillest)
			}
		}
	}
}

func TestWalkGoesWhereAsked(t *testing.T) {
	if got := position(Walk{Stride: 80}.Clip(), 90, "Hips"); math.Abs(got.Z-240) > 1e-6 {
		t.Errorf("three strides of 80 end at %v", got)
	}
	if got := position(Walk{Turn: 30}.Clip(), 90, "Hips"); got.X < 100 {
		t.Errorf("a left turn ends at %v", got)
	}
	clip := Walk{Stand: 1, Seconds: 7, Vary: 0.1}.Clip()
	for _, frame := range []int{0, 185} {
		for i, value := range clip.Row(frame) {
			if later := clip.Row(frame + 24)[i]; math.Abs(later-value) > 0.1 {
				t.Fatalf("standing from frame %d, channel %d goes from %v to %v", frame, i, value, later)
			}
		}
	}
	if slices.Equal(Walk{Vary: 0.1}.Clip().Values, Walk{Vary: 0.1, Seed: 1}.Clip().Values) {
		t.Error("two seeds give one walk")
	}
}

func TestRewritesKeepTheMotion(t *testing.T) {
	clip := Walk{Turn: 20}.Clip()
	p := position(clip, 50, "LeftHand")
	for name, c := range map[string]struct {
		clip *skeleton.Clip
		want vec
	}{
		"ZUp":       {ZUp(clip), vec{X: p.X, Y: -p.Z, Z: p.Y}},
		"AlongX":    {AlongX(clip), p},
		"Scaled":    {Scaled(clip, 0.01), r3.Scale(0.01, p)},
		"Reordered": {Reordered(clip, "YZX"), p},
		"UnderRoot": {UnderRoot(clip), p},
		"Moved":     {Moved(clip, 90, vec{Y: 5}), vec{X: p.Z, Y: p.Y + 5, Z: -p.X}},
		"Without":   {Without(clip, "LeftUpLeg", "Neck"), p},
	} {
		if got := position(c.clip, 50, "LeftHand"); skeleton.Length(r3.Sub(got, c.want)) > 1e-6 {
			t.Errorf("%s puts the hand at %v, want %v", name, got, c.want)
		}
	}
}
