package studio

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/pkg/i18n"
)

const (
	redrawEvery = 250 * time.Millisecond
	// cellsShown is the part of a run that is drawn: the stretch being worked on.
	cellsShown = 120
	maxStreams = 64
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

// progress is an unfinished run.
type progress struct {
	runs.Run
	Done            int
	Cells, Failures []runs.Conversation
	Here            bool  // this studio is working on it
	Proving         bool  // it has finished, and a baseline for it may follow
	Halt            error // why this studio stopped
}

// Live reports whether there may be more to watch.
func (p progress) Live() bool { return p.Proving || !p.Finished() && (p.Here || !p.Paused) }

func (s *Studio) stateOf(run runs.Run) progress {
	here, halt := s.jobs.state(run.ID)
	return progress{Run: run, Done: run.Conversations - run.Pending, Here: here, Halt: halt, Proving: here && run.Kind == runs.Rerun && run.Finished()}
}

// fill reads the conversations that a progress page draws.
func (s *Studio) fill(ctx context.Context, p *progress) (err error) {
	stretch := min(p.Done, p.Conversations-1) / cellsShown
	if p.Cells, err = s.Stage.Conversations(ctx, p.ID, runs.Page{After: stretch * cellsShown, Limit: cellsShown}); err == nil {
		p.Failures, err = s.Stage.Conversations(ctx, p.ID, runs.Page{Failed: true, Limit: 10})
	}
	return err
}

// runEvents streams a run's progress. It reads the store, so it also follows a
// run that a command or a worker is doing.
func (s *Studio) runEvents(v *visit) error {
	run, err := s.visibleRun(v, v.PathValue("run"))
	if err != nil {
		return err
	}
	defer s.streams.Add(-1)
	if s.streams.Add(1) > maxStreams && !v.Admin {
		return problem{http.StatusTooManyRequests, i18n.M("Há gente demais assistindo.", "Too many people are watching.")}
	}
	v.w.Header().Set("Content-Type", "text/event-stream")
	v.w.Header().Set("X-Accel-Buffering", "no") // or nginx holds the events back
	if err := s.stream(v, run.ID); err != nil && v.Context().Err() == nil {
		s.Log.Printf("events of %s: %v", run.ID, err) // the browser reconnects
	}
	return nil
}

func (s *Studio) stream(v *visit, id string) error {
	for shown := []byte(nil); ; {
		run, err := s.Stage.Run(v.Context(), id)
		if err != nil {
			return err
		}
		now := s.stateOf(run)
		if !now.Live() {
			return sendEvent(v.w, "done", []byte(id))
		}
		if err := s.fill(v.Context(), &now); err != nil {
			return err
		}
		html, err := v.render("running", "progress", now)
		if err == nil && !bytes.Equal(html, shown) {
			shown, err = html, sendEvent(v.w, "message", html)
		}
		if err != nil {
			return err
		}
		select {
		case <-time.After(redrawEvery):
		case <-v.Context().Done():
			return nil
		case <-s.life.Done():
			return nil
		}
	}
}

// sendEvent marks every line as data, so that no text in it can start an event.
func sendEvent(w http.ResponseWriter, name string, data []byte) error {
	event := []byte("event: " + name + "\n")
	for line := range bytes.FieldsFuncSeq(data, func(r rune) bool { return r == '\n' || r == '\r' }) {
		event = fmt.Appendf(event, "data: %s\n", line)
	}
	if _, err := w.Write(append(event, '\n')); err != nil {
		return err
	}
	return http.NewResponseController(w).Flush()
}
