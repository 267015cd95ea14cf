package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"example.com/lifecycle/lifecycle-lint/internal/diff"
	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
)

// Diff is a comparison, ready to be written in one language.
type Diff struct {
	*diff.Result
	Lang  i18n.Lang
	Style cmdline.Style
}

var signs = map[diff.Kind]string{diff.Added: "+", diff.Removed: "-", diff.Changed: "~"}

func (d *Diff) headline(j *diff.Journey) string {
	var parts []string
	switch j.Kind() {
	case diff.Added:
		parts = append(parts, d.Lang.T("jornada nova", "new journey"))
	case diff.Removed:
		parts = append(parts, d.Lang.T("jornada removida", "journey removed"))
	}
	for _, part := range j.Headline {
		parts = append(parts, part.In(d.Lang))
	}
	if parts == nil {
		return d.Lang.T("a mesma quantidade de mensagens e a mesma pressão", "as many messages, and the same pressure")
	}
	return strings.Join(parts, "; ")
}

func (d *Diff) summary() string {
	if len(d.Journeys) == 0 {
		return d.Lang.T("Nada muda para o cliente em %s.", "Nothing changes for a customer in %s.", phrase.Journeys(d.Unchanged))
	}
	return d.Lang.T("Há mudanças em %s, de %d.", "There are changes in %s, of %d.", phrase.Journeys(len(d.Journeys)), len(d.Journeys)+d.Unchanged)
}

type findingList struct {
	title    string
	kind     diff.Kind
	findings []*finding.Finding
}

func (d *Diff) findingLists() []findingList {
	var lists []findingList
	if len(d.New) > 0 {
		lists = append(lists, findingList{d.Lang.T("Achados novos ou piores", "New or worse findings"), diff.Added, d.New})
	}
	if len(d.Resolved) > 0 {
		lists = append(lists, findingList{d.Lang.T("Achados resolvidos", "Findings resolved"), diff.Removed, d.Resolved})
	}
	return lists
}

// sentence says a new finding in full, and one that is gone by its title.
func (d *Diff) sentence(f *finding.Finding, kind diff.Kind) string {
	text, where := f.Detail, f.JourneyID
	if kind == diff.Removed {
		if text = f.Title; f.StepID != "" {
			where += ", " + f.StepID
		}
	}
	return d.Lang.T("%s %s em `%s`: %s", "%s %s in `%s`: %s", f.Severity, f.RuleID, where, text)
}

// Text writes the comparison for a terminal.
func (d *Diff) Text(w io.Writer) error {
	p := &page{Style: d.Style}
	paint := map[diff.Kind]func(string) string{diff.Added: p.Green, diff.Removed: p.Red, diff.Changed: p.Yellow}
	for _, j := range d.Journeys {
		p.heading(j.ID, "")
		p.prose("  ", "  ", d.headline(j))
		for _, change := range j.Changes {
			p.prose("    "+paint[change.Kind](signs[change.Kind])+" ", "      ", change.Text.In(d.Lang))
		}
		p.line()
	}
	for _, list := range d.findingLists() {
		p.heading(list.title, "")
		for _, f := range list.findings {
			mark := p.Green("✓")
			if list.kind == diff.Added {
				mark = p.bySeverity(f.Severity, "✗")
			}
			p.prose("  "+mark+" ", "    ", d.sentence(f, list.kind))
		}
		p.line()
	}
	p.line(d.summary())
	_, err := p.WriteTo(w)
	return err
}

// Markdown writes the comparison for a pull request.
func (d *Diff) Markdown(w io.Writer) error {
	var out bytes.Buffer
	fmt.Fprintf(&out, "# %s\n\n%s\n", d.Lang.T("O que muda para o cliente", "What changes for a customer"), d.summary())
	for _, j := range d.Journeys {
		fmt.Fprintf(&out, "\n## %s\n\n**%s**\n\n", escape(j.ID), markdown(d.headline(j)))
		for _, change := range j.Changes {
			fmt.Fprintf(&out, "- \\%s %s\n", signs[change.Kind], markdown(change.Text.In(d.Lang)))
		}
	}
	for _, list := range d.findingLists() {
		fmt.Fprintf(&out, "\n## %s\n\n", list.title)
		for _, f := range list.findings {
			fmt.Fprintf(&out, "- %s\n", markdown(d.sentence(f, list.kind)))
		}
	}
	_, err := out.WriteTo(w)
	return err
}

type journeyChange struct {
	ID      string       `json:"id"`
	Change  diff.Kind    `json:"change"`
	Summary string       `json:"summary"`
	OldPeak *float64     `json:"old_peak_pressure"`
	NewPeak *float64     `json:"new_peak_pressure"`
	Changes []stepChange `json:"changes"`
}

type stepChange struct {
	Change diff.Kind `json:"change"`
	StepID string    `json:"step_id,omitempty"`
	Text   string    `json:"text"`
}

// JSON writes the comparison as one document.
func (d *Diff) JSON(w io.Writer) error {
	peak := func(side *diff.Side) *float64 {
		if side == nil {
			return nil
		}
		return finite(side.Peak.Pressure)
	}
	records := func(findings []*finding.Finding) []finding.Record {
		list := make([]finding.Record, len(findings))
		for i, f := range findings {
			list[i] = f.Record(d.Lang)
		}
		return list
	}
	document := struct {
		Journeys  []struct{}       `json:"journeys"`
		Unchanged int              `json:"unchanged"`
		New       []finding.Record `json:"new_findings"`
		Resolved  []finding.Record `json:"resolved_findings"`
	}{[]struct{}{}, d.Unchanged, records(d.New), records(d.Resolved)}
	return streamJSON(w, document, "journeys", len(d.Journeys), func(i int) any {
		j := d.Journeys[i]
		record := journeyChange{j.ID, j.Kind(), d.headline(j), peak(j.Old), peak(j.New), make([]stepChange, len(j.Changes))}
		for i, change := range j.Changes {
			record.Changes[i] = stepChange{change.Kind, change.StepID, change.Text.In(d.Lang)}
		}
		return record
	})
}
