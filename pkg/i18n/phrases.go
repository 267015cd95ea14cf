package i18n

import (
	"math"
	"strconv"
	"strings"
)

// Count puts a number before the noun that agrees with it: "1 erro", "3 erros".
func Count(n int, ptOne, ptMany, enOne, enMany string) Message {
	if n == 1 {
		return Message{pt: "%d " + ptOne, en: "%d " + enOne, args: []any{n}}
	}
	return Message{pt: "%d " + ptMany, en: "%d " + enMany, args: []any{n}}
}

// Number writes x with at most two decimals and no trailing zeros: 4,5 or 8.
func Number(x float64) Message {
	x = math.Round(x*100) / 100
	_, decimals, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
	format := "%." + strconv.Itoa(len(decimals)) + "f"
	return Message{pt: format, en: format, args: []any{x}}
}

// Percent writes a fraction with one decimal: 0.125 is 12,5%.
func Percent(fraction float64) Message { return M("%.1f%%", "%.1f%%", fraction*100) }

// List joins strings or messages as a sentence does: "a, b e c".
func List[T any](items []T) Message {
	args := make([]any, len(items))
	for i, item := range items {
		args[i] = item
	}
	if len(items) < 2 {
		format := strings.Repeat("%v", len(items))
		return Message{pt: format, en: format, args: args}
	}
	head := strings.Repeat("%v, ", len(items)-2)
	return Message{pt: head + "%v e %v", en: head + "%v and %v", args: args}
}

// PValue writes a p-value to three decimals, and never as zero.
func PValue(p float64) Message {
	if p < 0.001 {
		return M("p < %.3f", "p < %.3f", 0.001)
	}
	return M("p = %.3f", "p = %.3f", p)
}
