package roles

import (
	"slices"
	"strings"

	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/header"
	"example.com/lifecycle/segment-brief/internal/source"
)

// guessActivity returns a table's roles as events or as orders, leaving the other empty.
func guessActivity(table *source.Table, customer *source.Column) (events, orders config.Activity) {
	activity := config.Activity{Table: table.Name, Customer: customer.Name, Time: nameOf(guessTime(table))}
	amount := guessAmount(table, customer)
	if amount == nil && strings.HasPrefix(customer.Name, "column") { // with no header, money is the column with cents
		amount = namedOrFirst(table, "", func(c *source.Column) bool { return c.Type == engine.TypeReal })
	}
	if activity.Amount = nameOf(amount); amount != nil && unitPrices.In(amount.Name) && !totals.In(amount.Name) {
		activity.Quantity = nameOf(named(table, quantities, isNumber))
	}
	isName := func(c *source.Column) bool { return c != customer && isCategory(c) && !header.ID.In(c.Name) }
	name := named(table, eventNames, isName)
	saysEvents := header.Vocabulary("event* activit* atividade* log logs acesso*").In(table.Name + " " + nameOf(name))
	saysOrders := orderWords.In(table.Name) || slices.ContainsFunc(table.Columns, func(c *source.Column) bool { return orderWords.In(c.Name) })
	paidMostly := amount != nil && 10*len(amount.Sample) >= 9*len(customer.Sample) && amount.Share(func(v string) bool { return strings.Trim(v, "0.,") == "" }) < 0.3
	if !saysEvents && (saysOrders || paidMostly) {
		activity.Name = nameOf(named(table, statuses, isName))
		activity.Order = nameOf(guessOrder(table, customer))
		return config.Activity{}, activity
	}
	name = namedOrFirst(table, eventNames, isName)
	if activity.Name = nameOf(name); name != nil && amount != nil {
		activity.NotRevenue = matching(name.Sample, browsing)
	}
	return activity, config.Activity{}
}

func guessAmount(table *source.Table, except *source.Column) *source.Column {
	mixed := MixesCurrencies(table)
	return named(table, amounts, func(c *source.Column) bool {
		return isNumber(c) && c != except && !notAmounts.In(c.Name) && (!mixed || converted.In(c.Name))
	})
}

// MixesCurrencies reports whether a table's rows name more than one currency.
func MixesCurrencies(table *source.Table) bool {
	column := named(table, "currency moeda", func(c *source.Column) bool { return c.Kind == engine.Text })
	if column == nil {
		return false
	}
	codes := slices.DeleteFunc(slices.Clone(column.Sample), func(value string) bool { return len(value) != 3 || source.IsBlank(value) })
	return slices.ContainsFunc(codes, func(code string) bool { return !strings.EqualFold(code, codes[0]) })
}

// Nobody returns the ids that stand for no customer: a word such as NULL or guest, or the 0 under
// which a shop files all of its guests.
func Nobody(customer *source.Column) (ids []string) {
	rows, busiest := map[string]int{}, 0
	for _, id := range customer.Sample {
		if rows[id]++; id != "0" && id != "-1" && !source.IsBlank(id) {
			busiest = max(busiest, rows[id])
		}
	}
	for id, n := range rows {
		if source.IsBlank(id) || len(id) < 20 && guests.Covers(id) || (id == "0" || id == "-1") && n > max(5, 3*busiest) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// guessOrder finds the order's id in a table whose rows are items.
func guessOrder(table *source.Table, customer *source.Column) *source.Column {
	itemized := slices.ContainsFunc(table.Columns, func(c *source.Column) bool { return items.In(c.Name) })
	return named(table, orderWords+" name", func(c *source.Column) bool {
		shopify := c.Share(func(v string) bool { return v[0] == '#' }) == 1
		// The first rows of a large file in no order may show no repeat.
		again := len(c.Sample) - c.Distinct()
		repeats := !c.Unique() || itemized && again > 0 || !table.Sampled() && (itemized || again >= 3)
		isID := orderIDs.Covers(c.Name)
		return (isID || shopify) && (c.Kind == engine.Text || c.Type == engine.TypeWhole) && repeats && c.Distinct() >= customer.Distinct()
	})
}

// NotActivity picks, from the names of events or the statuses of orders, those that show no life
// in a customer: a cancellation, or a message that the company sent.
func NotActivity(levels []source.Level, orders bool) (names []string) {
	for _, level := range levels {
		if orders && notOrders.In(level.Value) && !partly.In(level.Value) || !orders && notLife.In(level.Value) {
			names = append(names, level.Value)
		}
	}
	slices.Sort(names)
	return names
}

// GuessOrders returns the likeliest roles in a table that is known to hold orders.
func GuessOrders(table *source.Table) config.Activity {
	customer := likeliestID(table, func(*source.Column) bool { return true })
	if customer == nil {
		customer = table.Columns[0]
	}
	events, orders := guessActivity(table, customer)
	if orders.Table == "" {
		events.Name, events.NotRevenue = "", nil
		return events
	}
	return orders
}
