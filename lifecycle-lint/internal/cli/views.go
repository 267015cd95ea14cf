package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lifecycle-lint/internal/report"
	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/cmdline"
)

func timelineCommand() *cli.Command {
	return &cli.Command{
		Name:      "timeline",
		Usage:     "show what one person receives, day by day",
		ArgsUsage: "PATH...",
		Description: `Follows the person who gets the most in one week, and sets the other paths' messages beside theirs.

Examples:
  lifecycle-lint timeline journeys/cart.yaml
  lifecycle-lint timeline exports/ --format json`,
		Flags: []cli.Flag{cmdline.FormatFlag("text", "json"), configFlag(), cmdline.LangFlag(), cmdline.NoColorFlag()},
		Action: func(c *cli.Context) error {
			in, config, err := load(c)
			if err != nil {
				return err
			}
			t := &report.Timelines{Journeys: in.Journeys, Config: config, Lang: cmdline.Lang(c), Style: cmdline.Styles(c)}
			write := map[string]func(io.Writer) error{"text": t.Text, "json": t.JSON}
			return cmp.Or(write[cmdline.Format(c)](c.App.Writer), reportGaps(c, in))
		},
	}
}

func graphCommand() *cli.Command {
	return &cli.Command{
		Name:      "graph",
		Usage:     "draw a journey in Mermaid, which GitHub shows as a picture",
		ArgsUsage: "PATH...",
		Description: `Prints a flowchart for each journey. With --format md each is fenced, ready for a pull request.

Examples:
  lifecycle-lint graph journeys/cart.yaml
  lifecycle-lint graph exports/ --format md > flows.md`,
		Flags:  []cli.Flag{cmdline.FormatFlag("mermaid", "md", "json"), configFlag(), cmdline.LangFlag()},
		Action: graph,
	}
}

func graph(c *cli.Context) error {
	in, _, err := load(c)
	if err != nil {
		return err
	}
	type chart struct {
		ID      string `json:"id"`
		Mermaid string `json:"mermaid"`
	}
	charts := make([]chart, len(in.Journeys))
	for i, j := range in.Journeys {
		charts[i] = chart{j.ID, lint.Mermaid(j, cmdline.Lang(c))}
	}
	if cmdline.Format(c) == "json" {
		return cmp.Or(cmdline.WriteJSON(c.App.Writer, map[string][]chart{"journeys": charts}), reportGaps(c, in))
	}
	for i, chart := range charts {
		text := chart.Mermaid
		if cmdline.Format(c) == "md" {
			text = "```mermaid\n" + text + "```\n"
		}
		if i > 0 {
			text = "\n" + text
		}
		if _, err := fmt.Fprint(c.App.Writer, text); err != nil {
			return err
		}
	}
	return reportGaps(c, in)
}
