// Package marker turns the trajectories of optical markers into joint angles.
//
// A [Set] is a trial as a C3D or TRC file holds it, in that file's units and
// axes. [Solve] recognises its labels, scales a skeletal model to the subject,
// and fits the model to every frame by least squares.
//
// The result is always the same humanoid, with the subject's bone lengths: in
// centimetres, Y up, and at rest a T-pose that faces +Z. A [Report] gives lengths
// in metres. Inside the package, lengths are metres and angles radians.
package marker
