package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/fixture"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/lentes/internal/record"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
)

func recordCommand() *cli.Command {
	return &cli.Command{
		Name: "record", Usage: "ask the model for the fixtures that are missing or stale", ArgsUsage: "[PATH...]",
		Description: `The model is reached at OPENAI_BASE_URL with OPENAI_API_KEY. A judge elsewhere has
LIFECYCLE_JUDGE_BASE_URL and LIFECYCLE_JUDGE_API_KEY. For costs, set
LIFECYCLE_PRICES=MODEL=INPUT/OUTPUT, in dollars per million tokens.
Each answer is kept as it arrives, so run it again to resume.

To move a lens to a new model, which leaves the old model's answers as they are:
  lentes record my-lens --model NEW
  lentes diff my-lens @OLD @NEW
and then put NEW in the lens's provenance.modelo.

Examples:
  lentes record
  lentes record prompts/ --repeat 5 --max-cost 2`,
		Flags: slices.Concat(lensSelectionFlags("all"), []cli.Flag{
			lensRepeatFlag("keep `K` answers to each case, to tell an effect from noise"),
			&cli.BoolFlag{Name: "all", Usage: "ask again for fresh fixtures too", DisableDefaultText: true},
			&cli.BoolFlag{Name: "prune", Usage: "drop the fixtures of cases and checks that are gone", DisableDefaultText: true},
			&cli.BoolFlag{Name: "dry-run", Usage: "only count the calls", DisableDefaultText: true},
		}, recorderFlags(), lensReportFlags("text", "json")),
		Action: recordLenses,
	}
}

func recordLenses(c *cli.Context) error {
	sets, err := recordableSets(c, scoreOptions(c).Selection)
	if err != nil {
		return err
	}
	jobs := record.Plan(sets, c.Int("repeat"), c.Bool("all"))
	if c.Bool("dry-run") {
		planned := recording{DryRun: true}
		planned.Answers, planned.Verdicts = record.Calls(jobs)
		return printEither(c, planned, planned.in(cmdline.Lang(c)))
	}
	done, err := runJobs(c, sets, jobs)
	if err != nil && done == (recording{}) {
		return err
	}
	text := done.in(cmdline.Lang(c))
	if err == nil {
		text += comparisonHints(sets, cmdline.Lang(c))
	}
	return errors.Join(err, printEither(c, done, text))
}

// comparisonHints give the next step after recording a model that is not the lens's own.
func comparisonHints(sets []*fixture.Set, lang i18n.Lang) (hints string) {
	for _, set := range sets {
		own := fixture.Selection{}.ModelOf(set.Lens, set.Version)
		switch {
		case set.Version != set.Lens.Current() || set.Model == own:
		case slices.Contains(fixture.Models(set.Lens, set.Version), own):
			hints += "\n" + lang.T("Para comparar: lentes diff %s @%s @%s", "To compare: lentes diff %s @%s @%s", set.Lens.ID, own, set.Model)
		default:
			hints += "\n" + lang.T("Para que score use essas respostas, ponha %s em provenance.modelo, em %s.",
				"For score to use these answers, put %s in provenance.modelo, in %s.", set.Model, set.Lens.Path)
		}
	}
	return hints
}

func recordableSets(c *cli.Context, selection fixture.Selection) ([]*fixture.Set, error) {
	lenses, err := lens.Find(c.Args().Slice()...)
	if err != nil {
		return nil, err
	}
	for _, l := range lenses {
		if l.Builtin {
			return nil, fmt.Errorf("%s is built in, so it has no folder for new fixtures; copy it with: lentes new %[1]s --from %[1]s", l.ID)
		}
	}
	return selection.Open(lenses)
}
