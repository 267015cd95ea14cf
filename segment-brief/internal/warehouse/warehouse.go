// Package warehouse turns the user's tables into one row a customer, and answers every question
// that the rest of the program has of the data. Personal columns stop here.
package warehouse

import (
	"context"
	"database/sql/driver"
	"errors"
	"os"
	"slices"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/guard"
	"example.com/lifecycle/segment-brief/internal/roles"
	"example.com/lifecycle/segment-brief/internal/source"
)

// The tables that the warehouse derives.
const (
	BaseTable     = "customer_base"     // the evidence: everyone old enough to have an outcome
	AudienceTable = "customer_audience" // who a journey can still reach, with the same columns
	RFMTable      = "customer_rfm"      // everyone with any activity, scored
)

// Column, Kind and Result belong to the packages below.
type (
	Column = engine.Column
	Kind   = engine.Kind
	Result = guard.Result
)

// The kinds of column.
const (
	Text    = engine.Text
	Number  = engine.Number
	Date    = engine.Date
	Boolean = engine.Boolean
)

// Ident quotes a table's or a column's name.
func Ident(name string) string { return engine.Ident(name) }

// Literal quotes text.
func Literal(text string) string { return engine.Literal(text) }

// Options say where the data is, and override its config.
type Options struct {
	Paths        []string // files, folders and trino:// addresses
	ConfigPath   string
	AudienceOnly bool            // BaseTable will not be read, so no lapse horizon is worked out for it
	ForNoModel   bool            // no model or query will see the data, so what is hidden from them needs no note
	Only         []string        // if set, the only columns that will be read besides the id and the outcome
	Afresh       bool            // look for no config
	Outcome      string          // COLUMN or COLUMN=VALUE
	Activity     config.Activity // the Customer, Time and Amount of the orders
	Release      []string        // personal columns that a model may see
	Read         config.Read
	Limits       guard.Limits
	Progress     func(label i18n.Message) (done func()) // hears of each step that may be slow
}

// Warehouse is the loaded data. It is not safe for concurrent use.
type Warehouse struct {
	db      *engine.DB
	loader  *source.Loader
	limits  guard.Limits
	notes   []i18n.Message
	privacy privacy

	audienceOnly bool
	only         []string

	config     config.File
	configPath string // "" when the roles were guessed
	guessed    bool   // and no flag named the outcome
	roles      *roles.Roles

	// Each of these is built when it is first needed.
	relations   []*relation
	activity    *activity
	customers   *Customers
	selections  int // conditions evaluated behind the guard
	ignoredRows int // of the activity, by not_activity
}

// Open loads the tables and settles their roles. It needs no outcome.
func Open(ctx context.Context, options Options) (_ *Warehouse, err error) {
	if len(options.Paths) == 0 {
		return nil, errors.New("no data was given")
	}
	w := &Warehouse{limits: options.Limits}
	if err := w.readConfig(options); err != nil {
		return nil, err
	}
	w.loader = &source.Loader{Read: w.config.Read, Note: w.note, Progress: options.Progress}
	if options.Progress == nil {
		w.loader.Progress = func(i18n.Message) func() { return func() {} }
	}
	if w.loader.Scratch, err = os.MkdirTemp("", "segment-brief-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = w.Close() // the first error is the one to report
		}
	}()
	if w.db, err = engine.OpenLocal(ctx, "temp_directory="+w.loader.Scratch+"/spill"); err != nil {
		return nil, err
	}
	w.loader.DB = w.db
	defer w.loader.Progress(i18n.M("examinando as colunas", "looking at the columns"))()
	for _, path := range options.Paths {
		if err := w.loader.Load(ctx, path); err != nil {
			return nil, err
		}
	}
	if err := w.loader.Stack(ctx); err != nil {
		return nil, err
	}
	if err := w.settleRoles(ctx, options); err != nil {
		return nil, err
	}
	if err := w.exposeTables(ctx); err != nil {
		return nil, err
	}
	if !options.ForNoModel {
		w.noteHidden()
	}
	return w, nil
}

// Close frees the database and removes the scratch files.
func (w *Warehouse) Close() error {
	var errs []error
	for _, db := range []*engine.DB{w.db, w.loader.Remote} {
		if db != nil {
			errs = append(errs, db.Close())
		}
	}
	return errors.Join(append(errs, os.RemoveAll(w.loader.Scratch))...)
}

// Notes returns what has been left out, merged or guessed so far.
func (w *Warehouse) Notes() []i18n.Message {
	return slices.Clone(w.notes)
}

func (w *Warehouse) note(message i18n.Message) {
	if !slices.ContainsFunc(w.notes, message.Equal) {
		w.notes = append(w.notes, message)
	}
}

// Query runs the program's own SQL, in DuckDB's dialect, on the local tables. The slice is reused.
func (w *Warehouse) Query(ctx context.Context, sql string, visit func(row []driver.Value) error) error {
	return w.db.Each(ctx, sql, visit)
}

// Shape is how the data says who has left.
type Shape uint8

// The shapes.
const (
	OneTable Shape = iota // a column says it
	Events                // no activity in a window after sign-up
	Orders                // no order after a cut-off date
)

// Shape returns the shape of the data. A named outcome comes before any activity.
func (w *Warehouse) Shape() Shape {
	switch {
	case w.roles.Activity == nil || w.roles.Outcome != nil:
		return OneTable
	case w.roles.Orders:
		return Orders
	}
	return Events
}

// skips reports whether the command said that it will not read a column.
func (w *Warehouse) skips(column *source.Column) bool {
	return w.only != nil && !lists(w.only, column) && !w.isID(column) && column != w.roles.Outcome
}

func people(n int) i18n.Message {
	return i18n.Count(n, "cliente", "clientes", "customer", "customers")
}

func rows(n int) i18n.Message {
	return i18n.Count(n, "linha", "linhas", "row", "rows")
}
