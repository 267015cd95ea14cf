// Package roles works out which column of the user's tables is the id, the date, the amount or
// the outcome, and ties a config's names to those columns.
package roles

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/source"
)

// Roles are a config's tables and columns. What it does not name is nil.
type Roles struct {
	Customers                          *source.Table
	ID, Signup, Outcome, Value, Tenure *source.Column
	OutcomeValue                       string // the value that counts, where the outcome is not yes or no

	Activity                                      *source.Table
	Customer, Time, Name, Amount, Quantity, Order *source.Column
	Orders                                        bool
	AmountIsOrders                                bool // Amount is the whole order's, on each of its rows
}

// Bind finds the tables and columns that file names.
func Bind(ctx context.Context, file config.File, loader *source.Loader) (*Roles, error) {
	var b binder
	tables := loader.Tables
	c, a := file.Customers, *file.Activity()
	r := &Roles{Customers: b.table(tables, c.Table), Activity: b.table(tables, a.Table), Orders: file.Orders.Table != ""}
	if t := r.Customers; t != nil {
		r.ID, r.Signup, r.Value, r.Tenure = b.column(t, c.ID), b.column(t, c.Signup), b.column(t, c.Value), b.column(t, c.Tenure)
		var name string
		name, r.OutcomeValue = splitOutcome(t, c.Outcome)
		r.Outcome = b.column(t, name)
	}
	if t := r.Activity; t != nil && b.err == nil {
		if b.err = borrow(ctx, loader, t, &a.Customer, true); b.err == nil {
			b.err = borrow(ctx, loader, t, &a.Amount, false)
		}
		r.Customer, r.Time, r.Name = b.column(t, a.Customer), b.column(t, a.Time), b.column(t, a.Name)
		r.Amount, r.Quantity, r.Order = b.column(t, a.Amount), b.column(t, a.Quantity), b.column(t, a.Order)
	}
	if b.err == nil && r.Order != nil && r.Amount != nil && r.Amount.Kind == engine.Number && r.Quantity == nil {
		if r.AmountIsOrders = a.AmountOf == config.OfOrder; a.AmountOf == "" {
			r.AmountIsOrders, b.err = r.repeatsTotals(ctx)
		}
	}
	return r, b.err
}

// repeatsTotals reports whether the rows of an order all have one amount, which is then its total.
// Two items may cost the same by chance, so few orders are enough only under a name that says total.
func (r *Roles) repeatsTotals(ctx context.Context) (bool, error) {
	var orders, repeated int
	err := r.Activity.DB.Row(ctx, fmt.Sprintf(`SELECT count(*), count(CASE WHEN low = high THEN 1 END) FROM (
		SELECT min(%[1]s) AS low, max(%[1]s) AS high FROM (SELECT * FROM %[2]s LIMIT 200000)
		WHERE %[3]s IS NOT NULL GROUP BY %[3]s, %[4]s, %[5]s HAVING count(%[1]s) > 1)`,
		r.Amount.SQL(), r.Activity.From, r.Order.SQL(), r.Customer.SQL(), r.Time.SQL()), &orders, &repeated)
	name, enough := r.Amount.Name, 10
	if orderWords.In(name) || totals.In(name) {
		enough = 1
	} else if unitPrices.In(name) {
		return false, err
	}
	return repeated >= enough && 20*repeated >= 19*orders && !items.In(name), err
}

// splitOutcome reads COLUMN=VALUE, unless the whole of it names a column.
func splitOutcome(table *source.Table, outcome string) (column, value string) {
	if slices.ContainsFunc(table.Columns, func(c *source.Column) bool { return c.Name == outcome }) {
		return outcome, ""
	}
	column, value, _ = strings.Cut(outcome, "=")
	return strings.TrimSpace(column), strings.TrimSpace(value)
}

// binder keeps the first name that was not found.
type binder struct{ err error }

func (b *binder) table(tables []*source.Table, name string) (table *source.Table) {
	if name != "" && b.err == nil {
		table, b.err = source.Find(tables, name)
	}
	return table
}

func (b *binder) column(table *source.Table, name string) (column *source.Column) {
	if name != "" && b.err == nil {
		column, b.err = table.Column(name)
	}
	return column
}

// Need refuses a column that its role cannot use. A nil column passes.
func Need(table *source.Table, column *source.Column, kind engine.Kind) error {
	switch {
	case column == nil || column.Kind == kind:
		return nil
	case !column.Doubt.IsZero():
		return fmt.Errorf("%s: %w", table.Origin, column.Doubt)
	case len(column.Sample) == 0:
		return fmt.Errorf("%s: %s is empty", table.Origin, column.Name)
	}
	return fmt.Errorf("%s: %s should hold a %s on every row, and holds %s", table.Origin, column.Name, kind, column.Kind)
}

// CheckActivity refuses events or orders whose dates or amounts could not be read.
func (r *Roles) CheckActivity() error {
	if r.Activity.Rows == 0 {
		return fmt.Errorf("%s has no rows", r.Activity.Origin)
	}
	return errors.Join(Need(r.Activity, r.Time, engine.Date), Need(r.Activity, r.Amount, engine.Number),
		Need(r.Activity, r.Quantity, engine.Number))
}

// JoinKey returns an id column in a form that matches the other table's: a spreadsheet drops the
// zeros of 000082 in one export and not in the other, and e-mails are typed in any case.
func JoinKey(column, other *source.Column) string {
	switch {
	case column.Share(isEmail) > 0.5:
		return "lower(" + column.SQL() + ")"
	case other == nil || column.Type == other.Type:
		return column.SQL()
	case column.Share(isDigits) == 1 && other.Share(isDigits) == 1:
		return "TRY_CAST(" + column.SQL() + " AS BIGINT)"
	}
	return engine.AsText(column.SQL())
}

func isEmail(value string) bool {
	return strings.Contains(value, "@")
}

func isDigits(value string) bool {
	return strings.Trim(value, "0123456789") == ""
}

// YesNo reads the ways in which a column says yes or no.
func YesNo(value string) (yes, ok bool) {
	switch source.Fold(value) {
	case "yes", "y", "sim", "s", "true", "t", "verdadeiro", "v", "1", "1.0":
		return true, true
	case "no", "n", "nao", "false", "f", "falso", "0", "0.0":
		return false, true
	}
	return false, false
}
