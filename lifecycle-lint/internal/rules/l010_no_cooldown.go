package rules

import (
	"cmp"
	"strconv"

	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

var noCooldown = Rule{
	ID: "L010", Name: "no-cooldown", Severity: finding.Warning, Applies: Always,
	Title: i18n.M("Reentrada sem intervalo", "Re-entry with no cooldown"),
	Why: i18n.M(
		"Com reentrada livre, cada novo gatilho recomeça a jornada: quem abandona três carrinhos em uma tarde recebe a sequência três vezes.",
		"With free re-entry, every new trigger starts the journey again: someone who abandons three carts in an afternoon gets the sequence three times."),
	Bad: `id: cart
entry: {trigger: event, event: cart.abandoned, reentry: true}
`,
	Good: `id: cart
entry: {trigger: event, event: cart.abandoned, reentry: true, reentry_cooldown_days: 7}
`,
	Check: func(p *Pass) {
		entry := &p.Journey.Entry
		if !entry.Reentry || entry.Cooldown > 0 {
			return
		}
		p.Report(Defect{
			Pos: cmp.Or(entry.ReentryPos, entry.Pos), Fix: cooldownFix(p),
			Detail: i18n.M(
				"A mesma pessoa recomeça do primeiro passo a cada novo gatilho, mesmo que tenha acabado de receber tudo.",
				"The same person starts from the first step at every new trigger, even right after getting it all."),
		})
	},
}

// cooldownFix suggests a cooldown that outlasts the journey.
func cooldownFix(p *Pass) i18n.Message {
	days := 30
	if length, bounded := p.Walk.Length(); bounded {
		days = max(1, int((length+journey.Day-1)/journey.Day))
	}
	if p.Journey.Imported() {
		return i18n.M("Só permita a reentrada depois de %s ou mais.", "Allow re-entry only after %s or more.", i18n.Count(days, "dia", "dias", "day", "days"))
	}
	return i18n.M("Defina `reentry_cooldown_days: %s` ou mais.", "Set `reentry_cooldown_days: %s` or more.", strconv.Itoa(days))
}
