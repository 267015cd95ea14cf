package rules

import (
	"slices"
	"strconv"
	"strings"

	"example.com/lifecycle/lifecycle-lint/internal/audience"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

var brokenFilters = Rule{
	ID: "L018", Name: "broken-filters", Severity: finding.Error, Applies: Always,
	Title: i18n.M("Filtros que barram todos, ou quase ninguém", "Filters that stop everybody, or almost nobody"),
	Why: i18n.M(
		"Filtros que se contradizem deixam a jornada, ou uma mensagem, sem ninguém, e nada avisa. "+
			"Exclusões ligadas por OU fazem o contrário: basta escapar de uma para passar. No Klaviyo, as condições de um grupo são ligadas por OU, e os grupos por E.",
		"Filters that contradict each other leave the journey, or one message, with nobody, and nothing says so. "+
			"Exclusions joined by OR do the opposite: escaping one is enough to pass. In Klaviyo the conditions of a group are ORed, and the groups are ANDed."),
	Bad: `id: offer
audience:
  filters:
    - any_of:
        - {field: orders, op: equals, value: 0, window: 10 days}
        - {field: refunds, op: equals, value: 0, window: 10 days}
steps:
  - {id: offer, type: message, channel: email}
`,
	Good: `id: offer
audience:
  filters:
    - {field: orders, op: equals, value: 0, window: 10 days}
    - {field: refunds, op: equals, value: 0, window: 10 days}
steps:
  - {id: offer, type: message, channel: email}
`,
	Check: checkFilters,
}

func checkFilters(p *Pass) {
	j := p.Journey
	reportORedExclusions(p, nil, j.Audience.Filters)
	for i := range j.Audience.Filters {
		if f := &j.Audience.Filters[i]; needsLaterEvent(f, j.Entry.Event) {
			p.Report(Defect{
				Pos: f.Pos,
				Detail: i18n.M(
					"Ninguém entra: o filtro pede %s, e na entrada nada aconteceu ainda.",
					"Nobody enters: the filter asks for %s, and on entry nothing has happened yet.", describeFilter(f)),
				Fix: i18n.M("Leve a condição para uma mensagem ou um ramo depois de uma espera.", "Move the condition to a message or a split after a delay."),
			})
		}
	}
	if reportContradiction(p, nil, j.Audience.Filters) {
		return
	}
	for i := range j.Steps {
		step := &j.Steps[i]
		if step.Type != journey.Message || len(step.Filters) == 0 {
			continue
		}
		reportORedExclusions(p, step, step.Filters)
		filters := step.Filters
		if j.ImportedFrom == journey.Klaviyo { // which tests the flow's filter again before each message
			filters = slices.Concat(j.Audience.Filters, filters)
		}
		reportContradiction(p, step, filters)
	}
}

func reportContradiction(p *Pass, step *journey.Step, filters []journey.Filter) bool {
	a, b := audience.Contradiction(filters)
	if a == nil {
		return false
	}
	outcome := i18n.M("Ninguém entra", "Nobody enters")
	if step != nil {
		outcome = i18n.M("Ninguém recebe %s", "Nobody gets %s", label(step))
	}
	detail := i18n.M("%s: é preciso ter %s e também %s.", "%s: it takes both %s and %s.", outcome, describeFilter(a), describeFilter(b))
	if a == b {
		detail = i18n.M("%s: %s não vale para ninguém.", "%s: %s holds for nobody.", outcome, describeFilter(a))
	}
	p.Report(Defect{
		Step: step, Pos: b.Pos, Detail: detail,
		Fix: i18n.M("Remova uma das condições ou, se basta uma, ligue-as por OU.", "Remove one of the conditions or, if either will do, join them with OR."),
	})
	return true
}

func reportORedExclusions(p *Pass, step *journey.Step, filters []journey.Filter) {
	for i := range filters {
		group := &filters[i]
		if !allExclude(group.AnyOf) {
			continue
		}
		outcome := i18n.M("entra", "enters")
		if step != nil {
			outcome = i18n.M("recebe %s", "gets %s", label(step))
		}
		p.Report(Defect{
			Step: step, Pos: group.Pos,
			Detail: i18n.M(
				"Só é barrado quem cai nas %d exclusões ao mesmo tempo; quem cai em uma só ainda %s. A condição é %s.",
				"Only someone caught by all %d exclusions at once is stopped; someone caught by one still %s. The condition is %s.",
				len(group.AnyOf), outcome, describeFilter(group)),
			Fix: i18n.M("Ligue as exclusões por E: cada uma no seu próprio grupo.", "Join the exclusions with AND: each in a group of its own."),
		})
	}
}

// allExclude reports whether the alternatives are different things that a person must not be or have done.
func allExclude(anyOf []journey.Filter) bool {
	different := false
	for _, f := range anyOf {
		never := f.Op == journey.Equals && f.Window != "" && slices.Equal(f.Values, []string{"0"})
		// Two missing fields, or "not blank", are how one asks for either of two things.
		negates := strings.HasPrefix(string(f.Op), "not_") && f.Op != journey.NotExists &&
			slices.ContainsFunc(f.Values, func(v string) bool { return v != "" && v != "0" })
		if !never && !negates {
			return false
		}
		different = different || f.Field != anyOf[0].Field || !slices.Equal(f.Values, anyOf[0].Values)
	}
	return different
}

// needsLaterEvent reports whether f wants something done since entering, other than the trigger itself.
func needsLaterEvent(f *journey.Filter, trigger string) bool {
	for i := range f.AnyOf {
		if !needsLaterEvent(&f.AnyOf[i], trigger) {
			return false
		}
	}
	if len(f.AnyOf) > 0 {
		return true
	}
	if f.Window != journey.SinceEntry || len(f.Values) != 1 || trigger != "" && strings.HasPrefix(f.Field, trigger) {
		return false
	}
	count, err := strconv.ParseFloat(f.Values[0], 64)
	return err == nil && (f.Op == journey.Gt && count >= 0 || (f.Op == journey.Gte || f.Op == journey.Equals) && count > 0)
}

func describeFilter(f *journey.Filter) i18n.Message {
	if len(f.AnyOf) > 0 {
		const shown = 4
		text := describeFilter(&f.AnyOf[0])
		for i := 1; i < min(len(f.AnyOf), shown); i++ {
			text = i18n.M("%s OU %s", "%s OR %s", text, describeFilter(&f.AnyOf[i]))
		}
		if len(f.AnyOf) > shown {
			text = i18n.M("%s OU …", "%s OR …", text)
		}
		return text
	}
	text := strings.TrimSpace(f.Field + " " + string(f.Op) + " " + strings.Join(f.Values, ", "))
	if f.Window != "" {
		text += " (" + f.Window + ")"
	}
	return i18n.Verbatim("`" + text + "`")
}
