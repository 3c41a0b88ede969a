// Command dist builds the release archives. Run it with "make dist".
package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"example.com/mocap/internal/safefile"
)

// shipped goes into each archive beside the program.
var shipped = []string{"README.md", "LICENSE", "NOTICE", "CHANGELOG.md", "docs"}

func main() {
	log.SetFlags(0)
	version := flag.String("version", "unknown", "the version that the program reports")
	flag.Parse()
	for _, platform := range flag.Args() {
		if err := release(platform, *version); err != nil {
			log.Fatalf("%s: %v", platform, err)
		}
	}
}

func release(platform, version string) error {
	goos, goarch, _ := strings.Cut(platform, "/")
	name := fmt.Sprintf("mocap-%s-%s-%s", version, goos, goarch)
	stage, err := os.MkdirTemp("", "mocap-dist")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	dir := filepath.Join(stage, name)

	build := func(cgo, tags string) ([]byte, error) {
		cmd := exec.CommandContext(context.Background(), "go", "build", "-trimpath", "-tags="+tags,
			"-ldflags=-s -w -X main.version="+version, "-o", dir+"/", "./cmd/mocap")
		cmd.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED="+cgo)
		return cmd.CombinedOutput()
	}
	window := goos == runtime.GOOS && goarch == runtime.GOARCH
	if window {
		_, err := build("1", "viewer")
		window = err == nil
	}
	if !window {
		if out, err := build("0", ""); err != nil {
			return fmt.Errorf("%w\n%s", err, out)
		}
	}
	if err := errors.Join(copyShipped(dir), os.MkdirAll("dist", 0o777)); err != nil {
		return err
	}

	path, pack := filepath.Join("dist", name+".tar.gz"), packTar
	if goos == "windows" {
		path, pack = filepath.Join("dist", name+".zip"), packZip
	}
	log.Printf("%s (window: %t)", path, window)
	return safefile.Write(path, func(w io.Writer) error { return pack(w, os.DirFS(stage)) })
}

func copyShipped(dir string) error {
	for _, name := range shipped {
		info, err := os.Stat(name)
		switch {
		case err != nil:
			log.Printf("left out: %v", err)
			continue
		case info.IsDir():
			err = os.CopyFS(filepath.Join(dir, name), os.DirFS(name))
		default:
			var content []byte
			if content, err = os.ReadFile(name); err == nil {
				err = os.WriteFile(filepath.Join(dir, name), content, 0o666)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func packTar(w io.Writer, files fs.FS) error {
	zipped := gzip.NewWriter(w)
	archive := tar.NewWriter(zipped)
	return errors.Join(archive.AddFS(files), archive.Close(), zipped.Close())
}

func packZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}
