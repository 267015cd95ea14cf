package record

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"example.com/lifecycle/lentes/internal/fixture"
	"example.com/lifecycle/pkg/llm"
)

// queue hands out jobs until they run out or there is a reason to stop.
type queue struct {
	patience int // how many jobs in a row may find the endpoint down

	mu      sync.Mutex
	jobs    []Job
	outages int
	outcome Outcome
}

func (q *queue) next(ctx context.Context) (job Job, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.jobs) == 0 || q.outcome.Stopped != nil || ctx.Err() != nil {
		return Job{}, false
	}
	job, q.jobs = q.jobs[0], q.jobs[1:]
	return job, true
}

func (q *queue) finish(job Job, stored []*fixture.Entry, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, entry := range stored {
		if entry.Check == "" {
			q.outcome.Answers++
		} else if !entry.Unreadable {
			q.outcome.Verdicts++
		}
	}
	if q.outages++; !errors.Is(err, llm.ErrUnavailable) {
		q.outages = 0
	}
	switch {
	case job.Set.Retired && errors.Is(err, llm.ErrNotFound): // the other versions can still be recorded
		left := len(q.jobs)
		q.jobs = slices.DeleteFunc(q.jobs, func(j Job) bool { return j.Set == job.Set })
		q.outcome.Unfinished += 1 + left - len(q.jobs)
		if !slices.ContainsFunc(q.outcome.Retired, func(f Failure) bool { return f.Job.Set == job.Set }) {
			q.outcome.Retired = append(q.outcome.Retired, Failure{job, err})
		}
	case isFatal(err) || q.outages >= q.patience:
		q.outcome.Stopped = cmp.Or(q.outcome.Stopped, error(Failure{job, err}))
		q.outcome.Unfinished++
	case err != nil:
		q.outcome.Failures = append(q.outcome.Failures, Failure{job, err})
	}
}
