package source_test

import (
	"bytes"
	"compress/gzip"
	"database/sql/driver"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/testenv"
	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/source"
)

// loaded is a path's first table, and all that the loader said of it.
type loaded struct {
	*source.Table
	t     *testing.T
	notes string
	err   error
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func openDB(t *testing.T) *engine.DB {
	db, err := engine.OpenLocal(t.Context(), "threads=2")
	must(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func load(t *testing.T, path string, read config.Read) *loaded {
	l := &loaded{t: t}
	loader := &source.Loader{
		DB: openDB(t), Read: read, Scratch: t.TempDir(),
		Note:     func(note i18n.Message) { l.notes += note.In(i18n.EN) + "\n" },
		Progress: func(i18n.Message) func() { return func() {} },
	}
	if l.err = loader.Load(t.Context(), path); l.err == nil {
		l.Table = loader.Tables[0]
		for _, column := range l.Columns {
			l.notes += column.Doubt.In(i18n.EN)
			must(t, loader.MergeSpellings(t.Context(), l.Table, column))
		}
	}
	return l
}

// query returns "SELECT cells" on the table, with cells joined by | and rows by a space.
func (l *loaded) query(cells string) string {
	l.t.Helper()
	must(l.t, l.err)
	var rows []string
	must(l.t, l.DB.Each(l.t.Context(), "SELECT concat_ws('|', *COLUMNS(*)) FROM (SELECT coalesce(COLUMNS(*)::VARCHAR, '∅') FROM (SELECT "+cells+" FROM "+l.From+"))",
		func(row []driver.Value) error {
			rows = append(rows, row[0].(string))
			return nil
		}))
	return strings.Join(rows, " ")
}

func TestFilesAsAnalystsSaveThem(t *testing.T) {
	folder := testenv.Shared(t, "customers/as-saved")
	const figures = `count(*), count(DISTINCT customer_id), count(*) FILTER (churned IN ('Yes', 'Sim')), sum(orders), round(sum(total_spend), 2), sum(points),
		count(*) FILTER (month(signup_date) <= 3), count(DISTINCT city), count(DISTINCT plan), count(*) FILTER (plan ILIKE 'família – anual')`
	says := map[string]string{"totals-row.csv": "totals", "messy-category.csv": "merged", "title-rows.csv": "above the header", "empty-rows.csv": "no value"}
	files, err := filepath.Glob(filepath.Join(folder, "*.[ct]*"))
	if must(t, err); len(files) < 15 {
		t.Fatalf("only %d files", len(files))
	}
	for _, path := range files {
		name := filepath.Base(path)
		table := load(t, path, config.Read{Encoding: "windows-1252", DateOrder: "dmy"})
		if got, want := table.query(figures), "48|48|15|679|59400.74|123957|9|4|3|15"; got != want {
			t.Errorf("%s gave %s, want %s", name, got, want)
		}
		if len(table.Columns) != 8 || table.Columns[0].Name != "customer_id" || !strings.Contains(table.notes, says[name]) {
			t.Errorf("%s: %d columns, notes %q", name, len(table.Columns), table.notes)
		}
	}
	ambiguous := filepath.Join(folder, "dates-ambiguous.csv")
	if got := load(t, ambiguous, config.Read{DateOrder: "mdy"}).query("count(*) FILTER (month(signup_date) <= 3)"); got != "16" {
		t.Errorf("month-first gave %s sign-ups in the first quarter, want 16", got)
	}
}

func TestCellsAndLayouts(t *testing.T) {
	for name, c := range map[string]struct {
		content, want, says string
		read                config.Read
	}{
		"money":                 {content: "a;b\nx;R$ 1.234,5\ny;(12,00)\nz;-R$\u00a03\nw;4,5-\n", want: "x|1234.5 y|-12.0 z|-3.0 w|-4.5"},
		"thousands by a peer":   {content: "a;b\n1.234;0,5\n12;7\n", want: "1234|0.5 12|7.0"},
		"fraction in a csv":     {content: "a,b\n1.234,x\n2.500,y\n", want: "1.234|x 2.5|y"},
		"thousands or not":      {content: "a;b\n1.234;x\n", want: "1.234|x", says: `("1.234" on line 2); say which is the decimal mark`},
		"thousands by a flag":   {content: "a;b\n1.234;x\n", want: "1234|x", read: config.Read{Decimal: "comma"}},
		"two decimal marks":     {content: "a;b\n1,5;x\n2.5;y\n", want: "1,5|x 2.5|y", says: "a stays text"},
		"percent":               {content: "a,b\n12.5%,x\n", want: "0.125|x"},
		"blank words":           {content: "a,b\n1,x\nn/a,y\n \t,z\n", want: "1|x ∅|y ∅|z", says: `"n/a" count as blank`},
		"codes stay text":       {content: "a,b,order_id\n007,+5511999990000,12E5\n12,+5511999990001,13E2\n", want: "007|+5511999990000|12E5 12|+5511999990001|13E2"},
		"day or month":          {content: "a,b\n01/02/2024,x\n", want: "01/02/2024|x", says: "--date-order dmy"},
		"order by a peer":       {content: "a,b\n01/02/2024,12/25/2024\n", want: "2024-01-02|2024-12-25"},
		"the file beats a flag": {content: "a,b\n25/12/24,x\n", want: "2024-12-25|x", read: config.Read{DateOrder: "mdy"}},
		"month names":           {content: "a;b\n5 de março de 2024;x\nFeb 3, 2024;y\n07-OUT-23;z\n", want: "2024-03-05|x 2024-02-03|y 2023-10-07|z"},
		"clocks":                {content: "a;b\n2024-01-01T23:00:00-03:00;x\n1/13/2024 12:05 AM;y\n2024-01-01 10:00:00.25;z\n", want: "2024-01-02 02:00:00|x 2024-01-13 00:05:00|y 2024-01-01 10:00:00.25|z"},
		"counted dates":         {content: "created_at,data,points\n1704067200,45292,45292\n", want: "2024-01-01|2024-01-01|45292", says: "read as dates"},
		"no such day":           {content: "a,b\n" + strings.Repeat("2024-02-28,x\n", 4) + "2024-02-30,x\n", want: strings.Repeat("2024-02-28|x ", 4) + "2024-02-30|x", says: `"2024-02-30" on line 6 is not a date`},
		"title, gaps, total":    {content: "sep=;\nReport;;\nFrom;2024-01-01;\n\nid;plan;fee\n1;a;2\n;;\n2;b;3\nTotal geral;;5\nExported by the CRM\n", want: "1|a|2 2|b|3", says: "(line 9, 10)"},
		"a plan called Total":   {content: "plan,id,fee\nBasic,1,2\nTotal,2,\nPlus,3,4\n", want: "Basic|1|2 Total|2|∅ Plus|3|4"},
		"header on each page":   {content: "id,fee\n1,2\nid,fee\n3,4\n", want: "1|2 3|4", says: "repeated header"},
		"no header":             {content: " 01 19970101  2.5\n 02 19970102  3.5\n", want: "01|1997-01-01|2.5 02|1997-01-02|3.5", says: "no header"},
		"index with no name":    {content: ",plan,city\n0,a,x\n1,b,y\n", want: "0|a|x 1|b|y"},
		"quotes and old Macs":   {content: "a,b\r\"x, y\",5\" disk\r", want: `x, y|5" disk`},
		"spellings":             {content: "a,b\nSão Paulo,1\nSAO  PAULO.,2\nSão Paulo,3\n", want: "São Paulo|1 São Paulo|2 São Paulo|3", says: "merged"},
		"UTF-8 despite a flag":  {content: "a,b\né,1\n", want: "é|1", read: config.Read{Encoding: "windows-1252"}},
	} {
		t.Run(name, func(t *testing.T) {
			table := load(t, write(t, "t.txt", c.content), c.read)
			if got := table.query("*"); got != c.want || !strings.Contains(table.notes, c.says) {
				t.Errorf("got %s, notes %q\nwant %s, saying %q", got, table.notes, c.want, c.says)
			}
		})
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for content, want := range map[string]string{
		"":                          "it is empty",
		"a,b\n1,Bel\xe9m\n":         "line 2: the file is not UTF-8; if Excel saved it on Windows, pass --encoding windows-1252",
		"a\x00,\x00b\x00\n\x00":     "NUL byte",
		"a,b\n1,2\n1,2,5\n3,4\n":    "line 3 has a value under no column",
		"a,b,c\n1,2,3\n4,5,6\n7,8":  "line 4 has 2 cells for 3 columns",
		"a,b\n1,\"x\n2,y\n3,z\n":    "line 2 opens a quote",
		"\x1f\x8b\x08\x00\x00\x00x": "unexpected EOF",
		"PK\x03\x04junk":            "no xlsx workbook",
		"<html><table>":             "HTML or XML",
		"{\"a\": 1}\n{oops\n":       "one JSON object a line",
		"PAR1 and no more":          "t.csv",
	} {
		if err := load(t, write(t, "t.csv", content), config.Read{}).err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", content, err, want)
		}
	}
}

// A long file takes DuckDB's own reader, and its types are guessed from the first rows.
func TestSurprisesDeepInALongFile(t *testing.T) {
	for name, c := range map[string]struct{ usual, late, cells, want string }{
		"a fraction":          {"1", "10.6", "sum(v)", "6010.6"},
		"a decimal comma":     {"1.000", "0,5", "sum(v)", "6000000.5"},
		"a padded code":       {"1", "007", "min(v)", "007"},
		"the first value":     {"", "2024-05-06", "year(max(v))", "2024"},
		"a day over twelve":   {"01/02/2024", "01/13/2024", "min(v)", "2024-01-02"},
		"a clock and offset":  {"2024-01-01", "2024-01-01T23:00:00-03:00", "max(v)", "2024-01-02 02:00:00"},
		"a two-digit year":    {"2024-01-01", "25-03-24", "max(v)", "2024-03-25"},
		"an hour's offset":    {"2024-01-01 10:00:00", "2024-01-01 23:00-03", "max(v)", "2024-01-02 02:00:00"},
		"a word":              {"1", "many", "max(v)", "many"},
		"stray spaces":        {"a", " A ", "count(DISTINCT v)", "1"},
		"an empty row":        {"1", "1;x\n;;\n9;1", "count(*)", "6002"},
		"another line ending": {"1", "1;x\r\n9;1", "count(*)", "6002"},
		"a repeated header":   {"1", "1;x\nid;v;z\n9;1", "sum(v)", "6002"},
	} {
		t.Run(name, func(t *testing.T) {
			half := strings.Repeat("123456;"+c.usual+";x\n", 3000)
			table := load(t, write(t, "t.csv", "id;v;z\n"+half+"7;"+c.late+";x\n"+half), config.Read{})
			if got := table.query(c.cells); got != c.want {
				t.Errorf("%s = %s, want %s; notes %q", c.cells, got, c.want, table.notes)
			}
		})
	}
	body := "id;v;z\n" + strings.Repeat("123456;1;x\n", 3000)
	if got := load(t, write(t, "t.csv", body+"Total;3000;\n;;\n"), config.Read{}).query("sum(v)"); got != "3000" {
		t.Errorf("with a totals row, the sum is %s", got)
	}
	if got := load(t, write(t, "t.csv", body+"1;1;\xe9\n"), config.Read{Encoding: "cp1252"}).query("max(z)"); got != "é" {
		t.Errorf("a late accent was read as %s", got)
	}
}

func TestEveryFormatGivesTheSameTable(t *testing.T) {
	const csv = "id,day,fee,plan\n007,2024-03-05,1234.567,Básico\n008,2024-12-25,,Plus\n"
	dir, db := t.TempDir(), openDB(t)
	at := func(name string) string { return engine.Literal(filepath.Join(dir, name)) }
	must(t, db.Run(t.Context(),
		"CREATE TABLE t AS FROM (VALUES ('007', DATE '2024-03-05', 1234.567, 'Básico'), ('008', DATE '2024-12-25', NULL, 'Plus')) AS v(id, day, fee, plan)",
		"COPY t TO "+at("a.parquet"), "COPY t TO "+at("a.jsonl")+" (FORMAT json)", "COPY t TO "+at("a.tsv")+" (DELIMITER '\t')",
		"COPY (SELECT id, strftime(day, '%d/%m/%Y') AS day, fee, plan FROM t) TO "+at("text-dates.parquet"),
		"COPY t TO "+at("parts")+" (FORMAT parquet, PARTITION_BY plan, WRITE_PARTITION_COLUMNS true)",
		"ATTACH "+at("a.duckdb")+" AS f", "CREATE TABLE f.t AS FROM t", "DETACH f"))
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	fmt.Fprint(zipper, csv)
	must(t, zipper.Close())
	must(t, os.WriteFile(filepath.Join(dir, "a [1].csv.gz"), zipped.Bytes(), 0o600))
	writeWorkbook(t, filepath.Join(dir, "a.xlsx"))

	entries, err := os.ReadDir(dir)
	must(t, err)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		before, _ := os.ReadFile(path)
		got := load(t, path, config.Read{}).query("id, day, fee * 2, lower(plan)")
		if diff := cmp.Diff("007|2024-03-05|2469.134|básico 008|2024-12-25|∅|plus", got); diff != "" {
			t.Errorf("%s: %s", entry.Name(), diff)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s was changed", entry.Name())
		}
	}
}

// writeWorkbook stores numbers and dates, and shows them padded, rounded and day-first.
func writeWorkbook(t *testing.T, path string) {
	book := excelize.NewFile()
	defer book.Close()
	for i, row := range [][]any{
		{"Clientes"}, {}, {"id", "day", "fee", "plan"},
		{7, time.Date(2024, 3, 5, 0, 0, 0, 0, time.UTC), 1234.567, "Básico"},
		{8, time.Date(2024, 12, 25, 0, 0, 0, 0, time.UTC), nil, "Plus"},
	} {
		must(t, book.SetSheetRow("Sheet1", fmt.Sprint("B", i+1), &row))
	}
	for column, format := range map[string]string{"B": "000", "C": "dd/mm/yyyy", "D": `"R$" #,##0.00`} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		must(t, err)
		must(t, book.SetCellStyle("Sheet1", column+"4", column+"5", style))
	}
	must(t, book.SaveAs(path))
}

func TestNestedJSONBecomesColumns(t *testing.T) {
	table := load(t, write(t, "e.jsonl", "\ufeff"+`{"user_id": 1.0, "at": "03/04/2024", "props": {"plan": "a"}}`+"\n"+`{"user_id": 2.0, "at": "03/14/2024"}`), config.Read{})
	if got, want := table.query(`user_id, "at", "props.plan"`), "1|2024-03-04|a 2|2024-03-14|∅"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
