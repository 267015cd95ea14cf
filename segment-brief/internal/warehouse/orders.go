package warehouse

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/source"
)

// fromOrders builds the tables from orders. The base describes each shopper as of a cut-off date,
// and says whether they ordered again. The audience describes every shopper as of the last date:
// one who has lapsed can still be written to.
func (b *builder) fromOrders(ctx context.Context) (base, audience string, err error) {
	traits := b.traits()
	a, cutoff, err := b.reduceOrders(ctx, traits)
	if err != nil {
		return "", "", err
	}
	b.c.Definition = i18n.M("inatividade: nenhum pedido nos %d dias após %s; atributos só até essa data",
		"lapse: no order in the %d days after %s; features only up to that date", b.c.WindowDays, dateText(cutoff))
	from, err := b.everyone(ctx, a)
	if err != nil {
		return "", "", err
	}
	judged := from + " WHERE a.then_orders > 0"
	later := aftermath{from: from + " WHERE a.orders > 0", judged: "a.then_orders > 0", stayed: "a.next_day IS NOT NULL", joined: "a.first_day",
		measures: []string{"a.orders", "a.monetary", "a.last_day"}}
	if err := b.leaveOutEchoes(ctx, later); err != nil {
		return "", "", err
	}
	if b.c.Signup == "" {
		b.c.Signup = b.add("first_order", asDate("a.first_day"))
		b.leaveOut(b.c.Signup, whyDate)
	}
	if err := b.addTraits(ctx, traits, a.Table, "a", i18n.M("do primeiro pedido", "of the first order")); err != nil {
		return "", "", err
	}
	if err := b.countShoppers(ctx, from); err != nil {
		return "", "", err
	}
	today := *b // the same columns so far; what it learns of them is the same too, and is dropped
	today.c, today.cells, today.taken = &Customers{}, slices.Clone(b.cells), slices.Clone(b.taken)
	today.addHistory("a.", a.lastDay, "CAST(NULL AS INTEGER)", "CAST(NULL AS BOOLEAN)")
	b.addHistory("a.then_", cutoff, fmt.Sprint("a.next_day - ", cutoff), "a.next_day IS NULL")
	base, audience = b.selectFrom(judged), today.selectFrom(from+" WHERE a.orders > 0")
	if b.audienceOnly { // too few queries follow to repay storing them
		return base, audience, nil
	}
	err = errors.Join(b.db.Store(ctx, source.Schema, "__then", b.db, base), b.db.Store(ctx, source.Schema, "__today", b.db, audience))
	return "FROM " + source.Schema + ".__then", "FROM " + source.Schema + ".__today", err
}

// reduceOrders adds to the activity the first order's traits, the totals up to the cut-off, which
// start with then_, and the next_day after it with an order.
func (b *builder) reduceOrders(ctx context.Context, traits []*source.Column) (a *activity, cutoff int, err error) {
	cells, aggregates := firstTraits(traits, "TRUE")
	count := "count(CASE WHEN %s THEN 1 END)"
	if b.roles.Order != nil {
		cells, count = append(cells, b.roles.Order.SQL()+" AS order_id"), "count(DISTINCT CASE WHEN %s THEN order_id END)"
	}
	orders, err := b.activityRows(ctx, cells...)
	if err != nil {
		return nil, 0, err
	}
	if cutoff, err = b.cutoff(ctx, orders); err != nil {
		return nil, 0, err
	}
	early := fmt.Sprint("day <= ", cutoff)
	if b.audienceOnly { // the engine then works out only once the totals that come to the same
		early = "TRUE"
	}
	// CASE is cheaper than FILTER, which copies the rows for each aggregate.
	ever, before := b.isPurchase(), b.isPurchase()+" AND "+early
	a, err = b.reduce(ctx, orders, append(aggregates,
		fmt.Sprintf(count+" AS orders", ever), "max(CASE WHEN "+ever+" THEN day END) AS last_order",
		fmt.Sprintf(count+" AS then_orders", before), "max(CASE WHEN "+before+" THEN day END) AS then_last_order",
		"sum(CASE WHEN "+early+" THEN amount END) AS then_monetary",
		"min(CASE WHEN "+ever+" AND NOT ("+early+") THEN day END) AS next_day")...)
	return a, cutoff, err
}

