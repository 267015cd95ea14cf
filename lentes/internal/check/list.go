package check

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type markerStyle int

const (
	bulleted markerStyle = iota // - * •
	numbered                    // 1. 1) (1) 1 -
	lettered                    // a) B. iv.
	labelled                    // Hipótese 1: H2 — Variação B:
	nested                      // 1.1
)

// marker is what opens a list item.
type marker struct {
	style   markerStyle
	indent  int
	heading bool
	label   string // of a labelled or nested marker: what comes before the number
	number  int
	end     int // where the item's text starts in the line
	// doubtful markers read like data too ("35 - total", "Nota 9:"), so they
	// count only as part of a sequence.
	doubtful bool
}

func readMarker(line string) (m marker, ok bool) {
	rest := strings.TrimLeft(line, " \t")
	m.indent = len(line) - len(rest) + 3*strings.Count(line[:len(line)-len(rest)], "\t")
	first, size := utf8.DecodeRuneInString(rest)
	if strings.ContainsRune("-*+–—", first) && startsWithSpace(rest[size:]) || strings.ContainsRune("•◦▪‣·●○■►→✓✔✅", first) {
		m.end = len(line) - len(rest) + size
		return m, strings.Trim(rest[size:], "-*_ \r") != "" // not a horizontal rule
	}
	m.heading = strings.HasPrefix(rest, "#")
	ranked := m.heading && leadingDigits(rest[1:]) != "" // "#1 Price"
	rest = strings.TrimLeft(rest, "#*_(|[ ")

	word := firstWord(rest)
	if after := rest[len(word):]; isOrdinalLetter(word) && (strings.HasPrefix(after, ") ") || strings.HasPrefix(after, ". ")) {
		m.style, m.end = lettered, len(line)-len(after)+1
		return m, true
	}
	m.style = numbered
	if word != "" {
		m.style, m.label, m.doubtful = labelled, strings.ToLower(word), true
		rest = strings.TrimLeft(rest[len(word):], " #")
	}
	digits := leadingDigits(rest)
	if sub := leadingDigits(strings.TrimPrefix(rest[len(digits):], ".")); word == "" && digits != "" && sub != "" {
		m.style, m.label, m.doubtful = nested, digits, true
		rest, digits = rest[len(digits)+1:], sub
	}
	m.number, _ = strconv.Atoi(digits)
	if letter := firstWord(rest); word != "" && len(letter) == 1 && letter == strings.ToUpper(letter) { // "Variação B:"
		digits, m.number = letter, int(letter[0]-'A')+1
	}
	if digits == "" || len(digits) > 4 {
		return m, false
	}
	rest, certain, ok := cutCloser(rest[len(digits):])
	m.doubtful = m.doubtful || !certain || len(digits) > 2
	m.end = len(line) - len(rest)
	// "1. " closes a marker; a heading, a lone label and "1.1 " need no closer.
	alone := m.style == labelled && strings.TrimSpace(rest) == ""
	return m, ok || alone || (ranked || m.heading && m.style == labelled || m.style == nested) && startsWithSpace(rest)
}

// cutCloser removes the punctuation after an item's number.
func cutCloser(text string) (rest string, certain, ok bool) {
	const keycap = "\ufe0f\u20e3"
	if rest, ok := strings.CutPrefix(text, keycap); ok {
		return rest, true, true
	}
	text = strings.TrimLeft(text, "*_")
	unspaced := strings.TrimLeft(text, " ")
	closer, size := utf8.DecodeRuneInString(unspaced)
	rest = unspaced[size:]
	next, _ := utf8.DecodeRuneInString(rest)
	if !strings.ContainsRune(".)]:-–—|ºª", closer) || unicode.IsDigit(next) {
		return text, false, false
	}
	return strings.TrimPrefix(rest, "**"), (closer == '.' || closer == ')') && strings.TrimSpace(rest) != "", true
}

func isOrdinalLetter(word string) bool {
	return len(word) == 1 || word != "" && len(word) <= 4 && (strings.Trim(word, "ivx") == "" || strings.Trim(word, "IVX") == "")
}

func leadingDigits(text string) string {
	end := 0
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return text[:end]
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func startsWithSpace(text string) bool { return text != "" && (text[0] == ' ' || text[0] == '\t') }

// numbering follows the lists of a text, line by line.
type numbering struct {
	last    map[string]int // by label
	highest int
}

// next returns the line's marker, if it has one that fits the sequence so far.
func (n *numbering) next(line string) (marker, bool) {
	m, ok := readMarker(line)
	if !ok || m.style == bulleted || m.style == lettered {
		return m, ok
	}
	if m.style == nested && m.label != strconv.Itoa(n.last[""]) || m.doubtful && m.number != 1 && m.number != n.last[m.label]+1 {
		return m, false
	}
	if n.last == nil {
		n.last = map[string]int{}
	}
	n.last[m.label], n.highest = m.number, max(n.highest, m.number)
	return m, true
}
