package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/mocap/internal/modelfile"
	"example.com/mocap/mocap"
)

func infoCommand() *cli.Command {
	return &cli.Command{
		Name:      "info",
		Usage:     "describe clips and models",
		ArgsUsage: "FILE...",
		Description: "For a clip: its length, its gaps, and the body, up axis and scale that were detected.\n" +
			"A folder or a manifest stands for its clips. With --json, one file gives an object,\n" +
			"and anything else an array of them.\n\n" +
			examples("mocap info walk.bvh", "mocap info styles.safetensors --json"),
		Flags:  append(clipFlags(), jsonFlag()),
		Action: info,
	}
}

// A description is what info says of one file: its JSON, or its fields as text.
type description interface {
	fields() []field
}

type field struct{ name, value string }

func info(c *cli.Context) error {
	args, err := arguments(c, 1, unlimited)
	if err != nil {
		return err
	}
	reader, err := newClipReader(c)
	if err != nil {
		return err
	}
	paths, err := filesIn(args)
	errs, all := []error{err}, []description{}
	for _, path := range paths {
		if err := c.Err(); err != nil {
			return err
		}
		d, err := describe(path, reader)
		switch {
		case err != nil:
			errs = append(errs, err)
		case c.Bool("json"):
			all = append(all, d)
		default:
			printFields(c, path, d.fields())
		}
	}
	switch one := len(args) == 1 && len(paths) == 1 && paths[0] == args[0]; {
	case one && len(all) == 1:
		errs = append(errs, printJSON(c, all[0]))
	case !one && c.Bool("json"):
		errs = append(errs, printJSON(c, all))
	}
	return errors.Join(errs...)
}

// filesIn replaces folders and manifests by their motion files.
func filesIn(args []string) (paths []string, err error) {
	for _, arg := range args {
		if stat, _ := os.Stat(arg); stat == nil || !stat.IsDir() && !hasExtension(arg, ".csv") && !hasExtension(arg, ".tsv") {
			paths = append(paths, arg)
			continue
		}
		takes, failure := mocap.Takes([]string{arg}, "any")
		err = errors.Join(err, failure)
		seen := map[string]bool{}
		for _, take := range takes {
			if !seen[take.Path] {
				paths, seen[take.Path] = append(paths, take.Path), true
			}
		}
	}
	return paths, err
}

func describe(path string, reader clipReader) (description, error) {
	clip, clipErr := describeClip(path, reader)
	if !errors.Is(clipErr, mocap.ErrExtension) {
		return clip, clipErr
	}
	file, err := modelfile.Load(path)
	switch {
	case err == nil:
		return describeModel(path, file)
	case hasExtension(path, modelfile.Ext):
		return nil, err
	}
	return nil, clipErr
}

func printFields(c *cli.Context, title string, fields []field) {
	width := 0
	for _, f := range fields {
		width = max(width, len(f.name))
	}
	var text strings.Builder
	for _, f := range fields {
		fmt.Fprintf(&text, "\n  %-*s  %s", width, f.name, f.value)
	}
	printf(c, "%s%s", title, text.String())
}
