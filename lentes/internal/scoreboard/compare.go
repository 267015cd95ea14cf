package scoreboard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/fixture"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/pkg/stats"
)

// Comparison sets two scores of one lens side by side, case by case, since equal
// totals can hide a regression.
type Comparison struct {
	Lens  *Lens      `json:"-"`
	ID    string     `json:"lens"`
	A     Side       `json:"a"`
	B     Side       `json:"b"`
	Code  *Shift     `json:"codigo"` // nil when the lens has no check of the family
	Judge *Shift     `json:"juiz"`
	Cases []CasePair `json:"cases"`
}

// Side is one of the two scores.
type Side struct {
	Name string `json:"name"`
	File string `json:"file,omitempty"`
	*Version
}

// Shift is how one family moved from A to B. An answer counts as passing when it
// passes every check of the family.
type Shift struct {
	A stats.PassRate `json:"a"`
	B stats.PassRate `json:"b"`
	// Better and Worse count cases in which some check did; a case can be both.
	Better int `json:"better"`
	Worse  int `json:"worse"`
	// P is from an exact two-sided test, paired by case: McNemar's, when each has one answer.
	P     float64 `json:"p"`
	Noise bool    `json:"could_be_noise"`
	// Regressed is set when a check that always passed on a case no longer does,
	// or when B is worse by more than chance.
	Regressed bool `json:"regressed"`
}

// CasePair is what changed in one case.
type CasePair struct {
	ID       string   `json:"id"`
	SameText bool     `json:"same_text"`
	Changes  []Change `json:"changes"`
}

// Change is a check whose pass rate differs.
type Change struct {
	Label  string      `json:"label"`
	Family lens.Family `json:"familia"`
	A      stats.Count `json:"a"`
	B      stats.Count `json:"b"`
	Detail string      `json:"detail"` // why the worse side fails
}

// Worse reports whether B passes less often.
func (c Change) Worse() bool { return c.B.Rate() < c.A.Rate() }

// Diff compares two versions or models, each written as "v3", "v3@model" or "@model".
func Diff(ctx context.Context, l *lens.Lens, a, b string, options Options) (*Comparison, error) {
	var sides [2]Side
	for i, name := range []string{a, b} {
		options.Version, options.Model, _ = strings.Cut(name, "@")
		if _, err := l.Version(name); err != nil && slices.Contains(fixture.Models(l, l.Current()), name) {
			options.Version, options.Model = "", name
		}
		if strings.HasSuffix(name, "@") {
			return nil, fmt.Errorf("%q lacks a model after the @", name)
		}
		if options.Version == "" {
			options.Version = l.Current().ID
		}
		sets, err := options.Open([]*lens.Lens{l})
		if err != nil {
			return nil, fmt.Errorf("%w; a model is written @MODEL or VERSION@MODEL", err)
		}
		if sides[i], err = WholeSide(ctx, sets[0], options); err != nil {
			return nil, err
		}
	}
	return Compare(l, sides[0], sides[1]), nil
}

// WholeSide scores a set for comparing. Fixtures that are lacking are an error
// here, or the comparison would be of different cases.
func WholeSide(ctx context.Context, set *fixture.Set, options Options) (Side, error) {
	scored := newLens(set.Lens)
	v, err := scored.add(ctx, set, options)
	if err != nil {
		return Side{}, err
	}
	side := Side{Name: v.ID + "@" + v.Model, Version: v}
	if !set.Lens.Builtin {
		side.File = set.Path()
	}
	if scored.Remedy != "" {
		return side, fmt.Errorf("%s %s has fixtures that are missing or stale; run: %s%s", set.Lens.ID, side.Name, scored.Remedy,
			strings.Join(append([]string{""}, scored.Notes...), "\n"))
	}
	return side, nil
}

// Compare pairs two whole scores of a lens.
func Compare(l *lens.Lens, a, b Side) *Comparison {
	c := &Comparison{Lens: newLens(l), ID: l.ID, A: a, B: b, Cases: make([]CasePair, len(a.Cases))}
	for i, before := range a.Cases {
		after := b.Cases[i]
		pair := CasePair{ID: before.ID, SameText: before.Output == after.Output, Changes: []Change{}}
		for j, was := range before.Checks {
			is := after.Checks[j]
			change := Change{Label: was.Label, Family: was.Family, A: was.Passes, B: is.Passes, Detail: was.Detail}
			if change.Worse() {
				change.Detail = is.Detail
			}
			if change.A.Rate() != change.B.Rate() && worse(was.Status, is.Status) != check.Error {
				pair.Changes = append(pair.Changes, change)
			}
		}
		c.Cases[i] = pair
	}
	c.Code = c.shift(lens.Code, func(c Case) stats.Count { return c.code })
	c.Judge = c.shift(lens.Judge, func(c Case) stats.Count { return c.judge })
	return c
}

func (c *Comparison) shift(family lens.Family, passes func(Case) stats.Count) *Shift {
	if c.A.Tally(family).Total() == 0 {
		return nil
	}
	var s Shift
	var before, after []stats.Count
	var rising, falling []stats.Stratum
	for i, pair := range c.Cases {
		a, b := passes(c.A.Cases[i]), passes(c.B.Cases[i])
		if a.N == 0 {
			continue
		}
		before, after = append(before, a), append(after, b)
		rising, falling = append(rising, stats.Stratum{Before: a, After: b}), append(falling, stats.Stratum{Before: b, After: a})
		var better, worse int
		for _, change := range pair.Changes {
			switch {
			case change.Family != family:
			case change.Worse():
				worse, s.Regressed = 1, s.Regressed || change.A.Misses() == 0
			default:
				better = 1
			}
		}
		s.Better, s.Worse = s.Better+better, s.Worse+worse
	}
	s.A, s.B = stats.PassK(before)[0], stats.PassK(after)[0]
	s.P = min(1, 2*min(stats.Improvement(rising), stats.Improvement(falling)))
	s.Noise = s.P >= stats.Alpha
	s.Regressed = s.Regressed || !s.Noise && s.B.Value < s.A.Value
	return &s
}

// Status is Fail when family codigo regressed, or family juiz if it gates.
func (c *Comparison) Status(failOnJudge bool) check.Status {
	switch {
	case c.A.Code.Errors+c.B.Code.Errors > 0:
		return check.Error
	case c.Code != nil && c.Code.Regressed, failOnJudge && c.Judge != nil && c.Judge.Regressed:
		return check.Fail
	}
	return check.Pass
}
