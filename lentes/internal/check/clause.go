package check

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// pause is the punctuation after a clause.
type pause int

const (
	minorPause pause = iota // a comma, colon, semicolon or dash
	fullStop
	hardBreak // a question, a new paragraph or a new list item: nothing carries over
)

// clause is a run of words between punctuation.
type clause struct {
	words      []string // in lower case, with English contractions written out
	start, end int
	pause      pause
}

func splitClauses(text string) []clause {
	var clauses []clause
	var current clause
	for at := 0; at < len(text); {
		if end := wordEnd(text, at); end > at {
			if len(current.words) == 0 {
				current.start = at
			}
			if isSaint(text[at:]) {
				current.words = append(current.words, "santo")
			} else {
				current.words = appendWord(current.words, text[at:end])
			}
			current.end = end
			at = end
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		at += size
		if p, ok := pauseOf(r, text[at:]); ok {
			if len(current.words) > 0 {
				clauses, current = append(clauses, current), clause{}
			}
			if last := len(clauses) - 1; last >= 0 {
				clauses[last].pause = max(clauses[last].pause, p)
			}
		}
	}
	if len(current.words) > 0 {
		clauses = append(clauses, current)
	}
	return clauses
}

// isSaint tells São Paulo from the verb.
func isSaint(text string) bool {
	rest, ok := strings.CutPrefix(text, "São ")
	next, _ := utf8.DecodeRuneInString(rest)
	return ok && unicode.IsUpper(next)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordEnd keeps "trata-se", "isn't" and "12,5" whole.
func wordEnd(text string, start int) int {
	previous := ' '
	for i, r := range text[start:] {
		if !isWordRune(r) {
			_, size := utf8.DecodeRuneInString(text[start+i:])
			next, _ := utf8.DecodeRuneInString(text[start+i+size:])
			joinsWord := strings.ContainsRune("-'’", r) && isWordRune(previous) && isWordRune(next)
			joinsNumber := strings.ContainsRune(".,:", r) && unicode.IsDigit(previous) && unicode.IsDigit(next)
			if !joinsWord && !joinsNumber {
				return start + i
			}
		}
		previous = r
	}
	return len(text)
}

var contractions = [][2]string{{"n't", "not"}, {"'re", "are"}, {"'m", "am"}, {"'s", "is"}, {"'ll", "will"}}

// willBe is the future copula, as one word.
const willBe = "will-be"

func appendWord(words []string, word string) []string {
	word = strings.ReplaceAll(strings.ToLower(word), "’", "'")
	endsIn := func(tail ...string) bool { return slices.Equal(words[max(0, len(words)-len(tail)):], tail) }
	switch last := len(words) - 1; {
	case word == "won't":
		return append(words, "will", "not")
	case word == "be" && endsIn("will"):
		return append(words[:last], willBe)
	case word == "be" && endsIn("will", "not"):
		return append(words[:last-1], willBe, "not")
	case (word == "verdade" || word == "real") && endsIn("na"), word == "fact" && endsIn("in"):
		return append(words[:last], "actually")
	}
	for _, c := range contractions {
		if stem, ok := strings.CutSuffix(word, c[0]); ok {
			return append(words, stem, c[1])
		}
	}
	return append(words, word)
}

func pauseOf(r rune, after string) (pause, bool) {
	switch r {
	case ',', ';', ':', '-', '–', '—', '…':
		return minorPause, true
	case '.', '!':
		return fullStop, true
	case '?':
		return hardBreak, true
	case '\n':
		nextLine, _, _ := strings.Cut(after, "\n")
		if _, listed := readMarker(nextLine); listed || strings.TrimSpace(nextLine) == "" {
			return hardBreak, true
		}
		return minorPause, true
	}
	return minorPause, unicode.Is(unicode.So, r) // copy uses an emoji as a comma
}
