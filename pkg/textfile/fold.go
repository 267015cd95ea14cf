package textfile

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Fold lowers case and drops accents, so that "Padrão" and "padrao" compare equal.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}

// Words returns the folded runs of letters and digits in text.
func Words(text string) []string {
	return strings.FieldsFunc(Fold(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// Excerpt puts text on one line of at most size characters, and marks a cut.
func Excerpt(text string, size int) string {
	letters := []rune(strings.Join(strings.Fields(text), " "))
	if len(letters) > size {
		return strings.TrimSpace(string(letters[:size-1])) + "…"
	}
	return string(letters)
}
