package runs

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/textfile"
)

// Outcome is how a conversation ended.
type Outcome struct {
	Transcript Transcript
	Cause      grade.Cause
	// Problem is set when it broke; the transcript then goes as far as it got.
	Problem string
	Usage   llm.Usage
}

func (o Outcome) status() grade.Status {
	if o.Problem != "" {
		return grade.Error
	}
	return grade.Overall(o.Transcript.Checks)
}

func (o Outcome) opening() string {
	for _, turn := range o.Transcript.Turns {
		if turn.Message != "" {
			return textfile.Excerpt(turn.Message, 160)
		}
	}
	return ""
}

// Pending lists the conversations of a run that are still to be held or judged.
func (b Book) Pending(ctx context.Context, run string) ([]string, error) {
	return store.All(ctx, b.DB, store.Column[string], `SELECT id FROM rehearsal_conversations WHERE run = $1 AND `+isPending+` ORDER BY place`, run)
}

// Over reports that work on a run, as it was when read, should stop: nothing is
// pending, it was paused, or another judge has taken over.
func (b Book) Over(ctx context.Context, run Run) (bool, error) {
	return store.One(ctx, b.DB, store.Column[bool], `SELECT paused OR judging <> $2
		OR NOT EXISTS (SELECT 1 FROM rehearsal_conversations WHERE run = $1 AND `+isPending+`)
		FROM rehearsal_runs WHERE id = $1`, run.ID, run.Judging)
}

// Finish stores a conversation's outcome. Only the first outcome of a trial is
// kept, so a job that ran twice counts once; kept says whether this was it.
func (b Book) Finish(ctx context.Context, id string, o Outcome) (kept bool, err error) {
	err = b.DB.Tx(ctx, func(tx *store.Tx) error {
		changed, err := tx.Exec(ctx, `UPDATE rehearsal_conversations
			SET code = $2, cause = $3, problem = $4, opening = $5, turns = $6, tokens = tokens + $7, cost = cost + $8, finished = $9,
				judge = CASE WHEN $4 = '' THEN judge ELSE 'not_run' END
			WHERE id = $1 AND code = 'pending'`,
			id, o.status(), o.Cause, o.Problem, o.opening(), len(o.Transcript.Turns), o.Usage.Tokens(), o.Usage.Cost, time.Now())
		if kept = changed > 0; !kept {
			return err
		}
		_, err = tx.Exec(ctx, `INSERT INTO rehearsal_transcripts (conversation, body) VALUES ($1, $2)
			ON CONFLICT (conversation) DO UPDATE SET body = excluded.body`, id, store.JSON(o.Transcript))
		return err
	})
	return kept, err
}

// SaveVerdict stores the first verdict that a judging gives on a conversation.
// A cause from the codigo family stands; the judge's fills in where there is none.
func (b Book) SaveVerdict(ctx context.Context, id string, judging int, v grade.Verdict) error {
	var failed []string
	for _, criterion := range v.Failed() {
		failed = append(failed, string(criterion))
	}
	return b.DB.Tx(ctx, func(tx *store.Tx) error {
		changed, err := tx.Exec(ctx, `UPDATE rehearsal_conversations
			SET judge = $3, failed = $4, problem = $5, tokens = tokens + $6, cost = cost + $7,
				cause = CASE WHEN code = 'fail' THEN cause ELSE $8 END
			WHERE id = $1 AND judge = 'pending' AND $2 = (SELECT judging FROM rehearsal_runs WHERE id = run)`,
			id, judging, v.Status(), strings.Join(failed, " "), v.Error, v.Usage.Tokens(), v.Usage.Cost, v.Cause())
		if changed == 0 {
			return err
		}
		_, err = tx.Exec(ctx, `INSERT INTO rehearsal_verdicts (conversation, judging, status, failed, body) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (conversation, judging) DO UPDATE SET status = excluded.status, failed = excluded.failed, body = excluded.body`,
			id, judging, v.Status(), strings.Join(failed, " "), store.JSON(v))
		return err
	})
}

// Pause keeps workers off a run until Resume.
func (b Book) Pause(ctx context.Context, run string) error {
	_, err := b.DB.Exec(ctx, `UPDATE rehearsal_runs SET paused = TRUE WHERE id = $1`, run)
	return err
}

// Resume lifts a pause and queues again what broke: a broken conversation is
// held anew, and a failed judge is retried on the stored transcript.
func (b Book) Resume(ctx context.Context, id string) (Run, error) {
	run, err := b.Run(ctx, id)
	if err != nil {
		return run, err
	}
	judge := grade.NotRun
	if run.Judging > 0 {
		judge = grade.Pending
	}
	err = b.DB.Tx(ctx, func(tx *store.Tx) error {
		// An imported conversation cannot be held again.
		changed, err := tx.Exec(ctx, `UPDATE rehearsal_conversations
			SET problem = '', judge = $2, code = CASE WHEN code = 'error' THEN 'pending' ELSE code END
			WHERE run = $1 AND problem <> '' AND (code <> 'error' OR $3)`, run.ID, judge, run.Kind != Import)
		if err == nil {
			_, err = tx.Exec(ctx, `UPDATE rehearsal_runs SET paused = FALSE, revision = revision + $2, daily_cap = $3 WHERE id = $1`,
				run.ID, min(changed, 1), store.JSON(b.DailyCap))
		}
		return err
	})
	if err != nil {
		return run, err
	}
	return b.Run(ctx, run.ID)
}

// Rejudge queues every whole conversation of a finished run for a judge: a model
// with a version of the prompt. Earlier verdicts are kept.
func (b Book) Rejudge(ctx context.Context, run Run, prompt int, model string) (Run, error) {
	if !run.Finished() {
		return run, ErrUnfinished(run)
	}
	err := b.DB.Tx(ctx, func(tx *store.Tx) error {
		if err := b.insertJudging(ctx, tx, run.ID, prompt, model); err != nil {
			return err
		}
		changed, err := tx.Exec(ctx, `UPDATE rehearsal_conversations
			SET judge = 'pending', failed = '', problem = '', cause = CASE WHEN code = 'fail' THEN cause ELSE '' END
			WHERE run = $1 AND code <> 'error'`, run.ID)
		if err == nil && changed == 0 {
			return errors.New(run.ID + " has no whole conversation to judge")
		}
		return err
	})
	if err != nil {
		return run, err
	}
	return b.Run(ctx, run.ID)
}

// ErrUnfinished says that a run must finish first, and how.
func ErrUnfinished(run Run) error {
	return fmt.Errorf("%s has %d conversations to go; finish it with 'lentes rehearse --resume %[1]s'", run.ID, run.Pending)
}

func (b Book) insertJudging(ctx context.Context, tx *store.Tx, run string, prompt int, model string) error {
	if err := storeDefaultPrompt(ctx, tx); err != nil {
		return err
	}
	var number int
	err := tx.QueryRow(ctx, `UPDATE rehearsal_runs SET judging = judging + 1, revision = revision + 1, paused = FALSE, daily_cap = $2
		WHERE id = $1 RETURNING judging`, run, store.JSON(b.DailyCap)).Scan(&number)
	if err != nil {
		return err
	}
	return tx.Insert(ctx, "rehearsal_judgings (run, number, prompt, model)", [][]any{{run, number, prompt, model}})
}
