// Package scenetest helps tests to look at pictures. Positions are in pixels.
package scenetest

import (
	"image"
	"testing"

	"example.com/mocap/skeleton"
)

// Body returns a clip's body.
func Body(tb testing.TB, clip *skeleton.Clip) skeleton.Body {
	tb.Helper()
	body, err := skeleton.Detect(clip, skeleton.Hints{})
	if err != nil {
		tb.Fatal(err)
	}
	return body
}

// Sides returns the boxes round the strongly orange and the strongly blue
// pixels of an area. Footprints are too pale to count.
func Sides(img image.Image, area image.Rectangle) (left, right image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			switch r, _, b, _ := img.At(x, y).RGBA(); {
			case r > 4*b:
				left = left.Union(image.Rect(x, y, x+1, y+1))
			case b > 4*r:
				right = right.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return left, right
}

// Figure returns the box round the limbs in an area.
func Figure(img image.Image, area image.Rectangle) image.Rectangle {
	left, right := Sides(img, area)
	return left.Union(right)
}
