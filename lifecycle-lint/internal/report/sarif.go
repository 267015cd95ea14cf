package report

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"example.com/lifecycle/lifecycle-lint/internal/rules"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/finding"
)

// The part of SARIF 2.1.0 that code scanning reads.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Results []sarifResult `json:"results"`
		Tool    struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID       string     `json:"id"`
		Name     string     `json:"name"`
		Short    sarifText  `json:"shortDescription"`
		Full     sarifText  `json:"fullDescription"`
		Help     sarifText  `json:"help"`
		Defaults sarifLevel `json:"defaultConfiguration"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		sarifLevel
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID    string `json:"ruleId"`
		RuleIndex int    `json:"ruleIndex"`
		sarifNotification
		Locations []sarifLocation `json:"locations"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line   int `json:"startLine"`
				Column int `json:"startColumn"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifLevel struct {
		Level string `json:"level"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
)

func levelOf(severity finding.Severity) sarifLevel {
	return sarifLevel{[...]string{finding.Info: "note", finding.Warning: "warning", finding.Error: "error"}[severity]}
}

// SARIF writes the report for code scanning.
func (a *Audit) SARIF(w io.Writer) error {
	run := sarifRun{Results: []sarifResult{}, ColumnKind: "unicodeCodePoints"}
	run.Tool.Driver = sarifDriver{Name: "lifecycle-lint", Version: cmdline.Version()}
	for _, rule := range rules.All {
		why := sarifText{rule.Why.In(a.Lang)}
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule.ID, rule.Name, sarifText{rule.Title.In(a.Lang)}, why, why, levelOf(rule.Severity)})
	}
	invocation := sarifInvocation{Successful: !slices.ContainsFunc(a.Findings, func(f *finding.Finding) bool { return f.RuleID == rules.Unreadable.ID })}
	for _, note := range a.Notes {
		invocation.Notifications = append(invocation.Notifications, notification(finding.Info, a.note(note)))
	}
	run.Invocations = []sarifInvocation{invocation}

	root := repositoryRoot()
	log := sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
	return streamJSON(w, log, "results", len(a.Findings), func(i int) any {
		f := a.Findings[i]
		var at sarifLocation
		at.Physical.Artifact.URI = fileURI(fromRoot(root, f.Pos.File))
		at.Physical.Region.Line, at.Physical.Region.Column = max(f.Pos.Line, 1), max(f.Pos.Column, 1)
		return sarifResult{f.RuleID, slices.Index(rules.All, rules.Find(f.RuleID)), notification(f.Severity, a.message(f)), []sarifLocation{at}}
	})
}

// notification breaks up "[text](target)", which in a SARIF message is a link.
func notification(severity finding.Severity, text string) sarifNotification {
	return sarifNotification{levelOf(severity), sarifText{strings.ReplaceAll(text, "](", `\](`)}}
}

func fileURI(path string) string {
	if filepath.IsAbs(filepath.FromSlash(path)) {
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}).String()
	}
	return (&url.URL{Path: path}).String()
}
