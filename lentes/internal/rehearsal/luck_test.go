package rehearsal_test

import (
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/lifecycle/lentes/internal/agent"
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
	must(agent.Records{DB: th.DB}.SaveGuidance(t.Context(), "Always give the price.", ""))
	if proof := th.rerun(rehearsal.Retry{Gap: gap.ID}); proof.Standing != runs.Unproven {
		t.Errorf("one failure was enough for %+v", proof)
	}
	baseline := th.play(th.Rerun(t.Context(), rehearsal.Retry{Gap: gap.ID, Baseline: true}))
	if proof := must(th.Gap(t.Context(), gap.ID)).Proof; baseline.Guidance != 1 || proof.Against != baseline.ID || proof.Standing != runs.Fixed {
		t.Errorf("after a baseline on guidance v%d: %+v", baseline.Guidance, proof)
	}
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
