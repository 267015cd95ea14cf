package knowledge

import (
	"container/heap"
	"context"
	"iter"
	"math"
	"slices"

	"example.com/lifecycle/lentes/internal/store"
)

// The usual BM25 constants, as in Lucene and FTS5.
const (
	saturation   = 1.2
	lengthWeight = 0.75
)

// ranked is a passage's place in a ranking.
type ranked struct {
	passage         int64
	score, coverage float32
}

// keyword is one word of a question, with its lists in every block.
type keyword struct {
	passages int
	weight   float32
	lists    map[int64][]encoded
}

// keywords maps each term of a question to its keyword. A word is looked up by
// its stem in both languages, since a passage may be in either.
func keywords(question string) (all []*keyword, byTerm map[string]*keyword) {
	text := newLexicon().read(nil, question)
	lang := languageOf(text, question)
	byTerm = map[string]*keyword{}
	for _, w := range text {
		if w.stop[lang] {
			continue
		}
		k := byTerm[term(w.text, lang)]
		if k == nil {
			k = &keyword{lists: map[int64][]encoded{}}
			all = append(all, k)
		}
		for l := range languages {
			if t := term(w.text, l); byTerm[t] == nil {
				byTerm[t] = k
			}
		}
	}
	return all, byTerm
}

// corpus is what BM25 needs to know of the whole index.
type corpus struct {
	blocks           []int64
	passages, length int
}

// rankByKeyword yields, best first, the passages that hold any word of the question.
func rankByKeyword(ctx context.Context, tx *store.Tx, question string) (iter.Seq[ranked], error) {
	all, byTerm := keywords(question)
	totals, err := readPostings(ctx, tx, byTerm)
	if err != nil {
		return nil, err
	}
	matches := score(all, totals)
	heap.Init(&matches)
	return func(yield func(ranked) bool) {
		for len(matches) > 0 {
			if !yield(heap.Pop(&matches).(ranked)) {
				return
			}
		}
	}, nil
}

func readPostings(ctx context.Context, tx *store.Tx, byTerm map[string]*keyword) (corpus, error) {
	wanted := []int{totalsBucket}
	for term := range byTerm {
		wanted = append(wanted, bucketOf(term))
	}
	slices.Sort(wanted)
	type row struct {
		bucket, block int64
		data          []byte
	}
	list, args := store.In(slices.Compact(wanted))
	rows, err := store.All(ctx, tx, func(r *row) []any { return []any{&r.bucket, &r.block, &r.data} },
		`SELECT bucket, block, data FROM postings WHERE bucket IN `+list, args...)
	var totals corpus
	for _, r := range rows {
		data := encoded(r.data)
		if r.bucket == totalsBucket {
			totals.blocks = append(totals.blocks, r.block)
			totals.passages += data.number()
			totals.length += data.number()
			continue
		}
		for len(data) > 0 {
			term, passages, list := data.bytes(), data.number(), data.bytes()
			if k := byTerm[string(term)]; k != nil {
				k.passages += passages
				k.lists[r.block] = append(k.lists[r.block], list)
			}
		}
	}
	return totals, err
}

func score(keywords []*keyword, totals corpus) (matches bestFirst) {
	var fullWeight float32
	for _, k := range keywords {
		found := float64(min(k.passages, totals.passages))
		k.weight = float32(math.Log(1 + (float64(totals.passages)-found+0.5)/(found+0.5)))
		fullWeight += k.weight
	}
	perTerm := saturation * lengthWeight * float32(totals.passages) / float32(max(totals.length, 1))
	var sums [blockSize]struct{ score, weight float32 }
	for _, block := range totals.blocks {
		clear(sums[:])
		for _, k := range keywords {
			for _, list := range k.lists[block] {
				for offset := 0; len(list) > 0; {
					offset += list.number()
					count, length := float32(list.number()), float32(list.number())
					sum := &sums[offset&(blockSize-1)]
					sum.score += k.weight * count * (saturation + 1) / (count + saturation*(1-lengthWeight) + perTerm*length)
					sum.weight += k.weight
				}
			}
		}
		for offset, sum := range &sums {
			if sum.score > 0 {
				matches = append(matches, ranked{block*blockSize + int64(offset), sum.score, min(sum.weight/fullWeight, 1)})
			}
		}
	}
	return matches
}

// bestFirst is a heap: a search wants ten of what may be 100,000 matches.
type bestFirst []ranked

func (h bestFirst) Len() int      { return len(h) }
func (h bestFirst) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h bestFirst) Less(i, j int) bool {
	return h[i].score > h[j].score || h[i].score == h[j].score && h[i].passage < h[j].passage
}
func (h *bestFirst) Push(r any) { *h = append(*h, r.(ranked)) }
func (h *bestFirst) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
