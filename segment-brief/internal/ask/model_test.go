package ask_test

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
	"example.com/lifecycle/segment-brief/internal/cli"
)

// serve starts a model that gives these replies, and returns the flags that ask it about members.
func serve(t *testing.T, replies ...llmtest.Reply) (*llmtest.Server, []string) {
	t.Helper()
	server := llmtest.New(t, llmtest.Script(replies...))
	t.Setenv("OPENAI_BASE_URL", server.URL)
	t.Setenv("OPENAI_API_KEY", llmtest.Key)
	return server, append(members(t, "monthly", 0.5), "--model", llmtest.Model)
}

const sound = `{"id": "stay", "name": "Stay", "status": "active", "holdout": 0.1, "success_metric": "retention_d30",
	"audience": {"segment": "x", "suppression": ["unsubscribed", "bounced"], "filters": [
		{"field": "plan", "op": "equals", "value": "monthly"}, {"field": "entrou_no_segmento", "op": "within_days", "value": 30}]},
	"steps": [{"id": "hi", "type": "message", "channel": "sms", "respects_quiet_hours": true}],
	"exit": [{"when": "timeout", "after_days": 21}]}`

// propose is the sound journey with each old text replaced by a new one.
func propose(oldnew ...string) llmtest.Reply {
	return llmtest.Call("propose_journey", strings.NewReplacer(oldnew...).Replace(sound))
}

func TestRejectionReturnsToTheModel(t *testing.T) {
	server, flags := serve(t,
		llmtest.Fail(429),
		llmtest.Call("run_sql", `{"query": "SELECT * FROM members"}`),
		llmtest.Call("run_sql", `{"query": "SELECT email FROM members"}`),
		llmtest.Call("run_sql", `{"query": "DROP TABLE members"}`),
		llmtest.Call("cohort_size", `{"where": "plan = 'monthly'"}`),
		propose(`"active"`, `"draft"`, `: true`, `: false`, "retention_d30", "open_rate"),
		propose(`"active"`, `"draft"`, `"segment": "x"`, `"segment": "x", "estimated_size": 987654`, `"Stay"`, `"Save 4321 people"`, `"id": "hi"`, `"id": "hi", "note": "Say hello. It wins 4321 back."`),
		llmtest.Text("The cohort has 1,000 people. This will recover 987,654 of them. It runs for 21 days."))
	got := ask(t, 0, append(flags, question)...)

	requests := server.Requests()
	contains(t, llmtest.Last(requests[len(requests)-2]), "reprovado", "L007", "L009")
	if sent := fmt.Sprint(requests, got); strings.Contains(sent, "Cliente Demo") || strings.Contains(sent, "@example.com") {
		t.Error("a name or an e-mail reached the model or the record")
	}
	j := audited(t, got.Journey)
	if !j.Live() || *j.Audience.EstimatedSize != got.Cohort.Reachable || got.Cohort.N != 1000 || got.Tokens == 0 {
		t.Errorf("%+v\n%s", got.Cohort, read(t, got.Journey))
	}
	if got.Answer != "The cohort has 1,000 people. It runs for 21 days." || len(got.Notes) != 1 {
		t.Errorf("answer %q, notes %q", got.Answer, got.Notes)
	}
	for _, path := range append(got.Brief, got.Journey) {
		if text := read(t, path); strings.Contains(text, "987") || strings.Contains(text, "4321") {
			t.Errorf("%s holds an invented number", path)
		}
	}
}

func TestThirdProposalIsNotJudged(t *testing.T) {
	bad := propose(`"holdout": 0.1,`, "")
	_, flags := serve(t, bad, bad, propose(), llmtest.Text("It was approved."))
	out := t.TempDir()
	got := runJSON[record](t, 1, append([]string{"ask", question, "--out", out}, flags...)...)
	files, _ := filepath.Glob(filepath.Join(out, "*"))
	if len(got.Calls) != 3 || got.Calls[2].Verdict != "" || got.Journey != "" || len(files) != 1 {
		t.Errorf("%+v wrote %v", got, files)
	}
}

