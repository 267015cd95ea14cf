package knowledge

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"example.com/lifecycle/lentes/internal/store"
)

// edit is one transaction on the sources. It notes the blocks of passages that
// it touches, and indexes them afresh before it commits.
type edit struct {
	tx    *store.Tx
	dirty map[int64]bool
}

// span is a run of consecutive passage ids.
type span struct{ first, count int64 }

func (b *Base) edit(ctx context.Context, change func(*edit) error) error {
	return b.db.Tx(ctx, func(tx *store.Tx) error {
		if err := tx.Lock(ctx, "knowledge"); err != nil {
			return err
		}
		e := &edit{tx: tx, dirty: map[int64]bool{}}
		if err := change(e); err != nil {
			return err
		}
		words := newLexicon()
		for _, block := range slices.Sorted(maps.Keys(e.dirty)) {
			if err := indexBlock(ctx, tx, words, block); err != nil {
				return err
			}
		}
		return nil
	})
}

func (e *edit) touch(s span) {
	for id := s.first; id < s.first+s.count; id++ {
		e.dirty[id/blockSize] = true
	}
}

// remove deletes the sources with any of these ids or origins, and returns the id, title and origin of each.
func (e *edit) remove(ctx context.Context, ids, origins []string) (removed []Entry, err error) {
	type row struct {
		span
		Entry
	}
	var spans []span
	for column, values := range map[string][]string{"id": ids, "origin": origins} {
		for batch := range slices.Chunk(values, 64) {
			list, args := store.In(batch)
			gone, err := store.All(ctx, e.tx, func(r *row) []any { return []any{&r.first, &r.count, &r.ID, &r.Title, &r.Origin} },
				`DELETE FROM sources WHERE `+column+` IN `+list+` RETURNING first_passage, passages, id, title, origin`, args...)
			if err != nil {
				return nil, err
			}
			for _, r := range gone {
				spans, removed = append(spans, r.span), append(removed, r.Entry)
			}
		}
	}
	for _, s := range joinSpans(spans) {
		e.touch(s)
		if _, err := e.tx.Exec(ctx, `DELETE FROM passages WHERE id >= $1 AND id < $2`, s.first, s.first+s.count); err != nil {
			return nil, err
		}
	}
	return removed, nil
}

func joinSpans(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	var joined []span
	for _, s := range spans {
		if last := len(joined) - 1; last >= 0 && joined[last].first+joined[last].count == s.first {
			joined[last].count += s.count
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

func (e *edit) insert(ctx context.Context, sources []Source) error {
	now := time.Now()
	for batch := range slices.Chunk(sources, 1024) {
		count := 0
		for _, source := range batch {
			count += len(source.Passages)
		}
		// Ids are never reused, so a vector that arrives late for a replaced
		// passage cannot land on another one.
		end, err := store.One(ctx, e.tx, store.Column[int64], `
			INSERT INTO knowledge_state (name, value) VALUES ('next_passage', $1)
			ON CONFLICT (name) DO UPDATE SET value = knowledge_state.value + excluded.value
			RETURNING value`, count)
		if err != nil {
			return err
		}
		next := end - int64(count)
		e.touch(span{next, int64(count)})
		var sourceRows, passageRows [][]any
		for _, source := range batch {
			sourceRows = append(sourceRows, []any{source.ID, source.Title, source.Origin, next, len(source.Passages), now})
			for _, passage := range source.Passages {
				passageRows = append(passageRows, []any{next, source.ID, source.Record, passage.Heading, passage.Text})
				next++
			}
		}
		if err := e.tx.Insert(ctx, "sources (id, title, origin, first_passage, passages, added)", sourceRows); err != nil {
			return err
		}
		if err := e.tx.Insert(ctx, "passages (id, source, record, heading, body)", passageRows); err != nil {
			return err
		}
	}
	return nil
}
