// Command mocap learns how someone moves from motion captures and then walks
// that way. Run "mocap help" for its commands.
//
// Results go to standard output, progress and warnings to standard error. It
// exits with 1 after a failure, 2 after a wrong call and 130 when interrupted.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/urfave/cli/v2"
)

// version is set by "make dist"; other builds take theirs from the module.
var version string

func main() {
	app := newApp()
	err := run(interruptible(), app, os.Args)
	if err != nil {
		fmt.Fprintln(app.ErrWriter, "mocap:", err)
	}
	os.Exit(exitCode(err))
}

func newApp() *cli.App {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	return &cli.App{
		Name:                      "mocap",
		Usage:                     "learn how someone moves from motion captures, then walk that way",
		UsageText:                 "mocap COMMAND [FILE...] [flags]",
		Description:               examples("mocap demo", "mocap help train"),
		Version:                   version,
		Commands:                  commands(),
		Writer:                    plainText{os.Stdout},
		ErrWriter:                 plainText{os.Stderr},
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {}, // main exits
	}
}

func exitCode(err error) int {
	_, wrongCall := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case wrongCall:
		return 2
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	}
	return 1
}
