// Package report writes results for people and for other programs.
package report

import (
	"bytes"
	"cmp"
	"io"
	"runtime"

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
	type owner struct{ file, journey string }
	indexOf := map[owner]int{} // journeys that share an anchor have findings among one another's
	for _, f := range a.Findings {
		if len(f.Related) > 0 {
			between.findings = append(between.findings, f)
			continue
		}
		key := owner{f.Pos.File, f.JourneyID}
		i, known := indexOf[key]
		if !known {
			s := section{title: cmp.Or(names[f.JourneyID], f.JourneyID, f.Pos.File)}
			if names[f.JourneyID] != "" {
				s.subtitle = f.JourneyID
			}
			i, sections = len(sections), append(sections, s)
			indexOf[key] = i
		}
		sections[i].findings = append(sections[i].findings, f)
	}
	if between.findings != nil {
		sections = append(sections, between)
	}
	return sections
}

// witness returns a finding's evidence as aligned lines, each with its newline.
func (a *Audit) witness(indent string, f *finding.Finding) string {
	var p page
	if f.Witness != nil {
		p.columns(indent, f.Witness(a.Lang))
	}
	return p.String()
}

func (a *Audit) note(n journey.Note) string {
	if n.Pos.File == "" {
		return n.Text.In(a.Lang)
	}
	return n.Pos.String() + ": " + n.Text.In(a.Lang)
}

// stream renders n pieces on all cores, and writes them in order. Each buffer takes
// a run of pieces and is used again, so a long report is never held whole.
func stream(w io.Writer, n int, render func(out *bytes.Buffer, i int)) error {
	buffers := make([]bytes.Buffer, 8*runtime.GOMAXPROCS(0))
	run := min(16, 1+n/len(buffers))
	for start := 0; start < n; start += run * len(buffers) {
		runs := min(len(buffers), (n-start+run-1)/run)
		for _, out := range parallel.Map(runs, func(b int) *bytes.Buffer {
			out := buffers[b] // a copy, since neighbours would share a cache line
			for i := start + b*run; i < min(n, start+(b+1)*run); i++ {
				render(&out, i)
			}
			buffers[b] = out
			return &buffers[b]
		}) {
			if _, err := out.WriteTo(w); err != nil {
				return err
			}
		}
	}
	return nil
}
