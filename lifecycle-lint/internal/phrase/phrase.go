// Package phrase says lengths of time, days and messages as a person would.
package phrase

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

// Duration says a length in its two largest units: "3 dias", "1 dia e 4 h", "45 s".
func Duration(d time.Duration) i18n.Message {
	if d < time.Minute {
		return i18n.M("%s s", "%s s", i18n.Number(d.Seconds()))
	}
	if days := int(d / journey.Day); days > 0 {
		whole := i18n.Count(days, "dia", "dias", "day", "days")
		if rest := d % journey.Day; rest >= time.Minute {
			return i18n.M("%s e %s", "%s and %s", whole, clock(rest))
		}
		return whole
	}
	return i18n.Verbatim(clock(d))
}

// clock says less than a day: "4 h", "4 h 30", "30 min", "2 s".
func clock(d time.Duration) string {
	hours, minutes := strconv.Itoa(int(d/time.Hour)), int(d%time.Hour/time.Minute)
	switch {
	case d < time.Minute:
		return strconv.Itoa(int(d/time.Second)) + " s"
	case d < time.Hour:
		return strconv.Itoa(minutes) + " min"
	case minutes == 0:
		return hours + " h"
	}
	return hours + " h " + strconv.Itoa(100 + minutes)[1:]
}

// Day places a moment after entry: "dia 0", "dia 2 +4 h".
type Day struct {
	At      time.Duration
	AtLeast bool // it is the earliest possible
}

// In implements [i18n.Localized].
func (d Day) In(l i18n.Lang) string {
	text := l.T("dia ", "day ") + strconv.Itoa(int(d.At/journey.Day))
	if within := d.At % journey.Day; within >= time.Minute || d.At < time.Minute && d.At >= time.Second {
		text += " +" + clock(within)
	}
	if d.AtLeast {
		return "≥ " + text
	}
	return text
}

// Weight is a channel's weight, or a sum of them: "4,5". A report has thousands, so small ones skip the locale's tables.
type Weight float64

// In implements [i18n.Localized].
func (w Weight) In(l i18n.Lang) string {
	if w >= 999 {
		return i18n.Number(float64(w)).In(l)
	}
	return strings.Replace(strconv.FormatFloat(math.Round(float64(w)*1000)/1000, 'f', -1, 64), ".", l.T(",", "."), 1)
}

// Channel names a channel in running text.
func Channel(c journey.Channel) string {
	switch c {
	case journey.Email:
		return "e-mail"
	case journey.SMS:
		return "SMS"
	case journey.WhatsApp:
		return "WhatsApp"
	case journey.InApp:
		return "in-app"
	case "":
		return "?"
	}
	return string(c)
}

// Messages counts messages: "3 mensagens".
func Messages(n int) i18n.Message {
	return i18n.Count(n, "mensagem", "mensagens", "message", "messages")
}

// Journeys counts journeys: "3 jornadas".
func Journeys(n int) i18n.Message {
	return i18n.Count(n, "jornada", "jornadas", "journey", "journeys")
}

// Pressure says a peak pressure, which may have no limit or be only a bound.
func Pressure(pressure float64, upperBound bool) i18n.Localized {
	switch {
	case math.IsInf(pressure, 1):
		return i18n.M("sem limite", "unbounded")
	case upperBound:
		return i18n.M("até %s", "up to %s", Weight(pressure))
	}
	return Weight(pressure)
}

// Via names the arms that lead to a message, or is empty.
func Via(turns []string) string {
	if len(turns) == 0 {
		return ""
	}
	return "[" + strings.Join(turns, " › ") + "]"
}

// Some lists the first few of total names, and counts the rest: "a, b e mais 40".
func Some(names []string, total int) i18n.Message {
	const few = 5
	quoted := slices.Clone(names[:min(len(names), few)])
	for i, name := range quoted {
		quoted[i] = "`" + name + "`"
	}
	if total <= len(quoted) {
		return i18n.List(quoted)
	}
	return i18n.M("%s e mais %d", "%s and %d more", strings.Join(quoted, ", "), total-len(quoted))
}

// Exit says what takes a person out: an event's name, or "depois de 14 dias".
func Exit(exit journey.Exit) i18n.Message {
	if exit.When == journey.OnTimeout {
		return i18n.M("depois de %s", "after %s", Duration(exit.After))
	}
	return i18n.Verbatim(cmp.Or(exit.Event, exit.When))
}
