package studio

import (
	"cmp"

	"example.com/lifecycle/lentes/internal/runs"
)

type comparePage struct {
	runs.Comparison
	Choices []runs.Run
}

func (s *Studio) comparePage(v *visit) (err error) {
	var page comparePage
	if page.Choices, err = s.finishedRuns(v); err != nil {
		return err
	}
	a, b := v.FormValue("a"), v.FormValue("b")
	if b == "" && len(page.Choices) > 0 {
		b = page.Choices[0].ID
	}
	if b == "" {
		return v.show("compare", page)
	}
	after, err := s.finishedRun(v, b)
	if err != nil {
		return err
	}
	if a = cmp.Or(a, after.Parent, counterpart(after, page.Choices)); a == "" {
		return v.show("compare", page)
	}
	before, err := s.finishedRun(v, a)
	if err != nil {
		return err
	}
	page.Choices = including(including(page.Choices, before), after)
	page.Comparison, err = s.Stage.Compare(v.Context(), a, b)
	// The page itself says when two runs have nothing in common.
	if disjoint := page.Shared == 0 && page.OnlyA > 0 && page.OnlyB > 0; err != nil && !disjoint {
		return err
	}
	return v.show("compare", page)
}

// counterpart picks the newest other run of the same kind, or else of any kind.
func counterpart(run runs.Run, choices []runs.Run) (id string) {
	for _, other := range choices {
		if other.ID != run.ID && other.Kind == run.Kind {
			return other.ID
		} else if other.ID != run.ID {
			id = cmp.Or(id, other.ID)
		}
	}
	return id
}
