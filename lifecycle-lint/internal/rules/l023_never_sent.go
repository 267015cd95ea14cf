package rules

import (
	"slices"

	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

var neverSent = Rule{
	ID: "L023", Name: "never-sent", Severity: finding.Warning, Applies: Live,
	Title: i18n.M("Mensagem que não vai sair", "Message that will not go out"),
	Why: i18n.M(
		"Num fluxo no ar, uma mensagem em rascunho é pulada em silêncio. O smart sending do Klaviyo descarta, sem adiar, a que chega perto demais da anterior no mesmo canal. "+
			"A janela é da conta e não vem no export; vale o padrão, de 16 horas para e-mail e 24 para os outros canais.",
		"In a live flow a draft message is skipped in silence. Klaviyo's smart sending drops, and does not postpone, one that comes too soon after the last on its channel. "+
			"The window is the account's and is not in the export, so the default is assumed: 16 hours for e-mail and 24 for the other channels."),
	Bad: `id: welcome
steps:
  - {id: welcome, type: message, channel: email}
  - {id: wait, type: delay, hours: 4}
  - {id: coupon, type: message, channel: email, smart_sending_hours: 16}
`,
	Good: `id: welcome
steps:
  - {id: welcome, type: message, channel: email}
  - {id: wait, type: delay, days: 1}
  - {id: coupon, type: message, channel: email, smart_sending_hours: 16}
`,
	Check: func(p *Pass) {
		reportDrafts(p)
		for _, channel := range journey.Channels {
			reportSmartSending(p, channel)
		}
	},
}

// goesOut reports whether a message is sent, or will be once its whole flow is switched on.
func goesOut(j *journey.Journey, message *journey.Step) bool { return !message.Draft || !j.Live() }

func reportDrafts(p *Pass) {
	var drafts []*journey.Step
	for _, node := range p.Flow.Nodes {
		if step := node.Step; step != nil && step.Type == journey.Message && !goesOut(p.Journey, step) && !slices.Contains(drafts, step) {
			drafts = append(drafts, step)
		}
	}
	if len(drafts) > 0 {
		p.Report(Defect{
			Step:   drafts[0],
			Detail: i18n.M("O fluxo está no ar, mas ninguém recebe o que está em rascunho: %s.", "The flow is live, but nobody gets what is in draft: %s.", labels(drafts)),
			Fix:    i18n.M("Ponha no ar o que deve sair e apague o resto.", "Set live what should go out, and delete the rest."),
		})
	}
}

func reportSmartSending(p *Pass, channel journey.Channel) {
	var widest *journey.Step
	for i := range p.Journey.Steps {
		if step := &p.Journey.Steps[i]; step.Channel == channel && step.SmartSending > 0 && (widest == nil || step.SmartSending > widest.SmartSending) {
			widest = step
		}
	}
	if widest == nil {
		return
	}
	var dropped []*journey.Step
	sends := func(step *journey.Step) bool {
		return step.Channel == channel && goesOut(p.Journey, step) && !slices.Contains(dropped, step)
	}
	eachGap(p.Flow, widest.SmartSending, sends, func(g gap) bool {
		if !sends(g.to) {
			return true
		}
		// Two messages with different filters are often meant for different people.
		if g.length >= g.to.SmartSending || g.to == g.from || len(g.from.Filters) > 0 && !sameFilters(g.from.Filters, g.to.Filters) {
			return false
		}
		dropped = append(dropped, g.to)
		when := i18n.M("%s depois de", "%s after", phrase.Duration(g.length))
		if g.length == 0 {
			when = i18n.M("junto com", "together with")
		}
		p.Report(Defect{
			Step: g.to,
			Detail: i18n.M(
				"%s sairia %s %s, dentro da janela de %s do smart sending, e é descartada.",
				"%s is due %s %s, inside smart sending's window of %s, and is dropped.",
				label(g.to), when, label(g.from), phrase.Duration(g.to.SmartSending)),
			Fix: i18n.M("Aumente a espera, ou desligue o smart sending nesta mensagem.", "Lengthen the delay, or switch smart sending off for this message."),
		})
		return true
	})
}

func sameFilters(a, b []journey.Filter) bool {
	return slices.EqualFunc(a, b, func(x, y journey.Filter) bool {
		return x.Field == y.Field && x.Op == y.Op && x.Window == y.Window && slices.Equal(x.Values, y.Values) && sameFilters(x.AnyOf, y.AnyOf)
	})
}
