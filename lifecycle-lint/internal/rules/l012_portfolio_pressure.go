package rules

import (
	"math"

	"example.com/lifecycle/lifecycle-lint/internal/audience"
	"example.com/lifecycle/lifecycle-lint/internal/flow"
	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
)

var portfolioPressure = Rule{
	ID: "L012", Name: "portfolio-pressure", Severity: finding.Error, Applies: Live,
	Title: i18n.M("Juntas, as jornadas passam do limite semanal", "Together, the journeys pass the weekly limit"),
	Why: i18n.M(
		"É o defeito que só existe entre dois fluxos: cada um parece razoável sozinho, e o cliente recebe a soma. A regra junta jornadas sobrepostas em que uma pessoa pode estar ao mesmo tempo, e soma seus picos de pressão. Cada grupo é relatado uma só vez.",
		"This is the defect that exists only between two flows: each looks reasonable alone, and the customer gets the sum. The rule gathers overlapping journeys that one person can be in together, and adds up their peak pressures. Each group is reported once."),
	Settings: []string{"max_weekly_pressure", "audience_overlap_threshold", "channel_weights"},
	Bad: `id: renewal
audience: {segment: subscribers}
steps:
  - {id: notice, type: message, channel: sms}
  - {id: wait, type: delay, days: 3}
  - {id: reminder, type: message, channel: whatsapp}
---
id: upgrade
audience: {segment: subscribers}
steps:
  - {id: pitch, type: message, channel: email}
  - {id: wait, type: delay, days: 1}
  - {id: coupon, type: message, channel: sms}
`,
	Good: `id: renewal
audience: {segment: subscribers}
steps:
  - {id: notice, type: message, channel: sms}
  - {id: wait, type: delay, days: 3}
  - {id: reminder, type: message, channel: whatsapp}
---
id: upgrade
audience: {segment: subscribers, suppression: ["journey:renewal"]}
steps:
  - {id: pitch, type: message, channel: email}
  - {id: wait, type: delay, days: 1}
  - {id: coupon, type: message, channel: sms}
`,
	CheckPortfolio: func(p *Portfolio) {
		index := p.audiences()
		peaks := make([]float64, len(index.members))
		for i, m := range index.members {
			peaks[i] = m.Peak.Pressure
		}
		for _, group := range index.Together(peaks, p.Config.MaxWeeklyPressure) {
			reportTogether(p, group)
		}
	},
}

func reportTogether(p *Portfolio, group audience.Group) {
	const mostShown, mostSends = 4, 8
	var sum flow.Peak
	var shown []int
	members, weights := p.audiences().members, p.Config.ChannelWeights
	for i := range group.Members() {
		peak := &members[i].Peak
		sum.Pressure, sum.Messages, sum.UpperBound = sum.Pressure+peak.Pressure, sum.Messages+peak.Messages, sum.UpperBound || peak.UpperBound
		if len(shown) < mostShown {
			shown = append(shown, i)
		}
	}
	heaviest, others := members[shown[0]].Journey, p.others(group, shown[0])
	p.Report(heaviest, Defect{
		Pos: heaviest.Audience.Pos, Related: others, Measure: math.Round(sum.Pressure*1000) / 1000,
		Detail: i18n.M(
			"Uma pessoa pode estar em %s ao mesmo tempo e receber %s em uma semana: pressão %s, e o limite é %s.",
			"One person can be in %s at the same time and get %s in one week: pressure %s, and the limit is %s.",
			phrase.Some(append([]string{heaviest.ID}, others[:min(len(others), mostShown)]...), group.Size),
			phrase.Messages(sum.Messages), phrase.Pressure(sum.Pressure, sum.UpperBound), phrase.Weight(p.Config.MaxWeeklyPressure)),
		Witness: func(lang i18n.Lang) (lines []string) {
			for _, i := range shown {
				m := members[i]
				lines = append(lines, lang.T("%s, pressão %s:", "%s, pressure %s:", m.ID, phrase.Pressure(m.Peak.Pressure, m.Peak.UpperBound)))
				lines = append(lines, witness(lang, &m.Peak, mostSends, weights)...)
			}
			return lines
		},
		Fix: keepApartFix(heaviest, others[0]),
	})
}
