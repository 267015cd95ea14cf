package source

import (
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/segment-brief/internal/engine"
)

// MaxLevels is the most values that a category may have.
const MaxLevels = 50_000

// Level is one value of a category.
type Level struct {
	Value     string
	Rows      int
	Spellings []string // as they are in the table, where it is on a server and cannot be changed
}

// Fold is what the spellings of one value share: no case, accents, stray spaces or final full stop.
func Fold(value string) string {
	folded := textfile.Fold(strings.Join(strings.Fields(width.Fold.String(value)), " "))
	return cmp.Or(strings.TrimSuffix(folded, "."), folded)
}

// MergeSpellings gives each value of a category one spelling, the commonest, and fills the
// column's Levels. They stay nil for a column of more than MaxLevels values.
func (l *Loader) MergeSpellings(ctx context.Context, table *Table, column *Column) error {
	if column.merged || column.Kind != engine.Text {
		return nil
	}
	column.merged = true
	var spellings []Level
	query := fmt.Sprintf("SELECT %[1]s, count(*) FROM %s GROUP BY %[1]s LIMIT %[3]d", engine.Ident(column.Name), table.From, MaxLevels+1)
	err := table.DB.Each(ctx, query, func(row []driver.Value) error {
		if value, ok := row[0].(string); ok {
			spellings = append(spellings, Level{Value: value, Rows: int(row[1].(int64))})
		}
		return nil
	})
	if err != nil || len(spellings) >= MaxLevels {
		return err
	}
	levels, respelt := group(spellings)
	column.Levels = slices.DeleteFunc(slices.Clone(levels), func(level Level) bool { return level.Value == "" })
	if len(levels) < len(spellings) {
		l.notef(table, "em %s, %d grafias foram unidas em %s", "in %s, %d spellings were merged into %s",
			column.Name, len(spellings), i18n.Count(len(levels), "valor", "valores", "value", "values"))
	}
	if len(respelt) == 0 || table.DB != l.DB {
		return nil
	}
	for i, level := range column.Levels {
		column.Levels[i].Spellings = []string{level.Value}
	}
	return l.respell(ctx, table, column, respelt)
}

// group merges spellings, and maps each one that changes to its level's.
func group(spellings []Level) (levels []Level, respelt map[string]string) {
	commonestFirst := func(a, b Level) int {
		return cmp.Or(b.Rows-a.Rows, oddness(a.Value)-oddness(b.Value), strings.Compare(a.Value, b.Value))
	}
	slices.SortFunc(spellings, commonestFirst)
	index, respelt := map[string]int{}, map[string]string{}
	for _, spelling := range spellings {
		key := Fold(spelling.Value)
		if _, known := index[key]; !known {
			index[key] = len(levels)
			levels = append(levels, Level{Value: norm.NFC.String(strings.Join(strings.Fields(spelling.Value), " "))})
		}
		level := &levels[index[key]]
		level.Rows, level.Spellings = level.Rows+spelling.Rows, append(level.Spellings, spelling.Value)
		if spelling.Value != level.Value || key == "" {
			respelt[spelling.Value] = level.Value
		}
	}
	slices.SortFunc(levels, commonestFirst)
	return levels, respelt
}

// oddness breaks a tie in favour of Básico over BÁSICO and bÁSICO.
func oddness(value string) int {
	if rest := strings.TrimLeft(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"); len(value)-len(rest) == 1 {
		return 0
	}
	return 1
}

func (l *Loader) respell(ctx context.Context, table *Table, column *Column, respelt map[string]string) error {
	if !table.stored { // the user's file is never changed
		table.stored, table.Parquet = true, ""
		err := l.DB.Run(ctx, "CREATE TABLE "+Schema+".__copy AS FROM "+table.From, "DROP VIEW "+table.From,
			"ALTER TABLE "+Schema+".__copy RENAME TO "+engine.Ident(table.Name))
		if err != nil {
			return err
		}
	}
	if err := l.DB.Run(ctx, "CREATE OR REPLACE TABLE "+Schema+".__spellings (was VARCHAR, becomes VARCHAR)"); err != nil {
		return err
	}
	err := l.DB.Append(ctx, Schema, "__spellings", func(add func([]driver.Value) error) error {
		for was, becomes := range respelt {
			if err := add([]driver.Value{was, becomes}); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return l.DB.Run(ctx, fmt.Sprintf("UPDATE %s AS t SET %s = nullif(s.becomes, '') FROM %s.__spellings AS s WHERE t.%[2]s = s.was",
		table.From, engine.Ident(column.Name), Schema))
}
