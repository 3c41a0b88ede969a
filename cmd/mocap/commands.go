package main

import "github.com/urfave/cli/v2"

// commands lists the commands in the order that help shows them.
func commands() []*cli.Command {
	return []*cli.Command{
		// Making walks.
		demoCommand(),
		trainCommand(),
		generateCommand(),
		fillCommand(),
		evalCommand(),

		// Reading and writing files.
		infoCommand(),
		convertCommand(),
		dataCommand(),

		// Looking.
		viewCommand(),
		renderCommand(),
		plotCommand(),

		// The RBM family, and the shell.
		rbmCommand(),
		completionCommand(),
	}
}
