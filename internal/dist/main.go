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
	"slices"
	"strings"

	"example.com/mocap/internal/safefile"
)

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

	build := func(cgo, tags string) error {
		env := append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED="+cgo)
		if _, err := goCommand(env, "build", "-trimpath", "-tags="+tags, "-ldflags=-s -w -X main.version="+version, "-o", dir+"/"); err != nil {
			return err
		}
		modules, err := goCommand(env, "list", "-deps", "-tags="+tags, "-f",
			"{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{else}}go {{.Root}}{{end}}")
		return errors.Join(err, copyLicences(filepath.Join(dir, "licences"), modules))
	}
	window := goos == runtime.GOOS && goarch == runtime.GOARCH && build("1", "viewer") == nil
	if !window {
		if err := build("0", ""); err != nil {
			return err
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

// goCommand runs the go tool on the command's package.
func goCommand(env []string, args ...string) (string, error) {
	var messages strings.Builder
	cmd := exec.CommandContext(context.Background(), "go", append(args, "./cmd/mocap")...)
	cmd.Env, cmd.Stderr = env, &messages
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%w\n%s", err, &messages)
	}
	return string(out), nil
}

// copyLicences takes lines that each hold a module's path and its folder.
func copyLicences(dir, modules string) error {
	var errs []error
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(modules))) {
		module, folder, found := strings.Cut(strings.TrimSpace(line), " ")
		if !found {
			continue
		}
		for _, pattern := range []string{"LICEN[CS]E*", "licenses/*", "font/gofont/ttfs/README"} {
			paths, err := filepath.Glob(filepath.Join(folder, pattern))
			errs = append(errs, err)
			for _, path := range paths {
				errs = append(errs, copyFile(filepath.Join(dir, module, filepath.Base(path)), path))
			}
		}
	}
	return errors.Join(errs...)
}

func copyShipped(dir string) error {
	errs := []error{os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("docs"))}
	for _, name := range []string{"README.md", "LICENSE", "NOTICE", "CHANGELOG.md"} {
		errs = append(errs, copyFile(filepath.Join(dir, name), name))
	}
	return errors.Join(errs...)
}

func copyFile(to, from string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), os.WriteFile(to, content, 0o666))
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
