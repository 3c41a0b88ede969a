package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"
)

// plainText spells out control characters, so that a name in a user's file
// cannot command the terminal. The spelling is JSON's, which stays valid.
type plainText struct{ w io.Writer }

func (p plainText) Write(text []byte) (int, error) {
	out := make([]byte, 0, len(text))
	for rest := text; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = append(out, rest[:size]...)
		}
		rest = rest[size:]
	}
	if _, err := p.w.Write(out); err != nil {
		return 0, err
	}
	return len(text), nil
}

// printf writes a line of results to standard output.
func printf(c *cli.Context, format string, args ...any) {
	fmt.Fprintln(c.App.Writer, fmt.Sprintf(format, args...))
}

// notef writes a line of progress to standard error.
func notef(c *cli.Context, format string, args ...any) {
	fmt.Fprintln(c.App.ErrWriter, fmt.Sprintf(format, args...))
}

// warnf writes a warning to standard error.
func warnf(c *cli.Context, format string, args ...any) {
	notef(c, "warning: %s", fmt.Sprintf(format, args...))
}

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print the result as JSON", DisableDefaultText: true}
}

// printJSON writes a result to standard output.
func printJSON[T any](c *cli.Context, result T) error {
	enc := json.NewEncoder(c.App.Writer)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	return enc.Encode(result)
}

// progress is a bar with the time left. It shows only on a terminal.
type progress struct {
	label string
	bar   *progressbar.ProgressBar
	first int // work already done when the bar appeared
	quiet bool
}

// newProgress returns a bar that appears at the first update. Defer its close.
func newProgress(label string) *progress {
	return &progress{label: label, quiet: !term.IsTerminal(int(os.Stderr.Fd()))}
}

// update shows that done of total is done. It fits the library's observers.
func (p *progress) update(done, total int) {
	if p.quiet || done >= total {
		return
	}
	if p.bar == nil {
		p.first = done
		p.bar = progressbar.NewOptions(total-done,
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetDescription(p.label),
			progressbar.OptionSetPredictTime(true),
			progressbar.OptionSetWidth(30),
			progressbar.OptionThrottle(100*time.Millisecond))
	}
	_ = p.bar.Set(done - p.first) // a bar that cannot be drawn must not stop the work
}

// close takes the bar off the screen.
func (p *progress) close() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
