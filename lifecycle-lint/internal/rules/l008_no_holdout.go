package rules

import (
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
)

var noHoldout = Rule{
	ID: "L008", Name: "no-holdout", Severity: finding.Warning, Applies: Declared,
	Title: i18n.M("Jornada sem grupo de controle", "Journey with no control group"),
	Why: i18n.M(
		"Parte das pessoas converteria de qualquer jeito. Sem um grupo que fica de fora, a jornada leva o crédito por elas, e ninguém sabe se ela ajuda ou atrapalha. Quando o tamanho da audiência é desconhecido, o achado é apenas informativo.",
		"Some people would convert anyway. With no group kept out, the journey takes the credit for them, and nobody knows whether it helps or harms. When the audience's size is unknown, the finding is only for information."),
	Settings: []string{"holdout_required_above"},
	Bad: `id: onboarding
audience: {segment: new_customers, estimated_size: 12000}
`,
	Good: `id: onboarding
audience: {segment: new_customers, estimated_size: 12000}
holdout: 10%
`,
	Check: func(p *Pass) {
		j, floor := p.Journey, p.Config.HoldoutRequiredAbove
		size := j.Audience.EstimatedSize
		d := Defect{Pos: j.HoldoutPos, Fix: i18n.M("Deixe uma parte de fora, como `holdout: 0.1`.", "Keep a share out, such as `holdout: 0.1`.")}
		switch {
		case j.Holdout > 0 || size != nil && *size < floor:
			return
		case size != nil:
			d.Detail = i18n.M(
				"Todas as %d pessoas recebem a jornada, então não haverá com quem comparar o resultado.",
				"All %d people get the journey, so there will be nobody to compare the result with.", *size)
		case floor == 0:
			d.Detail = i18n.M("Todos recebem a jornada, então não haverá com quem comparar o resultado.", "Everyone gets the journey, so there will be nobody to compare the result with.")
		default:
			d.Severity = finding.Info
			d.Detail = i18n.M(
				"Ninguém fica de fora, e o tamanho da audiência não foi informado. A partir de %d pessoas, um grupo de controle é exigido.",
				"Nobody is kept out, and the audience's size is not stated. From %d people up, a control group is required.", floor)
			d.Fix = i18n.M("Informe `audience.estimated_size`, ou defina `holdout: 0.1`.", "State `audience.estimated_size`, or set `holdout: 0.1`.")
		}
		p.Report(d)
	},
}
