// Package rfm scores customers from 1 to 5 on recency, frequency and monetary value, and names
// the usual segments.
package rfm

import (
	"context"
	"database/sql/driver"
	"fmt"
	"math"
	"strings"
	"time"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/engine"
)

// Scored returns a query that adds r, f, m and segment to rows with recency_days, frequency and
// monetary. A score follows from the value and the quintiles alone, so equal values get equal
// scores, as they would not from ntile.
func Scored(ctx context.Context, db *engine.DB, from string) (string, error) {
	measures := []string{"recency_days", "frequency", "monetary"}
	queries, above := make([]string, len(measures)), make([]string, len(measures))
	for i, measure := range measures { // apart, so that each is sorted on a core of its own
		queries[i] = fmt.Sprintf("(SELECT quantile_disc(%s, [0.2, 0.4, 0.6, 0.8])::DOUBLE[] FROM %s)", measure, from)
	}
	err := db.Each(ctx, "SELECT "+strings.Join(queries, ", "), func(row []driver.Value) error {
		for i, measure := range measures {
			cuts, _ := row[i].([]any)
			above[i] = "0"
			for _, cut := range cuts {
				above[i] += fmt.Sprintf(" + CAST(%s > %.17e AS INTEGER)", measure, cut)
			}
		}
		return nil
	})
	return fmt.Sprintf("SELECT *, %s AS segment FROM (SELECT *, 5 - (%s) AS r, 1 + %s AS f, 1 + %s AS m FROM %s)",
		segmentSQL(), above[0], above[1], above[2], from), err
}

// Summary describes a group of scored customers.
type Summary struct {
	Customers           int
	AsOf                time.Time // recency counts back from this day
	HasAmount           bool      // without it, monetary is 0 for all
	Grid                [5][5]int // customers by [r-1][f-1]
	MeanR, MeanF, MeanM float64
	Segments            []Segment // those with customers, best first
	SQL                 string    // reproduces Grid
}

// Segment is a named part of the grid.
type Segment struct {
	Name                   string
	Label                  i18n.Message
	Customers              int
	Monetary               float64 // of them all
	RecencyDays, Frequency float64 // means
}

// Summarize describes the rows of "FROM from", which Scored made.
func Summarize(ctx context.Context, db *engine.DB, from string) (*Summary, error) {
	summary, segments := &Summary{}, make([]Segment, len(areas))
	query := "SELECT r, f, count(*), sum(m)::DOUBLE, sum(recency_days)::DOUBLE, sum(frequency)::DOUBLE, fsum(monetary) FROM " + from + " GROUP BY r, f ORDER BY r, f"
	err := db.Each(ctx, query, func(row []driver.Value) error {
		r, f, n := int(row[0].(int32)), int(row[1].(int32)), int(row[2].(int64))
		summary.Grid[r-1][f-1] = n
		summary.Customers += n
		summary.MeanR += float64(r * n)
		summary.MeanF += float64(f * n)
		summary.MeanM += row[3].(float64)
		for i, a := range areas {
			if segment := &segments[i]; a.holds(r, f) {
				segment.Customers += n
				segment.RecencyDays += row[4].(float64)
				segment.Frequency += row[5].(float64)
				segment.Monetary += row[6].(float64)
			}
		}
		return nil
	})
	all := float64(max(summary.Customers, 1))
	summary.MeanR, summary.MeanF, summary.MeanM = summary.MeanR/all, summary.MeanF/all, summary.MeanM/all
	for i, s := range segments {
		if n := float64(s.Customers); n > 0 {
			summary.Segments = append(summary.Segments,
				Segment{areas[i].name, areas[i].label(), s.Customers, math.Round(s.Monetary*100) / 100, s.RecencyDays / n, s.Frequency / n})
		}
	}
	return summary, err
}
