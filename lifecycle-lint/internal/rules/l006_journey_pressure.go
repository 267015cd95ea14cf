package rules

import (
	"math"
	"strings"

	"example.com/lifecycle/lifecycle-lint/internal/flow"
	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
)

var journeyPressure = Rule{
	ID: "L006", Name: "journey-pressure", Severity: finding.Warning, Applies: Active,
	Title: i18n.M("Mensagens demais em uma semana", "Too many messages in one week"),
	Why: i18n.M(
		"A pressão de pico é a maior soma de pesos de canal que uma pessoa pode receber em 168 horas, por qualquer caminho. Uma média esconderia uma rajada seguida de uma longa espera, e uma soma simples cobraria de uma pessoa os dois lados de uma decisão. O achado mostra a semana em que o pico acontece.",
		"Peak pressure is the largest sum of channel weights that one person can receive in 168 hours, along any path. An average would hide a burst followed by a long wait, and a plain sum would charge one person for both arms of a branch. The finding shows the week in which the peak happens."),
	Settings: []string{"max_journey_pressure", "channel_weights"},
	Bad: `id: launch
steps:
  - {id: teaser, type: message, channel: email}
  - {id: wait, type: delay, days: 2}
  - {id: offer, type: message, channel: sms}
  - {id: wait_more, type: delay, days: 3}
  - {id: last_call, type: message, channel: whatsapp}
`,
	Good: `id: launch
steps:
  - {id: teaser, type: message, channel: email}
  - {id: wait, type: delay, days: 2}
  - {id: offer, type: message, channel: sms}
  - {id: wait_more, type: delay, days: 5}
  - {id: last_call, type: message, channel: whatsapp}
`,
	Check: func(p *Pass) {
		peak, limit := p.Peak, p.Config.MaxJourneyPressure
		if peak.Pressure <= limit {
			return
		}
		d := Defect{Pos: peak.Witness[0].Step.Pos, Measure: peak.Pressure}
		if math.IsInf(peak.Pressure, 1) {
			d.Detail = i18n.M(
				"`%s` se repete quase sem espera entre uma volta e outra: a pressão não tem limite que se possa calcular.",
				"`%s` repeats with next to no wait between passes: the pressure has no limit that can be worked out.", peak.Witness[0].Step.Label())
			d.Fix = i18n.M("Ponha uma espera e um teto na repetição.", "Put a delay and a cap in the loop.")
			p.Report(d)
			return
		}
		span := i18n.M("de uma vez", "at once")
		if peak.Span > 0 {
			span = i18n.M("em %s", "in %s", phrase.Duration(peak.Span))
		}
		d.Detail = i18n.M("Uma pessoa pode receber %s %s: pressão %s, e o limite é %s.", "One person can get %s %s: pressure %s, and the limit is %s.",
			phrase.Messages(peak.Messages), span, phrase.Pressure(peak.Pressure, peak.UpperBound), phrase.Weight(limit))
		weights := p.Config.ChannelWeights
		d.Witness = func(lang i18n.Lang) []string { return witness(lang, &peak, len(peak.Witness), weights) }
		d.Fix = i18n.M(
			"Tire %s de pressão dessa semana: corte uma mensagem, use um canal mais leve ou alongue uma espera.",
			"Take %s of pressure out of that week: drop a message, use a lighter channel or lengthen a delay.", phrase.Weight(peak.Pressure-limit))
		p.Report(d)
	},
}

// witness lists the first few messages of a peak.
func witness(lang i18n.Lang, peak *flow.Peak, most int, weights flow.Weights) []string {
	lines := make([]string, 0, len(peak.Witness)+1)
	for _, send := range peak.Witness[:min(len(peak.Witness), most)] {
		channel := send.Step.Channel
		lines = append(lines, phrase.Day{At: send.At, AtLeast: send.AtLeast}.In(lang)+"\t"+phrase.Channel(channel)+
			"\t+"+phrase.Weight(weights.Of(channel)).In(lang)+"\t"+strings.TrimSpace(send.Step.Label()+" "+phrase.Via(send.Via)))
	}
	if more := peak.Messages - len(lines); more > 0 {
		lines = append(lines, lang.T("e mais %d", "and %d more", more))
	}
	return lines
}
