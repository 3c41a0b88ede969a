// Package safefile writes files whole or not at all.
//
// Content goes to a temporary file beside the target, which is synced and then
// renamed over it. An error at any point leaves an older file as it was.
package safefile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// pending holds the temporary files in use, for Abandon.
var pending = struct {
	sync.Mutex
	files map[*os.File]bool // nil once abandoned
}{files: map[*os.File]bool{}}

// Write makes the file at path from what write writes, through a buffer. If
// path is a symbolic link its target is replaced. An older file's permissions
// are kept. An error of write's own is returned as it is.
func Write(path string, write func(io.Writer) error) error {
	return replace(path, func(f *os.File) error {
		buf := bufio.NewWriterSize(f, 1<<18)
		if err := write(buf); err != nil {
			return err
		}
		return buf.Flush()
	})
}

// WriteBytes is Write for content that is already in memory.
func WriteBytes(path string, content []byte) error {
	return replace(path, func(f *os.File) error {
		_, err := f.Write(content)
		return err
	})
}

// Check reports, before any work is done, why path cannot be written, or that
// it is one of the inputs under any name.
func Check(path string, inputs ...string) error {
	if out, err := os.Stat(path); err == nil {
		for _, input := range inputs {
			if in, err := os.Stat(input); err == nil && os.SameFile(in, out) {
				return fmt.Errorf("cannot write %s: it would replace the input %s; choose another name", path, input)
			}
		}
	}
	f, _, err := create(path)
	if err != nil {
		return err
	}
	discard(f)
	return nil
}

// Abandon removes the temporary files of all unfinished writes and makes every
// later write fail. A program calls it just before it exits on a signal.
func Abandon() {
	pending.Lock()
	defer pending.Unlock()
	for f := range pending.files {
		remove(f)
	}
	pending.files = nil
}

func replace(path string, write func(*os.File) error) error {
	f, target, err := create(path)
	if err != nil {
		return err
	}
	defer discard(f)
	if err := write(f); err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == f.Name() {
			return cannotWrite(path, err)
		}
		return err
	}
	if err := f.Sync(); err != nil {
		return cannotWrite(path, err)
	}
	if err := f.Close(); err != nil {
		return cannotWrite(path, err)
	}
	if err := os.Rename(f.Name(), target); err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

// create opens a temporary file beside target, the file that path stands for.
func create(path string) (f *os.File, target string, err error) {
	target = path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	old, err := os.Stat(target)
	exists := err == nil
	switch {
	case !exists && !errors.Is(err, fs.ErrNotExist):
		return nil, "", cannotWrite(path, err)
	case path == "":
		return nil, "", errors.New("the output's name is empty")
	case exists && !old.Mode().IsRegular():
		return nil, "", fmt.Errorf("cannot write %s: it is a folder or a device; name a file", path)
	case exists && old.Mode().Perm()&0o200 == 0:
		return nil, "", fmt.Errorf("cannot write %s: it is read-only; choose another name", path)
	}

	pending.Lock()
	defer pending.Unlock()
	if pending.files == nil {
		return nil, "", fmt.Errorf("cannot write %s: the program is stopping", path)
	}
	name := filepath.Join(filepath.Dir(target), ".mocap-"+rand.Text()[:10]+".tmp")
	f, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", fmt.Errorf("cannot write %s: the folder %s does not exist; create it first", path, filepath.Dir(target))
	}
	if err != nil {
		return nil, "", cannotWrite(path, err)
	}
	if exists {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	pending.files[f] = true
	return f, target, nil
}

func discard(f *os.File) {
	pending.Lock()
	defer pending.Unlock()
	remove(f)
	delete(pending.files, f)
}

// remove ignores errors: after a finished write f is closed and renamed already.
func remove(f *os.File) {
	_ = f.Close()
	_ = os.Remove(f.Name())
}

// cannotWrite names the user's file in place of the temporary one.
func cannotWrite(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
