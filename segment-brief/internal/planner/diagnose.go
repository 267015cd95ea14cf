package planner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/stats"
	"example.com/lifecycle/segment-brief/internal/cohort"
	"example.com/lifecycle/segment-brief/internal/router"
	"example.com/lifecycle/segment-brief/internal/scan"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

func (p *plan) diagnose(ctx context.Context) error {
	if err := p.readBase(ctx); err != nil {
		return err
	}
	base, route, wantsRFM := p.Tools.Base, p.Tools.Route, p.says(rfmWords)
	if base == nil {
		if wantsRFM {
			return p.describeRFM(ctx, "")
		}
		return warehouse.ErrNoOutcome
	}
	where, err := base.Where(p.filters)
	if err != nil {
		return err
	}
	if wantsRFM {
		return p.describeRFM(ctx, p.narrowByOutcome(where))
	}
	if route.Allows(router.CohortSize) && len(p.groups) == 0 {
		if err := p.describeSize(ctx, p.narrowByOutcome(where)); err != nil || !route.Allows(router.RFM) {
			return err
		}
	}
	p.says(goneWords)
	// Two values of one column, as in "mensal versus anual", ask for a comparison too.
	for _, f := range p.filters {
		if f.Op == journey.In {
			p.groups = append(p.groups, f.Field)
		}
	}
	if len(p.groups)+len(p.measures) > 0 {
		_, err = p.compare(ctx, where)
	} else {
		err = p.explain(ctx, where)
	}
	p.say("%s", "%s", base.Meaning())
	return err
}

// narrowByOutcome reads "os inativos" and "os ativos".
func (p *plan) narrowByOutcome(where string) string {
	outcome := warehouse.Ident(p.Tools.Base.Outcome)
	switch {
	case p.says(goneWords):
		return and(where, outcome)
	case p.says(activeWords):
		return and(where, "NOT "+outcome)
	}
	return where
}

func (p *plan) describeSize(ctx context.Context, where string) error {
	size, err := p.size(ctx, where)
	if err != nil {
		return err
	}
	floor := i18n.M("acima", "above")
	if !size.OK {
		floor = i18n.M("abaixo", "below")
	}
	p.say("%s: %d pessoas com desfecho conhecido, %s do piso de %d.",
		"%s: %d people with a known outcome, %s the floor of %d.", where, size.N, floor, size.Floor)
	if size.Reachable != nil {
		p.say("Uma jornada ainda alcança %d.", "A journey can still reach %d.", *size.Reachable)
	}
	if size.N > 0 && size.RestN > 0 {
		p.say("Taxa de %s: %s (IC 95%%: %s a %s), contra %s no resto.", "Rate of %s: %s (95%% CI: %s to %s), against %s in the rest.", p.Tools.Base.RateName(),
			i18n.Percent(size.Rate), i18n.Percent(size.Interval.Low), i18n.Percent(size.Interval.High), i18n.Percent(size.RestRate))
	}
	return nil
}

func (p *plan) describeRFM(ctx context.Context, where string) error {
	if where == "TRUE" {
		where = ""
	}
	q, err := p.quintiles(ctx, where)
	if err != nil {
		return err
	}
	p.say("%d clientes, com dados até %s. Quintis médios, de 1 a 5: %s.", "%d customers, with data up to %s. Mean quintiles, from 1 to 5: %s.", q.Customers, q.AsOf, q.Means())
	columns := 3
	if q.Monetary == 0 {
		columns = 2
	}
	rows := [][]string{[]string{p.lang.T("segmento", "segment"), p.lang.T("clientes", "customers"), p.lang.T("valor", "value")}[:columns]}
	for _, s := range q.Segments {
		rows = append(rows, []string{s.Name, p.lang.Sprintf("%d", s.Customers), p.lang.Sprintf("%.2f", s.Monetary)}[:columns])
	}
	p.show(1, rows)
	return nil
}

