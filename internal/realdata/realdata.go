// Package realdata finds the data sets that tests use when they are present:
// in $MOCAP_SHARED, else in a folder named shared beside the checkout.
package realdata

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the path of name, such as "data/cmu-137/bvh", or skips the test.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	root := os.Getenv("MOCAP_SHARED")
	if root == "" {
		_, file, _, _ := runtime.Caller(0)
		root = filepath.Join(filepath.Dir(file), "..", "..", "..", "shared")
	}
	path := filepath.Join(root, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("needs real data, which is not in the repository: %v", err)
	}
	return path
}
