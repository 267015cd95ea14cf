package brief

import (
	"context"
	"errors"
	"math"
	"strings"
	"time"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/stats"
	"example.com/lifecycle/segment-brief/internal/cohort"
	"example.com/lifecycle/segment-brief/internal/experiment"
	"example.com/lifecycle/segment-brief/internal/tools"
	"example.com/lifecycle/segment-brief/internal/validator"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// Input is a run that ended with an approved journey.
type Input struct {
	Question string
	Tools    *tools.Box
	Ranking  *cohort.Ranking // nil when there was no scan
	Plan     experiment.Plan
	// Remarks is the provider's own text, and Provider names it.
	Remarks, Provider string
	Notes             []string // on what the provider could not do
	Synthetic         bool
	JourneyFile       string
}

type builder struct {
	Input
	*validator.Verdict
	i18n.Lang
	base *cohort.Base
	doc  Document
}

// Build gathers the brief's numbers and words them.
func Build(ctx context.Context, in Input) (*Document, error) {
	b := &builder{Input: in, Verdict: in.Tools.Approved, Lang: in.Tools.Lang, base: in.Tools.Base}
	b.doc.Lang = b.Lang
	scores, err := in.Tools.RFM(ctx, b.Cohort.Where)
	if err != nil && !errors.Is(err, warehouse.ErrNoActivity) {
		return nil, err
	}
	b.headline()
	b.evidence()
	if err := b.retention(ctx); err != nil {
		return nil, err
	}
	b.stake()
	b.journey()
	b.test()
	b.runnersUp()
	b.recency(scores)
	b.method()
	return &b.doc, nil
}

func (b *builder) section(pt, en string) {
	b.doc.Sections = append(b.doc.Sections, Section{Heading: b.T(pt, en)})
}

func (b *builder) add(block Block) {
	section := &b.doc.Sections[len(b.doc.Sections)-1]
	section.Blocks = append(section.Blocks, block)
}

func (b *builder) say(pt, en string, args ...any) { b.add(Block{Text: b.T(pt, en, args...)}) }

// cite files a query, and points the last block at it.
func (b *builder) cite(pt, en, sql string) {
	number := len(b.doc.Queries) + 1
	b.doc.Queries = append(b.doc.Queries, Query{number, b.T(pt, en), sql})
	blocks := b.doc.Sections[len(b.doc.Sections)-1].Blocks
	blocks[len(blocks)-1].Query = number
}

func (b *builder) count(n int) string           { return b.Sprintf("%d", n) }
func (b *builder) percent(rate float64) string  { return i18n.Percent(rate).In(b.Lang) }
func (b *builder) whole(amount float64) string  { return b.count(int(math.Round(amount))) }
func (b *builder) share(holdout float64) string { return b.Sprintf("%s%%", i18n.Number(100*holdout)) }

func (b *builder) headline() {
	c, name := b.Cohort, b.base.RateName()
	kicker := []string{b.T("Briefing de segmento", "Segment brief")}
	if !b.base.AsOf.IsZero() {
		kicker = append(kicker, b.T("dados até %s", "data up to %s", b.base.AsOf.Format(b.T("02/01/2006", time.DateOnly))))
	}
	if b.Synthetic {
		kicker = append(kicker, b.T("base sintética", "synthetic base"))
	}
	b.doc.Kicker, b.doc.Title = strings.Join(kicker, " · "), b.base.Sentence(b.Lang, c.Filters)
	rate := Figure{b.percent(c.Inside.Rate()), name.In(b.Lang)}
	b.doc.Lead = b.T("Esta coorte tem %s de %s", "This cohort has a %s rate of %s", name, rate.Value)
	if b.base.Shape == warehouse.Orders {
		b.doc.Lead = b.T("Nesta coorte, %s passam %d dias sem comprar de novo", "In this cohort, %s go %d days without buying again", rate.Value, b.base.WindowDays)
	}
	if c.Rest.N > 0 {
		b.doc.Lead += b.T(", contra %s no resto da base", ", against %s in the rest of the base", b.percent(c.Rest.Rate()))
		rate.Label = b.T("de %s, contra %s no resto", "%s, against %s in the rest", name, b.percent(c.Rest.Rate()))
	}
	b.doc.Lead += b.T(". A proposta é uma jornada de %s para as %d pessoas ao alcance, com %s delas de fora para medir o efeito.",
		". The proposal is a journey of %s for the %d people within reach, with %s of them held out to measure its effect.",
		i18n.Count(len(b.Timeline.Sends), "mensagem", "mensagens", "message", "messages"), b.Audience.People, b.share(b.Journey.Holdout))
	b.doc.Figures = []Figure{rate, {b.count(b.Audience.People), b.T("pessoas ao alcance hoje", "people within reach today")}}
	if b.base.Shape == warehouse.Events {
		b.doc.Figures[1].Label += b.T(", %d delas nos primeiros %d dias", ", %d of them in their first %d days", b.Audience.Undecided, b.base.WindowDays)
	}
	if b.base.Stake != "" && b.Audience.Undecided > 0 && !b.base.OutcomeIsGood() {
		b.doc.Figures = append(b.doc.Figures, Figure{b.whole(b.Audience.Value), b.T("em jogo, em dinheiro (%s)", "at stake, in money (%s)", b.base.StakeMeaning)})
	}
	if b.Plan.Lift > 0 {
		b.doc.Figures = append(b.doc.Figures, Figure{cohort.Points(b.Plan.Lift).In(b.Lang), b.T("menor %s que o teste detecta", "smallest %s that the test detects", move(b.Plan))})
	}
}

func (b *builder) evidence() {
	c := b.Cohort
	b.section("Quem é, e o quanto se destaca", "Who they are, and how far they stand out")
	b.say("%d pessoas com desfecho conhecido atendem a esta condição, %s da base:", "%d people with a known outcome meet this condition, %s of the base:",
		c.Inside.N, b.percent(float64(c.Inside.N)/float64(b.base.Rows)))
	b.add(Block{Code: c.Where})
	groups := []group{{b.T("Coorte", "Cohort"), c.Inside, true}}
	if c.Rest.N > 0 {
		groups = append(groups, group{b.T("Resto da base", "Rest of the base"), c.Rest, false})
	}
	b.add(b.bars(groups))
	b.cite("A coorte contra o resto", "The cohort against the rest", b.base.EvidenceSQL(c.Where))
	if c.Rest.N > 0 {
		gap := stats.DiffProportions(c.Inside, c.Rest)
		b.say("A diferença é de %s (IC 95%%: %.1f a %.1f). %s", "The difference is %s (95%% CI: %.1f to %.1f). %s",
			cohort.Points(gap.Estimate), 100*gap.Low, 100*gap.High, b.standing(gap))
	}
	b.add(Block{Callout: b.T("Uma coorte é uma associação: diz com quem isso mais acontece, e não por quê. É o holdout que mostra se a jornada causa alguma mudança.",
		"A cohort is an association: it says whom this happens to most, and not why. The holdout is what shows whether the journey causes any change.")})
}

// standing says how much the difference can be trusted, given how the cohort was chosen.
func (b *builder) standing(gap stats.Difference) string {
	switch {
	case gap.Low <= 0 && b.base.OutcomeIsGood():
		return b.T("Os dados não mostram que este grupo converta mais do que os outros.", "The data does not show that this group converts more than the others.")
	case gap.Low <= 0:
		return b.T("Os dados não mostram que este grupo saia mais do que os outros.", "The data does not show that this group leaves more than the others.")
	case b.Ranking != nil && len(b.Ranking.Cohorts) > 0 && b.Ranking.Cohorts[0].Inside == b.Cohort.Inside:
		return b.T("É a primeira entre %d coortes candidatas, e continua significativa depois de corrigir por todas elas.",
			"It ranks first of %d candidate cohorts, and stays significant after correcting for all of them.", b.Ranking.Candidates)
	}
	return b.T("O intervalo vale para um grupo escolhido de antemão; se ele saiu de várias tentativas, é otimista.",
		"The interval holds for a group chosen beforehand; if it came from many tries, it is optimistic.")
}

func (b *builder) runnersUp() {
	if b.Ranking == nil {
		return
	}
	var groups []group
	var queries []string
	stronger := ""
	for _, found := range b.Ranking.Cohorts {
		if found.Inside != b.Cohort.Inside && len(groups) < 4 {
			label := b.base.Sentence(b.Lang, found.Filters)
			if shared := found.Inside.N - found.Own.N; shared > 0 {
				label += b.T(", fora os %d de coortes mais fortes", ", less the %d in stronger cohorts", shared)
			}
			groups = append(groups, group{label, found.Own, false})
			queries = append(queries, b.base.CountSQL(len(groups), found.Where+stronger))
		}
		stronger += "\n  AND (" + found.Where + ") IS NOT TRUE"
	}
	b.section("Outras coortes", "Runners-up")
	if len(groups) == 0 {
		b.say("Nenhuma outra coorte se destaca por conta própria.", "No other cohort stands out in its own right.")
		return
	}
	b.say("Estas também se destacam. Cada uma conta só quem não está em uma coorte mais forte.", "These stand out too. Each counts only those who are in no stronger cohort.")
	b.add(b.bars(groups))
	b.cite("As outras coortes", "The runners-up", strings.Join(queries, "\nUNION ALL ")+"\nORDER BY place")
}

func (b *builder) method() {
	b.section("Como foi medido", "How it was measured")
	points := []string{b.T("Pergunta: %s", "Question: %s", b.Question), b.base.Meaning().In(b.Lang)}
	points = append(points, b.Notes...)
	if b.Synthetic {
		points = append(points, b.T("Os dados são sintéticos: ninguém neles existe.", "The data is synthetic: nobody in it exists."))
	}
	for _, sentence := range b.base.Scope(b.Ranking) {
		points = append(points, sentence.In(b.Lang))
	}
	for _, note := range b.base.Warehouse.Notes() {
		points = append(points, b.T("Nota: %s.", "Note: %s.", strings.ReplaceAll(note.In(b.Lang), "`", "")))
	}
	b.add(Block{List: append(points, b.T("A jornada veio do provedor %s e foi aprovada pelo validador. Todo número foi calculado por código.",
		"The journey came from the provider %s and was approved by the validator. Every number was computed by code.", b.Provider))})
}
