package studio

import (
	"cmp"

	"example.com/lifecycle/lentes/internal/runs"
)

type comparePage struct {
	runs.Comparison
	Choices []runs.Run
}

// comparePage starts from the newest run, against its parent or the run before it.
func (s *Studio) comparePage(v *visit) (err error) {
	var page comparePage
	if page.Choices, err = s.finishedRuns(v); err != nil {
		return err
	}
	a, b := v.FormValue("a"), v.FormValue("b")
	if a == "" || b == "" {
		if len(page.Choices) < 2 {
			return v.show("compare", page)
		}
		a, b = cmp.Or(page.Choices[0].Parent, page.Choices[1].ID), page.Choices[0].ID
	}
	for _, id := range []string{a, b} {
		run, err := s.finishedRun(v, id)
		if err != nil {
			return err
		}
		page.Choices = including(page.Choices, run)
	}
	page.Comparison, err = s.Stage.Compare(v.Context(), a, b)
	// The page itself says when two runs have nothing in common.
	if disjoint := page.Shared == 0 && page.OnlyA > 0 && page.OnlyB > 0; err != nil && !disjoint {
		return err
	}
	return v.show("compare", page)
}
