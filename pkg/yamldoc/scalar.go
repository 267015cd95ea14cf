package yamldoc

import (
	"math"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/lazy"
)

var (
	grouped      = lazy.Regexp(`^[-+]?[1-9]\d{0,2}((\.\d{3})+|(,\d{3})+|( \d{3})+|(_\d{3})+)$`)
	jsonNumber   = lazy.Regexp(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
	durationPart = lazy.Regexp(`^(\d+(?:[.,]\d+)?) *([a-z]+) *`)
)

// Str returns a scalar's text. Null is "".
func (n *Node) Str() (string, error) {
	switch {
	case n.IsNull():
		return "", nil
	case n.Kind == Scalar:
		return n.Text, nil
	}
	return "", n.mismatch(i18n.M("um texto (ponha-o entre aspas)", "text (put it in quotes)"))
}

// Bool reads true and false, yes and no, on and off, sim and não, 1 and 0, in
// any letter case, quoted or not.
func (n *Node) Bool() (bool, error) {
	switch strings.ToLower(strings.TrimSpace(n.Text)) {
	case "true", "yes", "on", "sim", "verdadeiro", "1":
		return true, nil
	case "false", "no", "off", "não", "nao", "falso", "0":
		return false, nil
	}
	return false, n.mismatch(i18n.M("true ou false", "true or false"))
}

// Int reads a whole number, always in base ten. No fraction is possible here,
// so 18.000 and 18,000 are both eighteen thousand.
func (n *Node) Int() (int, error) {
	s := strings.TrimSpace(n.Text)
	if i, err := strconv.Atoi(s); err == nil {
		return i, nil
	}
	if grouped().MatchString(s) {
		s = strings.NewReplacer(".", "", ",", "", " ", "", "_", "").Replace(s)
	}
	if f, ok := decimal(s); ok && f == math.Trunc(f) && math.Abs(f) < 1<<53 {
		return int(f), nil
	}
	return 0, n.mismatch(i18n.M("um número inteiro", "a whole number"))
}

// Float reads a finite number with a decimal point or comma; 10% is 0.1.
// It refuses 1,500, which is one number in Portuguese and another in English.
func (n *Node) Float() (float64, error) {
	s, percent := strings.CutSuffix(strings.TrimSpace(n.Text), "%")
	s = strings.TrimSpace(s)
	if strings.Contains(s, ",") && grouped().MatchString(s) {
		return 0, n.Pos.Errorf(
			"%q é ambíguo; escreva sem separador de milhar e com ponto decimal",
			"%q is ambiguous; write it with no thousands separator and a decimal point", excerpt(n.Text))
	}
	f, ok := decimal(s)
	switch {
	case !ok:
		return 0, n.mismatch(i18n.M("um número", "a number"))
	case percent:
		return f / 100, nil
	}
	return f, nil
}

func decimal(s string) (float64, bool) {
	// ParseFloat would also take hexadecimal, Inf and NaN.
	if strings.ContainsAny(s, "xXnN") {
		return 0, false
	}
	f, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
	return f, err == nil
}

// Duration reads a length of time such as 90s, 1h30m, 3d or "2 dias".
func (n *Node) Duration() (time.Duration, error) {
	rest := strings.ToLower(strings.TrimSpace(n.Text))
	if rest == "0" {
		return 0, nil
	}
	var total float64
	for {
		part := durationPart().FindStringSubmatch(rest)
		if part == nil {
			break
		}
		amount, _ := decimal(part[1])
		unit := durationUnit(part[2])
		if total += amount * float64(unit); unit == 0 || total >= math.MaxInt64 {
			break
		}
		if rest = rest[len(part[0]):]; rest == "" {
			return time.Duration(total), nil
		}
	}
	return 0, n.mismatch(i18n.M("uma duração com unidade, como 30s, 2h ou 3d", "a duration with a unit, such as 30s, 2h or 3d"))
}

func durationUnit(name string) time.Duration {
	if name == "ms" {
		return time.Millisecond
	}
	switch name[:1] + strings.TrimSuffix(name[1:], "s") {
	case "s", "sec", "second", "seg", "segundo":
		return time.Second
	case "m", "min", "minute", "minuto":
		return time.Minute
	case "h", "hr", "hour", "hora":
		return time.Hour
	case "d", "day", "dia":
		return 24 * time.Hour
	case "w", "week", "semana":
		return 7 * 24 * time.Hour
	}
	return 0
}

// Time reads a date, with or without a time; one with no zone is in UTC.
// With the year last, day and month must be told apart by their values.
func (n *Node) Time() (time.Time, error) {
	s := strings.TrimSpace(n.Text)
	notADate := func() error { return n.mismatch(i18n.M("uma data como 2027-01-31", "a date such as 2027-01-31")) }
	if len(s) < len("2027-1-4") || s[0] < '0' || s[0] > '9' { // spares callers that try every value as a date
		return time.Time{}, notADate()
	}
	for _, layout := range []string{
		"2006-1-2", time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04",
		"2006-1-2 15:04:05Z07:00", "2006-1-2 15:04:05", "2006-1-2 15:04", "2006/1/2",
	} {
		if t, err := time.Parse(layout, s); err == nil {
			return t, nil
		}
	}
	s = strings.NewReplacer("-", "/", ".", "/").Replace(s)
	dayFirst, dayErr := time.Parse("2/1/2006", s)
	monthFirst, monthErr := time.Parse("1/2/2006", s)
	switch {
	case dayErr != nil && monthErr != nil:
		return time.Time{}, notADate()
	case dayErr != nil:
		return monthFirst, nil
	case monthErr != nil || dayFirst.Equal(monthFirst):
		return dayFirst, nil
	}
	return time.Time{}, n.Pos.Errorf("%q é ambíguo; escreva %s ou %s", "%q is ambiguous; write %s or %s",
		n.Text, dayFirst.Format(time.DateOnly), monthFirst.Format(time.DateOnly))
}

// Any converts n to the types that encoding/json decodes into. Only an unquoted
// true, false or number spelt as in JSON stops being text, so a postcode such as
// 01310100 and a phone number such as +5511999990000 stay as typed.
func (n *Node) Any() any {
	switch {
	case n.IsNull():
		return nil
	case n.Kind == List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Any()
		}
		return items
	case n.Kind == Map:
		pairs := make(map[string]any, len(n.Pairs))
		for _, p := range n.Pairs {
			pairs[p.Key] = p.Value.Any()
		}
		return pairs
	case n.Quoted:
		return n.Text
	case strings.EqualFold(n.Text, "true"), strings.EqualFold(n.Text, "false"):
		return strings.EqualFold(n.Text, "true")
	case jsonNumber().MatchString(n.Text):
		if f, ok := decimal(n.Text); ok && math.Abs(f) < 1<<53 {
			return f
		}
	}
	return n.Text
}
