package main

import (
	"strings"

	"github.com/urfave/cli/v2"
)

// completionScripts each ask "mocap completion --words" what may come next, and
// offer file names when it has no answer.
var completionScripts = map[string]string{
	"bash": `_mocap() {
  COMPREPLY=($(mocap completion --words -- "${COMP_WORDS[@]:1:COMP_CWORD}"))
}
complete -o default -F _mocap mocap`,
	"zsh": `#compdef mocap
_mocap() {
  local -a next
  next=(${(f)"$(mocap completion --words -- "${(@)words[2,CURRENT]}")"})
  if (( $#next )); then compadd -a next; else _files; fi
}
compdef _mocap mocap`,
	"fish": `function __mocap_next
  set -l typed (commandline -opc)
  set -l current (commandline -ct)
  mocap completion --words -- $typed[2..] "$current"
end
complete -c mocap -f -n 'count (__mocap_next) >/dev/null' -a '(__mocap_next)'`,
}

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a script that completes commands and flags in your shell",
		ArgsUsage: "bash|zsh|fish",
		Description: "Put one of these in your shell's start-up file.\n\n" + examples(
			"source <(mocap completion bash)",
			"source <(mocap completion zsh)",
			"mocap completion fish | source"),
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "words", Hidden: true}},
		Action: completion,
	}
}

func completion(c *cli.Context) error {
	if c.Bool("words") && c.NArg() > 0 {
		for _, word := range completions(c.Args().Slice()) {
			printf(c, "%s", word)
		}
		return nil
	}
	args, err := arguments(c, 1, 1)
	if err != nil {
		return err
	}
	script, ok := completionScripts[args[0]]
	if !ok {
		return usagef("there is no completion for %q; choose bash, zsh or fish", args[0])
	}
	printf(c, "%s", script)
	return nil
}

// completions returns the commands or flags that finish the last word typed.
func completions(typed []string) []string {
	last := len(typed) - 1
	cmd, _, _ := findCommand(newApp(), typed[:last])
	choices := commandNames(cmd)
	if strings.HasPrefix(typed[last], "-") {
		choices = []string{"--help"}
		for _, flag := range cmd.VisibleFlags() {
			choices = append(choices, "--"+flag.Names()[0])
		}
	}
	var matches []string
	for _, choice := range choices {
		if strings.HasPrefix(choice, typed[last]) {
			matches = append(matches, choice)
		}
	}
	return matches
}
