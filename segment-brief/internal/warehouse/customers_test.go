package warehouse_test

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/pkg/testenv"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// row is what a student's row should say, worked out the slow way: classes, events and days in
// the first week, and the outcome.
func (s student) row() string {
	var events, days []int
	active := false
	for _, age := range slices.Concat(s.events["aula"], s.events["login"]) {
		if age >= 0 && age < 7 {
			events = append(events, age)
		}
		active = active || age >= 61 && age <= 90
	}
	days = slices.Compact(slices.Sorted(slices.Values(events)))
	classes := len(slices.DeleteFunc(slices.Clone(s.events["aula"]), func(age int) bool { return age < 0 || age >= 7 }))
	switch {
	case s.signup+6 > schoolLastDay:
		return "[<nil> <nil> <nil> <nil>]"
	case s.signup+90 > schoolLastDay:
		return fmt.Sprint([]any{classes, len(events), len(days), nil})
	}
	return fmt.Sprint([]any{classes, len(events), len(days), !active})
}

func TestEventsAgreeWithASlowCount(t *testing.T) {
	for seed := range uint64(3) {
		students := school(seed, 400)
		w := open(t, schoolFiles(students).write(t), warehouse.Options{})
		customers := customersOf(t, w)
		for table, belongs := range map[string]func(row string) bool{
			warehouse.BaseTable:     func(row string) bool { return !strings.HasSuffix(row, "<nil>]") },
			warehouse.AudienceTable: func(row string) bool { return !strings.HasSuffix(row, "true]") },
		} {
			got, want := map[int]string{}, map[int]string{}
			for i, s := range students {
				if belongs(s.row()) {
					want[i+1] = s.row()
				}
			}
			must(t, w.Query(t.Context(), "SELECT id_aluno, aula_d7, events_d7, active_days_d7, churned FROM "+table, func(row []driver.Value) error {
				got[int(row[0].(int64))] = fmt.Sprint(row[1:])
				return nil
			}))
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("seed %d, %s: %s", seed, table, diff)
			}
		}
		curves, err := w.Retention(t.Context(), "plano = 'anual'")
		must(t, err)
		share := ask(t, w, "SELECT round(avg((last_active_day >= 60)::INT), 4) FROM customer_base WHERE plano = 'anual'")
		if at60 := curves.Points[12]; at60.X != 60 || fmt.Sprint("[[", math.Round(at60.Cohort*1e4)/1e4, "]]") != share {
			t.Errorf("the curve has %+v, and the table %s", at60, share)
		}
		if customers.TooNew == 0 || customers.Rows+customers.TooNew != len(students) {
			t.Errorf("%d judged and %d too new, of %d", customers.Rows, customers.TooNew, len(students))
		}
	}
}

func TestPlantedLeaksAreKeptOut(t *testing.T) {
	students := school(7, 400)
	w := open(t, schoolFiles(students).write(t), warehouse.Options{})
	want := []string{"active_days_d7", "amount_d7", "aula_d7", "events_d7", "login_d7", "plano"}
	if diff := cmp.Diff(want, slices.Sorted(slices.Values(featureNames(customersOf(t, w))))); diff != "" {
		t.Error(diff)
	}
	// A burst of classes on day 7, for half of the students, changes no feature.
	const features = "SELECT sum(hash(id_aluno, aula_d7, login_d7, events_d7, active_days_d7, amount_d7, churned)), count(*) FROM customer_base"
	before := ask(t, w, features)
	for i, s := range students {
		if i%2 == 0 && s.signup+7 <= schoolLastDay {
			s.events["aula"] = append(s.events["aula"], 7, 7, 7)
		}
	}
	// Nor do newcomers count, though none of them has been seen in the churn window.
	for range 100 {
		students = append(students, student{schoolLastDay - 89, "novo", map[string][]int{"login": {0}}})
	}
	if after := ask(t, open(t, schoolFiles(students).write(t), warehouse.Options{}), features); after != before {
		t.Errorf("the evidence went from %s to %s", before, after)
	}
}

