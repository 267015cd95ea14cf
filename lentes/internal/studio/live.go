package studio

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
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
