package cli

import (
	"io"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lifecycle-lint/internal/report"
	"example.com/lifecycle/lifecycle-lint/internal/rules"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/journey"
)

func rulesCommand() *cli.Command {
	return &cli.Command{
		Name:      "rules",
		Usage:     "list the rules, or show one with a bad and a good example",
		ArgsUsage: "[ID]",
		Description: `Examples:
  lifecycle-lint rules
  lifecycle-lint rules L012 --lang en`,
		Flags: []cli.Flag{cmdline.FormatFlag("text", "json", "md"), cmdline.LangFlag(), cmdline.NoColorFlag()},
		Action: func(c *cli.Context) error {
			r := &report.Rules{Rules: rules.All, Lang: cmdline.Lang(c), Style: cmdline.Styles(c)}
			switch rule := rules.Find(c.Args().First()); {
			case c.NArg() > 1:
				return cmdline.Usage(c, "name one rule at a time")
			case rule != nil:
				r.Rules, r.InFull = []*rules.Rule{rule}, true
			case c.Args().Present():
				return rules.Unknown(c.Args().First())
			}
			return map[string]func(io.Writer) error{"text": r.Text, "json": r.JSON, "md": r.Markdown}[cmdline.Format(c)](c.App.Writer)
		},
	}
}

func schemaCommand() *cli.Command {
	return &cli.Command{
		Name:  "schema",
		Usage: "print the JSON Schema of a journey, for editors",
		Description: `Save it, then start a journey with "# yaml-language-server: $schema=PATH" for completion and checks.

Example:
  lifecycle-lint schema > .journey.schema.json`,
		Flags: []cli.Flag{cmdline.FormatFlag("json")},
		Action: func(c *cli.Context) error {
			_, err := c.App.Writer.Write(journey.Schema())
			return err
		},
	}
}
