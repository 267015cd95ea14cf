package knowledge

import (
	"context"
	"iter"
	"slices"
	"sort"

	"example.com/lifecycle/lentes/internal/store"
)

const (
	// fusionOffset is the k of reciprocal rank fusion, from Cormack, Clarke and Büttcher (2009).
	fusionOffset = 60
	// fusionDepth is how far down each ranking counts, at least.
	fusionDepth = 40
)

// fuse merges the keyword ranking with the vector one: a passage scores
// 1/(k + rank) in each ranking that holds it.
func (b *Base) fuse(ctx context.Context, tx *store.Tx, byKeyword iter.Seq[ranked], nearest []int64, depth int) (iter.Seq[ranked], error) {
	var fused bestFirst
	var ids []int64
	for r := range byKeyword {
		if fused, ids = append(fused, r), append(ids, r.passage); len(ids) == depth {
			break
		}
	}
	list, args := store.In(ids, b.provider.model)
	embedded, err := store.All(ctx, tx, store.Column[int64], `SELECT passage FROM embeddings WHERE model = $1 AND passage IN `+list, args...)
	if err != nil {
		return nil, err
	}
	for rank, id := range ids {
		fused[rank].score = reciprocal(rank)
		// A passage that still waits for its vector takes its keyword rank in
		// both, or a source added a moment ago would lose to every older one.
		if !slices.Contains(embedded, id) {
			fused[rank].score *= 2
		}
	}
	for rank, id := range nearest {
		if at := slices.Index(ids, id); at >= 0 {
			fused[at].score += reciprocal(rank)
		} else {
			fused = append(fused, ranked{passage: id, score: reciprocal(rank)})
		}
	}
	sort.Sort(fused)
	return slices.Values(fused), nil
}

func reciprocal(rank int) float32 { return 1 / float32(fusionOffset+rank+1) }
