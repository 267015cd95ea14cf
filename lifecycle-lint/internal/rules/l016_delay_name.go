package rules

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/textfile"
)

// contradicts reports whether a delay's name states a length that it does not have.
// Names also count from the start of the journey, so that reading passes too.
func contradicts(name string, wait, arrival time.Duration) bool {
	tokens := nameTokens(name)
	has := func(words ...string) bool {
		return slices.ContainsFunc(tokens, func(token string) bool { return slices.Contains(words, token) })
	}
	readings, longestUnit := statedLengths(tokens)
	if countsDown(tokens) {
		return false
	}
	// These make it the length of something else, or a bound. Seconds fit neither.
	hedged := has("timeout", "max", "limit", "per", "or", "ou", "trial", "warranty", "window", "working", "office")
	if len(readings) == 0 {
		// "Wait some days" and "Day 3" give no length, but rule out seconds and n8n's default of an hour.
		return !hedged && !has("business", "comercial") && (longestUnit >= time.Hour && wait < time.Minute ||
			longestUnit >= journey.Day && wait == time.Hour && arrival < journey.Day && !has("same", "end", "0", "1"))
	}
	if hedged && (wait >= time.Minute || has("timeout", "max", "limit", "per")) {
		return false
	}
	shortest, longest := slices.Min(readings), slices.Max(readings)
	switch {
	case longest < time.Minute && wait < time.Minute:
		return false // nobody notices
	case has("until", "till", "ate", "total", "mark", "after", "apos") && wait >= max(time.Minute, shortest/12) && wait < longest:
		return false // the rest may have passed already
	case strings.ContainsAny(name, "-–~") || has("to", "a"):
		if wait >= shortest && wait <= longest {
			return false // a range
		}
	}
	return !slices.ContainsFunc(readings, func(stated time.Duration) bool {
		const tolerance = 0.15 // a month of 28 days, a day of 23 hours
		near := func(d time.Duration) bool { return math.Abs(float64(d-stated)) <= tolerance*float64(stated) }
		return near(wait) || wait >= time.Minute && near(arrival+wait)
	})
}

// countsDown tells "2h Before Event", a distance from a date, from "Wait 2h Before Next E-mail".
func countsDown(tokens []string) bool {
	at := slices.IndexFunc(tokens, func(token string) bool { return token == "before" || token == "prior" || token == "antes" })
	return at >= 0 && (slices.Contains(tokens, "until") || !hasStem(strings.Join(tokens[at+1:min(at+3, len(tokens))], " "),
		"next", "follow", "send", "retry", "checking", "recheck", "second", "third", "final", "email", "sms", "enviar", "proxim"))
}

// nameTokens splits "Wait1.5Hours" into wait, 1.5 and hours.
func nameTokens(name string) []string {
	folded := textfile.Fold(name)
	// n8n names the copy of "Wait 1 Day" by adding a number.
	if original := strings.TrimRight(folded, "0123456789"); strings.HasSuffix(original, " 1 day") || strings.HasSuffix(original, " 1 week") {
		folded = original
	}
	var spaced strings.Builder
	afterDigit := false
	for i, r := range folded {
		digit := unicode.IsDigit(r)
		if (r == '.' || r == ',') && afterDigit && i+1 < len(folded) && unicode.IsDigit(rune(folded[i+1])) {
			r, digit = '.', true
		}
		if digit != afterDigit {
			spaced.WriteByte(' ')
		}
		if afterDigit = digit; !digit && !unicode.IsLetter(r) {
			r = ' '
		}
		spaced.WriteRune(r)
	}
	return strings.Fields(spaced.String())
}

// statedLengths returns every length that the tokens may be read as: each
// amount with its unit, and the sum of them all.
func statedLengths(tokens []string) (readings []time.Duration, longestUnit time.Duration) {
	var (
		amounts []float64 // since the last unit; two in "2-3 days"
		sum     time.Duration
	)
	add := func(amount float64, unit time.Duration) time.Duration {
		length := time.Duration(min(amount*float64(unit), float64(journey.MaxWait)))
		readings = append(readings, length)
		return length
	}
	for i, token := range tokens {
		unit := unitOf(token)
		if amount, ok := amountOf(token); ok {
			amounts = append(amounts, amount)
			continue
		}
		if unit == 0 {
			if !slices.Contains([]string{"more", "additional", "final", "extra", "full", "business", "to"}, token) {
				amounts = amounts[:0]
			}
			continue
		}
		if len(token) > 2 {
			longestUnit = max(longestUnit, unit)
		}
		// In "Wait 1 - Day 3" the unit goes with the number after it, and "a second e-mail" is no length.
		numbered := i+1 < len(tokens) && unicode.IsDigit(rune(tokens[i+1][0])) && (i+2 == len(tokens) || unitOf(tokens[i+2]) == 0)
		if numbered && unit >= journey.Day && !strings.HasSuffix(token, "s") || token == "second" {
			amounts = amounts[:0]
		}
		var last time.Duration
		for _, amount := range amounts {
			if token == "m" {
				add(amount, 30*journey.Day)
			}
			last = add(amount, unit)
		}
		if sum, amounts = min(sum+last, journey.MaxWait), amounts[:0]; last > 0 {
			readings = append(readings, sum)
		}
	}
	// "1h30" and "5 business days" are longer than their amount says.
	if len(readings) > 0 && len(amounts) == 1 && longestUnit == 0 {
		readings = append(readings, sum+time.Duration(min(amounts[0], 60))*time.Minute)
	}
	if len(readings) > 0 && (slices.Contains(tokens, "business") || slices.Contains(tokens, "uteis")) {
		readings = append(readings, sum/5*7, sum+2*journey.Day)
	}
	return readings, longestUnit
}

func amountOf(token string) (float64, bool) {
	if token[0] >= '0' && token[0] <= '9' {
		amount, err := strconv.ParseFloat(token, 64)
		return amount, err == nil
	}
	switch token {
	case "a", "an", "one", "um", "uma":
		return 1, true
	case "two", "dois", "duas":
		return 2, true
	case "three", "tres":
		return 3, true
	case "half", "meia", "meio":
		return 0.5, true
	}
	i := slices.Index([]string{"four", "five", "six", "seven", "quatro", "cinco", "seis", "sete"}, token)
	return float64(4 + i%4), i >= 0
}

func unitOf(token string) time.Duration {
	switch token {
	case "s", "sec", "secs", "second", "seconds", "seg", "segundo", "segundos":
		return time.Second
	case "m", "min", "mins", "minute", "minutes", "minuto", "minutos":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours", "hora", "horas", "heure", "heures", "stunde", "stunden":
		return time.Hour
	case "d", "day", "days", "dia", "dias", "jour", "jours", "tage", "giorni":
		return journey.Day
	case "w", "wk", "week", "weeks", "semana", "semanas", "semaine", "semaines", "woche", "wochen":
		return 7 * journey.Day
	case "month", "months", "mes", "meses":
		return 30 * journey.Day
	}
	return 0
}
