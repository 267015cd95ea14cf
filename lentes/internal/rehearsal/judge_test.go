package rehearsal_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/rehearsal/casttest"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

func TestWhoSeesWhat(t *testing.T) {
	th := onSQLite(t)
	summary := th.rehearse(questions(t, 1), 1, fullCast)
	if summary.Code.Passed != 1 || summary.Judge.Passed != 1 || summary.Tokens == 0 || len(th.models.Requests()) != casttest.CallsPerConversation {
		t.Fatalf("got %+v after %d calls", summary.Totals, len(th.models.Requests()))
	}
	call := th.records(summary.ID)[0].Transcript.Turns[0].Calls[0]
	shown := llmtest.Last(th.requestsTo(casttest.JudgeModel)[0])
	if len(call.Passages()) < 2 || !strings.Contains(shown, string(call.Result)) {
		t.Errorf("the judge saw\n%s\nwhich lacks the full result\n%s", shown, call.Result)
	}
	toShopper := th.requestsTo(casttest.ShopperModel)
	if opening := string(must(json.Marshal(toShopper[0]))); strings.Contains(opening, "19,90") {
		t.Errorf("the shopper was told the expected answer: %s", opening)
	}
	if later := string(must(json.Marshal(toShopper[1]))); strings.Contains(later, "passages") {
		t.Errorf("the shopper saw the agent's tools: %s", later)
	}
}

func TestAnEditedJudgeRejudgesTheStoredEvidence(t *testing.T) {
	onEachStore(t, func(t *testing.T, th *theatre) {
		ctx := t.Context()
		th.cast(casttest.Cast{Judge: func(r llm.Request) llmtest.Reply {
			strict, evidence := strings.Contains(r.Messages[0].Content, "Be strict."), llmtest.Last(r)
			if strings.Contains(evidence, `"shopper":"Quanto custa`) || strict && strings.Contains(evidence, `"shopper":"Posso parcelar`) {
				return casttest.Verdict("grounded")
			}
			return casttest.Verdict()
		}})
		run := th.rehearse(questions(t, 4), 6, fullCast)
		for after := 0; ; {
			blind, found, err := th.NextToLabel(ctx, run.ID, after)
			if !found {
				break
			}
			after = blind.Place
			grounded := !strings.HasPrefix(blind.Goal, "Quanto") && !strings.HasPrefix(blind.Goal, "Posso")
			if err == nil {
				err = th.Label(ctx, blind.ID, map[grade.Criterion]bool{"grounded": grounded, "tone": true}, "")
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		before := must(th.Calibrate(ctx, run.ID))
		if grounded := before.Criteria[1]; before.Labelled != 24 || math.Abs(*grounded.Kappa-0.5) > 1e-9 || len(grounded.Disagreed) != 6 {
			t.Errorf("before the edit: %d labelled, %+v", before.Labelled, grounded)
		}
		if goal, tone := before.Criteria[0], before.Criteria[4]; goal.N != 0 || tone.N != 24 || tone.Kappa != nil {
			t.Errorf("kappa must be undefined with no label or one class: %+v, %+v", goal, tone)
		}

		calls := len(th.models.Requests())
		must(th.SaveJudgePrompt(ctx, "Be strict.", ""))
		again := th.play(th.Rejudge(ctx, run.ID, 0, ""))
		later := th.models.Requests()[calls:]
		if len(later) != 24 || slices.ContainsFunc(later, func(r llm.Request) bool { return r.Model != casttest.JudgeModel }) {
			t.Errorf("re-judging 24 conversations took %d calls, or some were not the judge's", len(later))
		}
		if again.JudgePrompt != 2 || again.Judge.Failed != 12 || again.Code.Tally != run.Code.Tally || again.Gaps[0].Conversations != 12 {
			t.Errorf("after the edit: %+v", again)
		}
		after := must(th.Calibrate(ctx, run.ID))
		want := runs.Shift{Criterion: "grounded", ToFail: 6, Gained: 6, P: after.Shifts[1].P}
		if *after.Criteria[1].Kappa != 1 || *after.Previous.Criteria[1].Kappa != *before.Criteria[1].Kappa || after.Shifts[1] != want || math.Abs(want.P-1.0/32) > 1e-9 {
			t.Errorf("after the edit: %+v, %+v", after.Criteria[1], after.Shifts[1])
		}
	})
}

func TestAFailedJudgeIsRetriedWithoutANewConversation(t *testing.T) {
	onEachStore(t, func(t *testing.T, th *theatre) {
		th.cast(casttest.Cast{Judge: llmtest.Always(llmtest.Text(`{"goal": {"motivo": "ok", "passa": true}}`))})
		run := th.rehearse(questions(t, 2), 2, fullCast)
		if run.Judge.Tally != (runs.Tally{Errors: 4}) || run.Errors != 0 || run.Code.Passed != 4 || th.records(run.ID)[0].Verdict.Raw == "" {
			t.Fatalf("a short verdict gave %+v", run.Totals)
		}
		th.cast(casttest.Cast{})
		talk := len(th.requestsTo(casttest.AgentModel))
		run = th.play(th.Resume(t.Context(), run.ID))
		if run.Judge.Tally != (runs.Tally{Passed: 4}) || len(run.Problems) > 0 || len(th.requestsTo(casttest.AgentModel)) != talk {
			t.Errorf("the retry gave %+v", run.Totals)
		}
	})
}
