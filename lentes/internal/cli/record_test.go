package cli_test

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/lifecycle/lentes/internal/cli"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

func TestAFailedCallNeverGoesGreenNorHarmsAFixture(t *testing.T) {
	const verdict = `{"motivo": "x", "passa": true}`
	faults := map[string]llmtest.Reply{
		"401": llmtest.Fail(401), "endless 429": llmtest.Fail(429), "500": llmtest.Fail(500), "no choices": llmtest.NoChoices(),
		"truncated": llmtest.Truncated(verdict), "refusal": llmtest.Refuse("no"), "blank": llmtest.Text(""),
	}
	for name, fault := range faults {
		for _, role := range []string{"model", "judge"} {
			t.Run(role+" "+name, func(t *testing.T) { surviveFault(t, fault, role == "judge") })
		}
	}
	t.Run("judge unreadable", func(t *testing.T) { surviveFault(t, llmtest.Text("Passa! "+verdict), true) })
}

func surviveFault(t *testing.T, fault llmtest.Reply, inJudge bool) {
	a := recordedAuthor(t)
	good := a.files("fixtures/nomes/*")
	a.server.Handle(func(r llm.Request) llmtest.Reply {
		if r.Params.JSON == inJudge {
			return fault
		}
		return llmtest.Text("outra_resposta")
	})
	a.run(2, "record --all")
	if a.files("fixtures/nomes/*") != good {
		t.Error("a good fixture changed")
	}
	a.run(0, "score")
	a.run(2, "record --model novo --version v2")
	a.run(2, "score --model novo --version v2")
	a.run(2, "run nomes --input x")
}

func TestAnUnreadableVerdictIsShownAndAskedAgain(t *testing.T) {
	a := newAuthor(t)
	a.write("nomes.yaml", namingLens)
	a.server.Handle(func(r llm.Request) llmtest.Reply {
		if r.Params.JSON {
			return llmtest.Text("Acho que sim")
		}
		return naming(r)
	})
	a.run(2, "record", "Acho que sim")
	if v := a.board(2, "").Lenses[0].Versions[1]; v.Judge.Errors != 3 || v.Code.Passed != 3 || !strings.Contains(v.Cases[0].Checks[1].Detail, "Acho que sim") {
		t.Errorf("got %+v", v)
	}
	a.server.Handle(naming)
	a.calls(6, 0, "record")
	if strings.Contains(a.files("fixtures/nomes/*"), "Acho") {
		t.Error("the unreadable replies outlived the verdicts")
	}
}

func TestOneBadCaseDoesNotStopTheRest(t *testing.T) {
	a := newAuthor(t)
	a.write("nomes.yaml", namingLens)
	a.server.Handle(func(r llm.Request) llmtest.Reply {
		if llmtest.Last(r) == "Título para inativos" {
			return llmtest.Fail(500)
		}
		return naming(r)
	})
	a.run(2, "record --concurrency 1", "case a", "Recorded 5 answers")
	a.server.Handle(naming)
	a.calls(2, 0, "record")
}

func TestRecordStopsAtOnce(t *testing.T) {
	a := newAuthor(t)
	a.write("nomes.yaml", namingLens)
	t.Setenv("OPENAI_API_KEY", "sk-wrong-secret")
	a.run(2, "record --concurrency 1", "HTTP 401", "[key]", "Unfinished: 6")
	t.Setenv("OPENAI_API_KEY", llmtest.Key)
	a.server.Handle(func(r llm.Request) llmtest.Reply {
		reply := naming(r)
		reply.Usage = &llm.Usage{Input: 90, Output: 10}
		return reply
	})
	a.calls(3, 2, "record --max-tokens 350", "spending cap")
	a.calls(9, 0, "record")
	if strings.Contains(a.files("fixtures/nomes/*"), llmtest.Key) {
		t.Error("the key is in a fixture")
	}
}

func TestTheJudgeMayHaveItsOwnEndpoint(t *testing.T) {
	a := newAuthor(t)
	a.write("nomes.yaml", namingLens)
	judge := llmtest.New(t, naming)
	t.Setenv("LIFECYCLE_JUDGE_BASE_URL", judge.URL)
	t.Setenv("LIFECYCLE_JUDGE_API_KEY", llmtest.Key)
	a.calls(6, 0, "record --judge-model outro")
	if asked := judge.Requests(); len(asked) != 6 || asked[0].Model != "outro" {
		t.Errorf("the judge got %v", asked)
	}
}

