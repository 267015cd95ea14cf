package warehouse

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/guard"
	"example.com/lifecycle/segment-brief/internal/header"
	"example.com/lifecycle/segment-brief/internal/source"
)

// Table is a table as queries see it.
type Table struct {
	Name    string
	Rows    int
	Columns []Column
	Hidden  []string // the names of its personal columns
}

// relation is a Table and the SQL behind it.
type relation struct {
	Table
	db       *engine.DB
	from     string
	cells    []string      // one expression for each of Columns
	source   *source.Table // nil for a derived table
	snapshot string        // a Parquet file with these columns alone, once a query has needed it
}

func (r *relation) add(column Column, expr string) {
	r.Columns, r.cells = append(r.Columns, column), append(r.cells, expr+" AS "+Ident(column.Name))
}

func (r *relation) sql(from string) string {
	return "SELECT " + strings.Join(r.cells, ", ") + " FROM " + from
}

// Tables returns the user's tables.
func (w *Warehouse) Tables() []Table {
	tables := make([]Table, len(w.loader.Tables))
	for i := range tables {
		tables[i] = w.relations[i].Table
	}
	return tables
}

// OnTrino reports whether some of the user's tables are on a Trino server.
func (w *Warehouse) OnTrino() bool {
	return w.loader.Remote != nil
}

func isDerived(name string) bool {
	return name == BaseTable || name == AudienceTable || name == RFMTable
}

// expose lets queries name a relation.
func (w *Warehouse) expose(ctx context.Context, r *relation) error {
	w.relations = append(w.relations, r)
	if r.db != w.db {
		return nil
	}
	return w.db.Run(ctx, "CREATE OR REPLACE VIEW main."+Ident(r.Name)+" AS "+r.sql(r.from))
}

// exposeDerived exposes a local query whose column id holds real ids.
func (w *Warehouse) exposeDerived(ctx context.Context, name, id, query string) (*relation, error) {
	r := &relation{Table: Table{Name: name}, db: w.db, from: "(" + query + ")"}
	columns, err := w.db.Describe(ctx, r.from)
	if err != nil {
		return nil, err
	}
	for _, column := range columns {
		if column.Name == id && w.privacy.secret != "" {
			r.add(engine.NewColumn(id, engine.TypeText), w.shownID(engine.DuckDB, Ident(id)))
		} else {
			r.add(column, Ident(column.Name))
		}
	}
	return r, w.expose(ctx, r)
}

// relation finds a table by the name that a query gives it, or returns nil.
func (w *Warehouse) relation(name string) *relation {
	if i := slices.IndexFunc(w.relations, func(r *relation) bool { return r.Name == header.Slug(name) }); i >= 0 {
		return w.relations[i]
	}
	return nil
}

// view returns a relation as the guard takes it. The child process reads the user's own Parquet
// file where that has nothing to hide, and otherwise a copy of the visible columns.
func (w *Warehouse) view(ctx context.Context, name string, r *relation) (guard.View, error) {
	if r.db != w.db {
		return guard.View{Name: name, SQL: r.sql(r.from)}, nil
	}
	if table := r.source; table != nil {
		if err := w.mergeCategories(ctx, table); err != nil {
			return guard.View{}, err
		}
		if table.Parquet != "" && len(r.Hidden) == 0 && len(r.Columns) == len(table.Columns) && w.privacy.secret == "" {
			return guard.View{Name: name, SQL: table.ParquetSQL, File: table.Parquet}, nil
		}
	}
	if r.snapshot == "" {
		path := filepath.Join(w.loader.Scratch, r.Name+".parquet")
		if err := w.db.Run(ctx, fmt.Sprintf("COPY (%s) TO %s (FORMAT parquet, COMPRESSION uncompressed)", r.sql(r.from), Literal(path))); err != nil {
			return guard.View{}, err
		}
		r.snapshot = path
	}
	return guard.View{Name: name, SQL: "FROM read_parquet(" + Literal(r.snapshot) + ", hive_partitioning = false)", File: r.snapshot}, nil
}

// outline returns a relation's columns with no rows, for a query that only asks what exists.
func (r *relation) outline() guard.View {
	cells := make([]string, len(r.Columns))
	for i, column := range r.Columns {
		cells[i] = "CAST(NULL AS " + column.Type + ") AS " + Ident(column.Name)
	}
	return guard.View{Name: r.Name, SQL: "SELECT " + strings.Join(cells, ", ") + " LIMIT 0"}
}

// mergeCategories gives each value of a table's categories one spelling. Ids are left as they are.
func (w *Warehouse) mergeCategories(ctx context.Context, table *source.Table) error {
	for _, column := range table.Columns {
		if w.privacy.hidden[column] || w.isID(column) || header.ID.In(column.Name) || isIdentifier(column) {
			continue
		}
		if err := w.loader.MergeSpellings(ctx, table, column); err != nil {
			return err
		}
	}
	return nil
}
