package warehouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/segment-brief/internal/guard"
)

// RunSQL runs a query that a model or a user wrote. Its errors are fit to show to either.
func (w *Warehouse) RunSQL(ctx context.Context, query string) (*Result, error) {
	statement, err := guard.Parse(ctx, w.db, query)
	if err != nil {
		return nil, err
	}
	result, err := w.runGuarded(ctx, statement, guard.Job{Query: query})
	if err != nil {
		return nil, err
	}
	for _, row := range result.Rows {
		for i, cell := range row {
			if text, ok := cell.(string); ok {
				row[i] = w.mask(text)
			}
		}
	}
	return result, nil
}

// Where checks a condition on BaseTable that a model or a user wrote, and returns a predicate
// that is safe in Query. Plain comparisons come back as they are. Anything else is evaluated
// behind the guard, and the predicate lists the customers that it chose.
func (w *Warehouse) Where(ctx context.Context, condition string) (string, error) {
	return w.whereOn(ctx, BaseTable, condition)
}

func (w *Warehouse) whereOn(ctx context.Context, table, condition string) (string, error) {
	if condition = strings.TrimSpace(condition); condition == "" {
		return "TRUE", nil
	}
	customers, err := w.Customers(ctx)
	if err != nil {
		return "", err
	}
	statement, err := guard.ParseCondition(ctx, w.db, table, condition)
	if err != nil {
		return "", err
	}
	if statement.Plain && !strings.Contains(condition, "--") {
		for _, name := range statement.Columns {
			if err := w.checkColumn(name, customers); err != nil {
				return "", err
			}
		}
		if err := w.checkSettled(w.relation(table), statement); err != nil {
			return "", err
		}
		_, err := w.db.Count(ctx, table+" WHERE ("+condition+")")
		return condition, w.explain(err, statement)
	}
	w.selections++
	id, chosen := Ident(customers.ID), filepath.Join(w.loader.Scratch, fmt.Sprint("chosen-", w.selections))
	job := guard.Job{Query: fmt.Sprintf("SELECT %s FROM %s WHERE (%s\n)", id, table, condition), Output: chosen}
	if _, err := w.runGuarded(ctx, statement, job); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s IN (FROM read_parquet(%s))", id, Literal(chosen)), nil
}

func (w *Warehouse) checkColumn(name string, customers *Customers) error {
	names := make([]string, len(customers.Columns))
	for i, column := range customers.Columns {
		if names[i] = column.Name; strings.EqualFold(column.Name, name) {
			return nil
		}
	}
	unknown := fmt.Errorf("%s has no column %q%s", BaseTable, name, suggest.Hint(name, names))
	return w.explain(unknown, &guard.Statement{Columns: []string{name}})
}

func (w *Warehouse) runGuarded(ctx context.Context, statement *guard.Statement, job guard.Job) (*Result, error) {
	defer w.loader.Progress(i18n.M("consultando", "querying"))()
	job.Limits = w.limits
	var remote, local []string
	for _, name := range slices.Concat(statement.Tables, statement.Aliases) {
		r, err := w.named(ctx, name, slices.Contains(statement.Tables, name))
		if err != nil {
			return nil, err
		}
		if r == nil || slices.ContainsFunc(job.Views, func(v guard.View) bool { return strings.EqualFold(v.Name, name) }) {
			continue
		}
		if err := w.checkSettled(r, statement); err != nil {
			return nil, err
		}
		view, err := w.view(ctx, name, r)
		if err != nil {
			return nil, err
		}
		if job.Views = append(job.Views, view); r.db == w.db {
			local = append(local, name)
		} else {
			remote = append(remote, name)
		}
	}
	switch {
	case len(remote) == 0:
	case statement.Catalog:
		job.Views = nil
	case len(local) > 0:
		return nil, fmt.Errorf("%s is on Trino and %s is on this machine, so one query cannot use both", remote[0], local[0])
	default:
		result, err := guard.RunOnTrino(ctx, w.loader.Remote, job)
		return result, w.explain(err, statement)
	}
	for _, r := range w.relations {
		if statement.Catalog && !slices.ContainsFunc(job.Views, func(v guard.View) bool { return strings.EqualFold(v.Name, r.Name) }) {
			job.Views = append(job.Views, r.outline())
		}
	}
	result, err := guard.Run(ctx, job)
	return result, w.explain(err, statement)
}

// named returns the relation that a query names, deriving it if need be. A name that the
// query may have defined itself is not required to exist.
func (w *Warehouse) named(ctx context.Context, name string, required bool) (*relation, error) {
	var err error
	switch strings.ToLower(name) {
	case BaseTable, AudienceTable:
		_, err = w.Customers(ctx)
	case RFMTable:
		_, err = w.scores(ctx)
	}
	r := w.relation(name)
	switch {
	case r != nil || !required:
		return r, nil
	case err != nil:
		return nil, err
	}
	var known []string
	for _, r := range w.relations {
		known = append(known, r.Name)
	}
	return nil, fmt.Errorf("there is no table %q%s", name, suggest.Hint(name, known))
}

// checkSettled refuses a query on a column that has two readings: as text, it would sort and
// compare in a third way.
func (w *Warehouse) checkSettled(r *relation, statement *guard.Statement) error {
	table := cmp.Or(r.source, w.roles.Customers)
	for i := 0; table != nil && i < len(statement.Columns); i++ {
		if column, err := table.Column(statement.Columns[i]); err == nil && column.Ambiguous {
			return column.Doubt
		}
	}
	return nil
}

// explain says so when a query failed for naming a personal column.
func (w *Warehouse) explain(err error, statement *guard.Statement) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	for _, r := range w.relations {
		for _, hidden := range r.Hidden {
			named := slices.ContainsFunc(statement.Columns, func(name string) bool { return strings.EqualFold(name, hidden) })
			if named && strings.Contains(strings.ToLower(err.Error()), strings.ToLower(hidden)) {
				return fmt.Errorf("the column %s is personal and hidden from queries; only the user can release it, with --release", hidden)
			}
		}
	}
	return errors.New(w.mask(err.Error()))
}
