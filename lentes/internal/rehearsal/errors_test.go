package rehearsal_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/rehearsal"
	"example.com/lifecycle/lentes/internal/rehearsal/casttest"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/scenario"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/shopper"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

func TestABrokenConversationIsNotTheAgentsFailure(t *testing.T) {
	says := func(text string) llmtest.Handler { return llmtest.Always(llmtest.Text(text)) }
	th := onSQLite(t)
	for problem, cast := range map[string]casttest.Cast{
		"HTTP 503":             {Agent: llmtest.Always(llmtest.Fail(503))},
		"cut off":              {Agent: llmtest.Always(llmtest.Truncated("O frete"))},
		"the shopper's model":  {Shopper: llmtest.Always(llmtest.Refuse("no"))},
		"shopper quit":         {Shopper: says(shopper.StopMark)},
		"could not go on":      {Shopper: says(shopper.LostMark)},
		"spoke as the agent":   {Shopper: says("Olá! Como posso ajudar você hoje?")},
		"showed its reasoning": {Shopper: says("<think>I need the price.</think> Quanto custa o frete?")},
		"spoke of its role":    {Shopper: says("My instructions say to ask about shipping.")},
	} {
		th.cast(cast)
		got := th.rehearse(questions(t, 1), 2, fullCast)
		if got.Code.Tally != (runs.Tally{Errors: 2}) || got.Judge.Tally != (runs.Tally{}) || len(got.PassK)+len(got.Gaps) > 0 || !strings.Contains(got.Problems[0].Message, problem) {
			t.Errorf("%s: got %+v", problem, got.Totals)
		}
		th.cast(casttest.Cast{})
		if got = th.play(th.Resume(t.Context(), got.ID)); got.Code.Tally != (runs.Tally{Passed: 2}) || got.Judge.Passed != 2 {
			t.Errorf("%s, resumed: got %+v", problem, got.Totals)
		}
	}
}

func demoScenario(id string) []scenario.Scenario {
	return slices.DeleteFunc(must(scenario.Demo()), func(s scenario.Scenario) bool { return s.ID != id })
}

func TestTheAgentGetsItsTurnAfterTheShoppersLastWords(t *testing.T) {
	th := onSQLite(t)
	ask := llmtest.Text("Quero devolver o tênis do pedido 1001.")
	for last, want := range map[string]runs.Tally{
		"Sim, está sem uso. " + shopper.StopMark: {Passed: 1},
		shopper.StopMark: {Errors: 1},
	} {
		th.cast(casttest.Cast{Shopper: llmtest.Script(ask, llmtest.Text(last))})
		if got := th.rehearse(demoScenario("devolucao-no-prazo"), 1, runs.Cast{Shopper: casttest.ShopperModel}); got.Code.Tally != want {
			t.Errorf("ending with %q gave %+v, want %+v", last, got.Code.Tally, want)
		}
	}
}

func TestARefusedKeyOrASpentBudgetStopsTheCalls(t *testing.T) {
	th := onSQLite(t)
	th.cast(casttest.Cast{Shopper: llmtest.Always(llmtest.Fail(401))})
	if got := th.rehearse(questions(t, 10), 10, fullCast); got.Errors != 100 || len(th.models.Requests()) > th.workers {
		t.Errorf("a refused key gave %d errors after %d calls", got.Errors, len(th.models.Requests()))
	}
	th.cast(casttest.Cast{})
	th.Budget = &llm.Budget{MaxTokens: 60_000}
	if got := th.rehearse(questions(t, 10), 10, fullCast); got.Errors < 50 || got.Code.Passed == 0 || got.Code.Failed > 0 {
		t.Errorf("a cap gave %+v", got.Code.Tally)
	}
}

