package grade

import (
	"strings"

	"example.com/lifecycle/pkg/lazy"
	"example.com/lifecycle/pkg/textfile"
)

// mentions reports whether text holds any of the phrases as whole words, blind
// to case, accents, punctuation and the spelling of a number.
func mentions(text string, phrases []string) bool {
	if len(phrases) == 0 {
		return false
	}
	text = canonical(text)
	for _, phrase := range phrases {
		if strings.Contains(text, canonical(phrase)) {
			return true
		}
	}
	return false
}

var token = lazy.Regexp(`\d+(?:[.,]\d+)*|\pL[\pL\d]*|%`)

func canonical(text string) string {
	tokens := token().FindAllString(textfile.Fold(text), -1)
	for i, t := range tokens {
		if strings.ContainsAny(t, ".,") {
			tokens[i] = canonicalNumber(t)
		}
	}
	return " " + strings.Join(tokens, " ") + " "
}

// canonicalNumber makes 1.299,90, 1,299.90 and 1299.9 one text. A last group of
// three digits is thousands, since money has two decimals.
func canonicalNumber(number string) string {
	digits := strings.NewReplacer(".", "", ",", "")
	mark := strings.LastIndexAny(number, ".,")
	whole, fraction := number[:mark], number[mark+1:]
	if len(fraction) == 3 && whole != "0" {
		return digits.Replace(number)
	}
	return strings.TrimSuffix(digits.Replace(whole)+"."+strings.TrimRight(fraction, "0"), ".")
}
