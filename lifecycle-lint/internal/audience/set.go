// Package audience compares audiences by what their filters mean.
package audience

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

// set is the values of one field that some filters let through.
type set struct {
	ranges          [axes]interval
	only            []string // sorted; nil lets any value through
	except          []string // sorted
	marks           []string // sorted; conditions that are not understood, and imply only themselves
	present, absent bool     // the field must, or must not, have a value
}

// A field can be compared in three ways, which say nothing about one another.
const (
	byNumber = iota
	byAge    // in hours before now
	byDate   // in seconds since 1970
	axes
)

// interval holds both ends. An open end is the next float inward.
type interval struct{ low, high float64 }

var everything = interval{math.Inf(-1), math.Inf(1)}

func (a interval) meet(b interval) interval { return interval{max(a.low, b.low), min(a.high, b.high)} }
func (a interval) inside(b interval) bool   { return a.low >= b.low && a.high <= b.high }

func anything() set { return set{ranges: [axes]interval{everything, everything, everything}} }

func marked(mark string) set {
	s := anything()
	s.marks = []string{mark}
	return s
}

func setOf(f *journey.Filter) set {
	s := anything()
	values := make([]string, len(f.Values))
	for i, value := range f.Values {
		values[i] = canonical(value)
	}
	slices.Sort(values)
	values = slices.Compact(values)
	switch {
	case f.Op == journey.Exists || f.Op == journey.NotExists:
		s.present = (f.Op == journey.Exists) != slices.Equal(values, []string{"false"})
		s.absent = !s.present
	case f.Op == journey.In && len(values) > 0 || f.Op == journey.Equals && len(values) == 1:
		s.only, s.present = values, true
	case f.Op == journey.NotIn && len(values) > 0 || f.Op == journey.NotEquals && len(values) == 1:
		s.except = values
	default:
		axis, bounds, ok := rangeOf(f)
		if !ok {
			s = marked(string(f.Op) + " " + strings.Join(values, "\x00"))
			s.present = f.Op == journey.Contains
			return s
		}
		s.ranges[axis], s.present = bounds, true
	}
	return s
}

