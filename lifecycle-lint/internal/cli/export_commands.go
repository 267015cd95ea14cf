package cli

import "github.com/urfave/cli/v2"

func exportCommands() []*cli.Command {
	return []*cli.Command{}
}