// stopAfterFive serves five calls, then calls stop and hangs.
func (a *author) stopAfterFive(stop func()) {
	var served atomic.Int64
	a.server.Handle(func(r llm.Request) llmtest.Reply {
		if served.Add(1) > 5 {
			stop()
			return llmtest.Hang()
		}
		return naming(r)
	})
}

func (a *author) resume() {
	a.Helper()
	a.run(2, "score")
	a.server.Handle(naming)
	a.calls(7, 0, "record")
	a.run(0, "score")
}

func TestRecordResumesAfterAnInterrupt(t *testing.T) {
	a := newAuthor(t)
	a.write("nomes.yaml", namingLens)
	ctx, interrupt := context.WithCancel(t.Context())
	a.ctx = ctx
	a.stopAfterFive(interrupt)
	a.run(130, "record --concurrency 1")
	a.ctx = t.Context()
	a.resume()
}

func TestRecordResumesAfterAKill(t *testing.T) {
	if os.Getenv("LENTES_TEST_RECORD") != "" { // the process to be killed
		cli.Run(t.Context(), []string{"lentes", "record", "--concurrency", "1"}, cmdline.Streams{Out: os.Stdout, Err: os.Stderr})
		return
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	a := newAuthor(t)
	a.write("nomes.yaml", namingLens)
	ctx, kill := context.WithCancel(t.Context())
	a.stopAfterFive(kill)
	child := exec.CommandContext(ctx, self, "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "LENTES_TEST_RECORD=1")
	if output, err := child.CombinedOutput(); err == nil {
		t.Fatalf("record was not killed:\n%s", output)
	}
	a.resume()
}

func TestFixturesOfARemovedCaseStayUntilPruned(t *testing.T) {
	a := recordedAuthor(t)
	a.edit("nomes.yaml", "{id: c, entrada: vips}", "{id: d, entrada: fieis}")
	for _, step := range []struct {
		command string
		kept    bool
	}{{"record", true}, {"record --prune", false}} {
		if a.run(0, step.command); strings.Contains(a.files("fixtures/nomes/*"), "vips_velho") != step.kept {
			t.Errorf("after %s, kept is not %v", step.command, step.kept)
		}
	}
	a.run(0, "score")
}

func TestALensOutlivesItsModel(t *testing.T) {
	a := recordedAuthor(t)
	a.server.Handle(func(r llm.Request) llmtest.Reply {
		switch {
		case r.Model == "velho":
			return llmtest.Fail(404)
		case r.Params.Temperature != nil:
			return llmtest.Reply{Status: 400, Content: "`temperature` is deprecated for this model."}
		}
		return naming(r)
	})
	a.edit("nomes.yaml", "modelo: velho", "modelo: novo")
	a.edit("nomes.yaml", "id: v1,", "id: v1, modelo: velho,")
	a.run(0, "record")
	a.run(0, "score", "novo refuses temperature")
	a.run(0, "diff nomes @velho @novo", "vips_velho", "vips_novo")

	a.edit("nomes.yaml", "cases:", "cases:\n  - {id: d, entrada: fieis}")
	a.run(2, "record --concurrency 1", "Recorded 1 answer", "casos:")
	a.run(2, "score")
	a.edit("nomes.yaml", "[formato_snake_case]", "[{nome: formato_snake_case, casos: [a, b]}]")
	a.calls(0, 0, "record")
	for _, format := range []string{"text", "json", "md", "junit", "html"} {
		a.run(0, "score --format "+format)
	}
}

func TestAFixtureChangedByHandIsNamed(t *testing.T) {
	a := recordedAuthor(t)
	const file = "fixtures/nomes/v2@velho.txt"
	a.edit(file, "vips_velho", "vips")
	a.run(0, "record") // for the verdict on the new text
	a.run(0, "score", "the fixture of c was changed")
	a.edit(file, "| vips\n", "<<<<<<< HEAD\n| vips\n=======\n| outro\n>>>>>>> b\n")
	a.run(2, "score", file+":", "merge conflict")
}

func TestAnInterruptedScorePrintsNoVerdict(t *testing.T) {
	a := recordedAuthor(t)
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	a.ctx = ctx
	if report := a.run(130, "score"); report != "" {
		t.Error(report)
	}
}
