// Package validator decides whether a proposed journey is accepted. It is the linter,
// made stricter, plus checks against the data; nothing that a model writes can relax it.
package validator

import (
	"context"
	"slices"
	"strings"

	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/segment-brief/internal/cohort"
)

// strict are the linter's warnings that reject an automatic proposal, which costs only a round to redo.
var strict = []string{"L005", "L007", "L008", "L009"}

// Validator judges proposals on one base.
type Validator struct {
	Base *cohort.Base
	// Config gives the team's thresholds. Rules that it switches off or downgrades still apply.
	Config    lint.Config
	Portfolio []*journey.Journey
}

// Verdict is a judged proposal.
type Verdict struct {
	// Journey is active and carries the counted size. It is nil when the proposal could not be read.
	Journey  *journey.Journey
	Findings []*finding.Finding
	Cohort   cohort.Cohort
	Audience cohort.Audience
	Timeline lint.Timeline
}

// Approved reports whether nothing stands against the proposal.
func (v *Verdict) Approved() bool { return finding.Summarize(v.Findings).Error == 0 }

func (v *Verdict) reject(rule string, title, detail, fix i18n.Message) {
	v.Findings = append(v.Findings, &finding.Finding{RuleID: rule, Severity: finding.Error, Title: title, Detail: detail, Fix: fix})
}

// Judge reads a journey as JSON or YAML and judges it. An error is the data's failure, never the proposal's.
func (v Validator) Judge(ctx context.Context, proposal []byte) (*Verdict, error) {
	verdict := &Verdict{}
	file, err := journey.Parse("propose_journey", proposal)
	if err != nil || len(file.Journeys) != 1 {
		detail := i18n.M("a proposta não tem exatamente uma jornada", "the proposal does not hold exactly one journey")
		if err != nil {
			detail = i18n.Verbatim(err.Error())
		}
		verdict.reject("L000", i18n.M("Jornada ilegível", "Unreadable journey"), detail,
			i18n.M("Envie uma jornada com id, audience, steps e exit.", "Send one journey, with id, audience, steps and exit."))
		return verdict, nil
	}
	j := file.Journeys[0]
	// The linter is lenient with drafts and with exports, and trusts a stated size.
	j.Status, j.ImportedFrom, j.Audience.EstimatedSize = journey.Active, "", &verdict.Audience.People
	verdict.Journey = j
	if err := v.checkAudience(ctx, verdict); err != nil {
		return nil, err
	}
	verdict.Timeline = lint.TimelineOf(j, v.Config)
	checkTest(verdict)
	// With a live journey's id, the linter would audit the proposal in its place instead of beside it.
	if slices.ContainsFunc(v.Portfolio, func(live *journey.Journey) bool { return live.ID == j.ID }) {
		verdict.reject("V006", i18n.M("Id em uso", "Id in use"), i18n.M("O portfólio já tem uma jornada %q.", "The portfolio already has a journey %q.", j.ID),
			i18n.M("Escolha outro id.", "Choose another id."))
	}
	config := v.Config
	config.DisabledRules, config.DowngradeToWarning, config.HoldoutRequiredAbove = nil, nil, 0
	verdict.Findings = append(verdict.Findings, v.audit(j, config)...)
	slices.SortStableFunc(verdict.Findings, func(a, b *finding.Finding) int { return strings.Compare(a.RuleID, b.RuleID) })
	return verdict, nil
}

func (v Validator) audit(j *journey.Journey, config lint.Config) []*finding.Finding {
	findings := lint.AuditAgainst(j, v.Portfolio, config)
	for _, f := range findings {
		if slices.Contains(strict, f.RuleID) {
			f.Severity = finding.Error
		}
	}
	// The linter tells audiences apart by their segment too, but here that is a label which
	// the proposer chose. So the journey also stands under the label of each live one like it.
	overloads := func(f *finding.Finding) bool { return f.RuleID == "L012" }
	for _, label := range v.rivalLabels(j) {
		if slices.ContainsFunc(findings, overloads) {
			break
		}
		relabelled := *j
		relabelled.Audience.Segment = label
		for _, f := range lint.AuditAgainst(&relabelled, v.Portfolio, config) {
			if overloads(f) {
				findings = append(findings, f)
			}
		}
	}
	// The linter may point at either journey; a proposal can change only itself.
	for _, f := range findings {
		if overloads(f) {
			f.Related = slices.DeleteFunc(append(f.Related, f.JourneyID), func(id string) bool { return id == j.ID })
			f.Fix = i18n.M("Envie menos, ou ponha journey:ID em audience.suppression para %s.", "Send less, or add journey:ID to audience.suppression for %s.", i18n.List(f.Related))
		}
	}
	return findings
}

// rivalLabels are the segments of the live journeys that filter on a field that j does,
// or that are named after a table of the data and so take everybody in it.
func (v Validator) rivalLabels(j *journey.Journey) []string {
	fields := fieldsOf(j.Audience.Filters)
	var tables, labels []string
	for _, table := range v.Base.Warehouse.Tables() {
		tables = append(tables, table.Name)
	}
	for _, live := range v.Portfolio {
		shared := slices.ContainsFunc(fieldsOf(live.Audience.Filters), func(field string) bool { return slices.Contains(fields, field) })
		if label := live.Audience.Segment; (shared || slices.Contains(tables, label)) && !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// fieldsOf lists the fields that say who a person is, which time windows do not.
func fieldsOf(filters []journey.Filter) []string {
	var fields []string
	for _, f := range filters {
		if len(f.AnyOf) > 0 {
			fields = append(fields, fieldsOf(f.AnyOf)...)
		} else if !f.Op.HasWindow() {
			fields = append(fields, f.Field)
		}
	}
	return fields
}
