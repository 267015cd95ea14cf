package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/fixture"
	"example.com/lifecycle/lentes/internal/record"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/llm"
)

func recorderFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "concurrency", Value: 8, Usage: "make `N` calls at a time"},
		&cli.IntFlag{Name: "max-tokens", Usage: "stop before the run uses more than `N` tokens", DefaultText: "no cap"},
		&cli.Float64Flag{Name: "max-cost", Usage: "stop before the run costs more than `USD`", DefaultText: "no cap"},
	}
}

// recording is what record and drift did.
type recording struct {
	Answers    int       `json:"answers"`
	Verdicts   int       `json:"verdicts"`
	Unfinished int       `json:"unfinished"`
	Usage      llm.Usage `json:"usage"`
	DryRun     bool      `json:"dry_run,omitempty"`
}

// runJobs returns an error unless every job was finished.
func runJobs(c *cli.Context, sets []*fixture.Set, jobs []record.Job) (recording, error) {
	var outcome record.Outcome
	budget := &llm.Budget{MaxTokens: c.Int("max-tokens"), MaxCost: c.Float64("max-cost")}
	for _, name := range []string{"concurrency", "max-tokens", "max-cost"} {
		if c.IsSet(name) && !(c.Float64(name) > 0) {
			return recording{}, cmdline.Usage(c, "--%s must be above zero", name)
		}
	}
	if len(jobs) > 0 { // with nothing to ask, no key is needed
		recorder, err := newRecorder(budget, max(1, c.Int("concurrency")))
		if err != nil {
			return recording{}, err
		}
		lang := cmdline.Lang(c)
		bar := cmdline.StartProgress(c.App.ErrWriter, lang.T("gravando", "recording"), len(jobs))
		if bar != nil {
			recorder.Progress = func() { bar.Add(1); bar.Describe(usageText(budget.Spent(), lang)) }
		}
		outcome = recorder.Run(c.Context, jobs)
		bar.Stop()
	}
	err := explainOutcome(outcome)
	for _, set := range sets {
		err = errors.Join(err, set.Tidy(c.Bool("prune")))
	}
	return recording{
		Answers: outcome.Answers, Verdicts: outcome.Verdicts, Unfinished: outcome.Unfinished + len(outcome.Failures), Usage: budget.Spent(),
	}, err
}

func newRecorder(budget *llm.Budget, concurrency int) (record.Recorder, error) {
	models, judges := llm.FromEnv(os.Getenv, "", ""), llm.FromEnv(os.Getenv, "judge", "")
	// LIFECYCLE_MODEL is for other commands: here a model with no judge named judges itself.
	judges.Model = os.Getenv("LIFECYCLE_JUDGE_MODEL")
	models.Budget, judges.Budget = budget, budget
	recorder := record.Recorder{Concurrency: concurrency}
	var err error
	if recorder.Models, err = llm.New(models); err == nil {
		recorder.Judges, err = llm.New(judges)
	}
	return recorder, err
}

func explainOutcome(outcome record.Outcome) error {
	const mostListed = 10
	var lines []string
	for _, failure := range outcome.Failures[:min(len(outcome.Failures), mostListed)] {
		lines = append(lines, failure.Error())
	}
	if more := len(outcome.Failures) - mostListed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	for _, failure := range outcome.Retired {
		lines = append(lines, failure.Error(), fmt.Sprintf("if that model is retired, set provenance.juiz to one that is not, "+
			"and keep %s to the cases that it answered: deve_falhar: [{nome: CHECK, casos: [ID, ...]}]", failure.Job.Set.Version.ID))
	}
	if outcome.Stopped != nil {
		lines = append(lines, "stopped at "+outcome.Stopped.Error())
	}
	switch {
	case len(lines) == 0:
		return nil
	case errors.Is(outcome.Stopped, llm.ErrAuth):
		lines = append(lines, "check OPENAI_API_KEY and OPENAI_BASE_URL, or the judge's own")
	case errors.Is(outcome.Stopped, llm.ErrNotFound):
		lines = append(lines, "check OPENAI_BASE_URL, and the model's name in provenance.modelo or --model")
	case slices.ContainsFunc(outcome.Failures, func(f record.Failure) bool { return errors.Is(f, llm.ErrTruncated) }):
		lines = append(lines, "for a longer answer, raise max_tokens in the version's params")
	}
	return errors.New(cmdline.Printable(strings.Join(lines, "\n  ")))
}

func (r recording) in(lang i18n.Lang) string {
	calls := i18n.List([]i18n.Message{
		i18n.Count(r.Answers, "resposta", "respostas", "answer", "answers"),
		i18n.Count(r.Verdicts, "veredito", "vereditos", "verdict", "verdicts"),
	})
	switch {
	case r.Answers+r.Verdicts+r.Unfinished == 0:
		return lang.T("Nada a gravar: todas as fixtures estão em dia.", "Nothing to record: every fixture is fresh.")
	case r.DryRun:
		return lang.T("A gravar: %s.", "To record: %s.", calls)
	case r.Answers+r.Verdicts == 0:
		return lang.T("Nada foi gravado. Por terminar: %d.", "Nothing was recorded. Unfinished: %d.", r.Unfinished)
	case r.Unfinished > 0:
		return lang.T("Gravado: %s (%s). Por terminar: %d; rode de novo para pedir só o que falta.",
			"Recorded %s (%s). Unfinished: %d; run it again to ask only for what is missing.", calls, usageText(r.Usage, lang), r.Unfinished)
	}
	return lang.T("Gravado: %s (%s).", "Recorded %s (%s).", calls, usageText(r.Usage, lang))
}

func usageText(usage llm.Usage, lang i18n.Lang) string {
	tokens := lang.Sprintf("%d tokens", usage.Tokens())
	if usage.Estimated {
		tokens = "~" + tokens
	}
	if usage.Unpriced {
		return tokens + lang.T(", sem preço em LIFECYCLE_PRICES", ", no price in LIFECYCLE_PRICES")
	}
	return tokens + lang.Sprintf(", US$ %.4f", usage.Cost)
}
