package warehouse

import (
	"context"
	"database/sql/driver"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"example.com/lifecycle/segment-brief/internal/source"
)

const (
	echo       = 0.7 // a correlation that no trait known at sign-up reaches
	echoSample = 5000
	echoGroup  = 30 // the fewest customers, for each value of a category, that a correlation is taken from
)

// leaveOutEchoes drops the customers' own columns that track what they did after the days observed,
// such as a lifetime count or an engagement tier under a name that does not say so. "FROM from" has
// the judged customers as c and a, and ends in a WHERE. later are measures of that later activity.
func (b *builder) leaveOutEchoes(ctx context.Context, from, stayed string, later ...string) error {
	suspects := b.ownFeatures()
	if len(suspects) == 0 {
		return nil
	}
	cells := []string{stayed}
	for _, measure := range later {
		cells = append(cells, "CAST(coalesce("+measure+", 0) AS DOUBLE)")
	}
	for _, column := range suspects {
		if column.Kind == Number && column.Distinct() > 5 {
			cells = append(cells, "CAST(c."+column.SQL()+" AS DOUBLE)")
		} else {
			cells = append(cells, "coalesce(CAST(c."+column.SQL()+" AS VARCHAR), '')")
		}
	}
	var sample [][]driver.Value
	query := fmt.Sprintf("SELECT %s FROM %s AND hash(c.%s) %% %d = 0", strings.Join(cells, ", "), from, b.roles.ID.SQL(), 1+b.people.Rows/echoSample)
	err := b.db.Each(ctx, query, func(row []driver.Value) error {
		sample = append(sample, slices.Clone(row))
		return nil
	})
	for i, column := range suspects {
		for j := range later {
			if math.Abs(correlation(sample, 1+len(later)+i, 1+j)) >= echo {
				b.c.Features = slices.DeleteFunc(b.c.Features, func(f Feature) bool { return f.Name == column.Name })
				b.leaveOut(column.Name, whyLater)
				break
			}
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

// correlation relates two cells of rows whose first cell says who stayed. A category stands for its
// mean of the measure, and is compared only among those who stayed: that it predicts leaving is the
// very thing sought.
func correlation(sample [][]driver.Value, own, measure int) float64 {
	var xs, ys []float64
	groups := map[string][]float64{}
	for _, row := range sample {
		switch value := row[own].(type) {
		case float64:
			xs, ys = append(xs, value), append(ys, row[measure].(float64))
		case string:
			if row[0] == true {
				groups[value] = append(groups[value], row[measure].(float64))
			}
		}
	}
	for _, group := range groups {
		xs, ys = append(xs, slices.Repeat([]float64{stat.Mean(group, nil)}, len(group))...), append(ys, group...)
	}
	if len(xs) < echoGroup*max(1, len(groups)) {
		return 0
	}
	return stat.Correlation(xs, ys, nil)
}
