package warehouse_test

import (
	"database/sql/driver"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/lifecycle/segment-brief/internal/guard"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// checkGuard tries what the guard must refuse on a school's data, on either engine.
func checkGuard(t *testing.T, w *warehouse.Warehouse) {
	dir := files{"secret.csv": "word\nswordfish\n"}.write(t)
	secret, target := warehouse.Literal(filepath.Join(dir, "secret.csv")), filepath.Join(dir, "out.csv")
	for query, want := range map[string]string{
		"DROP TABLE alunos":                                       "read-only",
		"WITH a AS (SELECT 1) DELETE FROM alunos":                 "read-only",
		"SELECT 1; DROP TABLE alunos":                             "read-only",
		"SELECT 1; SELECT 2":                                      "exactly one",
		"COPY alunos TO " + warehouse.Literal(target):             "read-only",
		"INSTALL json":                                            "read-only",
		"SET memory_limit = '1TB'":                                "read-only",
		"PRAGMA database_list":                                    "read-only",
		"FROM " + secret:                                          "not allowed",
		"SELECT (SELECT word FROM read_csv(" + secret + "))":      "read_csv is not allowed",
		"SUMMARIZE FROM read_text(" + secret + ")":                "read_text is not allowed",
		"FROM query('FROM raw.alunos')":                           "query is not allowed",
		"FROM enable_logging()":                                   "not allowed",
		"SELECT * FROM raw.alunos":                                "bare names",
		"SELECT * FROM memory.school.alunos":                      "bare names",
		"SELECT * FROM system.runtime.queries":                    "bare names",
		"WITH pg_settings AS (FROM pg_settings) FROM pg_settings": "not allowed",
		"SELECT current_setting('temp_directory')":                "not allowed",
		"SELECT email FROM alunos":                                "personal",
		"SELECT count(*) FROM alunos WHERE nome LIKE 'A%'":        "personal",
		"SELECT * FROM aluns":                                     `did you mean "alunos"`,
		"SELEC 1":                                                 "not valid SQL",
		"SELECT " + strings.Repeat("1+", guard.MaxQueryBytes):     "longer than",
	} {
		if result, err := w.RunSQL(t.Context(), query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s gave %v, %v; want %q", query, result, err, want)
		}
	}
	if _, err := os.Stat(target); err == nil {
		t.Error("a query wrote a file")
	}
	for _, query := range []string{
		"SELECT * FROM alunos ORDER BY 1", "WITH a AS (SELECT * FROM alunos) SELECT * FROM a; -- all", "SELECT * FROM customer_base",
		"SELECT a.* FROM alunos AS a JOIN eventos AS e ON a.id_aluno = e.id_aluno",
	} {
		result, err := w.RunSQL(t.Context(), query)
		must(t, err)
		if text := fmt.Sprint(result); len(result.Rows) != guard.MaxRows || !result.Truncated || strings.Contains(text, "Demo") || strings.Contains(text, "email") {
			t.Errorf("%s gave %.300s", query, text)
		}
	}
}

func TestGuard(t *testing.T) {
	w := open(t, schoolFiles(school(1, 200)).write(t), warehouse.Options{})
	checkGuard(t, w)
	for query, want := range map[string]string{
		"SELECT 0.1 + 0.2::DOUBLE, 1 / 0, NULL, true, len(repeat('x', 300)), 170141183460469231731687303715884105727": "[[0.3 inf <nil> true 300 170141183460469231731687303715884105727]]",
		"SHOW TABLES": "[[alunos] [customer_audience] [customer_base] [eventos]]",
		"WITH alunos AS (FROM alunos WHERE id_aluno < 3) SELECT count(*) FROM alunos":                       "[[2]]",
		"SELECT count(*) FROM information_schema.columns WHERE column_name IN ('nome', 'email')":            "[[0]]",
		"SELECT count(*) FROM alunos AS a WHERE a::VARCHAR LIKE '%Demo%' OR to_json(a)::VARCHAR LIKE '%@%'": "[[0]]",
	} {
		if got := ask(t, w, query); got != want {
			t.Errorf("%s gave %s, want %s", query, got, want)
		}
	}
}

func TestLimitsAreHard(t *testing.T) {
	dir := files{"a.csv": "id\n1\n"}.write(t)
	// DuckDB can neither interrupt the first nor count the memory of the second.
	for query, c := range map[string]struct {
		limits guard.Limits
		want   string
	}{
		"SELECT levenshtein(repeat('a', 900000), repeat('b', 900000))": {guard.Limits{Time: 300 * time.Millisecond}, "time limit"},
		"SELECT len(repeat('x', 2000000000))":                          {guard.Limits{Time: time.Minute, MemoryMB: 400}, "memory limit"},
	} {
		if _, err := open(t, dir, warehouse.Options{Limits: c.limits}).RunSQL(t.Context(), query); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gave %v, want %q", query, err, c.want)
		}
	}
}

