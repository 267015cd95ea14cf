package warehouse

import (
	"context"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"

	"example.com/lifecycle/segment-brief/internal/echo"
	"example.com/lifecycle/segment-brief/internal/source"
)

// aftermath is SQL for what customers did after the days that features may see.
type aftermath struct {
	from           string // the customers as c, with their activity; it ends in a WHERE
	judged, stayed string
	joined         string // the day number
	measures       []string
}

// echoSample is about how many customers are looked at.
const echoSample = 5000

// leaveOutEchoes drops the customers' own columns that track what they did later, such as a
// lifetime count or an engagement tier under a name that does not say so.
func (b *builder) leaveOutEchoes(ctx context.Context, later aftermath) error {
	suspects := b.ownFeatures()
	if len(suspects) == 0 {
		return nil
	}
	cells := []string{later.judged, later.stayed}
	for _, measure := range later.measures {
		cells = append(cells, "CAST(coalesce("+measure+", 0) AS DOUBLE)")
	}
	own := len(cells)
	for _, column := range suspects {
		if column.Kind == Number && column.Distinct() > 5 {
			cells = append(cells, "CAST(c."+column.SQL()+" AS DOUBLE)")
		} else {
			cells = append(cells, "coalesce(CAST(c."+column.SQL()+" AS VARCHAR), '')")
		}
	}
	var customers []echo.Customer
	values := make([][]any, len(suspects))
	id := "c." + b.roles.ID.SQL()
	query := fmt.Sprintf("SELECT %s FROM %s AND hash(%s) %% %d = 0 ORDER BY %s, hash(%[3]s)", strings.Join(cells, ", "), later.from, id, 1+b.people.Rows/echoSample, later.joined)
	err := b.db.Each(ctx, query, func(row []driver.Value) error {
		customer := echo.Customer{Judged: row[0] == true, Stayed: row[1] == true}
		for _, measure := range row[2:own] {
			customer.Later = append(customer.Later, measure.(float64))
		}
		customers = append(customers, customer)
		for i := range suspects {
			values[i] = append(values[i], row[own+i])
		}
		return nil
	})
	for i, column := range suspects {
		if echo.Tracks(values[i], customers) {
			b.c.Features = slices.DeleteFunc(b.c.Features, func(f Feature) bool { return f.Name == column.Name })
			b.leaveOut(column.Name, whyLater)
		}
	}
	return err
}

// ownFeatures returns the customers' columns that are features, other than those that the config vouches for.
func (b *builder) ownFeatures() []*source.Column {
	if b.people == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(b.people.Columns), func(column *source.Column) bool {
		return lists(b.config.Keep, column) || !slices.ContainsFunc(b.c.Features, func(f Feature) bool { return f.Name == column.Name })
	})
}
