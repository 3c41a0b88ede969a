package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
)

// splitFlags parts flags and their values from file names, because urfave/cli
// stops reading flags at the first file name. All that follows "--" is files.
func splitFlags(cmd *cli.Command, words []string) (flags, files []string, err error) {
	known := append(slices.Clone(cmd.Flags), cli.HelpFlag)
	for i := 0; i < len(words); i++ {
		word := words[i]
		if word == "--" {
			return flags, append(files, words[i+1:]...), nil
		}
		if len(word) < 2 || word[0] != '-' {
			files = append(files, word)
			continue
		}
		spelt, value, hasValue := strings.Cut(word, "=")
		flag := findFlag(known, spelt)
		if flag == nil {
			return flags, files, unknownFlag(spelt, known)
		}
		flags = append(flags, word)
		if f, ok := flag.(cli.DocGenerationFlag); ok && f.TakesValue() && !hasValue {
			if i++; i == len(words) || findFlag(known, words[i]) != nil {
				return flags, nil, usagef("%s needs a value", spelt)
			}
			flags, value = append(flags, words[i]), words[i]
		}
		if kind := wantedNumber(flag, value); kind != "" {
			return flags, nil, usagef("%s must be %s, not %q", spelt, kind, value)
		}
	}
	return flags, files, nil
}

// findFlag returns the flag that a word such as --seed or -o names, or nil.
func findFlag(known []cli.Flag, word string) cli.Flag {
	for _, flag := range known {
		if slices.ContainsFunc(flag.Names(), func(name string) bool { return word == "-"+name || word == "--"+name }) {
			return flag
		}
	}
	return nil
}

// wantedNumber says what kind of number a flag takes, if value is not one.
// urfave/cli would say only "parse error".
func wantedNumber(flag cli.Flag, value string) (kind string) {
	var err error
	switch flag.(type) {
	case *cli.Float64Flag:
		kind = "a number"
		_, err = strconv.ParseFloat(value, 64)
	case *cli.IntFlag:
		kind = "a whole number"
		_, err = strconv.ParseInt(value, 0, strconv.IntSize)
	case *cli.Uint64Flag:
		kind = "a whole number from 0 up"
		_, err = strconv.ParseUint(value, 0, 64)
	}
	if err == nil {
		return ""
	}
	return kind
}

func unknownFlag(spelt string, known []cli.Flag) error {
	name := strings.TrimLeft(spelt, "-")
	if nearest := cli.SuggestFlag(known, name, false); nearest != "" && len(name) > 1 {
		return usagef("there is no flag %s; the nearest is %s", spelt, nearest)
	}
	return usagef("there is no flag %s", spelt)
}

// repeated is a flag that may be given several times. It does not split at
// commas, which a name may hold.
type repeated []string

func (r *repeated) Set(value string) error {
	*r = append(*r, value)
	return nil
}

func (r *repeated) String() string { return strings.Join(*r, " ") }

// given returns the values of a repeated flag.
func given(c *cli.Context, name string) []string {
	if values, ok := c.Generic(name).(*repeated); ok {
		return *values
	}
	return nil
}
