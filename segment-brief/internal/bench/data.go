package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/lifecycle/pkg/benchkit"
	"example.com/lifecycle/segment-brief/internal/engine"
)

const question = "Que segmento trabalhar para reter melhor? Proponha uma jornada."

// generate writes the rows of a query, in which draw(i, k, n) is the kth number below n drawn for row i.
func generate(b *benchkit.B, name, query string) string {
	path := filepath.Join(b.Dir, name)
	b.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	b.Check(runDuckDB("CREATE MACRO draw(i, k, n) AS CAST(hash(i * 64 + k) % CAST(n AS UBIGINT) AS INTEGER)", "COPY ("+query+") TO "+engine.Literal(path)))
	return path
}

const customersCSV = `SELECT 'C' || i AS customer_id,
	['monthly', 'annual', 'family'][1 + draw(i, 1, 3)] AS plan,
	['organic', 'ads', 'affiliates', 'referral', 'partners'][1 + draw(i, 2, 5)] AS channel,
	'region ' || draw(i, 3, 27) AS region,
	DATE '2023-01-01' + draw(i, 4, 700) AS signup_date,
	18 + draw(i, 5, 60) AS age,
	draw(i, 6, 12) AS tickets,
	draw(i, 7, 20000) / 100 AS monthly_fee,
	draw(i, 8, 1000000) / 100 AS balance,
	CASE WHEN draw(i, 9, 100) < CASE WHEN plan = 'monthly' AND channel = 'ads' AND age < 30 THEN 45 ELSE 20 END THEN 'Yes' ELSE 'No' END AS churned
	FROM range(%d) AS t(i)`

func largeCSV(b *benchkit.B) {
	const rows = 2_000_000
	path := generate(b, "customers.csv", fmt.Sprintf(customersCSV, rows))
	python := b.Measure(benchkit.Command{Args: []string{b.Python(), "-c", "import csv, sys\nfor _ in csv.reader(open(sys.argv[1], newline='')): pass", path}})
	scan := b.Time("scan", "--data", path, "--outcome", "churned", "--format", "json")
	var report struct{ Rows int }
	if b.Check(json.Unmarshal(scan.Stdout, &report)); report.Rows != rows {
		b.Check(fmt.Errorf("scan read %d rows of %d", report.Rows, rows))
	}
	b.Within("scan of 2,000,000 rows, against csv.reader", scan.Wall, python.Wall, 2.5)
	b.Memory("scan of 2,000,000 rows", scan, 1024)
	tenth := generate(b, "tenth.csv", fmt.Sprintf(customersCSV, rows/10))
	b.Growth("scan of 200,000 and 2,000,000 rows", b.Time("scan", "--data", tenth, "--outcome", "churned"), scan)
}

func syntheticBase(b *benchkit.B) {
	run := func(args ...string) benchkit.Sample {
		return b.Measure(benchkit.Command{Args: append([]string{b.Tool}, args...), Env: []string{"XDG_CACHE_HOME=" + b.Dir}, Runs: 21})
	}
	sql := run("sql", "SELECT aluno_id, count(*) FROM eventos GROUP BY aluno_id")
	b.Within("ask on the synthetic base, against one sql GROUP BY", run("ask", question, "--provider", "offline").Wall, sql.Wall, 3)
}

const (
	eventCustomers = `SELECT i + 1 AS customer_id, DATE '2023-01-01' + draw(i, 1, 540) AS signup_date,
		['monthly', 'annual', 'family'][1 + draw(i, 2, 3)] AS plan,
		['organic', 'ads', 'affiliates', 'referral', 'partners'][1 + draw(i, 3, 5)] AS channel
		FROM range(%d) AS t(i)`
	// Events come in no order, the worst case for grouping them. Some customers stop after 50 days.
	events = `SELECT c + 1 AS customer_id,
		make_timestamp((19358::BIGINT + least(539, draw(c, 1, 540) + draw(i, 5, lifetime))) * 86400000000 + draw(i, 7, 86400) * 1000000::BIGINT) AS event_time,
		CASE draw(i, 8, 5) WHEN 0 THEN 'login' WHEN 1 THEN 'lesson' WHEN 2 THEN 'search' WHEN 3 THEN 'download' ELSE 'support' END AS event_name
		FROM (SELECT *, CASE WHEN draw(c, 6, 100) < CASE WHEN draw(c, 2, 3) = 0 AND draw(c, 3, 5) = 1 THEN 45 ELSE 20 END THEN 50 ELSE 150 END AS lifetime
		FROM (SELECT i, CAST(draw(i, 4, %d) AS BIGINT) AS c FROM range(%d) AS t(i)))`
)

func largeEvents(b *benchkit.B) {
	ask := func(folder string, customers int) benchkit.Sample {
		generate(b, folder+"/customers.parquet", fmt.Sprintf(eventCustomers, customers))
		generate(b, folder+"/events.parquet", fmt.Sprintf(events, customers, 50*customers))
		return b.Time("ask", question, "--provider", "offline", "--data", folder)
	}
	tenth, whole := ask("tenth", 100_000), ask("whole", 1_000_000)
	plain := duckDB(b, "CREATE TABLE t AS SELECT customer_id, count(*), min(event_time), max(event_time) FROM 'whole/events.parquet' GROUP BY customer_id")
	b.Within("ask on 50,000,000 events, against one DuckDB GROUP BY", whole.Wall, plain.Wall, 2)
	count := duckDB(b, "CREATE TABLE t AS SELECT customer_id, count(*) FROM 'whole/events.parquet' GROUP BY customer_id")
	b.Note("the same, against a GROUP BY that only counts", "%.1f×", whole.Wall.Seconds()/count.Wall.Seconds())
	b.Memory("ask on 50,000,000 events", whole, 2048)
	b.Growth("ask on 5,000,000 and 50,000,000 events", tenth, whole)
}

const orders = `SELECT i AS order_id, 1 + draw(i, 1, %d) AS customer_id, DATE '2023-01-01' + draw(i, 2, 700) AS order_date,
	(500 + draw(i, 3, 30000)) / 100 AS amount FROM range(%d) AS t(i)`

func largeOrders(b *benchkit.B) {
	path := generate(b, "orders.csv", fmt.Sprintf(orders, 500_000, 5_000_000))
	read := duckDB(b, "CREATE TABLE t AS FROM 'orders.csv'")
	rfm := b.Time("rfm", "--data", path, "--format", "csv")
	if lines := strings.Count(string(rfm.Stdout), "\n"); lines < 499_000 {
		b.Check(fmt.Errorf("rfm wrote %d lines for about 500,000 customers", lines))
	}
	b.Within("rfm of 5,000,000 orders, against one DuckDB read", rfm.Wall, read.Wall, 2)
	tenth := generate(b, "tenth.csv", fmt.Sprintf(orders, 50_000, 500_000))
	b.Growth("rfm of 500,000 and 5,000,000 orders", b.Time("rfm", "--data", tenth, "--format", "csv"), rfm)
}
