// Package skeleton holds joint hierarchies, poses and clips, with forward and
// inverse kinematics and the detection of body parts.
//
// Space is right-handed. Lengths and axes are those of the file that a
// skeleton came from; a [Body] says which way is up and how long a unit is.
// Angles are radians, except in a [Clip]'s rotation channels, which are degrees
// as in a file. Time is in seconds. Rotations act on column vectors.
//
// Joints are a flat array with parents first. A [Pose] has one [Transform] for
// each joint, End Sites included. It is local (relative to the parent) unless
// its name says world. The caller owns every output buffer.
package skeleton
