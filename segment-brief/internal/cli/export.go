package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/segment-brief/internal/cohort"
	"example.com/lifecycle/segment-brief/internal/experiment"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "list a journey's audience as CSV, split into treatment and holdout",
		ArgsUsage: "JOURNEY.yaml",
		Description: `A person lands in the same arm on every run. Keep the file: readout needs it.

Example:
  segment-brief export runs/retencao.yaml --data clientes.csv --outcome Churn > publico.csv`,
		Flags: append(dataFlags(),
			&cli.StringFlag{Name: "out", Usage: "`FILE` to write, instead of standard output"},
			&cli.StringFlag{Name: "date", Usage: "the test counts what happens after this `YYYY-MM-DD` (default: the data's last date, or else today)"},
			cmdline.LangFlag()),
		Action: runExport,
	}
}

func runExport(c *cli.Context) error {
	j, err := journeyToExport(c)
	if err != nil {
		return err
	}
	split := experiment.Split{Journey: j.ID, Holdout: j.Holdout, Days: int(math.Ceil(j.Timeout().Hours() / 24))}
	if split.Date, err = time.Parse(time.DateOnly, c.String("date")); err != nil && c.IsSet("date") {
		return cmdline.Usage(c, "--date must look like 2025-03-31")
	}
	options, err := dataOptions(c)
	if err != nil {
		return err
	}
	options.AudienceOnly, options.ForNoModel = true, true
	data, err := warehouse.Open(c.Context, options)
	if err != nil {
		return err
	}
	defer data.Close()
	base, err := cohort.Load(c.Context, data)
	if err != nil {
		return err
	}
	where, err := experiment.AudienceOf(c.Context, base, j)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Args().First(), err)
	}
	split.Date = cmp.Or(split.Date, base.AsOf, time.Now())
	var sizes map[string]int
	write := func(w io.Writer) (err error) {
		sizes, err = split.Write(w, func(yield func(string) error) error { return data.AudienceIDs(c.Context, where, yield) })
		return err
	}
	if c.IsSet("out") {
		err = textfile.WriteFunc(c.String("out"), write)
	} else {
		err = write(c.App.Writer)
	}
	if err != nil {
		return err
	}
	printNotes(c, data)
	if c.IsSet("date") && split.Date.Before(base.AsOf) {
		fmt.Fprintln(c.App.ErrWriter, cmdline.Lang(c).T("nota: o público é o de %s, depois de --date; para ler um teste que já rodou, use o arquivo exportado na época",
			"note: the audience is that of %s, after --date; to read a test that has already run, use the file exported then", base.AsOf.Format(time.DateOnly)))
	}
	noteSynthetic(c)
	fmt.Fprintln(c.App.ErrWriter, cmdline.Lang(c).T("%d no tratamento e %d no holdout. Envie só para arm = treatment, e aplique lá as supressões da jornada.",
		"%d in treatment and %d in the holdout. Send only to arm = treatment, and apply the journey's suppressions there.", sizes[experiment.Treatment], sizes[experiment.Holdout]))
	return nil
}

func journeyToExport(c *cli.Context) (*journey.Journey, error) {
	if c.NArg() != 1 {
		return nil, cmdline.Usage(c, "export takes one journey file")
	}
	path := c.Args().First()
	journeys, err := loadJourneys(c, path)
	if err != nil {
		return nil, err
	}
	j := journeys[0]
	switch {
	case len(journeys) > 1:
		return nil, fmt.Errorf("%s holds %d journeys; export takes one", path, len(journeys))
	case len(j.Problems) > 0: // a misspelt key could drop a filter, and so widen the audience
		return nil, fmt.Errorf("%s:%d: %w %w", path, j.Problems[0].Pos.Line, j.Problems[0].Detail, j.Problems[0].Fix)
	case j.Holdout <= 0 || j.Holdout >= 1:
		return nil, fmt.Errorf("%s: the journey has no holdout to split by; add holdout: 0.1", path)
	}
	return j, nil
}

// loadJourneys refuses a path where any file cannot be read, since that one would go unchecked.
func loadJourneys(c *cli.Context, path string, exclude ...string) ([]*journey.Journey, error) {
	input, err := lint.Load(c.Context, []string{path}, exclude...)
	if err != nil {
		return nil, err
	}
	if len(input.Unreadable) > 0 {
		f := input.Unreadable[0]
		return nil, fmt.Errorf("%s:%d: %w", f.Pos.File, f.Pos.Line, f.Detail)
	}
	return input.Journeys, nil
}
