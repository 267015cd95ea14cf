package report

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/lifecycle/lifecycle-lint/internal/rules"
	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
)

// Rules describes rules from their own documentation and examples.
type Rules struct {
	Rules  []*rules.Rule
	InFull bool // with the examples, and not only a line each
	Lang   i18n.Lang
	Style  cmdline.Style
}

var scopes = map[rules.Scope]struct {
	name string
	text i18n.Message
}{
	rules.Always:   {"always", i18n.M("todas", "all")},
	rules.Active:   {"active", i18n.M("ativas e exportações", "active, and exports")},
	rules.Live:     {"live", i18n.M("ativas", "active")},
	rules.Declared: {"declared", i18n.M("ativas, só YAML", "active, YAML only")},
}

// ExampleFile names the file that holds one of a rule's examples.
func ExampleFile(example string) string {
	if strings.HasPrefix(strings.TrimSpace(example), "{") {
		return "example.json"
	}
	return "example.yaml"
}

// Try audits one of a rule's examples, and returns that rule's findings.
func Try(rule *rules.Rule, example string) ([]*finding.Finding, error) {
	in, err := lint.Read(context.Background(), []lint.Source{{Name: ExampleFile(example), Read: func() ([]byte, error) { return []byte(example), nil }}})
	if err != nil {
		return nil, err
	}
	if len(in.Unreadable) > 0 && rule != &rules.Unreadable {
		return nil, in.Unreadable[0].Detail
	}
	return slices.DeleteFunc(in.Audit(lint.DefaultConfig()).Findings, func(f *finding.Finding) bool { return f.RuleID != rule.ID }), nil
}

// outcome is what the bad example really gives.
func (r *Rules) outcome(rule *rules.Rule, style cmdline.Style) (string, error) {
	findings, err := Try(rule, rule.Bad)
	p, audit := &page{Style: style}, &Audit{Lang: r.Lang}
	for _, f := range findings {
		audit.writeFinding(p, f, &source{read: func(string) []byte { return []byte(rule.Bad) }})
	}
	return strings.TrimRight(p.String(), "\n"), err
}

// Text writes the rules for a terminal.
func (r *Rules) Text(w io.Writer) error {
	p := &page{Style: r.Style}
	var rows [][]string
	for _, rule := range r.Rules {
		severity, scope := p.bySeverity(rule.Severity, rule.Severity.In(r.Lang)), scopes[rule.Applies].text.In(r.Lang)
		if !r.InFull {
			rows = append(rows, []string{p.Bold(rule.ID), severity, rule.Title.In(r.Lang), p.Dim(scope)})
			continue
		}
		outcome, err := r.outcome(rule, r.Style)
		if err != nil {
			return err
		}
		p.heading(rule.ID+" "+rule.Title.In(r.Lang), rule.Name)
		p.line(severity, r.Lang.T(" · jornadas: %s", " · journeys: %s", scope), "\n")
		p.prose("", "", rule.Why.In(r.Lang))
		if len(rule.Settings) > 0 {
			p.line("\n", r.Lang.T("Configuração: %s", "Settings: %s", strings.Join(rule.Settings, ", ")))
		}
		p.line("\n", p.Red(r.Lang.T("Ruim", "Bad")), "\n\n", indented(rule.Bad), "\n\n", outcome)
		p.line("\n", p.Green(r.Lang.T("Bom", "Good")), "\n\n", indented(rule.Good))
	}
	if !r.InFull {
		p.line(cmdline.Table("", rows))
		p.line(r.Lang.T("lifecycle-lint rules ID mostra o motivo, um exemplo ruim e um bom.", "lifecycle-lint rules ID shows the reason, a bad example and a good one."))
	}
	_, err := p.WriteTo(w)
	return err
}

func indented(text string) string {
	return "    " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n    ")
}

// PageName is the file name of a rule's page in the docs.
func PageName(rule *rules.Rule) string { return rule.ID + ".md" }

// Markdown writes the docs' page of each rule, or their index.
func (r *Rules) Markdown(w io.Writer) error {
	var out bytes.Buffer
	if !r.InFull {
		out.WriteString(r.Lang.T(
			"# Regras\n\n| Regra | Severidade | Jornadas | Encontra |\n|---|---|---|---|\n",
			"# Rules\n\n| Rule | Severity | Journeys | Finds |\n|---|---|---|---|\n"))
	}
	for _, rule := range r.Rules {
		severity, scope, title := rule.Severity.In(r.Lang), scopes[rule.Applies].text.In(r.Lang), rule.Title.In(r.Lang)
		if !r.InFull {
			fmt.Fprintf(&out, "| [%s](%s) | %s | %s | %s |\n", rule.ID, PageName(rule), severity, scope, title)
			continue
		}
		outcome, err := r.outcome(rule, cmdline.Style{})
		if err != nil {
			return err
		}
		fmt.Fprintf(&out, "# %s: %s\n\n`%s` · %s%s", rule.ID, title, rule.Name, severity, r.Lang.T(" · jornadas: %s", " · journeys: %s", scope))
		if len(rule.Settings) > 0 {
			out.WriteString(r.Lang.T(" · configuração: `%s`", " · settings: `%s`", strings.Join(rule.Settings, "`, `")))
		}
		fmt.Fprintf(&out, "\n\n%s\n\n## %s\n\n%s\n\n```text\n%s\n```\n\n## %s\n\n%s\n",
			rule.Why.In(r.Lang), r.Lang.T("Ruim", "Bad"), fenced(rule.Bad), outcome, r.Lang.T("Bom", "Good"), fenced(rule.Good))
	}
	_, err := out.WriteTo(w)
	return err
}

func fenced(example string) string {
	return "```" + strings.TrimPrefix(ExampleFile(example), "example.") + "\n" + strings.TrimSpace(example) + "\n```"
}

// JSON writes the rules as one document.
func (r *Rules) JSON(w io.Writer) error {
	type record struct {
		ID       string   `json:"id"`
		Name     string   `json:"name"`
		Severity string   `json:"severity"`
		Applies  string   `json:"applies"`
		Title    string   `json:"title"`
		Why      string   `json:"why"`
		Settings []string `json:"settings,omitempty"`
		Bad      string   `json:"bad"`
		Good     string   `json:"good"`
	}
	records := make([]record, len(r.Rules))
	for i, rule := range r.Rules {
		records[i] = record{
			rule.ID, rule.Name, rule.Severity.String(), scopes[rule.Applies].name,
			rule.Title.In(r.Lang), rule.Why.In(r.Lang), rule.Settings, rule.Bad, rule.Good,
		}
	}
	return cmdline.WriteJSON(w, map[string][]record{"rules": records})
}
