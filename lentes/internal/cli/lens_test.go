package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/cli"
	"example.com/lifecycle/lentes/internal/scoreboard"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

// author is someone at work in an empty folder, with a model at hand.
type author struct {
	*testing.T
	server *llmtest.Server
	ctx    context.Context
	stdin  string
}

const namingLens = `id: nomes
versions:
  - {id: v1, prompt: "Título para {{entrada}}", deve_falhar: [formato_snake_case]}
  - {id: v2, prompt: "Nome para {{entrada}}", params: {temperature: 0}}
cases:
  - {id: a, entrada: inativos}
  - {id: b, entrada: novos}
  - {id: c, entrada: vips}
checks:
  - {nome: formato_snake_case, familia: codigo}
  - {nome: claro, familia: juiz, criterio: o nome é claro}
provenance: {modelo: velho, nao_decide: não aprova o nome}
`

// naming answers namingLens as it expects, and approves everything.
func naming(request llm.Request) llmtest.Reply {
	if request.Params.JSON {
		return llmtest.Text(`{"motivo": "é claro", "passa": true}`)
	}
	if subject, ok := strings.CutPrefix(llmtest.Last(request), "Nome para "); ok {
		return llmtest.Text(subject + "_" + request.Model)
	}
	return llmtest.Text("Um Título")
}

func newAuthor(t *testing.T) *author {
	t.Chdir(t.TempDir())
	a := &author{T: t, server: llmtest.New(t, naming), ctx: t.Context()}
	for _, name := range []string{"MODEL", "LANG", "PRICES", "JUDGE_MODEL", "JUDGE_BASE_URL", "JUDGE_API_KEY"} {
		t.Setenv("LIFECYCLE_"+name, "")
	}
	t.Setenv("LIFECYCLE_LANG", "en")
	t.Setenv("OPENAI_BASE_URL", a.server.URL)
	t.Setenv("OPENAI_API_KEY", llmtest.Key)
	return a
}

func recordedAuthor(t *testing.T) *author {
	a := newAuthor(t)
	a.write("nomes.yaml", namingLens)
	a.run(0, "record", "Recorded 6 answers and 6 verdicts")
	return a
}

// run returns standard output, after looking for texts in both streams.
func (a *author) run(status int, command string, texts ...string) string {
	a.Helper()
	var out, diagnostics bytes.Buffer
	got := cli.Run(a.ctx, strings.Fields("lentes "+command), cmdline.Streams{In: strings.NewReader(a.stdin), Out: &out, Err: &diagnostics})
	all := out.String() + diagnostics.String()
	if got != status {
		a.Fatalf("%s ended with %d, not %d:\n%s", command, got, status, all)
	}
	for _, text := range texts {
		if !strings.Contains(all, text) {
			a.Errorf("%s did not print %q:\n%s", command, text, all)
		}
	}
	return out.String()
}

// calls runs a command and demands a number of requests to the model.
func (a *author) calls(want, status int, command string, texts ...string) {
	a.Helper()
	before := len(a.server.Requests())
	a.run(status, command, texts...)
	if got := len(a.server.Requests()) - before; got != want {
		a.Errorf("%s made %d calls, not %d", command, got, want)
	}
}

func (a *author) write(name, text string) {
	a.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
		a.Fatal(err)
	}
}

func (a *author) edit(name, old, replacement string) {
	a.Helper()
	text := a.files(name)
	if !strings.Contains(text, old) {
		a.Fatalf("%s does not hold %q", name, old)
	}
	a.write(name, strings.Replace(text, old, replacement, 1))
}

// files returns the text of everything that a pattern matches.
func (a *author) files(pattern string) (all string) {
	names, _ := fs.Glob(os.DirFS("."), pattern)
	for _, name := range names {
		text, _ := os.ReadFile(name)
		all += string(text)
	}
	return all
}

func (a *author) board(status int, flags string) (board scoreboard.Board) {
	a.Helper()
	if err := json.Unmarshal([]byte(a.run(status, "score --format json "+flags)), &board); err != nil {
		a.Fatal(err)
	}
	return board
}

func TestTheShippedLensesHoldWithNoKey(t *testing.T) {
	t.Chdir("../../..")
	t.Setenv("OPENAI_API_KEY", "")
	a := &author{T: t, ctx: t.Context()}
	a.run(0, "score lentes --lang pt", "As duas famílias não se somam", "amostra", "5 lentes")
	versions := a.board(0, "lentes/lenses/nomear-segmento.yaml").Lenses[0].Versions
	if v1, v3 := versions[0].Code, versions[2].Code; v1 != (scoreboard.Tally{Passed: 13, Failed: 2}) || v3 != (scoreboard.Tally{Passed: 15}) {
		t.Errorf("v1 scored %+v and v3 %+v", v1, v3)
	}
}

