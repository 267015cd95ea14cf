// Package words cuts questions and column names into comparable words.
package words

import (
	"strings"
	"unicode"

	"example.com/lifecycle/pkg/textfile"
)

// OfName splits an identifier, where a capital also starts a word: PaymentMethod.
func OfName(name string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		last = r
	}
	return textfile.Words(spaced.String())
}

// endings are tried in order; each maps a plural to its singular.
var endings = [][2]string{{"ais", "al"}, {"eis", "el"}, {"oes", "ao"}, {"ns", "m"}, {"ies", "y"}, {"ss", "ss"}, {"s", ""}}

// Stem makes a word equal to its plural and its other gender: mensais and mensal,
// afiliados and afiliada, contracts and contract.
func Stem(word string) string {
	if len(word) <= 3 {
		return word
	}
	for _, e := range endings {
		if root, ok := strings.CutSuffix(word, e[0]); ok {
			word = root + e[1]
			break
		}
	}
	if len(word) > 4 && strings.ContainsRune("aeo", rune(word[len(word)-1])) {
		return word[:len(word)-1]
	}
	return word
}
