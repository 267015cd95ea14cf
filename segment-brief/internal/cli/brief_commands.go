package cli

import "github.com/urfave/cli/v2"

func briefCommands() []*cli.Command {
	return []*cli.Command{askCommand(), scanCommand(), exportCommand(), readoutCommand(), routeCommand(), generateCommand(), evalCommand()}
}
