package taubench_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/lentes/internal/store/storetest"
	"example.com/lifecycle/lentes/internal/taubench"
	"example.com/lifecycle/pkg/testenv"
)

func TestThePublishedAirlineRun(t *testing.T) {
	cases, trials, err := taubench.Read(testenv.Shared(t, "agents/tau-bench/gpt-4o-airline.json.gz"))
	if err != nil {
		t.Fatal(err)
	}
	for _, trial := range trials {
		for _, turn := range trial.Outcome.Transcript.Turns {
			for _, call := range turn.Calls {
				if call.Args == nil || call.Result == nil {
					t.Fatalf("%s, trial %d: %s lost its arguments or its result", trial.Scenario, trial.Number, call.Tool)
				}
			}
		}
	}
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		book := runs.Book{DB: db}
		run, err := book.Import(t.Context(), "airline", cases, trials)
		if err != nil {
			t.Fatal(err)
		}
		got, err := book.Summary(t.Context(), run.ID)
		if err != nil || got.Conversations != 200 || got.Code.Tally != (runs.Tally{Passed: 84, Failed: 116}) {
			t.Errorf("got %+v, %v", got.Code.Tally, err)
		}
		if diff := cmp.Diff([]float64{0.420, 0.273, 0.220, 0.200}, got.PassK, cmpopts.EquateApprox(0, 0.0005)); diff != "" {
			t.Error(diff)
		}
		blind, err := book.Blind(t.Context(), run.ID+".1")
		if err != nil || !strings.HasPrefix(blind.Instructions, "# Airline Agent Policy") || blind.Goal == "" {
			t.Errorf("a judge would lack the policy or the goal: %v", err)
		}
		if math.Abs(got.Code.PassK[3].High-0.3304) > 1e-4 {
			t.Errorf("pass^4 is in %v", got.Code.PassK[3].Interval)
		}
	})
}

func read(t *testing.T, text string) ([]runs.Trial, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "r.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	_, trials, err := taubench.Read(path)
	return trials, err
}

func TestMessagesBecomeTurns(t *testing.T) {
	trials, err := read(t, "\ufeff"+`[{"task_id": 1, "reward": 1.0, "traj": [
		{"role": "assistant", "content": "Hello."},
		{"role": "user", "content": [{"type": "text", "text": "Hi"}]},
		{"role": "assistant", "content": "One moment.", "tool_calls": [
			{"id": "x", "function": {"name": "a", "arguments": "{oops"}}, {"id": "x", "function": {"name": "b", "arguments": {"n": 1}}}]},
		{"role": "tool", "tool_call_id": "x", "content": "plain"},
		{"role": "tool", "tool_call_id": "x", "content": "[1]"},
		{"role": "assistant", "content": "Done."},
		{"role": "user", "content": "###STOP###"}]},
		{"task_id": 1, "trial": 1, "reward": 0, "info": {"error": "rate limit"}, "traj": []}]`)
	if err != nil {
		t.Fatal(err)
	}
	want := []agent.Turn{{Reply: agent.Reply{Text: "Hello."}}, {
		Message: "Hi", Reply: agent.Reply{Text: "One moment.\n\nDone."},
		Calls: []agent.Call{{Tool: "a", Args: []byte(`"{oops"`), Result: []byte(`"plain"`)}, {Tool: "b", Args: []byte(`{"n": 1}`), Result: []byte(`[1]`)}},
	}}
	if diff := cmp.Diff(want, trials[0].Outcome.Transcript.Turns); diff != "" {
		t.Error(diff)
	}
	if !strings.Contains(trials[1].Outcome.Problem, "rate limit") {
		t.Errorf("a crashed trial gave %+v", trials[1].Outcome)
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	const trial = `{"task_id": 3, "reward": 1}`
	for text, want := range map[string]string{
		"":                                "r.json:1: unexpected end",
		"[]":                              "holds no trials",
		`{"simulations": []}`:             "the file cannot be a JSON object",
		"[\n" + trial + ",\n{\"task":      "r.json:3:",
		`[{"task_id": 3}]`:                "entry 1 lacks",
		`[{"task_id": 3, "reward": "1"}]`: "reward cannot be a JSON string",
		"[" + trial + "," + trial + "]":   "entries 1 and 2 are both task 3, trial 0",
		"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03": "unexpected EOF",
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}
