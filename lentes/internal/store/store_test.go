package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/lentes/internal/store/storetest"
)

func mustExec(t *testing.T, db *store.DB, query string, args ...any) {
	t.Helper()
	if _, err := db.Exec(t.Context(), query, args...); err != nil {
		t.Fatal(err)
	}
}

func TestValuesComeBackAlikeFromBothEngines(t *testing.T) {
	type note struct {
		Text      string
		At, Never time.Time
		Done      bool
		Tags      []string
	}
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		mustExec(t, db, `CREATE TABLE notes (body TEXT, at BIGINT, never BIGINT, done BOOLEAN, tags TEXT)`)
		at := time.Date(2026, 3, 1, 12, 0, 0, 5000, time.UTC)
		mustExec(t, db, `INSERT INTO notes VALUES ($2, $1, $3, $4, $5)`, at, "a\x00b\xff", time.Time{}, true, store.JSON([]string{"x\x00"}))
		got, err := store.One(t.Context(), db, func(n *note) []any {
			return []any{&n.Text, store.Time(&n.At), store.Time(&n.Never), &n.Done, store.JSON(&n.Tags)}
		}, `SELECT * FROM notes WHERE done`)
		if diff := cmp.Diff(note{Text: "a\uFFFDb\uFFFD", At: at, Done: true, Tags: []string{"x\x00"}}, got); err != nil || diff != "" {
			t.Error(err, diff)
		}
	})
}

func TestFailedTransactionWritesNothing(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		mustExec(t, db, `CREATE TABLE numbers (n BIGINT)`)
		refusal := errors.New("no")
		err := db.Tx(t.Context(), func(tx *store.Tx) error {
			return errors.Join(tx.Insert(t.Context(), "numbers (n)", [][]any{{1}, {2}}), refusal)
		})
		_, missing := store.One(t.Context(), db, store.Column[int], `SELECT n FROM numbers`)
		if !errors.Is(err, refusal) || !errors.Is(missing, store.ErrNotFound) {
			t.Errorf("transaction: %v; read: %v", err, missing)
		}
	})
}

// Separate handles stand for processes: they race to migrate a new store, then
// to read and rewrite one row.
func TestConcurrentHandlesLoseNoUpdate(t *testing.T) {
	const handles, writers = 4, 16
	storetest.EachLocation(t, func(t *testing.T, location string) {
		ctx := t.Context()
		increment := func(tx *store.Tx) error {
			if err := tx.Lock(ctx, "count"); err != nil {
				return err
			}
			n, err := store.One(ctx, tx, store.Column[int], `SELECT COALESCE(MAX(value), 0) FROM knowledge_state WHERE name = 'count'`)
			if err != nil {
				return err
			}
			_, err = tx.Exec(ctx, `INSERT INTO knowledge_state VALUES ('count', $1) ON CONFLICT (name) DO UPDATE SET value = excluded.value`, n+1)
			return err
		}
		var group sync.WaitGroup
		for range handles {
			group.Go(func() {
				db, err := store.Open(ctx, location+strings.Repeat("&pool_max_conns=3", strings.Count(location, "://")))
				if err != nil {
					t.Error(err)
					return
				}
				t.Cleanup(func() { _ = db.Close() })
				for range writers {
					group.Go(func() {
						if err := db.Tx(ctx, increment); err != nil {
							t.Error(err)
						}
					})
				}
			})
		}
		group.Wait()
		got, err := store.One(ctx, storetest.Open(t, location), store.Column[int], `SELECT value FROM knowledge_state WHERE name = 'count'`)
		if err != nil || got != handles*writers {
			t.Errorf("count = %d, %v", got, err)
		}
	})
}

func TestStoreOfANewerReleaseIsRefused(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		mustExec(t, storetest.Open(t, location), `INSERT INTO lentes_migrations VALUES ('999_future.sql', 0)`)
		if _, err := store.Open(t.Context(), location); err == nil || !strings.Contains(err.Error(), "upgrade lentes") {
			t.Errorf("got %v", err)
		}
	})
}

func TestBadLocationsNameTheCauseAndNoPassword(t *testing.T) {
	folder := t.TempDir()
	notes := filepath.Join(folder, "notes.txt")
	if err := os.WriteFile(notes, []byte(strings.Repeat("not a database\n", 20)), 0o600); err != nil {
		t.Fatal(err)
	}
	for location, want := range map[string]string{
		"host=db password=hunter2":       "as a URL",
		folder:                           "it is a folder",
		notes:                            "not a database",
		"mysql://u:hunter2@db/x":         "not a mysql:// URL",
		"postgres://u:hunter2@db:port/x": "open the store",
	} {
		_, err := store.Open(t.Context(), location)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", location, err, want)
		}
	}
}

func TestPathWithURLPunctuationIsAPath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "loja #1 100%", "ação.db")
	storetest.Open(t, path)
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		t.Errorf("the store is not at %s: %v", path, err)
	}
}
