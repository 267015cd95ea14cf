package roles

import (
	"slices"

	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/header"
	"example.com/lifecycle/segment-brief/internal/personal"
	"example.com/lifecycle/segment-brief/internal/source"
)

// named returns the column that passes and has the earliest of the words in its name, or nil.
// The plainer name wins a tie: timestamp over original_timestamp.
func named(table *source.Table, words header.Vocabulary, passes func(*source.Column) bool) (best *source.Column) {
	rank := func(c *source.Column) int { return 100*words.Rank(c.Name) + len(header.Words(c.Name)) }
	for _, column := range table.Columns {
		if words.In(column.Name) && passes(column) && (best == nil || rank(column) < rank(best)) {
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
			return c.Kind == engine.Number && c.Distinct() > 1 && !notAmounts.In(c.Name) && !Revealing.In(c.Name)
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
