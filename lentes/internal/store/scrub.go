package store

import (
	"context"
	"errors"
)

// Scrub empties SQLite's log, which still holds rows after they are deleted.
// Postgres reclaims them on its own schedule.
func (db *DB) Scrub(ctx context.Context) error {
	if db.pool != nil {
		return nil
	}
	var busy bool
	var pages int
	err := db.writes.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &pages, &pages)
	if err == nil && busy {
		return errors.New("the rows are deleted, but another process kept the store's log from being emptied; run this again")
	}
	return err
}
