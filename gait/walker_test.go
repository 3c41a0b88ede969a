package gait

import (
	"math"
	"slices"
	"testing"

	"example.com/mocap/skeleton"
)

func TestASeedDecidesTheWalk(t *testing.T) {
	eachStyle(func(m *Model, name string, blend Blend) {
		end := func(seed uint64) skeleton.Pose {
			return worldPoses(m.NewWalker(WalkOptions{Style: blend, Seed: seed}).Stream(20 * FrameRate))[20*FrameRate-1]
		}
		first := end(1)
		if !slices.Equal(first, end(1)) {
			t.Errorf("%s: one seed gave two walks", name)
		}
		if apart := max(farthest(first, end(2)), farthest(first, end(3))) * m.Body.Metres; apart < 0.5 {
			t.Errorf("%s: three seeds end within %.2f m", name, apart)
		}
	})
}

func TestACrowdWalksAsItsMembersWouldAlone(t *testing.T) {
	m := tiny()
	options, poses := make([]WalkOptions, bandSize+3), make([]skeleton.Pose, bandSize+3)
	for i := range options {
		options[i], poses[i] = WalkOptions{Style: Blend{float64(i % 3), 1}, Seed: uint64(i), Raw: i%5 == 0}, m.Skeleton.Rest()
	}
	crowd := m.NewCrowd(options)
	for i := range options {
		crowd.Walker(i).SetTurn(float64(i))
	}
	for range 20 {
		crowd.Next(poses)
	}
	for _, i := range []int{0, 7, bandSize + 2} {
		w, pose := m.NewWalker(options[i]), m.Skeleton.Rest()
		w.SetTurn(float64(i))
		for range 20 {
			w.Next(pose)
		}
		if !slices.Equal(pose, poses[i]) {
			t.Errorf("walker %d differs in the crowd", i)
		}
	}
}

func TestRequestsShowWithinATenthOfASecond(t *testing.T) {
	m := tiny()
	a, b := m.NewWalker(WalkOptions{}), m.NewWalker(WalkOptions{})
	if !slices.Equal(worldPoses(a.Stream(10))[9], worldPoses(b.Stream(10))[9]) {
		t.Fatal("the walks differ before any request")
	}
	b.SetStyle(m.Only(1))
	if slices.Equal(worldPoses(a.Stream(3))[2], worldPoses(b.Stream(3))[2]) {
		t.Error("a change of style does not show in three frames")
	}
}

func TestUnusableBlendsAreIgnored(t *testing.T) {
	w := tiny().NewWalker(WalkOptions{Style: Blend{1, 3}})
	for _, blend := range []Blend{{0, 0}, {-1, 2}, {math.NaN(), 1}, {math.Inf(1), 1}} {
		if w.SetStyle(blend); !slices.Equal(w.Style(), Blend{0.25, 0.75}) {
			t.Errorf("after %v the style is %v", blend, w.Style())
		}
	}
}

func TestAWalkStartsAtTheOriginAndStepsOnBothFeet(t *testing.T) {
	m := tiny()
	w, pose := m.NewWalker(WalkOptions{}), m.Skeleton.Rest()
	if hips := worldPoses(w.Stream(1))[0][m.Body.Hips].Pos; math.Hypot(hips.X, hips.Z) > 1 {
		t.Errorf("the hips start at %v", hips)
	}
	seen := map[[2]bool]int{}
	for range 4 * FrameRate {
		w.Next(pose)
		seen[w.Planted()]++
	}
	if min(seen[[2]bool{true, false}], seen[[2]bool{false, true}]) < FrameRate {
		t.Errorf("frames by the feet planted: %v", seen)
	}
}
