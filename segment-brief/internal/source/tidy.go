package source

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/engine"
)

// maxFooter is the most rows that totals and remarks below a table take.
const maxFooter = 10

// leftOut is what tidy found that is not data.
type leftOut struct {
	blank  int
	asides []row
}

// tidy passes each row of data to emit, as one trimmed cell a column.
func (s *sheet) tidy(ctx context.Context, emit func(line int, cells []string) error) (leftOut, error) {
	var left leftOut
	var pending []row // may turn out to be the footer
	cells := make([]string, len(s.names))
	flush := func(keep int) error {
		for len(pending) > keep {
			r := pending[0]
			pending = slices.Delete(pending, 0, 1)
			if err := s.pick(r, cells); err != nil {
				return err
			}
			if err := emit(r.line, cells); err != nil {
				return err
			}
		}
		return ctx.Err()
	}
	err := s.read(func(r row) error {
		switch {
		case r.line <= s.start:
		case trim(r.cells) == 0:
			left.blank++
		case s.isAside(r.cells):
			left.asides = append(left.asides, r)
		case s.mayBeFooter(r.cells):
			pending = append(pending, r)
			return flush(maxFooter)
		default:
			pending = append(pending, r)
			return flush(0)
		}
		return nil
	})
	if err == nil && len(pending) == maxFooter { // that many sparse rows are data
		err = flush(0)
	}
	left.asides = append(left.asides, pending...)
	return left, err
}

// pick copies a row's cells to their columns, and refuses a row that does not fit them.
func (s *sheet) pick(r row, cells []string) error {
	filled := 0
	for i, position := range s.positions {
		if cells[i] = cellAt(r.cells, position); cells[i] != "" {
			filled++
		}
	}
	needed := s.positions[len(s.positions)-1] + 1
	switch {
	case filled < trim(r.cells):
		return fmt.Errorf("line %d has a value under no column (%d cells for %d columns); put quotes around a cell that holds the separator", r.line, len(r.cells), len(s.names))
	case len(r.cells) < needed && !s.ragged:
		return fmt.Errorf("line %d has %d cells for %d columns; mend the row, or export the file again if it was cut short", r.line, len(r.cells), len(s.names))
	}
	return nil
}

// loadSheet rewrites a sheet as a bare CSV, and loads that.
func (l *Loader) loadSheet(ctx context.Context, table *Table, s *sheet) error {
	file, err := os.Create(filepath.Join(l.Scratch, l.unique("sheet")))
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	writer := csv.NewWriter(file)
	_ = writer.Write(s.names) // an error stays in the writer
	var head []row
	left, err := s.tidy(ctx, func(line int, cells []string) error {
		if len(head) <= sampleRows {
			head = append(head, row{line, slices.Clone(cells)})
		}
		return writer.Write(cells)
	})
	writer.Flush()
	if err := errors.Join(err, writer.Error(), file.Close()); err != nil {
		return err
	}
	l.noteLayout(table, s, left)
	tidied := *s
	tidied.head, tidied.tidied = head, true
	return l.loadCSV(ctx, table, &tidied, file.Name(), ',')
}

func (l *Loader) noteLayout(table *Table, s *sheet, left leftOut) {
	if s.titles > 0 {
		l.notef(table, "fora da tabela: %s acima do cabeçalho", "left out: %s above the header", countRows(s.titles))
	}
	if s.heading == nil {
		l.notef(table, "sem cabeçalho; as colunas se chamam column1, column2…", "no header; the columns are named column1, column2…")
	}
	l.noteBlank(table, left.blank)
	if len(left.asides) > 0 {
		lines := make([]string, min(len(left.asides), 5))
		for i := range lines {
			lines[i] = fmt.Sprint(left.asides[i].line)
		}
		l.notef(table, "fora da tabela: %s de total, nota ou cabeçalho repetido (linha %s)", "left out: %s of totals, remarks or a repeated header (line %s)",
			countRows(len(left.asides)), strings.Join(lines, ", "))
	}
}

func (l *Loader) noteBlank(table *Table, rows int) {
	if rows > 0 {
		l.notef(table, "fora da tabela: %s em branco", "left out: %s with no value", countRows(rows))
	}
}

func countRows(n int) i18n.Message {
	return i18n.Count(n, "linha", "linhas", "row", "rows")
}

// loadCSV loads a file whose first line is the header and whose every other line is data.
// The sheet's head must hold one cell a column.
func (l *Loader) loadCSV(ctx context.Context, table *Table, s *sheet, path string, separator rune) error {
	table.Columns = make([]*Column, len(s.names))
	types, blank := make([]string, len(s.names)), make([]string, len(s.names))
	for i, name := range s.names {
		column := &Column{Column: engine.NewColumn(name, engine.TypeText)}
		for _, r := range s.head {
			if cell := cellAt(r.cells, i); cell != "" {
				column.Sample = append(column.Sample, cell)
			}
		}
		table.Columns[i], types[i], blank[i] = column, engine.Literal(name)+": 'VARCHAR'", engine.Ident(name)+" IS NULL"
	}
	// Left to itself, DuckDB guesses types from the first rows and rounds the rest to fit.
	from := fmt.Sprintf(`read_csv(%s, auto_detect = false, header = true, delim = %s, quote = '"', escape = '"', compression = 'none', hive_partitioning = false, buffer_size = 8000000, columns = {%s})`,
		engine.Literal(path), engine.Literal(string(separator)), strings.Join(types, ", "))
	typing := l.newTyping(table, s.whole)
	typing.pointByDefault, typing.locate = s.commaSeparated || s.ragged, s.locate
	typing.untidied = !s.tidied
	if err := typing.load(ctx, from); err != nil {
		return err
	}
	deleted, err := l.DB.ExecContext(ctx, "DELETE FROM "+table.From+" WHERE "+strings.Join(blank, " AND "))
	if err != nil {
		return err
	}
	rows, _ := deleted.RowsAffected() // DuckDB always knows
	l.noteBlank(table, int(rows))
	return table.count(ctx)
}

// locate returns the first line on which a column has a value.
func (s *sheet) locate(column int, value string) (line int) {
	_ = s.read(func(r row) error { // the line is only a help; without it the message still names the value
		if r.line > s.start && strings.TrimSpace(cellAt(r.cells, s.positions[column])) == value {
			line = r.line
			return errEnough
		}
		return nil
	})
	return line
}

func (t *Table) count(ctx context.Context) (err error) {
	t.Rows, err = t.DB.Count(ctx, t.From)
	return err
}
