package ask_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/segment-brief/internal/cli"
)

const question = "Que segmento trabalhar para reter melhor? Proponha uma jornada."

// TestMain keeps the synthetic base out of the developer's cache, and their model out of the tests.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "ask-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for name, value := range map[string]string{"HOME": home, "XDG_CACHE_HOME": home, "LIFECYCLE_MODEL": "", "LIFECYCLE_LANG": ""} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// run runs the program, and returns its output and then its diagnostics.
func run(t *testing.T, exit int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	if got := cli.Run(t.Context(), append([]string{"segment-brief"}, args...), cmdline.Streams{Out: &out, Err: &errs}); got != exit {
		t.Fatalf("%q ended with %d, not %d:\n%s%s", args, got, exit, &out, &errs)
	}
	return out.String(), errs.String()
}

func runJSON[T any](t *testing.T, exit int, args ...string) (value T) {
	t.Helper()
	stdout, _ := run(t, exit, append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(stdout), &value); err != nil {
		t.Fatalf("%v in %s", err, stdout)
	}
	return value
}

type record struct {
	Calls []struct {
		Tool     string
		Result   json.RawMessage
		Round    int      `json:"rodada"`
		Verdict  string   `json:"veredito"`
		Findings []string `json:"achados"`
	} `json:"chamadas"`
	Cohort struct {
		Where     string
		N         int
		Rate      float64 `json:"taxa"`
		RestRate  float64 `json:"taxa_resto"`
		Reachable int     `json:"ao_alcance"`
	} `json:"coorte"`
	Journey string   `json:"jornada"`
	Brief   []string `json:"briefing"`
	Answer  string   `json:"resposta"`
	Notes   []string `json:"avisos"`
	Error   string   `json:"erro"`
	Tokens  int
}

func ask(t *testing.T, exit int, args ...string) record {
	t.Helper()
	return runJSON[record](t, exit, append([]string{"ask", "--out", t.TempDir()}, args...)...)
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// rowsOf parses CSV, without its header.
func rowsOf(t *testing.T, text string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.3000s", part, text)
		}
	}
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if math.Abs(got-want) > within {
		t.Errorf("%s is %v, want %v within %v", what, got, want, within)
	}
}

// audited reads an approved journey back, and fails on any finding.
func audited(t *testing.T, path string) *journey.Journey {
	t.Helper()
	input, err := lint.Load(t.Context(), []string{path})
	if err != nil || len(input.Journeys) != 1 {
		t.Fatalf("%s: %v %+v", path, err, input)
	}
	for _, f := range lint.Audit(input.Journeys, lint.DefaultConfig()) {
		t.Errorf("%s: %s %v", path, f.RuleID, f.Detail)
	}
	return input.Journeys[0]
}

// members writes 3,000 customers, of whom the 1,000 on one plan churn at the given rate and the others at 20%.
func members(t *testing.T, plan string, rate float64) (data []string) {
	t.Helper()
	random := rand.New(rand.NewPCG(5, 5))
	var text strings.Builder
	out := csv.NewWriter(&text)
	rows := [][]string{{"customer_id", "name", "email", "plan", "region", "monthly_fee", "churn"}}
	for id := range 3000 {
		row := []string{fmt.Sprint(id + 1), fmt.Sprint("Cliente Demo ", id), fmt.Sprintf("demo%d@example.com", id), []string{plan, "annual", "family"}[id%3],
			[]string{"north", "south"}[random.IntN(2)], fmt.Sprint(20 + 10*random.IntN(4)), "no"}
		if random.Float64() < []float64{rate, 0.2, 0.2}[id%3] {
			row[6] = "yes"
		}
		rows = append(rows, row)
	}
	if err := out.WriteAll(rows); err != nil {
		t.Fatal(err)
	}
	return []string{"--data", write(t, "members.csv", text.String()), "--outcome", "churn"}
}
