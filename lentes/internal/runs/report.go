package runs

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/stats"
)

// reportFormat is part of each stamp. Raise it when a report's fields or
// arithmetic change, and stored reports are worked out again.
const reportFormat = 2

// remembered returns a report on some runs. Once they have all finished it is
// stored, so reading it again costs the same whatever their size. It may be shared:
// clone what you change.
func remembered[T any](ctx context.Context, b Book, name string, on []Run, compute func() (T, error)) (T, error) {
	if slices.ContainsFunc(on, func(r Run) bool { return !r.Finished() }) {
		return compute()
	}
	stamp := fmt.Sprint(reportFormat)
	for _, run := range on {
		name += " " + run.ID
		stamp += fmt.Sprint(" ", run.Revision)
	}
	if b.Reports == nil {
		return stored(ctx, b, name, stamp, compute)
	}
	type kept struct {
		stamp  string
		report T
	}
	if k, ok := b.Reports.Load(name); ok && k.(kept).stamp == stamp {
		return k.(kept).report, nil
	}
	report, err := stored(ctx, b, name, stamp, compute)
	if err == nil {
		b.Reports.Store(name, kept{stamp, report})
	}
	return report, err
}

func stored[T any](ctx context.Context, b Book, name, stamp string, compute func() (T, error)) (T, error) {
	var report T
	err := b.DB.QueryRow(ctx, `SELECT body FROM rehearsal_reports WHERE name = $1 AND stamp = $2`, name, stamp).Scan(store.JSON(&report))
	if !errors.Is(err, store.ErrNotFound) {
		return report, err
	}
	if report, err = compute(); err != nil {
		return report, err
	}
	_, err = b.DB.Exec(ctx, `INSERT INTO rehearsal_reports (name, stamp, body) VALUES ($1, $2, $3)
		ON CONFLICT (name) DO UPDATE SET stamp = excluded.stamp, body = excluded.body`, name, stamp, store.JSON(report))
	return report, err
}

// Settle stores a finished run's reports, which spares their first reader the wait.
func (b Book) Settle(ctx context.Context, id string) (Run, error) {
	run, err := b.Run(ctx, id)
	if err != nil || !run.Finished() {
		return run, err
	}
	if _, err = b.Totals(ctx, run); err == nil {
		_, err = b.tallies(ctx, run)
	}
	if err == nil && run.Kind == Rerun {
		_, err = b.Prove(ctx, run)
	}
	return run, err
}

// result is the part of a conversation that reports count.
type result struct {
	id, scenario   string
	code, judge    grade.Status
	failedCriteria string
	cause          grade.Cause
	problem        string
	tokens         int
	cost           float64
}

func (b Book) results(ctx context.Context, run string) ([]result, error) {
	return store.All(ctx, b.DB, func(r *result) []any {
		return []any{&r.id, &r.scenario, &r.code, &r.judge, &r.failedCriteria, &r.cause, &r.problem, &r.tokens, &r.cost}
	}, `SELECT id, scenario, code, judge, failed, cause, problem, tokens, cost FROM rehearsal_conversations WHERE run = $1 ORDER BY place`, run)
}

// Tally counts conversations by their status in one family.
type Tally struct {
	Passed     int `json:"passed"`
	Failed     int `json:"failed"`
	Errors     int `json:"errors"`
	NotChecked int `json:"not_checked,omitempty"`
}

func (t *Tally) add(status grade.Status) {
	switch status {
	case grade.Pass:
		t.Passed++
	case grade.Fail:
		t.Failed++
	case grade.Error:
		t.Errors++
	case grade.NotChecked:
		t.NotChecked++
	case grade.NotRun, grade.Pending:
	}
}

// Decided counts the passes among the conversations that passed or failed.
func (t Tally) Decided() stats.Count { return stats.Count{Hits: t.Passed, N: t.Passed + t.Failed} }

// ScenarioTally is one scenario's trials in each family.
type ScenarioTally struct {
	Scenario string `json:"scenario"`
	Code     Tally  `json:"codigo"`
	Judge    Tally  `json:"juiz"`
}

func (b Book) tallies(ctx context.Context, run Run) ([]ScenarioTally, error) {
	return remembered(ctx, b, "tallies", []Run{run}, func() ([]ScenarioTally, error) {
		results, err := b.results(ctx, run.ID)
		return byScenario(results), err
	})
}

// byScenario keeps the scenarios in the order of the run.
func byScenario(results []result) []ScenarioTally {
	tallies, index := []ScenarioTally{}, map[string]int{}
	for _, r := range results {
		i, seen := index[r.scenario]
		if !seen {
			i, index[r.scenario] = len(tallies), len(tallies)
			tallies = append(tallies, ScenarioTally{Scenario: r.scenario})
		}
		tallies[i].Code.add(r.code)
		tallies[i].Judge.add(r.judge)
	}
	return tallies
}
