package audience_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/lifecycle/lifecycle-lint/internal/audience"
	"example.com/lifecycle/pkg/journey"
)

// filters reads "field op value,value; field op value".
func filters(text string) []journey.Filter {
	var list []journey.Filter
	for part := range strings.SplitSeq(text, ";") {
		if choices := strings.Split(part, "|"); len(choices) > 1 {
			list = append(list, journey.Filter{AnyOf: filters(strings.Join(choices, ";"))})
		} else if words := strings.Fields(part); len(words) > 0 {
			f := journey.Filter{Field: words[0], Op: journey.Op(words[1])}
			if len(words) > 2 {
				f.Values = strings.Split(words[2], ",")
			}
			list = append(list, f)
		}
	}
	return list
}

func TestOverlap(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want float64
	}{
		{"seen more_than_days 30", "seen more_than_days 31", 1},
		{"seen within_days 2", "seen within_hours 12", 1},
		{"seen within_days 30", "seen more_than_days 30", 0},
		{"seen within_days 60", "seen more_than_days 30", 0.5},
		{"plan equals mensal", "plan equals anual", 0},
		{"Plan equals Básico", "plan in basico,pro", 1},
		{"plan in a,b", "plan in b,c", 0.5},
		{"plan equals a", "plan not_equals b", 1},
		{"plan equals a", "plan not_in a,b", 0},
		{"vip equals yes", "vip equals true", 1},
		{"orders gte 3", "orders equals 5.0", 1},
		{"orders gt 3", "orders lte 3", 0},
		{"orders gte 3", "orders lte 3", 0.5},
		{"phone exists", "phone not_exists", 0},
		{"phone exists", "phone contains 55", 1},
		{"joined since 2026-01-01", "joined between_dates 2026-03-01,2026-04-01", 1},
		{"joined since 2026-06-01", "joined between_dates 2026-03-01,2026-04-01", 0},
		{"city near rio", "city near rio", 1},
		{"city near rio", "city near recife", 0.5},
		{"plan equals a | plan equals b", "plan equals c", 0},
		{"age gte 18; age lte 30", "age equals 20; city equals rio; plan equals a", 1},
		{"", "plan equals a; city equals rio", 1},
		{"age gt 30; age lt 20", "age gt 30", 0},
	} {
		pair := []*journey.Journey{
			{ID: "a", Audience: journey.Audience{Segment: "all", Filters: filters(c.a)}},
			{ID: "b", Audience: journey.Audience{Segment: "all", Filters: filters(c.b)}},
		}
		if x := audience.NewIndex(pair, 0.6); x.Overlap(0, 1) != c.want || x.Overlap(1, 0) != c.want {
			t.Errorf("%q and %q overlap by %v and %v, want %v", c.a, c.b, x.Overlap(0, 1), x.Overlap(1, 0), c.want)
		}
	}
}

func TestContradiction(t *testing.T) {
	for text, want := range map[string][2]int{
		"plan equals a; age gt 3; plan equals b":                 {0, 2},
		"plan in a,b; plan not_equals a; plan not_equals b":      {1, 2},
		"d between_dates 2026-05-01,2026-01-01":                  {0, 0},
		"n gte 3; n lte 3; n not_equals 3":                       {1, 2},
		"n equals 0; m equals 0; n gt 0 | m gt 0":                {0, 2},
		"n equals 0; n gt 0 | m gt 0":                            {-1, -1},
		"seen more_than_days 30; seen within_days 90; a near xx": {-1, -1},
	} {
		list := filters(text)
		index := func(f *journey.Filter) int {
			for i := range list {
				if &list[i] == f {
					return i
				}
			}
			return -1
		}
		if a, b := audience.Contradiction(list); [2]int{index(a), index(b)} != want {
			t.Errorf("%q: filters %d and %d, want %v", text, index(a), index(b), want)
		}
	}
}

// The reference knows a filter only by which of a few values it lets through.
// The universe has a value below, at, between and above those that filters name.
const universe = 14

func valueAt(i int) float64 { return float64(i-1) / 2 } // the last is "no value"

func admitted(f journey.Filter) (mask uint) {
	x := 0.0
	if f.Values != nil {
		x, _ = strconv.ParseFloat(f.Values[0], 64)
	}
	for i := range universe {
		v, present := valueAt(i), i < universe-1
		listed := present && slices.Contains(f.Values, fmt.Sprint(v))
		if map[journey.Op]bool{
			journey.Equals: listed, journey.In: listed, journey.NotEquals: !listed, journey.NotIn: !listed,
			journey.Gt: present && v > x, journey.Gte: present && v >= x, journey.Lt: present && v < x, journey.Lte: present && v <= x,
			journey.Exists: present, journey.NotExists: !present,
		}[f.Op] {
			mask |= 1 << i
		}
	}
	return mask
}

type part struct {
	field string
	mask  uint
}

type slow struct {
	*journey.Journey
	parts []part
}

