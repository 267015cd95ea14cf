package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const sqliteReaders = 4

func openSQLite(ctx context.Context, path string) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	// secure_delete makes an erased shopper leave the file, not only the tables.
	writes, err := connectSQLite(path, 1, "_txlock=immediate&_pragma=foreign_keys(1)&_pragma=synchronous(NORMAL)&_pragma=secure_delete(1)")
	if err != nil {
		return nil, err
	}
	if err := enableWAL(ctx, writes); err != nil {
		return nil, errors.Join(err, writes.Close())
	}
	reads, err := connectSQLite(path, sqliteReaders, "_pragma=query_only(1)")
	if err != nil {
		return nil, errors.Join(err, writes.Close())
	}
	return &DB{reads: reads, writes: writes}, nil
}

// createPrivate makes a new store readable by its owner alone, since it holds
// shoppers' conversations. An existing file is never opened here: closing it
// would drop the locks that SQLite holds on it in this process.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return errors.New("it is a folder; name a file, such as lentes.db inside it")
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if folder := filepath.Dir(path); filepath.Base(folder) == filepath.Dir(DefaultLocation) {
		// The default store lands in a project's folder, where "git add ." would publish it.
		err = os.WriteFile(filepath.Join(folder, ".gitignore"), []byte(filepath.Base(path)+"*\n.gitignore\n"), 0o600)
	}
	return errors.Join(err, file.Close())
}

func connectSQLite(path string, connections int, options string) (*sql.DB, error) {
	uri := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_pragma=busy_timeout(60000)&" + options,
	}
	db, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

// enableWAL retries by itself because SQLite does not wait out its busy timeout
// when two processes switch a new file's journal at the same moment.
func enableWAL(ctx context.Context, db *sql.DB) error {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		_, err := db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
		failure, ok := errors.AsType[*sqlite.Error](err)
		if !ok || failure.Code()&0xff != sqlite3.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
	}
}