func TestValidatorCannotBeTalkedPast(t *testing.T) {
	const window = `, {"field": "entrou_no_segmento", "op": "within_days", "value": 30}`
	portfolio := filepath.Dir(write(t, "upsell.yaml", strings.Replace(liveJourney, "value: monthly", "value: annual", 1)))
	for _, c := range []struct {
		rule   string
		oldnew []string
	}{
		{"L005", []string{window, ""}},
		{"L008", []string{`"holdout": 0.1,`, "", `"segment": "x"`, `"segment": "x", "estimated_size": 3`}},
		{"L009", []string{`"success_metric": "retention_d30"`, `"imported_from": "klaviyo"`}},
		{"L001", []string{`"active"`, `"archived"`, `{"when": "timeout", "after_days": 21}`, ""}},
		{"L012", []string{`"monthly"`, `"annual"`}},
		{"V001", []string{`"plan"`, `"plano_"`}},
		{"V001", []string{`"plan", "op": "equals", "value": "monthly"`, `"churn", "op": "equals", "value": false`}},
		{"V001", []string{`"plan"`, `"email"`}},
		{"V001", []string{`"entrou_no_segmento"`, `"monthly_fee"`}},
		{"V001", []string{`"equals"`, `"sounds_like"`}},
		{"V001", []string{`"equals", "value": "monthly"`, `"not_equals", "value": "Annual"`}},
		{"V001", []string{`"equals", "value": "monthly"`, `"gt", "value": "annual"`}},
		{"V005", []string{`"steps": [`, `"steps": [{"id": "late", "type": "delay", "days": 40}, `}},
		{"V005", []string{`"id": "hi"`, `"id": "hi", "draft": true`}},
		{"V002", []string{`"monthly"`, `"monthly' OR '1'='1"`, `"segment": "x"`, `"segment": "x", "estimated_size": 9000`}},
		{"V004", []string{`0.1`, `0.00001`}},
		{"V005", []string{`"type": "message", "channel": "sms", "respects_quiet_hours": true`, `"type": "delay", "days": 1`}},
		{"V006", []string{`"stay"`, `"upsell"`}},
	} {
		_, flags := serve(t, propose(c.oldnew...), llmtest.Text("Done."))
		if got := ask(t, 1, append(flags, question, "--portfolio", portfolio, "--no-scan")...); !slices.Contains(got.Calls[0].Findings, c.rule) {
			t.Errorf("%q: want %s, got %s", c.oldnew, c.rule, got.Calls[0].Result)
		}
	}
}

func TestAWindowThatNobodyCanEnterIsRejected(t *testing.T) {
	for days, exit := range map[string]int{"3": 1, "14": 0} {
		serve(t, propose(`"plan", "op": "equals", "value": "monthly"`, `"aula_assistida_d7", "op": "lt", "value": 2`, "entrou_no_segmento", "data_matricula", `"value": 30`, `"value": `+days), llmtest.Text("Done."))
		ask(t, exit, question, "--model", llmtest.Model, "--no-scan")
	}
}

func TestRefusedCallsDoNotEndTheRun(t *testing.T) {
	server, flags := serve(t, propose(), llmtest.Call("shell", `{}`), llmtest.Call("run_sql", `{"query": `), llmtest.Call("run_sql", `["x"]`),
		llmtest.Call("run_sql", `{"sql": "SELECT 1"}`), llmtest.Call("run_sql", `{"query": 7}`), llmtest.Text("No luck."))
	got := ask(t, 0, append(flags, "Que dados temos?")...)
	if offered := server.Requests()[0].Tools; len(offered) != 1 || len(got.Calls) != 6 || got.Journey != "" {
		t.Errorf("offered %v, and got %+v", offered, got)
	}
	for _, call := range got.Calls {
		contains(t, string(call.Result), `"erro"`)
	}
}

