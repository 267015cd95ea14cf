// Package scoreboard scores lenses from their fixtures, with no network, and
// compares two scores. It returns values; package render prints them.
package scoreboard

import (
	"time"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/stats"
)

// Board is the score of some lenses. Its text is in the language of Options.
type Board struct {
	// Status is Error when anything could not be checked, Fail when a lock is broken.
	Status check.Status `json:"status"`
	Lenses []*Lens      `json:"lenses"`
	Lang   i18n.Lang    `json:"-"`
}

// Lens is the score of one lens.
type Lens struct {
	ID         string          `json:"id"`
	Path       string          `json:"path,omitempty"` // empty for a built-in lens
	Status     check.Status    `json:"status"`
	Task       lens.Task       `json:"task"`
	Provenance lens.Provenance `json:"provenance"`
	Remedy     string          `json:"remedy,omitempty"` // the command that records what is lacking
	Notes      []string        `json:"notes,omitempty"`
	Versions   []*Version      `json:"versions"`
}

// Version is the score of one version on one model.
type Version struct {
	ID      string       `json:"id"`
	Model   string       `json:"model"`
	Current bool         `json:"current"`
	Status  check.Status `json:"status"`
	Note    string       `json:"nota,omitempty"`
	Prompt  string       `json:"-"`

	// Each counts a check on a case once. There is no total, on purpose.
	Code  Tally `json:"codigo"`
	Judge Tally `json:"juiz"`

	Locks []Lock `json:"locks"`

	Judges   []string  `json:"judges,omitempty"`
	Served   []string  `json:"served,omitempty"`  // the endpoint's own names for the model
	Without  []string  `json:"without,omitempty"` // parameters that the model refuses, so they were not sent
	Edited   []string  `json:"edited,omitempty"`  // cases whose fixture was changed after it was recorded
	Sample   bool      `json:"sample"`            // some fixture was written, not recorded
	Recorded time.Time `json:"recorded,omitzero"` // the oldest answer
	Repeats  int       `json:"repeats"`
	Lacking  Lacking   `json:"lacking,omitzero"`
	Spend    Spend     `json:"spend"`

	Cases []Case `json:"cases"`
}

// Tally counts the results of one family.
type Tally struct {
	Passed int `json:"passed"`
	Failed int `json:"failed"`
	Errors int `json:"errors"`
}

// Total is the number of results.
func (t Tally) Total() int { return t.Passed + t.Failed + t.Errors }

// Lock is one thing that must hold for a version.
type Lock struct {
	Check  string       `json:"nome,omitempty"` // the check that must fail; empty for "every check must pass"
	Family lens.Family  `json:"familia"`
	Status check.Status `json:"status"`
	Gates  bool         `json:"gates"` // a judge's lock is only shown, unless asked
	Detail string       `json:"detail"`
}

// Lacking counts the fixtures that have to be recorded.
type Lacking struct {
	Missing  int `json:"missing"`
	Stale    int `json:"stale"`
	Verdicts int `json:"verdicts"` // missing, stale or unreadable
}

// Spend is what one answer took, over all of a version's answers. Zero or nil is unknown.
type Spend struct {
	MedianMS int64    `json:"latency_median_ms,omitempty"`
	P95MS    int64    `json:"latency_p95_ms,omitempty"`
	Tokens   float64  `json:"mean_tokens,omitempty"`
	Cost     *float64 `json:"mean_usd,omitempty"`
}

// Case is one case's answer and results.
type Case struct {
	ID     string   `json:"id"`
	Input  string   `json:"-"`
	Output string   `json:"output"` // with repeats, the first that fails a check, or else the first
	Checks []Result `json:"checks"`

	// code and judge count the answers that passed their whole family.
	code, judge stats.Count
}

// Result is one check on one case. With repeats, it passes only if every answer does.
type Result struct {
	Name     string       `json:"nome"`
	Label    string       `json:"label"`
	Family   lens.Family  `json:"familia"`
	Status   check.Status `json:"status"`
	Detail   string       `json:"detail"`
	Expected bool         `json:"expected,omitempty"` // a failure that deve_falhar asks for
	Passes   stats.Count  `json:"-"`
	Lacking  bool         `json:"-"` // an error for want of an answer
}

// Tally returns a family's counts.
func (v *Version) Tally(family lens.Family) *Tally {
	if family == lens.Judge {
		return &v.Judge
	}
	return &v.Code
}

// Sample reports whether any fixture on the board was written rather than recorded.
func (b *Board) Sample() bool {
	for _, l := range b.Lenses {
		for _, v := range l.Versions {
			if v.Sample {
				return true
			}
		}
	}
	return false
}

// worse ranks an error above a failure above a pass.
func worse(a, b check.Status) check.Status {
	if a == check.Error || b == check.Pass {
		return a
	}
	return b
}
