//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

// paths returns the paths that this processor can run, fastest first.
func paths() []*path {
	x86 := &cpu.X86
	if !x86.HasAVX2 || !x86.HasFMA {
		return []*path{&portable}
	}
	if !x86.HasAVX512F || !x86.HasAVX512DQ || !x86.HasAVX512BW || !x86.HasAVX512VL || !x86.HasBMI2 {
		return []*path{&avx2, &portable}
	}
	// Intel's processors with AMX multiply bfloat16 vectors no faster than float32.
	if x86.HasAVX512BF16 && !x86.HasAMXBF16 {
		avx512.pairs = &pairKernels{columns: pairColumnsAVX512, rows: pairRowsAVX512}
	}
	return []*path{&avx512, &avx2, &portable}
}

// run calls the assembly by name, so that t stays on the caller's stack.
func (t *tile) run() {
	switch {
	case t.paired:
		tilePairsAVX512(t)
	case active == &avx512:
		tileAVX512(t)
	case active == &avx2:
		tileAVX2(t)
	default:
		tilePortable(t)
	}
}
