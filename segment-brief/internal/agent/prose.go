package agent

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var (
	// numberPattern takes the letters before a number too, so that L007 and d30 are known for names.
	numberPattern = lazyRegexp(`([\pL_]*)(\d+(?:[.,]\d+)*(?:e[-+]\d+)?)(\s*(?:%|por cento|per ?cent|p\.?p\b|pontos?\b|points?\b))?`)
	// sentencePattern ends a sentence at a line's end, or at a stop that a space follows.
	sentencePattern = lazyRegexp(`(?m)^[ \t]*\d{1,2}[.)] |.+?(?:[.!?] +|$)`)
	listMarker      = lazyRegexp(`^[ \t]*\d{1,2}[.)] $`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// evidence is every number that code has shown the model.
type evidence struct {
	numbers []float64
	cut     int // sentences that vet has removed
}

// add takes the numbers in JSON or in plain text.
func (e *evidence) add(text string) {
	for _, match := range numberPattern().FindAllStringSubmatch(text, -1) {
		// In JSON a comma separates numbers; in a sentence it may be part of one.
		for part := range strings.SplitSeq(match[2], ",") {
			if x, err := strconv.ParseFloat(part, 64); err == nil {
				e.numbers = append(e.numbers, x)
			}
		}
		if strings.Contains(match[2], ",") {
			for _, r := range readings(match[2]) {
				e.numbers = append(e.numbers, r.value)
			}
		}
	}
}

// vet removes each sentence that holds a number with no source.
func (e *evidence) vet(prose string) string {
	kept := sentencePattern().ReplaceAllStringFunc(prose, func(sentence string) string {
		if listMarker().MatchString(sentence) || e.supports(sentence) {
			return sentence
		}
		e.cut++
		return ""
	})
	return strings.TrimSpace(kept)
}

func (e *evidence) supports(sentence string) bool {
	for _, match := range numberPattern().FindAllStringSubmatch(sentence, -1) {
		name, percent := match[1] != "", match[3] != ""
		if !name && !slices.ContainsFunc(readings(match[2]), func(r reading) bool { return e.has(r, percent) }) {
			return false
		}
	}
	return true
}

func (e *evidence) has(r reading, percent bool) bool {
	return slices.ContainsFunc(e.numbers, func(x float64) bool {
		return math.Abs(x-r.value) <= r.rounding || percent && math.Abs(100*x-r.value) <= r.rounding
	})
}

// reading is a number as written, and how far rounding may have moved it.
type reading struct{ value, rounding float64 }

// readings gives a number in both conventions: 1.467 is a count in Portuguese and a fraction in English.
func readings(text string) []reading {
	var all []reading
	for _, marks := range [][2]string{{".", ","}, {",", "."}} {
		whole, decimals, _ := strings.Cut(text, marks[0])
		groups := strings.Split(whole, marks[1])
		if slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 }) {
			continue
		}
		if x, err := strconv.ParseFloat(strings.Join(groups, "")+"."+decimals, 64); err == nil {
			all = append(all, reading{x, 0.5*math.Pow10(-len(decimals)) + 1e-9})
		}
	}
	return all
}