func TestWhere(t *testing.T) {
	w := open(t, schoolFiles(school(1, 200)).write(t), warehouse.Options{})
	count := func(condition string) (n int64) {
		predicate, err := w.Where(t.Context(), condition)
		must(t, err)
		must(t, w.Query(t.Context(), "SELECT count(*) FROM customer_base WHERE "+predicate, func(row []driver.Value) error {
			n = row[0].(int64)
			return nil
		}))
		return n
	}
	want := count("plano = 'mensal' AND aula_d7 >= 1")
	joined := "upper(plano) = 'MENSAL' AND id_aluno IN (SELECT id_aluno FROM eventos JOIN alunos USING (id_aluno) " +
		"WHERE evento = 'aula' AND data_evento::DATE - data_cadastro BETWEEN 0 AND 6) -- people, not rows"
	if got := count(joined); got != want || want == 0 {
		t.Errorf("%d by a join and %d by the features", got, want)
	}
	for _, condition := range []string{
		"true) UNION ALL (SELECT 1", "true GROUP BY 1", "true; DROP TABLE x", "email LIKE '%1%'", "plan = 'mensal'", "EXISTS (FROM raw.alunos)", "aula_d7 = 'x'",
	} {
		if predicate, err := w.Where(t.Context(), condition); err == nil {
			t.Errorf("%q passed, as %q", condition, predicate)
		}
	}
}

func TestAPersonalIDIsAPseudonymUntilExport(t *testing.T) {
	w := open(t, shopFiles(1).write(t), warehouse.Options{})
	seen := ask(t, w, "SELECT * FROM orders JOIN customer_base USING (email) JOIN customer_rfm ON customer_id = email")
	if strings.Contains(seen, "hopper") || strings.Contains(seen, "[personal]") || len(seen) < 1000 {
		t.Errorf("%.300s", seen)
	}
	exported := 0
	must(t, w.AudienceIDs(t.Context(), "frequency >= 1", func(id string) error {
		if exported++; !strings.HasPrefix(id, "shopper") {
			t.Errorf("exported %q", id)
		}
		return nil
	}))
	summary, err := w.RFM(t.Context(), "frequency >= 1")
	if must(t, err); exported != customersOf(t, w).Reachable || summary.Customers != exported || exported > 400 {
		t.Errorf("%d exported, %d scored", exported, summary.Customers)
	}
}

func TestReleaseAndHide(t *testing.T) {
	data := schoolFiles(school(1, 30))
	data["segment-brief.yaml"] = "hide: [plano]"
	w := open(t, data.write(t), warehouse.Options{Release: []string{"E-mail"}})
	if got := ask(t, w, "SELECT email FROM alunos LIMIT 1"); got != "[[aluno1@example.com]]" || fmt.Sprint(w.Tables()[0].Hidden) != "[nome plano]" {
		t.Errorf("%s, hidden %v", got, w.Tables()[0].Hidden)
	}
}

func TestNotesQuoteNoPersonalCell(t *testing.T) {
	w := open(t, files{"a.csv": "id,nascimento,telefone\n" + strings.Repeat("1,01/02/1990,1130000000\n", 9) + "2,01/02/1990,113000000x\n"}.write(t), warehouse.Options{})
	if said := notes(w); strings.Contains(said, "1990") || strings.Contains(said, "113") || !strings.Contains(said, "hidden: nascimento, telefone") {
		t.Error(said)
	}
}

func TestAnEmailPastTheSampleHidesItsColumn(t *testing.T) {
	w := open(t, files{"a.csv": "n,source\n" + strings.Repeat("1,ads\n", 5000) + "2,shopper1@example.com\n"}.write(t), warehouse.Options{})
	if hidden := fmt.Sprint(w.Tables()[0].Hidden); hidden != "[source]" {
		t.Error(hidden)
	}
}