// compare shows the rate by the columns that the question names, and returns the filters
// of the worst group that reaches the floor. A number is split into quartiles.
func (p *plan) compare(ctx context.Context, where string) (worst []journey.Filter, err error) {
	base := p.Tools.Base
	keys, groups, order := idents(p.groups), idents(p.groups), fmt.Sprintf("avg(%s::INT) DESC", warehouse.Ident(base.Outcome))
	for _, name := range idents(p.measures) {
		keys, order = append(keys, fmt.Sprintf("min(%s) || ' – ' || max(%[1]s)", name)), "min("+name+")"
		groups = append(groups, fmt.Sprintf("%s IS NULL, len(list_filter((SELECT quantile_disc(%[1]s, [0.25, 0.5, 0.75]) FROM %s), lambda cut: cut < %[1]s))", name, warehouse.BaseTable))
	}
	result, err := p.query(ctx, fmt.Sprintf("SELECT %s, count(*) AS n, count(*) FILTER (%s) AS churned FROM %s WHERE %s GROUP BY %s ORDER BY %s, 1",
		strings.Join(keys, ", "), warehouse.Ident(base.Outcome), warehouse.BaseTable, where, strings.Join(groups, ", "), order))
	if err != nil {
		return nil, err
	}
	var heading []string
	for _, name := range slices.Concat(p.groups, p.measures) {
		heading = append(heading, base.Label(name).In(p.lang))
	}
	rows := [][]string{p.rateHeading(heading...)}
	for _, cells := range result.Rows {
		count := stats.Count{N: int(number(cells[len(keys)])), Hits: int(number(cells[len(keys)+1]))}
		var labels []string
		for _, cell := range cells[:len(keys)] {
			labels = append(labels, p.text(cell))
		}
		rows = append(rows, p.rateRow(count, labels...))
		if worst == nil && count.N >= cohort.Floor && !slices.Contains(cells, nil) {
			for i, name := range p.groups {
				worst = append(worst, journey.Filter{Field: name, Op: journey.Equals, Values: []string{labels[i]}})
			}
		}
	}
	if len(p.filters) > 0 {
		p.say("Entre quem tem %s:", "Among those with %s:", base.Words(p.lang, p.filters))
	}
	p.show(len(keys), rows)
	p.sayIfCut(result)
	return worst, nil
}

func (p *plan) rateHeading(labels ...string) []string {
	return append(labels, p.lang.T("pessoas", "people"), p.Tools.Base.RateName().In(p.lang), p.lang.T("IC 95%%", "95%% CI"))
}

func (p *plan) rateRow(c stats.Count, labels ...string) []string {
	return append(labels, p.lang.Sprintf("%d", c.N), i18n.Percent(c.Rate()).In(p.lang), cohort.Range(c.Interval()).In(p.lang))
}

// explain shows where the outcome concentrates, inside the named segment if there is one.
func (p *plan) explain(ctx context.Context, where string) error {
	base := p.Tools.Base
	ranking, err := p.rank(ctx)
	if err != nil {
		return err
	}
	groups := []cohort.Cohort{{Filters: p.filters, Where: where}}
	if ranking != nil {
		for _, found := range ranking.Cohorts[:min(len(ranking.Cohorts), 5)] {
			groups = append(groups, found.Cohort)
		}
	}
	if len(p.filters) > 0 {
		groups = append(groups, cohort.Cohort{Where: "TRUE"})
	}
	counts := make([]string, len(groups))
	for i, g := range groups {
		counts[i] = base.CountSQL(i, g.Where)
	}
	result, err := p.query(ctx, strings.Join(counts, " UNION ALL ")+" ORDER BY place")
	if err != nil {
		return err
	}
	rows := [][]string{p.rateHeading(p.lang.T("coorte", "cohort"))}
	for i, cells := range result.Rows {
		rows = append(rows, p.rateRow(stats.Count{N: int(number(cells[1])), Hits: int(number(cells[2]))}, base.Words(p.lang, groups[i].Filters)))
	}
	p.show(1, rows)
	switch {
	case ranking == nil:
		p.sayNeedsSearch()
	case len(ranking.Cohorts) == 0:
		p.say("%s", "%s", ranking.Nothing())
	default:
		p.say("É onde o desfecho se concentra. Uma coorte é uma associação: a causa, só um holdout mostra.",
			"That is where the outcome concentrates. A cohort is an association: only a holdout shows cause.")
	}
	return nil
}

// rank gives the scan, redone inside the segment that the question names. It is nil under --no-scan.
func (p *plan) rank(ctx context.Context) (*cohort.Ranking, error) {
	if p.Ranking == nil || len(p.filters) == 0 {
		return p.Ranking, nil
	}
	return p.Tools.Base.Search(ctx, p.filters, scan.Options{Floor: cohort.Floor, Top: 5})
}

func (p *plan) sayNeedsSearch() {
	p.say("Sem a varredura, achar uma coorte precisa de um modelo. Tire --no-scan, nomeie um segmento ou passe --model.",
		"With no scan, finding a cohort needs a model. Drop --no-scan, name a segment or pass --model.")
}
