package queue

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"example.com/lifecycle/lentes/internal/store"
)

const (
	// River's default of 100 ms between fetches would idle a worker for about as
	// long as a model takes to answer.
	fetchCooldown = 2 * time.Millisecond
	pollInterval  = 250 * time.Millisecond

	// River discards a dead process's job only after jobTimeout. So a process renews
	// a lease on its jobs every heartbeat, and work whose lease ran out is queued anew.
	jobTimeout = 24 * time.Hour
	heartbeat  = time.Second
	lease      = 5 * time.Second
)

type job struct {
	ID string `json:"id"`
}

func (job) Kind() string { return "lentes" }

// riverDrain is one process's share of a batch, which has a River queue of its own.
type riverDrain struct {
	river.WorkerDefaults[job]
	db     *store.DB
	batch  Batch
	client *river.Client[pgx.Tx]
	fail   context.CancelCauseFunc
	idle   chan struct{} // signalled when the last job in hand ends

	mu     sync.Mutex
	inHand map[int64]bool
}

func drainRiver(ctx context.Context, db *store.DB, batch Batch, workers int) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	d := &riverDrain{db: db, batch: batch, fail: fail, idle: make(chan struct{}, 1), inHand: map[int64]bool{}}
	_, err := Patiently(ctx, db, func() (struct{}, error) { return struct{}{}, d.start(ctx, workers) })
	if err != nil {
		return err
	}
	var keeping sync.WaitGroup
	keeping.Go(func() { d.keepLeases(ctx) })
	if err = d.wait(ctx); ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	fail(nil)
	keeping.Wait()
	if workers > 0 {
		select { // River waits for a database that is down; the leases cover what it leaves
		case <-d.client.Stopped():
		case <-time.After(lease):
		}
	}
	return err
}

func (d *riverDrain) start(ctx context.Context, workers int) error {
	driver, quiet := riverpgxv5.New(d.db.Pool()), slog.New(slog.DiscardHandler)
	var schema string
	err := d.db.Tx(ctx, func(tx *store.Tx) error {
		if err := tx.Lock(ctx, "river"); err != nil {
			return err
		}
		if err := tx.QueryRow(ctx, `SELECT current_schema()`).Scan(&schema); err != nil {
			return err
		}
		migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Schema: schema, Logger: quiet})
		if err == nil {
			_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
		}
		return err
	})
	if err != nil {
		return err
	}
	config := &river.Config{
		Schema: schema, Logger: quiet, Workers: river.NewWorkers(), JobTimeout: jobTimeout, MaxAttempts: 1,
		FetchCooldown: fetchCooldown, FetchPollInterval: pollInterval,
		PollOnly: true, // the jobs are there before the client starts, and it works behind a pooler
	}
	river.AddWorker(config.Workers, d)
	if workers > 0 {
		config.Queues = map[string]river.QueueConfig{d.batch.Name: {MaxWorkers: workers}}
	}
	if d.client, err = river.NewClient(driver, config); err != nil {
		return err
	}
	if err := d.enqueue(ctx); err != nil || workers == 0 {
		return err
	}
	return d.client.Start(ctx)
}

// enqueue adds a River job for each pending job that has none waiting or on lease.
func (d *riverDrain) enqueue(ctx context.Context) error {
	return d.db.Tx(ctx, func(tx *store.Tx) error {
		if err := tx.Lock(ctx, "river"); err != nil {
			return err
		}
		pending, err := d.batch.Pending(ctx)
		if err != nil {
			return err
		}
		missing, err := store.All(ctx, tx, store.Column[string], `
			SELECT id FROM unnest($2::text[]) WITH ORDINALITY AS pending (id, place)
			WHERE id NOT IN (SELECT args->>'id' FROM river_job j WHERE queue = $1 AND (state = 'available' OR state = 'running'
				AND greatest(attempted_at, (SELECT max(renewed) FROM queue_leases WHERE job = j.id)) > now() - make_interval(secs => $3)))
			ORDER BY place`, d.batch.Name, pending, lease.Seconds())
		if err != nil || len(missing) == 0 {
			return err
		}
		jobs := make([]river.InsertManyParams, len(missing))
		for i, id := range missing {
			jobs[i] = river.InsertManyParams{Args: job{id}, InsertOpts: &river.InsertOpts{Queue: d.batch.Name}}
		}
		_, err = d.client.InsertManyFast(ctx, jobs)
		return err
	})
}

// Work implements river.Worker.
func (d *riverDrain) Work(ctx context.Context, j *river.Job[job]) error {
	d.mu.Lock()
	d.inHand[j.ID] = true
	d.mu.Unlock()
	defer d.release(j.ID)

	if err := d.batch.do(ctx, j.Args.ID); err != nil {
		d.fail(err)
		return river.JobSnooze(0) // straight back to the queue, for a process that can do it
	}
	return nil
}

func (d *riverDrain) release(id int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if delete(d.inHand, id); len(d.inHand) == 0 {
		select {
		case d.idle <- struct{}{}:
		default:
		}
	}
}

func (d *riverDrain) held() []int64 {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Keys(d.inHand))
}

func (d *riverDrain) wait(ctx context.Context) error {
	for {
		over, err := Patiently(ctx, d.db, func() (bool, error) { return d.batch.Over(ctx) })
		if over || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-d.idle:
		case <-time.After(pollInterval):
		}
	}
}

// keepLeases runs until ctx ends. It ignores errors: each beat tries afresh, and
// wait reports a database that stays down.
func (d *riverDrain) keepLeases(ctx context.Context) {
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	var lastOutage time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		held := d.held()
		_, err := d.db.Exec(ctx, `WITH expired AS (DELETE FROM queue_leases WHERE renewed < now() - make_interval(secs => $2))
			INSERT INTO queue_leases SELECT unnest($1::bigint[]), now()`, held, lease.Seconds())
		if err != nil {
			lastOutage = time.Now()
		}
		// Just after an outage, live processes have not been able to renew either.
		if len(held) == 0 && time.Since(lastOutage) > lease {
			_ = d.enqueue(ctx)
		}
	}
}
