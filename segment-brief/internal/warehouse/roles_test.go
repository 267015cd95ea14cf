package warehouse_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// export fills a row's template: {n} counts the rows, {c} is one of 100 customers, {d} and {br}
// are dates, {$} is money, {q} a quantity, and {a|b} one of its words.
func export(rows int, header, template string) string {
	random := rand.New(rand.NewPCG(uint64(len(header)), 0))
	out := header + "\n"
	for n := 1; n <= rows; n++ {
		customer := 1 + random.IntN(100)
		for i, part := range strings.Split(strings.ReplaceAll(template, "}", "{"), "{") {
			day, words := date(random.IntN(365)), strings.Split(part, "|")
			fill, known := map[string]any{
				"n": n, "n/2": n / 2, "c": customer, "d": day, "br": day[8:] + "/" + day[5:7] + "/" + day[:4],
				"$": float64(100+random.IntN(9900)) / 100, "q": 1 + random.IntN(4),
			}[part]
			switch {
			case i%2 == 0:
				out += part
			case known:
				out += fmt.Sprint(fill)
			default:
				out += words[random.IntN(len(words))]
			}
		}
		out += "\n"
	}
	return out
}

func TestRolesOfRawExports(t *testing.T) {
	for name, c := range map[string]struct {
		files files
		want  config.File
	}{
		"a Brazilian shop": {files{
			"Clientes 2024.csv": export(100, "Código;Nome;Dt. Nasc.;Última compra;Cliente desde;UF", "{n};Cliente Demo {n};{br};{br};{br};{SP|RJ}"),
			"relatorio.csv":     export(600, "Nº Pedido;Cód. Cliente;Data de entrega;Data do pedido;Frete;Valor Total (R$);Situação", "{n};{c};{br};{br};{q},50;{q}.000,90;{Pago|Pago|Cancelado}"),
		}, config.File{
			Customers: config.Customers{Table: "clientes_2024", ID: "Código", Signup: "Cliente desde"},
			Orders:    config.Activity{Table: "relatorio", Customer: "Cód. Cliente", Time: "Data do pedido", Name: "Situação", Amount: "Valor Total (R$)", NotActivity: []string{"Cancelado"}},
		}},
		"an app, whose tables both have an id": {files{
			"users.csv": export(100, "id,updated_at,created_at,plan,mrr", "{n},{d},{d},{free|pro},{$}"),
			"log.csv":   export(900, "id,user_id,platform,name,timestamp", "{n},{c},{ios|web},{open|share|subscription_cancelled},{d}T10:00:00Z"),
			"plans.csv": "plan,price\nfree,0\npro,9\n",
		}, config.File{
			Customers: config.Customers{Table: "users", ID: "id", Signup: "created_at", Value: "mrr"},
			Events:    config.Activity{Table: "log", Customer: "user_id", Time: "timestamp", Name: "name", NotActivity: []string{"subscription_cancelled"}},
		}},
		"headers that say nothing": {files{
			"a.csv": export(100, "ref,dia,grupo", "X{n},{d},{a|b}"),
			"b.csv": export(900, "quem,quando,o_que", "X{c},{d},{leu|viu}"),
		}, config.File{
			Customers: config.Customers{Table: "a", ID: "ref", Signup: "dia"},
			Events:    config.Activity{Table: "b", Customer: "quem", Time: "quando", Name: "o_que"},
		}},
		"one row an item": {files{
			"retail.csv": export(900, "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice,CustomerID,Country", "{n/2},S{c},{q},{d} 08:26,{$},{c}.0,{UK|France}"),
		}, config.File{
			Orders: config.Activity{Table: "retail", Customer: "CustomerID", Time: "InvoiceDate", Amount: "UnitPrice", Quantity: "Quantity", Order: "InvoiceNo"},
		}},
		"a storefront's export": {files{
			"export.csv": export(900, "Name,Email,Financial Status,Paid at,Subtotal,Shipping,Total,Created at,Lineitem quantity,Lineitem price,Billing Name,Id",
				"#{n/2},s{c}@example.com,{paid|refunded},{d},{$},{$},{$},{d} 10:00:00 -0300,{q},{$},Shopper Demo {c},{n}"),
		}, config.File{
			Orders: config.Activity{Table: "export", Customer: "Email", Time: "Created at", Name: "Financial Status", Amount: "Total", Order: "Name", NotActivity: []string{"refunded"}},
		}},
		"a new customer id on each order": {files{
			"data.csv": export(900, "order_id,customer_id,customer_unique_id,order_purchase_timestamp,payment_value", "o{n},k{n},u{c},{d},{$}"),
		}, config.File{
			Orders: config.Activity{Table: "data", Customer: "customer_unique_id", Time: "order_purchase_timestamp", Amount: "payment_value"},
		}},
		"a status": {files{
			"base.csv": export(100, "matricula,inicio,meses_de_casa,mensalidade,status", "{n},{d},{q},{$},{Ativo|Cancelado}"),
		}, config.File{
			Customers: config.Customers{Table: "base", ID: "matricula", Signup: "inicio", Outcome: "status=Cancelado", Value: "mensalidade", Tenure: "meses_de_casa"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := c.files.write(t)
			w := open(t, dir, warehouse.Options{})
			guessed, got := customersOf(t, w), w.Config()
			saved := files{"roles.yaml": string(config.Marshal(got))}.write(t)
			got.Churn = config.Churn{}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
			read := customersOf(t, open(t, dir, warehouse.Options{ConfigPath: filepath.Join(saved, "roles.yaml")}))
			if read.Rows != guessed.Rows || read.Positives != guessed.Positives || !read.Definition.Equal(guessed.Definition) {
				t.Errorf("the saved roles gave %+v, and the guessed ones %+v", read, guessed)
			}
		})
	}
}
