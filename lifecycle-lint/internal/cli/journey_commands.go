package cli

import "github.com/urfave/cli/v2"

func journeyCommands() []*cli.Command {
	return []*cli.Command{auditCommand(), timelineCommand(), graphCommand(), diffCommand(), rulesCommand(), schemaCommand()}
}
