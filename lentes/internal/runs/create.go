package runs

import (
	"context"
	"strconv"
	"time"

	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/store"
)

// Create stores a run with run.Trials pending trials of each case. It fills in
// the run's id, date and counts.
func (b Book) Create(ctx context.Context, run Run, world World, cases []Case) (Run, error) {
	judge := "not_run"
	if run.Cast.Judge != "" {
		judge = "pending"
	}
	run.Conversations = len(cases) * run.Trials
	err := b.DB.Tx(ctx, func(tx *store.Tx) error {
		if err := b.insertRun(ctx, tx, &run, world, cases); err != nil {
			return err
		}
		// Trial by trial, so that a run cut short has seen every scenario.
		rows := make([][]any, run.Conversations)
		for i := range rows {
			rows[i] = []any{conversationID(run.ID, i+1), run.ID, i + 1, cases[i%len(cases)].Scenario.ID, i/len(cases) + 1, "pending", judge}
		}
		return tx.Insert(ctx, "rehearsal_conversations (id, run, place, scenario, trial, code, judge)", rows)
	})
	if err != nil {
		return Run{}, err
	}
	return b.Run(ctx, run.ID)
}

func (b Book) insertRun(ctx context.Context, tx *store.Tx, run *Run, world World, cases []Case) error {
	if err := tx.Lock(ctx, "runs"); err != nil {
		return err
	}
	if err := tx.QueryRow(ctx, `SELECT coalesce(max(number), 0) + 1 FROM rehearsal_runs`).Scan(&run.Number); err != nil {
		return err
	}
	run.ID = "r" + strconv.Itoa(run.Number)
	if zone := world.Rules.Zone; zone != nil {
		world.Zone, world.Rules.Zone = zone.String(), nil
	}
	err := tx.Insert(ctx, "rehearsal_runs (id, number, kind, parent, gap, demo, origin, created, trials, total, players, guidance, judging, paused, revision, world, daily_cap)",
		[][]any{{
			run.ID, run.Number, run.Kind, run.Parent, run.Gap, run.Demo, run.Origin, time.Now(), run.Trials, run.Conversations,
			store.JSON(run.Cast), world.Guidance.Version, 0, false, 1, store.JSON(world), store.JSON(b.DailyCap),
		}})
	if err == nil && run.Cast.Judge != "" {
		err = b.insertJudging(ctx, tx, run.ID, run.JudgePrompt, run.Cast.Judge)
	}
	if err != nil {
		return err
	}
	rows := make([][]any, len(cases))
	for i, c := range cases {
		rows[i] = []any{run.ID, c.Scenario.ID, c.Account.Shopper.ID, store.JSON(c)}
	}
	return tx.Insert(ctx, "rehearsal_cases (run, scenario, shopper, body)", rows)
}

// Trial is a conversation that took place elsewhere.
type Trial struct {
	Scenario string
	Number   int
	Outcome  Outcome
}

// Import stores finished conversations as a run, all or none.
func (b Book) Import(ctx context.Context, origin string, cases []Case, trials []Trial) (Run, error) {
	run := Run{Kind: Import, Origin: origin, Conversations: len(trials)}
	for _, t := range trials {
		run.Trials = max(run.Trials, t.Number)
	}
	err := b.DB.Tx(ctx, func(tx *store.Tx) error {
		if err := b.insertRun(ctx, tx, &run, World{}, cases); err != nil {
			return err
		}
		var conversations, transcripts [][]any
		for i, t := range trials {
			id, o := conversationID(run.ID, i+1), t.Outcome
			conversations = append(conversations, []any{
				id, run.ID, i + 1, t.Scenario, t.Number, o.status(), grade.NotRun, o.Cause, o.Problem, o.opening(), len(o.Transcript.Turns), time.Now(),
			})
			transcripts = append(transcripts, []any{id, store.JSON(o.Transcript)})
		}
		err := tx.Insert(ctx, "rehearsal_conversations (id, run, place, scenario, trial, code, judge, cause, problem, opening, turns, finished)", conversations)
		if err != nil {
			return err
		}
		return tx.Insert(ctx, "rehearsal_transcripts (conversation, body)", transcripts)
	})
	if err != nil {
		return Run{}, err
	}
	return b.Settle(ctx, run.ID)
}
