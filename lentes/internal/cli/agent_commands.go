package cli

import "github.com/urfave/cli/v2"

func agentCommands() []*cli.Command {
	return []*cli.Command{}
}
