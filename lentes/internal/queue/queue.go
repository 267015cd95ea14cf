// Package queue works through a batch of jobs whose state lives in the store.
//
// The store's own rows say what is left to do, so a job must be safe to run
// twice and a killed process loses only what it had in hand. On SQLite one
// process at a time shares the jobs among goroutines; on Postgres, River shares them
// among every process that drains the same batch.
package queue

import (
	"context"
	"fmt"
	"time"

	"example.com/lifecycle/lentes/internal/store"
)

// Batch is a set of jobs, each known by an id.
type Batch struct {
	// Name is unique in the store: lower-case letters and digits.
	Name string
	// Pending lists the jobs that are not done, in the order to do them.
	Pending func(context.Context) ([]string, error)
	// Over reports that no job is left, or that the batch was called off.
	Over func(context.Context) (bool, error)
	// Do does a job, or nothing if it is done. An error stops this process's
	// share of the work, and leaves the job for later.
	Do func(ctx context.Context, id string) error
}

// Drain does the batch's jobs, so many at a time, and returns when it is over.
// On Postgres workers may be 0, to leave all the work to other processes.
func Drain(ctx context.Context, db *store.DB, batch Batch, workers int) error {
	if db.Pool() != nil {
		return drainRiver(ctx, db, batch, workers)
	}
	return drainLocally(ctx, db, batch, workers)
}

func (b Batch) do(ctx context.Context, id string) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error in %s: %v; please report it", id, fault)
		}
	}()
	return b.Do(ctx, id)
}

const (
	// longestOutage is how long a paid result waits in memory for Postgres to return.
	longestOutage = 2 * time.Minute
	// triesWhileUp outlasts the pooled connections that a restart left dead.
	triesWhileUp = 5
	retryPause   = 50 * time.Millisecond
)

// Patiently runs a step that is safe to repeat, riding out a restart of Postgres.
func Patiently[T any](ctx context.Context, db *store.DB, step func() (T, error)) (T, error) {
	deadline := time.Now().Add(longestOutage)
	for tries := 1; ; {
		result, err := step()
		if err == nil || db.Pool() == nil || tries == triesWhileUp || time.Now().After(deadline) {
			return result, err
		}
		pause := retryPause
		if db.Pool().Ping(ctx) == nil {
			tries++
		} else {
			pause *= 5
		}
		select {
		case <-ctx.Done():
			return result, ctx.Err()
		case <-time.After(pause):
		}
	}
}