func slowOf(j *journey.Journey) slow {
	s := slow{j, []part{{"segment " + j.Audience.Segment, 1}}}
	for _, f := range j.Audience.Filters {
		if p := (part{f.Field, admitted(f)}); !slices.Contains(s.parts, p) {
			s.parts = append(s.parts, p)
		}
	}
	return s
}

func canShareAPerson(group ...slow) bool {
	excluded := map[string]uint{}
	for _, a := range group {
		for _, p := range a.parts {
			if excluded[p.field] |= ^p.mask; ^excluded[p.field] == 0 {
				return false
			}
		}
		for _, b := range group {
			if a.ID != b.ID && slices.Contains(a.Audience.Suppression, "journey:"+b.ID) {
				return false
			}
		}
	}
	return true
}

func slowOverlap(a, b slow) (share float64) {
	for _, pair := range [][2]slow{{a, b}, {b, a}} {
		shared := 0.0
		for _, p := range pair[0].parts {
			if slices.ContainsFunc(pair[1].parts, func(q part) bool { return p.field == q.field && (p.mask&^q.mask == 0 || q.mask&^p.mask == 0) }) {
				shared++
			}
		}
		if len(pair[0].parts) <= len(pair[1].parts) && canShareAPerson(a, b) {
			share = max(share, shared/float64(len(pair[0].parts)))
		}
	}
	return share
}

func randomPortfolio(random *rand.Rand) []*journey.Journey {
	journeys := make([]*journey.Journey, 2+random.IntN([]int{6, 12, 80}[random.IntN(3)]))
	for i := range journeys {
		j := &journey.Journey{ID: fmt.Sprint("j", i), Audience: journey.Audience{Segment: fmt.Sprint("s", random.IntN(2))}}
		for range random.IntN(4) {
			f := journey.Filter{Field: fmt.Sprint("f", random.IntN(3)), Op: journey.Ops[random.IntN(10)]}
			if f.Op != journey.Exists && f.Op != journey.NotExists {
				f.Values = []string{fmt.Sprint(random.IntN(5))}
			}
			if f.Op.TakesList() {
				f.Values = append(f.Values, fmt.Sprint(random.IntN(5)))
			}
			j.Audience.Filters = append(j.Audience.Filters, f)
		}
		if random.IntN(5) == 0 {
			j.Audience.Suppression = []string{fmt.Sprint("journey:j", random.IntN(len(journeys)))}
		}
		journeys[i] = j
	}
	return journeys
}

// outermost writes down each group of two or more that is inside no other.
func outermost(groups [][]int) []string {
	var kept []string
	for _, g := range groups {
		inside := func(h []int) bool {
			return len(h) > len(g) && !slices.ContainsFunc(g, func(i int) bool { return !slices.Contains(h, i) })
		}
		if len(g) > 1 && !slices.ContainsFunc(groups, inside) {
			kept = append(kept, fmt.Sprint(slices.Sorted(slices.Values(g))))
		}
	}
	slices.Sort(kept)
	return slices.Compact(kept)
}

func written(groups []audience.Group) []string {
	var all []string
	for _, g := range groups {
		all = append(all, fmt.Sprint(slices.Collect(g.Members())))
	}
	slices.Sort(all)
	return all
}

func TestGroupsEqualASlowSearch(t *testing.T) {
	const limit = 6
	found := 0
	for seed := range uint64(250) {
		random := rand.New(rand.NewPCG(seed, 3))
		journeys, threshold := randomPortfolio(random), []float64{0.5, 0.6, 1}[random.IntN(3)]
		slows, weights := make([]slow, len(journeys)), make([]float64, len(journeys))
		for i, j := range journeys {
			slows[i], weights[i] = slowOf(j), 4-float64(i)/32
		}
		var rows, heavy [][]int
		for seed, s := range slows {
			row, group, taken, total := []int{seed}, []int{seed}, []slow{s}, weights[seed]
			for i, other := range slows {
				if i == seed || slowOverlap(s, other) < threshold {
					continue
				}
				if row = append(row, i); canShareAPerson(append(taken, other)...) {
					group, taken, total = append(group, i), append(taken, other), total+weights[i]
				}
			}
			if rows = append(rows, row); total > limit {
				heavy = append(heavy, group)
			}
		}
		x := audience.NewIndex(journeys, threshold)
		if got, want := written(x.Overlapping()), outermost(rows); !slices.Equal(got, want) {
			t.Fatalf("seed %d: overlapping\n%v, want\n%v\n%s", seed, got, want, journey.Marshal(journeys...))
		}
		if got, want := written(x.Together(weights, limit)), outermost(heavy); !slices.Equal(got, want) {
			t.Fatalf("seed %d: together\n%v, want\n%v\n%s", seed, got, want, journey.Marshal(journeys...))
		}
		found += len(heavy)
	}
	if found < 1000 {
		t.Errorf("only %d groups were compared", found)
	}
}
