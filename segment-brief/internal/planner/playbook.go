package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/segment-brief/internal/cohort"
	"example.com/lifecycle/segment-brief/internal/header"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// playbook is a stock journey for a kind of data.
type playbook struct {
	name, metric, goal i18n.Message // goal is the event that ends it
	days               int          // of the window and of the timeout
	touches            []touch
}

type touch struct {
	day         int
	channel     journey.Channel
	id, purpose i18n.Message
}

func playbookFor(base *cohort.Base) playbook {
	m := i18n.M
	switch {
	case base.OutcomeIsGood():
		goal := i18n.Verbatim(header.Slug(base.Outcome))
		return playbook{m("Conversão", "Conversion"), m("conversao", "conversion"), goal, 14, []touch{
			{0, journey.Email, m("convite", "invitation"), m("Um convite com um só pedido, ligado ao que a pessoa já fez.", "An invitation with one request, tied to what the person has already done.")},
			{7, journey.Email, m("incentivo", "incentive"), m("Um incentivo com prazo, para quem não veio sozinho.", "An incentive with a deadline, for those who did not come unprompted.")},
		}}
	case base.Shape == warehouse.Events:
		return playbook{m("Ativação", "Activation"), m("retencao_d%v", "retention_d%v", fmt.Sprint(base.WindowDays)), m("voltou_a_usar", "became_active"), 14, []touch{
			{0, journey.Email, m("proximo_passo", "next_step"), m("Um único próximo passo, pequeno, com link direto para ele.", "One small next step, with a link straight to it.")},
			{3, journey.Push, m("lembrete", "reminder"), m("Lembrete curto, que retoma de onde a pessoa parou.", "A short reminder that picks up where the person stopped.")},
			{7, journey.Email, m("oferta_de_ajuda", "offer_of_help"), m("Pergunta o que travou e oferece ajuda de uma pessoa.", "Asks what got in the way, and offers a person's help.")},
		}}
	case base.Shape == warehouse.Orders:
		return playbook{m("Recompra", "Repurchase"), m("recompra_em_%vd", "repurchase_in_%vd", fmt.Sprint(base.WindowDays)), m("pedido_feito", "order_placed"), 30, []touch{
			{0, journey.Email, m("recomendacao", "recommendation"), m("Produtos que combinam com a última compra, sem desconto.", "Products that go with the last purchase, at full price.")},
			{7, journey.Email, m("mais_vendidos", "best_sellers"), m("Os mais vendidos e as novidades desde o último pedido.", "Best sellers, and what is new since the last order.")},
			{14, journey.Email, m("incentivo", "incentive"), m("Um incentivo com prazo. Vem por último, para não pagar por quem voltaria sozinho.", "An incentive with a deadline. It comes last, so as not to pay those who would return anyway.")},
		}}
	default:
		return playbook{m("Retenção", "Retention"), m("retencao_d90", "retention_d90"), m("aceitou_oferta", "accepted_offer"), 30, []touch{
			{0, journey.Email, m("como_esta", "check_in"), m("Uma pergunta só: como está sendo? Respostas ruins vão para o atendimento.", "One question: how is it going? Bad answers go to support.")},
			{7, journey.Email, m("o_que_voce_tem", "what_you_have"), m("O que a pessoa já paga e ainda não usa.", "What the person already pays for and does not use yet.")},
			{14, journey.Email, m("oferta_para_ficar", "offer_to_stay"), m("Uma vantagem em troca de um compromisso mais longo.", "A benefit in return for a longer commitment.")},
		}}
	}
}

// draft fits the playbook to a cohort.
func (p *plan) draft(filters []journey.Filter, holdout float64) *journey.Journey {
	base, book := p.Tools.Base, playbookFor(p.Tools.Base)
	label := labelOf(filters)
	if base.Shape == warehouse.Orders && len(filters) == 1 { // "um_unico_pedido" says more than "frequency"
		label = header.Slug(base.Clauses(p.lang, filters)[0])
	}
	window := journey.Filter{Field: windowField(base, filters), Op: journey.WithinDays, Values: []string{fmt.Sprint(max(book.days, 2*base.KnownOnDay(filters)))}}
	j := &journey.Journey{
		ID:     p.freeID(header.Slug(book.name.In(p.lang)) + "_" + label),
		Name:   book.name.In(p.lang) + ": " + i18n.List(base.Clauses(p.lang, filters)).In(p.lang),
		Status: journey.Active,
		Audience: journey.Audience{
			Segment: label, Filters: append(slices.Clone(filters), window), Suppression: []string{"unsubscribed", "bounced"},
		},
		Entry:         journey.Entry{Trigger: "segment"},
		Holdout:       holdout,
		SuccessMetric: book.metric.In(p.lang),
		Exits: []journey.Exit{
			{When: journey.OnEvent, Event: cmp.Or(missingEvent(base, filters), book.goal.In(p.lang))},
			{When: journey.OnTimeout, After: time.Duration(book.days) * journey.Day},
		},
	}
	if day := base.KnownOnDay(filters); day > 0 {
		j.Description = p.lang.T("Avalie o segmento só %d dias após o cadastro, quando a contagem fecha.", "Check the segment only %d days after sign-up, when the count is in.", day)
	}
	for i, t := range book.touches {
		if i > 0 {
			wait := time.Duration(t.day-book.touches[i-1].day) * journey.Day
			j.Steps = append(j.Steps, journey.Step{ID: p.lang.T("espera_%d", "wait_%d", i), Type: journey.Delay, Wait: wait})
		}
		id := t.id.In(p.lang)
		j.Steps = append(j.Steps, journey.Step{
			ID: id, Type: journey.Message, Channel: t.channel, Template: id, Note: t.purpose.In(p.lang), RespectsQuietHours: t.channel.Intrusive(),
		})
	}
	return j
}

// windowField is the sign-up date, unless the cohort may be one that people grow into with time.
func windowField(base *cohort.Base, filters []journey.Filter) string {
	growsInto := base.Shape == warehouse.OneTable && slices.ContainsFunc(filters, func(f journey.Filter) bool { return f.Op == journey.Gt || f.Op == journey.Gte })
	if base.Signup == "" || base.Shape == warehouse.Orders || growsInto {
		return cohort.EnteredSegment
	}
	return base.Signup
}

// missingEvent is the event that the cohort does too little of. Doing it ends the journey.
func missingEvent(base *cohort.Base, filters []journey.Filter) string {
	for _, f := range filters {
		for _, feature := range base.Features {
			if feature.Name == f.Field && feature.Event != "" && (f.Op == journey.Lte || f.Op == journey.Lt || slices.Equal(f.Values, []string{"0"}) && f.Op == journey.Equals) {
				return feature.Event
			}
		}
	}
	return ""
}

// labelOf names a cohort by its telling values, which "Yes" and "1" are not, or else by its columns.
func labelOf(filters []journey.Filter) string {
	var values, fields []string
	for _, f := range filters {
		if value := header.Slug(strings.Join(f.Values, " ")); (f.Op == journey.Equals || f.Op == journey.In) && len(value) > 3 && value != "true" && value != "false" {
			values = append(values, value)
		}
		fields = append(fields, header.Slug(f.Field))
	}
	return cmp.Or(strings.Join(values, "_"), strings.Join(slices.Compact(fields), "_"))
}

func (p *plan) freeID(wanted string) string {
	id := wanted
	for n := 2; slices.ContainsFunc(p.Tools.Validator.Portfolio, func(j *journey.Journey) bool { return j.ID == id }); n++ {
		id = fmt.Sprintf("%s_%d", wanted, n)
	}
	return id
}
