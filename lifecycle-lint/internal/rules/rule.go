// Package rules holds the linter's rules, one to a file.
package rules

import (
	"cmp"
	"slices"

	"example.com/lifecycle/lifecycle-lint/internal/flow"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

// Rule is one kind of defect: its documentation, its examples and its check.
// Its page in the docs is generated from these fields.
type Rule struct {
	ID       string
	Name     string // for people and URLs: "no-exit"
	Severity finding.Severity
	Applies  Scope
	Title    i18n.Message
	Why      i18n.Message
	Settings []string // the keys of the config file that it reads

	// Bad gives a finding of this rule, and Good gives none. Each is journey YAML or an export.
	Bad, Good string

	Check          func(*Pass)      // on each journey
	CheckPortfolio func(*Portfolio) // on all the journeys that it applies to
}

// Scope says which journeys a rule applies to.
type Scope uint8

// The scopes. Config.IncludeDrafts makes every journey count as live.
const (
	Always   Scope = iota
	Active         // a live journey, or an export, which is audited as though it were live
	Live           // only a live journey
	Declared       // a live journey that is not an export: the rule asks for what exports cannot state
)

func (s Scope) covers(j *journey.Journey, config *Config) bool {
	live := j.Live() || config.IncludeDrafts
	return s == Always || s == Active && (live || j.Imported()) || s == Live && live || s == Declared && live && !j.Imported()
}

// Config holds the thresholds, and says which rules run.
type Config struct {
	MaxJourneyPressure       float64
	MaxWeeklyPressure        float64
	HoldoutRequiredAbove     int
	AudienceOverlapThreshold float64
	ChannelWeights           map[journey.Channel]float64
	DisabledRules            []string
	DowngradeToWarning       []string
	IncludeDrafts            bool
	Exclude                  []string // patterns of names, or of absolute paths, that a search of folders passes over
}

// DefaultConfig returns the settings that hold with no config file.
func DefaultConfig() Config {
	return Config{
		MaxJourneyPressure: 4, MaxWeeklyPressure: 6, HoldoutRequiredAbove: 5000, AudienceOverlapThreshold: 0.6,
		ChannelWeights: map[journey.Channel]float64{
			journey.Email: 1, journey.Push: 1.5, journey.SMS: 2, journey.WhatsApp: 2, journey.InApp: 0.5,
		},
	}
}

// Defect is what a rule has to say about one place.
type Defect struct {
	Step     *journey.Step    // nil when it is about the whole journey
	Pos      finding.Position // the step's or the journey's when zero
	Severity finding.Severity // the rule's when zero
	Title    i18n.Message     // the rule's when zero
	Detail   i18n.Message     // what a customer would live through
	Witness  finding.Witness
	Fix      i18n.Message
	Related  []string
	Measure  float64
}

// reporter turns a rule's defects into findings.
type reporter struct {
	Config   *Config
	rule     *Rule
	findings []*finding.Finding
}

func (r *reporter) report(j *journey.Journey, d Defect) {
	f := &finding.Finding{
		RuleID: r.rule.ID, Severity: cmp.Or(d.Severity, r.rule.Severity), JourneyID: j.ID,
		Title: r.rule.Title, Detail: d.Detail, Witness: d.Witness, Fix: d.Fix,
		Related: d.Related, Measure: d.Measure, Pos: cmp.Or(d.Pos, j.Pos),
	}
	if d.Step != nil {
		f.StepID, f.Pos = d.Step.ID, cmp.Or(d.Pos, d.Step.Pos, j.Pos)
	}
	if !d.Title.IsZero() {
		f.Title = d.Title
	}
	if slices.Contains(r.Config.DowngradeToWarning, f.RuleID) {
		f.Severity = min(f.Severity, finding.Warning)
	}
	r.findings = append(r.findings, f)
}

// Pass is one rule looking at one journey.
type Pass struct {
	reporter
	Journey *journey.Journey
	Flow    *flow.Graph
	Walk    *flow.Walk
	Peak    flow.Peak
}

// Report records a defect of the journey.
func (p *Pass) Report(d Defect) { p.report(p.Journey, d) }

// Steps yields the journey's steps of one type, reached or not.
func (p *Pass) Steps(t journey.StepType) func(yield func(*journey.Step) bool) {
	return func(yield func(*journey.Step) bool) {
		for i := range p.Journey.Steps {
			if step := &p.Journey.Steps[i]; step.Type == t && !yield(step) {
				return
			}
		}
	}
}
