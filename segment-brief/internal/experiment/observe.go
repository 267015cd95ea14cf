package experiment

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/stats"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/segment-brief/internal/cohort"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// observed collects the two arms of an assignment. A person with no later row counts as zero.
type observed struct {
	hits    [2]int // treatment, holdout
	amounts [2][]float64
	// found are in the assignment, and strangers are not.
	found, strangers int
}

func (o *observed) add(a *Assignment, id string, hit bool, amount float64) {
	heldOut, assigned := a.HeldOut[id]
	if !assigned {
		o.strangers++
		return
	}
	arm := 0
	if heldOut {
		arm = 1
	}
	if o.found++; hit {
		o.hits[arm]++
	}
	o.amounts[arm] = append(o.amounts[arm], amount)
}

func (o *observed) compare(a *Assignment, hasAmount bool) (*Readout, error) {
	sizes := [2]int{len(a.HeldOut) - a.Control, a.Control}
	if min(sizes[0], sizes[1]) == 0 {
		return nil, errors.New("the assignment has only one arm; give the whole file that export wrote")
	}
	var tallies [2]Tally
	for arm, name := range []string{Treatment, Holdout} {
		tallies[arm] = Tally{Name: name, Outcome: stats.Count{Hits: o.hits[arm], N: sizes[arm]}}
		if hasAmount {
			amounts := append(o.amounts[arm], make([]float64, sizes[arm]-len(o.amounts[arm]))...)
			tallies[arm].Amount = new(stats.SampleOf(amounts))
		}
	}
	readout := Compare(tallies[1], tallies[0])
	readout.checkSplit(a.Holdout)
	return readout, nil
}

// Read measures an assignment against newer data. With events or orders, the first skip days do not count.
func Read(ctx context.Context, w *warehouse.Warehouse, a *Assignment, skip int) (*Readout, error) {
	if w.Shape() == warehouse.OneTable {
		return readOutcomes(ctx, w, a)
	}
	from := a.Date.AddDate(0, 0, skip)
	var o observed
	later, err := w.Since(ctx, from, func(id string, amount float64) { o.add(a, id, true, amount) })
	if err != nil {
		return nil, err
	}
	readout, err := o.compare(a, later.HasAmount)
	if err != nil {
		return nil, err
	}
	readout.Better = stats.Up
	readout.Metric = i18n.M("Pessoas com alguma atividade ou pedido depois de %s, até %s.", "People with any activity or order after %s, up to %s.",
		from.Format(time.DateOnly), later.Last.Format(time.DateOnly))
	if due := a.Date.AddDate(0, 0, skip+max(a.Days, 1)); later.Last.Before(due) {
		readout.tooEarly(i18n.M("Os dados vão até %s; leia de novo quando chegarem a %s.", "The data ends on %s; read again once it reaches %s.",
			later.Last.Format(time.DateOnly), due.Format(time.DateOnly)))
	} else if o.found == 0 && o.strangers > 0 {
		return nil, errNoMatch
	}
	return readout, nil
}

var errNoMatch = errors.New("none of the assignment's ids is in the newer data; check that both use the same id, and that a spreadsheet has not dropped leading zeros")

