package warehouse

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/source"
)

// ErrNoOutcome means that nothing in the data or the flags says who has left.
var ErrNoOutcome = errors.New("nothing says who has left: pass --outcome COLUMN for a table with one row a customer, " +
	"or add their events or orders and run `segment-brief init`")

// Customers describes BaseTable and AudienceTable.
type Customers struct {
	Shape   Shape
	Columns []Column

	ID      string
	HasID   bool   // false when ID only numbers the rows
	Outcome string // a boolean column, never NULL in BaseTable
	Signup  string // a date column, or ""
	Value   string // a number column, or ""

	ValueMeaning i18n.Message
	Definition   i18n.Message // of the outcome
	AsOf         time.Time    // the data's last date, if it has dates
	FeatureDays  int          // with events, how many of the first days the derived features cover
	FromDay      int          // with events, the first day of the churn window
	WindowDays   int          // how long an outcome takes to be known; 0 for one table

	Rows, Positives int // in BaseTable
	TooNew          int // have no outcome yet
	Reachable       int // rows of AudienceTable

	Features []Feature
	LeftOut  []LeftOut

	clock  string              // the column that retention curves follow, or ""
	levels map[string][]string // of each text feature
}

// Feature is a column that a cohort may be cut by.
type Feature struct {
	Name    string
	Kind    Kind
	Label   i18n.Message
	Derived bool   // computed from events or orders, so it cannot hold the outcome
	Event   string // the event that it counts, if it counts one
}

// LeftOut is a column that no cohort may use.
type LeftOut struct {
	Name string
	Why  i18n.Message
}

// Customers builds the tables with one row a customer, once.
func (w *Warehouse) Customers(ctx context.Context) (*Customers, error) {
	if w.customers != nil {
		return w.customers, nil
	}
	if w.roles.Activity == nil && w.roles.Outcome == nil {
		return nil, w.lacking(ErrNoOutcome)
	}
	defer w.loader.Progress(i18n.M("montando uma linha por cliente", "building one row a customer"))()
	w.noteGuess()
	b := &builder{Warehouse: w, c: &Customers{Shape: w.Shape(), HasID: true, levels: map[string][]string{}}}
	if err := b.loadPeople(ctx); err != nil {
		return nil, err
	}
	var build func(context.Context) (base, audience string, err error)
	switch b.c.Shape {
	case OneTable:
		build = b.fromOutcome
	case Events:
		build = b.fromEvents
	case Orders:
		build = b.fromOrders
	}
	base, audience, err := build(ctx)
	if err != nil {
		return nil, err
	}
	if err := b.publish(ctx, base, audience); err != nil {
		return nil, err
	}
	w.customers = b.c
	return b.c, nil
}

// lacking names an empty table, if there is one, as the likely cause of a missing role.
func (w *Warehouse) lacking(role error) error {
	if i := slices.IndexFunc(w.loader.Tables, func(t *source.Table) bool { return t.Rows == 0 }); i >= 0 {
		return fmt.Errorf("%s has no rows, and %w", w.loader.Tables[i].Origin, role)
	}
	return role
}

// builder makes the two tables. Its queries call the customers table c, and their activity a.
type builder struct {
	*Warehouse
	c      *Customers
	people *source.Table // the customers, on this machine and each once; nil if there is no such table
	cells  []string      // the columns of both tables so far
	taken  []string      // their names
}

// add appends a column, and returns its name, which differs from the one asked for if that is taken.
func (b *builder) add(name, expr string) string {
	for slices.ContainsFunc(b.taken, func(taken string) bool { return strings.EqualFold(taken, name) }) {
		name += "_derived"
	}
	b.taken, b.cells = append(b.taken, name), append(b.cells, expr+" AS "+Ident(name))
	return name
}

// derive appends a numeric feature that is computed from activity.
func (b *builder) derive(name, expr string, label i18n.Message, event string) {
	b.c.Features = append(b.c.Features, Feature{Name: b.add(name, expr), Kind: Number, Label: label, Derived: true, Event: event})
}

func (b *builder) leaveOut(name string, why i18n.Message) {
	b.c.LeftOut = append(b.c.LeftOut, LeftOut{name, why})
}

func (b *builder) selectFrom(from string) string {
	return "SELECT " + strings.Join(b.cells, ", ") + " FROM " + from
}

// tally counts "FROM everyone", where the outcome is NULL for those who have none yet.
func (b *builder) tally(ctx context.Context, everyone string) error {
	c := b.c
	err := b.db.Row(ctx, fmt.Sprintf("SELECT count(%[1]s), count(nullif(%[1]s, false)), count(*) - count(%[1]s) FROM %s", Ident(c.Outcome), everyone),
		&c.Rows, &c.Positives, &c.TooNew)
	c.Reachable = c.Rows - c.Positives + c.TooNew
	return err
}

func (b *builder) publish(ctx context.Context, base, audience string) error {
	c := b.c
	if c.Rows == 0 {
		return fmt.Errorf("no customer has an outcome yet: %w", c.Definition)
	}
	r, err := b.exposeDerived(ctx, BaseTable, c.ID, base)
	if err != nil {
		return err
	}
	c.Columns = r.Columns
	_, err = b.exposeDerived(ctx, AudienceTable, c.ID, audience)
	return err
}
