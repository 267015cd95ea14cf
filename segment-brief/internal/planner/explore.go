package planner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/lifecycle/segment-brief/internal/cohort"
	"example.com/lifecycle/segment-brief/internal/header"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// explore counts, sums or averages the table that the question is most about.
func (p *plan) explore(ctx context.Context) error {
	var subject warehouse.Table
	best := -1
	for _, table := range p.Tools.Data.Tables() {
		r, score, err := p.readTable(ctx, table)
		if err != nil {
			return err
		}
		if score > best {
			p.reading, subject, best = r, table, score
		}
	}
	overview := p.says(overviewWords)
	where := "TRUE"
	if base := p.Tools.Base; base != nil && !slices.ContainsFunc(p.named(), func(name string) bool { return !base.Has(name) }) {
		switch {
		case p.says(activeWords):
			p.say("Ativos são os que não saíram. %s", "Active means those who have not left. %s", base.Meaning())
			subject, best = warehouse.Table{Name: warehouse.AudienceTable, Columns: base.Columns}, 1
		case p.says(goneWords):
			p.say("%s", "%s", base.Meaning())
			subject, where, best = warehouse.Table{Name: warehouse.BaseTable, Columns: base.Columns}, warehouse.Ident(base.Outcome), 1
		}
	}
	if best == 0 && (overview || len(p.Tools.Data.Tables()) > 1 || !p.says("quantos,how many")) {
		return p.overview(ctx)
	}
	return p.aggregate(ctx, subject, where)
}

// readTable reads the question against one table, and scores how much of it the table explains.
func (p *plan) readTable(ctx context.Context, table warehouse.Table) (*reading, int, error) {
	columns := slices.DeleteFunc(slices.Clone(table.Columns), func(c warehouse.Column) bool { return isID(c) || c.Kind == warehouse.Date })
	values, err := p.Tools.Data.Values(ctx, table.Name)
	if err != nil {
		return nil, 0, err
	}
	var fields []field
	for _, c := range columns {
		isOutcome := p.Tools.Base != nil && c.Name == p.Tools.Base.Outcome // a 0 or 1 to count by, not to average
		fields = append(fields, field{c.Name, c.Kind == warehouse.Number && !isOutcome, values[c.Name]})
	}
	r := read(p.Question, fields)
	if activity, _, amount := p.Tools.Data.ActivityTable(); table.Name == activity && amount != "" && !slices.Contains(r.measures, amount) && r.says(revenueWords) {
		r.measures = append(r.measures, amount)
	}
	for i, measure := range r.measures {
		r.measures[i] = p.Tools.Data.Summable(table.Name, measure)
	}
	r.measures = slices.Compact(r.measures)
	score := 2 * len(r.named())
	if r.says(table.Name) {
		score++
	}
	return r, score, nil
}

func isID(c warehouse.Column) bool { return header.ID.In(c.Name) }

func (p *plan) overview(ctx context.Context) error {
	tables := p.Tools.Data.Tables()
	counts := make([]string, len(tables))
	for i, table := range tables {
		counts[i] = fmt.Sprintf("(SELECT count(*) FROM %s) AS %[1]s", warehouse.Ident(table.Name))
	}
	result, err := p.query(ctx, "SELECT "+strings.Join(counts, ", "))
	if err != nil {
		return err
	}
	for i, table := range tables {
		var names []string
		for _, c := range table.Columns {
			names = append(names, c.Name)
		}
		hidden := ""
		if len(table.Hidden) > 0 {
			hidden = p.lang.T("\n  ocultas, por serem pessoais: %s", "\n  hidden as personal: %s", strings.Join(table.Hidden, ", "))
		}
		p.say("%s: %d linhas\n  %s%s", "%s: %d rows\n  %s%s", table.Name, int(number(result.Rows[0][i])), strings.Join(names, ", "), hidden)
	}
	if base := p.Tools.Base; base != nil {
		p.say("%s", "%s", base.Meaning())
	}
	return nil
}

func (p *plan) aggregate(ctx context.Context, table warehouse.Table, where string) error {
	fields := cohort.FieldsOf(table.Columns)
	segment, err := fields.Where(p.filters)
	if err != nil {
		return err
	}
	keys, order := idents(p.groups), "count(*) DESC, "
	if period := p.period(table); period != "" {
		keys, order = append([]string{period}, keys...), ""
	}
	// The table may be on Trino, so this keeps to the SQL that both engines have.
	query := fmt.Sprintf("SELECT %s FROM %s WHERE %s", strings.Join(append(keys, p.figures(table)...), ", "), warehouse.Ident(table.Name), and(where, segment))
	if len(keys) > 0 {
		places := make([]string, len(keys))
		for i := range places {
			places[i] = fmt.Sprint(i + 1)
		}
		query += fmt.Sprintf(" GROUP BY %s ORDER BY %s%[1]s", strings.Join(places, ", "), order)
	}
	result, err := p.query(ctx, query)
	if err != nil {
		return err
	}
	if len(p.filters) > 0 {
		p.say("Em %s, com %s:", "In %s, where %s:", table.Name, fields.Words(p.lang, p.filters))
	}
	rows := [][]string{result.Columns}
	for _, cells := range result.Rows {
		row := make([]string, len(cells))
		for i, cell := range cells {
			if row[i] = p.text(cell); i >= len(keys) && cell != nil {
				row[i] = p.lang.Sprintf("%.2f", number(cell))
				if i < len(cells)-2*len(p.measures) {
					row[i] = p.lang.Sprintf("%d", int(number(cell)))
				}
			}
		}
		rows = append(rows, row)
	}
	p.show(len(keys), rows)
	p.sayIfCut(result)
	return nil
}

// period groups by the table's first date, when the question asks "por mês".
func (p *plan) period(table warehouse.Table) string {
	i := slices.IndexFunc(table.Columns, func(c warehouse.Column) bool { return c.Kind == warehouse.Date })
	for _, period := range periods {
		if i >= 0 && p.says(period.phrases) {
			return fmt.Sprintf("CAST(date_trunc('%s', %s) AS DATE) AS %[2]s", period.unit, warehouse.Ident(table.Columns[i].Name))
		}
	}
	return ""
}

// figures counts rows, and people too where a person may have many rows.
func (p *plan) figures(table warehouse.Table) []string {
	figures := []string{"count(*) AS " + p.lang.T("linhas", "row_count")}
	activity, person, _ := p.Tools.Data.ActivityTable()
	if table.Name == activity && cohort.FieldsOf(table.Columns).Has(person) {
		figures = append(figures, fmt.Sprintf("count(DISTINCT %s) AS %s", warehouse.Ident(person), p.lang.T("pessoas", "people")))
	} else if base := p.Tools.Base; base != nil && table.Columns[0].Name == base.ID {
		figures[0] = "count(*) AS " + p.lang.T("pessoas", "people")
	}
	p.says(sumWords)
	for _, name := range p.measures {
		figures = append(figures, fmt.Sprintf("avg(%s) AS %s", warehouse.Ident(name), warehouse.Ident(p.lang.T("média de %s", "mean %s", name))))
		figures = append(figures, fmt.Sprintf("sum(%s) AS %s", warehouse.Ident(name), warehouse.Ident(p.lang.T("soma de %s", "total %s", name))))
	}
	return figures
}

func and(a, b string) string {
	switch {
	case a == "TRUE":
		return b
	case b == "TRUE":
		return a
	}
	return a + " AND " + b
}
