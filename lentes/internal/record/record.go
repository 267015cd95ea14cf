// Package record asks models for the answers and verdicts that fixtures lack.
package record

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/fixture"
	"example.com/lifecycle/lentes/internal/judge"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/pkg/llm"
)

// Job is one answer to a case, with the verdicts on it.
type Job struct {
	Set    *fixture.Set
	Case   *lens.Case
	Repeat int

	answer    *fixture.Entry // set when only verdicts are wanted
	replacing bool           // a good answer is on record already
	checks    []*lens.Check  // the verdicts wanted
}

// Plan lists what is missing or stale, for at least repeats answers a case. With
// all, it lists everything. A retired set is never asked for more than it lacks.
func Plan(sets []*fixture.Set, repeats int, all bool) []Job {
	var jobs []Job
	for _, set := range sets {
		repeats, all := repeats, all
		if set.Retired {
			repeats, all = 1, false
		}
		for i := range set.Lens.Cases {
			c := &set.Lens.Cases[i]
			if !set.Needs(c) {
				continue
			}
			request := set.Version.Request(set.Model, c)
			hash := request.Hash()
			for n := range max(repeats, set.Repeats(c)) {
				job := Job{Set: set, Case: c, Repeat: n + 1}
				if answer, state := set.Answer(c, job.Repeat, hash); state == fixture.Fresh && all {
					job.replacing = true
				} else if state == fixture.Fresh {
					job.answer = answer
				}
				job.checks = job.unjudged(request)
				if job.answer == nil || len(job.checks) > 0 {
					jobs = append(jobs, job)
				}
			}
		}
	}
	return jobs
}

func (j Job) unjudged(request llm.Request) []*lens.Check {
	return slices.DeleteFunc(slices.Clone(j.Case.Checks), func(c *lens.Check) bool {
		if c.Family != lens.Judge || j.answer == nil {
			return c.Family != lens.Judge
		}
		_, state := j.Set.Verdict(c, request, j.answer)
		return state == fixture.Fresh
	})
}

// Calls counts the answers and the verdicts that jobs will ask for.
func Calls(jobs []Job) (answers, verdicts int) {
	for _, job := range jobs {
		if job.answer == nil {
			answers++
		}
		verdicts += len(job.checks)
	}
	return answers, verdicts
}

// Recorder runs jobs.
type Recorder struct {
	// Models and Judges are the endpoints. A set that names no judge gets the
	// model of Judges, or else judges itself.
	Models, Judges *llm.Client
	Concurrency    int
	Progress       func() // called after each job; may be nil
}

// Outcome is what a run did.
type Outcome struct {
	Answers, Verdicts int // stored
	Failures          []Failure
	Retired           []Failure // one for each pinned version whose model is gone
	Unfinished        int       // jobs left when the run stopped, apart from Failures
	Stopped           error     // why, if it stopped early
}

// Failure is a job that was not finished.
type Failure struct {
	Job Job
	Err error
}

func (f Failure) Error() string {
	return fmt.Sprintf("%s %s@%s, case %s: %v", f.Job.Set.Lens.ID, f.Job.Set.Version.ID, f.Job.Set.Model, f.Job.Case.ID, f.Err)
}

func (f Failure) Unwrap() error { return f.Err }

var errStorage = errors.New("cannot store the answer")

// Run stores each reply as it arrives. One bad case does not stop the rest; a bad
// key, a spent budget or an endpoint that is down does. Calls in flight then
// finish, since they are paid for.
func (r Recorder) Run(ctx context.Context, jobs []Job) Outcome {
	q := queue{jobs: jobs, patience: max(5, r.Concurrency)}
	var workers sync.WaitGroup
	for range min(r.Concurrency, len(jobs)) {
		workers.Go(func() {
			for job, ok := q.next(ctx); ok; job, ok = q.next(ctx) {
				stored, err := r.do(ctx, job)
				q.finish(job, stored, err)
				if r.Progress != nil {
					r.Progress()
				}
			}
		})
	}
	workers.Wait()
	q.outcome.Unfinished += len(q.jobs)
	q.outcome.Stopped = cmp.Or(q.outcome.Stopped, ctx.Err())
	return q.outcome
}

// do returns the entries that it stored, even beside an error.
func (r Recorder) do(ctx context.Context, job Job) (stored []*fixture.Entry, err error) {
	var held []*fixture.Entry
	store := func() error {
		if err := job.Set.Put(held...); err != nil {
			return fmt.Errorf("%w: %w", errStorage, err)
		}
		stored, held = append(stored, held...), nil
		return nil
	}
	// A good answer gives way only to one whose verdicts are all in.
	keep := func(entry *fixture.Entry) error {
		if held = append(held, entry); job.replacing {
			return nil
		}
		return store()
	}

	request, answer := job.Set.Version.Request(job.Set.Model, job.Case), job.answer
	if answer == nil {
		if answer, err = ask(ctx, r.Models, request, fixture.Key{Case: job.Case.ID, Repeat: job.Repeat}); err == nil {
			err = keep(answer)
		}
		if err != nil {
			return stored, err
		}
	}
	for _, c := range job.checks {
		// An edit may leave the answer as it was, and its verdict with it.
		if _, state := job.Set.Verdict(c, request, answer); state == fixture.Fresh && !job.replacing {
			continue
		}
		verdict, fault := r.judge(ctx, job, c, request, answer)
		if verdict != nil {
			fault = cmp.Or(keep(verdict), fault)
		}
		if err = errors.Join(err, fault); isFatal(err) {
			break
		}
	}
	if err == nil && job.replacing {
		err = store()
	}
	return stored, err
}

// judge returns an unreadable reply beside its error, so that it is kept for a person to see.
func (r Recorder) judge(ctx context.Context, job Job, c *lens.Check, asked llm.Request, answer *fixture.Entry) (*fixture.Entry, error) {
	key := answer.Key
	key.Check, key.Judge = c.Name, cmp.Or(job.Set.Judge, r.Judges.Model(), job.Set.Model)
	verdict, err := ask(ctx, r.Judges, judge.Request(key.Judge, c.Criterion, asked.Messages, answer.Text), key)
	if err != nil {
		return nil, fmt.Errorf("judge %s: %w", c.Name, err)
	}
	if _, err := judge.Read(verdict.Text); err != nil {
		verdict.Unreadable = true
		return verdict, fmt.Errorf("judge %s: %w, in %q", c.Name, err, check.Excerpt(verdict.Text))
	}
	return verdict, nil
}

func ask(ctx context.Context, client *llm.Client, request llm.Request, key fixture.Key) (*fixture.Entry, error) {
	reply, err := client.Chat(ctx, request)
	if err != nil {
		return nil, err
	}
	if len(reply.ToolCalls) > 0 {
		return nil, &llm.Error{Kind: llm.ErrEmpty, Detail: "the model called a tool that it was not given"}
	}
	params, err := json.Marshal(request.Params)
	entry := &fixture.Entry{
		Key: key, Text: reply.Content, Request: request.Hash(), Date: time.Now(), Params: string(params),
		Without: strings.Join(reply.Without, ", "), Latency: max(reply.Latency.Round(time.Millisecond), time.Millisecond), Usage: reply.Usage,
	}
	if reply.Model != request.Model {
		entry.Served = reply.Model
	}
	return entry, err
}

func isFatal(err error) bool { return llm.Fatal(err) || errors.Is(err, errStorage) }
