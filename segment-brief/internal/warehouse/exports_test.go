package warehouse_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// shopExports saves one history of orders as several kinds of system export it.
func shopExports() map[string]files {
	lines := map[string][]string{
		"plain/orders":           {"order_id,customer_id,date,total"},
		"first_row/orders":       {"Name,Customer ID,Financial Status,Total,Created at,Lineitem price"},
		"repeated/orders":        {"Nº Pedido,Cód. Cliente,Data,Produto,Valor"},
		"returns/retail":         {"Invoice,StockCode,Quantity,InvoiceDate,Price,Customer ID"},
		"marketplace/orders":     {"order_id,customer_id,purchase_date"},
		"marketplace/customers":  {"customer_id,customer_unique_id"},
		"marketplace/items":      {"order_id,product_id,price"},
		"parts/orders_1":         {"order_id,customer_id,date,total"},
		"parts/orders_2":         {"order_id,customer_id,date,total"},
		"guests/orders":          {"order_id,customer_id,date,total"},
		"currencies/orders":      {"order_id,customer_id,date,amount,currency,converted_amount"},
		"items_apart/orders":     {"order_id,customer_id,purchase_date"},
		"items_apart/line_items": {"order_id,product_id,price"},
	}
	add := func(file, format string, args ...any) {
		lines[file] = append(lines[file], fmt.Sprintf(format, args...))
	}
	random := rand.New(rand.NewPCG(1, 1))
	for n := 1000; n < 1400; n++ {
		who, day, prices := 1+random.IntN(120), date(random.IntN(400)), []int{5 + random.IntN(90), 5 + random.IntN(90)}[:1+n%2]
		total := 0
		for _, price := range prices {
			total += price
		}
		add("plain/orders", "%d,%d,%s,%d", n, who, day, total)
		add("parts/orders_"+fmt.Sprint(1+n/1200), "%d,%d,%s,%d", n, who, day, total)
		add("guests/orders", "%d,%d,%s,%d\n9%[1]d,0,%[3]s,7", n, who, day, total)
		add("currencies/orders", "%d,%d,%s,%d,%s,%d", n, who, day, total*(1+n%2*99), []string{"usd", "jpy"}[n%2], total)
		if n/10 == 119 {
			add("parts/orders_2", "%d,%d,%s,%d", n, who, day, total)
		}
		add("marketplace/orders", "o%d,c%[1]d,%s", n, day)
		add("marketplace/customers", "c%d,%d", n, who)
		add("items_apart/orders", "o%d,%d,%s", n, who, day)
		head := fmt.Sprint([]string{"paid,", "partially_refunded,"}[n%7/6], total)
		for i, price := range prices {
			add("first_row/orders", "#%d,%d,%s,%s,%d", n, who, []string{head, ","}[i], day, price)
			add("repeated/orders", "%d,%d,%s,p%d,%d", n, who, day, price, total)
			add("returns/retail", "%d,s%d,1,%s,%d,%d", n, price, day, price, who)
			add("marketplace/items", "o%d,p%d,%[2]d", n, price)
			add("items_apart/line_items", "o%d,p%d,%[2]d", n, price)
		}
		if n%10 == 0 {
			add("first_row/orders", "#9%[1]d,%[2]d,voided,9,%[3]s,4\n#9%[1]d,%[2]d,,,%[3]s,5", n, who, date(390))
			add("returns/retail", "C%d,s1,-1,%s,0.0000001,%d", n, date(390), who)
		}
	}
	exports := map[string]files{}
	for path, rows := range lines {
		kind, name, _ := strings.Cut(path, "/")
		if exports[kind] == nil {
			exports[kind] = files{}
		}
		exports[kind][name+".csv"] = strings.Join(rows, "\n") + "\n"
	}
	return exports
}

