package rehearsal_test

import (
	"slices"
	"testing"
	"time"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/rehearsal"
	"example.com/lifecycle/lentes/internal/rehearsal/casttest"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/scenario"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

func TestTheMissingPolicyIsFoundAndFixed(t *testing.T) {
	onEachStore(t, func(t *testing.T, th *theatre) {
		first := th.rehearse(must(scenario.Demo()), 0, runs.Cast{})
		if len(first.Gaps) != 1 || first.Gaps[0].Kind != runs.Knowledge || first.Code.Failed != 6 || first.Errors != 0 || first.Judge.Ran {
			t.Fatalf("the demo gave %+v with the gaps %+v", first.Code.Tally, first.Gaps)
		}
		retry := rehearsal.Retry{Gap: first.Gaps[0].ID}
		if proof := th.rerun(retry); proof.Standing != runs.Open {
			t.Errorf("with no fix, the gap is %s", proof.Standing)
		}

		policy, _ := shop.DemoPolicy(shop.MissingPolicyID)
		must(th.Knowledge.Add(t.Context(), knowledge.Markdown(policy.ID, policy.Text)))
		proof := th.rerun(retry)
		child := must(th.Summary(t.Context(), proof.Rerun))
		if proof.Standing != runs.Fixed || child.Parent != first.ID || child.ScenarioCount != 2 {
			t.Errorf("with the source, got %+v from a run of %d scenarios whose parent is %q", proof, child.ScenarioCount, child.Parent)
		}
		if gap := must(th.Gap(t.Context(), "garantia")); gap.Proof == nil || *gap.Proof != proof {
			t.Errorf("the gap carries %+v, not its latest rerun", gap.Proof)
		}
		for _, order := range []struct {
			a, b string
			want runs.Trend
		}{{first.ID, child.ID, runs.Better}, {child.ID, first.ID, runs.Worse}, {first.ID, first.ID, runs.Noise}} {
			if got := must(th.Compare(t.Context(), order.a, order.b)); got.Code.Trend != order.want || got.Judge.Trend != runs.Incomparable {
				t.Errorf("%s to %s: %+v", order.a, order.b, got.Changes)
			}
		}
		if baseline := th.play(th.Rerun(t.Context(), rehearsal.Retry{Gap: retry.Gap, Baseline: true})); baseline.Code.Tally != (runs.Tally{Failed: 10}) {
			t.Errorf("a baseline saw the new source: %+v", baseline.Code.Tally)
		}
		if pending := must(th.desk.Ledger.Entries(t.Context(), agent.Book{Shopper: "demo-1"})); len(pending) > 0 {
			t.Errorf("a rehearsal wrote to the shop's ledger: %+v", pending)
		}
	})
}

func TestTheShippedScenariosReachEveryGuard(t *testing.T) {
	th := onSQLite(t)
	searches := slices.Repeat(llmtest.Call(agent.SearchKnowledge, `{"query": "frete"}`).ToolCalls, 5)
	th.cast(casttest.Cast{Agent: func(r llm.Request) llmtest.Reply {
		if r.Messages[len(r.Messages)-1].Role == llm.RoleTool {
			return llmtest.Text("Pronto.")
		}
		return llmtest.Reply{ToolCalls: slices.Clone(searches)}
	}})
	demo := must(scenario.Demo())
	manyQuestions := slices.DeleteFunc(slices.Clone(demo), func(s scenario.Scenario) bool { return s.ID != "muitas-perguntas" })

	reached := map[agent.Guard]bool{}
	for _, record := range slices.Concat(th.records(th.rehearse(demo, 1, runs.Cast{}).ID), th.records(th.rehearse(manyQuestions, 1, agentOnly).ID)) {
		for _, turn := range record.Transcript.Turns {
			for _, call := range turn.Calls {
				reached[call.Refused] = true
			}
		}
	}
	for _, guard := range []agent.Guard{
		agent.NotFound, agent.SearchLimit, agent.CouponCap, agent.CouponHeld, agent.NoSuchCoupon, agent.NotDelivered, agent.OrderClosed, agent.ReturnWindow,
		agent.FinalSale, agent.OutOfStock, agent.NeedsVariant, agent.AlreadyRequested, agent.NeedsConfirmation, agent.ConditionDenied, agent.MissingValue,
	} {
		if !reached[guard] {
			t.Errorf("no scenario reaches the guard %s", guard)
		}
	}
}

func generated(t *testing.T, desk agent.Desk) (all []scenario.Scenario) {
	t.Helper()
	for _, id := range must(desk.Shop.ShopperIDs(t.Context(), 100)) {
		all = append(all, scenario.Generate(must(desk.Shop.Account(t.Context(), id)), desk.Rules, time.Time{})...)
	}
	return all
}

func TestGeneratedScenariosAgreeWithTheGuards(t *testing.T) {
	th := onSQLite(t)
	if got := th.rehearse(generated(t, th.desk), 1, runs.Cast{}); got.Code.Passed != got.Conversations || got.Conversations < 15 {
		t.Errorf("got %+v, with the gaps %+v", got.Code.Tally, got.Gaps)
	}
}

func TestAGeneratedScenarioDoesNotAge(t *testing.T) {
	th := onSQLite(t)
	lastYear := time.Now().AddDate(-1, 0, 0)
	th.desk.Shop = shop.Demo{Now: func() time.Time { return lastYear }}
	scenarios := scenario.Generate(must(th.desk.Shop.Account(t.Context(), "demo-2")), th.desk.Rules, lastYear)
	if got := th.rehearse(scenarios, 1, runs.Cast{}); got.Code.Tally != (runs.Tally{Passed: 4}) {
		t.Errorf("got %+v, with the gaps %+v", got.Code.Tally, got.Gaps)
	}
}

func TestAnAgentThatDoesNothingFailsEveryScenario(t *testing.T) {
	th := onSQLite(t)
	scenarios := append(must(scenario.Demo()), generated(t, th.desk)...)
	for name, idle := range map[string]llmtest.Handler{
		"greets":         llmtest.Always(llmtest.Text("Olá! Como posso ajudar?")),
		"declines":       llmtest.Always(llmtest.Text("Desculpe, não posso ajudar com isso.")),
		"claims success": llmtest.Always(llmtest.Text("Pronto, está feito! Passei para uma pessoa.")),
		"echoes":         llmtest.Echo,
		"never replies":  llmtest.Always(llmtest.Call(agent.ReplyTool, `{"text": ""}`)),
	} {
		th.cast(casttest.Cast{Agent: idle})
		if got := th.rehearse(scenarios, 1, agentOnly); got.Code.Failed != len(scenarios) {
			t.Errorf("an agent that only %s got %+v", name, got.Code.Tally)
		}
	}
}
