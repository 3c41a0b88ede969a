package safefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// old returns a file, alone in its folder, that holds "old".
func old(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "walk.bvh")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	return path
}

func wantAlone(t *testing.T, path, want string) {
	t.Helper()
	got, _ := os.ReadFile(path)
	files, _ := os.ReadDir(filepath.Dir(path))
	if string(got) != want || len(files) != 1 {
		t.Errorf("got %q among %v, want only %q", got, files, want)
	}
}

func TestWriteFollowsLinksAndKeepsPermissions(t *testing.T) {
	path, link := old(t), filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(path, link))
	must(t, Write(link, func(w io.Writer) error { _, err := io.WriteString(w, "new"); return err }))
	wantAlone(t, path, "new")
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Error(info.Mode())
	}
}

func TestFullDiskKeepsTheOldFile(t *testing.T) {
	path := old(t)
	err := replace(path, func(f *os.File) error {
		_, err := f.WriteString("half")
		must(t, err)
		return &fs.PathError{Op: "write", Path: f.Name(), Err: syscall.ENOSPC}
	})
	if !errors.Is(err, syscall.ENOSPC) || !strings.HasPrefix(err.Error(), "cannot write "+path) {
		t.Error(err)
	}
	wantAlone(t, path, "old")
}

func TestCheck(t *testing.T) {
	path, dir := old(t), t.TempDir()
	must(t, Check(path, filepath.Join(dir, "other")))
	wantAlone(t, path, "old")
	must(t, os.Symlink(path, filepath.Join(dir, "soft")))
	must(t, os.Link(path, filepath.Join(dir, "hard")))
	must(t, os.WriteFile(filepath.Join(dir, "locked"), nil, 0o400))
	for name, want := range map[string]string{
		"soft": "replace the input", "hard": "replace the input", ".": "a folder",
		"no/such": "does not exist", "locked": "read-only", "locked/x": "not a directory",
	} {
		if err := Check(filepath.Join(dir, name), path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestAbandonLeavesNothing(t *testing.T) {
	t.Cleanup(func() { pending.files = map[*os.File]bool{} })
	path := old(t)
	err := Write(path, func(io.Writer) error {
		Abandon()
		wantAlone(t, path, "old")
		return nil
	})
	if err == nil || WriteBytes(path, nil) == nil {
		t.Error("a write succeeded after Abandon")
	}
	wantAlone(t, path, "old")
}
