package warehouse_test

import (
	"database/sql/driver"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/segment-brief/internal/cli"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/guard"
	"example.com/lifecycle/segment-brief/internal/synth"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// upload copies a folder's CSV files to a schema on the server that scripts/test-trino starts.
func upload(t *testing.T, dir, schema string) string {
	server := os.Getenv("SEGMENT_BRIEF_TEST_TRINO")
	if server == "" {
		t.Skip("scripts/test-trino runs this against a real Trino")
	}
	address := server + "/memory/" + schema
	at, err := engine.ParseLocation(address)
	must(t, err)
	remote, err := engine.OpenTrino(at)
	must(t, err)
	defer remote.Close()
	local, err := engine.OpenLocal(t.Context())
	must(t, err)
	defer local.Close()
	must(t, remote.Run(t.Context(), "CREATE SCHEMA IF NOT EXISTS memory."+schema))
	paths, err := filepath.Glob(filepath.Join(dir, "*.csv"))
	must(t, err)
	for _, path := range paths {
		copyTable(t, local, remote, "read_csv("+engine.Literal(path)+", auto_type_candidates = ['BIGINT', 'DOUBLE', 'DATE', 'TIMESTAMP'])",
			at.Qualify(strings.TrimSuffix(filepath.Base(path), ".csv")))
	}
	return address
}

// copyTable sends rows as a few long strings, which Trino plans far sooner than VALUES.
func copyTable(t *testing.T, local, remote *engine.DB, from, table string) {
	columns, err := local.Describe(t.Context(), from)
	must(t, err)
	var definitions, casts []string
	for i, column := range columns {
		definitions = append(definitions, engine.Ident(column.Name)+" "+column.Type)
		casts = append(casts, fmt.Sprintf("CAST(nullif(split(line, '|')[%d], '') AS %s)", i+1, column.Type))
	}
	must(t, remote.Run(t.Context(), "DROP TABLE IF EXISTS "+table, "CREATE TABLE "+table+" ("+strings.Join(definitions, ", ")+")"))
	batches := "SELECT string_agg(line, '~') FROM (SELECT concat_ws('|', *COLUMNS(*)) AS line, row_number() OVER () // 4000 AS batch " +
		"FROM (SELECT coalesce(COLUMNS(*)::VARCHAR, '') FROM " + from + ")) GROUP BY batch ORDER BY batch"
	must(t, local.Each(t.Context(), batches, func(row []driver.Value) error {
		return remote.Run(t.Context(), fmt.Sprintf("INSERT INTO %s SELECT %s FROM UNNEST(split(%s, '~')) AS t(line)", table, strings.Join(casts, ", "), engine.Literal(row[0].(string))))
	}))
}

func TestTrinoGivesDuckDBsResults(t *testing.T) {
	if os.Getenv("SEGMENT_BRIEF_TEST_TRINO") == "" {
		t.Skip("scripts/test-trino runs this against a real Trino")
	}
	synthetic := t.TempDir()
	must(t, synth.Write(t.Context(), synthetic, synth.Options{Students: 8000, Seed: 5}))
	must(t, os.Remove(filepath.Join(synthetic, "segment-brief.yaml"))) // both sides guess the roles
	scan, rfm := []string{"scan", "--format", "json"}, []string{"rfm", "--format", "csv"}
	ask := []string{"ask", "Que segmento trabalhar para reter melhor? Proponha uma jornada.", "--provider", "offline"}
	base := []string{"sql", "SELECT count(*) AS n, sum(hash(*COLUMNS(*))) AS digest FROM (SELECT COLUMNS(c -> c <> 'email')::VARCHAR FROM customer_base)"}
	exports := shopExports()
	for schema, c := range map[string]struct {
		dir      string
		commands [][]string
	}{
		"synthetic":   {synthetic, [][]string{scan, rfm, ask}},
		"edges":       {schoolFiles(school(2, 400)).write(t), [][]string{base, rfm, {"sql", "SELECT evento, count(*) AS n, max(data_evento) AS last, sum(valor) AS total FROM eventos GROUP BY 1 ORDER BY 1 DESC", "--format", "json"}}},
		"shop":        {shopFiles(2).write(t), [][]string{base, rfm}},
		"first_row":   {exports["first_row"].write(t), [][]string{base, rfm}},
		"repeated":    {exports["repeated"].write(t), [][]string{rfm, {"sql", "SELECT round(sum(row_revenue)) AS total FROM orders", "--format", "json"}}},
		"marketplace": {exports["marketplace"].write(t), [][]string{base, rfm}},
		"guests":      {exports["guests"].write(t), [][]string{rfm}},
		"browsing":    {browsing().write(t), [][]string{base, rfm}},
		"one_table":   {files{"base.csv": export(3000, "id,plan,age,churn", "{n},{a|A|b},{q},{Yes|No}") + export(900, "3001,c,1,Yes", "9000{n},c,{q},{Yes|Yes|No}")}.write(t), [][]string{scan, ask}},
	} {
		address, out := upload(t, c.dir, schema), t.TempDir()
		t.Chdir(out)
		for _, command := range c.commands {
			if diff := cmp.Diff(run(t, command, c.dir), run(t, command, address)); diff != "" {
				t.Errorf("%s of %s (-DuckDB +Trino):\n%s", command[0], schema, diff)
			}
		}
	}
}

// run returns a command's output, without the names of its records.
func run(t *testing.T, command []string, data string) (lines []string) {
	var out, errs strings.Builder
	args := append(append([]string{"segment-brief"}, command...), "--data", data)
	if code := cli.Run(t.Context(), args, cmdline.Streams{Out: &out, Err: &errs}); code != 0 {
		t.Fatalf("%v: exit %d\n%s%s", args, code, out.String(), errs.String())
	}
	for line := range strings.Lines(out.String()) {
		if !strings.Contains(line, "runs/") {
			lines = append(lines, line)
		}
	}
	return lines
}

func TestTrinoGuard(t *testing.T) {
	address := upload(t, schoolFiles(school(1, 200)).write(t), "school")
	w := open(t, address, warehouse.Options{})
	checkGuard(t, w)
	for query, want := range map[string]string{
		"SELECT 1 FROM alunos /* /* */ , memory.school.alunos -- */":                         "comments",
		"SELECT * FROM alunos, (WITH hidden AS (SELECT * FROM hidden) SELECT * FROM hidden)": "Schema must be specified",
		"SELECT * FROM alunos JOIN customer_base USING (id_aluno)":                           "cannot use both",
	} {
		if _, err := w.RunSQL(t.Context(), query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", query, err, want)
		}
	}
	hurried := open(t, address, warehouse.Options{Limits: guard.Limits{Time: time.Second}})
	slow := "SELECT sum(a.valor * b.valor * c.valor * d.valor) FROM eventos AS a, eventos AS b, eventos AS c, eventos AS d"
	if _, err := hurried.RunSQL(t.Context(), slow); err == nil || !strings.Contains(err.Error(), "time limit") {
		t.Errorf("an endless query gave %v", err)
	}
	shop := open(t, upload(t, shopFiles(1).write(t), "pseudonyms"), warehouse.Options{})
	here, there := ask(t, shop, "SELECT min(customer_id) FROM customer_rfm"), ask(t, shop, "SELECT min(email) FROM orders WHERE status = 'paid'")
	if here != there || strings.Contains(there, "personal") {
		t.Errorf("the first pseudonym is %s here and %s on Trino", here, there)
	}
}
