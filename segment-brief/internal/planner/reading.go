package planner

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/lazy"
	"example.com/lifecycle/pkg/textfile"
)

// field is a column that a question can name, by itself or by one of its values.
type field struct {
	name    string
	numeric bool
	values  []string
}

// reading is what a question says about the data.
type reading struct {
	words []string // stems
	typed []string // the same words, as typed
	used  []bool

	filters  []journey.Filter // the segment that it names
	groups   []string         // categories named without a value: "por plano"
	measures []string         // numbers named without a comparison
	unread   []string         // columns named to no effect
}

var tokenPattern = lazy.Regexp(`\d+(?:[.,]\d+)*|[\pL\pM][\pL\pM\d]*|[<>!]=?`)

func stems(text string) []string {
	words := tokenPattern().FindAllString(text, -1)
	for i, word := range words {
		words[i] = stem(textfile.Fold(word))
	}
	return words
}

func read(question string, fields []field) *reading {
	r := &reading{words: stems(question), typed: tokenPattern().FindAllString(question, -1)}
	r.used = make([]bool, len(r.words))
	named := make([]span, len(fields))
	for i, f := range fields {
		named[i] = r.findName(f.name)
	}
	r.readValues(fields, named)
	// A whole name goes before a part of one, so that "total charges" is not taken for MonthlyCharges.
	for _, whole := range []bool{true, false} {
		for _, f := range fields {
			r.readField(f, whole)
		}
	}
	place := func(f journey.Filter) int {
		return slices.IndexFunc(fields, func(x field) bool { return x.name == f.Field })
	}
	slices.SortStableFunc(r.filters, func(a, b journey.Filter) int { return place(a) - place(b) })
	return r
}

// span is a run of the question's words; the zero value is none.
type span struct{ from, to int }

func (s span) found() bool { return s.to > s.from }

// find returns the first run of unused words that spells the phrase.
func (r *reading) find(phrase []string) span {
	for i := 0; len(phrase) > 0 && i+len(phrase) <= len(r.words); i++ {
		if slices.Equal(r.words[i:i+len(phrase)], phrase) && !slices.Contains(r.used[i:i+len(phrase)], true) {
			return span{i, i + len(phrase)}
		}
	}
	return span{}
}

// findName finds a column's name, typed as one word or as several.
func (r *reading) findName(name string) span {
	s := cmp.Or(r.find(nameStems(name)), r.find(stems(name)))
	// A column may be called "segmento"; the question means it only in "por segmento".
	if s.to-s.from == 1 && isFiller(r.words[s.from]) && (s.from == 0 || !slices.Contains([]string{"por", "by", "per", "cada", "each"}, r.words[s.from-1])) {
		return span{}
	}
	return s
}

func (r *reading) use(s span) {
	for i := s.from; i < s.to; i++ {
		r.used[i] = true
	}
}

// says reports whether the question has one of the phrases, which it then counts as understood.
func (r *reading) says(phrases string) bool {
	said := false
	for phrase := range strings.SplitSeq(phrases, ",") {
		if s := r.find(stems(phrase)); s.found() {
			r.use(s)
			said = true
		}
	}
	return said
}

// readValues turns the values that the question names into filters, longest first.
func (r *reading) readValues(fields []field, named []span) {
	type mention struct {
		field  int
		value  string
		phrase []string
	}
	var mentions []mention
	for i, f := range fields {
		for _, value := range f.values {
			mentions = append(mentions, mention{i, value, stems(value)})
		}
	}
	rank := func(m mention) int { return 2*len(m.phrase) + min(1, named[m.field].to) }
	slices.SortStableFunc(mentions, func(a, b mention) int { return rank(b) - rank(a) })
	for _, m := range mentions {
		name, s := named[m.field], r.find(m.phrase)
		if len(m.phrase) == 1 && (len(m.phrase[0]) < 3 || isFiller(m.phrase[0])) && !r.isAcronym(s, m.value) {
			// "No" and "A" are values only right after their column's name.
			s = span{}
			if name.found() && name.to < len(r.words) && r.words[name.to] == m.phrase[0] {
				s = span{name.to, name.to + 1}
			}
		}
		// In "monthly charges", the word belongs to a column's name.
		if !s.found() || slices.ContainsFunc(named, func(n span) bool { return n.from <= s.from && s.to <= n.to && n != s }) {
			continue
		}
		r.use(s)
		r.use(name)
		r.addValue(fields[m.field].name, m.value, r.negated(s))
	}
}

