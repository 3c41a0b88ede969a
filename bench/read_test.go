package bench

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"example.com/mocap/data"
	"example.com/mocap/gait"
	"example.com/mocap/mocap"
)

var bvhFlag = flag.String("bvh", "", "where BenchmarkRead leaves its file, for a peer to read")

// BenchmarkRead loads a BVH file of about 46 MB.
func BenchmarkRead(b *testing.B) {
	path := cmp.Or(*bvhFlag, filepath.Join(b.TempDir(), "long.bvh"))
	check(b, mocap.SaveStream(path, data.Model().NewWalker(gait.WalkOptions{}).Stream(60_000), mocap.SaveOptions{}))
	info, err := os.Stat(path)
	check(b, err)
	b.SetBytes(info.Size())
	for b.Loop() {
		_, err := mocap.Load(path, mocap.LoadOptions{})
		check(b, err)
	}
}
