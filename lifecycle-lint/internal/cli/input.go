package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/cmdline"
)

func configFlag() cli.Flag {
	return &cli.PathFlag{Name: "config", Usage: "read the settings from `FILE`, and not from the nearest .lifecycle-lint.yaml"}
}

func includeDraftsFlag() cli.Flag {
	return &cli.BoolFlag{Name: "include-drafts", Usage: "treat every journey as active", DisableDefaultText: true}
}

func readConfig(c *cli.Context) (config lint.Config, err error) {
	if c.IsSet("config") {
		config, err = lint.ReadConfig(c.Path("config"))
	} else {
		config, err = lint.FindConfig(".")
	}
	config.IncludeDrafts = c.Bool("include-drafts")
	return config, err
}

// load reads the settings, and the paths that the command was given.
func load(c *cli.Context) (*lint.Input, lint.Config, error) {
	if !c.Args().Present() {
		return nil, lint.Config{}, cmdline.Usage(c, "name a file or a folder")
	}
	config, err := readConfig(c)
	if err != nil {
		return nil, config, err
	}
	in, err := lint.Load(c.Context, c.Args().Slice(), config.Exclude...)
	return in, config, err
}

// reportUnreadable is for commands that print no findings. It names the files
// that could not be read on standard error, and returns the error for exit 2.
func reportUnreadable(c *cli.Context, in *lint.Input) error {
	for _, f := range in.Unreadable {
		fmt.Fprintln(c.App.ErrWriter, cmdline.Printable(f.Pos.String()+": "+f.Detail.In(cmdline.Lang(c))))
	}
	if len(in.Unreadable) > 0 {
		return cmdline.ErrReported
	}
	return nil
}
