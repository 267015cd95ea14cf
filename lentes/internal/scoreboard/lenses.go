package scoreboard

import (
	"context"
	"time"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/fixture"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/pkg/i18n"
)

// Options say what to score and how strictly. The zero value is the default scoreboard.
type Options struct {
	fixture.Selection
	Repeats     int // the fewest answers that each case must have
	FailOnJudge bool
	Lang        i18n.Lang
	Now         time.Time // for the age of fixtures; zero gives no such note
}

// Score scores lenses. Fixtures that are lacking are part of the score, not an error.
func Score(ctx context.Context, lenses []*lens.Lens, options Options) (*Board, error) {
	sets, err := options.Open(lenses)
	if err != nil {
		return nil, err
	}
	board := &Board{Status: check.Pass, Lang: options.Lang}
	var current *Lens
	for i, set := range sets {
		if i == 0 || set.Lens != sets[i-1].Lens {
			current = newLens(set.Lens)
			board.Lenses = append(board.Lenses, current)
		}
		if _, err := current.add(ctx, set, options); err != nil {
			return nil, err
		}
		board.Status = worse(board.Status, current.Status)
	}
	return board, nil
}

func newLens(l *lens.Lens) *Lens {
	scored := &Lens{ID: l.ID, Status: check.Pass, Task: l.Task, Provenance: l.Provenance}
	if !l.Builtin {
		scored.Path = l.Path
	}
	return scored
}

func (l *Lens) add(ctx context.Context, set *fixture.Set, options Options) (*Version, error) {
	v, err := scoreSet(ctx, set, options)
	if err != nil {
		return nil, err
	}
	v.applyLocks(set, options)
	l.Versions, l.Status = append(l.Versions, v), worse(l.Status, v.Status)
	if v.Lacking != (Lacking{}) {
		l.Remedy = remedy(set.Lens, options)
	}
	for _, note := range notes(set, v, options) {
		l.Notes = including(l.Notes, note.In(options.Lang))
	}
	return v, nil
}
