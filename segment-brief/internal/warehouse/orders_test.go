package warehouse_test

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/lifecycle/pkg/testenv"
	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

func TestCDNOW(t *testing.T) {
	path := testenv.Shared(t, "customers/cdnow_sample.csv")
	roles := files{"roles.yaml": "orders: {table: cdnow_sample, customer: customer_id, time: date, amount: amount}\nchurn: {horizon_days: 273}"}.write(t)
	w := open(t, path, warehouse.Options{ConfigPath: filepath.Join(roles, "roles.yaml")})
	for query, want := range map[string]string{
		"SELECT count(*), sum(recency_days), sum(frequency), sum(monetary) FROM customer_rfm":                                 "[[2357 875776 6919 244091.94]]",
		"SELECT recency_days, frequency, monetary FROM customer_rfm WHERE customer_id IN (1, 87, 1901) ORDER BY 1":            "[[200 4 100.5] [445 56 6552.7] [541 1 0]]",
		"SELECT max(n) FROM (SELECT count(DISTINCT f) AS n FROM customer_rfm GROUP BY frequency)":                             "[[1]]",
		"SELECT count(*), sum(churned), count(*) FILTER (frequency <= 1), sum(churned AND frequency <= 1) FROM customer_base": "[[2357 1673 1398 1205]]",
		"SELECT count(*), sum(recency_days) FROM customer_audience":                                                           "[[2357 875776]]",
	} {
		if got := ask(t, w, query); got != want {
			t.Errorf("%s gave %s, want %s", query, got, want)
		}
	}
	if guessed := customersOf(t, open(t, path, warehouse.Options{})); guessed.Shape != warehouse.Orders || guessed.WindowDays != 210 {
		t.Errorf("with no config: %+v", guessed)
	}
}

func TestOrdersAfterTheCutOffChangeNoFeature(t *testing.T) {
	w := open(t, files{
		"segment-brief.yaml": "orders: {table: o, customer: who, time: day, amount: price, quantity: qty, order: n, name: status, not_activity: [Cancelled]}\nchurn: {horizon_days: 10}",
		"o.csv": `n,who,day,price,qty,status
1,a,2024-01-01,5,2,paid
1,a,2024-01-01,1,1,paid
2,a,2024-01-22,100,1,paid
3,b,2024-01-21,7,1,paid
4,b,2024-01-25,7,1,cancelled
5,c,2024-01-31,9,1,paid
`}.write(t), warehouse.Options{})
	const columns = "SELECT who, recency_days, frequency, monetary, churned FROM "
	if got := ask(t, w, columns+"customer_base ORDER BY 1"); got != "[[a 20 1 11 false] [b 0 1 7 true]]" {
		t.Error(got)
	}
	if got := ask(t, w, columns+"customer_audience ORDER BY 1"); got != "[[a 9 2 111 <nil>] [b 10 1 7 <nil>] [c 0 1 9 <nil>]]" {
		t.Error(got)
	}
	curves, err := w.Retention(t.Context(), "who = 'a'")
	if must(t, err); curves.Points[0].Cohort != 0 || curves.Points[1].Cohort != 1 || curves.Points[10].Rest != 0 {
		t.Errorf("%+v", curves.Points)
	}
}

func TestRFMFile(t *testing.T) {
	dir := files{"x.csv": "a,b,c\n=1+1,2024-01-05,10\n007,2024-01-01,0.1\n007,2024-01-02,0.2\nz,2024-01-02,0.3\n"}.write(t)
	w := open(t, dir, warehouse.Options{Activity: config.Activity{Customer: "a", Time: "b", Amount: "c"}})
	var out strings.Builder
	must(t, w.WriteRFM(t.Context(), &out))
	want := `customer_id,recency_days,frequency,monetary,r,f,m,segment
007,3,2,0.3,4,4,1,loyal
'=1+1,0,1,10.0,5,1,4,new
z,3,1,0.3,4,1,1,promising
`
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", out.String(), want)
	}
}
