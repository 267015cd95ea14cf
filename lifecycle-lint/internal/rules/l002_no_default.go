package rules

import (
	"slices"

	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

var noDefaultArm = Rule{
	ID: "L002", Name: "no-default-arm", Severity: finding.Error, Applies: Always,
	Title: i18n.M("Decisão sem caminho padrão", "Branch with no default arm"),
	Why: i18n.M(
		"Sempre há alguém que não se encaixa em nenhum caminho, nem que seja por um campo vazio, e essa pessoa para sem que ninguém veja. O caminho padrão se chama `default`, `else`, `otherwise`, `padrao` ou `padrão`.",
		"Someone always fits no arm, if only because a field is empty, and that person stops where nobody sees. The default arm is called `default`, `else`, `otherwise`, `padrao` or `padrão`."),
	Bad: `id: cart
steps:
  - id: by_value
    type: branch
    branches: {high: [coupon], low: [exit]}
  - {id: coupon, type: message, channel: email}
`,
	Good: `id: cart
steps:
  - id: by_value
    type: branch
    branches: {high: [coupon], default: [exit]}
  - {id: coupon, type: message, channel: email}
`,
	Check: func(p *Pass) {
		for step := range p.Steps(journey.Branch) {
			if slices.ContainsFunc(step.Arms, journey.Arm.IsDefault) {
				continue
			}
			names := make([]string, len(step.Arms))
			for i, arm := range step.Arms {
				names[i] = arm.Name
			}
			detail := i18n.M(
				"`%s` só prevê %s. Quem não se encaixa, por um campo vazio que seja, para ali e não recebe mais nada.",
				"`%s` provides only for %s. Whoever does not fit, if only for an empty field, stops there and gets nothing more.",
				step.Label(), phrase.Some(names, len(names)))
			if len(names) == 0 {
				detail = i18n.M("`%s` não tem caminho algum: todos param ali.", "`%s` has no arms: everyone stops there.", step.Label())
			}
			fix := i18n.M("Acrescente um caminho `default`, mesmo que seja só `[sair]`.", "Add a `default` arm, even if it is only `[exit]`.")
			if p.Journey.Imported() {
				fix = i18n.M("Acrescente uma saída para os demais casos (no n8n, Fallback Output).", "Add an output for all other cases (in n8n, Fallback Output).")
			}
			p.Report(Defect{Step: step, Detail: detail, Fix: fix})
		}
	},
}
