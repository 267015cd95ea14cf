package audience

import (
	"math"
	"slices"
	"strconv"

	"example.com/lifecycle/pkg/journey"
)

// Index finds the overlaps in a portfolio without comparing journeys in pairs:
// each distinct audience is set against all journeys at once, 64 to a word.
// It knows journeys by their index in the list that it was given.
type Index struct {
	definitions []definition
	rows        []bitset // of the first journey with each audience, the journeys that overlap it

	fields            map[string]*field
	terms             map[[2]string]*term // by field and set
	bySize            crowds[int]
	named, suppressor crowds[string]
	round             int // counts the groups grown
}

// field holds the terms on one field.
type field struct {
	columns []*column // the first term that each journey has on it, the second...
	wholes  column

	common set // what the group being grown has in common
	round  int // in which common was last set
}

// column files journeys by term, with one term a journey at most.
type column struct {
	holders crowds[*term]
	shelves [shapes]shelf
	scanned map[*term]bitset
}

type shelf struct {
	crowd
	terms   []*term
	holders []*crowd // of each term
}

// NewIndex finds, for each journey, those that overlap it by threshold or more.
func NewIndex(journeys []*journey.Journey, threshold float64) *Index {
	x := &Index{
		definitions: make([]definition, len(journeys)), rows: make([]bitset, len(journeys)),
		fields: map[string]*field{}, terms: map[[2]string]*term{},
		bySize: crowds[int]{}, named: crowds[string]{}, suppressor: crowds[string]{},
	}
	for i, j := range journeys {
		if x.definitions[i] = x.define(j); x.comparable(i) {
			x.file(i)
		}
	}
	seen := map[string]bool{}
	m := matcher{Index: x, threshold: threshold, hit: newBitset(len(journeys)), spare: newBitset(len(journeys))}
	for i := range journeys {
		if key := x.identity(i); x.comparable(i) && !seen[key] {
			seen[key], x.rows[i] = true, m.row(i)
		}
	}
	return x
}

func (x *Index) comparable(i int) bool {
	return !x.definitions[i].empty && len(x.definitions[i].terms) > 0
}

func (x *Index) intern(c condition) *term {
	key := [2]string{c.field, c.key()}
	if x.terms[key] == nil {
		if x.fields[c.field] == nil {
			x.fields[c.field] = &field{}
		}
		x.terms[key] = &term{condition: c, id: len(x.terms), shape: c.shape(), index: x.fields[c.field]}
	}
	return x.terms[key]
}

func (x *Index) file(i int) {
	d := &x.definitions[i]
	x.bySize.add(len(d.terms), i)
	for _, whole := range d.wholes {
		f, position := whole.index, 0
		f.wholes.file(whole, i)
		for _, t := range d.terms {
			if t.index != f {
				continue
			}
			if position == len(f.columns) {
				f.columns = append(f.columns, &column{})
			}
			f.columns[position].file(t, i)
			position++
		}
	}
	for _, name := range d.names {
		x.named.add(name, i)
	}
	for _, name := range d.suppresses {
		x.suppressor.add(name, i)
	}
}

func (c *column) file(t *term, member int) {
	if c.holders == nil {
		c.holders = crowds[*term]{}
	}
	s := &c.shelves[t.shape]
	s.members = append(s.members, member)
	if holders, isNew := c.holders.add(t, member); isNew {
		s.terms, s.holders = append(s.terms, t), append(s.holders, holders)
	}
}

// identity is equal for journeys that no other can tell apart. It also settles keepsApart.
func (x *Index) identity(i int) string {
	d := &x.definitions[i]
	var key []byte
	for _, t := range d.terms {
		key = append(strconv.AppendInt(key, int64(t.id), 36), ' ')
	}
	for _, name := range d.names {
		if x.suppressor[name] != nil {
			key, d.keepsApart = append(append(key, '\x00'), name...), true
		}
	}
	for _, name := range d.suppresses {
		if x.named[name] != nil {
			key, d.keepsApart = append(append(key, '\x01'), name...), true
		}
	}
	return string(key)
}

