package rules

import (
	"cmp"
	"slices"
	"strings"

	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

var missingSuppression = Rule{
	ID: "L004", Name: "missing-suppression", Severity: finding.Error, Applies: Declared,
	Title: i18n.M("Supressão obrigatória ausente", "Required suppression missing"),
	Why: i18n.M(
		"Escrever para quem se descadastrou desrespeita um pedido explícito. Insistir em endereços que devolvem estraga a reputação do remetente, e com ela a entrega de todas as outras jornadas.",
		"Writing to someone who unsubscribed goes against what they asked. Writing on to addresses that bounce spoils the sender's reputation, and with it the delivery of every other journey."),
	Bad: `id: newsletter
audience:
  suppression: [unsubscribed]
steps:
  - {id: digest, type: message, channel: email}
`,
	Good: `id: newsletter
audience:
  suppression: [unsubscribed, bounced]
steps:
  - {id: digest, type: message, channel: email}
`,
	Check: func(p *Pass) {
		if !slices.ContainsFunc(p.Journey.Steps, func(s journey.Step) bool { return s.Type == journey.Message }) {
			return
		}
		audience := &p.Journey.Audience
		var missing []string
		var who []i18n.Message
		require := func(list string, people i18n.Message) {
			if !slices.ContainsFunc(audience.Suppression, func(s string) bool { return strings.EqualFold(s, list) }) {
				missing, who = append(missing, list), append(who, people)
			}
		}
		require("unsubscribed", i18n.M("para quem se descadastrou", "to people who unsubscribed"))
		require("bounced", i18n.M("para endereços que já devolveram", "to addresses that have bounced"))
		if missing != nil {
			p.Report(Defect{
				Pos: cmp.Or(audience.SuppressionPos, audience.Pos), Measure: float64(len(missing)),
				Detail: i18n.M("As mensagens vão também %s.", "The messages also go %s.", i18n.List(who)),
				Fix:    i18n.M("Acrescente %s a `audience.suppression`.", "Add %s to `audience.suppression`.", phrase.Some(missing, len(missing))),
			})
		}
	},
}
