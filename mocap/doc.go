// Package mocap loads, resamples and saves motion, finds labelled takes in
// folders and manifests, and turns clips into a model's features and back.
//
// A clip keeps the lengths and axes of its file, as package skeleton describes.
// Time is in seconds and rates are frames a second. Frames count from 0, and a
// range includes its start but not its end. Features are one row of float32 a
// frame, and do not change when a clip is moved or turned about the vertical.
//
// A file's extension gives its format. Errors and warnings start with its path.
package mocap
