// Package report writes results for people and for other programs.
package report

import (
	"bytes"
	"cmp"
	"io"

	"example.com/lifecycle/lifecycle-lint/internal/parallel"
	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

// Audit is an audit, ready to be written in one language.
type Audit struct {
	*lint.Report
	Accepted int    // findings that the baseline holds
	Plan     string // a model's advice, when it was asked for
	Lang     i18n.Lang
	Style    cmdline.Style
	// Source returns a file's text, or nil. It may be called from several goroutines.
	Source func(name string) []byte
}

// summary is the audit in a sentence: "2 erros e 1 aviso em 3 jornadas."
func (a *Audit) summary() i18n.Message {
	s := finding.Summarize(a.Findings)
	var counts []i18n.Message
	count := func(n int, ptOne, ptMany, enOne, enMany string) {
		if n > 0 {
			counts = append(counts, i18n.Count(n, ptOne, ptMany, enOne, enMany))
		}
	}
	count(s.Error, "erro", "erros", "error", "errors")
	count(s.Warning, "aviso", "avisos", "warning", "warnings")
	count(s.Info, "observação", "observações", "remark", "remarks")
	found := i18n.List(counts)
	if counts == nil {
		found = i18n.M("Nenhum achado", "No findings")
	}
	sentence := i18n.M("%s em %s.", "%s in %s.", found, phrase.Journeys(len(a.Journeys)))

	counts = nil
	count(a.Ignored, "silenciado por comentário", "silenciados por comentário", "silenced by a comment", "silenced by comments")
	count(a.Accepted, "aceito na linha de base", "aceitos na linha de base", "accepted in the baseline", "accepted in the baseline")
	if counts != nil {
		return i18n.M("%s Fora da conta: %s.", "%s Not counted: %s.", sentence, i18n.List(counts))
	}
	return sentence
}

// section is the findings under one heading.
type section struct {
	title, subtitle string
	findings        []*finding.Finding
}

// sections gives one to each journey with findings, and the last to those between journeys.
func (a *Audit) sections() []section {
	names := make(map[string]string, len(a.Journeys))
	for _, j := range a.Journeys {
		names[j.ID] = j.Name
	}
	var sections []section
	between := section{title: a.Lang.T("Entre jornadas", "Between journeys")}
	var previous *finding.Finding
	for _, f := range a.Findings {
		if len(f.Related) > 0 {
			between.findings = append(between.findings, f)
			continue
		}
		if previous == nil || f.JourneyID != previous.JourneyID || f.Pos.File != previous.Pos.File {
			s := section{title: cmp.Or(names[f.JourneyID], f.JourneyID, f.Pos.File)}
			if names[f.JourneyID] != "" {
				s.subtitle = f.JourneyID
			}
			sections = append(sections, s)
		}
		last := &sections[len(sections)-1]
		last.findings, previous = append(last.findings, f), f
	}
	if between.findings != nil {
		sections = append(sections, between)
	}
	return sections
}

func (a *Audit) note(n journey.Note) string {
	if n.Pos.File == "" {
		return n.Text.In(a.Lang)
	}
	return n.Pos.String() + ": " + n.Text.In(a.Lang)
}

// stream renders n pieces on all cores, a batch at a time, and writes them in order.
func stream(w io.Writer, n int, render func(i int) []byte) error {
	const batch = 512
	for start := 0; start < n; start += batch {
		pieces := parallel.Map(min(batch, n-start), func(i int) []byte { return render(start + i) })
		if _, err := w.Write(bytes.Join(pieces, nil)); err != nil {
			return err
		}
	}
	return nil
}
