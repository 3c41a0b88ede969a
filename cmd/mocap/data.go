package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/mocap/data"
)

func dataCommand() *cli.Command {
	return &cli.Command{
		Name:        "data",
		Usage:       "list and download public sets of captures",
		Description: examples("mocap data list", "mocap data fetch cmu-137"),
		Subcommands: []*cli.Command{{
			Name:        "list",
			Usage:       "list the sets, with their styles and credits",
			Description: examples("mocap data list"),
			Flags:       []cli.Flag{jsonFlag()},
			Action:      listSets,
		}, {
			Name:      "fetch",
			Usage:     "download a set from its publisher, into one folder a style",
			ArgsUsage: "SET",
			Description: "Files that are already there are kept, so a second run finishes a broken one.\n\n" +
				examples("mocap data fetch cmu-137", "mocap train cmu-137 -o styles.safetensors"),
			Flags: []cli.Flag{
				outputFlag("the `FOLDER` to fill (default: the set's name)"),
				&cli.StringFlag{Name: "mirror", Usage: "download from the server at `URL`, laid out as the publisher's"},
			},
			Action: fetchSet,
		}},
	}
}

func listSets(c *cli.Context) error {
	if _, err := arguments(c, 0, 0); err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(c, data.Catalogue())
	}
	for _, set := range data.Catalogue() {
		var styles []string
		for _, trial := range set.Trials {
			styles = append(styles, trial.Style)
		}
		printf(c, "%s: %s\n  %d takes: %s\n  %s\n  %s",
			set.Name, set.Description, len(set.Trials), strings.Join(slices.Compact(styles), ", "), set.Credit, set.Terms)
	}
	return nil
}

func fetchSet(c *cli.Context) error {
	args, err := arguments(c, 1, 1)
	if err != nil {
		return err
	}
	var names []string
	for _, set := range data.Catalogue() {
		if names = append(names, set.Name); set.Name != args[0] {
			continue
		}
		set.URL = cmp.Or(c.String("mirror"), set.URL)
		folder := cmp.Or(c.String("output"), set.Name)
		bar := newProgress("fetching")
		err := set.Fetch(c.Context, folder, bar.update)
		if bar.close(); err != nil {
			return err
		}
		printf(c, "%d takes are in %s.\n%s\n%s", len(set.Trials), folder, set.Credit, set.Terms)
		return nil
	}
	return usagef("there is no set %q; the sets are %s", args[0], strings.Join(names, ", "))
}
