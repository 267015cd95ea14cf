package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/header"
)

// Stack adds one table for each export that came in parts, such as orders for orders_2023 and orders_2024.
func (l *Loader) Stack(ctx context.Context) error {
	tables := slices.Clone(l.Tables)
	for _, first := range tables {
		name := stem(first.Name)
		parts := slices.DeleteFunc(slices.Clone(tables), func(t *Table) bool {
			return t.DB != l.DB || stem(t.Name) != name || !slices.EqualFunc(t.Columns, first.Columns, func(a, b *Column) bool { return a.Name == b.Name })
		})
		if _, err := Find(l.Tables, name); err == nil || len(parts) < 2 || parts[0] != first {
			continue
		}
		if err := l.stack(ctx, name, parts); err != nil {
			return err
		}
	}
	return nil
}

// stem is a table's name without its numbers and months.
func stem(name string) string {
	words := slices.DeleteFunc(header.Words(name), func(word string) bool { return isDigits(word) || monthNumber(word) > 0 })
	if len(words) == 0 {
		return "data"
	}
	return strings.Join(words, "_")
}

func (l *Loader) stack(ctx context.Context, name string, parts []*Table) error {
	cells := make([]string, len(parts[0].Columns))
	for i := range cells {
		cells[i] = fmt.Sprintf("CAST(%s AS %s) AS %[1]s", parts[0].Columns[i].SQL(), commonType(parts, i))
	}
	var names, selects []string
	sum, largest := 0, 0
	selectFrom := "SELECT " + strings.Join(cells, ", ") + " FROM "
	for i, part := range parts {
		rows := selectFrom + part.From
		if part.stored && i > 0 { // periods that people pick overlap; Parquet is too large to check
			rows = "(" + rows + " EXCEPT ALL " + selectFrom + parts[i-1].From + ")"
		}
		names, selects, sum, largest = append(names, part.Name), append(selects, rows), sum+part.Rows, max(largest, part.Rows)
	}
	whole := &Table{Name: name, Origin: parts[0].Origin, DB: l.DB, From: Schema + "." + engine.Ident(name), stored: parts[0].stored}
	kind := "VIEW "
	if whole.stored {
		kind = "TABLE "
	}
	if err := l.DB.Run(ctx, "CREATE "+kind+whole.From+" AS "+strings.Join(selects, " UNION ALL ")); err != nil {
		return err
	}
	if err := whole.inspect(ctx); err != nil || 2*(sum-whole.Rows) > sum-largest {
		return err // parts that mostly repeat one another are copies, taken on different days
	}
	for _, part := range parts {
		whole.inherit(part)
	}
	l.Tables = append(l.Tables, whole)
	l.Note(i18n.M("a tabela %s reúne %s", "the table %s holds the rows of %s", name, strings.Join(names, ", ")))
	if whole.Rows < sum {
		l.Note(i18n.M("%s: fora da tabela: %s que a parte anterior já tinha", "%s: left out: %s that the part before also has", name, countRows(sum-whole.Rows)))
	}
	return nil
}

// inherit takes from a part what was learnt of its columns while it was loaded.
func (t *Table) inherit(part *Table) {
	part.Merged = true
	for i, column := range part.Columns {
		own := t.Columns[i]
		if column.Nested() { // it is text by now, and must still be known for a list
			own.Column = column.Column
		}
		if own.Kind == engine.Text && own.Doubt.IsZero() {
			own.Doubt, own.Resembles, own.Ambiguous = column.Doubt, column.Resembles, column.Ambiguous
		}
	}
}

// commonType returns a type that holds a column of every part. A part may have it empty.
func commonType(parts []*Table, column int) string {
	common := engine.Column{}
	for _, part := range parts {
		switch own := part.Columns[column]; {
		case own.Kind == engine.Text && len(own.Sample) == 0 && part.Sampled():
		case common.Type != "" && own.Kind != common.Kind:
			return engine.TypeText
		case common.Type == "" || own.Type == engine.TypeReal || own.Type == engine.TypeTimestamp:
			common = own.Column
		}
	}
	return cmp.Or(common.Type, engine.TypeText)
}
