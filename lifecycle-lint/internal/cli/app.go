// Package cli parses lifecycle-lint's command line and prints its results.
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
		Name:     "lifecycle-lint",
		Usage:    "audit customer journeys, alone and as a portfolio",
		Commands: slices.Concat(journeyCommands(), exportCommands()),
	}, args, streams)
}
