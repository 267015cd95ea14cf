package cli

import "github.com/urfave/cli/v2"

func studioCommands() []*cli.Command {
	return []*cli.Command{sourcesCommand(), serveCommand()}
}
