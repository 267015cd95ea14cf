package cohort

import (
	"context"
	"slices"

	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/stats"
	"example.com/lifecycle/segment-brief/internal/scan"
)

// Found is a cohort that a search ranked.
type Found struct {
	Cohort
	Own          stats.Count // those in no better cohort
	Z, PAdjusted float64
}

// Ranking is the outcome of a search.
type Ranking struct {
	// Among is the people searched. Each cohort is compared with the rest of them.
	Among      stats.Count
	Cohorts    []Found
	Floor      int
	Candidates int
	Exhaustive bool
}

// Search ranks the cohorts among the people who meet within: everybody, when it is empty.
func (b *Base) Search(ctx context.Context, within []journey.Filter, opts scan.Options) (*Ranking, error) {
	if opts.Progress != nil {
		opts.Progress(0)
	}
	among, err := b.Where(within)
	if err != nil {
		return nil, err
	}
	frame, err := b.Warehouse.Frame(ctx, among)
	if err != nil {
		return nil, err
	}
	table := scan.Table{Outcome: frame.Outcome}
	for _, v := range frame.Vectors {
		if !slices.Contains(b.leaks, v.Name) {
			table.Columns = append(table.Columns, scan.Column{Name: v.Name, Numbers: v.Numbers, Codes: v.Codes, Values: v.Levels, Earlier: v.Derived})
		}
	}
	result, err := scan.Search(ctx, table, opts)
	if err != nil {
		return nil, err
	}
	if len(within) == 0 {
		b.leaks = append(b.leaks, result.Leaks...)
	}
	if slices.Contains(b.leaks, b.Stake) {
		b.Stake = ""
	}
	ranking := &Ranking{Among: result.All, Floor: opts.Floor, Candidates: result.Candidates, Exhaustive: result.Exhaustive}
	for _, c := range result.Cohorts {
		filters := slices.Concat(within, c.Filters)
		where, err := b.Where(filters)
		if err != nil {
			return nil, err
		}
		ranking.Cohorts = append(ranking.Cohorts, Found{Cohort{filters, where, c.Inside, c.Rest}, c.Own, c.Z, c.PAdjusted})
	}
	return ranking, nil
}
