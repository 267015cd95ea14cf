package knowledge

import (
	"context"
	"iter"

	"example.com/lifecycle/lentes/internal/store"
)

// Mode says which rankings an answer used.
type Mode string

// The modes of a search.
const (
	Keyword Mode = "keyword"
	Hybrid  Mode = "hybrid"
)

// Answer is the outcome of a search, best result first.
type Answer struct {
	Mode    Mode     `json:"mode"`
	Results []Result `json:"results"`
}

// Result is a passage that a search found.
type Result struct {
	Source string  `json:"source"`
	Score  float64 `json:"score"`
	// Coverage is the share of the question's words that the passage holds,
	// from 0 to 1, with rare words counting for more.
	Coverage float64 `json:"coverage"`
	Passage
}

type storedPassage struct {
	id int64
	Result
}

const selectPassage = `SELECT id, source, heading, body FROM passages`

func storedColumns(p *storedPassage) []any { return []any{&p.id, &p.Source, &p.Heading, &p.Text} }

// Search returns up to limit passages for a question. Any text is a valid question.
func (b *Base) Search(ctx context.Context, question string, limit int) (Answer, error) {
	answer := Answer{Mode: Keyword}
	err := b.db.View(ctx, func(tx *store.Tx) error {
		ranking, err := rankByKeyword(ctx, tx, question)
		if err != nil {
			return err
		}
		answer.Results, err = readResults(ctx, tx, ranking, limit)
		return err
	})
	return answer, err
}

// readResults reads the top of a ranking, keeping the best passage of each
// section so that one long section cannot crowd out the rest.
func readResults(ctx context.Context, tx *store.Tx, ranking iter.Seq[ranked], limit int) ([]Result, error) {
	next, stop := iter.Pull(ranking)
	defer stop()
	results := []Result{}
	sections := map[[2]string]bool{}
	for size := limit + 2; len(results) < limit; size *= 2 {
		var batch []ranked
		var ids []int64
		for len(batch) < min(size, 256) {
			r, ok := next()
			if !ok {
				break
			}
			batch, ids = append(batch, r), append(ids, r.passage)
		}
		if len(batch) == 0 {
			break
		}
		list, args := store.In(ids)
		rows, err := store.All(ctx, tx, storedColumns, selectPassage+` WHERE id IN `+list, args...)
		if err != nil {
			return nil, err
		}
		byID := make(map[int64]Result, len(rows))
		for _, row := range rows {
			byID[row.id] = row.Result
		}
		for _, r := range batch {
			result := byID[r.passage]
			result.Score, result.Coverage = float64(r.score), float64(r.coverage)
			if section := [2]string{result.Source, result.Heading}; !sections[section] && len(results) < limit {
				sections[section] = true
				results = append(results, result)
			}
		}
		size = min(size, 256)
	}
	return results, nil
}
