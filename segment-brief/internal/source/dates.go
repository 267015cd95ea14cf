package source

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/lifecycle/pkg/textfile"
)

var (
	clockPattern = regexp.MustCompile(`^(\d{1,2})[:h](\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*([AaPp][Mm])?\s*(?:Z|UTC|GMT)?\s*(?:([+-])(\d\d):?(\d\d)?)?$`)
	monthNames   = [][]string{
		{"january", "janeiro"}, {"february", "fevereiro"}, {"march", "marco"}, {"april", "abril"},
		{"may", "maio"}, {"june", "junho"}, {"july", "julho"}, {"august", "agosto"},
		{"september", "setembro"}, {"october", "outubro"}, {"november", "novembro"}, {"december", "dezembro"},
	}
)

func readDayFirst(cell string) (time.Time, bool)   { return readDate(cell, true) }
func readMonthFirst(cell string) (time.Time, bool) { return readDate(cell, false) }

// readDate reads a date and an optional time, as UTC where it has an offset. dayFirst matters
// only where the month is a number and the year comes last.
func readDate(cell string, dayFirst bool) (time.Time, bool) {
	if len(cell) < 6 || len(cell) > 48 {
		return time.Time{}, false
	}
	date, clock := cutClock(cell)
	parts := strings.FieldsFunc(date, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "de" || part == "às" || part == "at" })
	if len(parts) != 3 {
		return time.Time{}, false
	}
	day, month, year := parts[0], parts[1], parts[2]
	switch {
	case len(day) == 4 && isDigits(day):
		day, year = year, day
	case !isDigits(day) || !dayFirst && isDigits(month):
		day, month = month, day
	}
	if len(year) == 2 && isDigits(month) && (strings.Contains(date, " ") || strings.Contains(date, ".") && len(date) < 8) {
		return time.Time{}, false // a version such as 1.2.10
	}
	midnight, ok := calendarDay(year, monthNumber(month), day)
	if !ok || clock == "" {
		return midnight, ok
	}
	elapsed, ok := readClock(clock)
	return midnight.Add(elapsed), ok
}

// cutClock splits a cell before the hour.
func cutClock(cell string) (date, clock string) {
	at := strings.IndexByte(cell, ':')
	if at < 0 {
		return cell, ""
	}
	date = strings.TrimRightFunc(cell[:at], unicode.IsDigit)
	return strings.TrimRight(date, "T ,-"), cell[len(date):]
}

func monthNumber(month string) int {
	if number, err := strconv.Atoi(month); err == nil || len(month) < 3 {
		return number
	}
	month = textfile.Fold(month)
	return 1 + slices.IndexFunc(monthNames, func(names []string) bool {
		return strings.HasPrefix(names[0], month) || strings.HasPrefix(names[1], month)
	})
}

func calendarDay(year string, month int, day string) (time.Time, bool) {
	if !isDigits(year) || !isDigits(day) || len(year) != 2 && len(year) != 4 || len(day) > 2 {
		return time.Time{}, false
	}
	y, d := atoi(year), atoi(day)
	if len(year) == 2 {
		y = 1950 + (y+50)%100 // as Excel does
	}
	date := time.Date(y, time.Month(month), d, 0, 0, 0, 0, time.UTC)
	return date, y > 0 && date.Day() == d && int(date.Month()) == month
}

// readClock returns the time since midnight, UTC.
func readClock(clock string) (time.Duration, bool) {
	m := clockPattern.FindStringSubmatch(clock)
	if m == nil {
		return 0, false
	}
	hour, minute, second := atoi(m[1]), atoi(m[2]), atoi(m[3])
	ok := hour < 24 && minute < 60 && second <= 60
	if m[5] != "" {
		if hour %= 12; strings.EqualFold(m[5], "pm") {
			hour += 12
		}
	}
	offset := atoi(m[7])*60 + atoi(m[8])
	if m[6] == "-" {
		offset = -offset
	}
	micros := atoi((m[4] + "000000")[:6])
	return time.Duration((hour*60+minute-offset)*60+second)*time.Second + time.Duration(micros)*time.Microsecond, ok
}

// atoi reads digits that a pattern has already matched; "" is 0.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// readCompactDate reads 19970101.
func readCompactDate(cell string) (time.Time, bool) {
	if len(cell) != 8 || cell[:2] != "19" && cell[:2] != "20" {
		return time.Time{}, false
	}
	return calendarDay(cell[:4], atoi(cell[4:6]), cell[6:])
}

// readCountedDate reads a spreadsheet's serial day, or Unix time in seconds, milliseconds or
// microseconds. Their ranges, from 1990 to 2060, do not meet.
func readCountedDate(cell string) (time.Time, bool) {
	count, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	if err != nil {
		return time.Time{}, false
	}
	const from1990, to2060, serial1970 = 631152000, 2840140800, 25569
	for _, seconds := range []float64{math.Round((count - serial1970) * 86400), count, count / 1e3, count / 1e6} {
		if seconds >= from1990 && seconds < to2060 {
			return time.UnixMilli(int64(math.Round(seconds * 1e3))).UTC(), true
		}
	}
	return time.Time{}, false
}

// asDay and asTimestamp turn a date reader into a reading's parser.
func asDay(read func(string) (time.Time, bool)) func(string) (string, bool) {
	return func(cell string) (string, bool) {
		t, ok := read(cell)
		if !ok || !t.Equal(t.Truncate(24*time.Hour)) {
			return "", false
		}
		return t.Format(time.DateOnly), true
	}
}

func asTimestamp(read func(string) (time.Time, bool)) func(string) (string, bool) {
	return func(cell string) (string, bool) {
		t, ok := read(cell)
		if !ok {
			return "", false
		}
		return t.Format("2006-01-02 15:04:05.999999"), true
	}
}
