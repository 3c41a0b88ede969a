//go:build !noasm

package kernel

// paths returns the paths that this processor can run, fastest first.
func paths() []*path { return []*path{&neon, &portable} }

// run calls the assembly by name, so that t stays on the caller's stack.
func (t *tile) run() {
	if active == &neon {
		tileNEON(t)
	} else {
		tilePortable(t)
	}
}
