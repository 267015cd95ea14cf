// Package store opens the one database that lentes keeps, a SQLite file or a
// Postgres server, and lets other packages write their SQL once for both.
//
// Queries use $1, $2 placeholders and the SQL that both engines share,
// including ON CONFLICT and RETURNING. Each package keeps its own queries; the
// tables are in migrations/.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"
)

// DefaultLocation is the store used when none is named.
const DefaultLocation = ".lentes/lentes.db"

// ErrNotFound is what One and Row.Scan return when a query finds no row.
var ErrNotFound = sql.ErrNoRows

// DB is an open, migrated store. It is safe for concurrent use, and several
// processes may open the same location.
type DB struct {
	// SQLite takes one writer at a time, so its writes queue for a single
	// connection while reads run beside them. On Postgres both are one pool.
	reads, writes *sql.DB
	pool          *pgxpool.Pool
}

// Open opens a postgres:// URL or a SQLite path, creating the file and its
// folder if need be, and applies the migrations that the store lacks.
func Open(ctx context.Context, location string) (*DB, error) {
	open := openSQLite
	switch scheme, _, isURL := strings.Cut(location, "://"); {
	case scheme == "postgres" || scheme == "postgresql":
		open = openPostgres
	case isURL:
		return nil, fmt.Errorf("a store is a file path or a postgres:// URL, not a %s:// URL", scheme)
	case strings.Contains(location, "host=") || strings.Contains(location, "dbname="):
		return nil, errors.New("write a Postgres store as a URL: postgres://user:password@host/database")
	case location == "":
		location = DefaultLocation
	}
	db, err := open(ctx, location)
	if err == nil {
		if err = db.migrate(ctx, migrations); err != nil {
			err = errors.Join(err, db.Close())
		}
	}
	if err != nil {
		return nil, fmt.Errorf("open the store %s: %w", Describe(location), err)
	}
	return db, nil
}

// Close releases the store's connections.
func (db *DB) Close() error {
	err := errors.Join(db.reads.Close(), db.writes.Close())
	if db.pool != nil {
		db.pool.Close()
	}
	return err
}

// Pool returns the Postgres connection pool, or nil on SQLite.
func (db *DB) Pool() *pgxpool.Pool { return db.pool }

// Dialect picks a fragment for the rare query that the engines spell apart.
func (db *DB) Dialect(sqlite, postgres string) string {
	if db.pool != nil {
		return postgres
	}
	return sqlite
}

// Exec runs one write in a transaction of its own and returns the number of
// rows that it changed.
func (db *DB) Exec(ctx context.Context, query string, args ...any) (int64, error) {
	return rowsChanged(db.writes.ExecContext(ctx, query, portable(args)...))
}

// Query runs a read. A write with RETURNING belongs in Tx.
func (db *DB) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return db.reads.QueryContext(ctx, query, portable(args)...)
}

// QueryRow runs a read that returns one row.
func (db *DB) QueryRow(ctx context.Context, query string, args ...any) *sql.Row {
	return db.reads.QueryRowContext(ctx, query, portable(args)...)
}

func rowsChanged(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
