package studio

import (
	"slices"
	"time"

	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/lentes/internal/scoreboard"
)

// lenses reads the files afresh, so a page shows what was last saved. A team's
// own lenses are for the admin, since their cases may quote real customers.
func (s *Studio) lenses(v *visit) ([]*lens.Lens, error) {
	if len(s.Lenses) == 0 {
		return lens.Builtin()
	}
	if !v.Admin {
		return nil, errSignIn
	}
	return lens.Find(s.Lenses...)
}

func (s *Studio) lensesPage(v *visit) error {
	lenses, err := s.lenses(v)
	if err != nil {
		return err
	}
	board, err := scoreboard.Score(v.Context(), lenses, scoreboard.Options{Lang: v.Lang, Now: time.Now()})
	if err != nil {
		return err
	}
	return v.show("lenses", board)
}

type lensPage struct {
	*scoreboard.Lens
	Version *scoreboard.Version
	Cases   []scoreboard.Case
	Next    int
}

// lensPage finds a lens by its place on the board: two folders may use one id.
func (s *Studio) lensPage(v *visit) error {
	lenses, err := s.lenses(v)
	if err != nil {
		return err
	}
	place := v.number("lens")
	if place < 0 || place >= len(lenses) {
		return errNotFound
	}
	board, err := scoreboard.Score(v.Context(), lenses[place:place+1], scoreboard.Options{Lang: v.Lang, Now: time.Now()})
	if err != nil {
		return err
	}
	page := lensPage{Lens: board.Lenses[0]}
	at := slices.IndexFunc(page.Versions, func(version *scoreboard.Version) bool { return version.ID == v.FormValue("version") })
	if at < 0 {
		return errNotFound
	}
	page.Version = page.Versions[at]
	from := min(max(v.number("after"), 0), len(page.Version.Cases))
	if page.Cases = page.Version.Cases[from:]; len(page.Cases) > pageSize {
		page.Cases, page.Next = page.Cases[:pageSize], from+pageSize
	}
	return v.show("lens", page)
}
