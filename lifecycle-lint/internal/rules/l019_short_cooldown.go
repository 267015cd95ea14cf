package rules

import (
	"cmp"

	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
)

var shortCooldown = Rule{
	ID: "L019", Name: "short-cooldown", Severity: finding.Warning, Applies: Active,
	Title: i18n.M("Intervalo de reentrada menor que a jornada", "Cooldown shorter than the journey"),
	Why: i18n.M(
		"Se a pessoa pode entrar de novo antes de terminar, ela vive duas cópias da jornada ao mesmo tempo, e recebe a primeira mensagem entre a segunda e a terceira. A duração conta todas as voltas das repetições, e acaba no prazo.",
		"If a person can enter again before finishing, they live through two copies of the journey at once, and get the first message between the second and the third. The length counts every pass of a loop, and ends at the timeout."),
	Bad: `id: browse
entry: {reentry: true, reentry_cooldown_days: 3}
steps:
  - {id: first, type: message, channel: email}
  - {id: wait, type: delay, days: 5}
  - {id: second, type: message, channel: email}
`,
	Good: `id: browse
entry: {reentry: true, reentry_cooldown_days: 7}
steps:
  - {id: first, type: message, channel: email}
  - {id: wait, type: delay, days: 5}
  - {id: second, type: message, channel: email}
`,
	Check: func(p *Pass) {
		entry := &p.Journey.Entry
		length, bounded := p.Walk.Length()
		if !entry.Reentry || entry.Cooldown == 0 || !bounded || length <= entry.Cooldown {
			return
		}
		p.Report(Defect{
			Pos: cmp.Or(entry.ReentryPos, entry.Pos), Fix: cooldownFix(p),
			Detail: i18n.M(
				"A jornada dura até %s, e a pessoa pode entrar de novo depois de %s: recebe o começo outra vez enquanto ainda espera o fim.",
				"The journey lasts up to %s, and a person can enter again after %s: they get its start again while still waiting for its end.",
				phrase.Duration(length), phrase.Duration(entry.Cooldown)),
		})
	},
}
