package knowledge

import (
	"context"
	"iter"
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
		return i18n.M("busca por palavras-chave: o limite de pedidos do provedor foi atingido", "keyword search: the provider's rate limit is used up")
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
	id int64
	Result
}

const selectPassage = `SELECT id, source, heading, body FROM passages`

func storedColumns(p *storedPassage) []any { return []any{&p.id, &p.Source, &p.Heading, &p.Text} }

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
