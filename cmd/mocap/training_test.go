package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"example.com/mocap/internal/modelfile"
)

// counter is a trainer whose model is the sum of its ten steps.
type counter struct {
	done, sum int
	after     func(done int) error
}

func (c *counter) Step() error {
	c.done++
	c.sum += c.done
	return c.after(c.done)
}
func (c *counter) Progress() (done, total int) { return c.done, 10 }
func (c *counter) Checkpoint(w io.Writer) error {
	_, err := fmt.Fprint(w, c.done, c.sum)
	return err
}
func (c *counter) Restore(r io.Reader) error {
	_, err := fmt.Fscan(r, &c.done, &c.sum)
	return err
}

func TestTrainingDriver(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m.safetensors")
	if err := os.WriteFile(path, []byte("older"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args             string // the data, then flags
		stopAt, failAt   int
		steps            int
		wantErr, wantOut string
	}{
		{"a", 0, 3, 3, "training diverged", "older"},
		{"a", 4, 0, 4, "interrupted at 40%; add --resume", "older"},
		{"a", 0, 0, 0, "unfinished run", "older"},
		{"b --resume", 0, 0, 0, "other data", "older"},
		{"a --resume --seed 2", 0, 0, 0, "other settings", "older"},
		{"a --resume", 0, 0, 6, "<nil>", "10 55"},
		{"a --resume", 0, 0, 10, "<nil>", "10 55"},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		steps := 0
		model := &counter{after: func(done int) error {
			steps++
			switch done {
			case c.stopAt:
				cancel()
			case c.failAt:
				return modelfile.ErrNotFinite
			}
			return nil
		}}
		app := newApp()
		app.ErrWriter = io.Discard
		app.Commands = []*cli.Command{{Name: "fit", Flags: trainingFlags(), Action: func(c *cli.Context) error {
			return training{model, c.String("output"), c.Args().First(), c.String("seed"), model.Checkpoint}.run(c)
		}}}
		err := run(ctx, app, append([]string{"mocap", "fit", "-o", path}, strings.Fields(c.args)...))
		cancel()
		out, _ := os.ReadFile(path)
		if !strings.Contains(fmt.Sprint(err), c.wantErr) || string(out) != c.wantOut || steps != c.steps {
			t.Errorf("%+v: got %q after %d steps: %v", c, out, steps, err)
		}
	}
}

func TestPlainTextSpellsOutControls(t *testing.T) {
	var out strings.Builder
	fmt.Fprint(plainText{&out}, "zoë\x1b[2J\u009b\t\n")
	if want := "zoë\\u001b[2J\\u009b\t\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
