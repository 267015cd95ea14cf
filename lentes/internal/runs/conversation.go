package runs

import (
	"context"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/store"
)

// Conversation is one trial of one scenario, without its transcript. Its ID is like "r7.12".
type Conversation struct {
	ID  string `json:"id"`
	Run string `json:"run"`
	// Place is its position in the run, from 1.
	Place    int          `json:"-"`
	Scenario string       `json:"scenario"`
	Trial    int          `json:"trial"`
	Code     grade.Status `json:"codigo"`
	Judge    grade.Status `json:"juiz"`
	Cause    grade.Cause  `json:"cause,omitempty"`
	// Problem says why the conversation or its judge broke.
	Problem string `json:"error,omitempty"`
	// Opening is the start of the shopper's first message.
	Opening  string    `json:"opening,omitempty"`
	Turns    int       `json:"turns"`
	Finished time.Time `json:"finished,omitzero"`
}

// Gap is the id of the gap that the conversation exposed, or "".
func (c Conversation) Gap() string { return gapID(c.Run, c.Cause) }

func conversationID(run string, place int) string { return run + "." + strconv.Itoa(place) }

// Transcript is what was said and done, and what the codigo family made of it.
type Transcript struct {
	Turns  []agent.Turn  `json:"turns"`
	Checks []grade.Check `json:"checks"`
}

// Record is a conversation with all its evidence.
type Record struct {
	Conversation
	Case       Case       `json:"case"`
	Transcript Transcript `json:"transcript"`
	// Verdict is that of the run's current judging, and nil before there is one.
	Verdict *grade.Verdict `json:"verdict,omitempty"`
	Judging int            `json:"-"`
}

const conversationFields = `c.id, c.run, c.place, c.scenario, c.trial, c.code, c.judge, c.cause, c.problem, c.opening, c.turns, c.finished`

func conversationColumns(c *Conversation) []any {
	return []any{&c.ID, &c.Run, &c.Place, &c.Scenario, &c.Trial, &c.Code, &c.Judge, &c.Cause, &c.Problem, &c.Opening, &c.Turns, store.Time(&c.Finished)}
}

// Page chooses some of a run's conversations. Each filter is served by an index.
type Page struct {
	// After is the Place of the last one seen; 0 starts at the first.
	After, Limit int
	// Failed keeps those that failed in either family, and Broken those with an error.
	Failed, Broken bool
	Scenario       string
	Cause          grade.Cause
}

func (p Page) where(run string) (string, []any) {
	where, args := `WHERE c.run = $1 AND c.place > $2`, []any{run, p.After, p.Limit}
	equals := func(column string, value any) {
		args = append(args, value)
		where += ` AND c.` + column + ` = $` + strconv.Itoa(len(args))
	}
	if p.Failed || p.Cause != "" {
		where += ` AND c.cause <> ''`
	}
	if p.Broken {
		where += ` AND c.problem <> ''`
	}
	if p.Cause != "" {
		equals("cause", p.Cause)
	}
	if p.Scenario != "" {
		equals("scenario", p.Scenario)
	}
	return where + ` ORDER BY c.place LIMIT $3`, args
}

// Conversations returns a page of a run's conversations.
func (b Book) Conversations(ctx context.Context, run string, page Page) ([]Conversation, error) {
	where, args := page.where(run)
	return store.All(ctx, b.DB, conversationColumns, `SELECT `+conversationFields+` FROM rehearsal_conversations c `+where, args...)
}

const selectRecord = `SELECT ` + conversationFields + `, s.body, t.body, v.body, r.judging
	FROM rehearsal_conversations c
	JOIN rehearsal_runs r ON r.id = c.run
	JOIN rehearsal_cases s ON s.run = c.run AND s.scenario = c.scenario
	LEFT JOIN rehearsal_transcripts t ON t.conversation = c.id
	LEFT JOIN rehearsal_verdicts v ON v.conversation = c.id AND v.judging = r.judging `

func recordColumns(r *Record) []any {
	return append(conversationColumns(&r.Conversation), store.JSON(&r.Case), store.JSON(&r.Transcript), store.JSON(&r.Verdict), &r.Judging)
}

// Record returns one conversation with its evidence and verdicts.
func (b Book) Record(ctx context.Context, id string) (Record, error) {
	record, err := store.One(ctx, b.DB, recordColumns, selectRecord+`WHERE c.id = $1`, strings.ToLower(strings.TrimSpace(id)))
	return record, notFound(err, "conversation", id, "runs show RUN --all")
}

// Records is Conversations with the evidence and verdicts.
func (b Book) Records(ctx context.Context, run string, page Page) ([]Record, error) {
	where, args := page.where(run)
	return store.All(ctx, b.DB, recordColumns, selectRecord+where, args...)
}

// Evidence is what a judge, or a person who labels, gets to see.
func (r Record) Evidence(world World) grade.Evidence {
	evidence := grade.Evidence{Instructions: r.Case.Instructions, Goal: r.Case.Scenario.Goal, Turns: r.Transcript.Turns}
	if !world.Now.IsZero() {
		evidence.Instructions = grade.Instructions(world.Rules, world.Guidance, world.Clock(r.Case))
	}
	return evidence
}
