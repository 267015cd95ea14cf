package warehouse

import (
	"context"
	"database/sql/driver"
	"fmt"
	"math"

	"example.com/lifecycle/pkg/i18n"
)

// Curves follow a cohort and the rest over time.
type Curves struct {
	Title, Axis i18n.Message
	Points      []Point
	SQL         string // reproduces the counts behind the points
}

// Point is the share of each group at one time.
type Point struct {
	X            int
	Cohort, Rest float64
}

// curveSteps keeps the query behind the curves within the rows that RunSQL returns.
const curveSteps = 18

// tally is how many of a group have their clock in one step, and how many of those have the outcome.
type tally struct{ people, outcomes float64 }

// Retention returns the curves of the customers that meet a condition, which is checked as by
// Where, and of the rest. It returns nil when the data has no time to follow.
func (w *Warehouse) Retention(ctx context.Context, condition string) (*Curves, error) {
	c, err := w.Customers(ctx)
	if err != nil || c.clock == "" {
		return nil, err
	}
	predicate, err := w.Where(ctx, condition)
	if err != nil {
		return nil, err
	}
	clock, span := Ident(c.clock), c.WindowDays
	if c.Shape == OneTable {
		if err := w.db.Row(ctx, "SELECT coalesce(ceil(max("+clock+")), 0)::BIGINT FROM "+BaseTable, &span); err != nil {
			return nil, err
		}
	}
	width := max(1, (span+curveSteps-1)/curveSteps)
	steps := (span + width - 1) / width
	step := fmt.Sprintf("ceil(%s / %d)", clock, width)
	if c.Shape == Events { // the last step holds all who were seen that late or later
		step, span = fmt.Sprintf("least(%s // %d, %d)", clock, width, steps), steps*width
	}
	query := func(where string) string {
		return fmt.Sprintf("SELECT coalesce(%s, false) AS cohort, CAST(%s AS INTEGER) AS step, count(*) AS customers, count(*) FILTER (%s) AS outcomes FROM %s GROUP BY ALL ORDER BY ALL",
			where, step, Ident(c.Outcome), BaseTable)
	}
	cohort, rest := make([]tally, steps+2), make([]tally, steps+2) // the last is for a blank clock
	err = w.db.Each(ctx, query(predicate), func(row []driver.Value) error {
		group, at := rest, steps+1
		if row[0] == true {
			group = cohort
		}
		if step, ok := row[1].(int32); ok {
			at = max(0, min(int(step), steps))
		}
		group[at] = tally{group[at].people + float64(row[2].(int64)), group[at].outcomes + float64(row[3].(int64))}
		return nil
	})
	curves := &Curves{SQL: query(condition)}
	share := curves.describe(c)
	inCohort, inRest := share(cohort), share(rest)
	for step := range steps + 1 {
		curves.Points = append(curves.Points, Point{min(step*width, span), inCohort[step], inRest[step]})
	}
	return curves, err
}

// describe names the curves, and returns the way to compute one.
func (curves *Curves) describe(c *Customers) func([]tally) []float64 {
	switch c.Shape {
	case Events:
		curves.Title, curves.Axis = i18n.M("Com atividade nesse dia ou depois", "Active on that day or later"), i18n.M("dias após o cadastro", "days after sign-up")
		return stillActive
	case Orders:
		curves.Title, curves.Axis = i18n.M("Já compraram de novo", "Have ordered again"), i18n.M("dias após a data de corte", "days after the cut-off date")
		return reached
	}
	curves.Title, curves.Axis = i18n.M("Ainda clientes (Kaplan-Meier)", "Still customers (Kaplan-Meier)"), i18n.Verbatim(c.clock)
	return survival
}

func total(steps []tally) (people float64) {
	for _, step := range steps {
		people += step.people
	}
	return math.Max(people, 1)
}

// reached is the share whose clock stops at or before each step.
func reached(steps []tally) []float64 {
	shares, sum := make([]float64, len(steps)), 0.0
	for i, step := range steps {
		sum += step.people
		shares[i] = sum / total(steps)
	}
	return shares
}

// stillActive is the share whose last activity falls within each step or later.
func stillActive(steps []tally) []float64 {
	shares := []float64{1}
	for _, gone := range reached(steps) {
		shares = append(shares, 1-gone)
	}
	return shares
}

// survival is the Kaplan-Meier estimate: someone who has not left counts only for as long as they were seen.
func survival(steps []tally) []float64 {
	steps = steps[:len(steps)-1]
	shares, share, atRisk := make([]float64, len(steps)), 1.0, total(steps)
	for i, step := range steps {
		if atRisk > 0 {
			share *= 1 - step.outcomes/atRisk
		}
		shares[i], atRisk = share, atRisk-step.people
	}
	return shares
}
