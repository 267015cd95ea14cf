package main

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"

	"example.com/lifecycle/lentes/internal/store/storetest"
	"example.com/lifecycle/pkg/benchkit"
)

// onEachStore runs a benchmark on an empty SQLite store, then on an empty Postgres one.
func onEachStore(b *benchkit.B, run func(name, location string)) {
	for _, name := range []string{"SQLite", "Postgres"} {
		withStoreLike(b, name, func(location string) { run(name, location) })
	}
}

// withStoreLike lends an empty store of the named kind.
func withStoreLike(b *benchkit.B, name string, run func(location string)) {
	if name == "SQLite" {
		run(filepath.Join(b.Dir, rand.Text()+".db"))
		return
	}
	server := os.Getenv("LENTES_TEST_POSTGRES")
	if server == "" {
		b.Check(errors.New("LENTES_TEST_POSTGRES is not set; run scripts/bench"))
	}
	location, drop, err := storetest.Schema(context.Background(), server)
	b.Check(err)
	defer func() { b.Check(drop()) }()
	run(location)
}
