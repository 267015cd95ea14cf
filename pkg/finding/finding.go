// Package finding describes a defect that the linter found, and where.
package finding

import (
	"cmp"
	"math"
	"slices"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/yamldoc"
)

// Position is a place in a file. It is zero for a journey that was built in memory.
type Position = yamldoc.Pos

// Severity says how much a finding matters. A greater one matters more.
type Severity uint8

// The severities.
const (
	Info Severity = iota + 1
	Warning
	Error
)

// String returns the name used in JSON and on the command line.
func (s Severity) String() string {
	return [...]string{Info: "info", Warning: "warning", Error: "error"}[s]
}

// In returns the name shown in a report.
func (s Severity) In(l i18n.Lang) string {
	return l.T([...]string{Info: "info", Warning: "aviso", Error: "erro"}[s], s.String())
}

// Finding is one defect.
type Finding struct {
	RuleID    string
	Severity  Severity
	JourneyID string
	StepID    string
	Title     i18n.Message
	Detail    i18n.Message // what a customer would live through
	Witness   Witness      // nil when the detail says it all
	Fix       i18n.Message
	Related   []string // ids of the other journeys involved
	Measure   float64  // of a rule with a limit, how much there is: more is worse
	Pos       Position
}

// Witness gives the evidence for a finding, as lines whose columns are parted by tabs.
// It is a function so that only the evidence that is shown is ever put into words.
type Witness func(i18n.Lang) []string

// Record is a finding in one language, as it is written to JSON.
type Record struct {
	RuleID    string   `json:"rule_id"`
	Severity  string   `json:"severity"`
	JourneyID string   `json:"journey_id"`
	StepID    *string  `json:"step_id"`
	Title     string   `json:"title"`
	Detail    string   `json:"detail"`
	Witness   []string `json:"witness,omitempty"`
	Fix       string   `json:"fix"`
	Related   []string `json:"related"`
	Measure   float64  `json:"measure,omitempty"`
	File      string   `json:"file"`
	Line      int      `json:"line"`
	Column    int      `json:"column"`
}

// Record renders the finding.
func (f *Finding) Record(l i18n.Lang) Record {
	r := Record{
		RuleID: f.RuleID, Severity: f.Severity.String(), JourneyID: f.JourneyID,
		Title: f.Title.In(l), Detail: f.Detail.In(l), Fix: f.Fix.In(l), Related: f.Related,
		Measure: min(f.Measure, math.MaxFloat32), // JSON has no infinity
		File:    f.Pos.File, Line: f.Pos.Line, Column: f.Pos.Column,
	}
	if f.StepID != "" {
		r.StepID = &f.StepID
	}
	if r.Related == nil {
		r.Related = []string{}
	}
	if f.Witness != nil {
		r.Witness = f.Witness(l)
	}
	return r
}

// Sort orders findings by file, position and rule, and keeps the order of ties.
func Sort(findings []*Finding) {
	slices.SortStableFunc(findings, func(a, b *Finding) int {
		return cmp.Or(
			cmp.Compare(a.Pos.File, b.Pos.File),
			cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Column, b.Pos.Column),
			cmp.Compare(a.RuleID, b.RuleID))
	})
}

// Summary counts findings by severity.
type Summary struct {
	Error   int `json:"error"`
	Warning int `json:"warning"`
	Info    int `json:"info"`
}

// Summarize counts findings by severity.
func Summarize(findings []*Finding) Summary {
	var counts [Error + 1]int
	for _, f := range findings {
		counts[f.Severity]++
	}
	return Summary{Error: counts[Error], Warning: counts[Warning], Info: counts[Info]}
}