// addSuppressed adds the journeys that journey i suppresses, and those that suppress it.
func (x *Index) addSuppressed(i int, to bitset) {
	for _, name := range x.definitions[i].suppresses {
		x.named[name].addTo(to)
	}
	for _, name := range x.definitions[i].names {
		x.suppressor[name].addTo(to)
	}
}

// scan adds the holders of the terms that stand in a relation to t. The terms of
// t's own shape are left to the caller, unless it is mixed.
func (c *column) scan(t *term, related func(a, b *set) bool, to bitset) {
	if found, ok := c.scanned[t]; ok {
		to.addAll(found)
		return
	}
	found := to
	if worthKeeping := len(c.holders)-len(c.shelves[t.shape].terms) > len(to) || t.shape == mixed && len(c.holders) > len(to); worthKeeping {
		if c.scanned == nil {
			c.scanned = map[*term]bitset{}
		}
		found = make(bitset, len(to))
		c.scanned[t] = found
		defer to.addAll(found)
	}
	for s := range shapes {
		for i, other := range c.shelves[s].terms {
			if s == t.shape && s != mixed {
				break
			}
			if related(&t.set, &other.set) {
				c.shelves[s].holders[i].addTo(found)
			}
		}
	}
}

// matcher holds the scratch space for computing rows.
type matcher struct {
	*Index
	threshold    float64
	hit, spare   bitset
	mine, theirs tally
}

// tally counts for every journey at once: entry n holds those counted more than n times.
type tally []bitset

func (t *tally) reset(levels, words int) {
	*t = slices.Grow((*t)[:0], levels)[:levels]
	for n := range *t {
		if (*t)[n] == nil {
			(*t)[n] = make(bitset, words)
		}
		clear((*t)[n])
	}
}

func (t tally) count(hit bitset) {
	for n := len(t) - 1; n > 0; n-- {
		t[n].addCommon(t[n-1], hit)
	}
	t[0].addAll(hit)
}

// needed returns how many of a definition's terms must match.
func (m *matcher) needed(size int) int {
	return min(max(1, int(math.Ceil(m.threshold*float64(size)-1e-9))), size)
}

func (m *matcher) row(i int) bitset {
	d := &m.definitions[i]
	m.countMatches(d)
	row := make(bitset, len(m.hit))
	for size, journeys := range m.bySize {
		clear(m.hit)
		journeys.addTo(m.hit)
		if size >= len(d.terms) {
			row.addCommon(m.hit, m.mine[m.needed(len(d.terms))-1])
		}
		if size <= len(d.terms) {
			row.addCommon(m.hit, m.theirs[m.needed(size)-1])
		}
	}
	for _, t := range d.wholes {
		clear(m.hit)
		if c := &t.index.wholes; t.shape == point {
			clear(m.spare)
			c.holders[t].addTo(m.spare)
			c.shelves[point].addTo(m.hit)
			m.hit.removeAll(m.spare)
		}
		t.index.wholes.scan(t, (*set).excludes, m.hit)
		row.removeAll(m.hit)
	}
	clear(m.hit)
	m.addSuppressed(i, m.hit)
	row.removeAll(m.hit)
	row.add(i)
	return row
}

// countMatches counts how many of d's terms each journey matches, and how many of its own d matches.
func (m *matcher) countMatches(d *definition) {
	m.mine.reset(m.needed(len(d.terms)), len(m.hit))
	m.theirs.reset(len(m.mine), len(m.hit))
	for _, t := range d.terms {
		clear(m.hit)
		for _, c := range t.index.columns {
			c.addMatches(t, m.hit)
		}
		m.mine.count(m.hit)
	}
	for _, whole := range d.wholes {
		for _, c := range whole.index.columns {
			clear(m.hit)
			for _, t := range d.terms {
				if t.index == whole.index {
					c.addMatches(t, m.hit)
				}
			}
			m.theirs.count(m.hit)
		}
	}
}

func (c *column) addMatches(t *term, to bitset) {
	if t.shape >= ray {
		c.shelves[t.shape].addTo(to)
	} else {
		c.holders[t].addTo(to)
	}
	c.scan(t, (*set).matches, to)
}
