package warehouse_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type files map[string]string

func (f files) write(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range f {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func open(t *testing.T, path string, options warehouse.Options) *warehouse.Warehouse {
	t.Helper()
	options.Paths = append(options.Paths, path)
	w, err := warehouse.Open(t.Context(), options)
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	return w
}

func customersOf(t *testing.T, w *warehouse.Warehouse) *warehouse.Customers {
	t.Helper()
	customers, err := w.Customers(t.Context())
	must(t, err)
	return customers
}

// ask runs a guarded query, and prints its rows.
func ask(t *testing.T, w *warehouse.Warehouse, query string) string {
	t.Helper()
	result, err := w.RunSQL(t.Context(), query)
	must(t, err)
	return fmt.Sprint(result.Rows)
}

func notes(w *warehouse.Warehouse) string {
	return i18n.List(w.Notes()).In(i18n.EN)
}

func featureNames(customers *warehouse.Customers) (names []string) {
	for _, feature := range customers.Features {
		names = append(names, feature.Name)
	}
	return names
}

func date(day int) string {
	return time.Date(2024, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

// student is a made-up customer, with the days after sign-up on which each event happened.
type student struct {
	signup int
	plan   string
	events map[string][]int
}

const schoolLastDay = 300

// school makes students whose events crowd the edges of the windows.
func school(seed uint64, n int) []student {
	random := rand.New(rand.NewPCG(seed, 0))
	ages := []int{-2, 0, 0, 1, 5, 6, 7, 8, 30, 60, 61, 75, 90, 91, 140}
	students := make([]student, n)
	for i := range students {
		s := student{signup: random.IntN(schoolLastDay + 1), plan: []string{"mensal", "anual"}[random.IntN(2)], events: map[string][]int{}}
		for range random.IntN(12) {
			name, age := []string{"aula", "login", "email_enviado"}[random.IntN(3)], ages[random.IntN(len(ages))]
			if day := s.signup + age; day >= 0 && day <= schoolLastDay {
				s.events[name] = append(s.events[name], age)
			}
		}
		students[i] = s
	}
	students[0] = student{0, "mensal", map[string][]int{"login": {0, schoolLastDay}}} // spans the data
	return students
}

// schoolFiles saves students with a leak of each kind among their columns.
func schoolFiles(students []student) files {
	var people, events strings.Builder
	people.WriteString("id_aluno,nome,email,data_cadastro,plano,total_aulas,xp,faixa,ultimo_acesso,motivo_cancelamento\n")
	events.WriteString("id_aluno,data_evento,evento,valor\n")
	for i, s := range students {
		later := 0
		for _, name := range []string{"aula", "login", "email_enviado"} {
			for _, age := range s.events[name] {
				fmt.Fprintf(&events, "%d,%s 23:59:59,%s,%d.5\n", i+1, date(s.signup+age), name, i%7)
				if age >= 7 && name != "email_enviado" {
					later++
				}
			}
		}
		fmt.Fprintf(&people, "%d,Aluno Demo %[1]d,aluno%[1]d@example.com,%s,%s,%d,%d,%s,%s,%s\n",
			i+1, date(s.signup), s.plan, len(s.events["aula"]), 10*later+i%3, []string{"bronze", "prata", "ouro"}[min(later/2, 2)], date(s.signup+later), []string{"preço", ""}[i%2])
	}
	return files{"alunos.csv": people.String(), "eventos.csv": events.String()}
}

// shopFiles are orders whose customers are known by e-mail.
func shopFiles(seed uint64) files {
	random := rand.New(rand.NewPCG(seed, 1))
	var orders strings.Builder
	orders.WriteString("order_id,email,created_at,channel,status,total\n")
	for i := range 1500 {
		fmt.Fprintf(&orders, "%d,%s%d@example.com,%s,%s,%s,%.2f\n", i+1, []string{"shopper", "Shopper"}[i%2], random.IntN(400), date(random.IntN(400)),
			[]string{"app", "site", "SITE"}[random.IntN(3)], []string{"paid", "paid", "paid", "cancelled"}[random.IntN(4)], float64(random.IntN(20000))/100)
	}
	return files{"orders.csv": orders.String()}
}
