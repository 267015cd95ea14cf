package cmdline

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	quietStart  = 500 * time.Millisecond // quick work shows no bar at all
	redrawEvery = 100 * time.Millisecond
)

// Progress shows how far slow work has come. It draws only on a terminal, and
// is safe for concurrent use. A nil *Progress does nothing.
type Progress struct {
	done  atomic.Int64
	label atomic.Pointer[string]
	stop  func()
}

// StartProgress begins a bar of total steps on w, or a spinner when total is not positive.
// Call Stop before printing anything else.
func StartProgress(w io.Writer, label string, total int) *Progress {
	if !IsTerminal(w) {
		return nil
	}
	progress := &Progress{}
	progress.Describe(label)
	quit := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { progress.draw(w, total, quit) })
	progress.stop = sync.OnceFunc(func() {
		close(quit)
		drawing.Wait()
	})
	return progress
}

// Add counts finished steps.
func (p *Progress) Add(steps int) {
	if p != nil {
		p.done.Add(int64(steps))
	}
}

// Set says how many steps have finished in all.
func (p *Progress) Set(steps int) {
	if p != nil {
		p.done.Store(int64(steps))
	}
}

// Describe replaces the label.
func (p *Progress) Describe(label string) {
	if p != nil {
		p.label.Store(&label)
	}
}

// Stop erases the bar. It may be called twice.
func (p *Progress) Stop() {
	if p != nil {
		p.stop()
	}
}

func (p *Progress) draw(w io.Writer, total int, quit <-chan struct{}) {
	options := []progressbar.Option{
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetWidth(24),
		progressbar.OptionSetSpinnerChangeInterval(0), // redraws come from the loop below
	}
	if total > 0 {
		options = append(options, progressbar.OptionShowCount())
	} else {
		total = -1
	}
	bar := progressbar.NewOptions(total, options...)
	// A terminal that cannot be drawn on must not fail the work.
	for wait := quietStart; ; wait = redrawEvery {
		select {
		case <-quit:
			if wait != quietStart {
				_ = bar.Clear()
			}
			return
		case <-time.After(wait):
			bar.Describe(*p.label.Load())
			_ = bar.Set64(p.done.Load())
		}
	}
}
