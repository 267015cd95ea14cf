// Package cli parses lentes's command line and prints its results.
package cli

import (
	"context"
	"slices"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/cmdline"
)

// Run runs the command in args and returns its exit code.
func Run(ctx context.Context, args []string, streams cmdline.Streams) int {
	return cmdline.Run(ctx, &cli.App{
		Name:  "lentes",
		Usage: "score versioned prompts, and rehearse a customer agent",
		Commands: slices.Concat(
			under("Prompts", lensCommands()),
			under("The agent", slices.Concat(agentCommands(), studioCommands())),
			under("Rehearsals", rehearsalCommands()),
		),
	}, args, streams)
}

// under puts commands under a heading in the help.
func under(heading string, commands []*cli.Command) []*cli.Command {
	for _, command := range commands {
		command.Category = heading
	}
	return commands
}
