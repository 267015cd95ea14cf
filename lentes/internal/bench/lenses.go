package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/scoreboard"
	"example.com/lifecycle/pkg/benchkit"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

const promptfooVersion = "0.123.1"

// The same prompt and the same three assertions, for each tool.
const (
	echoLens = `id: eco
versions: [{id: v1, prompt: "Resumo do segmento: {{entrada}}"}]
cases: cases.csv
checks:
  - {nome: contem, termos: [segmento]}
  - {nome: nao_contem, termos: [garantido]}
  - {nome: padrao, regex: '\d+ dias'}
provenance: {modelo: eco, nao_decide: nada}
`
	echoPromptfoo = `prompts: ["Resumo do segmento: {{entrada}}"]
providers: [echo]
tests: file://cases.csv
defaultTest:
  assert:
    - {type: icontains, value: segmento}
    - {type: not-icontains, value: garantido}
    - {type: regex, value: '\d+ dias'}
`
	// heavyLens has the costliest checks, a judge, and a second version to compare.
	heavyLens = `id: eco
versions:
  - {id: v1, prompt: "Resumo: {{entrada}}"}
  - {id: v2, prompt: "1. O frete não é grátis.\n2. Resumo do segmento: \"{{entrada}}\""}
cases: cases.csv
checks: [so_cita_entrada, sem_antitese, citacoes_literais, {nome: contagem_itens, max: 4}, {nome: fiel, criterio: é fiel}]
provenance: {modelo: eco, nao_decide: nada}
`
)

func scoreAgainstPromptfoo(b *benchkit.B) {
	promptfoo := installPromptfoo(b)
	for _, size := range []struct {
		cases, peerRuns int
		times           float64
	}{{15, 3, 50}, {10_000, 1, 100}} {
		dir := recordedLens(b, echoLens, size.cases)
		ours := b.Measure(benchkit.Command{Args: []string{b.Tool, "score"}, Dir: dir, Runs: 9})
		asJSON := b.Measure(benchkit.Command{Args: []string{b.Tool, "score", "--format", "json"}, Dir: dir})
		var board scoreboard.Board
		b.Check(json.Unmarshal(asJSON.Stdout, &board))
		if got := board.Lenses[0].Versions[0].Code; got != (scoreboard.Tally{Passed: 3 * size.cases}) {
			b.Check(fmt.Errorf("lentes scored %+v", got))
		}

		b.Check(os.WriteFile(filepath.Join(dir, "promptfooconfig.yaml"), []byte(echoPromptfoo), 0o644))
		promptfoo.Dir, promptfoo.Runs = dir, size.peerRuns
		peer := b.Measure(promptfoo)
		// Its exit code says that all passed; on a large run it ends before printing its totals.
		if want := fmt.Sprintf("Running %d test cases", size.cases); !bytes.Contains(peer.Stdout, []byte(want)) {
			b.Check(fmt.Errorf("promptfoo did not say %q:\n%.2000s", want, peer.Stdout))
		}

		what := fmt.Sprintf("score, %d cases", size.cases)
		b.Faster(what, ours.Wall, peer.Wall, size.times)
		b.Faster(what+", as JSON", asJSON.Wall, peer.Wall, size.times)
		b.Memory(what, asJSON, 100)
		b.Note(what+", promptfoo", "%.0f MiB, %.0f× the processor time", peer.MiB, float64(peer.CPU)/float64(ours.CPU))
	}
}

// installPromptfoo returns promptfoo's command, cut off from the network and
// spared the work of storing and printing each result.
func installPromptfoo(b *benchkit.B) benchkit.Command {
	node := b.Install("node")
	prefix := filepath.Join(filepath.Dir(node), "promptfoo")
	program := filepath.Join(prefix, "node_modules", ".bin", "promptfoo")
	path := "PATH=" + filepath.Join(node, "bin") + string(os.PathListSeparator) + os.Getenv("PATH")
	if _, err := os.Stat(program); err != nil {
		install := exec.Command(filepath.Join(node, "bin", "npm"), "install", "--prefix", prefix,
			"--ignore-scripts", "--no-audit", "--no-fund", "promptfoo@"+promptfooVersion)
		install.Env, install.Stderr = append(os.Environ(), path), os.Stderr
		b.Check(install.Run())
	}
	return benchkit.Command{
		Args: []string{
			"unshare", "--map-root-user", "--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh",
			program, "eval", "--no-cache", "--no-write", "--no-table", "--no-progress-bar", "--no-share",
		},
		Env: []string{path, "PROMPTFOO_DISABLE_TELEMETRY=1", "PROMPTFOO_DISABLE_UPDATE=1", "PROMPTFOO_CONFIG_DIR=" + filepath.Join(b.Dir, "promptfoo")},
	}
}

