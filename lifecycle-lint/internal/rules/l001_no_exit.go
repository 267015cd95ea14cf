package rules

import (
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
)

var noExit = Rule{
	ID: "L001", Name: "no-exit", Severity: finding.Error, Applies: Declared,
	Title: i18n.M("Jornada sem critério de saída", "Journey with no exit criterion"),
	Why: i18n.M(
		"Sem um critério de saída, quem já fez o que a jornada pedia continua recebendo o pedido. Declare o evento que a encerra e um prazo para quem nunca reage.",
		"With no exit criterion, someone who has done what the journey asked keeps being asked. Declare the event that ends it, and a timeout for whoever never reacts."),
	Bad: `id: winback
steps:
  - {id: offer, type: message, channel: email}
`,
	Good: `id: winback
steps:
  - {id: offer, type: message, channel: email}
exit:
  - {when: event, event: order.completed}
  - {when: timeout, after_days: 14}
`,
	Check: func(p *Pass) {
		if len(p.Journey.Exits) > 0 {
			return
		}
		p.Report(Defect{
			Detail: i18n.M(
				"Nada tira uma pessoa desta jornada: quem já fez o que ela pede continua recebendo as mensagens.",
				"Nothing takes a person out of this journey: whoever has done what it asks keeps getting its messages."),
			Fix: i18n.M(
				"Acrescente `exit` com o evento de sucesso e um prazo, como `{when: timeout, after_days: 14}`.",
				"Add `exit` with the success event and a timeout, such as `{when: timeout, after_days: 14}`."),
		})
	},
}
