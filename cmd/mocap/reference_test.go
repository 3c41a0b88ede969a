package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

var updateReference = flag.Bool("update", false, "rewrite docs/commands.md from the commands' help")

const referenceHead = `# Commands

This page is each command's ` + "`--help`; `make reference`" + ` rewrites it.

Flags may come before or after file names. Formats go by extension. Results go to standard output, and
progress and warnings to standard error. The exit status is 1 for a failure, 2 for a wrong call and 130
after Ctrl-C. A file is written whole or not at all, and never over an input.
`

func TestTheReferenceIsTheHelp(t *testing.T) {
	const path = "../../docs/commands.md"
	var page strings.Builder
	page.WriteString(referenceHead)
	var describe func(words []string, cmds []*cli.Command)
	describe = func(words []string, cmds []*cli.Command) {
		for _, cmd := range cmds {
			call := slices.Concat(words, []string{cmd.Name})
			if len(cmd.Subcommands) > 0 {
				describe(call, cmd.Subcommands)
				continue
			}
			var help strings.Builder
			app := newApp()
			app.Writer, app.ErrWriter = &help, io.Discard
			if err := run(t.Context(), app, append(call, "--help")); err != nil {
				t.Fatal(err)
			}
			_, usage, _ := strings.Cut(help.String(), "USAGE:")
			fmt.Fprintf(&page, "\n## %s\n\n%s%s.\n\n```text\nUSAGE:%s\n```\n", strings.Join(call, " "), strings.ToUpper(cmd.Usage[:1]), cmd.Usage[1:], strings.TrimRight(usage, " \n"))
		}
	}
	describe([]string{"mocap"}, commands())
	if *updateReference {
		if err := os.WriteFile(path, []byte(page.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(saved), "\r\n", "\n") != page.String() {
		t.Errorf("%s is not the commands' help (error: %v); run make reference", path, err)
	}
}