// isAcronym reports whether the question has a value such as SP, in its own capitals.
func (r *reading) isAcronym(s span, value string) bool {
	return s.found() && len(value) > 1 && r.typed[s.from] == value && value != strings.ToLower(value) && value == strings.ToUpper(value)
}

// negated looks back from a value, over filler and the column's name, for "sem" or "except".
func (r *reading) negated(s span) bool {
	for i := s.from - 1; i >= max(0, s.from-4); i-- {
		if slices.Contains(stems(negations), r.words[i]) {
			r.used[i] = true
			return true
		}
		if !r.used[i] && !isFiller(r.words[i]) {
			break
		}
	}
	return false
}

func (r *reading) addValue(name, value string, negated bool) {
	one, several := journey.Equals, journey.In
	if negated {
		one, several = journey.NotEquals, journey.NotIn
	}
	for i, f := range r.filters {
		if f.Field == name && (f.Op == one || f.Op == several) {
			r.filters[i].Op, r.filters[i].Values = several, append(f.Values, value)
			return
		}
	}
	r.filters = append(r.filters, journey.Filter{Field: name, Op: one, Values: []string{value}})
}

func (r *reading) readField(f field, whole bool) {
	parts := nameStems(f.name)
	s := span{}
	if whole {
		s = r.findName(f.name)
	}
	for i := 0; !whole && !s.found() && i < len(parts); i++ {
		if len(parts[i]) >= 4 && !isFiller(parts[i]) {
			s = r.find(parts[i : i+1])
		}
	}
	if !s.found() {
		return
	}
	r.use(s)
	for _, part := range parts { // in another order: "método de pagamento" for PaymentMethod
		r.use(r.find([]string{part}))
	}
	switch {
	case f.numeric && !r.readComparison(f.name, s):
		r.measures = append(r.measures, f.name)
	case !f.numeric && !slices.ContainsFunc(r.filters, func(x journey.Filter) bool { return x.Field == f.name }):
		r.groups = append(r.groups, f.name)
	}
}

// readComparison reads "tenure abaixo de 12" or "menos de duas aulas" around a number's name.
func (r *reading) readComparison(name string, s span) bool {
	for _, c := range comparisons {
		phrase := stems(c.phrase)
		starts := []int{s.to, s.from - len(phrase) - 1}
		if len(phrase) > 0 { // a word or two may stand between: "tenure of at most 12", "over 50 years of age"
			starts = append(starts, s.to+1, s.from-len(phrase)-2, s.from-len(phrase)-3)
		}
		for _, from := range starts {
			at := from + len(phrase)
			if from < 0 || at >= len(r.words) || r.used[at] || !slices.Equal(r.words[from:at], phrase) {
				continue
			}
			if value, ok := numeral(textfile.Fold(r.typed[at])); ok {
				r.use(span{min(from, s.to), max(at+1, s.from)})
				r.filters = append(r.filters, journey.Filter{Field: name, Op: c.op, Values: []string{value}})
				return true
			}
		}
	}
	return false
}

// ignored lists the words that mean something and that nothing has read.
func (r *reading) ignored() []string {
	words := slices.Clone(r.unread)
	for i, word := range r.words {
		if !r.used[i] && !isFiller(word) {
			words = append(words, r.typed[i])
		}
	}
	return words
}

// unknownAudience returns a word that says whom the question is about, and that nothing has read:
// a proper name ("clientes VIP"), a bound ("over 50") or a number's degree ("alto valor").
// Other unread words are only reported.
func (r *reading) unknownAudience() string {
	text := strings.Join(r.typed, " ")
	shouted := text == strings.ToUpper(text)
	for i, word := range r.typed {
		if r.used[i] || isFiller(r.words[i]) {
			continue
		}
		follows := func(words string) bool {
			return slices.ContainsFunc(stems(words), func(w string) bool { return slices.Contains(r.words[max(0, i-3):i], w) })
		}
		first, _ := utf8.DecodeRuneInString(word)
		name, degree := unicode.IsUpper(first) && !shouted, len(r.unread) > 0 && slices.Contains(stems(degreeWords), r.words[i])
		if (name || degree) && follows(audienceWords) || unicode.IsDigit(first) && follows(boundWords) {
			return word
		}
	}
	return ""
}

// named lists the columns that the question uses.
func (r *reading) named() []string {
	names := slices.Concat(r.groups, r.measures)
	for _, f := range r.filters {
		names = append(names, f.Field)
	}
	return names
}
