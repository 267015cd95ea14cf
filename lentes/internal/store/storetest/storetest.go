// Package storetest runs a test on each kind of store.
package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/testenv"
)

// Each runs test twice, as subtests "sqlite" and "postgres", on an empty store.
func Each(t *testing.T, test func(t *testing.T, db *store.DB)) {
	t.Helper()
	EachLocation(t, func(t *testing.T, location string) { test(t, Open(t, location)) })
}

// EachLocation is Each for a test that opens the store itself, or hands it to
// another process.
func EachLocation(t *testing.T, test func(t *testing.T, location string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// Open opens a store that is closed when the test ends.
func Open(t testing.TB, location string) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return db
}

// SQLite returns the path of a store that does not exist yet.
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "lentes.db") }

// Postgres returns the URL of an empty schema on the server that
// LENTES_TEST_POSTGRES names, and skips the test when there is none.
func Postgres(t testing.TB) string {
	t.Helper()
	location, drop, err := Schema(t.Context(), testenv.Setting(t, "LENTES_TEST_POSTGRES"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := drop(); err != nil {
			t.Error(err)
		}
	})
	return location
}

// Schema makes a throwaway schema on a Postgres server, and returns its URL
// and the function that drops it.
func Schema(ctx context.Context, server string) (location string, drop func() error, err error) {
	address, err := url.Parse(server)
	if err != nil {
		return "", nil, err
	}
	schema := "test_" + strings.ToLower(rand.Text()[:12])
	query := address.Query()
	query.Set("search_path", schema+",extensions,public")
	address.RawQuery = query.Encode()
	// The extension must outlive each schema, and tests race to create it.
	err = execute(ctx, server, `SELECT pg_advisory_xact_lock(1);
		CREATE SCHEMA IF NOT EXISTS extensions;
		CREATE EXTENSION IF NOT EXISTS vector SCHEMA extensions;
		CREATE SCHEMA `+schema)
	drop = func() error { return execute(context.WithoutCancel(ctx), server, "DROP SCHEMA "+schema+" CASCADE") }
	return address.String(), drop, err
}

func execute(ctx context.Context, server, script string) error {
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }() // the script's error is the one to report
	_, err = conn.Exec(ctx, script)
	return err
}
