package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lifecycle-lint/internal/explain"
	"example.com/lifecycle/lifecycle-lint/internal/report"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/llm"
)

func auditCommand() *cli.Command {
	return &cli.Command{
		Name:      "audit",
		Usage:     "find the defects in journeys, and those between them",
		ArgsUsage: "PATH...",
		Description: `Reads journey YAML and Klaviyo or n8n exports, from files and folders.
Give it the whole portfolio: some defects exist only between two journeys.
Exits 0 when it holds, 1 on a finding at --fail-on or above, and 2 when a file cannot be read.

Examples:
  lifecycle-lint audit journeys/
  lifecycle-lint audit exports/ --lang en --fail-on warning
  lifecycle-lint audit journeys/ --baseline accepted.json --update-baseline
  lifecycle-lint audit journeys/ --format sarif > audit.sarif`,
		Flags: []cli.Flag{
			cmdline.FormatFlag("text", "json", "md", "sarif", "github"),
			cmdline.ChoiceFlag("fail-on", "the least severity that exits 1", "error", "warning", "none"),
			configFlag(),
			includeDraftsFlag(),
			&cli.PathFlag{Name: "baseline", Usage: "report only findings that are not in `FILE`; make it with --update-baseline"},
			&cli.BoolFlag{Name: "update-baseline", Usage: "accept today's findings into the --baseline file", DisableDefaultText: true},
			&cli.BoolFlag{Name: "explain", Usage: "send the findings to a model, for a plan of what to fix first", DisableDefaultText: true},
			&cli.StringFlag{Name: "model", Usage: "the `MODEL` for --explain, at OPENAI_BASE_URL with OPENAI_API_KEY"},
			cmdline.LangFlag(),
			cmdline.NoColorFlag(),
		},
		Action: audit,
	}
}

func audit(c *cli.Context) error {
	if c.Bool("update-baseline") && c.Path("baseline") == "" {
		return cmdline.Usage(c, "--update-baseline needs --baseline FILE")
	}
	in, config, err := load(c)
	if err != nil {
		return err
	}
	a := &report.Audit{Report: in.Audit(config), Lang: cmdline.Lang(c), Style: cmdline.Styles(c), Source: in.Text}
	if c.Path("baseline") != "" {
		if err := applyBaseline(c, a, len(in.Unreadable) == 0); err != nil {
			return err
		}
	}
	if c.Bool("explain") && len(a.Findings) > 0 {
		addPlan(c, a)
	}
	write := map[string]func(io.Writer) error{"text": a.Text, "json": a.JSON, "md": a.Markdown, "sarif": a.SARIF, "github": a.GitHub}
	if err := write[cmdline.Format(c)](c.App.Writer); err != nil {
		return err
	}
	found, failOn := finding.Summarize(a.Findings), cmdline.Choice(c, "fail-on")
	switch {
	case len(in.Unreadable) > 0:
		return cmdline.ErrReported
	case failOn != "none" && found.Error > 0, failOn == "warning" && found.Warning > 0:
		return cmdline.ErrVerdict
	}
	return nil
}

// addPlan never fails the audit: the findings stand without the advice.
func addPlan(c *cli.Context, a *report.Audit) {
	plan, err := askForPlan(c, a)
	switch format := cmdline.Format(c); {
	case err != nil:
		fmt.Fprintf(c.App.ErrWriter, "%s: --explain gave no plan: %v\n", c.App.Name, err)
	case format == "sarif" || format == "github":
		fmt.Fprintln(c.App.ErrWriter, "│ "+strings.ReplaceAll(cmdline.Printable(plan), "\n", "\n│ "))
	default:
		a.Plan = plan
	}
}

func askForPlan(c *cli.Context, a *report.Audit) (string, error) {
	settings := llm.FromEnv(os.Getenv, "", c.String("model"))
	if settings.Model == "" {
		return "", errors.New("name a model with --model or LIFECYCLE_MODEL")
	}
	client, err := llm.New(settings)
	if err != nil {
		return "", err
	}
	defer cmdline.StartProgress(c.App.ErrWriter, a.Lang.T("consultando o modelo", "asking the model"), 0).Stop()
	return explain.Plan(c.Context, client, a.Findings, a.Lang)
}
