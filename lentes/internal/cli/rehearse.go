package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/agent/offline"
	"example.com/lifecycle/lentes/internal/rehearsal"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/llm"
)

const maxWorkers = 1000

// newStage sets up rehearsals on a store, from embeddingFlags. budget may be nil.
func newStage(c *cli.Context, db *store.DB, budget *llm.Budget) (rehearsal.Stage, error) {
	base, err := newKnowledge(c, db, budget)
	return rehearsal.Stage{Book: runs.Book{DB: db}, Knowledge: base, Getenv: os.Getenv, Budget: budget}, err
}

// withStage makes an action of a command that has workFlags.
func withStage(action func(*cli.Context, rehearsal.Stage) error) cli.ActionFunc {
	return withStore(func(c *cli.Context, db *store.DB) error {
		switch workers := c.Uint("workers"); {
		case workers > maxWorkers || workers == 0 && (db.Pool() == nil || c.Command.Name == "worker"):
			return cmdline.Usage(c, "--workers takes 1 to %d", maxWorkers)
		case c.IsSet("trials") && c.Int("trials") < 1:
			return cmdline.Usage(c, "--trials takes 1 or more")
		case c.Float64("max-cost") < 0:
			return cmdline.Usage(c, "--max-cost cannot be negative")
		}
		stage, err := newStage(c, db, &llm.Budget{MaxTokens: int(c.Uint("max-tokens")), MaxCost: c.Float64("max-cost")})
		if err != nil {
			return err
		}
		defer embedInBackground(c, stage.Knowledge)()
		return action(c, stage)
	})
}

// castOf names the models that the flags and the environment give each role.
func castOf(c *cli.Context) runs.Cast {
	model := func(role string) string {
		name := llm.FromEnv(os.Getenv, role, cmp.Or(c.String(role+"-model"), c.String("model"))).Model
		if name == offline.Name {
			return ""
		}
		return name
	}
	cast := runs.Cast{AgentURL: c.String("agent-url"), Shopper: model("shopper"), Judge: model("judge")}
	if cast.AgentURL == "" {
		cast.Agent = model("agent")
	}
	return cast
}

func rehearse(c *cli.Context, stage rehearsal.Stage) error {
	begin := startRun
	if c.IsSet("resume") {
		begin = resumeRun
	}
	run, err := begin(c, stage)
	if err != nil {
		return err
	}
	summary, err := execute(c, stage, run)
	if err != nil {
		return err
	}
	if run.Kind == runs.Rerun {
		return reportRerun(c, stage.Book, summary)
	}
	if err := printRun(c, summary, func(v runView) { v.summary(summary) }); err != nil {
		return err
	}
	switch {
	case summary.Errors+summary.Judge.Errors > 0:
		return cmdline.ErrReported
	case summary.Code.Failed > 0 || cmdline.Choice(c, "fail-on") == "juiz" && summary.Judge.Failed > 0:
		return cmdline.ErrVerdict
	case summary.Code.NotChecked > 0:
		return cmdline.ErrReported
	}
	return nil
}

func startRun(c *cli.Context, stage rehearsal.Stage) (runs.Run, error) {
	plan := rehearsal.Plan{Trials: c.Int("trials"), Cast: castOf(c), Guidance: c.Int("guidance"), JudgePrompt: c.Int("judge-prompt")}
	if cmdline.Choice(c, "fail-on") == "juiz" && plan.Cast.Judge == "" {
		return runs.Run{}, cmdline.Usage(c, "--fail-on juiz needs a judge; pass --judge-model")
	}
	var err error
	if plan.Scenarios, err = chosenScenarios(c); err != nil {
		return runs.Run{}, err
	}
	desk, done, err := openDesk(c, stage.DB)
	if err != nil {
		return runs.Run{}, err
	}
	defer done()
	if _, isDemo := desk.Shop.(shop.Demo); !isDemo && !c.Args().Present() {
		return runs.Run{}, errors.New("the built-in scenarios are for the demo shop; name your own, which 'lentes scenarios generate --out FILE' can write")
	}
	plan.Desk = desk
	return stage.Start(c.Context, plan)
}

