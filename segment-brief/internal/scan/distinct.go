package scan

import (
	"math/bits"

	"example.com/lifecycle/pkg/stats"
)

// maxCompared bounds how far down the ranking runners-up are looked for.
const maxCompared = 2000

// distinct keeps, best first, the candidates that pass the corrected test and are no
// near-copy: a runner-up has a fifth or more of its people outside the better
// cohorts, and those people stand out by themselves.
func (s *search) distinct() []Cohort {
	var kept []Cohort
	sets := rowSets{rows: s.all.N, cache: map[axisTerm][]uint64{}}
	taken, members := sets.empty(), sets.empty()
	remaining := s.all
	for _, c := range s.found[:min(len(s.found), maxCompared)] {
		if len(kept) == s.opts.Top {
			break
		}
		p := s.adjusted(c.inside, s.all)
		if p >= stats.Alpha {
			continue
		}
		sets.outside(c, taken, members)
		fresh := countRowSet(members, s.all.Hits)
		if fresh.N*5 < c.inside.N || fresh.Rate() <= s.all.Rate() || s.adjusted(fresh, remaining) >= stats.Alpha {
			continue
		}
		for i := range taken {
			taken[i] |= members[i]
		}
		remaining = minus(remaining, fresh)
		cohort := Cohort{Inside: c.inside, Rest: minus(s.all, c.inside), Own: fresh, Z: c.z, PAdjusted: p}
		for i, a := range c.axes {
			cohort.Filters = append(cohort.Filters, a.filters(c.box[i])...)
		}
		kept = append(kept, cohort)
	}
	return kept
}

func (s *search) adjusted(group, among stats.Count) float64 {
	return stats.Bonferroni(stats.LogFisherTail(group, minus(among, group)), s.tried)
}

type axisTerm struct {
	axis *axis
	term term
}

// rowSets gives the rows that meet a term, one bit a row.
type rowSets struct {
	rows  int
	cache map[axisTerm][]uint64
}

func (r rowSets) empty() []uint64 { return make([]uint64, (r.rows+63)/64) }

func (r rowSets) of(a *axis, t term) []uint64 {
	set, ok := r.cache[axisTerm{a, t}]
	if !ok {
		var meets [256]uint64
		for bin := t.low; bin < t.high; bin++ {
			meets[bin] = 1
		}
		set = r.empty()
		for row, bin := range a.bins {
			set[row>>6] |= meets[bin] << (row & 63)
		}
		r.cache[axisTerm{a, t}] = set
	}
	return set
}

// outside writes into out the candidate's rows that are not taken.
func (r rowSets) outside(c candidate, taken, out []uint64) {
	for i := range out {
		out[i] = ^taken[i]
	}
	for i, a := range c.axes {
		for word, set := range r.of(a, c.box[i]) {
			out[word] &= set
		}
	}
}

// countRowSet counts a set whose first hits rows have the outcome.
func countRowSet(set []uint64, hits int) stats.Count {
	var c stats.Count
	for i, word := range set {
		if i == hits/64 {
			c.Hits = c.N + bits.OnesCount64(word&(1<<(hits%64)-1))
		}
		c.N += bits.OnesCount64(word)
	}
	return c
}
