// Package runs keeps rehearsals in the store and reports on them: summaries,
// gaps, comparisons, labels and calibration. It calls no model.
package runs

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"example.com/lifecycle/lentes/internal/quota"
	"example.com/lifecycle/lentes/internal/store"
)

// ErrNotFound reports a run, conversation, gap or prompt that the store does not hold.
var ErrNotFound = errors.New("the store has no")

// Book is a store's runs. It is safe for concurrent use.
type Book struct {
	DB *store.DB
	// DailyCap, when set, goes with the work that this book queues, and binds the workers that join it.
	DailyCap *quota.Limits
	// Reports, when set, keeps the reports that were read, so that a server decodes each once.
	Reports *sync.Map
}

// Kind says how a run came to be.
type Kind string

// The kinds of run.
const (
	Rehearsal Kind = "rehearsal"
	// Rerun tries a gap's scenarios again after a change.
	Rerun Kind = "rerun"
	// Baseline tries them again without the change, to measure luck afresh.
	Baseline Kind = "baseline"
	Import   Kind = "import"
)

// Run is a set of scenarios, each tried some times. Its ID is like "r7".
type Run struct {
	ID     string `json:"run"`
	Number int    `json:"-"`
	Kind   Kind   `json:"kind"`
	// Parent and Gap link a rerun or a baseline to what it tests.
	Parent string `json:"parent,omitempty"`
	Gap    string `json:"gap,omitempty"`
	// Demo says that the shop is the built-in one.
	Demo bool `json:"demo,omitempty"`
	// Origin is the name of an imported file.
	Origin        string    `json:"origin,omitempty"`
	Created       time.Time `json:"created"`
	Trials        int       `json:"trials"`
	Conversations int       `json:"conversations"`
	// Pending counts the conversations still to be held or judged.
	Pending int `json:"pending"`
	// Paused is set by an interrupt, and keeps workers off the run until it is resumed.
	Paused   bool `json:"paused,omitempty"`
	Cast     Cast `json:"cast"`
	Guidance int  `json:"guidance,omitempty"`
	// Judging numbers the passes of a judge over the run; 0 is none.
	Judging     int `json:"judging,omitempty"`
	JudgePrompt int `json:"judge_prompt,omitempty"`
	// Revision rises whenever a finished conversation may have changed.
	Revision int `json:"-"`
	// DailyCap is that of the Book that last queued the run.
	DailyCap *quota.Limits `json:"-"`
}

// Finished reports whether nothing is left to do.
func (r Run) Finished() bool { return r.Pending == 0 }

// Cast names the models of a run. With none, the agent is the offline one, the
// shoppers follow their scripts and no judge runs.
type Cast struct {
	Agent    string `json:"agent,omitempty"`
	AgentURL string `json:"agent_url,omitempty"`
	Shopper  string `json:"shopper,omitempty"`
	Judge    string `json:"judge,omitempty"`
}

const (
	isPending = `(code = 'pending' OR judge = 'pending')`
	selectRun = `SELECT r.id, r.number, kind, parent, gap, demo, origin, created, trials, total,
		(SELECT count(*) FROM rehearsal_conversations WHERE run = r.id AND ` + isPending + `),
		paused, players, guidance, judging, coalesce(j.prompt, 0), coalesce(j.model, ''), revision, daily_cap
		FROM rehearsal_runs r LEFT JOIN rehearsal_judgings j ON j.run = r.id AND j.number = r.judging `
)

func runColumns(r *Run) []any {
	return []any{
		&r.ID, &r.Number, &r.Kind, &r.Parent, &r.Gap, &r.Demo, &r.Origin, store.Time(&r.Created), &r.Trials, &r.Conversations, &r.Pending,
		&r.Paused, store.JSON(&r.Cast), &r.Guidance, &r.Judging, &r.JudgePrompt, &r.Cast.Judge, &r.Revision, store.JSON(&r.DailyCap),
	}
}

// Run returns a run and how far it has come. The id may be "r7", "7", or
// "latest" or "" for the newest run.
func (b Book) Run(ctx context.Context, id string) (Run, error) {
	id = strings.ToLower(strings.TrimSpace(id))
	if id == "" || id == "latest" {
		run, err := store.One(ctx, b.DB, runColumns, selectRun+`ORDER BY r.number DESC LIMIT 1`)
		return run, noRunYet(err)
	}
	run, err := store.One(ctx, b.DB, runColumns, selectRun+`WHERE r.id = $1`, "r"+strings.TrimPrefix(id, "r"))
	return run, notFound(err, "run", id, "runs list")
}

// LatestRoot returns the id of the newest run that has no parent.
func (b Book) LatestRoot(ctx context.Context) (string, error) {
	id, err := store.One(ctx, b.DB, store.Column[string], `SELECT id FROM rehearsal_runs WHERE parent = '' ORDER BY number DESC LIMIT 1`)
	return id, noRunYet(err)
}

// List returns up to limit runs, newest first, with a Number below before; 0 starts at the newest.
func (b Book) List(ctx context.Context, before, limit int) ([]Run, error) {
	if before <= 0 {
		before = math.MaxInt32
	}
	return store.All(ctx, b.DB, runColumns, selectRun+`WHERE r.number < $1 ORDER BY r.number DESC LIMIT $2`, before, limit)
}

// Waiting lists, oldest first, the runs that have work left and are not paused.
func (b Book) Waiting(ctx context.Context) ([]Run, error) {
	return store.All(ctx, b.DB, runColumns, selectRun+`WHERE NOT paused
		AND r.id IN (SELECT run FROM rehearsal_conversations WHERE `+isPending+`) ORDER BY r.number`)
}

// Forget erases a shopper's accounts, conversations, verdicts and labels from
// every run, and returns how many conversations went.
func (b Book) Forget(ctx context.Context, shopperID string) (conversations int, err error) {
	if shopperID == "" {
		return 0, nil // imported cases have no shopper
	}
	err = b.DB.Tx(ctx, func(tx *store.Tx) error {
		const theirs = `FROM rehearsal_conversations c JOIN rehearsal_cases s ON s.run = c.run AND s.scenario = c.scenario WHERE s.shopper = $1`
		if err := tx.QueryRow(ctx, `SELECT count(*) `+theirs, shopperID).Scan(&conversations); err != nil || conversations == 0 {
			return err
		}
		if _, err := tx.Exec(ctx, `UPDATE rehearsal_runs SET revision = revision + 1, total = total - (SELECT count(*) `+theirs+` AND c.run = rehearsal_runs.id)
			WHERE id IN (SELECT run FROM rehearsal_cases WHERE shopper = $1)`, shopperID); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `DELETE FROM rehearsal_cases WHERE shopper = $1`, shopperID); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `DELETE FROM rehearsal_reports`) // they quote conversations
		return err
	})
	return conversations, err
}

func notFound(err error, what, id, command string) error {
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("%w %s %q; see 'lentes %s'", ErrNotFound, what, id, command)
	}
	return err
}

func noRunYet(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("%w run yet; 'lentes rehearse' makes one", ErrNotFound)
	}
	return err
}
