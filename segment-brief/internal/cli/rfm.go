package cli

import (
	"fmt"
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/rfm"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

func rfmCommand() *cli.Command {
	return &cli.Command{
		Name:  "rfm",
		Usage: "score customers on recency, frequency and money, and name their segments",
		Description: `Text and JSON describe the segments; CSV has one row a customer.

Examples:
  segment-brief rfm --data orders.csv
  segment-brief rfm --data orders.csv --id buyer --time paid_at --amount total --format csv > rfm.csv`,
		Flags: append(dataFlags(),
			&cli.StringFlag{Name: "id", Usage: "the `COLUMN` with the customer (default: from the config, or guessed)"},
			&cli.StringFlag{Name: "time", Usage: "the `COLUMN` with the date"},
			&cli.StringFlag{Name: "amount", Usage: "the `COLUMN` with the money"},
			cmdline.FormatFlag("text", "csv", "json"), cmdline.LangFlag(), cmdline.NoColorFlag()),
		Action: runRFM,
	}
}

func runRFM(c *cli.Context) error {
	options, err := dataOptions(c)
	if err != nil {
		return err
	}
	options.ForNoModel = true
	options.Activity = config.Activity{Customer: c.String("id"), Time: c.String("time"), Amount: c.String("amount")}
	data, err := warehouse.Open(c.Context, options)
	if err != nil {
		return err
	}
	defer data.Close()
	defer printNotes(c, data)
	noteSynthetic(c)
	out := c.App.Writer
	if cmdline.Format(c) == "csv" {
		return data.WriteRFM(c.Context, out)
	}
	summary, err := data.RFM(c.Context, "")
	if err != nil {
		return err
	}
	if cmdline.Format(c) == "json" {
		return cmdline.WriteJSON(out, rfmReportOf(summary, cmdline.Lang(c)))
	}
	_, err = fmt.Fprint(out, rfmText(summary, cmdline.Lang(c), cmdline.Styles(c)))
	return err
}

type rfmReport struct {
	AsOf      string             `json:"as_of"`
	Customers int                `json:"customers"`
	Segments  []rfmSegmentReport `json:"segments"`
	Grid      [5][5]int          `json:"grid"`
}

type rfmSegmentReport struct {
	Segment     string  `json:"segment"`
	Label       string  `json:"label"`
	Customers   int     `json:"customers"`
	Monetary    float64 `json:"monetary"`
	RecencyDays float64 `json:"mean_recency_days"`
	Frequency   float64 `json:"mean_frequency"`
}

func rfmReportOf(summary *rfm.Summary, lang i18n.Lang) rfmReport {
	report := rfmReport{AsOf: summary.AsOf.Format(time.DateOnly), Customers: summary.Customers, Grid: summary.Grid}
	for _, s := range summary.Segments {
		report.Segments = append(report.Segments, rfmSegmentReport{s.Name, s.Label.In(lang), s.Customers, s.Monetary, s.RecencyDays, s.Frequency})
	}
	return report
}

func rfmText(summary *rfm.Summary, lang i18n.Lang, style cmdline.Style) string {
	segments := [][]string{{
		lang.T("segmento", "segment"), lang.T("clientes", "customers"), lang.T("parcela", "share"),
		lang.T("recência (dias)", "recency (days)"), lang.T("frequência", "frequency"),
	}}
	if summary.HasAmount {
		segments[0] = append(segments[0], lang.T("receita", "revenue"))
	}
	for _, s := range summary.Segments {
		row := []string{
			s.Label.In(lang), lang.Sprintf("%d", s.Customers), i18n.Percent(float64(s.Customers) / float64(summary.Customers)).In(lang),
			lang.Sprintf("%.0f", s.RecencyDays), lang.Sprintf("%.1f", s.Frequency), lang.Sprintf("%.2f", s.Monetary),
		}
		segments = append(segments, row[:len(segments[0])])
	}
	grid := [][]string{{"", "F1", "F2", "F3", "F4", "F5"}}
	for r := 5; r >= 1; r-- {
		row := []string{"R" + strconv.Itoa(r)}
		for _, customers := range summary.Grid[r-1] {
			row = append(row, lang.Sprintf("%d", customers))
		}
		grid = append(grid, row)
	}
	title := lang.T("RFM de %d clientes em %s", "RFM of %d customers as of %s", summary.Customers, summary.AsOf.Format(time.DateOnly))
	return style.Bold(title) + "\n\n" + cmdline.Table("lrrrrr", segments) + "\n" + cmdline.Table("lrrrrr", grid)
}
