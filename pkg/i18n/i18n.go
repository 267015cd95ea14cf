// Package i18n holds report text in Portuguese and English.
//
// A message carries both languages at the place where it is used, so a rule or
// a check reads whole in one file and neither language can be forgotten.
package i18n

import (
	"fmt"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Lang is a report language. The zero value is Portuguese, the default.
type Lang uint8

// The report languages.
const (
	PT Lang = iota
	EN
)

// Parse reads a language as people and locales spell it: "en", "EN-us", "pt_BR.UTF-8".
func Parse(name string) (Lang, error) {
	code, _, _ := strings.Cut(strings.ReplaceAll(name, "_", "-"), "-")
	switch strings.ToLower(strings.TrimSpace(code)) {
	case "", "pt":
		return PT, nil
	case "en":
		return EN, nil
	}
	return PT, fmt.Errorf("unknown language %q; use pt or en", name)
}

// String returns the code that Parse reads back.
func (l Lang) String() string { return [...]string{PT: "pt", EN: "en"}[l] }

// Tag returns the BCP 47 tag, for a page's lang attribute.
func (l Lang) Tag() string { return [...]string{PT: "pt-BR", EN: "en"}[l] }

var printers = sync.OnceValue(func() [2]*message.Printer {
	return [2]*message.Printer{
		PT: message.NewPrinter(language.BrazilianPortuguese),
		EN: message.NewPrinter(language.English),
	}
})

// Sprintf formats with the language's separators: 3.412 and 12,5 in Portuguese.
// Pass a year, a line number or an id as a string, or it is grouped too.
func (l Lang) Sprintf(format string, args ...any) string {
	rendered, local := make([]any, len(args)), false
	for i, arg := range args {
		if text, ok := arg.(Localized); ok {
			arg = text.In(l)
		}
		rendered[i], local = arg, local || !readsAlike(arg)
	}
	if !local && fitsExactly(format, len(args)) { // fmt is several times quicker
		return fmt.Sprintf(format, rendered...)
	}
	return printers()[l].Sprintf(format, rendered...)
}

// readsAlike reports whether a value is written the same way in every language.
func readsAlike(arg any) bool {
	switch arg := arg.(type) {
	case string:
		return true
	case int:
		return 0 <= arg && arg < 1000
	}
	return false
}

// fitsExactly reports whether a format has n plain verbs. The locale's printer
// forgives a spare argument and fmt does not.
func fitsExactly(format string, n int) bool {
	for ; ; n-- {
		_, rest, found := strings.Cut(format, "%")
		if !found {
			return n == 0
		}
		if format = rest; rest == "" || !strings.Contains("sdvq", rest[:1]) {
			return false
		}
	}
}

// T renders a message at once: l.T(pt, en) is M(pt, en).In(l).
func (l Lang) T(pt, en string, args ...any) string { return M(pt, en, args...).In(l) }

// Localized is a value that can say itself in either language. As an argument
// of a message, it is rendered in that message's language.
type Localized interface {
	In(Lang) string
}

// Message is text in both languages, rendered when the reader's is known.
// It is also an error, whose text is the English.
type Message struct {
	pt, en string
	args   []any
}

// M makes a message from two Sprintf formats that take the same arguments.
func M(pt, en string, args ...any) Message { return Message{pt: pt, en: en, args: args} }

// Verbatim wraps text that has no translation, such as a user's own words.
func Verbatim(text string) Message { return M("%s", "%s", text) }

// In renders the message.
func (m Message) In(l Lang) string {
	format := m.pt
	if l == EN {
		format = m.en
	}
	if !strings.Contains(format, "%") {
		return format
	}
	return l.Sprintf(format, m.args...)
}

// IsZero reports whether there is no message.
func (m Message) IsZero() bool { return m.pt == "" && m.en == "" }

func (m Message) Error() string { return m.In(EN) }

// Equal reports whether both messages read the same in both languages.
func (m Message) Equal(other Message) bool {
	return m.In(PT) == other.In(PT) && m.In(EN) == other.In(EN)
}
