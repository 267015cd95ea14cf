package warehouse

import (
	"context"
	"database/sql/driver"
	"fmt"
	"time"

	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/roles"
)

// AudienceIDs passes on, in order, the real id of everyone in AudienceTable who meets a trusted predicate.
func (w *Warehouse) AudienceIDs(ctx context.Context, predicate string, visit func(id string) error) error {
	customers, err := w.Customers(ctx)
	if err != nil {
		return err
	}
	id := Ident(customers.ID)
	from := AudienceTable + " WHERE (" + predicate + ")"
	if w.privacy.secret != "" {
		from = fmt.Sprintf("%s WHERE %s IN (SELECT %s FROM %s)", w.relation(AudienceTable).from, w.shownID(engine.DuckDB, id), id, from)
	}
	return w.db.Each(ctx, fmt.Sprintf("SELECT %s AS __text FROM %s AND %s IS NOT NULL ORDER BY %[3]s", engine.AsText(id), from, id), func(row []driver.Value) error {
		return visit(row[0].(string))
	})
}

// Later describes the data that Since read.
type Later struct {
	Last      time.Time // the data's last date
	HasAmount bool
}

// Since passes on everyone with activity on the days after a date: their id, as AudienceIDs gives it, and their amount.
func (w *Warehouse) Since(ctx context.Context, after time.Time, visit func(id string, amount float64)) (*Later, error) {
	from, err := w.activityRows(ctx)
	if err != nil {
		return nil, err
	}
	since := fmt.Sprintf("CASE WHEN day > %d", engine.DayOf(after))
	a, err := w.reduce(ctx, from, "count("+since+" AND "+w.isPurchase()+" THEN 1 END) AS later_rows", "sum("+since+" THEN amount END) AS later_amount")
	if err != nil {
		return nil, err
	}
	r := w.roles
	id, from := "a.id", a.From+" AS a"
	if r.ID != nil && roles.JoinKey(r.ID, r.Customer) != r.ID.SQL() { // as the customers table spells it
		spellings, err := w.loader.Keep(ctx, r.Customers.Origin, r.Customers.DB,
			fmt.Sprintf("SELECT DISTINCT %s AS spelling, %s AS join_key FROM %s", r.ID.SQL(), roles.JoinKey(r.ID, r.Customer), r.Customers.From))
		if err != nil {
			return nil, err
		}
		id, from = "c.spelling", from+" JOIN "+spellings.From+" AS c ON c.join_key = a.id"
	}
	later := &Later{Last: engine.Day(a.lastDay), HasAmount: r.Amount != nil}
	query := "SELECT " + engine.AsText(id) + ", coalesce(later_amount, 0) FROM " + from + " WHERE later_rows > 0"
	return later, w.db.Each(ctx, query, func(row []driver.Value) error {
		visit(row[0].(string), row[1].(float64))
		return nil
	})
}

// Outcomes passes on the real id, the outcome and the value of everyone in BaseTable.
func (w *Warehouse) Outcomes(ctx context.Context, visit func(id string, outcome bool, value float64) error) error {
	customers, err := w.Customers(ctx)
	if err != nil {
		return err
	}
	id, value := Ident(customers.ID), "0"
	if customers.Value != "" {
		value = Ident(customers.Value)
	}
	query := fmt.Sprintf("SELECT %s, %s, CAST(coalesce(%s, 0) AS DOUBLE) FROM %s WHERE %s IS NOT NULL",
		engine.AsText(id), Ident(customers.Outcome), value, w.relation(BaseTable).from, id)
	return w.db.Each(ctx, query, func(row []driver.Value) error {
		return visit(row[0].(string), row[1].(bool), row[2].(float64))
	})
}
