package cli

import "github.com/urfave/cli/v2"

func dataCommands() []*cli.Command {
	return []*cli.Command{initCommand(), sqlCommand(), rfmCommand()}
}
