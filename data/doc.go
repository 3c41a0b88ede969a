// Package data holds the embedded model and the catalogue of public data sets.
//
// Captures are fetched as their publisher wrote them: CMU's are 120 frames a
// second, Y up, and 0.056444 m a unit.
package data
