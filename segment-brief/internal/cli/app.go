// Package cli parses segment-brief's command line and prints its results.
package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/cmdline"
)

// Run runs the command in args and returns its exit code.
func Run(ctx context.Context, args []string, streams cmdline.Streams) int {
	return cmdline.Run(ctx, &cli.App{
		Name:  "segment-brief",
		Usage: "turn a question and customer data into a brief and a journey that passes the linter",
		Commands: []*cli.Command{
			askCommand(), initCommand(), scanCommand(), sqlCommand(), rfmCommand(), exportCommand(), readoutCommand(),
			routeCommand(), generateCommand(), evalCommand(),
		},
	}, args, streams)
}