func TestCapsStopAModelThatNeverAnswers(t *testing.T) {
	server, flags := serve(t)
	server.Handle(llmtest.Always(llmtest.Call("cohort_size", `{"where": ""}`)))
	if got := ask(t, 1, append(flags, question, "--max-turns", "3")...); len(got.Calls) != 3 {
		t.Errorf("%d calls in 3 turns", len(got.Calls))
	}
	_, stderr := run(t, 2, append([]string{"ask", question, "--max-tokens", "100", "--out", t.TempDir()}, flags...)...)
	contains(t, stderr, "tokens used")
}

func TestBadKeyIsExit2AndLeavesARecord(t *testing.T) {
	_, flags := serve(t)
	t.Setenv("OPENAI_API_KEY", "sk-wrong-0123456789")
	out := t.TempDir()
	_, stderr := run(t, 2, append([]string{"ask", question, "--out", out}, flags...)...)
	files, _ := filepath.Glob(filepath.Join(out, "*.json"))
	if len(files) != 1 || strings.Contains(read(t, files[0])+stderr, "sk-wrong") {
		t.Fatalf("records %v; stderr %s", files, stderr)
	}
	contains(t, read(t, files[0]), `"erro"`, "401")
}

func TestEvalFailsAModelThatMissesTheCohort(t *testing.T) {
	server, _ := serve(t)
	server.Handle(llmtest.Always(llmtest.Text("I do not know.")))
	stdout, _ := run(t, 1, "eval", "--model", llmtest.Model)
	contains(t, stdout, "roteamento: 10/10", "sessões: 0/3 · mede o modelo")
}

func TestInterruptLeavesARecordOfTheCallsSoFar(t *testing.T) {
	server, flags := serve(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	server.Handle(func(request llm.Request) llmtest.Reply {
		if len(request.Messages) == 2 {
			return llmtest.Call("cohort_size", `{"where": "plan = 'annual'"}`)
		}
		interrupt()
		return llmtest.Hang()
	})
	out := t.TempDir()
	exit := cli.Run(ctx, append([]string{"segment-brief", "ask", question, "--out", out}, flags...), cmdline.Streams{Out: io.Discard, Err: io.Discard})
	files, _ := filepath.Glob(filepath.Join(out, "*"))
	if exit != 130 || len(files) != 1 {
		t.Fatalf("exit %d, files %v", exit, files)
	}
	contains(t, read(t, files[0]), "plan = 'annual'", "canceled")
}

func TestBriefShowsAModelsBranches(t *testing.T) {
	_, flags := serve(t, propose(`"respects_quiet_hours": true}`, `"respects_quiet_hours": true, "template": "sms_v2"},
		{"id": "pause", "type": "delay", "hours": 36},
		{"id": "back", "type": "branch", "note": "Came back?", "branches": {"sim": ["exit"], "default": ["nudge"]}},
		{"id": "nudge", "type": "message", "channel": "email"}`), llmtest.Text("See ![x](https://example.com/x.png)."))
	got := ask(t, 0, append(flags, question, "--lang", "en")...)
	contains(t, read(t, got.Brief[0]), "**Day 1.5**, E-mail · nudge", "pause: Wait 36 hours", "back: Came back?; sim → exit; default → nudge", "template sms_v2", `!\[x\]`)
}

func TestDateFiltersAndPeopleAMonth(t *testing.T) {
	table := "customer_id,signup_date,last_login,churn\n"
	first := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	for id := range 2000 { // ten sign-ups a day; every other person last came in August
		table += fmt.Sprintf("%d,%s,2025-%02d-15,%t\n", id, first.AddDate(0, 0, id/10).Format(time.DateOnly), 8+4*(id%2), id%5 == 0)
	}
	serve(t, propose(`"plan", "op": "equals", "value": "monthly"`, `"last_login", "op": "more_than_days", "value": 60`, "entrou_no_segmento", "signup_date"), llmtest.Text("Done."))
	got := ask(t, 0, question, "--model", llmtest.Model, "--data", write(t, "logins.csv", table), "--outcome", "churn")
	if got.Cohort.N != 1000 || got.Cohort.Reachable != 800 {
		t.Errorf("%+v", got.Cohort)
	}
	contains(t, read(t, got.Brief[0]), "cerca de 152 pessoas por mês", "não mostram que este grupo saia mais")
}
