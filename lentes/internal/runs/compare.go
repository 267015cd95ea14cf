package runs

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/stats"
)

// Trend is the verdict of a comparison in one family.
type Trend string

// The trends.
const (
	Better Trend = "better"
	Worse  Trend = "worse"
	// Noise means that chance explains the difference, if there is one.
	Noise Trend = "noise"
	// Incomparable means that a run lacks the family, or that their judges differ.
	Incomparable Trend = "incomparable"
)

// In implements i18n.Localized.
func (t Trend) In(l i18n.Lang) string {
	switch t {
	case Better:
		return l.T("melhorou", "better")
	case Worse:
		return l.T("piorou", "worse")
	case Noise:
		return l.T("nenhuma diferença além do acaso", "no difference beyond chance")
	case Incomparable:
	}
	return l.T("sem comparação", "not comparable")
}

// Comparison sets run B against run A, on the scenarios that they share.
type Comparison struct {
	A Run `json:"a"`
	B Run `json:"b"`
	Changes
}

// Changes is the part of a comparison that comes from the conversations.
type Changes struct {
	Shared int    `json:"shared_scenarios"`
	OnlyA  int    `json:"only_in_a"`
	OnlyB  int    `json:"only_in_b"`
	Code   Change `json:"codigo"`
	Judge  Change `json:"juiz"`
	// Scenarios are the first 50 of the Changed whose rate moved, regressions first.
	Scenarios []ScenarioChange `json:"scenarios"`
	Changed   int              `json:"changed_scenarios"`
}

// Change is one family's passes in both runs, and the two-sided p of the difference.
type Change struct {
	A     stats.Count `json:"a"`
	B     stats.Count `json:"b"`
	P     float64     `json:"p"`
	Trend Trend       `json:"trend"`
}

// ScenarioChange is one scenario in both runs.
type ScenarioChange struct {
	A ScenarioTally `json:"a"`
	B ScenarioTally `json:"b"`
}

// Compare tests whether run b did better or worse than run a.
func (b Book) Compare(ctx context.Context, idA, idB string) (c Comparison, err error) {
	if c.A, err = b.Run(ctx, idA); err != nil {
		return c, err
	}
	if c.B, err = b.Run(ctx, idB); err != nil {
		return c, err
	}
	c.Changes, err = remembered(ctx, b, "changes", []Run{c.A, c.B}, func() (Changes, error) {
		inA, err := b.tallies(ctx, c.A)
		if err != nil {
			return Changes{}, err
		}
		inB, err := b.tallies(ctx, c.B)
		return compare(c.A, c.B, inA, inB), err
	})
	if err == nil && c.Shared == 0 {
		err = fmt.Errorf("%s and %s have no scenario in common", c.A.ID, c.B.ID)
	}
	return c, err
}

func compare(a, b Run, inA, inB []ScenarioTally) Changes {
	byID := make(map[string]ScenarioTally, len(inA))
	for _, s := range inA {
		byID[s.Scenario] = s
	}
	pairs := []ScenarioChange{}
	for _, s := range inB {
		if earlier, shared := byID[s.Scenario]; shared {
			pairs = append(pairs, ScenarioChange{earlier, s})
		}
	}
	changes := Changes{Shared: len(pairs), OnlyA: len(inA) - len(pairs), OnlyB: len(inB) - len(pairs)}
	changes.Code = change(a, b, pairs, func(s ScenarioTally) Tally { return s.Code })
	changes.Judge = change(a, b, pairs, func(s ScenarioTally) Tally { return s.Judge })
	if !a.sameJudge(b) {
		changes.Judge.Trend, changes.Judge.P = Incomparable, 1
	}
	pairs = slices.DeleteFunc(pairs, func(p ScenarioChange) bool { return gain(p.A.Code, p.B.Code) == 0 && gain(p.A.Judge, p.B.Judge) == 0 })
	slices.SortStableFunc(pairs, func(p, q ScenarioChange) int {
		return cmp.Or(cmp.Compare(gain(p.A.Code, p.B.Code), gain(q.A.Code, q.B.Code)), cmp.Compare(gain(p.A.Judge, p.B.Judge), gain(q.A.Judge, q.B.Judge)))
	})
	changes.Changed, changes.Scenarios = len(pairs), pairs[:min(len(pairs), listedScenarios)]
	return changes
}

func gain(a, b Tally) float64 {
	if a.Decided().N == 0 || b.Decided().N == 0 {
		return 0
	}
	return b.Decided().Rate() - a.Decided().Rate()
}

func change(a, b Run, pairs []ScenarioChange, family func(ScenarioTally) Tally) Change {
	var c Change
	var forward, backward []stats.Stratum
	for _, pair := range pairs {
		inA, inB := family(pair.A).Decided(), family(pair.B).Decided()
		if inA.N == 0 || inB.N == 0 {
			continue
		}
		c.A = stats.Count{Hits: c.A.Hits + inA.Hits, N: c.A.N + inA.N}
		c.B = stats.Count{Hits: c.B.Hits + inB.Hits, N: c.B.N + inB.N}
		forward = append(forward, stats.Stratum{Before: inA, After: inB, Selected: b.retries(a)})
		backward = append(backward, stats.Stratum{Before: inB, After: inA, Selected: a.retries(b)})
	}
	up, down := stats.Improvement(forward), stats.Improvement(backward)
	c.P = min(1, 2*min(up, down))
	switch {
	case len(forward) == 0:
		c.Trend = Incomparable
	case c.P > stats.Alpha:
		c.Trend = Noise
	case up < down:
		c.Trend = Better
	default:
		c.Trend = Worse
	}
	return c
}

func (r Run) sameJudge(other Run) bool {
	return r.Cast.Judge == other.Cast.Judge && r.JudgePrompt == other.JudgePrompt
}

// retries reports whether r's scenarios may have been chosen for failing in the other run.
func (r Run) retries(other Run) bool {
	return r.Parent != "" && other.Number < r.Number && other.Parent != r.Parent
}
