package brief

import (
	"fmt"
	"math"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/stats"
	"example.com/lifecycle/segment-brief/internal/cohort"
	"example.com/lifecycle/segment-brief/internal/experiment"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// move names what the test looks for.
func move(plan experiment.Plan) i18n.Message {
	if plan.Way == stats.Up {
		return i18n.M("alta", "rise")
	}
	return i18n.M("queda", "fall")
}

// Sensitivity says what the planned holdout can detect.
func Sensitivity(plan experiment.Plan) i18n.Message {
	if plan.Lift == 0 {
		return i18n.M("%d tratados e %d no holdout não detectam %s alguma com 80%% de poder.",
			"%d treated and %d held out detect no %s at all with 80%% power.", plan.Treated, plan.Control, move(plan))
	}
	return i18n.M("%d tratados e %d no holdout detectam uma %s de %s com 80%% de poder.",
		"%d treated and %d held out detect a %s of %s with 80%% power.", plan.Treated, plan.Control, move(plan), cohort.Points(plan.Lift))
}

func (b *builder) test() {
	plan, rate := b.Plan, b.Cohort.Inside.Rate()
	b.section("O teste", "The test")
	b.say("%s A conta parte da taxa da coorte, %s, em um teste bilateral a 5%%.", "%s That starts from the cohort's rate, %s, in a two-sided test at 5%%.", Sensitivity(plan), b.percent(rate))
	if plan.Goal > 0 {
		b.add(Block{Callout: b.T("Como referência, uma boa jornada levaria a taxa de %s a %s (%s). %s", "As a yardstick, a good journey would take the rate from %s to %s (%s). %s",
			b.percent(rate), b.percent(rate+float64(plan.Way)*plan.Goal), cohort.Points(plan.Goal), b.advice())})
	}
	table := &Table{Head: []string{"holdout", b.T("de fora", "held out"),
		b.T("menor %s detectável", "smallest detectable %s", move(plan)), b.T("pessoas para ver %s", "people to see %s", cohort.Points(plan.Goal))}}
	for _, d := range plan.Choices {
		lift, share := b.T("nenhuma", "none"), b.share(d.Holdout)
		if d.Lift > 0 {
			lift = cohort.Points(d.Lift).In(b.Lang)
		}
		if d == plan.Design {
			share = b.T("proposto: %s", "proposed: %s", share)
		}
		table.Rows = append(table.Rows, []string{share, b.count(d.Control), lift, b.count(d.Needed)})
	}
	b.add(Block{Table: table})
	skip := ""
	if b.base.Shape == warehouse.Events { // so that the readout counts activity in the same days as the evidence
		skip = fmt.Sprint(" --skip-days ", b.base.FromDay-1)
	}
	b.wait()
	if b.base.WindowDays > 0 {
		b.say("O desfecho leva %d dias para aparecer; antes disso, o teste enxerga menos do que a tabela diz.",
			"The outcome takes %d days to show; before then, the test sees less than the table says.", b.base.WindowDays)
	}
	b.say("Para sortear os braços hoje e ler o resultado depois, com as mesmas opções de dados deste briefing:", "To draw the arms today and read the result later, with the same data options as this brief:")
	b.add(Block{Code: b.T("segment-brief export %s --data DADOS > publico.csv\nsegment-brief readout --assignment publico.csv --data DADOS_NOVOS%s",
		"segment-brief export %s --data DATA > audience.csv\nsegment-brief readout --assignment audience.csv --data NEWER_DATA%s", b.JourneyFile, skip)})
}

// advice says whether the holdout can detect the plan's goal, and what would.
func (b *builder) advice() string {
	plan, best := b.Plan, b.Plan.Best()
	switch usual := plan.Choices[0]; {
	case plan.Enough(plan.Design) && !plan.Enough(usual):
		return b.T("Um holdout de %s seria pequeno demais para ver isso; o de %s basta.", "A %s holdout would be too small to see that; the %s one is enough.",
			b.share(usual.Holdout), b.share(plan.Holdout))
	case plan.Enough(plan.Design):
		return b.T("O holdout de %s basta para ver isso.", "The %s holdout is enough to see that.", b.share(plan.Holdout))
	case plan.Enough(best):
		return b.T("O holdout de %s é pequeno demais para ver isso; um de %s basta.", "The %s holdout is too small to see that; a %s one is enough.",
			b.share(plan.Holdout), b.share(best.Holdout))
	}
	return b.T("O público de hoje é pequeno demais para ver isso, com qualquer holdout. Com %s de fora, bastam %d pessoas; com %s, seriam %d.",
		"Today's audience is too small to see that, with any holdout. With %s held out, %d people are enough; with %s, it would take %d.",
		b.share(best.Holdout), best.Needed, b.share(plan.Choices[0].Holdout), plan.Choices[0].Needed)
}

// wait says how long the split must run to gather enough people whom the rate can still befall.
func (b *builder) wait() {
	a := b.Audience
	if a.Monthly == 0 || a.Undecided >= b.Plan.Needed {
		return
	}
	months := int(math.Ceil(float64(b.Plan.Needed-a.Undecided) / a.Monthly))
	b.say("Hoje há %d pessoas na fase que a taxa mede. Para juntar %d delas, deixe o sorteio ligado por %s.",
		"Today %d people are in the phase that the rate measures. To gather %d of them, keep the split running for %s.",
		a.Undecided, b.Plan.Needed, i18n.Count(months, "mês", "meses", "month", "months"))
}
