// Package diff says what changes for a customer between two versions of a portfolio.
package diff

import (
	"cmp"
	"path/filepath"
	"slices"

	"example.com/lifecycle/lifecycle-lint/internal/baseline"
	"example.com/lifecycle/lifecycle-lint/internal/flow"
	"example.com/lifecycle/lifecycle-lint/internal/parallel"
	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

// Result is what changes.
type Result struct {
	Journeys  []*Journey // only those that change
	Unchanged int
	New       []*finding.Finding // that the new version brings, or makes worse
	Resolved  []*finding.Finding
}

// Journey is what changes in one journey.
type Journey struct {
	ID       string
	Old, New *Side          // nil for a journey that is added, or removed
	Headline []i18n.Message // "one more SMS in week 1", "peak pressure 3 → 5"
	Changes  []Change
}

// Side is one version of a journey.
type Side struct {
	*flow.Walk
	Peak flow.Peak
}

// Change is one line of the story.
type Change struct {
	Kind   Kind
	StepID string
	Text   i18n.Message
}

// Kind says whether something comes, goes or changes.
type Kind string

// The kinds of change.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
)

// Kind says what happens to the journey as a whole.
func (j *Journey) Kind() Kind {
	switch {
	case j.Old == nil:
		return Added
	case j.New == nil:
		return Removed
	}
	return Changed
}

// Compare compares two versions of a portfolio. With alone, each is one file, and
// if each holds one journey the two are compared whatever their ids.
func Compare(before, after *lint.Input, alone bool, config lint.Config) *Result {
	pairs := match(before.Journeys, after.Journeys, alone)
	compared := parallel.Map(len(pairs), func(i int) *Journey { return compare(pairs[i], config) })
	r := &Result{Journeys: slices.DeleteFunc(compared, func(j *Journey) bool { return j == nil })}
	r.Unchanged = len(pairs) - len(r.Journeys)

	audits := parallel.Map(2, func(i int) *lint.Report { return []*lint.Input{before, after}[i].Audit(config) })
	was, is := audits[0].Findings, audits[1].Findings
	renamed := map[string]string{}
	for _, p := range pairs {
		if p.before != nil && p.after != nil && p.before.ID != p.after.ID {
			renamed[p.before.ID] = p.after.ID
		}
	}
	for _, f := range was {
		f.JourneyID = cmp.Or(renamed[f.JourneyID], f.JourneyID)
	}
	r.New = baseline.Of(was).New(is)
	// A finding that only got better is not resolved.
	for _, f := range was {
		f.Measure = 0
	}
	r.Resolved = baseline.Of(is).New(was)
	return r
}

type pair struct{ before, after *journey.Journey }

// match pairs journeys by id, and those left over by their file's name.
func match(before, after []*journey.Journey, alone bool) []pair {
	if alone && len(before) == 1 && len(after) == 1 {
		return []pair{{before[0], after[0]}}
	}
	partner := pairUp(before, after,
		func(j *journey.Journey) string { return j.ID },
		func(j *journey.Journey) string { return filepath.Base(j.Pos.File) + "\x00" + j.Entry.Event })
	pairs, kept := make([]pair, len(after)), map[*journey.Journey]bool{}
	for i, j := range after {
		pairs[i], kept[partner[j]] = pair{partner[j], j}, true
	}
	for _, j := range before {
		if !kept[j] {
			pairs = append(pairs, pair{before: j})
		}
	}
	return pairs
}

// pairUp gives each item of after the first free item of before with the same key,
// trying the keys in turn. An empty key pairs nothing.
func pairUp[T comparable](before, after []T, keys ...func(T) string) map[T]T {
	partner, taken := make(map[T]T, len(after)), make(map[T]bool, len(before))
	for _, key := range keys {
		free := map[string][]T{}
		for _, item := range before {
			if !taken[item] {
				free[key(item)] = append(free[key(item)], item)
			}
		}
		for _, item := range after {
			if _, paired := partner[item]; paired {
				continue
			}
			if k := key(item); k != "" && len(free[k]) > 0 {
				partner[item], taken[free[k][0]], free[k] = free[k][0], true, free[k][1:]
			}
		}
	}
	return partner
}

func side(j *journey.Journey, config lint.Config) *Side {
	if j == nil {
		return nil
	}
	walk := flow.Build(j).Walk()
	return &Side{walk, walk.Peak(config.ChannelWeights)}
}

// compare returns nil when nothing changes for a customer.
func compare(p pair, config lint.Config) *Journey {
	sides := parallel.Map(2, func(i int) *Side { return side([]*journey.Journey{p.before, p.after}[i], config) })
	j := &Journey{ID: cmp.Or(p.after, p.before).ID, Old: sides[0], New: sides[1]}
	j.compareMessages()
	if j.Kind() != Changed {
		j.Headline = append(j.Headline, i18n.M("pressão de pico %s", "peak pressure %s", cmp.Or(j.New, j.Old).pressure()))
		return j
	}
	if j.Old.Peak.Pressure != j.New.Peak.Pressure {
		j.Headline = append(j.Headline, i18n.M("pressão de pico %s → %s", "peak pressure %s → %s", j.Old.pressure(), j.New.pressure()))
	}
	if was, is := j.Old.length(), j.New.length(); !was.Equal(is) {
		j.Headline = append(j.Headline, i18n.M("duração %s → %s", "length %s → %s", was, is))
	}
	j.compareSteps()
	j.compareSettings(p.before, p.after)
	if j.Headline == nil && j.Changes == nil {
		return nil
	}
	return j
}

func (s *Side) pressure() i18n.Localized { return phrase.Pressure(s.Peak.Pressure, s.Peak.UpperBound) }

func (s *Side) length() i18n.Message {
	if length, bounded := s.Length(); bounded {
		return phrase.Duration(length)
	}
	return i18n.M("sem fim", "endless")
}

func (j *Journey) add(kind Kind, stepID string, text i18n.Message) {
	j.Changes = append(j.Changes, Change{kind, stepID, text})
}
