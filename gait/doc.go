// Package gait learns styles of walking from motion captures and generates them.
//
// [LoadCaptures] prepares labelled takes, [Train] fits a [Model] to them, and a
// [Walker] streams poses from it in any blend of styles, steered as it goes.
//
// Poses are local, on the training skeleton and in its units and axes. A walk
// starts at the origin on a floor at height 0, and heads along +Z if Y is up or
// −Y if Z is up. It has [FrameRate] frames a second. Speeds are multiples of a
// style's own, turns are degrees a second and positive to the left, and times
// are seconds.
//
// A Model is read-only and may be shared by any number of goroutines. A Walker
// or a [Crowd] is for one at a time.
package gait

// Models learn and walk at one frame rate. [mocap.Resample] gives any other.
const (
	FrameRate = 30
	FrameTime = 1.0 / FrameRate
)
