package audience

import (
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

// identity is equal for journeys that no other can tell apart. It also finds those kept apart from this one.
func (x *Index) identity(i int) string {
	d := &x.definitions[i]
	var key []byte
	for _, t := range d.terms {
		key = append(strconv.AppendInt(key, int64(t.id), 36), ' ')
	}
	for _, name := range d.names {
		if others := x.suppressor[name]; others != nil {
			key, d.apart = append(append(key, '\x00'), name...), append(d.apart, others)
		}
	}
	for _, name := range d.suppresses {
		if others := x.named[name]; others != nil {
			key, d.apart = append(append(key, '\x01'), name...), append(d.apart, others)
		}
	}
	return string(key)
}

func (x *Index) addSuppressed(i int, to bitset) {
	for _, others := range x.definitions[i].apart {
		others.addTo(to)
	}
}
