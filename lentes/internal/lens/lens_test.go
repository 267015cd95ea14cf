package lens_test

import (
	"io/fs"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

const (
	inlineCases = "cases:\n  - {id: a, entrada: x}\n"
	good        = `id: l
versions:
  - {id: v1, prompt: "P {{entrada}}"}
` + inlineCases + `checks:
  - {nome: formato_snake_case, familia: codigo}
provenance:
  modelo: m
  nao_decide: nada
`
)

func save(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := textfile.Write(name, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRefusals(t *testing.T) {
	const theCheck = "{nome: formato_snake_case, familia: codigo}"
	for _, c := range [][3]string{
		{"  nao_decide: nada\n", "", "l.yaml:9:3: provenance.nao_decide is missing"},
		{"nada", `" "`, "l.yaml:10:15: provenance.nao_decide"},
		{"provenance:\n  modelo: m\n  nao_decide: nada\n", "", "nao_decide"},
		{"versions", "version", `did you mean "versions"`},
		{"id: l", "id: ../l", "names files"},
		{"id: l", "formato: 2\nid: l\nnovidade: 1", "newer lentes"},
		{inlineCases, "cases: []\n", "no case"},
		{inlineCases, inlineCases + "  - {id: a, entrada: y}\n", `l.yaml:6:5: "a" is already used on line 5`},
		{"entrada: x", "entarda: x", `lacks "entrada", which v1 uses; did you mean "entarda"`},
		{"entrada: x", "entrada: x, check: [sem_antitese]", `did you mean "checks"`},
		{"id: a, ", "", "needs an id"},
		{"\n  - " + theCheck, " []", "has no check"},
		{"snake_case", "snake", `did you mean "formato_snake_case"`},
		{"familia: codigo", "familia: juiz", "needs a criterio"},
		{"familia: codigo", "familia: outra", "no family"},
		{"familia: codigo", "familia: codigo, canpo: a", `did you mean "campo"`},
		{theCheck, "{nome: j, criterio: a}\n  - {nome: j, criterio: b}", "already a check"},
		{theCheck, `{nome: igual, valor: "{{esperado}}"}`, `lacks "esperado"`},
		{`"}`, `", deve_falhar: [sem_antitese]}`, "not a check of this lens"},
		{`"}`, `", deve_falhar: [{nome: formato_snake_case, casos: [b]}]}`, `names the case "b"`},
		{`"}`, `", params: {temperatura: 0}}`, `did you mean "temperature"`},
		{`"}`, "\"}\n  - {id: V1, prompt: x}", "already used"},
		{"{{entrada}}", "{entrada}", "double braces"},
		{"{{entrada}}", "{{entrada | upper}}", "is not a variable"},
		{"modelo: m", "modelo: [", "invalid YAML"},
	} {
		save(t, map[string]string{"l.yaml": strings.Replace(good, c[0], c[1], 1), "other.yaml": strings.Replace(good, "id: l", "id: o", 1)})
		if _, err := lens.Find(); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q for %q gave %v, want %q", c[1], c[0], err, c[2])
		}
	}
}

func TestCasesReadAlikeFromAnyFile(t *testing.T) {
	want := []string{"a|P um, \"dois\"\ntrês|1", "007|P {{entrada}}|2"}
	for name, text := range map[string]string{
		"c.csv":   "id,entrada,checks\na,\"um, \"\"dois\"\"\ntrês\",\n007,{{entrada}},[sem_antitese]\n",
		"C.CSV":   "\uFEFFCasos de março;;\r\n\r\n Entrada ;ID;Checks;\r\n\"um, \"\"dois\"\"\r\ntrês\";a;;\r\n;;;\r\n{{entrada}};007;sem_antitese;\r\n",
		"c.tsv":   "id\tentrada\tchecks\na\t\"um, \"\"dois\"\"\ntrês\"\t\n007\t{{entrada}}\t{nome: sem_antitese}\n",
		"c.jsonl": `{"id": "a", "entrada": "um, \"dois\"\ntrês"}` + "\n\n" + `{"id": "007", "entrada": "{{entrada}}", "checks": [{"nome": "sem_antitese"}]}`,
	} {
		save(t, map[string]string{"p/l.yaml": strings.Replace(good, inlineCases, "cases: "+name+"\n", 1), "p/" + name: text})
		l, err := lens.One("l")
		if err != nil {
			t.Fatal(name, err)
		}
		var got []string
		for _, c := range l.Cases {
			got = append(got, c.ID+"|"+l.Current().Request("m", &c).Messages[0].Content+"|"+strconv.Itoa(len(c.Checks)))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(name, diff)
		}
	}
}

func TestBadCaseFiles(t *testing.T) {
	for text, want := range map[string]string{
		"nome,entrada\na,x\n":       "c.csv:1:1: there is no header with the columns id",
		"id,texto\na,x\n":           `c.csv:2:1: the case "a" lacks "entrada"`,
		"id,entrada\na,x, y\n":      "c.csv:2:1: the row has 3 cells",
		"id,entrada\na,\"x\nb,y\n":  "c.csv:2:1: a quote is out of place",
		"id,entrada\na,x\nFonte,\n": "c.csv:3:1",
		"id,entrada\n":              "no case",
	} {
		save(t, map[string]string{"l.yaml": strings.Replace(good, inlineCases, "cases: c.csv\n", 1), "c.csv": text})
		if _, err := lens.Find(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestBracesThatAreNotVariables(t *testing.T) {
	save(t, map[string]string{"l.yaml": strings.Replace(good, `"P {{entrada}}"`, `'\{{ first_name }} {"a": {"b": {{ Entrada }}}} {{"c": 1}}'`, 1)})
	l, err := lens.One("l.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if got := l.Current().Request("m", &l.Cases[0]).Messages[0].Content; got != `{{ first_name }} {"a": {"b": x}} {{"c": 1}}` {
		t.Error(got)
	}
}

func TestDiscovery(t *testing.T) {
	save(t, map[string]string{
		"a/l.yml": good, "testdata/l.yaml": "versions: [", ".git/l.yaml": "versions: [",
		"chart.yaml": "a: {{ broken", "crd.yaml": "spec:\n  versions: [v1]\n",
	})
	if found, err := lens.Find(".", "a", "a/l.yml"); err != nil || len(found) != 1 {
		t.Errorf("found %d lenses, %v", len(found), err)
	}
	save(t, map[string]string{"l.yaml": good, "copy.yaml": good})
	if _, err := lens.Find(); err == nil || !strings.Contains(err.Error(), "share fixtures") {
		t.Error(err)
	}
}

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	schema, err := lens.Schema()
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		var document any
		if err := yamldoc.Unmarshal("l.yaml", []byte(text), &document); err != nil {
			t.Fatal(err)
		}
		return resolved.Validate(document)
	}
	builtin, err := lens.Builtin()
	if err != nil || len(builtin) != 5 {
		t.Fatal(len(builtin), err)
	}
	var texts []string
	for _, l := range builtin {
		text, _ := fs.ReadFile(l.Folder(), l.Path)
		texts = append(texts, string(text))
	}
	for _, kind := range check.Kinds {
		texts = append(texts, strings.Replace(good, "formato_snake_case, familia: codigo", kind.Name+", "+kind.Example.Options, 1))
	}
	for _, text := range texts {
		save(t, map[string]string{"l.yaml": text})
		if _, err := lens.Load("l.yaml"); err != nil || validate(text) != nil {
			t.Errorf("%s\nreader: %v\nschema: %v", text, err, validate(text))
		}
	}
	for _, bad := range [][2]string{{"nao_decide: nada", ""}, {"snake_case", "snake"}, {"familia: codigo", "min: 1"}} {
		if validate(strings.Replace(good, bad[0], bad[1], 1)) == nil {
			t.Errorf("the schema accepts %q for %q", bad[1], bad[0])
		}
	}
}
