package store

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"
)

// Querier is a *DB or a *Tx.
type Querier interface {
	Exec(ctx context.Context, query string, args ...any) (int64, error)
	Query(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRow(ctx context.Context, query string, args ...any) *sql.Row
}

// All reads every row of a query. columns lists where each column of a row goes:
//
//	store.All(ctx, db, func(r *Run) []any { return []any{&r.ID, store.Time(&r.Started)} },
//		`SELECT id, started FROM runs`)
func All[T any](ctx context.Context, q Querier, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := q.Query(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }() // rows.Err has the error that matters
	all := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// One reads the first row of a query, or returns ErrNotFound.
func One[T any](ctx context.Context, q Querier, columns func(*T) []any, query string, args ...any) (T, error) {
	var row T
	err := q.QueryRow(ctx, query, args...).Scan(columns(&row)...)
	return row, err
}

// Column is the columns argument of All and One for a query of one column.
func Column[T any](value *T) []any { return []any{value} }

// In returns "($1, $2, …)" for values, numbered after args, and args with the
// values appended. With no values it matches nothing.
func In[T any](values []T, args ...any) (string, []any) {
	if len(values) == 0 {
		return "(NULL)", args
	}
	marks := make([]string, len(values))
	for i, value := range values {
		args = append(args, value)
		marks[i] = "$" + strconv.Itoa(len(args))
	}
	return "(" + strings.Join(marks, ", ") + ")", args
}

// Insert writes many rows, a batch to a statement. into is "table (a, b)".
func (tx *Tx) Insert(ctx context.Context, into string, rows [][]any) error {
	// A round trip is dear on Postgres; on SQLite, binding by name is quadratic.
	size := 256
	if tx.db.pool == nil {
		size = 8
	}
	whole := len(rows) - len(rows)%size
	if err := tx.insertBatches(ctx, into, rows[:whole], size); err != nil {
		return err
	}
	return tx.insertBatches(ctx, into, rows[whole:], len(rows)-whole)
}

// insertBatches writes batches of one size through one prepared statement.
func (tx *Tx) insertBatches(ctx context.Context, into string, rows [][]any, size int) error {
	if len(rows) == 0 {
		return nil
	}
	var first []any
	tuples := make([]string, size)
	for i, row := range rows[:size] {
		tuples[i], first = In(row, first...)
	}
	query := "INSERT INTO " + into + " VALUES " + strings.Join(tuples, ", ")
	if len(rows) == size {
		_, err := tx.Exec(ctx, query, first...)
		return err
	}
	statement, err := tx.SQL.PrepareContext(ctx, query)
	if err != nil {
		return err
	}
	defer statement.Close()
	for batch := range slices.Chunk(rows, size) {
		if _, err := statement.ExecContext(ctx, portable(slices.Concat(batch...))...); err != nil {
			return err
		}
	}
	return nil
}
