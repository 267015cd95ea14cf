package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/rehearsal"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/pkg/cmdline"
)

func rerun(c *cli.Context, stage rehearsal.Stage) error {
	if c.NArg() != 1 {
		return cmdline.Usage(c, "name one gap, as 'lentes gaps' lists them")
	}
	retry := rehearsal.Retry{Gap: c.Args().First(), Trials: c.Int("trials"), Guidance: c.Int("guidance"), Baseline: c.Bool("baseline")}
	if c.IsSet("agent-model") || c.IsSet("agent-url") {
		retry.Agent = new(castOf(c))
	}
	if retry.Baseline && (retry.Agent != nil || retry.Guidance != 0) {
		return cmdline.Usage(c, "a baseline changes nothing, so it takes no other agent or guidance")
	}
	run, err := stage.Rerun(c.Context, retry)
	if err != nil {
		return err
	}
	summary, err := execute(c, stage, run)
	if err != nil {
		return err
	}
	return reportRerun(c, stage.Book, summary)
}

// rerunReport is a run's summary and, for a rerun, what it shows of its gap.
type rerunReport struct {
	runs.Summary
	Proof *runs.Proof `json:"proof,omitempty"`
}

func withProof(ctx context.Context, book runs.Book, summary runs.Summary) (rerunReport, error) {
	if summary.Kind != runs.Rerun {
		return rerunReport{Summary: summary}, nil
	}
	proof, err := book.Prove(ctx, summary.Run)
	return rerunReport{summary, &proof}, err
}

func reportRerun(c *cli.Context, book runs.Book, summary runs.Summary) error {
	report, err := withProof(c.Context, book, summary)
	if err != nil {
		return err
	}
	if err := printRun(c, report, func(v runView) { v.report(report) }); err != nil {
		return err
	}
	switch {
	case summary.Errors+summary.Judge.Errors > 0, report.Proof != nil && report.Proof.Standing == runs.Incomplete:
		return cmdline.ErrReported
	case report.Proof != nil && report.Proof.Standing != runs.Fixed:
		return cmdline.ErrVerdict
	}
	return nil
}

func rejudge(c *cli.Context, stage rehearsal.Stage) error {
	if c.NArg() != 1 {
		return cmdline.Usage(c, "name one run")
	}
	run, err := stage.Run(c.Context, c.Args().First())
	if err != nil {
		return err
	}
	run, err = stage.Rejudge(c.Context, run.ID, c.Int("judge-prompt"), cmp.Or(strings.TrimSpace(c.String("judge-model")), run.Cast.Judge, castOf(c).Judge))
	if err != nil {
		return err
	}
	summary, err := execute(c, stage, run)
	if err != nil {
		return err
	}
	calibration, err := stage.Calibrate(c.Context, run.ID)
	if err != nil {
		return err
	}
	report := struct {
		runs.Summary
		Calibration runs.Calibration `json:"calibration"`
	}{summary, calibration}
	err = printRun(c, report, func(v runView) {
		v.heading(summary.Run, summary.ScenarioCount)
		v.judgeFamily(summary.Judge)
		v.problems(summary)
		v.calibration(calibration)
	})
	if err == nil && summary.Judge.Errors > 0 {
		return cmdline.ErrReported
	}
	return err
}
