package rehearsal_test

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/lifecycle/lentes/internal/quota"
	"example.com/lifecycle/lentes/internal/rehearsal"
	"example.com/lifecycle/lentes/internal/rehearsal/casttest"
	"example.com/lifecycle/lentes/internal/store/storetest"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

func TestTwoResumesAtOncePayOnce(t *testing.T) {
	th := onSQLite(t)
	th.models.SetLatency(5 * time.Millisecond)
	run := must(th.Start(t.Context(), rehearsal.Plan{Desk: th.desk, Scenarios: questions(t, 8), Cast: fullCast}))
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			if err := th.Execute(t.Context(), run.ID, 4); err != nil {
				t.Error(err)
			}
		})
	}
	both.Wait()
	if calls := len(th.models.Requests()); calls != run.Conversations*casttest.CallsPerConversation {
		t.Errorf("%d calls for %d conversations", calls, run.Conversations)
	}
}

func TestAWorkerKeepsToTheCapOfTheStudiosRun(t *testing.T) {
	const limit = 60_000
	th := newTheatre(t, storetest.Open(t, storetest.Postgres(t)))
	var counting sync.Mutex
	var calls, spent int
	th.cast(casttest.Cast{Agent: func(r llm.Request) llmtest.Reply {
		counting.Lock()
		defer counting.Unlock()
		// One short answer, and then each as long as its request allows.
		reply := answerIf(true)
		reply.Usage = &llm.Usage{Input: 500, Output: 1}
		if calls++; calls > 1 {
			reply.Usage.Output = cmp.Or(r.Params.MaxTokens, 100_000)
		}
		spent += reply.Usage.Tokens()
		return reply
	}})
	studio := th.Stage
	studio.DailyCap = &quota.Limits{Tokens: limit}
	run := must(studio.Start(t.Context(), rehearsal.Plan{Desk: th.desk, Scenarios: questions(t, 20), Cast: agentOnly}))

	th.Budget = &llm.Budget{}
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- th.Work(ctx, 32) }()
	th.workers = 0
	summary := th.play(run, nil)
	stop()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the worker left with %v", err)
	}
	counting.Lock()
	defer counting.Unlock()
	// A run that crosses midnight UTC has two days' tokens.
	if sameDay := time.Now().UTC().Day() == run.Created.Day(); sameDay && spent > limit || spent != th.Budget.Spent().Tokens() {
		t.Errorf("%d tokens were spent, and the worker counted %+v", spent, th.Budget.Spent())
	}
	if summary.Errors == 0 || !strings.Contains(summary.Problems[0].Message, "cap") {
		t.Errorf("got %+v", summary.Totals)
	}
}
