package cli

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/cohort"
	"example.com/lifecycle/segment-brief/internal/scan"
)

func scanCommand() *cli.Command {
	return &cli.Command{
		Name:  "scan",
		Usage: "rank the cohorts whose outcome stands out",
		Description: `Tries every cohort of up to three conditions, and corrects for having tried them all.

Examples:
  segment-brief scan
  segment-brief scan --data clientes.csv --outcome status=cancelado --format json`,
		Flags: append(dataFlags(),
			&cli.IntFlag{Name: "top", Value: 10, Usage: "most cohorts to list"},
			&cli.IntFlag{Name: "floor", Value: cohort.Floor, Usage: "fewest people in a cohort"},
			cmdline.FormatFlag("text", "json"), cmdline.LangFlag(), cmdline.NoColorFlag()),
		Action: runScan,
	}
}

func runScan(c *cli.Context) error {
	if c.Int("top") < 1 || c.Int("floor") < 1 {
		return cmdline.Usage(c, "--top and --floor must be at least 1")
	}
	data, err := openData(c)
	if err != nil {
		return err
	}
	defer data.Close()
	base, err := cohort.Load(c.Context, data)
	if err != nil {
		return err
	}
	lang := cmdline.Lang(c)
	progress := cmdline.StartProgress(c.App.ErrWriter, lang.T("varrendo coortes", "scanning cohorts"), 100)
	ranking, err := base.Search(c.Context, nil, scan.Options{Floor: c.Int("floor"), Top: c.Int("top"), Progress: func(share float64) { progress.Set(int(100 * share)) }})
	progress.Stop()
	if err != nil {
		return err
	}
	printNotes(c, data)
	noteSynthetic(c)
	if cmdline.Format(c) == "json" {
		return cmdline.WriteJSON(c.App.Writer, scanReportOf(base, ranking, lang, usesSynthetic(c)))
	}
	printRanking(c.App.Writer, base, ranking, lang, cmdline.Styles(c))
	return nil
}

func printRanking(w io.Writer, base *cohort.Base, ranking *cohort.Ranking, l i18n.Lang, style cmdline.Style) {
	if len(ranking.Cohorts) == 0 {
		fmt.Fprintln(w, ranking.Nothing().In(l))
	} else {
		rows := [][]string{{l.T("pessoas", "people"), base.RateName().In(l), l.T("resto", "rest"), "z", l.T("coorte", "cohort")}}
		for _, found := range ranking.Cohorts {
			rows = append(rows, []string{
				l.Sprintf("%d", found.Inside.N), style.Bold(i18n.Percent(found.Inside.Rate()).In(l)), i18n.Percent(found.Rest.Rate()).In(l),
				l.Sprintf("%.1f", found.Z), cmdline.Printable(base.Words(l, found.Filters)),
			})
		}
		fmt.Fprintf(w, "%s\n%s\n", cmdline.Table("rrrr", rows),
			l.T("Todas são significativas depois de corrigir por %d candidatas.", "Each is significant after correcting for %d candidates.", ranking.Candidates))
	}
	for _, sentence := range append([]i18n.Message{base.Meaning()}, base.Scope(ranking)...) {
		fmt.Fprintln(w, style.Dim(cmdline.Printable(sentence.In(l))))
	}
}

type scanReport struct {
	Rows       int           `json:"rows"`
	BaseRate   float64       `json:"base_rate"`
	Cohorts    []scanCohort  `json:"cohorts"`
	Candidates int           `json:"candidates"`
	Exhaustive bool          `json:"exhaustive"`
	Definition string        `json:"definition"`
	TooNew     int           `json:"too_new"`
	LeftOut    []scanLeftOut `json:"left_out"`
	Synthetic  bool          `json:"synthetic"`
}

type scanCohort struct {
	Where     string  `json:"where"`
	N         int     `json:"n"`
	Positives int     `json:"positives"`
	Rate      float64 `json:"rate"`
	RestRate  float64 `json:"rest_rate"`
	Z         float64 `json:"z"`
	PAdjusted float64 `json:"p_adjusted"`
}

type scanLeftOut struct {
	Column string `json:"column"`
	Why    string `json:"why"`
}

func scanReportOf(base *cohort.Base, ranking *cohort.Ranking, l i18n.Lang, synthetic bool) scanReport {
	report := scanReport{
		Rows: ranking.Among.N, BaseRate: ranking.Among.Rate(), Cohorts: []scanCohort{}, Candidates: ranking.Candidates, Exhaustive: ranking.Exhaustive,
		Definition: base.Definition.In(l), TooNew: base.TooNew, LeftOut: []scanLeftOut{}, Synthetic: synthetic,
	}
	for _, c := range ranking.Cohorts {
		report.Cohorts = append(report.Cohorts, scanCohort{c.Where, c.Inside.N, c.Inside.Hits, c.Inside.Rate(), c.Rest.Rate(), c.Z, c.PAdjusted})
	}
	for _, column := range base.Excluded() {
		report.LeftOut = append(report.LeftOut, scanLeftOut{column.Name, column.Why.In(l)})
	}
	return report
}
