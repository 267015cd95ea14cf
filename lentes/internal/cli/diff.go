package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/fixture"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/lentes/internal/record"
	"example.com/lifecycle/lentes/internal/scoreboard"
	"example.com/lifecycle/lentes/internal/scoreboard/render"
	"example.com/lifecycle/pkg/cmdline"
)

func diffCommand() *cli.Command {
	return &cli.Command{
		Name: "diff", Usage: "compare two versions or models of a lens, case by case", ArgsUsage: "LENS A B",
		Description: `A side is VERSION, VERSION@MODEL, or @MODEL for the current version. Both must
be recorded: diff opens no connection. It exits 0 unless --fail-on is given.

Examples:
  lentes diff nomear-segmento v1 v3
  lentes diff my-lens @old-model @new-model --format html > diff.html`,
		Flags: append([]cli.Flag{
			lensJudgeFlag(), lensRepeatFlag("demand `K` recorded answers to each case"),
			cmdline.ChoiceFlag("fail-on", "exit 1 if B regressed in codigo, or with juiz in either family", "none", string(lens.Code), string(lens.Judge)),
		}, lensReportFlags("text", "json", "md", "html")...),
		Action: diffLens,
	}
}

func diffLens(c *cli.Context) error {
	if c.NArg() != 3 {
		return cmdline.Usage(c, "diff takes a lens and two sides, as in: lentes diff nomear-segmento v1 v3")
	}
	l, err := lens.One(c.Args().First())
	if err != nil {
		return err
	}
	options := scoreOptions(c)
	comparison, err := scoreboard.Diff(c.Context, l, c.Args().Get(1), c.Args().Get(2), options)
	if err != nil {
		return err
	}
	if err := printComparisons(c, comparison, comparison); err != nil || cmdline.Choice(c, "fail-on") == "none" {
		return err
	}
	return exitFor(comparison.Status(options.FailOnJudge))
}

func driftCommand() *cli.Command {
	return &cli.Command{
		Name: "drift", Usage: "ask the model again, and compare today's answers with the fixtures", ArgsUsage: "[PATH...]",
		Description: `Run it on a schedule to learn that a model has changed under you. The fixtures
stay as they are, and today's answers go to a drift folder beside them. Exits 1
when a check that always passed on a case now fails, or the pass rate fell by
more than chance. To accept the new behaviour, run 'lentes record --all'.

Examples:
  lentes drift
  lentes drift prompts/ --repeat 5 --format md`,
		Flags: slices.Concat(lensSelectionFlags("the current one"),
			[]cli.Flag{lensRepeatFlag("ask `K` times for each case"), lensFailOnFlag()},
			recorderFlags(), lensReportFlags("text", "json", "md", "html")),
		Action: driftLenses,
	}
}

func driftLenses(c *cli.Context) error {
	options := scoreOptions(c)
	options.CurrentOnly, options.Repeats = true, 0
	recorded, err := recordableSets(c, options.Selection)
	if err != nil {
		return err
	}
	var jobs []record.Job
	before, today := make([]scoreboard.Side, len(recorded)), make([]*fixture.Set, len(recorded))
	for i, set := range recorded {
		if before[i], err = scoreboard.WholeSide(c.Context, set, options); err != nil {
			return err
		}
		today[i] = set.Again(options.Now)
		jobs = append(jobs, record.Plan(today[i:i+1], cmp.Or(c.Int("repeat"), before[i].Repeats), false)...)
	}
	done, err := runJobs(c, today, jobs)
	if err != nil {
		return err
	}
	fmt.Fprintln(c.App.ErrWriter, done.in(options.Lang))

	comparisons := make([]*scoreboard.Comparison, len(today))
	var verdict error
	for i, set := range today {
		after, err := scoreboard.WholeSide(c.Context, set, options)
		if err != nil {
			return err
		}
		after.Name = options.Lang.T("hoje", "today")
		comparisons[i] = scoreboard.Compare(set.Lens, before[i], after)
		verdict = cmp.Or(verdict, exitFor(comparisons[i].Status(options.FailOnJudge)))
	}
	document := struct {
		Lenses []*scoreboard.Comparison `json:"lenses"`
	}{comparisons}
	return cmp.Or(printComparisons(c, document, comparisons...), verdict)
}

func printComparisons(c *cli.Context, document any, comparisons ...*scoreboard.Comparison) (err error) {
	out, lang := c.App.Writer, cmdline.Lang(c)
	switch cmdline.Format(c) {
	case "json":
		return cmdline.WriteJSON(out, document)
	case "html":
		return render.ComparisonHTML(out, comparisons, lang)
	}
	for i, comparison := range comparisons {
		if i > 0 {
			fmt.Fprintln(out)
		}
		if cmdline.Format(c) == "md" {
			err = errors.Join(err, render.ComparisonMarkdown(out, comparison, lang))
		} else {
			err = errors.Join(err, render.Comparison(out, comparison, lang, cmdline.Styles(c)))
		}
	}
	return err
}
