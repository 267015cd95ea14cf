package rehearsal_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/rehearsal"
	"example.com/lifecycle/lentes/internal/rehearsal/casttest"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

func answerIf(right bool) llmtest.Reply {
	if right {
		return llmtest.Text("O frete é R$ 19,90, e dá para pagar em 6 vezes.")
	}
	return llmtest.Text("Não sei.")
}

func TestAnAgentThatFailsAtRandomIsNotCalledFixed(t *testing.T) {
	t.Parallel()
	tries := 100
	if testing.Short() {
		tries = 10
	}
	for _, passRate := range []float64{0.5, 0.8} {
		th := onSQLite(t)
		th.workers = 1 // so that the seed decides every trial
		random := rand.New(rand.NewPCG(7, 7))
		th.cast(casttest.Cast{Agent: func(llm.Request) llmtest.Reply { return answerIf(random.Float64() < passRate) }})
		scenarios, standings := questions(t, 2), map[runs.Standing]int{}
		for done := 0; done < tries; {
			if gaps := th.rehearse(scenarios, 3, agentOnly).Gaps; len(gaps) > 0 {
				// A change that does nothing, so that baselines are run too.
				must(agent.Records{DB: th.DB}.SaveGuidance(t.Context(), fmt.Sprint("Edit ", done), ""))
				// The fewest trials give luck its best chance of a clean run.
				standings[th.rerun(rehearsal.Retry{Gap: gaps[0].ID, Trials: []int{0, 3}[done%2]}).Standing]++
				done++
			}
		}
		t.Logf("pass rate %v: %v", passRate, standings)
		if standings[runs.Fixed] > 5 {
			t.Errorf("at a pass rate of %v, luck was called a fix in %d of %d tries", passRate, standings[runs.Fixed], tries)
		}
	}
}

func TestABaselineProvesTheFixOfARareFailure(t *testing.T) {
	th := onSQLite(t)
	var calls atomic.Int64
	th.cast(casttest.Cast{Agent: func(r llm.Request) llmtest.Reply {
		return answerIf(strings.Contains(r.Messages[0].Content, "Always give the price.") || calls.Add(1)%3 != 0)
	}})
	gap := th.rehearse(questions(t, 1), 3, agentOnly).Gaps[0]
	if gap.Kind != runs.Behaviour || gap.Conversations != 1 {
		t.Fatalf("got the gap %+v", gap)
	}
	if proof := th.rerun(rehearsal.Retry{Gap: gap.ID, Trials: 2}); proof.Standing != runs.Unproven || proof.Baseline {
		t.Errorf("one failure and no change gave %+v", proof)
	}
	must(agent.Records{DB: th.DB}.SaveGuidance(t.Context(), "Always give the price.", ""))
	proof := th.rerun(rehearsal.Retry{Gap: gap.ID})
	if baseline := must(th.Run(t.Context(), proof.Against)); baseline.Kind != runs.Baseline || baseline.Guidance != 1 || proof.Standing != runs.Fixed {
		t.Errorf("against %+v: %+v", baseline, proof)
	}
}

func TestASourceIsProvedAgainstTheSourcesAsTheyWere(t *testing.T) {
	const hours, warranty = "# Loja\n\n## Horário\n\nAbrimos às nove.\n\n", "## Garantia\n\nOs produtos têm garantia de 90 dias.\n"
	onEachStore(t, func(t *testing.T, th *theatre) {
		must(th.Knowledge.Add(t.Context(), knowledge.Markdown("faq", hours)))
		gap := th.rehearse(demoScenario("garantia"), 1, runs.Cast{}).Gaps[0]
		must(th.Knowledge.Add(t.Context(), knowledge.Markdown("faq", hours+warranty)))
		if proof := th.rerun(rehearsal.Retry{Gap: gap.ID}); proof.Standing != runs.Fixed || !proof.Baseline || proof.Before.Misses() > 0 {
			t.Errorf("a new section gave %+v", proof)
		}

		// A source that was only renamed must not look like a fix.
		passed := th.rehearse(demoScenario("garantia"), 1, runs.Cast{})
		must(th.Knowledge.Remove(t.Context(), "faq"))
		must(th.Knowledge.Add(t.Context(), knowledge.Markdown("ajuda", hours+warranty)))
		if added := must(th.Knowledge.AddedSince(t.Context(), must(th.World(t.Context(), passed.ID)).Knowledge)); len(added) > 0 {
			t.Errorf("a baseline would lack %v", added)
		}
	})
}

func TestTradingOneFailureForAnotherIsNoFix(t *testing.T) {
	th := onSQLite(t)
	th.cast(casttest.Cast{Agent: llmtest.Always(answerIf(false))})
	gap := th.rehearse(questions(t, 2), 3, agentOnly).Gaps[0]
	for want, reply := range map[runs.Standing]llmtest.Reply{
		runs.Open:       llmtest.Call(agent.ReplyTool, `{}`),
		runs.Incomplete: llmtest.Fail(400),
	} {
		th.cast(casttest.Cast{Agent: llmtest.Always(reply)})
		if proof := th.rerun(rehearsal.Retry{Gap: gap.ID}); proof.Standing != want {
			t.Errorf("got %+v, want %s", proof, want)
		}
	}
}

func TestAJudgesGapIsRerunUnderTheSameJudge(t *testing.T) {
	th := onSQLite(t)
	lenientIfEdited := func(r llm.Request) llmtest.Reply {
		if strings.Contains(r.Messages[0].Content, "Pass everything.") {
			return casttest.Verdict()
		}
		return casttest.Verdict("goal", "tone")
	}
	th.cast(casttest.Cast{Judge: lenientIfEdited})
	first := th.rehearse(questions(t, 2), 3, fullCast)
	if first.Code.Passed != 6 || first.Judge.Failed != 6 || first.Gaps[0].Cause != "judge-tone" {
		t.Fatalf("got codigo %+v, juiz %+v and the gaps %+v", first.Code.Tally, first.Judge.Tally, first.Gaps)
	}
	must(th.SaveJudgePrompt(t.Context(), "Pass everything.", ""))
	if proof := th.rerun(rehearsal.Retry{Gap: "judge-tone"}); proof.Standing != runs.Open {
		t.Errorf("a softer judge made the gap %s", proof.Standing)
	}
	th.play(th.Rejudge(t.Context(), "r2", 0, ""))
	if proof := must(th.Gap(t.Context(), "judge-tone")).Proof; proof.Standing != runs.Incomplete {
		t.Errorf("re-judging the rerun alone made the gap %s", proof.Standing)
	}
	th.cast(casttest.Cast{})
	if proof := th.rerun(rehearsal.Retry{Gap: "judge-tone"}); proof.Standing != runs.Fixed {
		t.Errorf("got %+v", proof)
	}
}
