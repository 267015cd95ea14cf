package rules

import (
	"slices"

	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/suggest"
)

var noTimeWindow = Rule{
	ID: "L005", Name: "no-time-window", Severity: finding.Warning, Applies: Always,
	Title: i18n.M("Segmento sem janela de tempo", "Segment with no time window"),
	Why: i18n.M(
		"Um segmento sem janela nunca esquece: quem se qualificou há três anos continua nele. Têm janela os operadores `within_days`, `within_hours`, `last_n_days`, `since` e `between_dates`; `more_than_days` não tem. Uma exportação não é cobrada, pois o gatilho já diz quando se entra.",
		"A segment with no window never forgets: whoever qualified three years ago is still in it. The operators with a window are `within_days`, `within_hours`, `last_n_days`, `since` and `between_dates`; `more_than_days` has none. An export is not asked for one, since its trigger says when people enter."),
	Bad: `id: winback
audience:
  filters:
    - {field: last_order, op: more_than_days, value: 60}
`,
	Good: `id: winback
audience:
  filters:
    - {field: last_order, op: more_than_days, value: 60}
    - {field: last_order, op: within_days, value: 180}
`,
	Check: func(p *Pass) {
		audience := &p.Journey.Audience
		if p.Journey.Imported() || slices.ContainsFunc(audience.Filters, hasWindow) {
			return
		}
		d := Defect{
			Pos: audience.Pos,
			Detail: i18n.M(
				"Nenhum filtro limita há quanto tempo a pessoa se qualificou: quem entrou no segmento há anos é tratado como quem entrou ontem.",
				"No filter limits how long ago a person qualified: someone who joined the segment years ago is treated like someone who joined yesterday."),
			Fix: i18n.M(
				"Acrescente um filtro com janela, como `{field: ultima_atividade, op: within_days, value: 180}`.",
				"Add a filter with a window, such as `{field: last_seen, op: within_days, value: 180}`."),
		}
		for _, f := range audience.Filters {
			if near, ok := mistypedWindow(f.Op); ok {
				d.Pos, d.Fix = f.Pos, i18n.M("`%s` não é um operador conhecido. Você quis dizer `%s`?", "`%s` is not a known operator. Did you mean `%s`?", string(f.Op), near)
			}
		}
		p.Report(d)
	},
}

func hasWindow(f journey.Filter) bool {
	if len(f.AnyOf) > 0 {
		return !slices.ContainsFunc(f.AnyOf, func(choice journey.Filter) bool { return !hasWindow(choice) })
	}
	return f.Op.HasWindow() || f.Window != ""
}

func mistypedWindow(op journey.Op) (near string, ok bool) {
	if op == "" || slices.Contains(journey.Ops, op) {
		return "", false
	}
	var windows []string
	for _, known := range journey.Ops {
		if known.HasWindow() {
			windows = append(windows, string(known))
		}
	}
	return suggest.Nearest(string(op), windows)
}