func (b *builder) countShoppers(ctx context.Context, from string) error {
	const counts = `count(*) FILTER (a.then_orders > 0), count(*) FILTER (a.then_orders > 0 AND a.next_day IS NULL),
		count(*) FILTER (a.then_orders = 0 AND a.orders > 0), count(nullif(a.orders, 0)), count(*) - count(nullif(a.orders, 0))`
	var never int
	err := b.db.Row(ctx, "SELECT "+counts+" FROM "+from, &b.c.Rows, &b.c.Positives, &b.c.TooNew, &b.c.Reachable, &never)
	if never > 0 {
		b.note(i18n.M("fora da conta: %s sem nenhum pedido", "left out: %s with no order", people(never)))
	}
	return err
}

// addHistory adds what a shopper had done by a day, from the columns with a prefix, and what came next.
func (b *builder) addHistory(prefix string, day int, daysToNext, lapsed string) {
	c := b.c
	b.derive("recency_days", fmt.Sprintf("%d - %slast_order", day, prefix), i18n.M("dias desde o último pedido", "days since the last order"), "")
	b.derive("frequency", prefix+"orders", i18n.M("pedidos", "orders"), "")
	if b.roles.Amount != nil {
		b.derive("monetary", "coalesce(round("+prefix+"monetary, 6), 0)", i18n.M("gasto total", "total spend"), "")
		c.Value, c.ValueMeaning = c.Features[len(c.Features)-1].Name, i18n.M("gasto total até hoje", "total spend to date")
		b.derive("average_order", fmt.Sprintf("coalesce(round(round(%[1]smonetary, 6) / nullif(%[1]sorders, 0), 2), 0)", prefix), i18n.M("tíquete médio", "average order"), "")
	}
	c.clock = b.add("days_to_next_order", daysToNext)
	b.leaveOut(c.clock, whyRevealing)
	c.Outcome = b.add("churned", lapsed)
}

// cutoff sets the horizon and returns the day on which it starts.
func (b *builder) cutoff(ctx context.Context, orders string) (int, error) {
	table := b.roles.Activity
	var first, last *int
	if err := table.DB.Row(ctx, "SELECT min(day), max(day) FROM "+orders, &first, &last); err != nil {
		return 0, err
	}
	if first == nil {
		return 0, fmt.Errorf("%s has no row that counts as an order", table.Origin)
	}
	end := b.lastDay(*last)
	horizon := b.config.Churn.HorizonDays
	if horizon == 0 && !b.audienceOnly {
		gap, err := usualGap(ctx, table.DB, orders+" WHERE "+b.isPurchase())
		if err != nil {
			return 0, err
		}
		if gap == 0 {
			return 0, fmt.Errorf("%s: no customer ordered on two days, so nothing says when one has lapsed; set churn.horizon_days in segment-brief.yaml", table.Origin)
		}
		step := 30
		if gap < 2*step {
			step = 7
		}
		horizon = max(1, min((gap+step-1)/step*step, (end-*first)/2))
		b.note(i18n.M("nove em dez recompras vêm em até %d dias; o horizonte de inatividade é de %d", "nine in ten repeat orders come within %d days; the lapse horizon is %d", gap, horizon))
	}
	b.c.WindowDays = horizon
	return end - horizon, nil
}

// usualGap returns the days within which nine in ten repeat orders come, or 0 if there are none.
func usualGap(ctx context.Context, db *engine.DB, orders string) (int, error) {
	query := `SELECT CAST(gap AS BIGINT), count(*)
		FROM (SELECT day - lag(day) OVER (PARTITION BY id ORDER BY day) AS gap FROM ` + orders + `)
		WHERE gap > 0 GROUP BY gap ORDER BY gap`
	var gaps, upTo []int
	total := 0
	err := db.Each(ctx, query, func(row []driver.Value) error {
		total += int(row[1].(int64))
		gaps, upTo = append(gaps, int(row[0].(int64))), append(upTo, total)
		return nil
	})
	if err != nil || total == 0 {
		return 0, err
	}
	return gaps[slices.IndexFunc(upTo, func(n int) bool { return 10*n >= 9*total })], nil
}
