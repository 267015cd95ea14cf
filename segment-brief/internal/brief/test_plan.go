package brief

import (
	"fmt"
	"math"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/cohort"
	"example.com/lifecycle/segment-brief/internal/experiment"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// Sensitivity says what the planned holdout can detect.
func Sensitivity(plan experiment.Plan) i18n.Message {
	if plan.Lift == 0 {
		return i18n.M("%d tratados e %d no holdout não detectam queda alguma com 80%% de poder.",
			"%d treated and %d held out detect no fall at all with 80%% power.", plan.Treated, plan.Control)
	}
	return i18n.M("%d tratados e %d no holdout detectam uma queda de %s com 80%% de poder.",
		"%d treated and %d held out detect a fall of %s with 80%% power.", plan.Treated, plan.Control, cohort.Points(plan.Lift))
}

func (b *builder) test() {
	plan, rate := b.Plan, b.Cohort.Inside.Rate()
	b.section("O teste", "The test")
	b.say("%s A conta parte da taxa da coorte, %s, em um teste bilateral a 5%%.", "%s That starts from the cohort's rate, %s, in a two-sided test at 5%%.", Sensitivity(plan), b.percent(rate))
	if plan.Goal > 0 {
		b.add(Block{Callout: b.T("Como referência, uma boa jornada levaria a taxa de %s a %s (%s). %s", "As a yardstick, a good journey would take the rate from %s to %s (%s). %s",
			b.percent(rate), b.percent(rate-plan.Goal), cohort.Points(plan.Goal), b.advice())})
	}
	table := &Table{Head: []string{"holdout", b.T("tratados", "treated"), b.T("controle", "control"), b.T("menor queda detectável", "smallest detectable fall")}}
	for _, d := range append([]experiment.Design{plan.Design}, plan.Larger...) {
		lift := b.T("nenhuma", "none")
		if d.Lift > 0 {
			lift = cohort.Points(d.Lift).In(b.Lang)
		}
		table.Rows = append(table.Rows, []string{b.share(d.Holdout), b.count(d.Treated), b.count(d.Control), lift})
	}
	b.add(Block{Table: table})
	skip := ""
	if b.base.Shape == warehouse.Events { // so that the readout counts activity in the same days as the evidence
		skip = fmt.Sprint(" --skip-days ", b.base.FromDay-1)
	}
	if b.base.WindowDays > 0 {
		b.say("O desfecho leva %d dias para aparecer; antes disso, o teste enxerga menos do que a tabela diz.",
			"The outcome takes %d days to show; before then, the test sees less than the table says.", b.base.WindowDays)
	}
	b.say("Para sortear os braços hoje e ler o resultado depois, com as mesmas opções de dados deste briefing:", "To draw the arms today and read the result later, with the same data options as this brief:")
	b.add(Block{Code: b.T("segment-brief export %s --data DADOS > publico.csv\nsegment-brief readout --assignment publico.csv --data DADOS_NOVOS%s",
		"segment-brief export %s --data DATA > audience.csv\nsegment-brief readout --assignment audience.csv --data NEWER_DATA%s", b.JourneyFile, skip)})
}

// advice says what would be enough to detect the plan's goal.
func (b *builder) advice() string {
	plan := b.Plan
	if plan.Detects(plan.Goal) {
		return b.T("O holdout de %s basta para ver isso.", "The %s holdout is enough to see that.", b.share(plan.Holdout))
	}
	advice := b.T("O holdout de %s é pequeno demais para ver isso: precisaria de %d pessoas", "The %s holdout is too small to see that: it would need %d people", b.share(plan.Holdout), plan.Needed)
	if monthly := b.Audience.Monthly; monthly > 0 && plan.Needed > b.Audience.People {
		months := int(math.Ceil(float64(plan.Needed-b.Audience.People) / monthly))
		advice += b.T(", ou mais %s de entradas", ", or %s more of entries", i18n.Count(months, "mês", "meses", "month", "months"))
	}
	for _, d := range plan.Larger {
		if d.Detects(plan.Goal) {
			return advice + b.T(". Com o público de hoje, um holdout de %s basta.", ". With today's audience, a %s holdout is enough.", b.share(d.Holdout))
		}
	}
	return advice + b.T(". Com metade no holdout, %d pessoas bastam.", ". With half held out, %d people are enough.", plan.NeededEven)
}
