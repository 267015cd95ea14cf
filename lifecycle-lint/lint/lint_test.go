package lint_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/testenv"
)

func auditText(t *testing.T, text string) *lint.Report {
	t.Helper()
	in, err := lint.Read(t.Context(), []lint.Source{{Name: "j.yaml", Read: func() ([]byte, error) { return []byte(text), nil }}})
	if err != nil || in.Unreadable != nil {
		t.Fatalf("%v %v in\n%s", err, in.Unreadable[0].Detail, text)
	}
	return in.Audit(lint.DefaultConfig())
}

// outline writes one rule's findings as "journey/step+related severity".
func outline(findings []*finding.Finding, rule string) string {
	var lines []string
	for _, f := range findings {
		if f.RuleID == rule {
			where := strings.Join(append([]string{strings.TrimSuffix(f.JourneyID+"/"+f.StepID, "/")}, f.Related...), "+")
			lines = append(lines, where+" "+f.Severity.String())
		}
	}
	return strings.Join(lines, "; ")
}

func TestNearMisses(t *testing.T) {
	const (
		mail    = "{id: m, type: message, channel: email}"
		day     = "{id: d, type: delay, days: 1}"
		twoSMS  = "steps: [{type: message, channel: sms}, {type: message, channel: sms}]"
		members = "audience: {segment: s, filters: [%s]}\n" + twoSMS + "\n"
	)
	portfolio := func(filters ...string) string {
		var text string
		for i, f := range filters {
			text += fmt.Sprintf("---\nid: %c\n"+members, 'a'+i, f)
		}
		return text
	}
	for _, c := range []struct{ rule, text, want string }{
		{"L001", "id: j\nstatus: Draft", ""},
		{"L001", "id: j\nstatus: actve", "j error"},
		{"L001", "id: j\nimported_from: klaviyo", ""},
		{"L002", "steps: [{id: b, type: branch, branches: {yes: [], PADRÃO: []}}]", ""},
		{"L002", "status: draft\nsteps: [{id: b, type: branch, branches: {yes: [], no: []}}]", "j/b error"},
		{"L002", "steps: [{id: b, type: parallel, branches: {x: [], y: []}}]", ""},
		{"L003", "steps: [" + mail + ", {id: w, type: delay, days: 1, next: m}]", "j/w error"},
		{"L003", "steps: [" + day + ", {id: b, type: branch, branches: {again: [m], default: []}}, {id: m, type: message, channel: sms, next: d}]", "j/m error"},
		{"L003", "steps: [" + mail + ", {id: l, type: loop, max_iterations: 2, next: m}]", "j/l error"},
		{"L003", "steps: [" + mail + ", {id: l, type: loop, max_iterations: 2}, {id: k, type: loop, max_iterations: 2}]", ""},
		{"L003", "imported_from: n8n\nsteps: [{id: w, type: delay, days: 1, next: w}]", ""},
		{"L004", "steps: [" + day + "]", ""},
		{"L004", "audience: {suppression: [Bounced, UNSUBSCRIBED]}\nsteps: [" + mail + "]", ""},
		{"L005", "audience: {filters: [{field: f, op: since, value: 2027-01-01}]}", ""},
		{"L005", "audience: {filters: [{field: f, op: within_dys, value: 3}]}", "j warning"},
		{"L006", twoSMS, ""},
		{"L006", "status: draft\nimported_from: n8n\nsteps: [" + mail + ", {type: loop, max_iterations: 5}]", "j warning"},
		{"L007", "steps: [{id: a, type: message, channel: in_app}, {id: b, type: message, channel: Push}]", "j/b warning"},
		{"L008", "audience: {estimated_size: 4999}", ""},
		{"L008", "audience: {estimated_size: 5000}\nholdout: 0", "j warning"},
		{"L008", "id: j", "j info"},
		{"L009", "id: j", "j error"},
		{"L009", "success_metric: taxa_abertura", "j warning"},
		{"L009", "success_metric: CTR", "j warning"},
		{"L009", "success_metric: emailClicks", "j warning"},
		{"L009", "success_metric: resends_prevented", ""},
		{"L009", "success_metric: abertura_de_conta", ""},
		{"L010", "entry: {reentry: no}", ""},
		{"L010", "entry: {reentry: yes, reentry_cooldown_days: 0}", "j warning"},
		{"L011", portfolio("{field: p, value: x}", "{field: p, value: y}"), ""},
		{"L011", portfolio("", "", "") + "status: paused", "a+b warning"},
		{"L012", portfolio("", "{field: p, value: x}", "{field: p, value: y}"), "a+b error; a+c error"},
		{"L012", portfolio("{field: p, op: in, value: [x, y]}", "{field: p, op: in, value: [y, z]}", "{field: p, op: in, value: [z, x]}"), ""},
		{"L012", "id: a\naudience: {segment: s}\n---\nid: b\naudience: {segment: s}\nsteps: [" + mail + ", {type: loop, max_iterations: 9}]", ""},
		{"L013", "x-mail: &m {type: message, chanel: sms}\nsteps: [{<<: *m, id: a}, {<<: *m, id: b}]", "j/a warning"},
		{"L013", "steps: [{id: m, type: message, channel: sms, days: 2}]", "j/m warning"},
		{"L014", "steps: [" + mail + ", " + mail + "]", "j/m error"},
		{"L014", "steps: [{id: l, type: loop, to: nowhere, max_iterations: 2}, {id: u, type: update, next: sair}]", "j/l error"},
		{"L014", "steps: [{id: m, type: message, channel: telegram}]", "j/m error"},
		{"L014", "id: a\nstatus: archived\n---\nid: a", "a error"},
		{"L015", "steps: [{id: a, type: update, next: exit}, " + mail + "]", "j/m warning"},
		{"L015", "steps: [" + day + ", {id: l, type: loop, max_iterations: 3}, " + mail + "]\nexit: [{after_days: 3}]", "j/m warning"},
		{"L015", "steps: [{id: b, type: branch, branches: {slow: [d], default: []}}, " + day + ", " + mail + "]\nexit: [{after_days: 1}]", ""},
		{"L019", "entry: {reentry: true, reentry_cooldown_days: 2}\nsteps: [" + day + ", {type: loop, max_iterations: 3}]", "j warning"},
		{"L019", "entry: {reentry: true, reentry_cooldown_days: 2}\nsteps: [" + day + ", {type: loop}]\nexit: [{after_days: 2}]", ""},
		{"L021", "id: a\nentry: {event: 'journey:b'}\n---\nid: b\nentry: {event: a.completed}", "a+b error"},
		{"L021", "id: a\nentry: {event: tagged}\nsteps: [{id: u, type: webhook, emits: [tagged]}]", "a/u error"},
		{"L021", "id: a\nentry: {event: x}\nexit: [y]\n---\nid: b\nentry: {event: y}\nexit: [x]", ""},
	} {
		if got := outline(auditText(t, c.text).Findings, c.rule); got != c.want {
			t.Errorf("%s gave %q, want %q, on\n%s", c.rule, got, c.want, c.text)
		}
	}
}

