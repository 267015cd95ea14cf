package knowledge

import (
	"context"
	"fmt"

	"example.com/lifecycle/lentes/internal/store"
)

// Section is the passages of one source under one heading.
type Section struct{ Source, Heading string }

// Stamp returns a text that changes whenever a source is added, replaced or
// removed, and notes which sections there are now, for AddedSince.
func (b *Base) Stamp(ctx context.Context) (stamp string, err error) {
	err = b.db.Tx(ctx, func(tx *store.Tx) error {
		if err := tx.Lock(ctx, "knowledge"); err != nil {
			return err
		}
		if stamp, err = currentStamp(ctx, tx); err != nil {
			return err
		}
		noted, err := store.One(ctx, tx, store.Column[bool], `SELECT EXISTS (SELECT 1 FROM knowledge_outlines WHERE stamp = $1)`, stamp)
		if err == nil && !noted {
			_, err = tx.Exec(ctx, `INSERT INTO knowledge_outlines SELECT DISTINCT CAST($1 AS TEXT), source, heading FROM passages`, stamp)
		}
		return err
	})
	return stamp, err
}

func currentStamp(ctx context.Context, q store.Querier) (string, error) {
	var sources, latest int64
	err := q.QueryRow(ctx, `SELECT count(*), coalesce(max(added), 0) FROM sources`).Scan(&sources, &latest)
	return fmt.Sprintf("%d@%d", sources, latest), err
}

// AddedSince returns the sections that are new since a stamp. Once a section has
// gone it returns none, since a new one may be the same text under another name.
func (b *Base) AddedSince(ctx context.Context, stamp string) (map[Section]bool, error) {
	if now, err := currentStamp(ctx, b.db); err != nil || now == stamp {
		return nil, err
	}
	const then, now = `SELECT source, heading FROM knowledge_outlines WHERE stamp = $1`, `SELECT source, heading FROM passages`
	sections, err := store.All(ctx, b.db, func(s *Section) []any { return []any{&s.Source, &s.Heading} },
		`SELECT * FROM (`+now+` EXCEPT `+then+`) AS added WHERE NOT EXISTS (`+then+` EXCEPT `+now+`)`, stamp)
	added := make(map[Section]bool, len(sections))
	for _, section := range sections {
		added[section] = true
	}
	return added, err
}