func recordAgainstFloor(b *benchkit.B) {
	const cases, concurrency, latency = 500, 32, 50 * time.Millisecond
	server := llmtest.Start(llmtest.Echo)
	defer server.Close()
	server.SetLatency(latency)
	dir := writeLens(b, echoLens, cases)
	sample := b.Measure(benchkit.Command{
		Args: []string{b.Tool, "record", "--concurrency", fmt.Sprint(concurrency)}, Dir: dir, Env: server.Env(), Runs: 5,
		Before: func() { b.Check(os.RemoveAll(filepath.Join(dir, "fixtures"))) },
	})
	b.Measure(benchkit.Command{Args: []string{b.Tool, "score"}, Dir: dir, Runs: 1})
	const rounds = (cases + concurrency - 1) / concurrency
	b.Within("record, 500 cases, against the floor", sample.Wall, rounds*latency, 1.15)
	b.Note("record, 500 cases", "%v of processor time, %.0f MiB", sample.CPU.Round(time.Millisecond), sample.MiB)
}

// lensCommands times every command, on a lens with the costliest checks.
func lensCommands(b *benchkit.B) {
	server := llmtest.Start(echoOrApprove)
	defer server.Close()
	var dirs []string
	for _, cases := range []int{1000, 10_000} {
		dir := recordedLens(b, heavyLens, cases)
		labels := []byte("id,human,judge\n")
		for i := range cases {
			labels = fmt.Appendf(labels, "c%d,%t,%t\n", i, i%2 == 0, i%2 == 0 || i%7 == 0)
		}
		b.Check(os.WriteFile(filepath.Join(dir, "labels.csv"), labels, 0o644))
		dirs = append(dirs, dir)
	}
	for _, command := range []string{
		"score", "score --format json", "score --format md", "score --format junit", "score --format html",
		"diff eco v1 v2", "record", "drift", "run eco --input 60", "calibrate --labels labels.csv", "list", "schema",
	} {
		var samples []benchkit.Sample
		for _, dir := range dirs {
			samples = append(samples, b.Measure(benchkit.Command{Args: append([]string{b.Tool}, strings.Fields(command)...), Dir: dir, Env: server.Env(), Runs: 1}))
		}
		b.Growth(command+", 1,000 → 10,000 cases", samples[0], samples[1])
	}
}

func echoOrApprove(request llm.Request) llmtest.Reply {
	if request.Params.JSON {
		return llmtest.Text(`{"motivo": "repete a entrada", "passa": true}`)
	}
	return llmtest.Echo(request)
}

func recordedLens(b *benchkit.B, lens string, cases int) (dir string) {
	server := llmtest.Start(echoOrApprove)
	defer server.Close()
	dir = writeLens(b, lens, cases)
	b.Measure(benchkit.Command{Args: []string{b.Tool, "record"}, Dir: dir, Env: server.Env(), Runs: 1})
	return dir
}

func writeLens(b *benchkit.B, lens string, cases int) (dir string) {
	random := rand.New(rand.NewPCG(7, uint64(cases)))
	traits := []string{"abriram a última campanha", "nunca usaram cupom", "compram só em promoção", "vieram por indicação", "trocaram um produto"}
	rows := [][]string{{"id", "entrada"}}
	for i := range cases {
		rows = append(rows, []string{fmt.Sprint("caso_", i), fmt.Sprintf("%d clientes sem compra há %d dias, com ticket médio de R$ %d,%02d, que %s e %s.",
			random.IntN(90_000), 7+random.IntN(360), random.IntN(900), random.IntN(100), traits[random.IntN(5)], traits[random.IntN(5)])})
	}
	var table bytes.Buffer
	b.Check(csv.NewWriter(&table).WriteAll(rows))
	b.Write(fmt.Sprint(cases, "/cases.csv"), table.Bytes())
	return filepath.Dir(b.Write(fmt.Sprint(cases, "/eco.yaml"), []byte(lens)))
}
