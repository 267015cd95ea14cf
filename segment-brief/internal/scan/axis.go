package scan

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/stats"
)

// maxValues caps the values of one category that are searched, which bounds a cube's size.
const maxValues = 64

// axis is a column cut into bins. The last bin holds the rows that meet no condition.
type axis struct {
	name    string
	numeric bool
	bins    []uint8  // each row's bin, hits first
	size    int      // the number of bins
	labels  []string // each bin's value, or its upper cut
	terms   []term
	// skipped counts a category's values that reach the floor and got no bin.
	skipped int
	leaks   bool
}

// term is what a cohort asks of one column: the bins from low up to, not including, high.
type term struct {
	low, high int
	// conditions is 2 for a range, which has a cut on each side.
	conditions int
	// shape is the same for terms that differ only in where they cut.
	shape int
}

func newAxis(column Column, rows rowOrder, floor int) *axis {
	a := &axis{name: column.Name, numeric: column.Codes == nil, bins: make([]uint8, rows.all.N)}
	var groups []stats.Count
	if a.numeric {
		groups = a.binNumbers(column.Numbers, rows, floor)
	} else {
		groups = a.binCategory(column, rows, floor)
	}
	a.leaks = !column.Earlier && slices.ContainsFunc(groups, func(g stats.Count) bool { return givesAway(g, rows.all) })
	return a
}

// binNumbers fills the axis and returns the groups that one cut or a blank sets apart.
func (a *axis) binNumbers(numbers []float64, rows rowOrder, floor int) []stats.Count {
	cuts, pair := cutsOf(numbers)
	blank := len(cuts) + 1
	a.size = blank + 1
	counts := make([]stats.Count, a.size)
	for i, x := range numbers {
		bin := 0
		for _, cut := range cuts {
			if x > cut {
				bin++
			}
		}
		if math.IsNaN(x) {
			bin = blank
		}
		a.bins[rows.place[i]] = uint8(bin)
		rows.tally(&counts[bin], i)
	}
	below := make([]stats.Count, blank+1)
	for bin := range blank {
		below[bin+1] = plus(below[bin], counts[bin])
	}
	add := func(t term) {
		if below[t.high].N-below[t.low].N >= floor {
			a.terms = append(a.terms, t)
		}
	}
	groups := []stats.Count{counts[blank], below[blank]}
	for i, cut := range cuts {
		a.labels = append(a.labels, strconv.FormatFloat(cut, 'f', -1, 64))
		add(term{0, i + 1, 1, 0})
		add(term{i + 1, blank, 1, 1})
		for high := i + 2; high < blank; high++ {
			add(term{i + 1, high, 2, 2})
		}
		groups = append(groups, below[i+1], minus(below[blank], below[i+1]))
	}
	if pair != nil { // a flag reads better as "= 0" than as "<= 0"
		a.numeric, a.labels = false, append(a.labels, strconv.FormatFloat(pair[1], 'f', -1, 64))
	}
	return groups
}

// binCategory fills the axis and returns the groups that one value or a blank sets apart.
func (a *axis) binCategory(column Column, rows rowOrder, floor int) []stats.Count {
	counts := make([]stats.Count, len(column.Values)+1) // blanks come first
	for i, code := range column.Codes {
		rows.tally(&counts[code+1], i)
	}
	var kept []int
	for code := range column.Values {
		if n := counts[code+1].N; n >= floor && n < rows.all.N {
			kept = append(kept, code)
		}
	}
	base := rows.all.Rate()
	slices.SortFunc(kept, func(x, y int) int {
		return cmp.Or(cmp.Compare(counts[y+1].Z(base), counts[x+1].Z(base)), cmp.Compare(column.Values[x], column.Values[y]))
	})
	a.skipped = max(0, len(kept)-maxValues)
	kept = kept[:len(kept)-a.skipped]
	a.size = len(kept) + 1
	binOf := slices.Repeat([]uint8{uint8(len(kept))}, len(counts))
	for bin, code := range kept {
		binOf[code+1] = uint8(bin)
		a.labels = append(a.labels, column.Values[code])
		a.terms = append(a.terms, term{bin, bin + 1, 1, bin})
	}
	for i, code := range column.Codes {
		a.bins[rows.place[i]] = binOf[code+1]
	}
	// A reason for leaving is blank, or one filler word, for everybody who stayed.
	commonest := slices.MaxFunc(counts, func(x, y stats.Count) int { return x.N - y.N })
	return append(counts, minus(rows.all, counts[0]), minus(rows.all, commonest))
}

func (r rowOrder) tally(c *stats.Count, row int) {
	c.N++
	if int(r.place[row]) < r.all.Hits {
		c.Hits++
	}
}

// givesAway reports whether belonging to the group is the outcome under another
// name: the two all but coincide, or a sizeable part of the hits is known for certain.
func givesAway(group, all stats.Count) bool {
	if group.N == 0 || group.N == all.N {
		return false
	}
	if correlation := group.Z(all.Rate()) / math.Sqrt(float64(all.N-group.N)); math.Abs(correlation) >= 0.9 {
		return true
	}
	certain := 1-group.Rate() <= 0.01*(1-all.Rate())
	return certain && group.Hits*50 >= all.Hits && stats.LogBinomialTail(group, all.Rate()) < math.Log(1e-9)
}

// filters spells a term out.
func (a *axis) filters(t term) []journey.Filter {
	var out []journey.Filter
	add := func(op journey.Op, bin int) {
		out = append(out, journey.Filter{Field: a.name, Op: op, Values: []string{a.labels[bin]}})
	}
	if !a.numeric {
		add(journey.Equals, t.low)
		return out
	}
	if t.low > 0 {
		add(journey.Gt, t.low-1)
	}
	if t.high < a.size-1 {
		add(journey.Lte, t.high-1)
	}
	return out
}

// singles counts the axis's conditions, those that were given no bin too.
func (a *axis) singles() int {
	n := a.skipped
	for _, t := range a.terms {
		if t.conditions == 1 {
			n++
		}
	}
	return n
}
