package runs

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/store"
)

// Label is a person's decision on one criterion of one conversation.
type Label struct {
	Conversation string          `json:"conversation"`
	Criterion    grade.Criterion `json:"criterion"`
	Pass         bool            `json:"pass"`
	Note         string          `json:"note,omitempty"`
	At           time.Time       `json:"at"`
}

// Label stores a person's decisions on a conversation, in place of any earlier
// ones on the same criteria.
func (b Book) Label(ctx context.Context, conversation string, passes map[grade.Criterion]bool, note string) error {
	record, err := b.Record(ctx, conversation)
	switch {
	case err != nil:
		return err
	case record.Code == grade.Pending || record.Code == grade.Error:
		return fmt.Errorf("%s is not a whole conversation, so no judge sees it; label another", record.ID)
	case len(passes) == 0:
		return errors.New("a label needs at least one criterion")
	}
	now := time.Now()
	return b.DB.Tx(ctx, func(tx *store.Tx) error {
		for name, pass := range passes {
			criterion, err := grade.ParseCriterion(string(name))
			if err == nil {
				_, err = tx.Exec(ctx, `INSERT INTO rehearsal_labels (conversation, criterion, run, pass, note, labelled) VALUES ($1, $2, $3, $4, $5, $6)
					ON CONFLICT (conversation, criterion) DO UPDATE SET pass = excluded.pass, note = excluded.note, labelled = excluded.labelled`,
					record.ID, criterion, record.Run, pass, note, now)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Labels returns the labels of a run, oldest first.
func (b Book) Labels(ctx context.Context, run string) ([]Label, error) {
	return b.labels(ctx, "run", run)
}

// LabelsOf returns the labels of one conversation.
func (b Book) LabelsOf(ctx context.Context, conversation string) ([]Label, error) {
	return b.labels(ctx, "conversation", conversation)
}

func (b Book) labels(ctx context.Context, column, value string) ([]Label, error) {
	return store.All(ctx, b.DB, func(l *Label) []any { return []any{&l.Conversation, &l.Criterion, &l.Pass, &l.Note, store.Time(&l.At)} },
		`SELECT conversation, criterion, pass, note, labelled FROM rehearsal_labels WHERE `+column+` = $1 ORDER BY labelled, criterion`, value)
}

// Blind is a conversation with nothing of how either family scored it.
type Blind struct {
	ID    string
	Place int
	grade.Evidence
}

// Blind returns a conversation as the judge sees it, for a person to label.
func (b Book) Blind(ctx context.Context, conversation string) (Blind, error) {
	record, err := b.Record(ctx, conversation)
	if err != nil {
		return Blind{}, err
	}
	world, err := b.World(ctx, record.Run)
	return Blind{record.ID, record.Place, record.Evidence(world)}, err
}

// NextToLabel returns the first whole conversation past a place that has no
// label; found is false when none is left.
func (b Book) NextToLabel(ctx context.Context, run string, after int) (next Blind, found bool, err error) {
	id, err := store.One(ctx, b.DB, store.Column[string], `SELECT id FROM rehearsal_conversations c
		WHERE run = $1 AND place > $2 AND code NOT IN ('pending', 'error')
		AND NOT EXISTS (SELECT 1 FROM rehearsal_labels WHERE conversation = c.id) ORDER BY place LIMIT 1`, run, after)
	if errors.Is(err, store.ErrNotFound) {
		return next, false, nil
	}
	if err == nil {
		next, err = b.Blind(ctx, id)
	}
	return next, err == nil, err
}
