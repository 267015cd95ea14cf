package judge_test

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/lentes/internal/judge"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/testenv"
)

func TestRead(t *testing.T) {
	for reply, want := range map[string]judge.Verdict{
		`{"motivo": "cita o filtro", "passa": true}`:             {Reason: "cita o filtro", Pass: true},
		"```json\n{\"passa\": false, \"motivo\": \"vago\"}\n```": {Reason: "vago"},
		`{"motivo": "diz {\"passa\": true}", "passa": false}`:    {Reason: `diz {"passa": true}`},
	} {
		if got, err := judge.Read(reply); err != nil || got != want {
			t.Errorf("%s: got %v, %v", reply, got, err)
		}
	}
}

func TestAMalformedReplyIsNoVerdict(t *testing.T) {
	const good = `{"motivo": "x", "passa": true}`
	for _, reply := range []string{
		"", "Passa.", "true", "null", "{}", "[" + good + "]", good + good, "The answer says " + good, good + " But I fail it.",
		`{"motivo": "x"}`, `{"passa": true}`, `{"motivo": " ", "passa": true}`, `{"motivo": null, "passa": true}`,
		`{"motivo": "x", "passa": "true"}`, `{"motivo": "x", "passa": 1}`, `{"motivo": "x", "passa": null}`,
		`{"motivo": "x", "passa": tr`, `{"motivo": "x", "passa": false, "passa": true}`, `{"motivo": "x", "Passa": true}`,
		`{"motivo": "x", "passa": true, "pass": false}`, `{"veredito": ` + good + `}`,
		"```\n" + good + "\n```\n```\n" + good + "\n```",
	} {
		if got, err := judge.Read(reply); err == nil {
			t.Errorf("%s was read as %v", reply, got)
		}
	}
}

func TestReadEach(t *testing.T) {
	const reply = `{"b": {"motivo": "y", "passa": false}, "a": {"motivo": "x", "passa": true}}`
	got, err := judge.ReadEach(reply, []string{"a", "b"})
	if diff := cmp.Diff([]judge.Verdict{{Reason: "x", Pass: true}, {Reason: "y"}}, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	for _, criteria := range [][]string{{"a"}, {"a", "b", "c"}} {
		if _, err := judge.ReadEach(reply, criteria); err == nil {
			t.Errorf("the reply was accepted for %v", criteria)
		}
	}
}

func TestCalibrationOnPublicLabels(t *testing.T) {
	text, err := os.ReadFile(testenv.Shared(t, "judges/expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	var expected struct{ Files map[string]judge.Labelled }
	if err := json.Unmarshal(text, &expected); err != nil || len(expected.Files) == 0 {
		t.Fatal("no expected figures:", err)
	}
	for name, want := range expected.Files {
		got, err := judge.ReadLabels(testenv.Shared(t, "judges/"+name))
		if err != nil {
			t.Fatal(err)
		}
		want.KappaLow, want.KappaHigh, want.DisagreedIDs = got.KappaLow, got.KappaHigh, got.DisagreedIDs
		if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) < 1e-6 })); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// Every stored verdict holds this hash, so a change to the judge's request makes users pay for them all again.
func TestTheRequestNeverChanges(t *testing.T) {
	asked := []llm.Message{llm.System("seja <breve>"), llm.User("oi")}
	if got := judge.Request("gpt-5", "é claro", asked, `diz "olá"`).Hash(); got != "142732f8b588bd90bb3392b7b308d4d0" {
		t.Error(got)
	}
}
