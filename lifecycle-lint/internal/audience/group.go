package audience

import (
	"cmp"
	"iter"
	"slices"
)

// Group is two or more journeys whose audiences overlap that of its Seed, the seed included.
type Group struct {
	Seed    int
	Size    int
	members bitset
}

// Members yields the group's journeys in the order of the index.
func (g Group) Members() iter.Seq[int] { return g.members.all() }

// Overlapping returns, for each distinct audience, all that overlap it.
// A group inside another is left out.
func (x *Index) Overlapping() []Group {
	var groups []Group
	for seed, row := range x.rows {
		if size := row.count(); size > 1 {
			groups = append(groups, Group{seed, size, row})
		}
	}
	return x.outermost(groups)
}

// outermost drops each group that is inside another. A group that holds this
// one's seed has its own seed in this seed's row, so only those are tried.
func (x *Index) outermost(groups []Group) []Group {
	slices.SortFunc(groups, func(a, b Group) int { return cmp.Or(b.Size-a.Size, a.Seed-b.Seed) })
	kept := make([]bitset, len(x.rows)) // by seed
	seeds, candidates := newBitset(len(x.rows)), newBitset(len(x.rows))
	return slices.DeleteFunc(groups, func(g Group) bool {
		clear(candidates)
		candidates.addCommon(seeds, x.rows[g.Seed])
		word := 0 // what set the group apart from one candidate tends to do so from the next
		for other := range candidates.all() {
			if g.members[word]&^kept[other][word] != 0 {
				continue
			}
			if word = g.members.firstOutside(kept[other]); word < 0 {
				return true
			}
		}
		kept[g.Seed] = g.members
		seeds.add(g.Seed)
		return false
	})
}
