package source

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// IsBlank reports whether a cell among numbers or dates is one of the ways to write "no value".
func IsBlank(cell string) bool {
	if cell != "" && cell[0] >= '1' && cell[0] <= '9' {
		return false
	}
	switch strings.ToLower(cell) {
	case "", "-", "--", "–", "—", "?", "na", "n/a", "n/d", "nd", "nan", "nat", "null", "none", "nulo", `\n`, "<na>", "(null)", "(vazio)", "(blank)",
		"r$ -", "r$-", "$ -", "#n/a", "#n/d", "#div/0!", "#value!", "#valor!", "#ref!", "#num!", "0000-00-00", "0000-00-00 00:00:00", "00/00/0000":
		return true
	}
	return false
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}

// isCode reports whether digits would lose something as a number: 000082, +5511…, or twenty digits.
func isCode(cell string) bool {
	if digits, signed := strings.CutPrefix(cell, "+"); signed {
		return isDigits(digits) && len(digits) > 8
	}
	return isDigits(cell) && (len(cell) > 1 && cell[0] == '0' || len(cell) > 18)
}

// readWhole reads a whole number, also as pandas writes one in a column with gaps: 12.0.
func readWhole(cell string) (string, bool) {
	cell = strings.TrimSuffix(cell, ".0")
	return cell, isDigits(strings.TrimPrefix(cell, "-")) && len(cell) <= 18 && !isCode(cell)
}

// readGroupedWhole reads a number that has no decimals once its thousands marks are gone.
func readGroupedWhole(read func(string) (string, bool)) func(string) (string, bool) {
	return func(cell string) (string, bool) {
		number, ok := read(cell)
		if !ok {
			return "", false
		}
		return readWhole(number)
	}
}

func readPoint(cell string) (string, bool) { return readNumber(cell, ".", ",") }
func readComma(cell string) (string, bool) { return readNumber(cell, ",", ".") }

var currencies = []string{"R$", "US$", "$", "€", "£", "BRL", "USD", "EUR"}

// readNumber reads money, percentages and accountants' negatives, with strict groups of three.
func readNumber(cell, decimal, thousands string) (string, bool) {
	if isCode(cell) {
		return "", false
	}
	cell, negative := unwrap(cell)
	cell, percent := strings.CutSuffix(cell, "%")
	cell, exponent := strings.TrimSpace(cell), ""
	if at := strings.IndexAny(cell, "eE"); at > 0 {
		cell, exponent = cell[:at], cell[at:]
	}
	whole, fraction, hasFraction := strings.Cut(cell, decimal)
	whole, ok := ungroup(whole, thousands)
	if !ok && (whole != "" || !hasFraction) || hasFraction && !isDigits(fraction) {
		return "", false
	}
	number := whole
	if hasFraction {
		number += "." + fraction
	}
	if negative {
		number = "-" + number
	}
	if percent {
		exponent += "e-2"
	}
	if exponent != "" {
		_, err := strconv.ParseFloat(number+exponent, 64)
		return number + exponent, err == nil
	}
	return number, true
}

// unwrap takes the currency and the sign off a number, in either order.
func unwrap(cell string) (bare string, negative bool) {
	cell = width.Narrow.String(cell)
	for before := ""; before != cell && cell != "" && (!isDigits(cell[:1]) || !isDigits(cell[len(cell)-1:])); {
		before = cell
		for _, currency := range currencies {
			cell = strings.TrimSuffix(strings.TrimPrefix(cell, currency), currency)
		}
		cell = strings.TrimSpace(strings.TrimPrefix(cell, "+"))
		for _, sign := range [][2]string{{"-", ""}, {"−", ""}, {"", "-"}, {"(", ")"}} {
			if !negative && len(cell) > 1 && strings.HasPrefix(cell, sign[0]) && strings.HasSuffix(cell, sign[1]) {
				cell, negative = cell[len(sign[0]):len(cell)-len(sign[1])], true
			}
		}
	}
	return cell, negative
}

// ungroup removes thousands marks or spaces, where they stand at every third digit.
func ungroup(whole, thousands string) (string, bool) {
	if whole == "" || isDigits(whole) {
		return whole, whole != ""
	}
	groups := strings.Split(whole, thousands)
	if len(groups) == 1 {
		groups = strings.FieldsFunc(whole, unicode.IsSpace)
	}
	for i, group := range groups {
		if !isDigits(group) || i > 0 && len(group) != 3 || i == 0 && (len(group) > 3 || group[0] == '0') {
			return whole, false
		}
	}
	return strings.Join(groups, ""), true
}
