package roles

import (
	"slices"
	"strings"

	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/header"
	"example.com/lifecycle/segment-brief/internal/personal"
	"example.com/lifecycle/segment-brief/internal/source"
)

// named returns the column that passes and has the earliest of the words in its name, or nil.
func named(table *source.Table, words header.Vocabulary, passes func(*source.Column) bool) (best *source.Column) {
	for _, column := range table.Columns {
		if rank := words.Rank(column.Name); rank >= 0 && passes(column) && (best == nil || rank < words.Rank(best.Name)) {
			best = column
		}
	}
	return best
}

// namedOrFirst is named, falling back on the first column that passes.
func namedOrFirst(table *source.Table, words header.Vocabulary, passes func(*source.Column) bool) *source.Column {
	if best := named(table, words, passes); best != nil {
		return best
	}
	if i := slices.IndexFunc(table.Columns, passes); i >= 0 {
		return table.Columns[i]
	}
	return nil
}

func nameOf(column *source.Column) string {
	if column == nil {
		return ""
	}
	return column.Name
}

// A column in doubt takes its role all the same, so that the doubt stops the work that needs it.
func isDate(c *source.Column) bool   { return c.Kind == engine.Date || c.Resembles == engine.Date }
func isNumber(c *source.Column) bool { return c.Kind == engine.Number || c.Resembles == engine.Number }

func isCategory(c *source.Column) bool {
	return c.Kind == engine.Text && c.Doubt.IsZero() && len(c.Sample) > 0 && c.Distinct() <= max(len(c.Sample)/4, 5) && !personal.ByContent(c)
}

func guessTime(table *source.Table) *source.Column {
	return namedOrFirst(table, moments, func(c *source.Column) bool { return isDate(c) && !notMoments.In(c.Name) })
}

func guessCustomers(table *source.Table, id *source.Column, needsOutcome bool) config.Customers {
	customers := config.Customers{
		Table:  table.Name,
		ID:     nameOf(id),
		Signup: nameOf(namedOrFirst(table, signups, func(c *source.Column) bool { return isDate(c) && !notSignups.In(c.Name) })),
		Value: nameOf(named(table, values, func(c *source.Column) bool {
			return c.Kind == engine.Number && c.Distinct() > 1 && !notAmounts.In(c.Name)
		})),
	}
	if needsOutcome {
		customers.Outcome = GuessOutcome(table)
		customers.Tenure = nameOf(named(table, tenures, func(c *source.Column) bool { return c.Kind == engine.Number }))
	}
	return customers
}

// GuessOutcome finds a yes/no column that is named for churn, or a status with one value that means it.
func GuessOutcome(table *source.Table) string {
	yesOrNo := func(value string) bool {
		_, ok := YesNo(value)
		return ok
	}
	if column := named(table, outcomes, func(c *source.Column) bool { return c.Share(yesOrNo) == 1 }); column != nil {
		return column.Name
	}
	if column := named(table, outcomes+" "+statuses, isCategory); column != nil && !orderWords.In(table.Name) {
		if gone := matching(column.Sample, goneWords); len(gone) == 1 {
			return column.Name + "=" + gone[0]
		}
	}
	return ""
}

// matching returns the values that hold one of the words, once for all their spellings.
func matching(values []string, words header.Vocabulary) (found []string) {
	for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
		if words.In(value) && !slices.ContainsFunc(found, func(other string) bool { return source.Fold(other) == source.Fold(value) }) {
			found = append(found, value)
		}
	}
	return found
}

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
	activity.Name = nameOf(namedOrFirst(table, eventNames, isName))
	return activity, config.Activity{}
}

func guessAmount(table *source.Table, except *source.Column) *source.Column {
	return named(table, amounts, func(c *source.Column) bool { return isNumber(c) && c != except && !notAmounts.In(c.Name) })
}

// guessOrder finds the order's id in a table whose rows are items.
func guessOrder(table *source.Table, customer *source.Column) *source.Column {
	itemized := slices.ContainsFunc(table.Columns, func(c *source.Column) bool { return items.In(c.Name) })
	return named(table, orderWords+" name", func(c *source.Column) bool {
		shopify := c.Share(func(v string) bool { return v[0] == '#' }) == 1
		// The first rows of a large file in no order may show no repeat.
		repeats := !c.Unique() || itemized && (!table.Sampled() || c.Distinct() < len(c.Sample))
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
		events.Name = ""
		return events
	}
	return orders
}
