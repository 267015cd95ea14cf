// Package rehearsal plans runs and carries them out: a simulated shopper talks
// to the agent in a sandbox, and both families score what happened.
//
// Planning (Start, Rerun, Rejudge, and the book's Resume) only stores work and
// returns at once. Execute and Work do it.
package rehearsal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/scenario"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/llm"
)

// Defaults and limits of a run.
const (
	DefaultTrials    = 3
	DefaultWorkers   = 8
	MaxConversations = 200_000
)

// Stage runs rehearsals on one store. It is safe for concurrent use.
type Stage struct {
	runs.Book
	Knowledge *knowledge.Base
	// Getenv gives the models' endpoints and keys, which no run stores.
	Getenv func(string) string
	// Budget, when set, counts and caps what every model spends.
	Budget *llm.Budget
	// Watch, when set, is told of each run that the stage begins to work on, and returns what to call at its end.
	Watch func(runs.Run) (end func())
}

// Plan is a rehearsal to start.
type Plan struct {
	// Desk is the shop. Only Start reads it, and only through a mask.
	Desk      agent.Desk
	Scenarios []scenario.Scenario
	Trials    int // 0 is DefaultTrials
	Cast      runs.Cast
	// Guidance and JudgePrompt are versions; 0 is the newest.
	Guidance, JudgePrompt int
}

// Start checks a plan, before any model is paid, and stores it as a run.
func (s Stage) Start(ctx context.Context, plan Plan) (runs.Run, error) {
	run := runs.Run{Kind: runs.Rehearsal, Trials: cmp.Or(plan.Trials, DefaultTrials), Cast: plan.Cast}
	prompt, err := s.JudgePrompt(ctx, plan.JudgePrompt)
	if err != nil {
		return run, err
	}
	run.JudgePrompt = prompt.Version
	cases, err := casesOf(ctx, plan)
	if err != nil {
		return run, err
	}
	world := runs.World{Now: time.Now(), Rules: plan.Desk.Rules}
	if plan.Desk.Now != nil {
		world.Now = plan.Desk.Now()
	}
	_, run.Demo = plan.Desk.Shop.(shop.Demo)
	if world.Catalog, err = plan.Desk.Shop.Catalog(ctx); err != nil {
		return run, err
	}
	if err := s.refresh(ctx, &world, plan.Guidance); err != nil {
		return run, err
	}
	return s.create(ctx, run, world, cases)
}

func casesOf(ctx context.Context, plan Plan) ([]runs.Case, error) {
	masked, accounts := shop.Masked(plan.Desk.Shop), map[string]shop.Account{}
	cases := make([]runs.Case, len(plan.Scenarios))
	for i, sc := range plan.Scenarios {
		if plan.Cast.Shopper == "" && len(sc.Script) == 0 {
			return nil, fmt.Errorf("%s: %q has no script, so its shopper needs a model; add a script, or pass --shopper-model", sc.Pos, sc.ID)
		}
		account, known := accounts[sc.Shopper]
		if !known {
			var err error
			if account, err = masked.Account(ctx, sc.Shopper); err != nil {
				return nil, fmt.Errorf("%s: %w", sc.Pos, err)
			}
			accounts[sc.Shopper] = account
		}
		if err := sc.Fits(account); err != nil {
			return nil, err
		}
		sc.Shopper = account.Shopper.ID // the file may name a person by e-mail
		cases[i] = runs.Case{Scenario: sc, Account: account}
	}
	return cases, nil
}

// refresh sets the two parts of a world that a fix changes.
func (s Stage) refresh(ctx context.Context, world *runs.World, guidance int) (err error) {
	if world.Guidance, err = (agent.Records{DB: s.DB}).Guidance(ctx, guidance); err == nil {
		world.Knowledge, err = s.Knowledge.Stamp(ctx)
	}
	return err
}

func (s Stage) create(ctx context.Context, run runs.Run, world runs.World, cases []runs.Case) (runs.Run, error) {
	switch {
	case len(cases) == 0:
		return run, errors.New("there is no scenario to rehearse")
	case run.Trials < 1 || run.Trials > MaxConversations/len(cases):
		return run, fmt.Errorf("a run has 1 to %d conversations, not %d scenarios times %d trials", MaxConversations, len(cases), run.Trials)
	}
	if _, err := s.hire(run.Cast); err != nil {
		return run, err
	}
	return s.Create(ctx, run, world, cases)
}

// Rejudge queues a finished run's stored conversations for a judge. An empty
// model is the run's own, and prompt 0 the newest version.
func (s Stage) Rejudge(ctx context.Context, id string, prompt int, model string) (runs.Run, error) {
	run, err := s.Run(ctx, id)
	if err != nil {
		return run, err
	}
	if model = cmp.Or(model, run.Cast.Judge); model == "" {
		return run, errors.New("a judge needs a model; pass --judge-model")
	}
	if _, err := s.client("judge", model); err != nil {
		return run, err
	}
	version, err := s.JudgePrompt(ctx, prompt)
	if err != nil {
		return run, err
	}
	return s.Book.Rejudge(ctx, run, version.Version, model)
}
