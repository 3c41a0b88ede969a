//go:build noasm || !(amd64 || arm64)

package kernel

func paths() []*path { return []*path{&portable} }

func (t *tile) run() { tilePortable(t) }
