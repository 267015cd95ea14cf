package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/guard"
	"example.com/lifecycle/segment-brief/internal/synth"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// dataFlags are the flags of every command that reads data.
func dataFlags() []cli.Flag {
	const category = "Data:"
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "data", Category: category, TakesFile: true,
			Usage: "a CSV, TSV, gzip, Parquet, JSON Lines, xlsx or DuckDB file, a folder of them, or a trino:// address; repeat it for each `PATH` (default: the synthetic base)"},
		&cli.StringFlag{Name: "outcome", Category: category, Usage: "the yes/no `COLUMN` that says who left, or COLUMN=VALUE"},
		&cli.StringFlag{Name: "config", Category: category, TakesFile: true,
			Usage: "the `FILE` with the columns' roles (default: " + config.FileName + " beside the data or in this folder)"},
		&cli.StringFlag{Name: "encoding", Category: category, Usage: "the `NAME` of the encoding of files that are not UTF-8, such as windows-1252"},
		&cli.StringFlag{Name: "date-order", Category: category, Usage: "dmy or mdy: the `ORDER` of dates such as 01/02/2024, where the file does not show it"},
		&cli.StringFlag{Name: "decimal", Category: category, Usage: "point or comma: the decimal `MARK` of numbers such as 1.234, where the file does not show it"},
		&cli.StringSliceFlag{Name: "release", Category: category, Usage: "show a personal `COLUMN` to queries and models; repeat it for each"},
		&cli.DurationFlag{Name: "query-timeout", Category: category, Value: guard.DefaultTime, Usage: "stop a query after this `DURATION`"},
		&cli.IntFlag{Name: "query-memory", Category: category, Value: guard.DefaultMemoryMB, Usage: "stop a query that takes more than this many `MB`"},
	}
}

// usesSynthetic reports whether the command falls back on the synthetic base.
func usesSynthetic(c *cli.Context) bool {
	return len(c.StringSlice("data")) == 0
}

// openData loads what dataFlags name.
func openData(c *cli.Context) (*warehouse.Warehouse, error) {
	options, err := dataOptions(c)
	if err != nil {
		return nil, err
	}
	return warehouse.Open(c.Context, options)
}

func dataOptions(c *cli.Context) (warehouse.Options, error) {
	options := warehouse.Options{
		Paths:      c.StringSlice("data"),
		ConfigPath: c.String("config"),
		Outcome:    c.String("outcome"),
		Release:    c.StringSlice("release"),
		Read:       config.Read{Encoding: c.String("encoding"), DateOrder: c.String("date-order"), Decimal: c.String("decimal")},
		Limits:     guard.Limits{Time: c.Duration("query-timeout"), MemoryMB: c.Int("query-memory")},
		Progress:   spinner(c),
	}
	if options.Limits.Time < 0 || options.Limits.MemoryMB < 0 {
		return options, cmdline.Usage(c, "--query-timeout and --query-memory cannot be negative")
	}
	if !usesSynthetic(c) {
		return options, nil
	}
	dir, err := synth.Dir(c.Context)
	options.Paths = []string{dir}
	return options, err
}

// spinner shows the innermost of the steps under way.
func spinner(c *cli.Context) func(i18n.Message) func() {
	var progress *cmdline.Progress
	var labels []string
	return func(step i18n.Message) func() {
		label := cmdline.Printable(step.In(cmdline.Lang(c)))
		if labels = append(labels, label); len(labels) == 1 {
			progress = cmdline.StartProgress(c.App.ErrWriter, label, 0)
		}
		progress.Describe(label)
		return func() {
			if labels = labels[:len(labels)-1]; len(labels) == 0 {
				progress.Stop()
			} else {
				progress.Describe(labels[len(labels)-1])
			}
		}
	}
}

// printNotes says on standard error what was left out, merged or guessed.
func printNotes(c *cli.Context, data *warehouse.Warehouse) {
	lang := cmdline.Lang(c)
	for _, note := range data.Notes() {
		fmt.Fprintln(c.App.ErrWriter, cmdline.Printable(lang.T("nota: %s", "note: %s", note)))
	}
}

// noteSynthetic keeps the synthetic base from being taken for the user's own data.
func noteSynthetic(c *cli.Context) {
	if usesSynthetic(c) {
		fmt.Fprintln(c.App.ErrWriter, cmdline.Lang(c).T("nota: base sintética; use --data para os seus dados", "note: this is the synthetic base; pass --data for your own"))
	}
}