func resumeRun(c *cli.Context, stage rehearsal.Stage) (runs.Run, error) {
	run, err := stage.Run(c.Context, c.String("resume"))
	if err != nil {
		return run, err
	}
	// The first command may be typed again with --resume added, but not changed.
	asked, had := castOf(c), run.Cast
	differs := func(differs bool, flags ...string) bool { return differs && slices.ContainsFunc(flags, c.IsSet) }
	switch {
	case differs(c.Int("trials") != run.Trials, "trials"), differs(c.Int("guidance") != run.Guidance, "guidance"),
		differs(asked.Agent != had.Agent || asked.AgentURL != had.AgentURL, "agent-model", "agent-url") ||
			differs(asked.Agent != had.Agent && had.AgentURL == "", "model"),
		differs(asked.Shopper != had.Shopper, "shopper-model"),
		differs(asked.Judge != had.Judge, "judge-model"), differs(c.Int("judge-prompt") != run.JudgePrompt, "judge-prompt"):
		return run, cmdline.Usage(c, "%s keeps the trials, models and versions that it began with; leave those flags out", run.ID)
	case cmdline.Choice(c, "fail-on") == "juiz" && run.Judging == 0:
		return run, cmdline.Usage(c, "--fail-on juiz needs a judge, and %s has none", run.ID)
	}
	return stage.Resume(c.Context, run.ID)
}

// execute works on a run under a progress bar, and returns its results.
func execute(c *cli.Context, stage rehearsal.Stage, run runs.Run) (runs.Summary, error) {
	view := newRunView(c)
	stage.Watch = func(run runs.Run) func() {
		if run.Cast != (runs.Cast{}) || c.Uint("workers") == 0 {
			announceRun(c, run)
		}
		return followRun(c, stage.Book, run)
	}
	err := stage.Execute(c.Context, run.ID, int(c.Uint("workers")))
	if err != nil {
		fmt.Fprintln(c.App.ErrWriter, view.lang.T("para continuar: %s", "to carry on: %s", view.command("rehearse --resume "+run.ID)))
		return runs.Summary{}, err
	}
	summary, err := stage.Summary(c.Context, run.ID)
	if err == nil && !summary.Finished() {
		err = runs.ErrUnfinished(summary.Run)
	}
	return summary, err
}

// followRun reads progress from the store, so that it counts other workers' conversations too.
func followRun(c *cli.Context, book runs.Book, run runs.Run) (stop func()) {
	progress := cmdline.StartProgress(c.App.ErrWriter, run.ID, run.Conversations)
	ctx, cancel := context.WithCancel(c.Context)
	go func() {
		for progress != nil && ctx.Err() == nil {
			if now, err := book.Run(ctx, run.ID); err == nil {
				progress.Set(now.Conversations - now.Pending)
			}
			time.Sleep(200 * time.Millisecond)
		}
	}()
	return func() {
		cancel()
		progress.Stop()
	}
}

func serveQueue(c *cli.Context, stage rehearsal.Stage) error {
	lang := cmdline.Lang(c)
	if stage.DB.Pool() != nil {
		fmt.Fprintln(c.App.ErrWriter, lang.T("à espera de ensaios em %s", "waiting for runs in %s", store.Describe(c.String("store"))))
	}
	stage.Watch = func(run runs.Run) func() {
		announceRun(c, run)
		return func() {}
	}
	return stage.Work(c.Context, int(c.Uint("workers")))
}

func announceRun(c *cli.Context, run runs.Run) {
	lang, name := cmdline.Lang(c), run.ID
	if run.Kind == runs.Baseline {
		name = lang.T("%s, a linha de base", "%s, the baseline", run.ID)
	}
	fmt.Fprintln(c.App.ErrWriter, lang.T("%s: %s na fila", "%s: %s queued", name, countConversations(run.Pending)))
}
