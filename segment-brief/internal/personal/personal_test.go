package personal

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/source"
)

// column has 60 cells, taken in turn from values set apart by |; # becomes the row's number.
func column(name, sqlType, values string) *source.Column {
	c, cycle := &source.Column{Column: engine.NewColumn(name, sqlType)}, strings.Split(values, "|")
	for i := range 60 {
		c.Sample = append(c.Sample, strings.ReplaceAll(cycle[i%len(cycle)], "#", fmt.Sprintf("%02d", i)))
	}
	return c
}

func TestUnusualNamesThatRepeat(t *testing.T) {
	c := column("x", engine.TypeText, "Demo# Sample")
	if c.Sample = slices.Repeat(c.Sample, 10); !Is(c) {
		t.Error("they stay visible")
	}
}

func TestIs(t *testing.T) {
	const text, whole = engine.TypeText, engine.TypeWhole
	for want, columns := range map[bool][]*source.Column{
		true: {
			column("Nome Completo", text, "Demo A|Demo B"), column("firstName", text, "Demo#"), column("cliente", text, "Cliente Demo #"),
			column("E-mail", text, "x#"), column("Telefone", whole, "11300000#"), column("CEP", text, "01310-1#"), column("Endereço", text, "Demo #"),
			column("data_nascimento", engine.TypeDay, "2000-01-01"), column("lat", engine.TypeReal, "-23.5#"), column("obs", text, "x#"),
			column("store_manager_name", text, "Demo A|Demo B"), column("a", text, "ads|ads|ads|see shopper@example.com"), column("b", text, "(11) 90000-00#"), column("c", whole, "119000000#"),
			column("d", text, "000.000.000-#"), column("e", whole, "11144477735|191"+"|11144477735|11144477735|11144477735|11144477735"),
			column("f", text, "Maria Demo|João Demo|Demo Três"), column("g", text, "Rua Demo, #"), column("h", text, "192.0.2.1#"),
			column("i", text, "4111 1111 1111 1111"), column("j", text, "wrote to ask about bill #"), column("k", "VARCHAR[]", "[a]"),
			column("campo 3", text, "Demo Um|Demo Dois"), column("Resp.", text, "Demo Um|Demo Dois"), column("carteira", text, "demo da silva|amostra souza|demo três"),
		},
		false: {
			column("PhoneService", text, "Yes|No"), column("email_opt_in", engine.TypeBoolean, "true"), column("emails_opened", whole, "#"),
			column("zip_code", text, "Urban|Rural"), column("plan_name", text, "Plus|Pro"), column("product name", text, "Demo Shirt #"),
			column("cidade", text, "João Pessoa|Paulo Afonso|Vitória"), column("customerID", text, "75#-VHVEG"), column("tipo_cliente", text, "Pessoa Física|Pessoa Jurídica"),
			column("PaymentMethod", text, "Credit card (automatic)|Mailed check"), column("history_segment", text, "$100 - $200|$1,000 +"),
			column("carteira", text, "Contas Grandes|Contas Pequenas"), column("x1", text, "Plus|Pro"),
			column("cor", text, "Rosa|Azul"), column("customer_id", whole, "1000000#"), column("last_login", engine.TypeDay, "2024-01-01"),
		},
	} {
		for _, c := range columns {
			if Is(c) != want {
				t.Errorf("Is(%s, such as %q) = %v", c.Name, c.Sample[0], !want)
			}
		}
	}
}
