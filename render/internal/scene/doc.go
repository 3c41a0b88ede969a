// Package scene is the one description of what is drawn, shared by the files
// that package render writes and by the viewer's window.
//
// An [Actor] watches a motion and turns it into a [View]: a figure, its shadow,
// its trail and its footprints over a checkered floor, already projected. A
// [Picture] is some views with flat [Sprite]s on top. A [Canvas] paints one in
// software, and the viewer's shaders paint the same numbers.
//
// Stage space is right-handed with Y up and the floor at 0. Every body is scaled
// to a height of 1.75, so a stage unit is about a metre. Ground space is the
// floor as a camera sees it: X to the right and Y ahead, from under the eye.
// Screen space is pixels, X to the right, Y down and Z towards the eye. Angles
// are radians and time is in seconds.
package scene
