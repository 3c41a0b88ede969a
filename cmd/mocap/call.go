package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/mocap/internal/safefile"
)

// usageError is a wrong call: exit 2, and a pointer to the command's help.
type usageError struct{ error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// run carries out a command line, whose flags may come before or after file names.
func run(ctx context.Context, app *cli.App, args []string) error {
	words := args[1:]
	if len(words) > 0 && words[0] == "help" {
		words = append(slices.Clone(words[1:]), "--help")
	}
	cmd, path, rest := findCommand(app, words)
	app.OnUsageError = func(_ *cli.Context, err error, _ bool) error { return usageError{err} }
	cmd.OnUsageError, cmd.HideHelpCommand = app.OnUsageError, true

	flags, files, err := splitFlags(cmd, rest)
	switch {
	case cmd.Action == nil && len(files) > 0:
		err = usagef("there is no command %q; the commands are %s", files[0], strings.Join(commandNames(cmd), ", "))
	case slices.Contains(flags, "--help") || slices.Contains(flags, "-h"):
		flags, files, err = []string{"--help"}, nil, nil
	}
	if err == nil {
		err = app.RunContext(ctx, slices.Concat(path, flags, []string{"--"}, files))
	}
	if _, wrongCall := errors.AsType[usageError](err); wrongCall {
		return fmt.Errorf("%w\nRun '%s --help' for its flags and an example", err, strings.Join(path, " "))
	}
	if errors.Is(err, context.Canceled) && !errors.Is(err, errInterrupted) {
		return errInterrupted
	}
	return err
}

// findCommand follows the leading words down the tree of commands.
func findCommand(app *cli.App, words []string) (cmd *cli.Command, path, rest []string) {
	cmd = &cli.Command{Subcommands: app.Commands, Flags: []cli.Flag{cli.VersionFlag}}
	path = []string{app.Name}
	for len(words) > 0 && cmd.Command(words[0]) != nil {
		cmd, path, words = cmd.Command(words[0]), append(path, words[0]), words[1:]
	}
	return cmd, path, words
}

func commandNames(cmd *cli.Command) []string {
	var names []string
	for _, sub := range cmd.VisibleCommands() {
		names = append(names, sub.Name)
	}
	return names
}

// unlimited, as the most arguments, allows any number.
const unlimited = -1

// arguments returns the command's file names, of which it takes least to most.
func arguments(c *cli.Context, least, most int) ([]string, error) {
	args := c.Args().Slice()
	switch {
	case len(args) < least:
		return nil, usagef("%s needs %s", c.Command.Name, c.Command.ArgsUsage)
	case most != unlimited && len(args) > most:
		return nil, usagef("unexpected argument %q", args[most])
	}
	return args, nil
}

// examples formats command lines for the end of a command's Description.
func examples(lines ...string) string {
	return "Examples:\n  " + strings.Join(lines, "\n  ")
}

func outputFlag(usage string) cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: usage}
}

// outputPath returns the value of -o, once sure that it can be written and is
// none of the inputs.
func outputPath(c *cli.Context, inputs ...string) (string, error) {
	path := c.String("output")
	if path == "" {
		return "", usagef("%s needs -o and the file to write", c.Command.Name)
	}
	return path, safefile.Check(path, inputs...)
}

func seedFlag() cli.Flag {
	return &cli.Uint64Flag{Name: "seed", Value: 1, Usage: "seed `N` of the random numbers; the same seed gives the same result"}
}
