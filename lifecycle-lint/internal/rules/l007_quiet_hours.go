package rules

import (
	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

var quietHours = Rule{
	ID: "L007", Name: "no-quiet-hours", Severity: finding.Warning, Applies: Active,
	Title: i18n.M("Canal intrusivo sem horário de silêncio", "Intrusive channel with no quiet hours"),
	Why: i18n.M(
		"SMS, push e WhatsApp fazem o telefone tocar. As esperas contam a partir da entrada, então quem entra de madrugada é acordado de madrugada.",
		"SMS, push and WhatsApp make a phone ring. Delays count from entry, so someone who enters at night is woken at night."),
	Bad: `id: cart
steps:
  - {id: reminder, type: message, channel: sms}
`,
	Good: `id: cart
steps:
  - {id: reminder, type: message, channel: sms, respects_quiet_hours: true}
`,
	Check: func(p *Pass) {
		for step := range p.Steps(journey.Message) {
			if !step.Channel.Intrusive() || step.RespectsQuietHours {
				continue
			}
			fix := i18n.M("Ligue o horário de silêncio na plataforma e marque `respects_quiet_hours: true`.", "Switch quiet hours on in the platform, and set `respects_quiet_hours: true`.")
			switch p.Journey.ImportedFrom {
			case journey.Klaviyo:
				fix = i18n.M("Ligue Quiet Hours nesta mensagem.", "Switch Quiet Hours on for this message.")
			case journey.N8n:
				fix = i18n.M("Antes de enviar, confira a hora do cliente e espere até a manhã se for noite.", "Before sending, check the customer's hour, and wait for the morning if it is night.")
			}
			p.Report(Defect{Step: step, Fix: fix, Detail: i18n.M(
				"O %s `%s` sai a qualquer hora, inclusive às 3 da manhã.",
				"The %s `%s` goes out at any hour, 3 in the morning included.", phrase.Channel(step.Channel), step.Label())})
		}
	},
}
