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
		Name:     "lentes",
		Usage:    "score versioned prompts, and rehearse a customer agent",
		Commands: slices.Concat(lensCommands(), agentCommands(), rehearsalCommands(), studioCommands()),
	}, args, streams)
}