func readOutcomes(ctx context.Context, w *warehouse.Warehouse, a *Assignment) (*Readout, error) {
	base, err := cohort.Load(ctx, w)
	if err != nil {
		return nil, err
	}
	better := base.Better()
	var o observed
	err = w.Outcomes(ctx, func(id string, outcome bool, value float64) error {
		if outcome && better == stats.Down {
			value = 0 // who has left brings nothing in
		}
		o.add(a, id, outcome, value)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if o.found == 0 {
		return nil, errNoMatch
	}
	readout, err := o.compare(a, base.Value != "")
	if err != nil {
		return nil, err
	}
	readout.Better, readout.Metric, readout.Amount = better, base.Definition, base.Value
	if missing := len(a.HeldOut) - o.found; missing > 0 {
		readout.Warnings = append(readout.Warnings, i18n.M("%d pessoas sorteadas não estão nos dados novos, e contam como zero: sem desfecho e sem receita.",
			"%d assigned people are not in the newer data, and count as zero: no outcome and no revenue.", missing))
	}
	if o.hits == [2]int{} {
		readout.tooEarly(i18n.M("Ninguém do público tem o desfecho ainda; estes dados são mais novos do que o sorteio?",
			"Nobody in the audience has the outcome yet; is this data newer than the draw?"))
	}
	return readout, nil
}

func (r *Readout) tooEarly(why i18n.Message) {
	r.Arms[1].Verdict, r.Warnings = TooEarly, append(r.Warnings, why)
}

// Columns name the parts of a table that holds a whole test.
type Columns struct {
	Arm, Control string
	Amount       string  // empty for the base's own value column, if it has one
	Holdout      float64 // the control's planned share; 0 when unknown
}

const maxArms = 20

// ReadTable measures a test whose arms and outcomes are in one table.
func ReadTable(ctx context.Context, w *warehouse.Warehouse, columns Columns) (*Readout, error) {
	customers, err := w.Customers(ctx)
	if err != nil {
		return nil, err
	}
	tallies, blanks, err := tallyArms(ctx, w, customers, columns)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, t := range tallies {
		names = append(names, t.Name)
	}
	control := slices.IndexFunc(names, func(name string) bool {
		return textfile.Fold(name) == textfile.Fold(strings.TrimSpace(columns.Control))
	})
	switch {
	case len(tallies) < 2 || len(tallies) > maxArms:
		return nil, fmt.Errorf("--arm %s must hold from 2 to %d different values", columns.Arm, maxArms)
	case control < 0:
		return nil, fmt.Errorf("no row has %s = %q%s", columns.Arm, columns.Control, suggest.Hint(columns.Control, names))
	}
	readout := Compare(tallies[control], slices.Concat(tallies[:control], tallies[control+1:])...)
	readout.Metric, readout.Amount = customers.Definition, cmp.Or(columns.Amount, customers.Value)
	if blanks > 0 {
		readout.Warnings = append(readout.Warnings, i18n.M("%d linhas sem braço ficaram de fora.", "%d rows with no arm are left out.", blanks))
	}
	if columns.Holdout > 0 {
		readout.checkSplit(columns.Holdout)
	}
	return readout, nil
}

func tallyArms(ctx context.Context, w *warehouse.Warehouse, customers *warehouse.Customers, columns Columns) (tallies []Tally, blanks int, err error) {
	arm, err := columnNamed(customers, columns.Arm)
	if err != nil {
		return nil, 0, err
	}
	amount, hasAmount := "0", cmp.Or(columns.Amount, customers.Value) != ""
	if hasAmount {
		column, err := columnNamed(customers, cmp.Or(columns.Amount, customers.Value))
		if err != nil {
			return nil, 0, err
		}
		if column.Kind != warehouse.Number {
			return nil, 0, fmt.Errorf("--amount %s does not hold numbers", column.Name)
		}
		amount = warehouse.Ident(column.Name)
	}
	query := fmt.Sprintf("SELECT %s::VARCHAR, count(*), count(*) FILTER (%s), avg(coalesce(%s, 0))::DOUBLE, coalesce(var_samp(coalesce(%[3]s, 0)), 0) FROM %[4]s GROUP BY 1 ORDER BY 1 LIMIT %[5]d",
		warehouse.Ident(arm.Name), warehouse.Ident(customers.Outcome), amount, warehouse.BaseTable, maxArms+2)
	err = w.Query(ctx, query, func(row []driver.Value) error {
		name, named := row[0].(string)
		t := Tally{Name: name, Outcome: stats.Count{N: int(row[1].(int64)), Hits: int(row[2].(int64))}}
		if hasAmount {
			t.Amount = &stats.Sample{N: t.Outcome.N, Mean: row[3].(float64), Variance: row[4].(float64)}
		}
		if named {
			tallies = append(tallies, t)
		} else {
			blanks = t.Outcome.N
		}
		return nil
	})
	return tallies, blanks, err
}

func columnNamed(customers *warehouse.Customers, typed string) (warehouse.Column, error) {
	var names []string
	for _, column := range customers.Columns {
		if strings.EqualFold(column.Name, typed) {
			return column, nil
		}
		names = append(names, column.Name)
	}
	return warehouse.Column{}, fmt.Errorf("the data has no column %q%s", typed, suggest.Hint(typed, names))
}
