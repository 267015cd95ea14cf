package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"
)

// portable makes arguments mean the same on both engines. A time becomes Unix
// microseconds (0 for the zero time), and text loses what Postgres refuses: a
// NUL in a shopper's message must not cost the conversation.
func portable(args []any) []any {
	args = slices.Clone(args)
	for i, arg := range args {
		switch value := arg.(type) {
		case time.Time:
			args[i] = int64(0)
			if !value.IsZero() {
				args[i] = value.UnixMicro()
			}
		case driver.Valuer:
		default:
			if text := reflect.ValueOf(arg); text.Kind() == reflect.String {
				args[i] = strings.ReplaceAll(strings.ToValidUTF8(text.String(), "\uFFFD"), "\x00", "\uFFFD")
			}
		}
	}
	return args
}

// Time scans a BIGINT column that was written from a time.Time, in UTC.
func Time(into *time.Time) sql.Scanner { return timeColumn{into} }

type timeColumn struct{ into *time.Time }

func (c timeColumn) Scan(src any) error {
	var micros sql.NullInt64
	err := micros.Scan(src)
	*c.into = time.Time{}
	if micros.Int64 != 0 {
		*c.into = time.UnixMicro(micros.Int64).UTC()
	}
	return err
}

// JSON keeps a value in a TEXT column: pass JSON(v) as an argument, and scan
// into JSON(&v). NULL leaves v as it is.
func JSON(value any) JSONColumn { return JSONColumn{value} }

// JSONColumn is what JSON returns.
type JSONColumn struct{ value any }

// Value implements driver.Valuer.
func (c JSONColumn) Value() (driver.Value, error) {
	encoded, err := json.Marshal(c.value)
	return strings.ToValidUTF8(string(encoded), "\uFFFD"), err
}

// Scan implements sql.Scanner.
func (c JSONColumn) Scan(src any) error {
	var encoded sql.NullString
	if err := encoded.Scan(src); err != nil || !encoded.Valid {
		return err
	}
	return json.Unmarshal([]byte(encoded.String), c.value)
}