// canonical makes one text of "Mensal" and "mensal", "1.0" and "1", "yes" and "true".
func canonical(value string) string {
	switch value = textfile.Fold(strings.TrimSpace(value)); value {
	case "yes", "sim":
		return "true"
	case "no", "nao":
		return "false"
	}
	if x, ok := number(value); ok && strings.Contains(value, ".") {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return value
}

func number(text string) (float64, bool) {
	if text == "" || !strings.ContainsRune("0123456789-+.", rune(text[0])) {
		return 0, false
	}
	x, err := (&yamldoc.Node{Kind: yamldoc.Scalar, Text: text}).Float()
	return x, err == nil
}

func date(text string) (float64, bool) {
	t, err := (&yamldoc.Node{Kind: yamldoc.Scalar, Text: text}).Time()
	return float64(t.Unix()), err == nil
}

func rangeOf(f *journey.Filter) (axis int, bounds interval, ok bool) {
	if f.Op == journey.BetweenDates && len(f.Values) == 2 {
		from, fromOK := date(f.Values[0])
		to, toOK := date(f.Values[1])
		return byDate, interval{from, to}, fromOK && toOK
	}
	if len(f.Values) != 1 {
		return 0, bounds, false
	}
	x, ok := number(f.Values[0])
	if !ok {
		x, ok = date(f.Values[0])
		axis = byDate
	}
	isNumber, bounds := ok && axis == byNumber, everything
	switch f.Op {
	case journey.Gt:
		bounds.low = math.Nextafter(x, bounds.high)
	case journey.Gte:
		bounds.low = x
	case journey.Lt:
		bounds.high = math.Nextafter(x, bounds.low)
	case journey.Lte:
		bounds.high = x
	case journey.Since:
		bounds.low, ok = x, ok && axis == byDate
	case journey.MoreThanDays:
		axis, bounds.low, ok = byAge, math.Nextafter(24*x, bounds.high), isNumber
	case journey.WithinDays, journey.LastNDays:
		axis, bounds.high, ok = byAge, 24*x, isNumber
	case journey.WithinHours:
		axis, bounds.high, ok = byAge, x, isNumber
	default:
		ok = false
	}
	return axis, bounds, ok
}

// admits reports whether a value passes the set's list and its range of numbers.
func (s *set) admits(value string) bool {
	if s.only != nil && !has(s.only, value) || has(s.except, value) {
		return false
	}
	if s.ranges[byNumber] == everything {
		return true
	}
	x, ok := number(value)
	return !ok || interval{x, x}.inside(s.ranges[byNumber])
}

func has(sorted []string, value string) bool {
	_, found := slices.BinarySearch(sorted, value)
	return found
}

// excludes reports whether nobody is in both sets.
func (s *set) excludes(o *set) bool {
	if (s.present || o.present) && (s.absent || o.absent) {
		return true
	}
	for axis := range axes {
		if a, b := &s.ranges[axis], &o.ranges[axis]; a.low > b.high || b.low > a.high || a.low > a.high || b.low > b.high {
			return true
		}
	}
	if s.only == nil && o.only == nil && len(s.except)+len(o.except) == 0 {
		return false
	}
	candidates := s.only
	if candidates == nil {
		candidates = o.only
	}
	if both := s.ranges[byNumber].meet(o.ranges[byNumber]); candidates == nil && both.low == both.high {
		candidates = []string{strconv.FormatFloat(both.low, 'f', -1, 64)}
	}
	return candidates != nil && !slices.ContainsFunc(candidates, func(v string) bool { return s.admits(v) && o.admits(v) })
}

// implies reports whether whoever is in s is in o.
func (s *set) implies(o *set) bool {
	if o.present && !s.present || o.absent && !s.absent || !allOf(o.marks, func(m string) bool { return has(s.marks, m) }) {
		return false
	}
	if !s.ranges[byAge].inside(o.ranges[byAge]) || !s.ranges[byDate].inside(o.ranges[byDate]) {
		return false
	}
	if s.only != nil {
		ranged := o.ranges[byNumber] != everything
		return allOf(s.only, func(v string) bool {
			if ranged {
				if _, isNumber := number(v); !isNumber {
					return false
				}
			}
			return o.admits(v)
		})
	}
	return o.only == nil && s.ranges[byNumber].inside(o.ranges[byNumber]) &&
		allOf(o.except, func(v string) bool { return s.absent || !s.admits(v) })
}

// matches reports whether either set implies the other.
func (s *set) matches(o *set) bool { return s.implies(o) || o.implies(s) }

func allOf(items []string, holds func(string) bool) bool {
	return !slices.ContainsFunc(items, func(item string) bool { return !holds(item) })
}

// and returns those who are in both sets.
func (s *set) and(o *set) set {
	both := set{
		except: union(s.except, o.except), marks: union(s.marks, o.marks),
		present: s.present || o.present, absent: s.absent || o.absent,
	}
	for axis := range axes {
		both.ranges[axis] = s.ranges[axis].meet(o.ranges[axis])
	}
	if both.only = s.only; s.only == nil {
		both.only = o.only
	}
	if both.only != nil {
		both.only = slices.DeleteFunc(slices.Clone(both.only), func(v string) bool { return !s.admits(v) || !o.admits(v) })
	}
	return both
}

func union(a, b []string) []string {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

// key is equal for equal sets.
func (s *set) key() string {
	key := strconv.AppendBool(strconv.AppendBool(make([]byte, 0, 96), s.present), s.absent)
	key = strconv.AppendBool(key, s.only == nil)
	for _, r := range s.ranges {
		key = strconv.AppendFloat(append(strconv.AppendFloat(append(key, ' '), r.low, 'b', -1, 64), ' '), r.high, 'b', -1, 64)
	}
	for _, items := range [][]string{s.only, s.except, s.marks} {
		key = append(key, '\x01')
		for _, item := range items {
			key = append(append(key, item...), '\x02')
		}
	}
	return string(key)
}

// shape sorts out the sets that stand in one relation to all others of their
// shape, so that ten thousand different cities need not be compared in pairs.
type shape int

const (
	mixed    shape = iota // must be compared one by one
	list                  // some values: excludes every other that has none of them
	isolated              // one mark: neither implies nor excludes another
	hole                  // all but one value: likewise
	ray                   // the first of two shapes an axis, open upward or downward: matches every other
	shapes   = ray + 2*axes
)

func (s *set) shape() shape {
	found, parts := mixed, min(len(s.only), 1)+len(s.except)+len(s.marks)
	for axis, r := range s.ranges {
		if r.low != everything.low {
			found, parts = ray+shape(2*axis), parts+1
		}
		if r.high != everything.high {
			found, parts = ray+shape(2*axis+1), parts+1
		}
	}
	switch {
	case parts != 1 || s.absent:
		return mixed
	case len(s.only) > 0:
		return list
	case len(s.except) == 1:
		return hole
	case len(s.marks) == 1:
		return isolated
	}
	return found
}
