package cli

import "github.com/urfave/cli/v2"

func lensCommands() []*cli.Command {
	return []*cli.Command{}
}
