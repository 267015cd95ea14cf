package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/judge"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
)

func calibrateCommand() *cli.Command {
	return &cli.Command{
		Name: "calibrate", Usage: "measure how well a judge agrees with people's labels",
		Description: `The file is a CSV with the columns id, human and judge, each label pass or fail.
A row with no verdict is counted apart. For a rehearsal, label it with 'lentes label'.

Examples:
  lentes calibrate --labels labels.csv
  lentes calibrate --labels labels.csv --min-kappa 0.6
  lentes calibrate --run RUN`,
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "labels", Usage: "the CSV `FILE` of labels and verdicts", TakesFile: true},
			&cli.StringFlag{Name: "run", Usage: "use the labels given to this rehearsal `RUN`"}, storeFlag(),
			&cli.Float64Flag{Name: "min-kappa", Usage: "exit 1 if kappa is under `K`, or undefined", DefaultText: "no gate"},
		}, lensReportFlags("text", "json")...),
		Action: calibrate,
	}
}

func calibrate(c *cli.Context) error {
	if c.IsSet("labels") == c.IsSet("run") {
		return cmdline.Usage(c, "calibrate needs either --labels FILE or --run RUN")
	}
	if c.IsSet("run") {
		return withBook(calibrateRun)(c)
	}
	result, err := judge.ReadLabels(c.String("labels"))
	if err != nil {
		return err
	}
	lang := cmdline.Lang(c)
	text := calibrationText(lang, result.Calibration) +
		someIDs(lang.T("discordam", "they disagree on"), result.DisagreedIDs) +
		someIDs(lang.T("sem veredito", "no verdict on"), result.UnparsedIDs)
	if err := printEither(c, result, text); err != nil {
		return err
	}
	return kappaGate(c, result.Calibration)
}

func kappaGate(c *cli.Context, result judge.Calibration) error {
	if c.IsSet("min-kappa") && (result.Kappa == nil || *result.Kappa < c.Float64("min-kappa")) {
		return fmt.Errorf("kappa does not reach %g: %w", c.Float64("min-kappa"), cmdline.ErrVerdict)
	}
	return nil
}

func calibrationText(lang i18n.Lang, c judge.Calibration) string {
	agreement := "–"
	if c.Agreement != nil {
		agreement = i18n.Percent(*c.Agreement).In(lang)
	}
	count := func(n int) string { return lang.Sprintf("%d", n) }
	return cmdline.Table("", [][]string{
		{"kappa", c.Summary().In(lang)},
		{lang.T("concordância", "agreement"), agreement},
		{"n", lang.T("%d, fora %d sem veredito", "%d, apart from %d with no verdict", c.N, c.Unparsed)},
	}) + "\n" + cmdline.Table("lrr", [][]string{
		{"", lang.T("juiz aprova", "judge passes"), lang.T("juiz reprova", "judge fails")},
		{lang.T("pessoa aprova", "person passes"), count(c.Confusion.BothPass), count(c.Confusion.HumanOnly)},
		{lang.T("pessoa reprova", "person fails"), count(c.Confusion.JudgeOnly), count(c.Confusion.BothFail)},
	})
}

func someIDs(label string, ids []string) string {
	const most = 8
	if len(ids) == 0 {
		return ""
	}
	if len(ids) > most {
		ids = append(ids[:most:most], "…")
	}
	return "\n" + label + ": " + strings.Join(ids, ", ")
}
