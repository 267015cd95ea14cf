package cli

import (
	"bytes"
	"math"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/lentes/internal/taubench"
	"example.com/lifecycle/pkg/cmdline"
)

func withBook(action func(*cli.Context, runs.Book) error) cli.ActionFunc {
	return withStore(func(c *cli.Context, db *store.DB) error { return action(c, runs.Book{DB: db}) })
}

// printRun prints value as JSON, or else what draw writes.
func printRun(c *cli.Context, value any, draw func(runView)) error {
	if cmdline.Format(c) == "json" {
		return cmdline.WriteJSON(c.App.Writer, value)
	}
	var text bytes.Buffer
	view := newRunView(c)
	view.out = &text
	draw(view)
	_, err := text.WriteTo(c.App.Writer)
	return err
}

type listedRun struct {
	runs.Run
	Errors int        `json:"errors"`
	PassK  []float64  `json:"pass_k"`
	Code   runs.Tally `json:"codigo"`
	Judge  runs.Tally `json:"juiz"`
}

func listRuns(c *cli.Context, book runs.Book) error {
	if c.Int("limit") < 1 {
		return cmdline.Usage(c, "--limit takes 1 or more")
	}
	all, err := book.List(c.Context, 0, c.Int("limit"))
	if err != nil {
		return err
	}
	listed := make([]listedRun, len(all))
	for i, run := range all {
		totals, err := book.Totals(c.Context, run)
		if err != nil {
			return err
		}
		listed[i] = listedRun{run, totals.Errors, totals.PassK, totals.Code.Tally, totals.Judge.Tally}
	}
	return printRun(c, struct {
		Runs []listedRun `json:"runs"`
	}{listed}, func(v runView) { v.list(listed) })
}

func showRun(c *cli.Context, book runs.Book) error {
	if c.NArg() > 1 {
		return cmdline.Usage(c, "name one run or conversation")
	}
	if strings.Contains(c.Args().First(), ".") {
		record, err := book.Record(c.Context, c.Args().First())
		if err != nil {
			return err
		}
		return printRun(c, record, func(v runView) { v.record(record) })
	}
	summary, err := book.Summary(c.Context, c.Args().First())
	if err != nil {
		return err
	}
	var report struct {
		rerunReport
		List []runs.Conversation `json:"list,omitempty"`
	}
	if report.rerunReport, err = withProof(c.Context, book, summary); err != nil {
		return err
	}
	if c.Bool("all") || c.Bool("failed") {
		if report.List, err = book.Conversations(c.Context, summary.ID, runs.Page{Limit: math.MaxInt32, Failed: c.Bool("failed")}); err != nil {
			return err
		}
	}
	return printRun(c, report, func(v runView) {
		v.report(report.rerunReport)
		v.conversations(report.List)
	})
}

func showGaps(c *cli.Context, book runs.Book) (err error) {
	id := c.Args().First()
	if c.NArg() > 1 {
		return cmdline.Usage(c, "name one run")
	}
	if id == "" {
		if id, err = book.LatestRoot(c.Context); err != nil {
			return err
		}
	}
	summary, err := book.Summary(c.Context, id)
	if err != nil {
		return err
	}
	return printRun(c, struct {
		Run  string     `json:"run"`
		Gaps []runs.Gap `json:"gaps"`
	}{summary.ID, summary.Gaps}, func(v runView) {
		v.heading(summary.Run, summary.ScenarioCount)
		v.problems(summary)
		v.gaps(summary)
	})
}

func compareRuns(c *cli.Context, book runs.Book) error {
	if c.NArg() != 2 {
		return cmdline.Usage(c, "name two runs")
	}
	comparison, err := book.Compare(c.Context, c.Args().Get(0), c.Args().Get(1))
	if err != nil {
		return err
	}
	err = printRun(c, comparison, func(v runView) { v.comparison(comparison) })
	switch {
	case err != nil:
		return err
	case comparison.Code.Trend == runs.Worse:
		return cmdline.ErrVerdict
	case comparison.Code.Trend == runs.Incomparable:
		return cmdline.ErrReported
	}
	return nil
}

func importRun(c *cli.Context, book runs.Book) error {
	if c.NArg() != 1 {
		return cmdline.Usage(c, "name one file")
	}
	cases, trials, err := taubench.Read(c.Args().First())
	if err != nil {
		return err
	}
	run, err := book.Import(c.Context, filepath.Base(c.Args().First()), cases, trials)
	if err != nil {
		return err
	}
	summary, err := book.Summary(c.Context, run.ID)
	if err != nil {
		return err
	}
	return printRun(c, summary, func(v runView) { v.summary(summary) })
}
