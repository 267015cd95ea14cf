package main

import (
	"fmt"
	"strings"

	"example.com/lifecycle/pkg/benchkit"
)

func wideTables(b *benchkit.B) {
	scan := func(name, extra string, rows int) benchkit.Sample {
		path := generate(b, name, strings.Replace(fmt.Sprintf(customersCSV, rows), " AS balance,", " AS balance,"+extra, 1))
		sample := b.Time("scan", "--data", path, "--outcome", "churned", "--format", "json", "--top", "1")
		if !strings.Contains(strings.ReplaceAll(string(sample.Stdout), `\"`, ""), "plan = 'monthly' AND channel = 'ads' AND age <=") {
			b.Check(fmt.Errorf("scan of %s missed the planted cohort:\n%s", name, sample.Stdout))
		}
		return sample
	}
	var numbers strings.Builder
	for k := range 90 {
		fmt.Fprintf(&numbers, " hash(i, %d) %% 1000 AS x%[1]d,", k)
	}
	usual := scan("usual.csv", "", 200_000)
	b.Growth("scan of 200,000 rows, with 10 and 100 columns", usual, scan("wide.csv", numbers.String(), 200_000))
	b.Growth("the same, with a 10,000-value category", usual, scan("varied.csv", " 'store ' || draw(i, 10, 10000) AS store,", 200_000))
}

// questions times each command on the synthetic base's size, and on ten times that.
func questions(b *benchkit.B) {
	growth := func(what string, args func(students string) []string) {
		run := func(students string) benchkit.Sample {
			return b.Measure(benchkit.Command{Args: append([]string{b.Tool}, args(students)...), Runs: 1})
		}
		b.Growth(what+", 20,000 and 200,000 students", run("20000"), run("200000"))
	}
	growth("generate", func(students string) []string {
		return []string{"generate", "--students", students, "--parquet", "--out", students}
	})
	for _, args := range [][]string{
		{"ask", question, "--provider", "offline"},
		{"ask", "Diagnostique por que mensais evadem", "--provider", "offline"},
		{"ask", "Quais eventos existem?", "--provider", "offline"},
		{"scan"},
		{"rfm"},
		{"sql", "SELECT evento, count(*) FROM eventos GROUP BY 1"},
		{"init", "--force"},
	} {
		growth(fmt.Sprintf("%.24s", strings.Join(args, " ")), func(students string) []string { return append(args, "--data", students) })
	}
}

const winback = `id: winback
audience: {segment: lapsed, filters: [{field: recency_days, op: gt, value: 60}]}
holdout: 0.1
steps: [{id: hello, type: message, channel: email}]
`

func followUp(b *benchkit.B) {
	path, journey := generate(b, "orders.csv", fmt.Sprintf(orders, 500_000, 5_000_000)), b.Write("winback.yaml", []byte(winback))
	read := duckDB(b, "CREATE TABLE t AS FROM 'orders.csv'")
	export := b.Time("export", journey, "--data", path, "--date", "2024-06-30")
	b.Within("export from 5,000,000 orders, against one DuckDB read", export.Wall, read.Wall, 2)
	b.Write("audience.csv", export.Stdout)
	read.Wall += duckDB(b, "CREATE TABLE t AS FROM 'audience.csv'").Wall
	b.Within("readout of that export, against one DuckDB read of both", b.Time("readout", "--assignment", "audience.csv", "--data", path).Wall, read.Wall, 2)

	path = generate(b, "customers.csv", fmt.Sprintf(customersCSV, 2_000_000))
	b.Within("readout of a table of 2,000,000, against one DuckDB read",
		b.Time("readout", "--data", path, "--arm", "plan", "--control", "annual", "--outcome", "churned").Wall, duckDB(b, "CREATE TABLE t AS FROM 'customers.csv'").Wall, 2)
}
