package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name:  "init",
		Usage: "work out the roles of raw files' columns, and write " + config.FileName + " for you to confirm",
		Description: `The file goes into the data's folder when --data is one folder, and otherwise into this one.
The other commands find it in either place.

Examples:
  segment-brief init --data exports/
  segment-brief init --data clientes.xlsx --data pedidos.csv --encoding windows-1252`,
		Flags: append(dataFlags(),
			&cli.StringFlag{Name: "out", TakesFile: true, Usage: "write to this `PATH`, a file or a folder"},
			&cli.BoolFlag{Name: "force", Usage: "replace a file that is already there"},
			cmdline.LangFlag(), cmdline.NoColorFlag()),
		Action: runInit,
	}
}

func runInit(c *cli.Context) error {
	if usesSynthetic(c) {
		return cmdline.Usage(c, "say where the data is, with --data")
	}
	path := configDestination(c)
	if _, err := os.Stat(path); err == nil && !c.Bool("force") {
		return fmt.Errorf("%s is already there; pass --force to replace it", path)
	}
	options, err := dataOptions(c)
	if err != nil {
		return err
	}
	options.Afresh, options.ConfigPath = true, "" // --config only says where to write
	data, err := warehouse.Open(c.Context, options)
	if err != nil {
		return err
	}
	defer data.Close()
	// The file is written even where the guess does not work out, as the place to mend it.
	customers, buildErr := data.Customers(c.Context)
	if err := c.Err(); err != nil {
		return err
	}
	printNotes(c, data)
	content := config.Marshal(data.Config())
	if err := textfile.Write(path, content); err != nil {
		return err
	}
	lang, style := cmdline.Lang(c), cmdline.Styles(c)
	text := style.Bold(lang.T("Gravado em %s; confira:", "Wrote %s; check it:", path)) + "\n\n" + cmdline.Printable(string(content))
	if buildErr == nil {
		text += "\n" + cmdline.Printable(describeCustomers(customers, lang))
	}
	_, err = fmt.Fprint(c.App.Writer, text)
	return cmp.Or(buildErr, err)
}

func configDestination(c *cli.Context) string {
	path, data := cmp.Or(c.String("out"), c.String("config")), c.StringSlice("data")
	if path == "" && len(data) == 1 && isFolder(data[0]) {
		path = data[0]
	}
	if path == "" || isFolder(path) || filepath.Ext(path) == "" {
		return filepath.Join(path, config.FileName)
	}
	return path
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func describeCustomers(customers *warehouse.Customers, lang i18n.Lang) string {
	var features, leftOut []string
	for _, feature := range customers.Features {
		features = append(features, feature.Name)
	}
	for _, column := range customers.LeftOut {
		leftOut = append(leftOut, column.Name+" ("+column.Why.In(lang)+")")
	}
	lines := []string{
		customers.Definition.In(lang),
		lang.T("%d clientes com desfecho, %s deles saíram; %d ainda sem desfecho", "%d customers with an outcome, %s of them gone; %d with none yet",
			customers.Rows, i18n.Percent(float64(customers.Positives)/float64(customers.Rows)), customers.TooNew),
		lang.T("atributos: %s", "features: %s", strings.Join(features, ", ")),
	}
	if len(leftOut) > 0 {
		lines = append(lines, lang.T("de fora: %s", "left out: %s", strings.Join(leftOut, ", ")))
	}
	return strings.Join(lines, "\n") + "\n"
}
