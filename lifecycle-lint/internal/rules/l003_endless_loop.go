package rules

import (
	"slices"

	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

var endlessLoop = Rule{
	ID: "L003", Name: "endless-loop", Severity: finding.Error, Applies: Always,
	Title: i18n.M("Repetição sem teto", "Loop with no cap"),
	Why: i18n.M(
		"Quem nunca reage é quem mais recebe de uma repetição sem teto, até marcar como spam. Vale para um passo `loop` sem `max_iterations` e para um ciclo feito de `next` ou de caminhos. Em uma exportação, um ciclo que só consulta e espera, sem enviar nada, não conta.",
		"Whoever never reacts gets the most from a loop with no cap, until they mark it as spam. This covers a `loop` step with no `max_iterations`, and a cycle made of `next` or of arms. In an export, a cycle that only polls and waits, and sends nothing, does not count."),
	Bad: `id: nudge
steps:
  - {id: reminder, type: message, channel: email}
  - {id: wait, type: delay, days: 3}
  - {id: again, type: loop}
`,
	Good: `id: nudge
steps:
  - {id: reminder, type: message, channel: email}
  - {id: wait, type: delay, days: 3}
  - {id: again, type: loop, max_iterations: 2}
`,
	Check: func(p *Pass) {
		for step := range p.Steps(journey.Loop) {
			if step.MaxIterations <= 0 {
				reportEndless(p, step, p.Flow.Body(step),
					i18n.M("`%s` não tem `max_iterations`", "`%s` has no `max_iterations`", step.Label()),
					i18n.M("Defina `max_iterations`; 2 faz o trecho rodar duas vezes.", "Set `max_iterations`; 2 runs the body twice."))
			}
		}
		for _, cycle := range p.Flow.Cycles() {
			fix := i18n.M("Feche o ciclo com um passo `loop` que tenha `max_iterations`.", "Close the cycle with a `loop` step that has `max_iterations`.")
			if p.Journey.Imported() {
				fix = i18n.M("Conte as voltas e saia depois de duas ou três, ou remova a ligação de volta.", "Count the passes and leave after two or three, or remove the link back.")
			}
			reportEndless(p, cycle.From, cycle.Steps,
				i18n.M("`%s` volta para `%s` sem contar as voltas", "`%s` goes back to `%s` with nothing counting the passes", cycle.From.Label(), cycle.To.Label()), fix)
		}
	},
}

func reportEndless(p *Pass, at *journey.Step, body []*journey.Step, cause, fix i18n.Message) {
	if p.Journey.Imported() && slices.ContainsFunc(body, func(s *journey.Step) bool { return s.Until == journey.UntilReply }) {
		return // a conversation goes round only for as long as someone answers
	}
	var messages []string
	for _, step := range body {
		if step.Type == journey.Message {
			messages = append(messages, step.Label())
		}
	}
	messages = slices.Compact(messages)
	if messages == nil && p.Journey.Imported() {
		return // polling until an order ships is how these platforms wait for an event
	}
	until := i18n.M("para sempre", "for ever")
	if timeout := p.Journey.Timeout(); timeout > 0 {
		until = i18n.M("até o prazo de %s", "until the timeout at %s", phrase.Duration(timeout))
	}
	detail := i18n.M("%s: quem não reage fica dando voltas, %s.", "%s: whoever does not react keeps going around, %s.", cause, until)
	if messages != nil {
		detail = i18n.M("%s: quem não reage recebe %s de novo e de novo, %s.", "%s: whoever does not react gets %s again and again, %s.",
			cause, phrase.Some(messages, len(messages)), until)
	}
	p.Report(Defect{Step: at, Detail: detail, Fix: fix})
}
