package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lifecycle-lint/internal/export"
	"example.com/lifecycle/lifecycle-lint/internal/klaviyo"
	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	rest "example.com/lifecycle/pkg/klaviyo"
)

func exportCommands() []*cli.Command {
	return []*cli.Command{
		{
			Name:      "import",
			Usage:     "write a Klaviyo or n8n export as journey YAML, on standard output",
			ArgsUsage: "FILE...",
			Description: `audit reads exports directly. Import one to keep it as YAML, or to see how it was read.

Examples:
  lifecycle-lint import cart.json > journeys/cart.yaml
  lifecycle-lint import flows > portfolio.yaml`,
			Flags:  []cli.Flag{cmdline.LangFlag()},
			Action: importFiles,
		},
		{
			Name:  "pull",
			Usage: "fetch the flows of an account, as files to audit",
			Subcommands: []*cli.Command{{
				Name:  "klaviyo",
				Usage: "fetch every flow of a Klaviyo account",
				Description: `Needs a read-only private key in KLAVIYO_API_KEY, with the scopes flows, metrics,
lists and segments. It changes nothing in Klaviyo, which serves about one flow a second.

Example:
  lifecycle-lint pull klaviyo --out flows && lifecycle-lint audit flows`,
				Flags:  []cli.Flag{&cli.StringFlag{Name: "out", Usage: "write a file a flow in `DIR`", TakesFile: true}, cmdline.LangFlag()},
				Action: pullKlaviyo,
			}},
		},
	}
}

// importFiles prints nothing unless every file is read, since its output is redirected to a file.
func importFiles(c *cli.Context) error {
	if c.NArg() == 0 {
		return cmdline.Usage(c, "name an export")
	}
	in, err := lint.Load(c.Context, c.Args().Slice())
	if err != nil {
		return err
	}
	for _, j := range in.Journeys {
		if !j.Imported() {
			return fmt.Errorf("%s: %w", j.Pos.File, export.ErrNotExport)
		}
	}
	if err := reportGaps(c, in); err != nil {
		return err
	}
	_, err = c.App.Writer.Write(journey.Marshal(in.Journeys...))
	return err
}

func pullKlaviyo(c *cli.Context) error {
	dir, lang := c.String("out"), cmdline.Lang(c)
	if dir == "" {
		return cmdline.Usage(c, "say where the files go, with --out DIR")
	}
	client, err := rest.New(rest.FromEnv(os.Getenv))
	if err != nil {
		return err
	}
	var bar *cmdline.Progress
	pulled, err := klaviyo.Pull(c.Context, client, dir, func(done, total int) {
		if done == 0 {
			bar = cmdline.StartProgress(c.App.ErrWriter, lang.T("fluxos", "flows"), total)
		}
		bar.Set(done)
	})
	bar.Stop()
	if err != nil {
		return err
	}
	for _, cause := range pulled.Unnamed {
		fmt.Fprintln(c.App.ErrWriter, cause)
	}
	fmt.Fprintln(c.App.Writer, lang.T("%s em %s; novos ou alterados: %d", "%s in %s; new or changed: %d",
		i18n.Count(len(pulled.Written)+len(pulled.Unchanged), "fluxo", "fluxos", "flow", "flows"), dir, len(pulled.Written)))
	for _, name := range pulled.Written {
		fmt.Fprintln(c.App.Writer, " ", name)
	}
	for _, name := range pulled.Stale {
		fmt.Fprintln(c.App.Writer, lang.T(
			"%s não está mais na conta; apague-o, ou continuará sendo auditado",
			"%s is no longer in the account; delete it, or it will still be audited", name))
	}
	return errors.Join(pulled.Failed...)
}
