package data

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"example.com/mocap/internal/safefile"
	"example.com/mocap/mocap/acclaim"
)

const (
	maxDownload     = 256 << 20 // bytes in one file; the largest trial has a few million
	downloadTimeout = 10 * time.Minute
)

// Fetch downloads the set from s.URL into folder, ready for training: the
// skeleton, CREDIT.txt, and a sub-folder for each style. A file is saved only
// once it has arrived whole and can be read. Files already there are kept, so a
// second call finishes what a failed one began. If progress is not nil, it is
// told how many trials are done.
func (s Set) Fetch(ctx context.Context, folder string, progress func(done, total int)) error {
	var asf *acclaim.ASF
	err := s.fetch(ctx, s.Skeleton, folder, func(r io.Reader) (err error) {
		asf, err = acclaim.DecodeASF(r)
		return err
	})
	if err != nil {
		return err
	}
	credit := filepath.Join(folder, "CREDIT.txt")
	if _, err := os.Stat(credit); err != nil {
		if err := safefile.WriteBytes(credit, []byte(s.Credit+"\n"+s.Terms+"\n")); err != nil {
			return err
		}
	}
	for i, trial := range s.Trials {
		err := s.fetch(ctx, trial.File, filepath.Join(folder, trial.Style), func(r io.Reader) error {
			_, warnings, err := asf.DecodeAMC(r)
			if len(warnings) > 0 {
				return errors.New(warnings[0])
			}
			return err
		})
		if err != nil {
			return err
		}
		if progress != nil {
			progress(i+1, len(s.Trials))
		}
	}
	return nil
}

// fetch makes sure that folder has the named file, and that check accepts it.
func (s Set) fetch(ctx context.Context, name, folder string, check func(io.Reader) error) error {
	path := filepath.Join(folder, name)
	if content, err := os.ReadFile(path); err == nil {
		if err := check(bytes.NewReader(content)); err != nil {
			return fmt.Errorf("%s is already there but damaged; remove it and fetch again: %w", path, err)
		}
		return nil
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	address, err := url.JoinPath(s.URL, s.Folder, name)
	if err != nil {
		return err
	}
	content, err := download(ctx, address)
	if err == nil {
		err = check(bytes.NewReader(content))
	}
	if err != nil {
		return fmt.Errorf("cannot fetch %s: %w; try again to go on from this file", address, err)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return safefile.WriteBytes(path, content)
}

func download(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: downloadTimeout}).Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // The wrapper only repeats the address.
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, maxDownload+1))
	if len(content) > maxDownload {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxDownload>>20)
	}
	return content, err
}
