package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"example.com/lifecycle/pkg/finding"
)

// Markdown writes the report for a pull request or a wiki.
func (a *Audit) Markdown(w io.Writer) error {
	if _, err := fmt.Fprintf(w, "# %s\n\n**%s**\n", a.Lang.T("Auditoria de jornadas", "Journey audit"), a.summary().In(a.Lang)); err != nil {
		return err
	}
	sections := a.sections()
	err := stream(w, len(sections), func(out *bytes.Buffer, i int) {
		fmt.Fprintf(out, "\n## %s\n", escape(sections[i].title))
		source := &source{read: a.Source}
		for _, f := range sections[i].findings {
			a.markdownFinding(out, f, source)
		}
	})
	if err != nil {
		return err
	}
	var out bytes.Buffer
	if a.Plan != "" {
		fmt.Fprintf(&out, "\n## %s\n", a.Lang.T("Por onde começar (escrito por um modelo)", "Where to start (written by a model)"))
		for paragraph := range strings.Lines(a.Plan) {
			if paragraph = strings.TrimSpace(paragraph); paragraph != "" {
				fmt.Fprintf(&out, "\n%s\n", markdown(paragraph))
			}
		}
	}
	if len(a.Notes) > 0 {
		fmt.Fprintf(&out, "\n## %s\n\n", a.Lang.T("O que não foi verificado", "What was not checked"))
	}
	for _, note := range a.Notes {
		fmt.Fprintf(&out, "- %s\n", markdown(a.note(note)))
	}
	_, err = out.WriteTo(w)
	return err
}

func (a *Audit) markdownFinding(out *bytes.Buffer, f *finding.Finding, source *source) {
	fmt.Fprintf(out, "\n### %s %s: %s\n\n", f.Severity.In(a.Lang), f.RuleID, f.Title.In(a.Lang))
	out.WriteString(code(f.Pos.String()))
	if line := source.excerpt(f.Pos, widest); line != "" {
		out.WriteString(" · " + code(line))
	}
	fmt.Fprintf(out, "\n\n%s\n\n", markdown(f.Detail.In(a.Lang)))
	if f.Witness != nil {
		// An indented block has no fence that its text could close.
		fmt.Fprintln(out, a.witness("    ", f))
	}
	fmt.Fprintf(out, "**%s** %s\n", a.Lang.T("Como corrigir:", "Fix:"), markdown(f.Fix.In(a.Lang)))
}

// markdown keeps a message's `code` spans, and nothing else in it is markup.
func markdown(message string) string {
	pieces := strings.Split(oneLine(message), "`")
	var out strings.Builder
	open := false
	for i, piece := range pieces {
		if piece == "" {
			continue
		}
		// Two spans in a row become one, since their backticks would pair up otherwise.
		if inCode := i%2 == 1 && i < len(pieces)-1; inCode != open {
			out.WriteByte('`')
			open = inCode
		}
		if !open {
			piece = escape(piece)
		}
		out.WriteString(piece)
	}
	if open {
		out.WriteByte('`')
	}
	return out.String()
}

func code(text string) string { return "`" + strings.ReplaceAll(oneLine(text), "`", "'") + "`" }

func escape(text string) string {
	var out strings.Builder
	for _, r := range oneLine(text) {
		if strings.ContainsRune("\\`*_[]<>#|~&@$!", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
