package rules

import (
	"slices"

	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

var audienceOverlap = Rule{
	ID: "L011", Name: "audience-overlap", Severity: finding.Warning, Applies: Live,
	Title: i18n.M("Audiências sobrepostas", "Overlapping audiences"),
	Why: i18n.M(
		"Duas jornadas com quase a mesma definição falam com as mesmas pessoas sem saber uma da outra. A sobreposição é a parte da menor definição (segmento e filtros) que a outra também tem, comparando os filtros pelo significado. Ela é zero quando ninguém pode estar nas duas, ou quando uma suprime a outra.",
		"Two journeys with nearly the same definition talk to the same people, unaware of each other. Overlap is the share of the smaller definition (segment and filters) that the other also has, with filters compared by meaning. It is zero when nobody can be in both, or when one suppresses the other."),
	Settings: []string{"audience_overlap_threshold"},
	Bad: `id: winback
audience:
  segment: customers
  filters: [{field: last_order, op: more_than_days, value: 30}]
---
id: clearance
audience:
  segment: customers
  filters: [{field: last_order, op: more_than_days, value: 45}]
`,
	Good: `id: winback
audience:
  segment: customers
  filters: [{field: last_order, op: more_than_days, value: 30}]
---
id: clearance
audience:
  segment: customers
  filters: [{field: last_order, op: more_than_days, value: 45}]
  suppression: ["journey:winback"]
`,
	CheckPortfolio: func(p *Portfolio) {
		index := p.audiences()
		for _, group := range index.Overlapping() {
			j, others := index.members[group.Seed].Journey, p.others(group, group.Seed)
			share := i18n.M("%s%% ou mais", "%s%% or more", i18n.Number(100*p.Config.AudienceOverlapThreshold))
			if group.Size == 2 {
				pair := slices.Collect(group.Members())
				share = i18n.M("%.0f%%", "%.0f%%", 100*index.Overlap(pair[0], pair[1]))
			}
			p.Report(j, Defect{
				Pos: j.Audience.Pos, Related: others,
				Detail: i18n.M(
					"A audiência de `%s` coincide em %s com a de %s: a mesma pessoa pode estar nelas ao mesmo tempo.",
					"The audience of `%s` overlaps by %s with that of %s: the same person can be in them at the same time.",
					j.ID, share, phrase.Some(others, group.Size-1)),
				Fix: keepApartFix(j, others[0]),
			})
		}
	},
}

func keepApartFix(j *journey.Journey, other string) i18n.Message {
	if j.Imported() {
		return i18n.M(
			"Decida qual tem prioridade e exclua da outra quem estiver nela, ou separe as audiências com um filtro.",
			"Decide which comes first and exclude its people from the other, or part the audiences with a filter.")
	}
	return i18n.M(
		"Decida qual tem prioridade e suprima-a na outra (aqui seria `journey:%s` em `audience.suppression`), ou separe as audiências com um filtro.",
		"Decide which comes first and suppress it in the other (here, `journey:%s` in `audience.suppression`), or part the audiences with a filter.", other)
}
