// Package scan searches every cohort of up to three conditions for the ones whose
// outcome rate stands out, and says nothing when none does.
//
// Each column is cut into a few bins. One pass over the rows then fills a cube of
// counts for a set of three columns, and every cohort on those columns is a box in
// that cube, read in constant time.
package scan

import (
	"cmp"
	"context"
	"slices"

	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/stats"
)

// Table holds one entry a person in the outcome and in each column.
type Table struct {
	Outcome []bool
	Columns []Column
}

// Column is a number (Numbers, NaN when blank) or a category (Codes into Values, -1 when blank).
type Column struct {
	Name    string
	Numbers []float64
	Codes   []int32
	Values  []string
	// Earlier says that the column was computed from before the outcome, so that
	// however well it predicts, it gives nothing away.
	Earlier bool
}

// Cohort is a group of people that stands out.
type Cohort struct {
	Filters      []journey.Filter
	Inside, Rest stats.Count
	// Own is the part of Inside that is in no better cohort.
	Own stats.Count
	Z   float64
	// PAdjusted is Fisher's one-sided p-value, times the number of candidates.
	PAdjusted float64
}

// Result is what a search found.
type Result struct {
	All     stats.Count
	Cohorts []Cohort // best first
	// Leaks are the columns left out because they give the outcome away.
	Leaks []string
	// Candidates is the number of cohorts that the test is corrected for.
	Candidates int
	// Exhaustive is false when the table was too wide to try every candidate.
	Exhaustive bool
}

// Options bound a search.
type Options struct {
	Floor, Top int
	// Progress, if set, hears the share of the search that is done.
	Progress func(share float64)
}

// Search ranks the table's cohorts by z.
func Search(ctx context.Context, table Table, opts Options) (Result, error) {
	rows := orderRows(table.Outcome)
	result := Result{All: rows.all, Exhaustive: true}
	if rows.all.Hits == 0 || rows.all.Misses() == 0 {
		return result, nil
	}
	binned := make([]*axis, len(table.Columns))
	if err := inParallel(ctx, len(binned), func(_, i int) { binned[i] = newAxis(table.Columns[i], rows, opts.Floor) }); err != nil {
		return Result{}, err
	}
	s := search{all: rows.all, opts: opts}
	for _, a := range binned {
		switch {
		case a.leaks:
			result.Leaks = append(result.Leaks, a.name)
		case len(a.terms) > 0:
			s.axes = append(s.axes, a)
		}
	}
	if err := s.run(ctx); err != nil {
		return Result{}, err
	}
	slices.SortFunc(s.found, func(a, b candidate) int {
		// Of two ways to name the same people, the shorter and the categorical read better.
		return cmp.Or(cmp.Compare(b.z, a.z), a.conditions()-b.conditions(), a.numericTerms()-b.numericTerms(), slices.Compare(a.key(), b.key()))
	})
	result.Candidates, result.Exhaustive, result.Cohorts = s.tried, !s.partial, s.distinct()
	return result, nil
}

// rowOrder moves the hits to the front, so that no later pass has to read the outcome.
type rowOrder struct {
	all   stats.Count
	place []int32
}

func orderRows(outcome []bool) rowOrder {
	order := rowOrder{all: stats.Count{N: len(outcome)}, place: make([]int32, len(outcome))}
	back := int32(len(outcome))
	for i, hit := range outcome {
		if hit {
			order.place[i] = int32(order.all.Hits)
			order.all.Hits++
		} else {
			back--
			order.place[i] = back
		}
	}
	return order
}

func minus(a, b stats.Count) stats.Count { return stats.Count{Hits: a.Hits - b.Hits, N: a.N - b.N} }
func plus(a, b stats.Count) stats.Count  { return stats.Count{Hits: a.Hits + b.Hits, N: a.N + b.N} }
