package audience

import (
	"math"
	"slices"
)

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
		t.index.wholes.addExcluded(t, m.hit, m.spare)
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
