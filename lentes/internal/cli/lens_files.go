package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/suggest"
)

func listLensesCommand() *cli.Command {
	return &cli.Command{
		Name: "list", Usage: "list the lenses under the working folder, and the built-in ones",
		Description: "Example:\n  lentes list --format json",
		Flags:       lensReportFlags("text", "json"), Action: listLenses,
	}
}

type listedLens struct {
	ID       string    `json:"id"`
	Path     string    `json:"path,omitempty"`
	Builtin  bool      `json:"builtin"`
	Model    string    `json:"modelo"`
	Versions []string  `json:"versions"`
	Cases    int       `json:"cases"`
	Task     lens.Task `json:"task"`
	NotFor   string    `json:"nao_decide"`
}

func listLenses(c *cli.Context) error {
	local, broken := lens.Under(".")
	builtin, err := lens.Builtin()
	if err != nil {
		return err
	}
	lang := cmdline.Lang(c)
	var document struct {
		Lenses []listedLens `json:"lenses"`
	}
	rows := [][]string{{lang.T("lente", "lens"), lang.T("atual", "current"), lang.T("casos", "cases"), lang.T("modelo", "model"), lang.T("onde", "where"), lang.T("delega", "delegates")}}
	for _, l := range slices.Concat(local, builtin) {
		item := listedLens{ID: l.ID, Builtin: l.Builtin, Model: l.Provenance.Model, Cases: len(l.Cases), Task: l.Task, NotFor: l.Provenance.NotFor}
		if !l.Builtin {
			item.Path = l.Path
		}
		for _, v := range l.Versions {
			item.Versions = append(item.Versions, v.ID)
		}
		document.Lenses = append(document.Lenses, item)
		rows = append(rows, []string{
			l.ID, l.Current().ID, lang.Sprintf("%d", item.Cases), item.Model, cmp.Or(item.Path, lang.T("embutida", "built in")), oneLine(l.Task.Delegates, 70),
		})
	}
	return cmp.Or(printEither(c, document, cmdline.Table("llr", rows)), broken)
}

func newLensCommand() *cli.Command {
	return &cli.Command{
		Name: "new", Usage: "write a lens to start from", ArgsUsage: "NAME",
		Description: `Writes NAME.yaml, and never over an existing file.

Examples:
  lentes new prompts/assunto --model MODEL
  lentes new meu-nomeador --from nomear-segmento`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "model", Usage: "the lens's `MODEL`", DefaultText: "LIFECYCLE_MODEL; with --from, the samples"},
			&cli.StringFlag{Name: "from", Usage: "copy the built-in lens with this `ID`, and its sample fixtures"},
			cmdline.LangFlag(),
		},
		Action: newLens,
	}
}

func newLens(c *cli.Context) error {
	if c.NArg() != 1 {
		return cmdline.Usage(c, "new takes one name")
	}
	model := c.String("model")
	if !c.IsSet("from") {
		model = cmp.Or(model, os.Getenv("LIFECYCLE_MODEL"))
	}
	path, err := writeLens(c.Args().First(), c.String("from"), model)
	if err != nil {
		return err
	}
	lang := cmdline.Lang(c)
	next := lang.T("Edite o prompt e os casos", "Edit the prompt and the cases")
	if model == "" {
		next = lang.T("Ponha o seu modelo em provenance.modelo", "Put your model in provenance.modelo")
	}
	_, err = fmt.Fprintln(c.App.Writer, lang.T("%s criada. %s, e rode 'lentes record' e 'lentes score'.", "Wrote %s. %s, then run 'lentes record' and 'lentes score'.", path, next))
	return err
}

func writeLens(name, from, model string) (string, error) {
	if from == "" {
		return lens.Create(name, cmp.Or(model, lens.SampleModel), time.Now())
	}
	builtin, err := lens.Builtin()
	if err != nil {
		return "", err
	}
	var ids []string
	for _, l := range builtin {
		if l.ID == from {
			return lens.Copy(name, model, l)
		}
		ids = append(ids, l.ID)
	}
	return "", fmt.Errorf("there is no built-in lens %q%s", from, suggest.Hint(from, ids))
}

func lensSchemaCommand() *cli.Command {
	return &cli.Command{
		Name: "schema", Usage: "print the JSON Schema of a lens, for an editor",
		Description: "Example:\n  lentes schema > lens.schema.json\nand, on a lens's first line:\n  # yaml-language-server: $schema=lens.schema.json",
		Flags:       []cli.Flag{cmdline.FormatFlag("json")},
		Action: func(c *cli.Context) error {
			schema, err := lens.Schema()
			if err != nil {
				return err
			}
			return cmdline.WriteJSON(c.App.Writer, schema)
		},
	}
}
