package queue

import (
	"cmp"
	"context"
	"os"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"example.com/lifecycle/lentes/internal/store"
)

// drainLocally takes a file lock beside the store, so that a second process waits
// instead of paying for the same jobs. The system frees it when a process dies.
func drainLocally(ctx context.Context, db *store.DB, batch Batch, workers int) error {
	file, err := store.One(ctx, db, store.Column[string], `SELECT file FROM pragma_database_list WHERE name = 'main'`)
	if err != nil {
		return err
	}
	lock := flock.New(file + "-" + batch.Name + ".lock")
	if _, err := lock.TryLockContext(ctx, retryPause); err != nil {
		return err
	}
	defer os.Remove(lock.Path())
	defer lock.Close()

	pending, err := batch.Pending(ctx)
	if err != nil {
		return err
	}
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(max(1, workers))
	for _, id := range pending {
		var over bool
		if over, err = batch.Over(working); over || err != nil {
			break
		}
		group.Go(func() error { return batch.do(working, id) })
	}
	return cmp.Or(group.Wait(), ctx.Err(), err)
}
