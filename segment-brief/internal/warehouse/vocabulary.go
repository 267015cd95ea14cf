package warehouse

import "context"

// Values returns, by column, the values of a table's categories, commonest first.
// The table is one of the user's, or BaseTable once Customers has built it.
func (w *Warehouse) Values(ctx context.Context, table string) (map[string][]string, error) {
	values := map[string][]string{}
	add := func(column, value string) {
		if w.mask(value) == value {
			values[column] = append(values[column], value)
		}
	}
	if table == BaseTable {
		for column, levels := range w.customers.levels {
			for _, level := range levels {
				add(column, level)
			}
		}
		return values, nil
	}
	source := w.relation(table).source
	if err := w.mergeCategories(ctx, source); err != nil {
		return nil, err
	}
	for _, column := range source.Columns {
		for _, level := range column.Levels {
			if !w.privacy.hidden[column] {
				add(column.Name, level.Value)
			}
		}
	}
	return values, nil
}

// ActivityTable names the table of events or orders and its customer and amount columns. What the data lacks is empty.
func (w *Warehouse) ActivityTable() (table, customer, amount string) {
	if w.roles.Activity == nil {
		return "", "", ""
	}
	if w.addsRevenue() {
		amount = revenueColumn
	} else if w.roles.Amount != nil {
		amount = w.roles.Amount.Name
	}
	return w.roles.Activity.Name, w.roles.Customer.Name, amount
}

// Summable returns the column to add up for one that was asked for: an order's total that stands
// on each of its rows gives way to each row's share.
func (w *Warehouse) Summable(table, column string) string {
	if r := w.roles; r.AmountIsOrders && table == r.Activity.Name && column == r.Amount.Name && w.addsRevenue() {
		return revenueColumn
	}
	return column
}

// Filterable reports whether a journey may filter on a column that the search leaves out. A date
// may, unless the outcome comes from activity that the date could be a part of.
func (c *Customers) Filterable(column LeftOut) bool {
	return column.Name == c.Signup || c.Shape == OneTable && column.Why.Equal(whyDate)
}
