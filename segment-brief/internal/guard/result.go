package guard

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"example.com/lifecycle/segment-brief/internal/engine"
)

// The size of a result.
const (
	MaxRows    = 50
	MaxColumns = 200
	maxCell    = 200 // characters
)

// Result is a query's first rows. A cell is nil, a bool, a json.Number or a string.
type Result struct {
	Columns   []string `json:"columns"`
	Rows      [][]any  `json:"rows"`
	Truncated bool     `json:"truncated"` // the query has more rows
}

// cell types a value that an engine wrote as text.
func cell(text string, kind engine.Kind) any {
	switch kind {
	case engine.Boolean:
		return text == "true"
	case engine.Number:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return text // JSON has no such number
		}
		if strings.ContainsAny(text, ".eE") {
			text = strconv.FormatFloat(withoutNoise(number), 'f', -1, 64)
		}
		return json.Number(text)
	}
	if runes := []rune(text); len(runes) > maxCell {
		return string(runes[:maxCell]) + "…"
	}
	return text
}

// withoutNoise keeps 13 digits. The rest of a sum of doubles depends on the order of its terms.
func withoutNoise(number float64) float64 {
	if math.Abs(number) >= 1e11 {
		return math.Round(number*100) / 100
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'e', 12, 64), 64)
	return rounded
}
