package rules

import (
	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

var deadStep = Rule{
	ID: "L015", Name: "dead-step", Severity: finding.Warning, Applies: Always,
	Title: i18n.M("Passo que ninguém alcança", "Step that nobody reaches"),
	Why: i18n.M(
		"Alguém escreveu, revisou e aprovou uma mensagem que nunca sai: nenhum caminho leva a ela, ou o prazo da jornada acaba antes. Uma mensagem marcada para o instante exato do prazo também não sai.",
		"Someone wrote, reviewed and approved a message that never goes out: no path leads to it, or the journey's timeout comes first. A message due at the very moment of the timeout is not sent either."),
	Bad: `id: trial
steps:
  - {id: wait, type: delay, days: 14}
  - {id: last_call, type: message, channel: email}
exit:
  - {when: timeout, after_days: 14}
`,
	Good: `id: trial
steps:
  - {id: wait, type: delay, days: 13}
  - {id: last_call, type: message, channel: email}
exit:
  - {when: timeout, after_days: 14}
`,
	Check: func(p *Pass) {
		reached, inTime, timeout := p.Flow.Reached(), p.Walk.InTime(), p.Journey.Timeout()
		for i := range p.Journey.Steps {
			switch step := &p.Journey.Steps[i]; {
			case p.Journey.Imported() && step.Type != journey.Message:
				// A canvas keeps spare nodes lying around; only a message is worth a finding.
			case !reached[i]:
				p.Report(Defect{
					Step:   step,
					Detail: i18n.M("Nenhum caminho leva a `%s`, então ninguém passa por ele.", "No path leads to `%s`, so it happens to nobody.", step.Label()),
					Fix:    i18n.M("Ligue-o a um passo anterior, ou apague-o.", "Link it to an earlier step, or delete it."),
				})
			case timeout > 0 && !inTime[i]:
				p.Report(Defect{
					Step: step,
					Detail: i18n.M(
						"O prazo de %s acaba antes que alguém chegue a `%s`, por qualquer caminho.",
						"The timeout of %s runs out before anyone gets to `%s`, along any path.", phrase.Duration(timeout), step.Label()),
					Fix: i18n.M("Aumente `after_days`, encurte uma espera ou apague o passo.", "Raise `after_days`, shorten a delay or delete the step."),
				})
			}
		}
	},
}
