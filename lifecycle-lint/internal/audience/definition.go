package audience

import (
	"slices"
	"strings"

	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/textfile"
)

// condition is one part of an audience's definition: its segment, or a filter.
type condition struct {
	field string
	set
}

// Fields that no filter can have.
const (
	segmentField = "\x00segment"
	anyOfField   = "\x00any"
)

func conditionOf(f *journey.Filter) condition {
	if len(f.AnyOf) == 0 {
		return condition{strings.ToLower(f.Field) + "\x00" + f.Window, setOf(f)}
	}
	first := conditionOf(&f.AnyOf[0])
	if len(f.AnyOf) == 1 {
		return first
	}
	keys, values, oneList := make([]string, len(f.AnyOf)), []string(nil), true
	for i := range f.AnyOf {
		c := conditionOf(&f.AnyOf[i])
		keys[i], values = c.field+c.key(), append(values, c.only...)
		oneList = oneList && c.field == first.field && c.only != nil
	}
	if oneList {
		slices.Sort(values)
		first.only = slices.Compact(values)
		return first
	}
	slices.Sort(keys)
	return condition{anyOfField, marked(strings.Join(keys, "\x00"))}
}

// Contradiction returns a filter that nobody can pass together with those before
// it, and the earlier one that it runs into. Both are nil when someone can pass
// them all, and both are the same filter when it is impossible on its own.
func Contradiction(filters []journey.Filter) (earlier, later *journey.Filter) {
	conditions := make([]condition, len(filters))
	narrowed := map[string]set{}
	impossible := func(c condition) bool {
		so, seen := narrowed[c.field]
		return c.excludes(&c.set) || seen && so.excludes(&c.set)
	}
	for i := range filters {
		c := conditionOf(&filters[i])
		if conditions[i] = c; impossible(c) {
			return &filters[culprit(conditions[:i], c, i)], &filters[i]
		}
		if so, seen := narrowed[c.field]; seen {
			c.set = so.and(&c.set)
		}
		narrowed[c.field] = c.set
	}
	for i := range filters {
		choices := filters[i].AnyOf
		if len(choices) > 1 && !slices.ContainsFunc(choices, func(f journey.Filter) bool { return !impossible(conditionOf(&f)) }) {
			return &filters[culprit(conditions, conditionOf(&choices[0]), i)], &filters[i]
		}
	}
	return nil, nil
}

// culprit returns the condition that excludes c alone, or else one on its field, or else self.
func culprit(conditions []condition, c condition, self int) int {
	found := self
	for i := range conditions {
		if conditions[i].field == c.field && !c.excludes(&c.set) {
			if found = i; conditions[i].excludes(&c.set) {
				break
			}
		}
	}
	return found
}

// term is a condition that has one address, however many audiences have it.
type term struct {
	condition
	id    int
	shape shape
	index *field
}

// definition is what an audience comes down to.
type definition struct {
	terms      []*term  // the segment and the filters, without repeats
	wholes     []*term  // for each field, all its filters as one
	names      []string // by which others may suppress it
	suppresses []string
	empty      bool     // nobody can be in it
	apart      []*crowd // the journeys that it suppresses, and those that suppress it
}

func (x *Index) define(j *journey.Journey) definition {
	d := definition{names: []string{journey.SuppressJourney + strings.ToLower(j.ID)}}
	if segment := textfile.Fold(j.Audience.Segment); segment != "" {
		d.names = append(d.names, segment)
		d.add(x, condition{segmentField, marked(segment)})
	}
	for i := range j.Audience.Filters {
		if f := &j.Audience.Filters[i]; !f.ChecksPurchase {
			d.add(x, conditionOf(f))
		}
	}
	slices.SortFunc(d.terms, func(a, b *term) int { return a.id - b.id })
	for _, name := range j.Audience.Suppression {
		if name = suppressed(name); !slices.Contains(d.names, name) {
			d.suppresses = append(d.suppresses, name)
		}
	}
	return d
}

// suppressed reads "journey: ID", "segment:NAME" or a segment's bare name.
func suppressed(entry string) string {
	kind, name, _ := strings.Cut(strings.ToLower(entry), ":")
	switch kind + ":" {
	case journey.SuppressJourney:
		return journey.SuppressJourney + strings.TrimSpace(name)
	case "segment:":
		entry = strings.TrimSpace(name)
	}
	return textfile.Fold(entry)
}

func (d *definition) add(x *Index, c condition) {
	t := x.intern(c)
	if slices.Contains(d.terms, t) {
		return
	}
	d.terms = append(d.terms, t)
	i := slices.IndexFunc(d.wholes, func(whole *term) bool { return whole.index == t.index })
	if i < 0 {
		d.wholes, d.empty = append(d.wholes, t), d.empty || t.excludes(&t.set)
		return
	}
	d.empty = d.empty || d.wholes[i].excludes(&t.set)
	d.wholes[i] = x.intern(condition{t.field, d.wholes[i].and(&t.set)})
}

// Overlap returns the share of the smaller definition that the other also has.
// It is 0 when nobody can be in both, or when one suppresses the other.
func (x *Index) Overlap(i, j int) float64 {
	a, b := &x.definitions[i], &x.definitions[j]
	if len(a.terms) == 0 || len(b.terms) == 0 || a.apartFrom(b) || b.apartFrom(a) {
		return 0
	}
	var share float64
	if len(a.terms) <= len(b.terms) {
		share = a.shareIn(b)
	}
	if len(b.terms) <= len(a.terms) {
		share = max(share, b.shareIn(a))
	}
	return share
}

func (d *definition) apartFrom(o *definition) bool {
	return d.empty ||
		slices.ContainsFunc(o.names, func(name string) bool { return slices.Contains(d.suppresses, name) }) ||
		slices.ContainsFunc(d.wholes, func(t *term) bool {
			return slices.ContainsFunc(o.wholes, func(u *term) bool { return t.index == u.index && t.excludes(&u.set) })
		})
}

func (d *definition) shareIn(o *definition) float64 {
	shared := 0
	for _, t := range d.terms {
		if slices.ContainsFunc(o.terms, func(u *term) bool { return t.index == u.index && t.matches(&u.set) }) {
			shared++
		}
	}
	return float64(shared) / float64(len(d.terms))
}
