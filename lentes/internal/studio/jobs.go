package studio

import (
	"context"
	"errors"
	"sync"

	"example.com/lifecycle/lentes/internal/runs"
)

// jobs are the runs that this studio is working on.
type jobs struct {
	all sync.WaitGroup

	mu      sync.Mutex
	running map[string]*job
	halted  map[string]error // why a run stopped before its end
}

type job struct {
	cancel context.CancelFunc
	ended  chan struct{}
}

// stop ends the work on a run, if there is any, and waits for it.
func (j *jobs) stop(run string) {
	j.mu.Lock()
	current := j.running[run]
	j.mu.Unlock()
	if current != nil {
		current.cancel()
		<-current.ended
	}
}

// start does a run's work in the background, unless it is being done already.
func (j *jobs) start(ctx context.Context, run string, work func(context.Context) error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.running[run] != nil {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	current := &job{cancel, make(chan struct{})}
	j.running[run] = current
	delete(j.halted, run)
	j.all.Go(func() {
		defer close(current.ended)
		defer cancel()
		err := work(ctx)
		j.mu.Lock()
		defer j.mu.Unlock()
		delete(j.running, run)
		if err != nil && ctx.Err() == nil {
			j.halted[run] = err
		}
	})
}

func (j *jobs) state(run string) (running bool, halt error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.running[run] != nil, j.halted[run]
}

// launch works on a stored run and sends the visitor to watch it.
func (s *Studio) launch(v *visit, run runs.Run) error {
	s.jobs.start(s.life, run.ID, func(ctx context.Context) error {
		err := s.Stage.Execute(ctx, run.ID, s.Workers)
		if err != nil && ctx.Err() == nil {
			s.Log.Printf("%s stopped: %v", run.ID, err)
			// Paused, so that its page says why and offers to resume it.
			return errors.Join(err, s.Stage.Pause(ctx, run.ID))
		}
		return err
	})
	return v.goTo("/runs/" + run.ID)
}

func (s *Studio) resumeRun(v *visit) error {
	run, err := s.Stage.Run(v.Context(), v.PathValue("run"))
	if err != nil {
		return err
	}
	s.jobs.stop(run.ID)
	if run, err = s.Stage.Resume(v.Context(), run.ID); err != nil {
		return err
	}
	return s.launch(v, run)
}

func (s *Studio) pauseRun(v *visit) error {
	run, err := s.Stage.Run(v.Context(), v.PathValue("run"))
	if err != nil {
		return err
	}
	s.jobs.stop(run.ID)
	if err := s.Stage.Pause(v.Context(), run.ID); err != nil {
		return err
	}
	return v.goTo("/runs/" + run.ID)
}
