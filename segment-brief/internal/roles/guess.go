package roles

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/header"
	"example.com/lifecycle/segment-brief/internal/personal"
	"example.com/lifecycle/segment-brief/internal/source"
)

// Guess fills in the tables and columns of file from their names and content. With an outcome,
// the table that has that column is the customers.
func Guess(ctx context.Context, file config.File, tables []*source.Table, outcome string) (config.File, error) {
	people := tables
	if outcome != "" {
		table, err := tableWithOutcome(tables, outcome)
		if err != nil {
			return file, err
		}
		people = []*source.Table{table}
	}
	best, err := bestLink(ctx, people, tables)
	if err != nil {
		return file, err
	}
	if best.customers == nil {
		if best, err = alone(ctx, people, outcome != ""); err != nil {
			return file, err
		}
	}
	if best.activity != nil {
		file.Events, file.Orders = guessActivity(best.activity, best.customer)
	}
	if best.customers != nil {
		file.Customers = guessCustomers(best.customers, best.id, best.activity == nil)
		file.Customers.Outcome = cmp.Or(outcome, file.Customers.Outcome)
	}
	if file.Orders.Table != "" && outcome == "" {
		guessBorrowed(&file, best, tables)
	}
	return file, nil
}

func tableWithOutcome(tables []*source.Table, outcome string) (*source.Table, error) {
	var found []*source.Table
	var missing error
	for _, table := range tables {
		name, _ := splitOutcome(table, outcome)
		if _, err := table.Column(name); err == nil {
			found = append(found, table)
		} else if missing == nil {
			missing = err
		}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("--outcome: %w", missing)
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("--outcome: both %s and %s have that column; pass only one with --data", found[0].Origin, found[1].Origin)
}

// link is a table of customers and a table of what they did. Either may be missing.
type link struct {
	customers, activity *source.Table
	id, customer        *source.Column
	score               float64
}

// lastingID is the idScore of a name such as customer_unique_id.
const lastingID = 5

// idScore is how much a column's name and type sound like a customer's id, from 0 to 5.
// A column that cannot be one scores below zero.
func idScore(column *source.Column) int {
	name := column.Name
	switch {
	case column.Type != engine.TypeWhole && column.Type != engine.TypeText || len(column.Sample) == 0 || !column.Doubt.IsZero():
		return -1
	case header.Customer.In(name) && idFillers.Covers(name) && column.Share(func(v string) bool { return strings.Contains(v, " ") }) < 0.5:
		if personal.ByContent(column) { // any other id is better
			return 1
		}
		if header.Vocabulary("unique unico").In(name) { // marketplaces give a buyer a new customer_id on each order
			return lastingID
		}
		if header.ID.In(name) {
			return 4
		}
		return 3
	case otherIDs.In(name):
		return -1
	case header.ID.In(name) && idFillers.Covers(name):
		return 2
	case naturalKeys.In(name) && personal.Is(column), header.ID.In(name) && header.Customer.In(name):
		return 1
	}
	return 0
}

// bestLink finds the dated table whose values in one column are another table's ids.
func bestLink(ctx context.Context, people, tables []*source.Table) (best link, err error) {
	var links []link
	for _, customers := range people {
		for _, activity := range tables {
			if activity != customers && guessTime(activity) != nil {
				links = append(links, possibleLinks(customers, activity)...)
			}
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(b.score, a.score) })
	for _, l := range links[:min(len(links), 12)] {
		if share, err := l.overlap(ctx); err != nil || share >= 0.5 {
			return l, err
		}
	}
	// Two columns named as customer ids are a link even so: the mismatch is reported when they are joined.
	if len(links) > 0 && idScore(links[0].id) >= 2 && idScore(links[0].customer) >= 3 {
		return links[0], nil
	}
	return link{}, nil
}

// mayBeKey allows a column that is named as an id some repeats: exports do repeat rows.
func mayBeKey(column *source.Column) bool {
	return column.Unique() || idScore(column) >= 2 && 3*column.Distinct() >= 2*len(column.Sample)
}

func possibleLinks(customers, activity *source.Table) (links []link) {
	for _, id := range customers.Columns {
		if idScore(id) < 0 || !mayBeKey(id) {
			continue
		}
		for _, ref := range activity.Columns {
			// A quantity of 1 to 5 is among the ids too.
			if idScore(ref) < 0 || idScore(ref) == 0 && ref.Distinct() < min(customers.Rows, len(ref.Sample)/20, 50) {
				continue
			}
			repeats := !ref.Unique() || activity.Rows > customers.Rows
			if !repeats && (!orderWords.In(activity.Name) && !eventNames.In(activity.Name) || idScore(ref) < 3) {
				continue // a second table with one row a customer
			}
			score := float64(idScore(id)+2*idScore(ref)) + float64(activity.Rows)/float64(activity.Rows+customers.Rows)
			if header.Key(id.Name) == header.Key(ref.Name) && header.Key(id.Name) != "id" {
				score += 2
			}
			if ref.Unique() && activity.Sampled() || header.Key(ref.Name) == "id" && ref.Unique() { // the table's own key
				score -= 5
			}
			links = append(links, link{customers, activity, id, ref, score})
		}
	}
	return links
}

// overlap returns the share of the first customers in the activity that the customers table has.
func (l link) overlap(ctx context.Context) (float64, error) {
	values := slices.Compact(slices.Sorted(slices.Values(l.customer.Sample)))
	values = values[:min(len(values), 200)]
	key := JoinKey(l.id, l.customer)
	for i, value := range values {
		if strings.HasPrefix(key, "lower") {
			values[i] = strings.ToLower(value)
		} else if strings.HasPrefix(key, "TRY_CAST") {
			values[i] = strings.TrimLeft(value, "0")
		}
	}
	among := engine.AsText(key) + " IN (" + engine.Literals(values) + ")"
	if l.id.Type == engine.TypeWhole && l.customer.Share(isDigits) == 1 && l.customer.Type == engine.TypeWhole { // numbers compare ten times as fast
		among = key + " IN (" + strings.Join(values, ", ") + ")"
	}
	found, err := l.customers.DB.Count(ctx, l.customers.From+" WHERE "+among)
	return float64(found) / float64(len(values)), err
}

// alone finds the one table to work on, when no two are linked: activity if its customers repeat.
func alone(ctx context.Context, tables []*source.Table, hasOutcome bool) (link, error) {
	// The largest table may be the orders' items, which name no customer.
	namesCustomers := func(t *source.Table) int {
		if !hasOutcome && likeliestID(t, func(c *source.Column) bool { return idScore(c) >= 3 }) != nil && guessTime(t) != nil {
			return 1
		}
		return 0
	}
	table := slices.MaxFunc(tables, func(a, b *source.Table) int { return cmp.Or(namesCustomers(a)-namesCustomers(b), a.Rows-b.Rows) })
	id := likeliestID(table, func(*source.Column) bool { return true })
	if hasOutcome || guessTime(table) == nil || GuessOutcome(table) != "" && (id == nil || id.Unique()) {
		return link{customers: table, id: guessID(table)}, nil
	}
	// The table's own key may be called id, so a column that repeats comes first.
	customer := likeliestID(table, func(c *source.Column) bool {
		return idScore(c) >= 3 || !c.Unique() && (idScore(c) > 0 || c.Distinct() > max(20, len(c.Sample)/20) && !amounts.In(c.Name) && !quantities.In(c.Name))
	})
	if customer == nil || idScore(customer) == 0 && id != nil && idScore(id) > 0 && !orderWords.In(table.Name) {
		return link{customers: table, id: guessID(table)}, nil
	}
	repeats := !customer.Unique() || orderWords.In(table.Name)
	if !repeats && !table.Sampled() {
		var distinct int
		if err := table.DB.Row(ctx, "SELECT count(DISTINCT "+customer.SQL()+") FROM "+table.From, &distinct); err != nil {
			return link{}, err
		}
		repeats = 20*distinct < 19*table.Rows
	}
	if repeats {
		return link{activity: table, customer: customer}, nil
	}
	return link{customers: table, id: guessID(table)}, nil
}

// likeliestID returns the column with the best idScore among those that pass, the first on a tie.
func likeliestID(table *source.Table, passes func(*source.Column) bool) (best *source.Column) {
	for _, column := range table.Columns {
		if idScore(column) >= 0 && passes(column) && (best == nil || idScore(column) > idScore(best)) {
			best = column
		}
	}
	return best
}

func guessID(table *source.Table) *source.Column {
	return likeliestID(table, func(c *source.Column) bool {
		if idScore(c) >= 2 {
			return 2*c.Distinct() > len(c.Sample) || idScore(c) >= 4 && c.Distinct() > 20
		}
		if idScore(c) == 1 {
			return c.Unique()
		}
		return c.Kind == engine.Text && c.Distinct() == len(c.Sample) && len(c.Sample) >= min(table.Rows, 1000) && !personal.Is(c)
	})
}
