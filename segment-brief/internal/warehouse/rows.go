package warehouse

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/roles"
	"example.com/lifecycle/segment-brief/internal/source"
)

// ErrNoActivity means that the data has no table of events or orders.
var ErrNoActivity = errors.New("the data has no events or orders: a table with a customer and a date on each row; " +
	"name its columns with --id, --time and --amount, or in segment-brief.yaml")

// activityRows returns the rows that count, as id, day, amount, name and any further cells. It and
// the queries built on it are the only SQL that runs on both engines.
func (w *Warehouse) activityRows(ctx context.Context, more ...string) (string, error) {
	r := w.roles
	if r.Activity == nil || r.Time == nil {
		return "", w.lacking(ErrNoActivity)
	}
	if err := r.CheckActivity(); err != nil {
		return "", err
	}
	w.noteGuess()
	ignored, err := w.ignoredNames(ctx)
	if err != nil {
		return "", err
	}
	name := "CAST(NULL AS VARCHAR)"
	if r.Name != nil {
		name = r.Name.SQL()
	}
	firstRowOnly := r.Order != nil && len(ignored) > 0 && rowsOf(r.Name.Levels) < r.Activity.Rows
	if firstRowOnly { // as Shopify writes an order's status
		name = fmt.Sprintf("coalesce(%s, %s)", name, w.overOrder("max("+name+")", name))
	}
	cells := append([]string{roles.JoinKey(r.Customer, r.ID) + " AS id", r.Activity.DB.DayNumber(r.Time.SQL()) + " AS day", w.revenueSQL() + " AS amount", name + " AS name"}, more...)
	from := "(SELECT " + strings.Join(cells, ", ") + " FROM " + r.Activity.From + ")"
	if firstRowOnly {
		w.ignoredRows, err = r.Activity.DB.Count(ctx, from+" WHERE name IN ("+engine.Literals(ignored)+")")
	}
	w.noteRows()
	return "(SELECT * FROM " + from + " WHERE " + w.counts(ignored) + ")", err
}

// counts is the condition on the rows that count.
func (w *Warehouse) counts(ignored []string) string {
	condition := "id IS NOT NULL AND day IS NOT NULL"
	if nobody := roles.Nobody(w.roles.Customer); len(nobody) > 0 {
		condition += " AND NOT " + isAnyOf("id", nobody)
	}
	if len(ignored) > 0 {
		condition += " AND (name IS NULL OR name NOT IN (" + engine.Literals(ignored) + "))"
	}
	if asOf := w.config.Churn.AsOf; !asOf.IsZero() {
		condition += fmt.Sprint(" AND day <= ", engine.DayOf(asOf))
	}
	return condition
}

// isAnyOf compares in any letter case.
func isAnyOf(expr string, values []string) string {
	return "lower(" + engine.AsText(expr) + ") IN (" + strings.ToLower(engine.Literals(values)) + ")"
}

// noteRows says where activityRows does not take the table as it stands.
func (w *Warehouse) noteRows() {
	r, listed := w.roles, w.config.Activity()
	note := func(applies bool, pt, en string, args ...any) {
		if applies {
			w.note(i18n.M("%s: %s", "%s: %s", r.Activity.Name, i18n.M(pt, en, args...)))
		}
	}
	nobody := roles.Nobody(r.Customer)
	note(len(nobody) > 0, "em %s, %s conta como vazio", "in %s, %s counts as blank", r.Customer.Name, strings.Join(nobody, ", "))
	note(w.ignoredRows > 0, "não contam como atividade: %s (%s)", "not counted as activity: %s (%s)", strings.Join(listed.NotActivity, ", "), rows(w.ignoredRows))
	note(len(listed.NotRevenue) > 0, "não contam como receita: %s", "not counted as revenue: %s", strings.Join(listed.NotRevenue, ", "))
	note(r.AmountIsOrders, "%s se repete em cada linha de um pedido e conta uma só vez", "%s is repeated on each row of an order, and counts once", listed.Amount)
}

