package store

import (
	"context"
	"errors"
)

// Scrub removes what deleted rows leave behind in a SQLite file and its log,
// by writing the file anew. Postgres reclaims them on its own schedule.
func (db *DB) Scrub(ctx context.Context) error {
	if db.pool != nil {
		return nil
	}
	if _, err := db.writes.ExecContext(ctx, `VACUUM`); err != nil {
		return err
	}
	var busy bool
	var pages int
	err := db.writes.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &pages, &pages)
	if err == nil && busy {
		return errors.New("the rows are deleted, but another process kept the store's log from being emptied; run this again")
	}
	return err
}
