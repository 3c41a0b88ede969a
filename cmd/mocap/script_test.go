package main

import (
	"encoding/json"
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/urfave/cli/v2"

	"example.com/mocap/internal/realdata"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"mocap": main, "eager-mocap": eagerMocap})
}

// TestScripts runs testdata/script/*.txtar. Beyond testscript's own commands:
//
//	exits N PROGRAM ARG...   runs a program that must exit with status N
//	validjson FILE           FILE, or stdout, is one JSON value
//	realdata VAR PATH        sets $VAR to a real data set, or skips the script
//
// $REPO is the root of the repository, for its fixtures.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			repo, err := filepath.Abs("../..")
			env.Setenv("REPO", repo)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Values["t"] = env.T()
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits,
			"validjson": func(ts *testscript.TestScript, _ bool, args []string) {
				if !json.Valid([]byte(ts.ReadFile(args[0]))) {
					ts.Fatalf("%s is not JSON", args[0])
				}
			},
			"realdata": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Setenv(args[0], realdata.Path(ts.Value("t").(testing.TB), args[1]))
			},
		},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	var check func(path string, cmds []*cli.Command)
	check = func(path string, cmds []*cli.Command) {
		for _, cmd := range cmds {
			name := path + " " + cmd.Name
			if _, shown, _ := strings.Cut(cmd.Description, "Example"); !strings.Contains(shown, name) {
				t.Errorf("the help of %q has no example", name)
			}
			check(name, cmd.Subcommands)
		}
	}
	check("mocap", commands())
}
