package agent

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/lifecycle/pkg/lazy"
)

var (
	numberPattern   = lazy.Regexp(`\d+(?:[.,]\d+)*(?:e[-+]\d+)?`)
	confidenceLevel = lazy.Regexp(`(?i)\b(IC|CI|intervalo|interval|confiança)\b[^\d]{0,8}95 ?%|95 ?% (CI|interval|confidence|de confiança)`)
	// clutter is the scratch work that some models put before their answer, and Markdown's headings and bold.
	clutter = lazy.Regexp(`(?s:^.*</think>)|(?m:^#+ )|\*\*`)
	// sentencePattern ends a sentence at a line's end, or at a stop that a space follows.
	sentencePattern = lazy.Regexp(`(?m)^[ \t]*\d{1,2}[.)] |.+?(?:[.!?] +|$)`)
	listMarker      = lazy.Regexp(`^[ \t]*\d{1,2}[.)] $`)
)

// evidence is every number that code has shown the model.
type evidence struct {
	numbers []float64
	queried []float64 // those of them that run_sql returned
	cut     int       // sentences that vet has removed
}

// add takes the numbers in JSON or in plain text, and returns them.
func (e *evidence) add(text string) []float64 {
	before := len(e.numbers)
	for _, digits := range numberPattern().FindAllString(text, -1) {
		// In JSON a comma separates numbers; in a sentence it may be part of one.
		for part := range strings.SplitSeq(digits, ",") {
			if x, err := strconv.ParseFloat(part, 64); err == nil {
				e.numbers = append(e.numbers, x)
			}
		}
		if strings.Contains(digits, ",") {
			for _, r := range readings(digits) {
				e.numbers = append(e.numbers, r.value)
			}
		}
	}
	return e.numbers[before:]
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
	for _, c := range claimsIn(confidenceLevel().ReplaceAllString(sentence, "")) {
		if !slices.ContainsFunc(c.readings, func(r reading) bool { return e.has(r, c.percent) }) {
			return false
		}
	}
	return true
}

// has takes "30%" from a 0.3, and from a 30 only where a query may have worked out a percentage:
// a window of 30 days does not vouch for a lift of 30%.
func (e *evidence) has(r reading, percent bool) bool {
	among := func(numbers []float64, scale float64) bool {
		return slices.ContainsFunc(numbers, func(x float64) bool { return math.Abs(scale*x-r.value) <= r.rounding })
	}
	if percent {
		return among(e.numbers, 100) || among(e.queried, 1)
	}
	return among(e.numbers, 1)
}