func TestAThousandJourneysOnOneAudienceAreOneGroup(t *testing.T) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "---\nid: j%d\naudience: {segment: s, filters: [{field: seen, op: within_days, value: %[1]d}]}\nsteps: [{type: message, channel: email}]\n", i)
	}
	groups := slices.DeleteFunc(auditText(t, text.String()).Findings, func(f *finding.Finding) bool { return f.Related == nil })
	if len(groups) != 2 || len(groups[0].Related) != 999 || groups[1].Measure != 1000 {
		t.Errorf("got %d findings between journeys", len(groups))
	}
}

func TestIgnoreComments(t *testing.T) {
	const text = `%s
id: j
steps:
  %s
  - id: a
    type: message
    channel: sms %s
    %s
  - {id: b, type: message, channel: sms} %s
`
	const ignore = "# lifecycle-lint: ignore L007 the courier is at the door"
	for slot, want := range []string{"", "j/b warning", "j/b warning", "j/b warning", "j/a warning"} {
		comments := []any{"", "", "", "", ""}
		comments[slot] = ignore
		if got := outline(auditText(t, fmt.Sprintf(text, comments...)).Findings, "L007"); got != want {
			t.Errorf("a comment in slot %d left %q, want %q", slot, got, want)
		}
	}

	r := auditText(t, "id: j\nfoo: 1 # lifecycle-lint: ignore L013, L001\nbar: 2\nx-a: '# lifecycle-lint: ignore L009'\n# lifecycle-lint: ignore L7\n# lifecycle-lint: ignore L003\n---\nid: k")
	if got := outline(r.Findings, "L013") + " | " + outline(r.Findings, "L001"); got != "j warning | k error" || r.Ignored != 2 {
		t.Errorf("left %q, with %d ignored", got, r.Ignored)
	}
	if len(r.Notes) != 2 || !strings.Contains(r.Notes[0].Text.Error(), "did you mean L007") || !strings.Contains(r.Notes[1].Text.Error(), "no L003") {
		t.Errorf("notes on idle comments: %v", r.Notes)
	}
}

