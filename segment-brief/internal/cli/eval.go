package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/segment-brief/internal/eval"
)

func evalCommand() *cli.Command {
	return &cli.Command{
		Name:  "eval",
		Usage: "score the router, and three sessions on the synthetic base",
		Description: `With no model the sessions replay scripts, and measure the plumbing. Exits 1 when a case fails.

Examples:
  segment-brief eval
  segment-brief eval --model gpt-4.1 --out runs`,
		Flags: append(providerFlags(),
			&cli.StringFlag{Name: "out", Usage: "`DIR` for each session's record"},
			cmdline.FormatFlag("text", "json"), cmdline.LangFlag(), cmdline.NoColorFlag()),
		Action: runEval,
	}
}

func runEval(c *cli.Context) (err error) {
	opts := eval.Options{Lang: cmdline.Lang(c), Out: c.String("out")}
	if opts.Provider, opts.Model, err = chooseProvider(c, "scripted"); err != nil {
		return err
	}
	cases, err := eval.Load()
	if err != nil {
		return err
	}
	if opts.Data, err = openData(c); err != nil {
		return err
	}
	defer opts.Data.Close()
	var report struct {
		Routing  eval.Block `json:"routing"`
		Sessions eval.Block `json:"sessions"`
	}
	report.Routing = cases.Route(opts.Lang)
	if report.Sessions, err = cases.Run(c.Context, opts); err != nil {
		return err
	}
	if cmdline.Format(c) == "json" {
		err = cmdline.WriteJSON(c.App.Writer, report)
	} else {
		printBlock(c, opts.Lang.T("roteamento", "routing"), report.Routing)
		printBlock(c, opts.Lang.T("\nsessões", "\nsessions"), report.Sessions)
	}
	if err == nil && (report.Routing.Passed < report.Routing.Total || report.Sessions.Passed < report.Sessions.Total) {
		return cmdline.ErrVerdict
	}
	return err
}

func printBlock(c *cli.Context, name string, block eval.Block) {
	style := cmdline.Styles(c)
	fmt.Fprintln(c.App.Writer, style.Bold(fmt.Sprintf("%s: %d/%d", name, block.Passed, block.Total)), cmdline.Lang(c).T("· mede %s", "· measures %s", block.Measures))
	for _, result := range block.Cases {
		if result.Passed {
			fmt.Fprintln(c.App.Writer, " ", style.Green("✓"), result.Name)
		} else {
			fmt.Fprintln(c.App.Writer, " ", style.Red("✕"), result.Name+":", cmdline.Printable(result.Fault))
		}
	}
}
