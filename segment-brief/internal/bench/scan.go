package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"

	"example.com/lifecycle/pkg/benchkit"
)

const readCSV = "import csv, sys\nfor row in csv.reader(open(sys.argv[1], newline='')): pass"

// subscribers writes a table of ten columns, plus extra ones, and counts the cohort planted in it.
func subscribers(b *benchkit.B, name string, rows, extra, cities int) (path string, planted int) {
	random := rand.New(rand.NewPCG(uint64(rows), 9))
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	text := []byte("customer_id,plan,channel,city,device,age,tenure,monthly_fee,tickets,churn")
	for i := range extra {
		text = fmt.Appendf(text, ",x%d", i)
	}
	for id := range rows {
		plan, channel, tenure, risk := pick("monthly", "annual", "family"), pick("organic", "ads", "partner", "referral"), random.IntN(10), 0.2
		if plan == "monthly" && channel == "ads" && tenure <= 3 {
			risk, planted = 0.45, planted+1
		}
		churn := "no"
		if random.Float64() < risk {
			churn = "yes"
		}
		text = fmt.Appendf(text, "\n%d,%s,%s,c%d,%s,%d,%d,%.2f,%d,%s", id+1, plan, channel, random.IntN(cities), pick("ios", "android", "web"),
			18+random.IntN(60), tenure, 20+100*random.Float64(), random.IntN(6), churn)
		for range extra {
			text = strconv.AppendInt(append(text, ','), random.Int64N(1000), 10)
		}
	}
	return b.Write(name, append(text, '\n')), planted
}

// timeScan also checks that every row was read, and that the planted cohort came first.
func timeScan(b *benchkit.B, rows, extra, cities int) (sample benchkit.Sample, path string) {
	path, planted := subscribers(b, "subscribers.csv", rows, extra, cities)
	sample = b.Time("scan", "--data", path, "--outcome", "churn", "--format", "json")
	var report struct {
		Rows    int
		Cohorts []struct{ N int }
	}
	b.Check(json.Unmarshal(sample.Stdout, &report))
	if report.Rows != rows || len(report.Cohorts) == 0 || report.Cohorts[0].N != planted {
		b.Check(fmt.Errorf("scan gave %+v for %d rows with %d planted", report, rows, planted))
	}
	return sample, path
}

func benchScan(b *benchkit.B) {
	usual, _ := timeScan(b, 200_000, 0, 27)
	large, path := timeScan(b, 2_000_000, 0, 27)
	python := b.Measure(benchkit.Command{Args: []string{b.Python(), "-c", readCSV, path}})
	b.Within("scan of 2,000,000 × 10, against Python's csv.reader", large.Wall, python.Wall, 2.5)
	b.Memory("scan of 2,000,000 × 10", large, 1024)
	b.Growth("scan: 200,000 → 2,000,000 rows", usual, large)
	wide, _ := timeScan(b, 200_000, 90, 27)
	b.Growth("scan of 200,000 rows: 10 → 100 columns", usual, wide)
	varied, _ := timeScan(b, 2_000_000, 0, 10_000)
	b.Growth("scan of 2,000,000 rows: a category of 27 → 10,000 values", large, varied)
}
