package check_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/yamldoc"
)

var update = flag.Bool("update", false, "rewrite docs/checks.md")

func build(name, field, options string) (*check.Check, error) {
	file, err := yamldoc.Parse("options", []byte("{"+options+"}"))
	if err != nil {
		return nil, err
	}
	kind, _ := check.Lookup(name)
	return kind.New(field, file.Docs[0])
}

func mustBuild(t *testing.T, name, field, options string) *check.Check {
	t.Helper()
	c, err := build(name, field, options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestSentences(t *testing.T) {
	for _, name := range []string{"sem_antitese", "so_cita_entrada"} {
		text, err := os.ReadFile("testdata/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		c, counts := mustBuild(t, name, "", ""), map[check.Status]int{}
		for line := range strings.Lines(string(text)) {
			if strings.HasPrefix(line, "#") {
				continue
			}
			cells := strings.SplitN(strings.ReplaceAll(line, `\n`, "\n"), " | ", 3)
			want := check.Status(cells[0])
			counts[want]++
			if got := c.Run(check.Subject{Input: cells[1], Output: cells[len(cells)-1]}); got.Status != want {
				t.Errorf("%s: %s got %s: %s", name, line, got.Status, got.Detail.In(i18n.EN))
			}
		}
		if counts[check.Pass] < 30 || counts[check.Fail] < 30 {
			t.Errorf("%s has too few sentences: %v", name, counts)
		}
	}
}

func TestEdges(t *testing.T) {
	const survey = "1. Achei o frete muito caro pra mim.\n2. I didn’t like the app, it's slow."
	for _, c := range []struct {
		name, field, options, output string
		want                         check.Status
	}{
		{"formato_snake_case", "", "", " vip \n", check.Pass},
		{"formato_snake_case", "", "", "inativos__60d", check.Fail},
		{"formato_snake_case", "", "", "60d_inativos", check.Fail},
		{"formato_snake_case", "", "", "reativação", check.Fail},
		{"formato_snake_case", "", "", "um_nome\noutro_nome", check.Fail},
		{"formato_snake_case", "nome", "", "**Nome:** vip_sp\nmotivo: x", check.Pass},
		{"formato_snake_case", "nome", "", "- **Nome**: vip_sp", check.Pass},
		{"formato_snake_case", "nome", "", "Nome:\nvip_sp\nMotivo: x", check.Pass},
		{"formato_snake_case", "nome", "", "sobrenome: vip_sp", check.Fail},
		{"formato_snake_case", "nome", "", "nome: vip\nnome: Outro Nome", check.Fail},
		{"formato_snake_case", "a.nome", "", "```json\n{\"a\": [{\"nome\": \"x\"}, {\"nome\": \"y\"}]}\n```", check.Pass},
		{"formato_snake_case", "a.nome", "", `{"a": [{"nome": "x"}, {}]}`, check.Fail},
		{"formato_snake_case", "nome", "", `{"nome": null}`, check.Fail},
		{"contem", "hipotese", "termos: frete", "1. Hipótese: o FRETE subiu", check.Pass},
		{"contem", "", "termos: [caf\u00e9]", "cafe\u0301", check.Pass},
		{"contem", "", "termos: [ação], palavra_inteira: true", "reativação", check.Fail},
		{"contem", "", "termos: [ação], palavra_inteira: true", "reativação, ação!", check.Pass},
		{"nao_contem", "", "termos: [x]", " ", check.Fail},
		{"nao_contem", "assunto", "termos: [x]", "corpo: oi", check.Fail},
		{"nao_contem", "", "termos: [grátis]", `{"a": "gr\u00e1tis"}`, check.Fail},
		{"contagem_itens", "", "min: 4, max: 4", "Veja:\n1. a\n2) b\n- c\n• d", check.Pass},
		{"contagem_itens", "", "min: 2, max: 2", "1. a\n- x\n- y\n2. b\n- z", check.Pass},
		{"contagem_itens", "", "min: 2, max: 2", "### Variação 1\n1. x\n2. y\n### Variação 2\n1. z", check.Pass},
		{"contagem_itens", "", "min: 2, max: 2", "**1. a**\n\n---\n\n**2. b**\n```\n- x\n```\nfim", check.Pass},
		{"contagem_itens", "", "min: 3, max: 3", "a) x\nb) y\n\tc) z\nc) w", check.Pass},
		{"contagem_itens", "", "min: 3, max: 3", "  - x\n  - y\n    - z\n  - w", check.Pass},
		{"contagem_itens", "", "min: 1", "-5% em março\n2024 foi ruim\n**Fim**", check.Fail},
		{"contagem_itens", "eixos", "min: 2, max: 2", `{"eixos": [1, 2]}`, check.Pass},
		{"contagem_itens", "eixos", "min: 2, max: 2", "Eixos:\n- a: 1\n- b: 2\nNotas:\n- c", check.Pass},
		{"citacoes_literais", "", "", "“Achei o frete [...] caro.” e «it's slow»", check.Pass},
		{"citacoes_literais", "", "", `One said 'I didn't like the app' of the 5" screen.`, check.Pass},
		{"citacoes_literais", "", "", `One said 'I didn't like the site'.`, check.Fail},
		{"citacoes_literais", "", "", `"Achei o frete … slow"`, check.Fail},
		{"citacoes_literais", "", "", `"frete muito car"`, check.Fail},
		{"citacoes_literais", "", "", "> odiei tudo", check.Fail},
		{"citacoes_literais", "", "", `Disse: "odiei tudo`, check.Fail},
		{"citacoes_literais", "", "", `{"eixo": "preço", "prova": "diz \"muito caro\""}`, check.Pass},
		{"citacoes_literais", "", "min: 1", "Ninguém disse nada.", check.Fail},
		{"so_cita_entrada", "", "exceto: [100]", "100% citam 2 motivos", check.Pass},
		{"json_valido", "", "", "```json\n{}\n```", check.Fail},
		{"json_valido", "", "aceita_cerca: true", "```json\n{}\n```", check.Pass},
		{"json_valido", "", "", "{} {}", check.Fail},
		{"numero", "", "min: 1234.5, max: 1234.5", "R$ 1.234,50", check.Pass},
		{"numero", "", "min: 0", "entre 3 e 4", check.Fail},
		{"contagem_itens", "", "min: 2, max: 2", "👉 a\n👉 b", check.Pass},
		{"contagem_itens", "", "min: 2, max: 2", "✨ Ideias\n> 1. a\n> 2. b\n\n— Equipe", check.Pass},
		{"contagem_itens", "", "min: 2, max: 2", "### Variação A\n- x\n- y\n### Variação B\n- z", check.Pass},
		{"contagem_itens", "", "min: 2, max: 2", "Vitamina C: dose\nPlano A: x\nPlano B: y", check.Pass},
		{"contagem_itens", "", "min: 2, max: 2", `{"itens": [1, 2]}`, check.Pass},
		{"contagem_palavras", "", "min: 3", "um—dois três", check.Pass},
		{"contagem_caracteres", "", "max: 4", "Oi 🇧🇷", check.Pass},
		{"citacoes_literais", "", "", "> o frete **muito caro**\n> — resposta 1\n>60 dias", check.Pass},
		{"citacoes_literais", "", "", "Disse „odiei tudo“", check.Fail},
		{"citacoes_literais", "", "", "- Preço\n  - >odiei tudo", check.Fail},
		{"citacoes_literais", "", "min: 1", `Nada: ""`, check.Fail},
		{"nao_contem", "", "termos: [frete grátis]", "Frete **grátis**", check.Fail},
		{"nao_contem", "", "termos: ['**']", "Frete **grátis**", check.Fail},
		{"contem", "", "termos: [5%], palavra_inteira: true", "Ganhe 0,5%", check.Fail},
		{"padrao", "", "regex: '(?m)^a$'", "a\r\nb", check.Pass},
		{"numero", "", "min: 80, max: 90", "85%", check.Pass},
		{"latencia", "", "max: 1s", "ok", check.Error},
	} {
		got := mustBuild(t, c.name, c.field, c.options).Run(check.Subject{Input: survey, Output: c.output})
		if got.Status != c.want {
			t.Errorf("%s {%s} on %q: %s, %s", c.name, c.options, c.output, got.Status, got.Detail.In(i18n.EN))
		}
	}
}

func TestOptionsThatCouldCheckNothingAreRefused(t *testing.T) {
	for _, c := range [][2]string{
		{"contem", ""}, {"contem", "termos: []"}, {"nao_contem", "termos: [a, ' ']"}, {"igual", ""},
		{"padrao", ""}, {"padrao", "regex: '(?=a)'"}, {"contagem_itens", ""}, {"contagem_itens", "min: 0"},
		{"contagem_palavras", "min: 3, max: 2"}, {"json_valido", "schema: {properties: {a: {requird: [b]}}}"},
		{"json_valido", "schema: {$ref: 'other.json'}"},
	} {
		if _, err := build(c[0], "", c[1]); err == nil {
			t.Errorf("%s {%s} was accepted", c[0], c[1])
		}
	}
}

func TestAnyAmountAgreesWithItselfInEitherConvention(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		cents := random.IntN(1 << random.IntN(36))
		amount, other := float64(cents)/100, float64(cents+1+random.IntN(1000))/100
		source := i18n.PT.Sprintf("total de R$ %.2f.", amount)
		for _, same := range []string{i18n.EN.Sprintf("It is $%.2f, in all", amount), fmt.Sprintf("total=%.2f", amount)} {
			if missing := check.Uncited(same, source); len(missing) > 0 {
				t.Fatalf("%q is not found in %q", same, source)
			}
		}
		if different := i18n.EN.Sprintf("It is $%.2f", other); len(check.Uncited(different, source)) != 1 {
			t.Fatalf("%q is found in %q", different, source)
		}
	}
}

func TestNoTextMakesACheckPanic(t *testing.T) {
	pieces := strings.Split("não|é|se|because|will|be|a|by|pago|e|hipóteses|not|is|but|mas|sim|no longer|do|,|.|\n| | | |1|000|2|%|mil|vinte|e|-|**|#|(|)|:|\"|'|“|…|>|```|{|[|\xff|a|nome", "|")
	random := rand.New(rand.NewPCG(3, 4))
	for _, kind := range check.Kinds {
		checks := []*check.Check{mustBuild(t, kind.Name, "", kind.Example.Options), mustBuild(t, kind.Name, "nome", kind.Example.Options)}
		for i := range 2000 {
			var text strings.Builder
			for range random.IntN(12) {
				text.WriteString(pieces[random.IntN(len(pieces))] + " "[:random.IntN(2)])
			}
			if got := checks[i%2].Run(check.Subject{Input: text.String(), Output: text.String()}); got.Status != check.Pass && got.Detail.IsZero() {
				t.Fatalf("%s gave no reason for %q", kind.Name, &text)
			}
		}
	}
}

// TestManual runs each check's example, and keeps the page that shows them current.
func TestManual(t *testing.T) {
	const path, divider = "../../docs/checks.md", "<!-- Written from the checks by: go test ./lentes/internal/check -update -->\n"
	var generated strings.Builder
	for _, kind := range check.Kinds {
		c := mustBuild(t, kind.Name, "", kind.Example.Options)
		good, bad := c.Run(kind.Example.Pass), c.Run(kind.Example.Fail)
		if good.Status != check.Pass || bad.Status != check.Fail || bad.Detail.In(i18n.PT) == bad.Detail.In(i18n.EN) {
			t.Errorf("%s: the examples gave %v and %v", kind.Name, good, bad)
		}
		generated.WriteString(section(kind, bad))
	}
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	introduction, current, _ := strings.Cut(string(page), divider)
	if *update {
		if err := os.WriteFile(path, []byte(introduction+divider+generated.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(current, generated.String()); diff != "" {
		t.Errorf("%s is out of date; run with -update:\n%s", path, diff)
	}
}

func section(kind check.Kind, failure check.Result) string {
	text := fmt.Sprintf("\n## %s\n\n%s\n\n", kind.Name, kind.Doc)
	for _, option := range kind.Options {
		text += fmt.Sprintf("- `%s`: %s\n", option.Name, option.Doc)
	}
	text = strings.TrimRight(text, "\n") + "\n\n```text\n" + strings.TrimSuffix("{nome: "+kind.Name+", familia: codigo, "+kind.Example.Options, ", ") + "}\n"
	if input := kind.Example.Pass.Input; input != "" {
		text += "input   " + input + "\n"
	}
	return text + "passes  " + shown(kind.Example.Pass) + "\nfails   " + shown(kind.Example.Fail) + "\n        → " + failure.Detail.In(i18n.EN) + "\n```\n"
}

func shown(s check.Subject) string {
	switch {
	case s.Latency > 0:
		return "a call of " + s.Latency.String()
	case s.Usage.Cost > 0:
		return fmt.Sprint("a call of $", s.Usage.Cost)
	}
	return strings.ReplaceAll(s.Output, "\n", "\n        ")
}
