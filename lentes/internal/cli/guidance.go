package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/textfile"
)

// printEither prints a result as JSON or as its text, as --format says.
func printEither(c *cli.Context, result any, text string) error {
	if cmdline.Format(c) == "json" {
		return cmdline.WriteJSON(c.App.Writer, result)
	}
	_, err := fmt.Fprintln(c.App.Writer, cmdline.Printable(strings.TrimRight(text, "\n")))
	return err
}

func showGuidance(c *cli.Context, db *store.DB) error {
	version, err := strconv.Atoi(strings.TrimPrefix(cmp.Or(c.Args().First(), "0"), "v"))
	if err != nil || c.NArg() > 1 {
		return cmdline.Usage(c, "give one version number, or none for the latest")
	}
	g, err := agent.Records{DB: db}.Guidance(c.Context, version)
	if err != nil {
		return err
	}
	return printEither(c, g, g.Text)
}

func listGuidance(c *cli.Context, db *store.DB) error {
	history, err := agent.Records{DB: db}.GuidanceHistory(c.Context)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, g := range history {
		saved := "-"
		if !g.CreatedAt.IsZero() {
			saved = g.CreatedAt.Local().Format(time.DateTime)
		}
		rows = append(rows, []string{"v" + strconv.Itoa(g.Version), saved, g.Note})
	}
	return printEither(c, history, cmdline.Table("lll", rows))
}

func setGuidance(c *cli.Context, db *store.DB) error {
	if c.NArg() != 1 {
		return cmdline.Usage(c, "name one text file")
	}
	text, err := textfile.Read(c.Args().First(), agent.MaxGuidance)
	if err != nil {
		return err
	}
	g, err := agent.Records{DB: db}.SaveGuidance(c.Context, string(text), c.String("note"))
	if err != nil {
		return err
	}
	return printEither(c, g, cmdline.Lang(c).T("A orientação em vigor é a v%d.", "The guidance in force is v%d.", g.Version))
}
