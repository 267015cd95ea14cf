package source

import (
	"context"
	"fmt"
	"strings"

	"example.com/lifecycle/segment-brief/internal/engine"
)

// Join adds columns of another table to each row of table, by the key that both have. The
// aggregate makes one value of the other table's rows, so no row is gained or lost.
func (l *Loader) Join(ctx context.Context, table, other *Table, key, aggregate string, columns []*Column) error {
	own, _ := table.Column(key) // the caller found the key in both
	theirs, _ := other.Column(key)
	var cells, aggregates []string
	for _, column := range columns {
		cells, aggregates = append(cells, "o."+column.SQL()), append(aggregates, fmt.Sprintf("%s(%s) AS %[2]s", aggregate, column.SQL()))
		added := *column
		table.Columns = append(table.Columns, &added)
	}
	query := fmt.Sprintf("SELECT t.*, %s FROM %s AS t LEFT JOIN (SELECT %s AS __key, %s FROM %s GROUP BY 1) AS o ON %s = o.__key",
		strings.Join(cells, ", "), table.From, engine.AsText(theirs.SQL()), strings.Join(aggregates, ", "), other.From, engine.AsText("t."+own.SQL()))
	other.Merged = true
	if table.DB != l.DB {
		table.From = "(" + query + ")"
		return nil
	}
	name := l.unique("__joined")
	table.From, table.stored, table.Parquet = Schema+"."+name, true, ""
	return l.DB.Store(ctx, Schema, name, l.DB, query)
}
