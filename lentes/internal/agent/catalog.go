package agent

import (
	"cmp"
	"maps"
	"slices"
	"sync/atomic"

	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/speech"
)

// catalogIndex lists, for each keyword, the products that hold it. A product
// is listed twice for a word of its name, which so counts double.
type catalogIndex struct {
	catalog []shop.Product
	holders map[string][]int
}

// lastIndex serves for as long as a shop returns the same catalogue, which
// nobody changes in place.
var lastIndex atomic.Pointer[catalogIndex]

func indexOf(catalog []shop.Product) *catalogIndex {
	if last := lastIndex.Load(); last != nil && len(last.catalog) == len(catalog) && (len(catalog) == 0 || &last.catalog[0] == &catalog[0]) {
		return last
	}
	index := &catalogIndex{catalog, map[string][]int{}}
	for i, p := range catalog {
		name := speech.Keywords(p.ID + " " + p.Name)
		for _, word := range slices.Concat(name, name, speech.Keywords(p.Description)) {
			index.holders[word] = append(index.holders[word], i)
		}
	}
	lastIndex.Store(index)
	return index
}

func (x *catalogIndex) best(query string) []shop.Product {
	scores := map[int]int{}
	for _, word := range speech.Keywords(query) {
		for _, i := range x.holders[word] {
			scores[i]++
		}
	}
	ranked := slices.SortedFunc(maps.Keys(scores), func(a, b int) int { return cmp.Or(scores[b]-scores[a], a-b) })
	best := []shop.Product{}
	for _, i := range ranked[:min(len(ranked), maxResults)] {
		best = append(best, x.catalog[i])
	}
	return best
}
