package roles

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/source"
)

// borrow brings onto a table the column that a role names as TABLE.COLUMN, and leaves the role with
// the column's own name. The buyer's id brings the rest of the buyer's columns. An amount is summed.
func borrow(ctx context.Context, loader *source.Loader, table *source.Table, role *string, isCustomer bool) error {
	tableName, name, _ := strings.Cut(*role, ".")
	other, _ := source.Find(loader.Tables, tableName)
	if has(table, *role) || name == "" || other == nil {
		return nil // an ordinary name, or a mistake for Bind to report
	}
	column, err := other.Column(name)
	if *role = name; err != nil || other == table {
		return err
	}
	key := sharedKey(table, other, isCustomer)
	switch {
	case key == "" || other.DB != table.DB:
		return fmt.Errorf("%s cannot be brought onto %s: the two must be in one place, and share an id column by name", name, table.Origin)
	case has(table, name):
		return fmt.Errorf("%s has a column %s of its own", table.Origin, name)
	case isCustomer:
		return loader.Join(ctx, table, other, key, "min", slices.DeleteFunc(slices.Clone(other.Columns), func(c *source.Column) bool { return has(table, c.Name) }))
	}
	if err := Need(other, column, engine.Number); err != nil {
		return err
	}
	return loader.Join(ctx, table, other, key, "sum", []*source.Column{column})
}

func has(table *source.Table, name string) bool {
	_, err := table.Column(name)
	return err == nil
}

// sharedKey returns the name of the customer's id, or of the order's, if both tables have it.
func sharedKey(orders, other *source.Table, ofCustomer bool) string {
	for _, column := range orders.Columns {
		isKey := orderWords.In(column.Name) && orderIDs.Covers(column.Name) && column.Unique()
		if ofCustomer {
			isKey = idScore(column) >= 3
		}
		if isKey && has(other, column.Name) {
			return column.Name
		}
	}
	return ""
}

// guessBorrowed looks in other tables for what orders lack: their amount, which may be with their
// items or payments, and a buyer's lasting id, where a marketplace gives a new one on each order.
func guessBorrowed(file *config.File, found link, tables []*source.Table) {
	if found.customers != nil && sharedKey(found.activity, found.customers, true) != "" {
		lasting := likeliestID(found.customers, func(c *source.Column) bool { return idScore(c) == lastingID && !has(found.activity, c.Name) })
		if lasting != nil {
			file.Customers, file.Orders.Customer = config.Customers{}, found.customers.Name+"."+lasting.Name
		}
	}
	if file.Orders.Amount != "" {
		return
	}
	var best *source.Column
	for _, table := range tables {
		amount := guessAmount(table, nil)
		if amount == nil || table.DB != found.activity.DB || sharedKey(found.activity, table, false) == "" {
			continue
		}
		perUnit := unitPrices.In(amount.Name) && !totals.In(amount.Name) && named(table, quantities, isNumber) != nil
		if !perUnit && (best == nil || amounts.Rank(amount.Name) < amounts.Rank(best.Name)) {
			best, file.Orders.Amount = amount, table.Name+"."+amount.Name
		}
	}
}
