// Package kernel is the float32 arithmetic under the models: matrix products,
// activations, random numbers, optimiser steps and a parallel loop.
//
// Matrices are row-major, with one case a row. Weights are inputs × outputs.
// The destination comes first, belongs to the caller, and may be the very same
// matrix as an operand of an elementwise function. Shapes that disagree are a
// caller's bug, and panic.
//
// Every function but [Parallel] runs on the calling goroutine, and none
// allocates once warm. Each element of a result is computed by the same
// operations in the same order however rows and weights are divided among
// calls, so results never depend on the number of threads. They may differ in
// the last bits between paths.
//
// The path (AVX-512, AVX2, NEON or plain Go) is chosen at start-up. The noasm
// build tag leaves only plain Go. The assembly is written by the program in gen:
// change that, and run go generate.
package kernel
