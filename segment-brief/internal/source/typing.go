package source

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/duckdb/duckdb-go/v2"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/engine"
)

// typing gives a table's text columns their types. It guesses from the first rows, checks every
// cell while loading, and loads again if a later cell proves a guess wrong.
type typing struct {
	*Loader
	table          *Table
	evidence       []*evidence // nil for a column that came with a type
	untidied       bool        // the rows may include a subtotal, or the header again
	seenAll        bool
	pointByDefault bool                               // the format writes 1.234 for a fraction
	locate         func(column int, value string) int // a value's line; nil where there are no lines
}

func (l *Loader) newTyping(table *Table, sampleIsWhole bool) *typing {
	t := &typing{Loader: l, table: table, seenAll: sampleIsWhole, evidence: make([]*evidence, len(table.Columns))}
	for i, column := range table.Columns {
		if column.Kind == engine.Text {
			t.evidence[i] = newEvidence(column)
		}
	}
	return t
}

// choice is how one column is read. With no reading, it stays as it came.
type choice struct {
	reading *reading
	open    bool // later cells may still change it, so each is observed
}

// quick reports whether cells in standard form can be left to DuckDB.
func (c choice) quick() bool {
	return c.reading != nil && c.reading.quick != "" && !c.open
}

func (t *typing) choose() []choice {
	choices := make([]choice, len(t.evidence))
	for i, e := range t.evidence {
		if e == nil {
			continue
		}
		best, rival := e.candidates()
		switch {
		case (rival != nil || e.cells == 0) && !t.seenAll:
			choices[i] = choice{best, true}
		case rival != nil:
			choices[i].reading = t.settle(e, best, rival)
		case e.cells > 0:
			choices[i].reading = best
		}
	}
	return choices
}

// settle picks between two readings by the other columns of the file, then by the flags.
func (t *typing) settle(e *evidence, a, b *reading) *reading {
	var shown []convention
	for _, other := range t.evidence {
		if other != nil {
			shown = append(shown, other.shows())
		}
	}
	hints := [][]convention{shown, {convention(strings.ToLower(t.Read.DateOrder)), convention(strings.ToLower(t.Read.Decimal))}}
	if e.reais {
		hints = append(hints, []convention{comma})
	}
	if t.pointByDefault && !strings.Contains(e.twoWays, ",") {
		hints = append(hints, []convention{point})
	}
	for _, hint := range hints {
		if forA, forB := slices.Contains(hint, a.convention), slices.Contains(hint, b.convention); forA && !forB {
			return a
		} else if forB && !forA {
			return b
		}
	}
	return nil
}

// load stores "FROM from" as the table.
func (t *typing) load(ctx context.Context, from string) error {
	for choices := t.choose(); ; {
		cells, casts := make([]string, len(choices)), "*"
		for i, choice := range choices {
			if choice.quick() {
				casts += fmt.Sprintf(", TRY_CAST(%s AS %s) AS __cast_%d", t.table.Columns[i].SQL(), choice.reading.sqlType, i)
			}
			cell, err := t.cellSQL(ctx, i, choice)
			if err != nil {
				return err
			}
			cells[i] = cell + " AS " + engine.Ident(t.table.Columns[i].Name)
		}
		if err := t.DB.Store(ctx, Schema, t.table.Name, t.DB, "SELECT "+strings.Join(cells, ", ")+" FROM (SELECT "+casts+" FROM "+from+")"); err != nil {
			return err
		}
		t.seenAll, t.table.stored = true, true
		loaded := choices
		if choices = t.choose(); slices.EqualFunc(loaded, choices, func(a, b choice) bool { return a.reading == b.reading }) {
			t.conclude(choices)
			return nil
		}
		for i, e := range t.evidence {
			if t.untidied && loaded[i].reading != nil && e.fit("") == nil {
				return errors.New("a row does not fit its column")
			}
		}
	}
}

func (t *typing) cellSQL(ctx context.Context, i int, c choice) (string, error) {
	name := engine.Ident(t.table.Columns[i].Name)
	if t.evidence[i] == nil {
		return name, nil
	}
	if c.reading == nil { // trim is slow, so it runs only where it has work
		return strings.ReplaceAll("CASE WHEN $ < '!' OR suffix($, ' ') THEN nullif(trim($), '') ELSE $ END", "$", name), nil
	}
	function := t.unique("read")
	conn, err := t.DB.Conn(ctx)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	if err := duckdb.RegisterScalarUDF(conn, function, &cellReader{choice: c, evidence: t.evidence[i]}); err != nil {
		return "", err
	}
	careful := fmt.Sprintf("CAST(%s(%s) AS %s)", function, name, c.reading.sqlType)
	if !c.quick() {
		return careful, nil
	}
	return strings.NewReplacer("$", name, "@", fmt.Sprint("__cast_", i)).Replace("CASE WHEN "+c.reading.quick+" THEN @ ELSE ") + careful + " END", nil
}