// revenueSQL returns a row's own money. An order's total that stands on each of its rows is shared among them.
func (w *Warehouse) revenueSQL() string {
	r := w.roles
	if r.Amount == nil {
		return "CAST(NULL AS DOUBLE)"
	}
	amount := "CAST(" + r.Amount.SQL() + " AS DOUBLE)"
	if unpaid := w.config.Activity().NotRevenue; len(unpaid) > 0 {
		amount = fmt.Sprintf("CASE WHEN %s THEN NULL ELSE %s END", isAnyOf(r.Name.SQL(), unpaid), amount)
	}
	switch {
	case r.Quantity != nil:
		return amount + " * " + r.Quantity.SQL()
	case r.AmountIsOrders:
		return amount + " / greatest(1, " + w.overOrder("count("+amount+")", "1") + ")"
	}
	return amount
}

// revenueColumn is added to the events or orders, as queries see them, where summing their amount would be wrong.
const revenueColumn = "row_revenue"

func (w *Warehouse) addsRevenue() bool {
	r := w.roles
	if r.Amount == nil || w.privacy.hidden[r.Amount] || r.CheckActivity() != nil {
		return false
	}
	_, missing := r.Activity.Column(revenueColumn)
	return missing != nil && (r.Quantity != nil || r.AmountIsOrders || len(w.config.Activity().NotRevenue) > 0)
}

// overOrder applies an aggregate to the rows of each row's order. A row with no order id gets alone.
func (w *Warehouse) overOrder(aggregate, alone string) string {
	r := w.roles
	return fmt.Sprintf("CASE WHEN %[1]s IS NULL THEN %s ELSE %s OVER (PARTITION BY %[1]s, %[4]s) END", r.Order.SQL(), alone, aggregate, r.Customer.SQL())
}

// isPurchase is a condition on activityRows. A return takes money back, and shows no wish to buy.
func (w *Warehouse) isPurchase() string {
	r := w.roles
	negative := func(c *source.Column) float64 {
		if c == nil {
			return 0
		}
		return c.Share(func(value string) bool { return strings.ContainsAny(value, "-−(") })
	}
	if !r.Orders || r.Amount == nil || negative(r.Amount)+negative(r.Quantity) > 0.5 { // a ledger may write every purchase as a debit
		return "TRUE"
	}
	return "coalesce(amount, 0) >= 0"
}

// names returns the events' names, or the orders' statuses, commonest first.
func (w *Warehouse) names(ctx context.Context) ([]source.Level, error) {
	if w.roles.Name == nil || w.privacy.hidden[w.roles.Name] {
		return nil, nil
	}
	err := w.loader.MergeSpellings(ctx, w.roles.Activity, w.roles.Name)
	return w.roles.Name.Levels, err
}

// ignoredNames returns the spellings of the names that are not activity, and counts their rows.
func (w *Warehouse) ignoredNames(ctx context.Context) (spellings []string, err error) {
	listed := &w.config.Activity().NotActivity
	if w.configPath != "" && len(*listed) == 0 {
		return nil, nil
	}
	levels, err := w.names(ctx)
	if w.configPath == "" {
		*listed = roles.NotActivity(levels, w.roles.Orders)
	}
	w.ignoredRows = 0
	for _, level := range levels {
		if w.isIgnored(level) {
			spellings, w.ignoredRows = append(spellings, level.Spellings...), w.ignoredRows+level.Rows
		}
	}
	return spellings, err
}

func (w *Warehouse) isIgnored(level source.Level) bool {
	return slices.ContainsFunc(w.config.Activity().NotActivity, func(name string) bool { return source.Fold(name) == source.Fold(level.Value) })
}

func rowsOf(levels []source.Level) (rows int) {
	for _, level := range levels {
		rows += level.Rows
	}
	return rows
}