func TestEveryKindOfExportGivesThePlainResult(t *testing.T) {
	const query = "SELECT count(*), sum(recency_days), sum(frequency), round(sum(monetary)), sum(churned) FROM customer_base " +
		"UNION ALL SELECT count(*), sum(recency_days), sum(frequency), round(sum(monetary)), 0 FROM customer_audience ORDER BY 3"
	exports := shopExports()
	want := ask(t, open(t, exports["plain"].write(t), warehouse.Options{}), query)
	for kind, export := range exports {
		guessed := open(t, export.write(t), warehouse.Options{})
		if got := ask(t, guessed, query); got != want || kind == "first_row" && strings.Contains(notes(guessed), "left out") || strings.Contains(notes(guessed), "stays text") {
			t.Errorf("%s gave %s, want %s; notes: %s", kind, got, want, notes(guessed))
		}
		if table, _, amount := guessed.ActivityTable(); kind == "repeated" || kind == "returns" {
			if kind == "repeated" {
				amount = guessed.Summable(table, "Valor")
			}
			if got := ask(t, guessed, "SELECT round(sum("+amount+")) = (SELECT round(sum(monetary)) FROM customer_rfm) FROM "+table); got != "[[true]]" {
				t.Errorf("%s: the sum of %s is not the revenue", kind, amount)
			}
		}
		confirmed := maps.Clone(export)
		confirmed[config.FileName] = string(config.Marshal(guessed.Config()))
		if got := ask(t, open(t, confirmed.write(t), warehouse.Options{}), query); got != want {
			t.Errorf("%s gave %s, want %s, with\n%s", kind, got, want, confirmed[config.FileName])
		}
	}
}

func TestABlankTraitIsNotTakenFromALaterOrder(t *testing.T) {
	orders := "customer_id,date,coupon,total\n"
	for who := range 40 {
		orders += fmt.Sprintf("%d,%s,%s,5\n%[1]d,%[4]s,BACK,5\n", who, date(0), []string{"HELLO", ""}[who%2], date(100))
	}
	w := open(t, files{"orders.csv": orders}.write(t), warehouse.Options{})
	if got := ask(t, w, "SELECT first_coupon, count(*) FROM customer_base GROUP BY 1 ORDER BY 1"); got != "[[HELLO 20] [<nil> 20]]" {
		t.Error(got)
	}
}

func TestEventsAloneLendTheirFirstProperties(t *testing.T) {
	var events strings.Builder
	for who := range 40 {
		for day, plan := range []string{[]string{"free", "trial"}[who%2], "paid"} {
			fmt.Fprintf(&events, `{"event":"open","properties":{"distinct_id":"u%d","time":%d,"plan":%q}}`+"\n", who, 1704067200+day*100*86400, plan)
		}
	}
	w := open(t, files{"export.json": events.String(), "metadata.json": "{\n\"title\": \"x\"\n}\n"}.write(t), warehouse.Options{})
	got := ask(t, w, "SELECT first_properties_plan, count(*) FROM customer_base GROUP BY 1 ORDER BY 1")
	if got != "[[free 20] [trial 20]]" || len(w.Tables()) != 1 || !slices.Contains(featureNames(customersOf(t, w)), "first_properties_plan") {
		t.Error(got, w.Tables())
	}
}

// browsing is a shop's events, each with the price of what was looked at or bought.
func browsing() files {
	events := "user_id,event_time,event_type,device,price\n"
	for who := range 10 {
		events += fmt.Sprintf("%[1]d,%[2]s,view,%[3]s,500\n%[1]d,%[2]s,cart,,20\n%[1]d,%[4]s,purchase,tv,20\n", who+1, date(0), []string{"app", ""}[who%2], date(100))
	}
	return files{"events.csv": events}
}

func TestAPriceThatWasOnlyLookedAtIsNoRevenue(t *testing.T) {
	if got := ask(t, open(t, browsing().write(t), warehouse.Options{}), "SELECT DISTINCT frequency, monetary FROM customer_rfm"); got != "[[3 20]]" {
		t.Error(got)
	}
}

func TestCopiesOfOneExportStayApart(t *testing.T) {
	orders := shopExports()["plain"]["orders.csv"]
	w := open(t, files{"orders_may.csv": orders, "orders_june.csv": orders + "1,1,2024-01-01,5\n"}.write(t), warehouse.Options{})
	if got := ask(t, w, "SELECT sum(frequency) FROM customer_rfm"); got != "[[401]]" || len(w.Tables()) != 2 {
		t.Error(got, w.Tables())
	}
}