func TestACheckThatCannotFailTurnsTheBoardRed(t *testing.T) {
	a := newAuthor(t)
	a.run(0, "score nomear-segmento")
	original := check.Kinds[0]
	t.Cleanup(func() { check.Kinds[0] = original })
	check.Kinds[0], _ = check.Lookup("sem_antitese") // which every sample passes
	check.Kinds[0].Name = "formato_snake_case"
	a.run(1, "score nomear-segmento", "formato_snake_case no longer fails")
}

func TestABrokenFixtureTurnsTheBoardRed(t *testing.T) {
	a := newAuthor(t)
	a.run(0, "new meu --from nomear-segmento")
	a.run(0, "score")
	a.edit("fixtures/meu/v3@amostra.txt", "nome: inativos_60d", "nome: Inativos")
	a.run(1, "score", `"Inativos" is not snake_case`)
	a.edit("fixtures/meu/v3@amostra.txt", "\n## segunda_compra", "\n<<<<<<< HEAD\n## segunda_compra")
	a.run(2, "score", "v3@amostra.txt:35: a merge conflict")
}

func TestAnEditMakesOnlyItsFixturesStale(t *testing.T) {
	a := recordedAuthor(t)
	a.calls(0, 0, "record", "Nothing to record")
	for _, edit := range []struct {
		old, new string
		calls    int
	}{
		{"Título para", "Um título para", 6}, {"temperature: 0", "temperature: 0.5", 3},
		{"entrada: vips", "entrada: fieis", 4}, {"o nome é claro", "o nome é curto", 6},
	} {
		a.edit("nomes.yaml", edit.old, edit.new)
		a.calls(0, 2, "score", "lentes record nomes.yaml")
		a.calls(edit.calls, 0, "record nomes.yaml")
		a.run(0, "score")
	}
}

func TestTheJudgeGatesOnlyWhenAsked(t *testing.T) {
	a := recordedAuthor(t)
	a.server.Handle(llmtest.Always(llmtest.Text(`{"motivo": "é vago", "passa": false}`)))
	a.calls(6, 0, "record --judge-model severo")
	a.run(0, "score", "0/3 by severo", "é vago")
	a.run(1, "score --fail-on juiz")
	a.edit("nomes.yaml", "modelo: velho", "modelo: velho, juiz: velho")
	a.run(0, "score --fail-on juiz")
}

func TestMovingToANewModelLosesNothing(t *testing.T) {
	a := recordedAuthor(t)
	old := a.files("fixtures/nomes/*@velho.txt")
	a.run(2, "diff nomes @velho @org/novo:8b", "lentes record nomes.yaml --version v2 --model org/novo:8b")
	t.Setenv("LIFECYCLE_PRICES", "org/novo:8b=1/2")
	a.run(0, "record --model org/novo:8b", "US$")
	a.run(0, "diff nomes v2@velho v2@org/novo:8b", "inativos_velho", "│ inativos_org/novo:8b", "worse in 3 of 3 cases", "could be noise", "US$")
	a.run(1, "diff nomes velho org/novo:8b --fail-on codigo")
	a.run(2, "score --model=", "blank")
	a.run(0, "score")
	if a.files("fixtures/nomes/*@velho.txt") != old {
		t.Error("the old model's fixtures changed")
	}
}

func TestAnOldVersionCanStayOnTheModelThatItFailedWith(t *testing.T) {
	a := recordedAuthor(t)
	a.server.Handle(func(r llm.Request) llmtest.Reply {
		if r.Params.JSON {
			return naming(r)
		}
		return llmtest.Text("sempre_certo")
	})
	a.edit("nomes.yaml", "modelo: velho", "modelo: novo")
	a.run(0, "record")
	a.run(1, "score", "no longer fails", "add 'modelo: velho'")
	a.edit("nomes.yaml", "id: v1,", "id: v1, modelo: velho,")
	a.calls(0, 0, "score")
	a.calls(6, 0, "record --model outro", "lentes diff nomes @novo @outro")
	a.calls(12, 0, "record --all --repeat 2")
}

func TestDriftKeepsBothAndTellsNoiseFromChange(t *testing.T) {
	a := recordedAuthor(t)
	a.run(0, "record --repeat 4")
	recorded := a.files("fixtures/nomes/*.txt")
	a.calls(24, 0, "drift", "no result changed")
	a.server.Handle(func(r llm.Request) llmtest.Reply {
		if r.Params.JSON {
			return naming(r)
		}
		return llmtest.Text("Claro! Aqui está")
	})
	a.run(1, "drift --repeat 4", "4/4 → 0/4", "more than chance")
	if a.files("fixtures/nomes/*.txt") != recorded || !strings.Contains(a.files("fixtures/nomes/drift/*/*"), "Claro!") {
		t.Error("drift did not keep both")
	}
	a.server.Handle(llmtest.Always(llmtest.Fail(500)))
	a.run(2, "drift")
}

func TestOneBadRepeatFailsTheCase(t *testing.T) {
	a := recordedAuthor(t)
	a.server.Handle(func(r llm.Request) llmtest.Reply {
		if llmtest.Last(r) == "Nome para vips" {
			return llmtest.Text("Os VIPs")
		}
		return naming(r)
	})
	a.calls(12, 0, "record --repeat 2")
	a.run(1, "score", `1 of 2 answers: "Os VIPs"`)
}

