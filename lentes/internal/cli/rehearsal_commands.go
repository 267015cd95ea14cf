package cli

import "github.com/urfave/cli/v2"

func rehearsalCommands() []*cli.Command {
	return []*cli.Command{}
}
