package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lifecycle-lint/internal/export"
	"example.com/lifecycle/lifecycle-lint/internal/klaviyo"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	rest "example.com/lifecycle/pkg/klaviyo"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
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
  lifecycle-lint import flows/*.json > portfolio.yaml`,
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
	var all journey.File
	for _, path := range c.Args().Slice() {
		text, err := textfile.Read(path, yamldoc.MaxBytes)
		if err != nil {
			return err
		}
		file, err := export.Read(path, text)
		if errors.Is(err, export.ErrNotExport) {
			return fmt.Errorf("%s: %w: it has neither entry_action_id nor nodes and connections", path, err)
		} else if refusal, ok := errors.AsType[*yamldoc.Error](err); ok {
			return refusal
		}
		all.Journeys, all.Notes = append(all.Journeys, file.Journeys...), append(all.Notes, file.Notes...)
	}
	printNotes(c, all.Notes...)
	_, err := c.App.Writer.Write(journey.Marshal(all.Journeys...))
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
