package audience

import (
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

// Together returns the groups that one person can be in at once, and whose
// weights add up to more than limit. Each distinct audience grows one, taking
// journeys in the order of the index, which should be heaviest first. A journey
// that weighs nothing joins none, and a group inside another is left out.
func (x *Index) Together(weights []float64, limit float64) []Group {
	var groups []Group
	widest := make([]int, len(x.rows)) // of each journey, the largest group that it is in, plus one
	for seed, row := range x.rows {
		if row == nil || weights[seed] == 0 || widest[seed] > 0 && row.inside(groups[widest[seed]-1].members) {
			continue
		}
		group, total := x.grow(seed, weights)
		if group.Size < 2 || total <= limit+1e-9 {
			continue
		}
		groups = append(groups, group)
		for i := range group.Members() {
			if widest[i] == 0 || groups[widest[i]-1].Size < group.Size {
				widest[i] = len(groups)
			}
		}
	}
	return x.outermost(groups)
}

func (x *Index) grow(seed int, weights []float64) (group Group, total float64) {
	x.groupsGrown++
	group = Group{Seed: seed, members: newBitset(len(x.rows))}
	barred := newBitset(len(x.rows))
	take := func(i int) {
		if weights[i] == 0 || barred.has(i) || group.members.has(i) || !x.narrow(&x.definitions[i]) {
			return
		}
		if x.definitions[i].keepsApart {
			x.addSuppressed(i, barred)
		}
		group.members.add(i)
		group.Size, total = group.Size+1, total+weights[i]
	}
	take(seed)
	for i := range x.rows[seed].all() {
		take(i)
	}
	return group, total
}

// narrow adds a definition to what the group being grown has in common, unless nobody would be left.
func (x *Index) narrow(d *definition) bool {
	now := x.groupsGrown
	for _, t := range d.wholes {
		if t.takenBy != now && (t.refusedBy == now || t.index.grownBy == now && t.index.narrowed.excludes(&t.set)) {
			t.refusedBy = now
			return false
		}
	}
	for _, t := range d.wholes {
		f := t.index
		if f.grownBy != now {
			f.narrowed, f.grownBy = t.set, now
		} else if t.takenBy != now {
			f.narrowed = f.narrowed.and(&t.set)
		}
		t.takenBy, f.narrowed.marks = now, nil // marks exclude nobody, and would only pile up
	}
	return true
}

// outermost drops each group that is inside another. A group that holds this
// one's seed has its own seed in this seed's row, so only those are tried.
func (x *Index) outermost(groups []Group) []Group {
	slices.SortStableFunc(groups, func(a, b Group) int { return b.Size - a.Size })
	kept := make([]bitset, len(x.rows)) // by seed
	seeds, candidates := newBitset(len(x.rows)), newBitset(len(x.rows))
	return slices.DeleteFunc(groups, func(g Group) bool {
		clear(candidates)
		candidates.addCommon(seeds, x.rows[g.Seed])
		for other := range candidates.all() {
			if g.members.inside(kept[other]) {
				return true
			}
		}
		kept[g.Seed] = g.members
		seeds.add(g.Seed)
		return false
	})
}
