package rehearsal

import (
	"context"
	"errors"
	"time"

	"example.com/lifecycle/lentes/internal/queue"
	"example.com/lifecycle/lentes/internal/quota"
	"example.com/lifecycle/lentes/internal/runs"
)

// Execute works on a run until nothing is pending, with so many conversations at
// a time. A conversation that breaks is stored as an error and is not an error
// here. When ctx ends the run is paused, so that workers stop spending too.
//
// A rerun that needs a baseline for its proof is followed by one.
func (s Stage) Execute(ctx context.Context, id string, workers int) error {
	run, err := s.Run(ctx, id)
	if err != nil {
		return err
	}
	if err := s.drainOrPause(ctx, run, workers); err != nil {
		return err
	}
	baseline, needed, err := s.baselineFor(ctx, run)
	if !needed {
		return err
	}
	return s.drainOrPause(ctx, baseline, workers)
}

func (s Stage) drainOrPause(ctx context.Context, run runs.Run, workers int) error {
	err := s.drain(ctx, run, workers, false)
	if ctx.Err() != nil {
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		return errors.Join(ctx.Err(), s.Pause(grace, run.ID))
	}
	return err
}

const idlePoll = 250 * time.Millisecond

// Work joins each waiting run in turn, oldest first, until ctx ends. It returns an
// error when it cannot work, as with a refused key, and leaves the conversations to the workers that can.
func (s Stage) Work(ctx context.Context, workers int) error {
	if s.DB.Pool() == nil {
		return errors.New("a worker needs a Postgres store; on SQLite, 'lentes rehearse --workers N' does the work itself")
	}
	for {
		waiting, err := queue.Patiently(ctx, s.DB, func() ([]runs.Run, error) { return s.Waiting(ctx) })
		if len(waiting) > 0 {
			err = s.join(ctx, waiting[0], workers)
		}
		if err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(idlePoll):
		}
	}
}

// join works on another process's run, within this one's caps and the run's own.
func (s Stage) join(ctx context.Context, run runs.Run, workers int) error {
	if run.DailyCap != nil {
		meter := quota.Meter{DB: s.DB, Limits: *run.DailyCap, Now: time.Now}
		s.Budget = meter.Budget(s.Budget)
	}
	return s.drain(ctx, run, workers, true)
}

func (s Stage) drain(ctx context.Context, run runs.Run, workers int, guest bool) error {
	if run.Finished() {
		return nil
	}
	if s.Watch != nil {
		defer s.Watch(run)()
	}
	show, err := queue.Patiently(ctx, s.DB, func() (*performance, error) { return s.prepare(ctx, run, workers, guest) })
	if err != nil {
		return err
	}
	// A few more jobs than seats, so that no seat waits for the queue or the store.
	jobs := workers + workers/4
	err = queue.Drain(ctx, s.DB, queue.Batch{
		Name:    run.ID,
		Pending: func(ctx context.Context) ([]string, error) { return s.Pending(ctx, run.ID) },
		Over:    func(ctx context.Context) (bool, error) { return s.Over(ctx, run) },
		Do:      show.do,
	}, jobs)
	if err == nil {
		_, err = queue.Patiently(ctx, s.DB, func() (runs.Run, error) { return s.Settle(ctx, run.ID) })
	}
	return err
}