func TestEveryFormatKeepsAnAnswerAsText(t *testing.T) {
	a := newAuthor(t)
	a.write("nomes.yaml", namingLens)
	a.server.Handle(func(r llm.Request) llmtest.Reply {
		if r.Params.JSON {
			return llmtest.Text(`{"motivo": "<script>x</script> \u001b[2J | ` + "`" + `", "passa": false}`)
		}
		return llmtest.Text("<script>x</script>\x1b[2J ]]> \r\n## b\nrequest: 0 \n")
	})
	a.run(0, "record")
	for _, command := range []string{"score --format text", "score --format md", "score --format junit", "score --format html"} {
		out := a.run(1, command)
		if strings.Contains(out, "\x1b") && !strings.HasSuffix(command, "html") || strings.Contains(out, "<script") && strings.HasPrefix(out, "<") {
			t.Errorf("%s let markup through:\n%s", command, out)
		}
	}
	var report struct {
		Tests  string `xml:"tests,attr"`
		Suites []struct {
			Name     string `xml:"name,attr"`
			Failures int    `xml:"failures,attr"`
		} `xml:"testsuite"`
	}
	err := xml.Unmarshal([]byte(a.run(1, "score --format junit")), &report)
	if got := fmt.Sprint(report); err != nil || got != "{ [{nomes/v1@velho/codigo 0} {nomes/v1@velho/juiz 0} {nomes/v2@velho/codigo 3} {nomes/v2@velho/juiz 0}]}" {
		t.Error(got, err)
	}
	for _, format := range []string{"text", "json", "md", "html"} {
		a.run(0, "diff nomes v1 v2 --format "+format, "v1@velho")
	}
}

func TestRunUsesABuiltInLensAnywhere(t *testing.T) {
	a := newAuthor(t)
	a.run(2, "run nomear-segmento --input x", "--model")
	a.server.Handle(func(r llm.Request) llmtest.Reply {
		if r.Params.JSON {
			return naming(r)
		}
		return llmtest.Text("nome: inativos_90d\nveredito: quebra")
	})
	a.stdin = "login > 90 dias, {{entrada}}\n"
	a.calls(2, 0, "run nomear-segmento --model m", "nome: inativos_90d", "does not decide: não substitui")
	if asked := llmtest.Last(a.server.Requests()[0]); !strings.Contains(asked, "\nlogin > 90 dias, {{entrada}}\n") {
		t.Errorf("the input was not substituted exactly once: %s", asked)
	}
	a.calls(1, 1, "run nomear-segmento --model m --input 60 --no-judge", `the input does not have "90"`)
	a.run(0, "run auditoria-tom --model m", "not checked: igual(veredito)")
	a.run(2, "run nomear-segmeto", `did you mean "nomear-segmento"`)
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("run left %v", left)
	}
}

func TestANewLensWorksAsItIs(t *testing.T) {
	a := newAuthor(t)
	a.run(2, "score", "no lens")
	a.run(0, "new prompts/assunto --model m")
	a.run(2, "new prompts/assunto", "already exists")
	a.calls(0, 0, "record --dry-run", "2 answers")
	a.run(0, "record assunto")
	a.run(0, "score")
	a.run(2, "score --version v9", "no version")
	a.run(0, "list", "assunto", "leitura-cancelamento")
}

func TestCalibrateWithNothingToMeasure(t *testing.T) {
	a := newAuthor(t)
	a.write("labels.csv", "Rótulos\n\nID;Human;Judge\na;PASS;sim\nb;pass;\n")
	a.run(0, "calibrate --labels labels.csv --format json", `"kappa": null`, `"reason"`, `"unparsed": 1`)
	a.run(1, "calibrate --labels labels.csv --min-kappa 0", "undefined")
	a.write("labels.csv", "id,human,judge\na,pass,pass\nb,talvez,fail\n")
	a.run(2, "calibrate --labels labels.csv", "labels.csv:3", "talvez")
}

func TestACopyTakesTheModelThatIsNamed(t *testing.T) {
	a := newAuthor(t)
	a.run(0, "new meu --from nomear-segmento --model novo")
	a.run(2, "score", "novo", "5 fixtures missing")
	a.run(0, "score --model amostra")
}

func TestALargeBoardIsOneJSONDocument(t *testing.T) {
	a := newAuthor(t)
	var cases strings.Builder
	for i := range 600 {
		fmt.Fprintf(&cases, "  - {id: n%d, entrada: x}\n", i)
	}
	a.write("nomes.yaml", strings.NewReplacer("cases:\n", "cases:\n"+cases.String(), "não aprova o nome", `'"cases":null'`).Replace(namingLens))
	l := a.board(2, "").Lenses[0]
	if last := l.Versions[1].Cases; len(last) != 603 || last[602].ID != "c" || l.Provenance.NotFor != `"cases":null` {
		t.Errorf("got %d cases, and %q", len(last), l.Provenance.NotFor)
	}
}
