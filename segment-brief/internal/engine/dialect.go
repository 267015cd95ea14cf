package engine

import (
	"fmt"
	"strings"
	"time"
)

// Dialect spells the expressions that have no form common to both engines.
type Dialect uint8

// The engines.
const (
	DuckDB Dialect = iota
	Trino
)

// Plain returns a column as its Type. An instant with a time zone becomes its UTC time.
func (d Dialect) Plain(column Column) string {
	name := Ident(column.Name)
	zoned := strings.Contains(column.Native, "TIME ZONE") || column.Native == "TIMESTAMPTZ"
	switch {
	case zoned && d == Trino:
		return "CAST(" + name + " AT TIME ZONE 'UTC' AS TIMESTAMP)"
	case zoned:
		return "make_timestamp(epoch_us(" + name + "))"
	case column.Native == "JSON" && d == DuckDB:
		return "(" + name + " ->> '$')"
	case column.Native == "JSON":
		return "json_format(" + name + ")"
	case column.Native == "FLOAT" || column.Native == "REAL": // through text, or 29.85 would be 29.850000381
		return finite("CAST(" + AsText(name) + " AS DOUBLE)")
	case column.Native == TypeReal:
		return finite(name)
	case column.Native == column.Type:
		return name
	}
	return "CAST(" + name + " AS " + column.Type + ")"
}

// finite makes NaN and infinity blank: one of them would spoil every sum.
func finite(expr string) string {
	return "CASE WHEN abs(" + expr + ") < 1e308 THEN " + expr + " END"
}

// DayNumber returns a date or a timestamp as whole days since 1970.
func (d Dialect) DayNumber(expr string) string {
	if d == Trino {
		return "date_diff('day', DATE '1970-01-01', CAST(" + expr + " AS DATE))"
	}
	return "CAST(CAST(" + expr + " AS DATE) - DATE '1970-01-01' AS INTEGER)"
}

// CountSmall is an aggregate that counts the distinct values, all from 0 to 62, of expr.
func (d Dialect) CountSmall(expr string) string {
	if d == Trino {
		return "count(DISTINCT " + expr + ")"
	}
	return "bit_count(bit_or(CAST(1 AS BIGINT) << " + expr + "))"
}

// Pseudonym hashes a value with a secret, to the same text on both engines.
func (d Dialect) Pseudonym(secret, expr string) string {
	salted := Literal(secret) + " || " + AsText(expr)
	if d == Trino {
		return fmt.Sprintf("substr(lower(to_hex(sha256(to_utf8(%s)))), 1, 20)", salted)
	}
	return fmt.Sprintf("substr(sha256(%s), 1, 20)", salted)
}

const secondsInDay = 24 * 60 * 60

// Day is the inverse of DayNumber.
func Day(number int) time.Time {
	return time.Unix(int64(number)*secondsInDay, 0).UTC()
}

// DayOf is DayNumber in Go.
func DayOf(t time.Time) int {
	year, month, day := t.Date()
	return int(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsInDay)
}
