package rules

import (
	"slices"
	"strings"

	"example.com/lifecycle/lifecycle-lint/internal/flow"
	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

var triggerCycle = Rule{
	ID: "L021", Name: "trigger-cycle", Severity: finding.Error, Applies: Live,
	Title: i18n.M("Jornadas que disparam uma à outra", "Journeys that trigger each other"),
	Why: i18n.M(
		"Nenhuma das jornadas tem repetição, e mesmo assim a pessoa nunca sai: um passo de uma causa o evento de entrada da outra, e vice-versa. Um passo causa os eventos em `emits`; um `update` ou `webhook` causa também o que está em `template` (`status=dormente` é o evento `status.dormente`); e uma jornada causa `journey:ID` e `ID.completed`. Uma jornada com `reentry: false` quebra o ciclo.",
		"Neither journey has a loop, and still the person never gets out: a step of one causes the other's entry event, and the other way round. A step causes the events in `emits`; an `update` or `webhook` also causes what its `template` says (`status=dormant` is the event `status.dormant`); and a journey causes `journey:ID` and `ID.completed`. A journey with `reentry: false` breaks the cycle."),
	Bad: `id: sunset
entry: {event: status.inactive, reentry: true}
steps:
  - {id: mark, type: update, template: status=dormant}
---
id: revive
entry: {event: status.dormant, reentry: true}
steps:
  - {id: mark, type: update, template: status=inactive}
`,
	Good: `id: sunset
entry: {event: status.inactive, reentry: true}
steps:
  - {id: mark, type: update, template: status=dormant}
---
id: revive
entry: {event: status.dormant, reentry: false}
steps:
  - {id: mark, type: update, template: status=inactive}
`,
	CheckPortfolio: func(p *Portfolio) {
		g := newTriggers(p.Members)
		for _, cycle := range flow.Components(len(g.next), func(v int) []int { return g.next[v] }) {
			g.report(p, cycle)
		}
	},
}

// triggers links journeys through events, so that many on one event make few edges.
// The first vertices are the journeys, and the rest the events that start one.
type triggers struct {
	members []*Member
	next    [][]int
	causes  [][]*journey.Step // of each journey's edges; nil when it is the journey's own end
}

func newTriggers(members []*Member) *triggers {
	g := &triggers{members: members, next: make([][]int, len(members)), causes: make([][]*journey.Step, len(members))}
	events := map[string]int{}
	for i, m := range members {
		saysOnce := !m.Entry.Reentry && m.Entry.ReentryPos.Line > 0
		if event := eventKey(m.Entry.Event); event != "" && !saysOnce {
			if events[event] == 0 {
				events[event], g.next = len(g.next), append(g.next, nil)
			}
			g.next[events[event]] = append(g.next[events[event]], i)
		}
	}
	for i, m := range members {
		if len(events) == 0 {
			break
		}
		link := func(cause *journey.Step, key string) {
			if v := events[key]; v > 0 {
				g.next[i], g.causes[i] = append(g.next[i], v), append(g.causes[i], cause)
			}
		}
		id := eventKey(m.ID)
		link(nil, "journey."+id)
		link(nil, id+".completed")
		link(nil, "journey."+id+".completed")
		for s := range m.Steps {
			step := &m.Steps[s]
			for _, event := range step.Emits {
				link(step, eventKey(event))
			}
			if step.Type == journey.Update || step.Type == journey.Webhook {
				link(step, eventKey(step.Template))
			}
		}
	}
	return g
}

// eventKey makes one name of status=dormant, status.dormant and Status: Dormant.
func eventKey(event string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(event), func(r rune) bool { return strings.ContainsRune(".=: ", r) }), ".")
}

func (g *triggers) report(p *Portfolio, cycle []int) {
	const mostShown = 8
	inCycle := func(v int) bool { _, found := slices.BinarySearch(cycle, v); return found }
	var ids []string
	var d Defect
	var links []i18n.Message
	for _, i := range cycle {
		if i >= len(g.members) {
			break
		}
		m := g.members[i]
		if ids = append(ids, m.ID); len(ids) > mostShown {
			continue
		}
		edge := slices.IndexFunc(g.next[i], inCycle)
		started := g.members[g.next[g.next[i][edge]][slices.IndexFunc(g.next[g.next[i][edge]], inCycle)]]
		cause := i18n.M("ao terminar", "on ending")
		if step := g.causes[i][edge]; step != nil {
			if cause = i18n.Verbatim(step.Label()); i == cycle[0] {
				d.Step = step
			}
		}
		links = append(links, i18n.M("%s\t%s\t→ %s\t→ %s", "%s\t%s\t→ %s\t→ %s", m.ID, cause, started.Entry.Event, started.ID))
	}
	d.Related = ids[1:]
	d.Witness = func(lang i18n.Lang) (lines []string) {
		for _, link := range links {
			lines = append(lines, link.In(lang))
		}
		return lines
	}
	d.Detail = i18n.M(
		"%s disparam uma à outra: quem entra em uma passa de mão em mão, sem fim.",
		"%s trigger each other: whoever enters one is handed around without end.", phrase.Some(ids, len(ids)))
	if len(ids) == 1 {
		d.Detail = i18n.M("`%s` causa o próprio gatilho: quem entra nela recomeça sem fim.", "`%s` causes its own trigger: whoever enters it starts over without end.", ids[0])
	}
	d.Fix = i18n.M("Proíba a reentrada em uma das jornadas, ou tire o passo que fecha o ciclo.", "Forbid re-entry in one of the journeys, or take out the step that closes the cycle.")
	p.Report(g.members[cycle[0]].Journey, d)
}