func TestATraitThatPredictsChurnIsNoLeak(t *testing.T) {
	students := school(3, 400)
	for i, s := range students {
		if students[i].plan = "anual"; strings.HasSuffix(s.row(), "true]") && i%10 > 0 {
			students[i].plan = "mensal"
		}
	}
	if names := featureNames(customersOf(t, open(t, schoolFiles(students).write(t), warehouse.Options{}))); !slices.Contains(names, "plano") {
		t.Error(names)
	}
}

func TestCustomersOlderThanTheEventsAreLeftOut(t *testing.T) {
	students := append(school(1, 100), student{-200, "mensal", map[string][]int{"login": {250}}})
	w := open(t, schoolFiles(students).write(t), warehouse.Options{})
	if got := ask(t, w, "SELECT count(*) FROM customer_base WHERE id_aluno = 101"); got != "[[0]]" || !strings.Contains(notes(w), "1 customer who signed up before") {
		t.Errorf("count %s, notes %s", got, notes(w))
	}
}

func TestIDsMatchAcrossSpellings(t *testing.T) {
	w := open(t, files{
		"customers.csv": "customer_id,signup_date\n0007,2024-01-01\n0008,2024-01-01\n0008,2024-01-01\n",
		"events.csv":    "customer_id,time,event\n7,2024-01-01,a\n7,2024-03-15,a\n8,2024-06-01,a\n9,2024-01-01,a\n,2024-01-01,a\n",
	}.write(t), warehouse.Options{})
	if got := ask(t, w, "SELECT customer_id, churned FROM customer_base ORDER BY 1"); got != "[[0007 false] [0008 true]]" {
		t.Error(got)
	}
	var active []string
	_, err := w.Since(t.Context(), time.Date(2024, 3, 15, 0, 0, 0, 0, time.UTC), func(id string, _ float64) { active = append(active, id) })
	must(t, err)
	if diff := cmp.Diff([]string{"0008"}, active); diff != "" {
		t.Error(diff)
	}
	for _, says := range []string{"1 row in duplicate", "1 customer of events that customers does not list", "1 row with no customer"} {
		if !strings.Contains(notes(w), says) {
			t.Errorf("no note says %q: %s", says, notes(w))
		}
	}
}

