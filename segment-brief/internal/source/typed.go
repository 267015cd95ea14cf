package source

import (
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/header"
)

func (l *Loader) loadParquet(ctx context.Context, origin string, files []string) error {
	from := fmt.Sprintf("read_parquet([%s], union_by_name = true)", engine.Literals(files))
	if len(files) == 1 {
		from = fmt.Sprintf("read_parquet(%s, hive_partitioning = false)", engine.Literal(files[0]))
	}
	table, err := l.loadTyped(ctx, tableName(origin), origin, from)
	if err == nil && len(files) == 1 && !table.stored {
		table.Parquet = files[0]
	}
	return err
}

func (l *Loader) loadDatabase(ctx context.Context, origin, path string) error {
	database := l.unique("file")
	if err := l.DB.Run(ctx, fmt.Sprintf("ATTACH %s AS %s (READ_ONLY, TYPE duckdb)", engine.Literal(path), database)); err != nil {
		return fmt.Errorf("%s: %w", origin, err)
	}
	// A view is SQL that the file's author wrote, and could read any other file, so only tables are taken.
	query := "SELECT schema_name, table_name FROM duckdb_tables() WHERE database_name = " + engine.Literal(database) + " ORDER BY ALL"
	before := len(l.Tables)
	err := l.DB.Each(ctx, query, func(row []driver.Value) error {
		schema, name := row[0].(string), row[1].(string)
		from := database + "." + engine.Ident(schema) + "." + engine.Ident(name)
		if schema != "main" {
			name = schema + "_" + name
		}
		_, err := l.loadTyped(ctx, header.Slug(name), origin, from)
		return err
	})
	if err == nil && len(l.Tables) == before {
		return fmt.Errorf("%s holds no table", origin)
	}
	return err
}

func (l *Loader) loadJSON(ctx context.Context, origin, path string) error {
	err := (&textFile{path: path}).read(func(content io.Reader) (err error) {
		path, err = l.copyOut(ctx, content) // without its byte order mark, which DuckDB refuses
		return err
	})
	if err != nil {
		return fmt.Errorf("%s: %w", origin, err)
	}
	// Formats that nothing matches keep DuckDB from guessing which number of a date is the month.
	staged := l.unique("json")
	err = l.DB.Store(ctx, Schema, staged, l.DB, fmt.Sprintf(
		"FROM read_json(%s, sample_size = -1, records = true, field_appearance_threshold = 0, map_inference_threshold = -1, dateformat = 'none %%Y', timestampformat = 'none %%Y')", engine.Literal(path)))
	if err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("%s should hold one JSON object a line: %s", origin, strings.ReplaceAll(firstLine(err), path, origin)))
	}
	_, err = l.loadTyped(ctx, tableName(origin), origin, Schema+"."+staged)
	return err
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

// loadTyped adds a table whose columns come with types. It stays where it is, unless some
// of its text turns out to be numbers or dates.
func (l *Loader) loadTyped(ctx context.Context, name, origin, from string) (*Table, error) {
	table, err := l.newTable(name, origin)
	if err != nil {
		return nil, err
	}
	if err := l.readTyped(ctx, table, from); err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%s: %s", origin, firstLine(err)))
	}
	return table, nil
}

func (l *Loader) readTyped(ctx context.Context, table *Table, from string) error {
	from, err := flatten(ctx, l.DB, from)
	if err != nil {
		return err
	}
	if from, err = table.describe(ctx, from); err != nil {
		return err
	}
	if err := table.sample(ctx, from); err != nil {
		return err
	}
	if table.Rows, err = l.DB.Count(ctx, from); err != nil {
		return err
	}
	from = table.disguisedAsText(from)
	typing := l.newTyping(table, table.Rows <= sampleRows)
	typing.pointByDefault = true
	if slices.ContainsFunc(typing.evidence, func(e *evidence) bool { return e != nil && e.cells > 0 && e.fit("") != nil }) {
		return typing.load(ctx, from)
	}
	table.ParquetSQL = "FROM " + from
	return l.DB.Run(ctx, "CREATE VIEW "+table.From+" AS FROM "+from)
}

// flatten turns each field of a nested record into a column, as in properties.plan.
func flatten(ctx context.Context, db *engine.DB, from string) (string, error) {
	columns, err := db.Describe(ctx, from)
	cells := make([]string, len(columns))
	for i, column := range columns {
		cells[i] = engine.Ident(column.Name)
		if strings.HasPrefix(column.Native, "STRUCT") && !strings.HasSuffix(column.Native, "]") {
			cells[i] = fmt.Sprintf("unnest(struct_pack(%[1]s := %[1]s), recursive := true, keep_parent_names := true)", cells[i])
		}
	}
	return "(SELECT " + strings.Join(cells, ", ") + " FROM " + from + ")", err
}

// describe sets the table's columns, and returns the rows with each column in its plain type.
func (t *Table) describe(ctx context.Context, from string) (string, error) {
	columns, err := t.DB.Describe(ctx, from)
	var cells []string
	for _, column := range columns {
		if column.Nested() && t.DB.Dialect == engine.Trino { // it has no cast to text
			continue
		}
		t.Columns = append(t.Columns, &Column{Column: column})
		cells = append(cells, t.DB.Plain(column)+" AS "+engine.Ident(column.Name))
	}
	return "(SELECT " + strings.Join(cells, ", ") + " FROM " + from + ")", err
}

// disguisedAsText hands to typing the numbers that are really dates, such as Unix times, or ids, such as 17850.0.
func (t *Table) disguisedAsText(from string) string {
	for _, column := range t.Columns {
		maybeID := column.Type == engine.TypeReal && (header.ID + " " + header.Customer).In(column.Name)
		if column.Kind != engine.Number || len(column.Sample) == 0 || !maybeID && !header.Time.In(column.Name) {
			continue
		}
		if best := newEvidence(column).fit(""); best != nil && (best.kind() == engine.Date || maybeID && best.sqlType == engine.TypeWhole) {
			name := engine.Ident(column.Name)
			from = fmt.Sprintf("(SELECT * REPLACE (%s AS %s) FROM %s)", engine.AsText(name), name, from)
			column.Column = engine.NewColumn(column.Name, engine.TypeText)
		}
	}
	return from
}
