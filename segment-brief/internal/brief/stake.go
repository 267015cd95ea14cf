package brief

import "example.com/lifecycle/segment-brief/internal/warehouse"

func (b *builder) stake() {
	a, rate := b.Audience, b.Cohort.Inside.Rate()
	b.section("O que está em jogo", "What is at stake")
	if b.base.OutcomeIsGood() {
		b.say("Das %d pessoas da evidência, %d já têm o desfecho. A jornada fala com %d que ainda não o têm.",
			"Of the %d people in the evidence, %d already have the outcome. The journey speaks to %d who do not yet.", b.Cohort.Inside.N, b.Cohort.Inside.Hits, a.People)
		b.cite("Quem está ao alcance", "Who is within reach", a.SQL)
		return
	}
	if b.base.Shape == warehouse.Orders {
		b.say("A evidência olha para trás. Na última data dos dados, %d clientes atendem à mesma condição: é com eles que a jornada fala.",
			"The evidence looks back. On the data's last date, %d customers meet the same condition: they are who the journey speaks to.", a.People)
	} else {
		b.say("Das %d pessoas da evidência, %d já saíram. A jornada ainda alcança %d, e só elas contam daqui em diante.",
			"Of the %d people in the evidence, %d have already left. The journey can still reach %d, and only they count from here on.", b.Cohort.Inside.N, b.Cohort.Inside.Hits, a.People)
	}
	b.cite("Quem está ao alcance", "Who is within reach", a.SQL)
	if b.base.Shape == warehouse.Events {
		b.say("Delas, %d ainda estão nos primeiros %d dias, a fase que a taxa mede. As outras passaram por ela sem sair, e ficam fora das contas abaixo.",
			"Of them, %d are still in their first %d days, the phase that the rate measures. The others came through it without leaving, and are left out of the figures below.", a.Undecided, b.base.WindowDays)
	}
	points := []string{b.T("Se a taxa da coorte se repetir, cerca de %s das %d se perdem.", "If the cohort's rate repeats, about %s of the %d are lost.", b.whole(rate*float64(a.Undecided)), a.Undecided)}
	if b.base.Stake != "" {
		points = append(points,
			b.T("As %d somam %.2f (%s, na moeda dos dados); nessa taxa, %.2f ficam em risco.", "The %d add up to %.2f (%s, in the data's currency); at that rate, %.2f is at risk.",
				a.Undecided, a.Value, b.base.StakeMeaning, rate*a.Value),
			b.T("Cada ponto a menos na taxa preserva %.2f desse valor.", "Each point off the rate keeps %.2f of that.", a.Value/100))
	}
	if a.Undecided > 0 {
		b.add(Block{List: points})
	}
	if a.Monthly > 0 {
		b.say("Daqui em diante, entram cerca de %s pessoas por mês, e nessa taxa %s delas se perdem.", "From now on, about %s people come in a month, and at that rate %s of them are lost.",
			b.whole(a.Monthly), b.whole(rate*a.Monthly))
		b.cite("Quantos entram por mês", "How many come in a month", a.MonthlySQL)
	}
}