func TestPublicExamples(t *testing.T) {
	for folder, want := range map[string]finding.Summary{"journeys": {Error: 5, Warning: 12}, "fixed": {}} {
		in, err := lint.Load(t.Context(), []string{testenv.Shared(t, "flows/native/"+folder)})
		if err != nil {
			t.Fatal(err)
		}
		findings := slices.DeleteFunc(in.Audit(lint.DefaultConfig()).Findings, func(f *finding.Finding) bool { return f.RuleID == "L013" && folder != "fixed" })
		if got := finding.Summarize(findings); got != want {
			t.Errorf("%s gave %+v, want %+v", folder, got, want)
		}
		var peaks []float64
		for _, j := range in.Journeys {
			peaks = append(peaks, lint.TimelineOf(j, lint.DefaultConfig()).Pressure)
		}
		if folder == "journeys" && !slices.Equal(peaks, []float64{4.5, 2.5, 8}) {
			t.Errorf("peaks = %v", peaks)
		}
	}
}

func TestConfig(t *testing.T) {
	top := t.TempDir()
	read := func(text string) (lint.Config, error) {
		if err := os.WriteFile(filepath.Join(top, ".lifecycle-lint.yaml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return lint.FindConfig(filepath.Join(top, "a", "b"))
	}
	config, err := read("max_journey_pressure: 2,5\nmax_weekly_pressure:\nchannel_weights: {E-mail: 3, telegram: 1}\ndisabled_rules: [l001, no-holdout]\ndowngrade_to_warning: L009")
	if err != nil || config.MaxWeeklyPressure != 6 {
		t.Fatal(config, err)
	}
	findings := lint.Audit([]*journey.Journey{{ID: "j", Steps: []journey.Step{{Type: journey.Message, Channel: journey.Email}, {Type: journey.Message, Channel: "telegram"}}}}, config)
	var got []string
	for _, f := range findings {
		got = append(got, f.RuleID+" "+f.Severity.String())
	}
	if want := []string{"L004 error", "L005 warning", "L006 warning", "L009 warning"}; !slices.Equal(got, want) {
		t.Errorf("findings = %v, want %v", got, want)
	}
	for text, want := range map[string]string{
		"max_weekly_presure: 9":          `did you mean "max_weekly_pressure"`,
		"disabled_rules: [L7]":           "did you mean L007",
		"disabled_rules: [L000]":         "cannot be disabled",
		"audience_overlap_threshold: 60": ":1:29: 60 is out of range",
		"channel_weights: {sms: -1}":     "out of range",
		"exclude: ['[']":                 "not a valid pattern",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func ExampleAuditAgainst() {
	sms := journey.Step{Type: journey.Message, Channel: journey.SMS, RespectsQuietHours: true}
	everyone := journey.Audience{Segment: "customers"}
	live := &journey.Journey{ID: "renewal", Audience: everyone, Steps: []journey.Step{sms, sms}}
	candidate := &journey.Journey{ID: "upgrade", Audience: everyone, Steps: []journey.Step{sms, sms}}

	for _, f := range lint.AuditAgainst(candidate, []*journey.Journey{live}, lint.DefaultConfig()) {
		if f.Related != nil {
			fmt.Println(f.RuleID, f.Severity, f.JourneyID, f.Related)
		}
	}
	// Output:
	// L011 warning renewal [upgrade]
	// L012 error renewal [upgrade]
}