func TestWhatCannotBeJudgedIsRefused(t *testing.T) {
	stray := schoolFiles(school(1, 100))
	stray["eventos.csv"] += "1,2042-01-01 10:00:00,login,0\n"
	for want, c := range map[string]struct {
		files   files
		outcome string
	}{
		"rows that differ share the id 1":     {files: files{"a.csv": "id,churn\n1,yes\n1,no\n2,no\n3,no\n"}},
		`holds "maybe", which is neither`:     {files{"a.csv": "id,left\n1,yes\n2,maybe\n"}, "left"},
		`did you mean "Cancelado"`:            {files{"a.csv": "id,status\n1,Ativo\n2,Cancelado\n"}, "status=canselado"},
		`has no column "chrun"; did you mean`: {files{"a.csv": "id,churn\n1,yes\n"}, "chrun"},
		"runs to 2042-01-01":                  {files: stray},
		"--date-order dmy":                    {files: files{"orders.csv": "customer_id,date\n1,01/02/2024\n1,03/04/2024\n"}},
		"no customer has an outcome yet":      {files: files{"events.csv": "user_id,time\n1,2024-01-01\n1,2024-01-09\n"}},
		"must hold the same ids": {files: files{
			"customers.csv": "customer_id,signup\nA,2024-01-01\nB,2024-01-01\n", "events.csv": "customer_id,time\n1,2024-01-01\n1,2024-09-01\n2,2024-01-01\n",
		}},
		`segment-brief.yaml:1:13: unknown key "tabel"`: {files: files{"a.csv": "id\n1\n", "segment-brief.yaml": "customers: {tabel: a}"}},
		"features would hold the outcome":              {files: files{"a.csv": "id\n1\n", "segment-brief.yaml": "churn: {from_day: 3}"}},
	} {
		w, err := warehouse.Open(t.Context(), warehouse.Options{Paths: []string{c.files.write(t)}, Outcome: c.outcome})
		if err == nil {
			_, err = w.Customers(t.Context())
			must(t, w.Close())
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := open(t, files{"a.csv": "id,plan\n1,a\n"}.write(t), warehouse.Options{}).Customers(t.Context()); !errors.Is(err, warehouse.ErrNoOutcome) {
		t.Errorf("with no outcome: %v", err)
	}
}

func TestAConfigNearbyServesOneOfItsFiles(t *testing.T) {
	dir := files{
		"people.csv": "id,left\n1,yes\n2,no\n", "sales.csv": "id,day\n1,2024-01-01\n",
		"segment-brief.yaml": "customers: {table: people, id: id}\norders: {table: sales, customer: id, time: day}\nleave_out: [day]",
	}.write(t)
	if c := customersOf(t, open(t, filepath.Join(dir, "people.csv"), warehouse.Options{Outcome: "left"})); c.Positives != 1 {
		t.Errorf("%+v", c)
	}
	w := open(t, filepath.Join(dir, "sales.csv"), warehouse.Options{})
	if summary, err := w.RFM(t.Context(), ""); err != nil || summary.Customers != 1 || !strings.Contains(notes(w), "also names the table people") {
		t.Errorf("%+v, %v, notes %s", summary, err, notes(w))
	}
}

func TestOneTable(t *testing.T) {
	w := open(t, files{"a.csv": "tenure,plan,situação\n1,a,Cancelado\n1,,ativo\n2,a,CANCELADO\n3,a,ativo\n3,b,\n"}.write(t),
		warehouse.Options{Outcome: "Situacao=cancelado"})
	customers := customersOf(t, w)
	if got := fmt.Sprint(customers.Rows, customers.Positives, customers.TooNew, customers.Reachable, customers.HasID); got != "4 2 1 3 false" {
		t.Error(got)
	}
	frame, err := w.Frame(t.Context(), "TRUE")
	must(t, err)
	if got := fmt.Sprint(frame.Outcome, frame.Vectors[0].Numbers, frame.Vectors[1].Codes, frame.Vectors[1].Levels); got != "[true false true false] [1 1 2 3] [0 -1 0 0] [a b]" {
		t.Error(got)
	}
	// Of the three on plan a, one leaves at 1, and one of the other two at 2.
	curves, err := w.Retention(t.Context(), "plan = 'a'")
	must(t, err)
	for i, want := range []float64{1, 2.0 / 3, 1.0 / 3, 1.0 / 3} {
		if point := curves.Points[i]; math.Abs(point.Cohort-want) > 1e-9 || point.Rest != 1 {
			t.Errorf("at %d: %+v, want %.3f", i, point, want)
		}
	}
}

func TestTelco(t *testing.T) {
	w := open(t, testenv.Shared(t, "customers/telco.csv"), warehouse.Options{Outcome: "Churn"})
	if c := customersOf(t, w); c.Rows != 7043 || c.Positives != 1869 || c.Reachable != 7043-1869 || len(c.Features) != 19 {
		t.Errorf("%+v", c)
	}
	if got := ask(t, w, "SELECT sum(MonthlyCharges), sum(TotalCharges), count(*) - count(TotalCharges) FROM telco"); got != "[[456116.6 16056168.7 11]]" {
		t.Error(got)
	}
}

func TestALargeFrameKeepsItsRowsTogether(t *testing.T) {
	var table strings.Builder
	table.WriteString("a,b,c,left\n")
	for i := range 130_000 { // more than one of DuckDB's row groups, and more than one reader
		fmt.Fprintf(&table, "%d,%d,v%d,%d\n", i%1001, i%1001*2, i%1001%7, i%1001%2)
	}
	w := open(t, files{"a.csv": table.String()}.write(t), warehouse.Options{Outcome: "left"})
	for _, predicate := range []string{"TRUE", "a IN (SELECT range FROM range(900))"} {
		frame, err := w.Frame(t.Context(), predicate)
		if must(t, err); len(frame.Outcome) < 100_000 {
			t.Fatalf("%d rows", len(frame.Outcome))
		}
		a, b, c := frame.Vectors[0], frame.Vectors[1], frame.Vectors[2]
		for i, left := range frame.Outcome {
			if n := int(a.Numbers[i]); b.Numbers[i] != 2*a.Numbers[i] || int(c.Levels[c.Codes[i]][1]-'0') != n%7 || left != (n%2 == 1) {
				t.Fatalf("row %d is mixed with another", i)
			}
		}
	}
}
