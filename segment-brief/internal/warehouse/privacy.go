package warehouse

import (
	"context"
	"crypto/rand"
	"database/sql/driver"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/header"
	"example.com/lifecycle/segment-brief/internal/personal"
	"example.com/lifecycle/segment-brief/internal/roles"
	"example.com/lifecycle/segment-brief/internal/source"
)

// privacy is what must not be shown.
type privacy struct {
	hidden map[*source.Column]bool
	// secret is set when the customer's id is itself personal. It turns the id into a pseudonym
	// that still joins the tables, and that no list of e-mails can be hashed to match.
	secret string
}

// searchedRows is the size up to which a whole table is searched for e-mails, and not only its first rows.
const searchedRows = 5_000_000

// findPersonal decides which columns are hidden.
func (w *Warehouse) findPersonal(ctx context.Context) error {
	w.privacy.hidden = map[*source.Column]bool{}
	for _, table := range w.loader.Tables {
		for _, column := range table.Columns {
			looksPersonal := personal.Is
			if column == w.roles.Name || column == w.roles.Outcome { // a column called name may hold the events' names
				looksPersonal = personal.ByContent
			}
			w.privacy.hidden[column] = lists(w.config.Hide, column) || !lists(w.config.Release, column) && looksPersonal(column)
		}
		if err := w.hideLateEmails(ctx, table); err != nil {
			return err
		}
	}
	if w.privacy.hidden[w.roles.ID] || w.privacy.hidden[w.roles.Customer] {
		w.privacy.secret = rand.Text()
	}
	return nil
}

// checkColumnNames refuses a name that no table has: a mistyped hide would hide nothing.
func (w *Warehouse) checkColumnNames(listed []string) error {
	var names []string
	for _, table := range w.loader.Tables {
		for _, column := range table.Columns {
			names = append(names, column.Name)
		}
	}
	for _, name := range listed {
		if !slices.ContainsFunc(names, func(known string) bool { return header.Key(known) == header.Key(name) }) {
			return fmt.Errorf("no table has the column %q, which release, hide, leave_out or keep names%s", name, suggest.Hint(name, names))
		}
	}
	return nil
}

func lists(names []string, column *source.Column) bool {
	return slices.ContainsFunc(names, func(name string) bool { return header.Key(name) == header.Key(column.Name) })
}

// hideLateEmails hides the columns that have an e-mail past their sample.
func (w *Warehouse) hideLateEmails(ctx context.Context, table *source.Table) error {
	var texts []*source.Column
	var tests []string
	for _, column := range table.Columns {
		if column.Kind == engine.Text && !w.skips(column) && !w.privacy.hidden[column] && !lists(w.config.Release, column) {
			texts, tests = append(texts, column), append(tests, "bool_or("+column.SQL()+" LIKE '%@%.%')")
		}
	}
	if table.Sampled() || table.Rows > searchedRows || len(texts) == 0 {
		return nil
	}
	return table.DB.Each(ctx, "SELECT "+strings.Join(tests, ", ")+" FROM "+table.From, func(row []driver.Value) error {
		for i, holds := range row {
			w.privacy.hidden[texts[i]] = holds == true
		}
		return nil
	})
}

// isID reports whether a column of the user's tables is the customer's id.
func (w *Warehouse) isID(column *source.Column) bool {
	return column == w.roles.ID || column == w.roles.Customer
}

// shownID returns an id as models and records see it.
func (w *Warehouse) shownID(dialect engine.Dialect, expr string) string {
	if w.privacy.secret == "" {
		return expr
	}
	return dialect.Pseudonym(w.privacy.secret, "lower("+engine.AsText(expr)+")")
}

// exposeTables makes a relation of each of the user's tables, without its personal columns.
func (w *Warehouse) exposeTables(ctx context.Context) error {
	if err := w.findPersonal(ctx); err != nil {
		return err
	}
	for _, table := range w.loader.Tables {
		if isDerived(table.Name) {
			table.Name += "_file" // the name is taken
		}
		r := &relation{Table: Table{Name: table.Name, Rows: table.Rows}, db: table.DB, from: table.From, source: table}
		for _, column := range table.Columns {
			switch {
			case w.isID(column) && w.privacy.secret != "":
				other := w.roles.ID
				if column == other {
					other = w.roles.Customer
				}
				r.add(engine.NewColumn(column.Name, engine.TypeText), w.shownID(table.DB.Dialect, roles.JoinKey(column, other)))
			case w.privacy.hidden[column]:
				r.Hidden = append(r.Hidden, column.Name)
			default:
				r.add(column.Column, column.SQL())
				if !column.Doubt.IsZero() {
					w.note(i18n.M("%s: %s", "%s: %s", filepath.Base(table.Origin), column.Doubt))
				}
			}
		}
		if table == w.roles.Activity && w.addsRevenue() {
			r.add(engine.NewColumn(revenueColumn, engine.TypeReal), w.revenueSQL())
		}
		if len(r.Columns) == 0 {
			r.add(engine.NewColumn("hidden", engine.TypeBoolean), "TRUE")
		}
		if err := w.expose(ctx, r); err != nil {
			return err
		}
	}
	return nil
}

// noteHidden says what queries and models will not see.
func (w *Warehouse) noteHidden() {
	for _, id := range []*source.Column{w.roles.ID, w.roles.Customer} {
		if id != nil && w.privacy.secret != "" {
			w.note(i18n.M("%s identifica pessoas: consultas veem um pseudônimo", "%s identifies people: queries see a pseudonym", id.Name))
		}
	}
	for _, r := range w.relations {
		if len(r.Hidden) > 0 {
			w.note(i18n.M("%s: colunas pessoais ocultas: %s (--release COLUNA libera uma)", "%s: personal columns hidden: %s (--release COLUMN shows one)",
				r.Name, strings.Join(r.Hidden, ", ")))
		}
	}
}

// mask is the last line of defence: an e-mail deep in a column that is otherwise harmless.
func (w *Warehouse) mask(text string) string {
	if len(w.config.Release) > 0 {
		return text
	}
	return personal.Mask(text)
}