func TestAnInterruptedRunPausesAndResumes(t *testing.T) {
	onEachStore(t, func(t *testing.T, th *theatre) {
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		var verdicts atomic.Int64
		th.cast(casttest.Cast{Judge: func(llm.Request) llmtest.Reply {
			if verdicts.Add(1) == 10 {
				interrupt()
			}
			return casttest.Verdict()
		}})
		run := must(th.Start(ctx, rehearsal.Plan{Desk: th.desk, Scenarios: questions(t, 10), Trials: 4, Cast: fullCast}))
		if err := th.Execute(ctx, run.ID, 4); !errors.Is(err, context.Canceled) {
			t.Fatalf("Execute returned %v", err)
		}
		paused := must(th.Summary(t.Context(), run.ID))
		if !paused.Paused || paused.Finished() || paused.Errors+paused.Judge.Errors > 0 || len(must(th.Waiting(t.Context()))) > 0 {
			t.Fatalf("after the interrupt: %+v", paused)
		}
		if got := th.play(th.Resume(t.Context(), run.ID)); got.Code.Tally != (runs.Tally{Passed: 40}) || got.Judge.Tally != got.Code.Tally {
			t.Errorf("resumed: %+v", got.Totals)
		}
	})
}

func TestWhatAnExternalAgentHidesIsNotChecked(t *testing.T) {
	th := onSQLite(t)
	for answer, want := range map[string]runs.Tally{
		`{"reply": {"text": "Abri a devolução.", "own_tools": true}}`: {NotChecked: 1},
		`{"reply": {"text": "Abri a devolução."}}`:                    {Failed: 1},
		`<html>`: {Errors: 1},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, answer) }))
		if got := th.rehearse(demoScenario("devolucao-no-prazo"), 1, runs.Cast{AgentURL: server.URL}); got.Code.Tally != want {
			t.Errorf("%s gave %+v, want %+v", answer, got.Code.Tally, want)
		}
		server.Close()
	}
	plan := rehearsal.Plan{Desk: th.desk, Scenarios: questions(t, 1), Cast: runs.Cast{AgentURL: "http://127.0.0.1/agent?key=secret"}}
	if _, err := th.Start(t.Context(), plan); err == nil {
		t.Error("a URL that may hold a secret was stored")
	}
}

// realPeople is the demo shop with details that stand for a real person's.
type realPeople struct{ shop.Shop }

var personalDetails = []string{"Zzyzx Privado", "zzyzx@private.example", "+55 99 98765-4321", "Travessa Secreta, 77"}

func (r realPeople) Account(ctx context.Context, id string) (shop.Account, error) {
	account, err := r.Shop.Account(ctx, id)
	s := &account.Shopper
	s.Name, s.Email, s.Phone, s.Address, s.Sample = personalDetails[0], personalDetails[1], personalDetails[2], personalDetails[3], false
	return account, err
}

func TestPersonalDetailsReachNoModelFileOrRecord(t *testing.T) {
	onEachStore(t, func(t *testing.T, th *theatre) {
		th.desk.Shop = realPeople{th.desk.Shop}
		th.cast(casttest.Cast{Agent: func(r llm.Request) llmtest.Reply {
			if r.Messages[len(r.Messages)-1].Role == llm.RoleTool {
				return llmtest.Text(r.Messages[len(r.Messages)-2].Content + llmtest.Last(r))
			}
			return llmtest.Reply{ToolCalls: []llm.ToolCall{{Name: agent.GetProfile, Arguments: "{}"}, {Name: agent.GetOrders, Arguments: "{}"}}}
		}})
		scenarios := generated(t, th.desk)
		run := th.rehearse(scenarios, 1, fullCast)
		everything := string(must(json.Marshal([]any{th.models.Requests(), th.records(run.ID)}))) + string(must(scenario.Marshal(scenarios)))
		if run.Errors > 0 || !strings.Contains(everything, "coupon_percents") {
			t.Fatalf("the profiles were not read: %+v", run.Problems)
		}
		for _, detail := range personalDetails {
			if strings.Contains(everything, detail) {
				t.Errorf("%q leaked", detail)
			}
		}

		erased := must(th.Forget(t.Context(), "demo-1"))
		left := must(th.Summary(t.Context(), run.ID))
		kept := string(must(json.Marshal([]any{left, th.records(run.ID), must(th.Cases(t.Context(), run.ID))})))
		if erased == 0 || left.Conversations != run.Conversations-erased || left.Code.Decided().N != left.Conversations || strings.Contains(kept, "demo-1") {
			t.Errorf("forgetting demo-1 erased %d of %d conversations and left %+v", erased, run.Conversations, left)
		}
	})
}
