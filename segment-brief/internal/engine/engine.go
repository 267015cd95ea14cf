// Package engine runs SQL on DuckDB and on Trino behind one type, and holds the few
// expressions that the two spell differently.
package engine

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/duckdb/duckdb-go/v2"
)

// DB is a connection to one engine. It runs the program's own SQL: text from a model
// goes through package guard.
type DB struct {
	*sql.DB
	Dialect
}

// OpenLocal opens an empty DuckDB in memory. Each setting is NAME=VALUE.
func OpenLocal(ctx context.Context, settings ...string) (*DB, error) {
	options := url.Values{"autoinstall_known_extensions": {"false"}, "autoload_known_extensions": {"false"}}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		options.Set(name, value)
	}
	connector, err := duckdb.NewConnector("?"+options.Encode(), nil)
	if err != nil {
		return nil, fmt.Errorf("starting DuckDB: %w", err)
	}
	db := &DB{DB: sql.OpenDB(connector), Dialect: DuckDB}
	if err := db.PingContext(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Run executes statements in order.
func (db *DB) Run(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return cause(ctx, err)
		}
	}
	return nil
}

// Row scans the single row of a query into targets.
func (db *DB) Row(ctx context.Context, query string, targets ...any) error {
	return cause(ctx, db.QueryRowContext(ctx, query).Scan(targets...))
}

// Count returns the number of rows in "FROM from".
func (db *DB) Count(ctx context.Context, from string) (rows int, err error) {
	err = db.Row(ctx, "SELECT count(*) FROM "+from, &rows)
	return rows, err
}

// Each calls visit on every row of a query. The slice is reused between calls.
func (db *DB) Each(ctx context.Context, query string, visit func(row []driver.Value) error) error {
	if db.Dialect == Trino {
		return cause(ctx, db.eachScanned(ctx, query, visit))
	}
	// The driver's own rows are twice as fast as database/sql's Scan.
	return db.Raw(ctx, func(conn *duckdb.Conn) error {
		rows, err := conn.QueryContext(ctx, query, nil)
		if err != nil {
			return err
		}
		defer rows.Close()
		row := make([]driver.Value, len(rows.Columns()))
		for err == nil {
			if err = rows.Next(row); err == nil {
				err = visit(row)
			} else if errors.Is(err, io.EOF) {
				return nil
			}
		}
		return err
	})
}

func (db *DB) eachScanned(ctx context.Context, query string, visit func(row []driver.Value) error) error {
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	row, targets := make([]driver.Value, len(names)), make([]any, len(names))
	for i := range row {
		targets[i] = (*any)(&row[i])
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Raw lends use a connection of DuckDB's driver.
func (db *DB) Raw(ctx context.Context, use func(*duckdb.Conn) error) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return cause(ctx, conn.Raw(func(raw any) error { return use(raw.(*duckdb.Conn)) }))
}

// Strings returns the first column of a query, which must be text, without its NULLs.
func (db *DB) Strings(ctx context.Context, query string) ([]string, error) {
	var values []string
	err := db.Each(ctx, query, func(row []driver.Value) error {
		if value, ok := row[0].(string); ok {
			values = append(values, value)
		}
		return nil
	})
	return values, err
}

// Describe returns the columns of "FROM from" without reading it.
func (db *DB) Describe(ctx context.Context, from string) ([]Column, error) {
	rows, err := db.QueryContext(ctx, "SELECT * FROM "+from+" LIMIT 0")
	if err != nil {
		return nil, cause(ctx, err)
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, cause(ctx, err)
	}
	columns := make([]Column, len(types))
	for i, column := range types {
		columns[i] = NewColumn(column.Name(), column.DatabaseTypeName())
	}
	return columns, cause(ctx, rows.Err())
}

// cause reports an interrupt as such: DuckDB words it as an error of its own.
func cause(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
