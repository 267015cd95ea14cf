package store

import (
	"context"
	"database/sql"
)

// Tx is an open transaction. SQL exposes it to libraries that enlist in it.
type Tx struct {
	SQL *sql.Tx
	db  *DB
}

// Tx runs work in a write transaction, committed if work returns nil.
//
// Keep it short, never across a model call, and use only tx inside: on SQLite
// it holds the one writer. On Postgres it is READ COMMITTED, so a read that
// decides a write needs Lock first.
func (db *DB) Tx(ctx context.Context, work func(tx *Tx) error) error {
	return db.transact(ctx, db.writes, nil, work)
}

// View runs several reads on one snapshot of the store.
func (db *DB) View(ctx context.Context, work func(tx *Tx) error) error {
	snapshot := &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}
	return db.transact(ctx, db.reads, snapshot, work)
}

func (db *DB) transact(ctx context.Context, on *sql.DB, options *sql.TxOptions, work func(*Tx) error) error {
	tx, err := on.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := work(&Tx{SQL: tx, db: db}); err != nil {
		return err
	}
	return tx.Commit()
}

// Lock makes transactions that lock the same name run one after another, in
// any process, until this one ends. SQLite's write lock already does.
func (tx *Tx) Lock(ctx context.Context, name string) error {
	if tx.db.pool == nil {
		return nil
	}
	_, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtextextended(concat(current_schema(), '/', $1::text), 0))`, name)
	return err
}

// Exec runs a write and returns the number of rows that it changed.
func (tx *Tx) Exec(ctx context.Context, query string, args ...any) (int64, error) {
	return rowsChanged(tx.SQL.ExecContext(ctx, query, portable(args)...))
}

// Query runs a statement that returns rows. Close them before the next one.
func (tx *Tx) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return tx.SQL.QueryContext(ctx, query, portable(args)...)
}

// QueryRow runs a statement that returns one row.
func (tx *Tx) QueryRow(ctx context.Context, query string, args ...any) *sql.Row {
	return tx.SQL.QueryRowContext(ctx, query, portable(args)...)
}
