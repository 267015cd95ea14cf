// Package cohort turns a journey's filters into SQL and into words, and measures
// the people they select.
package cohort

import (
	"context"
	"database/sql/driver"
	"fmt"
	"slices"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/stats"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// Floor is the fewest people that a cohort's evidence may rest on.
const Floor = 500

const averageOrder = "average_order"

// Base is the customers, one row each, with an outcome.
type Base struct {
	*warehouse.Customers
	Warehouse *warehouse.Warehouse
	Fields
	// Stake is the column that says what keeping a person is worth, or empty.
	Stake        string
	StakeMeaning i18n.Message
	// leaks are the columns that a search found to give the outcome away.
	leaks []string
}

// Load builds the base. Its error is warehouse.ErrNoOutcome when nothing says what churn is.
func Load(ctx context.Context, w *warehouse.Warehouse) (*Base, error) {
	customers, err := w.Customers(ctx)
	if err != nil {
		return nil, err
	}
	fields := FieldsOf(customers.Columns)
	fields.asOf = customers.AsOf
	for _, f := range customers.Features {
		fields.labels[f.Name] = f.Label
	}
	base := &Base{Customers: customers, Warehouse: w, Fields: fields, Stake: customers.Value, StakeMeaning: customers.ValueMeaning}
	// What a shopper has spent is not at risk; their next order is.
	if customers.Shape == warehouse.Orders && fields.Has(averageOrder) {
		base.Stake, base.StakeMeaning = averageOrder, i18n.M("um pedido de cada, ao seu tíquete médio", "one order each, at their average")
	}
	return base, nil
}

// Excluded lists the columns that no cohort may use, and why.
func (b *Base) Excluded() []warehouse.LeftOut {
	excluded := slices.Clone(b.LeftOut)
	for _, name := range b.leaks {
		excluded = append(excluded, warehouse.LeftOut{Name: name, Why: i18n.M("entrega o desfecho", "gives the outcome away")})
	}
	return excluded
}

// Cohort is a group of people, compared with everybody else.
type Cohort struct {
	Filters      []journey.Filter // nil when Where was written by hand
	Where        string
	Inside, Rest stats.Count
}

// EvidenceSQL counts the people who meet where, and the rest, with their outcomes.
func (b *Base) EvidenceSQL(where string) string {
	return fmt.Sprintf("SELECT coalesce(%s, false) AS in_cohort,\n  count(*) AS n, count(*) FILTER (%[2]s) AS churned, avg(%[2]s::INT) AS rate\nFROM %[3]s GROUP BY 1 ORDER BY 1 DESC",
		where, warehouse.Ident(b.Outcome), warehouse.BaseTable)
}

// Measure compares the people who meet a trusted predicate with the rest.
func (b *Base) Measure(ctx context.Context, where string) (Cohort, error) {
	c := Cohort{Where: where}
	err := b.Warehouse.Query(ctx, b.EvidenceSQL(where), func(row []driver.Value) error {
		count := stats.Count{N: int(number(row[1])), Hits: int(number(row[2]))}
		if row[0] == true {
			c.Inside = count
		} else {
			c.Rest = count
		}
		return nil
	})
	return c, err
}

// Select measures the people who meet the filters, time windows apart.
func (b *Base) Select(ctx context.Context, filters []journey.Filter) (Cohort, error) {
	where, err := b.Where(filters)
	if err != nil {
		return Cohort{}, err
	}
	c, err := b.Measure(ctx, where)
	c.Filters = slices.DeleteFunc(slices.Clone(filters), func(f journey.Filter) bool { return f.Op.HasWindow() })
	return c, err
}

// Audience is the part of a cohort that a journey can still reach.
type Audience struct {
	People int
	// Undecided are those whom the cohort's rate can still befall. With events, the others came
	// through their first months without leaving; with other data, it is everybody.
	Undecided int
	Value     float64 // the sum of the base's Stake column over the undecided
	SQL       string
	// Monthly is how many people join the cohort in a month; 0 when the data cannot tell.
	Monthly    float64
	MonthlySQL string
}

// Reach counts who meets where today. entered names the date on which a person
// comes in, or is empty.
func (b *Base) Reach(ctx context.Context, where, entered string) (Audience, error) {
	undecided, value := "true", ""
	if b.Shape == warehouse.Events {
		undecided = warehouse.Ident(b.Outcome) + " IS NULL"
	}
	if b.Stake != "" {
		value = fmt.Sprintf(", sum(%s)::DOUBLE AS value", warehouse.Ident(b.Stake))
	}
	a := Audience{SQL: fmt.Sprintf("SELECT %s AS at_risk, count(*) AS people%s\nFROM %s\nWHERE %s\nGROUP BY ALL ORDER BY ALL", undecided, value, warehouse.AudienceTable, where)}
	err := b.Warehouse.Query(ctx, a.SQL, func(row []driver.Value) error {
		people, value := int(number(row[1])), 0.0
		if b.Stake != "" {
			value = number(row[2])
		}
		if a.People += people; row[0] == true {
			a.Undecided, a.Value = people, value
		}
		return nil
	})
	if err != nil || entered == "" {
		return a, err
	}
	a.MonthlySQL = fmt.Sprintf("SELECT count(*) FILTER (%s)\n  * 30.4375::DOUBLE / (max(%[2]s)::DATE - min(%[2]s)::DATE + 1) AS people_a_month\nFROM %[3]s",
		where, warehouse.Ident(entered), warehouse.BaseTable)
	return a, b.Warehouse.Query(ctx, a.MonthlySQL, func(row []driver.Value) error {
		a.Monthly = number(row[0])
		return nil
	})
}

// number reads a BIGINT or a DOUBLE, and NULL as zero.
func number(cell driver.Value) float64 {
	if n, ok := cell.(int64); ok {
		return float64(n)
	}
	x, _ := cell.(float64)
	return x
}

// CountSQL counts the people who meet where, as one numbered row of a union.
func (b *Base) CountSQL(place int, where string) string {
	return fmt.Sprintf("SELECT %d AS place, count(*) AS n, count(*) FILTER (%s) AS churned FROM %s WHERE %s", place, warehouse.Ident(b.Outcome), warehouse.BaseTable, where)
}

// KnownOnDay is how many days after sign-up it takes to tell who meets the filters.
func (b *Base) KnownOnDay(filters []journey.Filter) int {
	for _, f := range filters {
		derived := slices.ContainsFunc(b.Features, func(x warehouse.Feature) bool { return x.Name == f.Field && x.Derived })
		if derived || b.KnownOnDay(f.AnyOf) > 0 {
			return b.FeatureDays
		}
	}
	return 0
}
