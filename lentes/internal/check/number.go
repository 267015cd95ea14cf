package check

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// decimal is a number's value in one spelling: a point, no grouping, no sign and
// no spare zeros. It is text so that a 20-digit order number loses nothing.
type decimal string

func newDecimal(whole, fraction string) decimal {
	whole, fraction = strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
	if whole == "" {
		whole = "0"
	}
	if fraction == "" {
		return decimal(whole)
	}
	return decimal(whole + "." + fraction)
}

// shifted multiplies by ten to the power of places.
func (d decimal) shifted(places int) decimal {
	if places == 0 || d == "" {
		return d
	}
	whole, fraction, _ := strings.Cut(string(d), ".")
	padding := strings.Repeat("0", max(places, -places))
	digits := padding + whole + fraction + padding
	point := len(padding) + len(whole) + places
	return newDecimal(digits[:point], digits[point:])
}

// parseDecimal reads digits with points and commas in either convention. A lone
// separator before three digits groups thousands, so 3.412 and 3,412 agree.
func parseDecimal(text string) decimal {
	last := strings.LastIndexAny(text, ".,")
	if last < 0 {
		return newDecimal(text, "")
	}
	if whole, ok := ungroup(text, text[last:last+1]); ok {
		return newDecimal(whole, "")
	}
	whole, other := text[:last], "."
	if text[last] == '.' {
		other = ","
	}
	if ungrouped, ok := ungroup(whole, other); ok {
		whole = ungrouped
	}
	if leadingDigits(whole) != whole {
		return ""
	}
	return newDecimal(whole, text[last+1:])
}

func ungroup(text, separator string) (string, bool) {
	groups := strings.Split(text, separator)
	for i, group := range groups {
		if leadingDigits(group) != group || len(group) > 3 || i > 0 && len(group) < 3 {
			return "", false
		}
	}
	return strings.Join(groups, ""), text[0] != '0'
}

// number is a figure found in a text.
type number struct {
	text   string
	at     int       // its offset in the line
	value  decimal   // empty when the digits are not one number, as in 14.01.2026
	parts  []decimal // another reading, often as several numbers
	scale  int       // 3 for "mil", -2 for a percentage
	inDate bool      // joined to other digits by / or -
}

// scanNumbers finds the figures in a line. In a row of comma-separated values a
// comma may also end a number.
func scanNumbers(line string, row bool) []number {
	var found []number
	for at := 0; at < len(line); at++ {
		if !isDigit(line[at]) {
			continue
		}
		end := numberEnd(line, at)
		if before, after := line[:at], line[end:]; !isPartOfWord(before, line[at:end], after) {
			listed := row || strings.HasSuffix(before, ",") || strings.HasSuffix(before, "[")
			n := readNumber(line[at:end], listed)
			if strings.HasSuffix(" "+before[max(0, at-2):], " .") && n.parts == nil && !strings.Contains(string(n.value), ".") {
				n.value = newDecimal("", line[at:end]) // ".5"
			}
			scale, length := readScale(after)
			n.text, n.at, n.scale = line[at:end+length], at, scale
			n.inDate = len(n.text) <= 2 && (strings.HasSuffix(before, "/") || strings.HasPrefix(after, "/") || strings.HasSuffix(before, "-") && strings.HasPrefix(after, "-"))
			found = append(found, n)
		}
		at = end
	}
	// In "de 3 a 5 mil", the scale is both numbers'.
	for i := 1; i < len(found); i++ {
		low, high := &found[i-1], found[i]
		if between := strings.TrimSpace(line[low.at+len(low.text) : high.at]); low.scale == 0 && high.scale > 0 && wordSet(" a e to and - – ").has(between) {
			low.parts = append(low.parts, low.value.shifted(high.scale))
		}
	}
	return found
}

const groupingSpaces = " \u00a0\u202f\u2009"

func numberEnd(line string, start int) int {
	end := start + len(leadingDigits(line[start:]))
	spaceMayGroup := end-start <= 3
	for end < len(line) {
		separator, size := utf8.DecodeRuneInString(line[end:])
		digits := len(leadingDigits(line[end+size:]))
		switch {
		case digits > 0 && (separator == '.' || separator == ','):
			spaceMayGroup = false
		case digits != 3 || !spaceMayGroup || !strings.ContainsRune(groupingSpaces, separator):
			return end
		}
		end += size + digits
	}
	return end
}

// isPartOfWord knows the digits that state nothing: B2B, GA4, and the minutes of 10:00.
func isPartOfWord(before, digits, after string) bool {
	const names wordSet = " b2b b2c d2c p2p c2c o2o ga4 n8n s3 2fa mp3 mp4 "
	return len(digits) == 1 && names.has(strings.ToLower(lastWord(before)+digits+firstWord(after))) ||
		digits == "00" && (strings.HasSuffix(before, ":") || strings.HasSuffix(before, "h"))
}

func readNumber(text string, listed bool) number {
	if leadingDigits(text) == text {
		return number{value: newDecimal(text, "")}
	}
	groups := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(groupingSpaces, r) })
	n := number{value: parseDecimal(strings.Join(groups, ""))}
	switch {
	case strings.Contains(text, " "):
		n.parts = parseAll(groups)
	case listed || n.value == "":
		n.parts = parseAll(strings.Split(text, ","))
	}
	if slices.Contains(n.parts, "") {
		n.parts = parseAll(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }))
	}
	return n
}

func parseAll(texts []string) []decimal {
	values := make([]decimal, len(texts))
	for i, text := range texts {
		values[i] = parseDecimal(text)
	}
	return values
}

// readScale reads the "%" or "mil" after a number, and how long it is.
func readScale(after string) (scale, length int) {
	unspaced := strings.TrimLeft(after, groupingSpaces)
	gap := len(after) - len(unspaced)
	for _, percent := range []string{"%", "por cento", "percent", "per cent"} {
		if rest, ok := strings.CutPrefix(unspaced, percent); ok && (percent == "%" || firstWord(rest) == "") {
			return -2, gap + len(percent)
		}
	}
	word := firstWord(unspaced)
	switch {
	case word == "M" && gap == 0, word == "MM":
		return 6, gap + len(word)
	case word == "B" && gap == 0:
		return 9, 1
	}
	if scale = scaleOf(strings.ToLower(word)); scale == 0 {
		return 0, 0
	}
	return scale, gap + len(word)
}

func scaleOf(word string) int {
	switch word {
	case "k", "mil", "thousand":
		return 3
	case "mi", "milhão", "milhao", "milhões", "milhoes", "million":
		return 6
	case "bi", "bn", "bilhão", "bilhao", "bilhões", "bilhoes", "billion":
		return 9
	}
	return 0
}

func firstWord(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsLetter))]
}

func lastWord(text string) string { return text[len(strings.TrimRightFunc(text, unicode.IsLetter)):] }

func notLetter(r rune) bool { return !unicode.IsLetter(r) }
