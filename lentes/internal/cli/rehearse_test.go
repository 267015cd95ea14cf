package cli_test

import (
	"encoding/json"
	"strings"
	"testing"

	"example.com/lifecycle/lentes/internal/rehearsal/casttest"
	"example.com/lifecycle/pkg/llm/llmtest"
)

func TestRehearsePrintsOneJSONDocument(t *testing.T) {
	c := newCounter(t)
	for command, status := range map[string]int{"rehearse --format json": 1, "rehearse --format json --scenario venda-final": 0} {
		var report struct {
			Run           string
			Conversations int
			Errors        *int
			PassK         []float64 `json:"pass_k"`
			Codigo        struct{ Passed, Failed int }
			Juiz          *struct{ Ran bool }
		}
		out := c.expect(status, command, "")
		if err := json.Unmarshal([]byte(out), &report); err != nil || report.Errors == nil || report.Juiz == nil || report.Juiz.Ran ||
			len(report.PassK) != 3 || report.Codigo.Passed+report.Codigo.Failed != report.Conversations {
			t.Errorf("%s: %v\n%s", command, err, out)
		}
		if shown := c.expect(0, "runs show --format json "+report.Run, ""); shown != out {
			t.Errorf("runs show differs from rehearse:\n%s", shown)
		}
	}
}

func TestExitCodesOfARehearsalWithModels(t *testing.T) {
	models := llmtest.New(t, casttest.Cast{Judge: llmtest.Always(casttest.Verdict("tone"))}.Handle)
	c := newCounter(t, append(models.Env(), "LIFECYCLE_LANG=en")...)
	c.save("q.yaml", string(casttest.Scenarios(2)))
	rehearse := "rehearse q.yaml " + strings.Join(casttest.Flags(), " ")
	c.expect(0, rehearse, "", "r1-judge-tone", "0 passed, 6 failed")
	c.expect(1, rehearse+" --fail-on juiz", "")
	c.expect(1, "rerun r1-judge-tone", "", "still open")

	models.Handle(casttest.Cast{Judge: llmtest.Always(llmtest.Text("Looks fine."))}.Handle)
	c.expect(2, rehearse, "", "the judge gave no verdict", "rehearse --resume r4")
	c.expect(0, "runs show r4.1", "", "Looks fine.")
	models.Handle(casttest.Cast{Agent: llmtest.Always(llmtest.Fail(500))}.Handle)
	c.expect(2, rehearse, "", "6 errors, in no rate")
	c.expect(2, "runs compare r1 r5", "", "not comparable")

	models.Handle(casttest.Cast{}.Handle)
	c.expect(2, "rehearse --resume r5 --trials 9", "", "leave those flags out")
	c.expect(0, rehearse+" --resume r5", "", "No gaps.")
	c.expect(0, "rerun r1-judge-tone --format json", "", `"status": "fixed"`, `"parent": "r1"`)
	c.expect(0, "gaps r1", "", "fixed: it showed in 6/6")

	models.Handle(casttest.Cast{Agent: llmtest.Always(llmtest.Text("\x1b[2JNo."))}.Handle)
	if out := c.expect(1, rehearse, "", "No.") + c.expect(0, "runs show r7.1", ""); strings.Contains(out, "\x1b") {
		t.Errorf("a model's text can drive the terminal: %q", out)
	}
	c.expect(1, "runs compare r5 r7", "", "worse")
}

func TestLabellingHidesTheVerdict(t *testing.T) {
	models := llmtest.New(t, llmtest.Always(casttest.Verdict("tone")))
	c := newCounter(t, append(models.Env(), "LIFECYCLE_LANG=en")...)
	c.expect(1, "rehearse --scenario garantia --trials 2 --judge-model j", "")
	c.expect(2, "calibrate --run r1", "", "has no labels")
	out := c.expect(0, "label r1", "n\nwhat?\ny\n\ny\ny\n\n\n\n\n\ny\nq\n", "r1.1", "r1.2", "r1.3", "search_knowledge")
	for _, telling := range []string{"scripted", "failed", "codigo", "juiz", "90 dias", "r1.4"} {
		if strings.Contains(out, telling) {
			t.Errorf("labelling showed %q:\n%s", telling, out)
		}
	}
	c.expect(0, "calibrate --run r1", "", "labels of 2 conversations", "tone: against the labels, the judge passed 0 and failed 1; see r1.1")
	c.expect(1, "calibrate --run r1 --min-kappa 0.6", "", "goal: kappa does not reach 0.6")
}

func TestRehearsalMistakesAreExplained(t *testing.T) {
	c := newCounter(t)
	c.expect(2, "gaps", "", "no run yet")
	c.expect(1, "rehearse --trials 1", "")
	c.save("mute.yaml", "scenarios: [{id: a, shopper: demo-1, goal: g, must: [say: x]}]")
	c.save("stranger.yaml", "scenarios: [{id: a, shopper: demo-9, goal: g, script: oi, must: [say: x]}]")
	for command, want := range map[string]string{
		"rehearse --trials 0":                "--trials takes 1 or more",
		"rehearse --trials 99999999":         "1 to 200000 conversations",
		"rehearse --workers 0":               "--workers takes 1 to",
		"rehearse --scenario garantya":       `did you mean "garantia"`,
		"rehearse --resume r9":               `no run "r9"`,
		"rehearse --guidance 4":              "4",
		"rehearse --judge-prompt 4":          `no judge prompt "4"`,
		"rehearse --fail-on juiz":            "needs a judge",
		"rehearse --model gpt":               "OPENAI_API_KEY",
		"rehearse mute.yaml":                 "mute.yaml:1:13: \"a\" has no script",
		"rehearse stranger.yaml":             "demo-9",
		"rehearse nowhere":                   "no such file",
		"rerun r1-source-garanta":            `did you mean "r1-source-garantia"`,
		"rejudge r1":                         "pass --judge-model",
		"label r1.1 gaol=pass":               `did you mean "goal"`,
		"label r1.1 goal":                    "CRITERION=pass",
		"label r1.99 goal=pass":              "no conversation",
		"runs import mute.yaml":              "a tau-bench result file is",
		"scenarios generate --out mute.yaml": "may hold your edits",
		"worker":                             "needs a Postgres store",
	} {
		c.expect(2, command, "", want)
	}
	if list := c.expect(0, "runs list", ""); strings.Contains(list, "r2") {
		t.Errorf("a refused command left a run:\n%s", list)
	}
}