// conclude records each column's type, and says what a reader could not have expected.
func (t *typing) conclude(choices []choice) {
	for i, column := range t.table.Columns {
		e, chosen := t.evidence[i], choices[i].reading
		switch {
		case e == nil:
		case chosen == nil:
			column.Doubt = t.doubt(i)
		default:
			column.Column = engine.NewColumn(column.Name, chosen.sqlType)
			column.Sample = slices.DeleteFunc(column.Sample, IsBlank)
			if e.blankWord != "" {
				t.notef(t.table, "em %s, células como %q contam como vazias", "in %s, cells such as %q count as blank", column.Name, e.blankWord)
			}
			if column.Kind == engine.Date && chosen.convention == "" {
				t.notef(t.table, "os números de %s foram lidos como datas", "the numbers in %s were read as dates", column.Name)
			}
		}
	}
}

// doubt says why a column that looks typed stays text.
func (t *typing) doubt(i int) i18n.Message {
	e, column := t.evidence[i], t.table.Columns[i]
	best, rival := e.candidates()
	near, misfit := e.nearMiss()
	if column.Ambiguous = rival != nil; column.Ambiguous {
		near = best
	}
	if near == nil {
		return i18n.Message{}
	}
	switch column.Resembles = near.kind(); {
	case rival != nil && near.kind() == engine.Date:
		return i18n.M("%s pode ter o dia ou o mês primeiro (%s); diga qual com --date-order dmy ou --date-order mdy",
			"%s could be day-first or month-first (%s); say which with --date-order dmy or --date-order mdy", column.Name, t.quote(i, e.twoWays))
	case rival != nil:
		return i18n.M("%s pode ter decimais ou milhares (%s); diga qual é a marca decimal com --decimal point ou --decimal comma",
			"%s could hold decimals or thousands (%s); say which is the decimal mark with --decimal point or --decimal comma", column.Name, t.quote(i, e.twoWays))
	case near.kind() == engine.Number:
		return i18n.M("%s ficou como texto: %s não é um número como os outros; corrija ou esvazie a célula",
			"%s stays text: %s is not a number like the others; mend the cell or empty it", column.Name, t.quote(i, misfit))
	}
	return i18n.M("%s ficou como texto: %s não é uma data como as outras; corrija ou esvazie a célula",
		"%s stays text: %s is not a date like the others; mend the cell or empty it", column.Name, t.quote(i, misfit))
}

// quote shows a cell and its line. Notes reach run records, so words, which could be
// anyone's name, are shown only when there is no line to point at.
func (t *typing) quote(column int, cell string) i18n.Message {
	line := 0
	if t.locate != nil {
		line = t.locate(column, cell)
	}
	shown := i18n.M("%q", "%q", cell)
	if len(cell) > 24 || strings.Contains(cell, "@") || !strings.ContainsAny(cell, "0123456789") && strings.Contains(cell, " ") {
		shown = i18n.M("um texto", "some text")
	}
	if line == 0 {
		return shown
	}
	return i18n.M("%s na linha %s", "%s on line %s", shown, fmt.Sprint(line))
}

// cellReader is the SQL function that rewrites a column's cells in standard form.
type cellReader struct {
	choice
	mu       sync.Mutex
	evidence *evidence
	misfits  int
}

// maxMisfits is how many refused cells one load learns from.
const maxMisfits = 100

func (r *cellReader) Config() duckdb.ScalarFuncConfig {
	text, _ := duckdb.NewTypeInfo(duckdb.TYPE_VARCHAR) // fails only for nested types
	return duckdb.ScalarFuncConfig{InputTypeInfos: []duckdb.TypeInfo{text}, ResultTypeInfo: text, Volatile: true}
}

func (r *cellReader) Executor() duckdb.ScalarFuncExecutor {
	return duckdb.ScalarFuncExecutor{ChunkContextExecutor: r.readChunk}
}

func (r *cellReader) readChunk(_ context.Context, chunk *duckdb.ChunkIteratorState) error {
	vector, err := chunk.GetInputChunk().GetVector(0)
	if err != nil {
		return err
	}
	cells, err := duckdb.GetVectorView[string](vector)
	if err != nil {
		return err
	}
	results, err := duckdb.GetVectorWriter[string](chunk.GetResultVector())
	for i := 0; i < cells.Len() && err == nil; i++ {
		cell, _, _ := cells.GetValueBorrowed(i) // i is in range, and NULL is ""
		if standard, ok := r.read(strings.TrimSpace(cell)); ok {
			err = results.Set(i, standard)
		} else {
			err = results.SetNull(i)
		}
	}
	return err
}

func (r *cellReader) read(cell string) (standard string, ok bool) {
	if cell == "" {
		return "", false
	}
	blank := IsBlank(cell)
	if !blank {
		standard, ok = r.reading.parse(cell)
	}
	if ok && !r.open {
		return standard, true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !ok && !blank {
		r.misfits++
	}
	if r.misfits <= maxMisfits && (!ok || r.evidence.cells < sampleRows || r.evidence.shows() == "" && r.evidence.twoWays != "") {
		r.evidence.observe(cell)
	}
	return standard, ok
}
