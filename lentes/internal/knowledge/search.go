package knowledge

import (
	"context"
	"iter"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/i18n"
)

// Mode says which rankings an answer used.
type Mode string

// The modes of a search.
const (
	Keyword Mode = "keyword"
	Hybrid  Mode = "hybrid"
)

// MaxResults is the most that one search returns.
const MaxResults = 1000

// Fallback says why keywords answered alone.
type Fallback string

// The reasons for a fallback.
const (
	NoProvider     Fallback = "no_provider"
	NotIndexed     Fallback = "not_indexed"
	NoSlot         Fallback = "no_slot"
	ProviderFailed Fallback = "provider_failed"
)

// Answer is the outcome of a search, best result first.
type Answer struct {
	Mode     Mode     `json:"mode"`
	Fallback Fallback `json:"fallback,omitempty"`
	Results  []Result `json:"results"`
}

// Method says how the answer was found.
func (a Answer) Method() i18n.Message {
	if a.Mode == Hybrid {
		return i18n.M("busca híbrida: palavras-chave e vetores", "hybrid search: keywords and vectors")
	}
	switch a.Fallback {
	case NoProvider:
		return i18n.M("busca por palavras-chave: não há modelo de embeddings", "keyword search: no embeddings model is set")
	case NotIndexed:
		return i18n.M("busca por palavras-chave: os vetores ainda não foram indexados", "keyword search: the vectors are not indexed yet")
	case NoSlot:
		return i18n.M("busca por palavras-chave: o limite de requisições do provedor foi atingido", "keyword search: the provider's rate limit is used up")
	case ProviderFailed:
		return i18n.M("busca por palavras-chave: o provedor de embeddings falhou", "keyword search: the embeddings provider failed")
	}
	return i18n.M("busca por palavras-chave", "keyword search")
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
	id     int64
	record bool
	Result
}

const selectPassage = `SELECT id, source, record, heading, body FROM passages`

func storedColumns(p *storedPassage) []any {
	return []any{&p.id, &p.Source, &p.record, &p.Heading, &p.Text}
}

// Search returns up to limit passages for a question. Any text is a valid
// question. When vectors cannot be had at once, keywords answer alone.
func (b *Base) Search(ctx context.Context, question string, limit int) (Answer, error) {
	answer := Answer{Mode: Keyword, Results: []Result{}}
	if strings.TrimSpace(question) == "" {
		return answer, nil
	}
	vector, fallback, err := b.embedQuestion(ctx, question)
	if err != nil {
		return answer, err
	}
	answer.Fallback, limit = fallback, min(limit, MaxResults)
	err = b.db.View(ctx, func(tx *store.Tx) error {
		ranking, err := rankByKeyword(ctx, tx, question)
		if err != nil {
			return err
		}
		if vector != nil {
			depth := max(fusionDepth, 2*limit)
			nearest, err := b.nearest(ctx, tx, vector, depth)
			if err != nil {
				return err
			}
			if len(nearest) == 0 {
				answer.Fallback = NotIndexed // the model's vectors have changed length
			} else if ranking, err = b.fuse(ctx, tx, ranking, nearest, depth); err != nil {
				return err
			} else {
				answer.Mode = Hybrid
			}
		}
		answer.Results, err = readResults(ctx, tx, ranking, limit)
		return err
	})
	return answer, err
}

// readResults reads the top of a ranking, skipping a record's lesser passages.
func readResults(ctx context.Context, tx *store.Tx, ranking iter.Seq[ranked], limit int) ([]Result, error) {
	next, stop := iter.Pull(ranking)
	defer stop()
	results := []Result{}
	seen := map[string]bool{}
	for len(results) < limit {
		var batch []ranked
		for r, ok := next(); ok; r, ok = next() {
			if batch = append(batch, r); len(batch) == limit {
				break
			}
		}
		if len(batch) == 0 {
			break
		}
		passages, err := readRanked(ctx, tx, batch)
		if err != nil {
			return nil, err
		}
		for _, p := range passages {
			if len(results) < limit && (!p.record || !seen[p.Source]) {
				results, seen[p.Source] = append(results, p.Result), true
			}
		}
	}
	return results, nil
}

// readRanked returns the passages of a ranking, in its order and with its scores.
func readRanked(ctx context.Context, tx *store.Tx, ranking []ranked) ([]storedPassage, error) {
	ids := make([]int64, len(ranking))
	for i, r := range ranking {
		ids[i] = r.passage
	}
	list, args := store.In(ids)
	rows, err := store.All(ctx, tx, storedColumns, selectPassage+` WHERE id IN `+list, args...)
	ordered := make([]storedPassage, len(ids))
	for _, row := range rows {
		at := slices.Index(ids, row.id)
		row.Score, row.Coverage = float64(ranking[at].score), float64(ranking[at].coverage)
		ordered[at] = row
	}
	return ordered, err
}
