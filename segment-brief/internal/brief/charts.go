package brief

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/stats"
	"example.com/lifecycle/segment-brief/internal/cohort"
	"example.com/lifecycle/segment-brief/internal/rfm"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

type group struct {
	label  string
	count  stats.Count
	marked bool
}

// bars draws every chart of the page to one scale, so that they can be compared.
func (b *builder) bars(groups []group) Block {
	top := max(b.Cohort.Inside.Interval().High, b.Cohort.Rest.Rate())
	if b.Ranking != nil {
		for _, found := range b.Ranking.Cohorts {
			top = max(top, found.Inside.Interval().High)
		}
	}
	scale := 100 / min(1, 1.1*top)
	block := Block{Table: &Table{Labels: 1, Head: []string{b.T("grupo", "group"), b.T("pessoas", "people"), b.base.RateName().In(b.Lang), b.T("IC 95%%", "95%% CI")}}}
	for _, g := range groups {
		rate, interval := g.count.Rate(), g.count.Interval()
		detail := b.T("%d de %d · IC 95%%: %s", "%d of %d · 95%% CI: %s", g.count.Hits, g.count.N, cohort.Range(interval))
		block.Bars = append(block.Bars, Bar{g.label, b.percent(rate), detail, rate * scale, interval.Low * scale, min(100, interval.High*scale), g.marked})
		block.Table.Rows = append(block.Table.Rows, []string{g.label, b.count(g.count.N), b.percent(rate), cohort.Range(interval).In(b.Lang)})
	}
	return block
}

// retention leaves out a condition on the curves' own axis: among people chosen for a
// short tenure, nobody is seen to last, whatever their real chance of it.
func (b *builder) retention(ctx context.Context) error {
	data, err := b.base.Warehouse.Retention(ctx, b.Cohort.Where)
	if err != nil || data == nil || len(data.Points) < 2 || b.Cohort.Rest.N == 0 || b.base.OutcomeIsGood() {
		return err
	}
	axis, label := data.Axis.In(b.Lang), b.T("Coorte", "Cohort")
	others := slices.DeleteFunc(slices.Clone(b.Cohort.Filters), func(f journey.Filter) bool { return f.Field == axis })
	if len(others) == 0 {
		return nil
	}
	if len(others) < len(b.Cohort.Filters) {
		where, err := b.base.Where(others)
		if err != nil {
			return err
		}
		if data, err = b.base.Warehouse.Retention(ctx, where); err != nil {
			return err
		}
		label = b.T("Coorte, com qualquer %s", "Cohort, at any %s", axis)
	}
	b.drawCurves(data, label)
	return nil
}

func (b *builder) drawCurves(data *warehouse.Curves, label string) {
	points := data.Points
	first, last := points[0].X, points[len(points)-1].X
	top := 0.0
	for _, p := range points {
		top = max(top, p.Cohort, p.Rest)
	}
	top = max(0.2, math.Ceil(top*5)/5)
	across := func(x int) float64 { return 100 * float64(x-first) / float64(last-first) }
	var inside, rest strings.Builder
	curves := &Curves{Title: data.Title.In(b.Lang), Axis: data.Axis.In(b.Lang)}
	table := &Table{Head: []string{curves.Axis, label, b.T("Resto da base", "Rest of the base")}}
	for i, p := range points {
		fmt.Fprintf(&inside, "%.1f,%.1f ", across(p.X), 100-100*p.Cohort/top)
		fmt.Fprintf(&rest, "%.1f,%.1f ", across(p.X), 100-100*p.Rest/top)
		if i%((len(points)+5)/6) == 0 {
			curves.XTicks = append(curves.XTicks, Tick{across(p.X), b.count(p.X)})
			table.Rows = append(table.Rows, []string{b.count(p.X), b.percent(p.Cohort), b.percent(p.Rest)})
		}
	}
	for quarter := range 5 {
		curves.YTicks = append(curves.YTicks, Tick{25 * float64(quarter), b.share(top * float64(quarter) / 4)})
	}
	curves.Cohort, curves.Rest = Line{label, inside.String()}, Line{b.T("Resto da base", "Rest of the base"), rest.String()}
	b.section("Ao longo do tempo", "Over time")
	b.add(Block{Text: curves.Title})
	b.cite("As curvas", "The curves", data.SQL)
	b.add(Block{Curves: curves, Table: table})
}

func (b *builder) recency(scores *rfm.Summary) {
	if scores == nil || scores.Customers == 0 {
		return
	}
	grid := &Grid{RowAxis: b.T("recência", "recency"), ColumnAxis: b.T("frequência", "frequency")}
	most := 1
	for _, row := range scores.Grid {
		most = max(most, slices.Max(row[:]))
	}
	for r, row := range scores.Grid {
		grid.Rows[4-r].Score = r + 1
		for f, n := range row {
			grid.Rows[4-r].Cells[f] = Cell{b.count(n), int(math.Ceil(100 * float64(n) / float64(most)))}
		}
	}
	columns := 2
	if scores.HasAmount {
		columns = 3
	}
	table := &Table{Labels: 1, Head: []string{b.T("segmento", "segment"), b.T("pessoas", "people"), b.T("valor", "value")}[:columns]}
	for _, s := range scores.Segments {
		if s.Customers > 0 {
			table.Rows = append(table.Rows, []string{s.Label.In(b.Lang), b.count(s.Customers), b.whole(s.Monetary)}[:columns])
		}
	}
	b.section("Recência, frequência e valor", "Recency, frequency and value")
	who := b.T("da evidência", "in the evidence")
	if b.base.Shape == warehouse.Orders {
		who = b.T("ao alcance", "within reach")
	}
	b.say("Onde as %d pessoas %s estão hoje, em quintis da base inteira; 5 é o melhor.",
		"Where the %d people %s stand today, in quintiles of the whole base; 5 is best.",
		scores.Customers, who)
	b.cite("RFM", "RFM", scores.SQL)
	b.add(Block{Grid: grid, Table: table})
}
