package audience

import (
	"slices"
	"strconv"
)

// Together returns the groups that one person can be in at once, and whose
// weights add up to more than limit. Each distinct audience grows one, taking
// journeys in the order of the index, which should be heaviest first. A journey
// that weighs nothing joins none, and a group inside another is left out.
func (x *Index) Together(weights []float64, limit float64) []Group {
	g := newGrower(x, weights)
	var groups []Group
	within := make([]bitset, len(x.rows)) // of each journey, a group that holds it
	named := newBitset(len(x.rows))       // those that have one
	for seed, row := range x.rows {
		if row == nil || weights[seed] == 0 || within[seed] != nil && row.firstOutside(within[seed]) < 0 {
			continue
		}
		group, total := g.grow(seed)
		if group.Size < 2 || total <= limit+1e-9 {
			continue
		}
		groups = append(groups, group)
		newcomers := slices.Clone(group.members)
		newcomers.removeAll(named)
		for i := range newcomers.all() {
			within[i] = group.members
		}
		named.addAll(newcomers)
	}
	return x.outermost(groups)
}

type grower struct {
	*Index
	weights []float64
	kinds   []*kind // of each journey
	barred  bitset
}

// kind is the part of a definition that can keep it out of a group. Journeys of
// one kind get one verdict, which makes a crowded portfolio quick to go through.
type kind struct {
	terms      []*term
	keepsApart bool
	judged     int // the round in which fits was settled
	fits       bool
}

func newGrower(x *Index, weights []float64) *grower {
	g := &grower{Index: x, weights: weights, kinds: make([]*kind, len(weights)), barred: newBitset(len(weights))}
	known := map[string]*kind{}
	for i, d := range x.definitions {
		k := kind{keepsApart: d.apart != nil}
		key := strconv.AppendBool(nil, k.keepsApart)
		for _, t := range d.wholes {
			if t.index.contested(t) {
				k.terms, key = append(k.terms, t), strconv.AppendInt(append(key, ' '), int64(t.id), 36)
			}
		}
		if known[string(key)] == nil {
			known[string(key)] = &k
		}
		g.kinds[i] = known[string(key)]
	}
	return g
}

// contested reports whether some audience's condition on the field might exclude t.
func (f *field) contested(t *term) bool {
	alike := len(f.wholes.shelves[t.shape].terms)
	return alike < len(f.wholes.holders) || alike > 1 && (t.shape == mixed || t.shape == list)
}

func (g *grower) grow(seed int) (group Group, total float64) {
	g.round++
	clear(g.barred)
	group = Group{Seed: seed, members: newBitset(len(g.rows))}
	g.take(seed) // first, since the group is that of its audience
	for i := range g.rows[seed].all() {
		k := g.kinds[i]
		settled := k.judged == g.round && !k.keepsApart
		if g.weights[i] > 0 && (settled && k.fits || !settled && g.take(i)) {
			group.members.add(i)
			group.Size, total = group.Size+1, total+g.weights[i]
		}
	}
	return group, total
}

// take admits a journey unless it is suppressed, or nobody would be left in the group.
func (g *grower) take(i int) bool {
	k := g.kinds[i]
	if g.barred.has(i) {
		return false
	}
	if k.judged != g.round {
		k.judged, k.fits = g.round, g.narrow(k.terms)
	}
	if k.fits && k.keepsApart {
		g.addSuppressed(i, g.barred)
	}
	return k.fits
}

func (g *grower) narrow(terms []*term) bool {
	for _, t := range terms {
		if f := t.index; f.round == g.round && f.common.excludes(&t.set) {
			return false
		}
	}
	for _, t := range terms {
		f := t.index
		if f.round != g.round {
			f.common, f.round = t.set, g.round
		} else if !f.common.implies(&t.set) {
			f.common = f.common.and(&t.set)
		}
		f.common.marks = nil // they exclude nobody, and would only pile up
	}
	return true
}
