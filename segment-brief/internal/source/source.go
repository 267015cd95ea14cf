// Package source loads users' files, as they were saved, into typed DuckDB tables. It reports
// every row that it leaves out and every value that it cannot settle.
package source

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/header"
)

// Schema is the local schema of the tables as they were loaded, personal columns included.
const Schema = "raw"

// sampleRows is how many of a table's first rows are used to guess at the rest.
const sampleRows = 2000

// Table is a loaded table.
type Table struct {
	Name       string
	Origin     string     // the file or the server, for messages
	DB         *engine.DB // where the rows are
	From       string     // the rows, as SQL writes them after FROM
	Rows       int
	Columns    []*Column
	Parquet    string // the file that is read in place, if the rows are exactly its own
	ParquetSQL string // the query that reads that file
	Merged     bool   // another table has taken its rows or its columns
	stored     bool   // a local table, not a view
}

// Column is a column of a loaded table.
type Column struct {
	engine.Column
	Sample []string // the cells of the first rows that are not blank

	// Doubt says why a column that looks like numbers or dates was kept as text. It quotes a
	// cell, so it is for the caller to show, once it knows that the column is not personal.
	Doubt     i18n.Message
	Resembles engine.Kind // what it would be without the doubt
	Ambiguous bool        // the doubt is between two readings

	Levels []Level // a category's values, commonest first; see Loader.MergeSpellings
	merged bool
}

// Column finds a column, whatever the case, accents and punctuation of name.
func (t *Table) Column(name string) (*Column, error) {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	if i := find(names, name); i >= 0 {
		return t.Columns[i], nil
	}
	return nil, fmt.Errorf("%s has no column %q%s", t.Origin, name, suggest.Hint(name, names))
}

// Find finds a table as Table.Column finds a column. A file's name will do.
func Find(tables []*Table, name string) (*Table, error) {
	names := make([]string, len(tables))
	for i, table := range tables {
		names[i] = table.Name
	}
	for _, spelling := range []string{name, tableName(name)} {
		if i := find(names, spelling); i >= 0 {
			return tables[i], nil
		}
	}
	return nil, fmt.Errorf("the data has no table %q%s", name, suggest.Hint(name, names))
}

func find(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 || header.Key(name) == "" {
		return i
	}
	return slices.IndexFunc(names, func(known string) bool { return header.Key(known) == header.Key(name) })
}

// Distinct counts the different values in the sample.
func (c *Column) Distinct() int {
	seen := make(map[string]bool, len(c.Sample))
	for _, value := range c.Sample {
		seen[value] = true
	}
	return len(seen)
}

// Unique reports whether nearly every value in the sample is different.
func (c *Column) Unique() bool {
	return len(c.Sample) > 0 && 20*c.Distinct() >= 19*len(c.Sample)
}

// Share returns the fraction of the sample that passes test.
func (c *Column) Share(test func(string) bool) float64 {
	passed := 0
	for _, value := range c.Sample {
		if test(value) {
			passed++
		}
	}
	return float64(passed) / float64(max(len(c.Sample), 1))
}

// SQL returns the column's quoted name.
func (c *Column) SQL() string {
	return engine.Ident(c.Name)
}

// Sampled reports whether the columns' samples hold every row.
func (t *Table) Sampled() bool {
	return t.Rows <= sampleRows
}

// Loader loads tables into one local database.
type Loader struct {
	DB       *engine.DB
	Read     config.Read
	Scratch  string                          // a folder for converted copies
	Note     func(i18n.Message)              // hears what was left out or changed
	Progress func(i18n.Message) (end func()) // hears of each slow step

	Tables []*Table
	Remote *engine.DB // the Trino connection, if any
	server string
	serial int
}

// Load adds the tables of a file, a folder or a Trino schema.
func (l *Loader) Load(ctx context.Context, path string) error {
	if err := l.DB.Run(ctx, "CREATE SCHEMA IF NOT EXISTS "+Schema); err != nil {
		return err
	}
	if engine.IsTrino(path) {
		return l.loadTrino(ctx, path)
	}
	if scheme, _, found := strings.Cut(path, "://"); found {
		return fmt.Errorf("--data takes files, folders and trino:// addresses, not %s://; download the file first", scheme)
	}
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("--data %s: %w", path, errors.Unwrap(err))
	}
	if info.IsDir() {
		return l.loadFolder(ctx, path)
	}
	return l.loadFile(ctx, path)
}

// Keep stores the result of a query, on either engine, as a local table that is not one of Tables.
func (l *Loader) Keep(ctx context.Context, origin string, db *engine.DB, query string) (*Table, error) {
	name := l.unique("__kept")
	table := &Table{Name: name, Origin: origin, DB: l.DB, From: Schema + "." + name, stored: true}
	if err := l.DB.Store(ctx, Schema, name, db, query); err != nil {
		return nil, err
	}
	return table, table.inspect(ctx)
}

// inspect fills in the columns, their samples and the row count, from the rows themselves.
func (t *Table) inspect(ctx context.Context) error {
	if _, err := t.describe(ctx, t.From); err != nil {
		return err
	}
	if err := t.sample(ctx, t.From); err != nil {
		return err
	}
	return t.count(ctx)
}

// newTable reserves a table's name.
func (l *Loader) newTable(name, origin string) (*Table, error) {
	if i := slices.IndexFunc(l.Tables, func(t *Table) bool { return t.Name == name }); i >= 0 {
		return nil, fmt.Errorf("%s and %s would both be the table %s; rename one, or pass only one", l.Tables[i].Origin, origin, name)
	}
	table := &Table{Name: name, Origin: origin, DB: l.DB, From: Schema + "." + engine.Ident(name)}
	l.Tables = append(l.Tables, table)
	return table, nil
}

// unique returns a name that no earlier call returned.
func (l *Loader) unique(prefix string) string {
	l.serial++
	return fmt.Sprint(prefix, "_", l.serial)
}

func (l *Loader) notef(table *Table, pt, en string, args ...any) {
	l.Note(i18n.M("%s: %s", "%s: %s", filepath.Base(table.Origin), i18n.M(pt, en, args...)))
}

// sample fills each column's Sample from the first rows of "FROM from".
func (t *Table) sample(ctx context.Context, from string) error {
	cells := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		column.Sample, cells[i] = nil, engine.AsText(engine.Ident(column.Name))
	}
	query := fmt.Sprintf("SELECT %s FROM (SELECT * FROM %s LIMIT %d)", strings.Join(cells, ", "), from, sampleRows)
	return t.DB.Each(ctx, query, func(row []driver.Value) error {
		for i, cell := range row {
			if text, _ := cell.(string); strings.TrimSpace(text) != "" {
				t.Columns[i].Sample = append(t.Columns[i].Sample, strings.TrimSpace(text))
			}
		}
		return nil
	})
}
