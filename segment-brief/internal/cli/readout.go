package cli

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/stats"
	"example.com/lifecycle/segment-brief/internal/experiment"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

func readoutCommand() *cli.Command {
	return &cli.Command{
		Name:  "readout",
		Usage: "say whether it worked: each arm against the control",
		Description: `Examples:
  segment-brief readout --assignment publico.csv --data exports-de-abril/
  segment-brief readout --data teste.csv --arm grupo --control controle --outcome comprou --amount gasto`,
		Flags: append(dataFlags(),
			&cli.StringFlag{Name: "assignment", Usage: "the `FILE` that export wrote; --data is then the newer data"},
			&cli.IntFlag{Name: "skip-days", Usage: "with --assignment, count activity only after these first `DAYS`"},
			&cli.StringFlag{Name: "arm", Usage: "the `COLUMN` with each row's arm, when one table holds the whole test"},
			&cli.StringFlag{Name: "control", Usage: "with --arm, the control's `VALUE`"},
			&cli.StringFlag{Name: "amount", Usage: "with --arm, the `COLUMN` with each row's revenue"},
			&cli.Float64Flag{Name: "holdout", Usage: "with --arm, the control's planned `SHARE`, to check the sizes against"},
			cmdline.FormatFlag("text", "json"), cmdline.LangFlag(), cmdline.NoColorFlag()),
		Action: runReadout,
	}
}

func runReadout(c *cli.Context) error {
	switch {
	case c.IsSet("assignment") == c.IsSet("arm") || c.IsSet("arm") != c.IsSet("control"):
		return cmdline.Usage(c, "readout needs either --assignment FILE, or --arm COLUMN with --control VALUE")
	case c.Int("skip-days") < 0 || c.Float64("holdout") < 0 || c.Float64("holdout") >= 1:
		return cmdline.Usage(c, "--skip-days cannot be negative, and --holdout is a share such as 0.1")
	}
	readout, err := measure(c)
	if err != nil {
		return err
	}
	lang := cmdline.Lang(c)
	warnings := []string{}
	for _, warning := range readout.Warnings {
		warnings = append(warnings, warning.In(lang))
	}
	if cmdline.Format(c) == "json" {
		return cmdline.WriteJSON(c.App.Writer, struct {
			*experiment.Readout
			Metric   string   `json:"metric"`
			Warnings []string `json:"warnings"`
		}{readout, readout.Metric.In(lang), warnings})
	}
	style := cmdline.Styles(c)
	fmt.Fprintf(c.App.Writer, "%s\n\n%s\n", cmdline.Printable(readout.Metric.In(lang)), armsTable(readout, lang))
	for _, arm := range readout.Arms[1:] {
		fmt.Fprintf(c.App.Writer, "%s: %s\n", cmdline.Printable(arm.Name), style.Bold(verdictText(arm, readout.Better).In(lang)))
	}
	for _, warning := range warnings {
		fmt.Fprintln(c.App.Writer, style.Yellow(warning))
	}
	return nil
}

func measure(c *cli.Context) (*experiment.Readout, error) {
	// Parsing the assignment takes one core, so it overlaps with the data's load.
	readAssignment := sync.OnceValues(func() (*experiment.Assignment, error) {
		return experiment.ReadAssignment(c.String("assignment"), c.String("date-order"))
	})
	if c.IsSet("assignment") {
		go readAssignment() //nolint:errcheck // the call below gets the same error
	}
	options, err := dataOptions(c)
	if err != nil {
		return nil, err
	}
	options.ForNoModel = true
	if c.IsSet("arm") {
		options.Only = []string{c.String("arm")}
	}
	data, err := warehouse.Open(c.Context, options)
	if err != nil {
		return nil, err
	}
	defer data.Close()
	defer printNotes(c, data)
	noteSynthetic(c)
	if c.IsSet("arm") {
		return experiment.ReadTable(c.Context, data, experiment.Columns{Arm: c.String("arm"), Control: c.String("control"), Amount: c.String("amount"), Holdout: c.Float64("holdout")})
	}
	assignment, err := readAssignment()
	if err != nil {
		return nil, err
	}
	return experiment.Read(c.Context, data, assignment, c.Int("skip-days"))
}

func armsTable(r *experiment.Readout, l i18n.Lang) string {
	lift := func(d *experiment.Lift, scale float64) string {
		if d == nil {
			return ""
		}
		return l.T("%+.2f (%.2f a %.2f)", "%+.2f (%.2f to %.2f)", scale*d.Estimate, scale*d.Low, scale*d.High)
	}
	rows := [][]string{{l.T("braço", "arm"), l.T("pessoas", "people"), l.T("taxa", "rate"), l.T("diferença, p.p. (IC 95%%)", "lift, points (95%% CI)")}}
	if r.Arms[0].Revenue != nil {
		rows[0] = append(rows[0], l.T("%s por pessoa", "%s a person", cmdline.Printable(cmp.Or(r.Amount, l.T("receita", "revenue")))), l.T("diferença (IC 95%%)", "lift (95%% CI)"))
	}
	for _, arm := range r.Arms {
		row := []string{cmdline.Printable(arm.Name), l.Sprintf("%d", arm.N), l.Sprintf("%.2f%%", 100*arm.Rate), lift(arm.Lift, 100)}
		if arm.Revenue != nil {
			row = append(row, l.Sprintf("%.2f", arm.Revenue.PerPerson), lift(arm.Revenue.Lift, 1))
		}
		rows = append(rows, row)
	}
	return cmdline.Table("lrrrrr", rows)
}

func verdictText(arm experiment.Arm, better stats.Direction) i18n.Message {
	p := i18n.M("p = %.3f", "p = %.3f", arm.P)
	if arm.P < 0.001 {
		p = i18n.M("p < 0,001", "p < 0.001")
	}
	moved := i18n.M("a taxa é maior do que no controle (%s).", "the rate is higher than in the control (%s).", p)
	if arm.Verdict == experiment.Lower {
		moved = i18n.M("a taxa é menor do que no controle (%s).", "the rate is lower than in the control (%s).", p)
	}
	switch {
	case arm.Verdict == experiment.TooEarly:
		return i18n.M("cedo demais para dizer.", "too early to tell.")
	case arm.Verdict == experiment.Inconclusive:
		return i18n.M("inconclusivo (%s). O acaso explica a diferença; qualquer efeito dentro do intervalo continua possível.",
			"inconclusive (%s). Chance can explain the difference; any effect inside the interval is still possible.", p)
	case better == 0:
		return moved
	case (arm.Verdict == experiment.Higher) == (better == stats.Up):
		return i18n.M("funcionou: %s", "it worked: %s", moved)
	}
	return i18n.M("fez mal: %s", "it did harm: %s", moved)
}
