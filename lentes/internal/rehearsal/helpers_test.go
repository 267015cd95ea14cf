package rehearsal_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/rehearsal"
	"example.com/lifecycle/lentes/internal/rehearsal/casttest"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/scenario"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/lentes/internal/store/storetest"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

var (
	fullCast  = runs.Cast{Agent: casttest.AgentModel, Shopper: casttest.ShopperModel, Judge: casttest.JudgeModel}
	agentOnly = runs.Cast{Agent: casttest.AgentModel}
)

// theatre is a stage on the demo shop, with a loopback server for its models.
type theatre struct {
	rehearsal.Stage
	t       *testing.T
	desk    agent.Desk
	models  *llmtest.Server
	workers int
}

func newTheatre(t *testing.T, db *store.DB) *theatre {
	t.Helper()
	models := llmtest.New(t, casttest.Cast{}.Handle)
	getenv := func(name string) string {
		for _, pair := range models.Env() {
			if value, found := strings.CutPrefix(pair, name+"="); found {
				return value
			}
		}
		return ""
	}
	stage := rehearsal.Stage{Book: runs.Book{DB: db}, Knowledge: knowledge.New(db), Getenv: getenv}
	return &theatre{stage, t, must(agent.DemoDesk(t.Context(), db, stage.Knowledge)), models, 4}
}

func onSQLite(t *testing.T) *theatre {
	t.Helper()
	return newTheatre(t, storetest.Open(t, storetest.SQLite(t)))
}

func onEachStore(t *testing.T, test func(*testing.T, *theatre)) {
	t.Helper()
	storetest.Each(t, func(t *testing.T, db *store.DB) { test(t, newTheatre(t, db)) })
}

func (th *theatre) cast(cast casttest.Cast) { th.models.Handle(cast.Handle) }

// play carries out a run that has just been planned.
func (th *theatre) play(run runs.Run, err error) runs.Summary {
	th.t.Helper()
	if err == nil {
		err = th.Execute(th.t.Context(), run.ID, th.workers)
	}
	if err != nil {
		th.t.Fatal(err)
	}
	return must(th.Summary(th.t.Context(), run.ID))
}

func (th *theatre) rehearse(scenarios []scenario.Scenario, trials int, cast runs.Cast) runs.Summary {
	th.t.Helper()
	return th.play(th.Start(th.t.Context(), rehearsal.Plan{Desk: th.desk, Scenarios: scenarios, Trials: trials, Cast: cast}))
}

func (th *theatre) rerun(retry rehearsal.Retry) runs.Proof {
	th.t.Helper()
	return must(th.Prove(th.t.Context(), th.play(th.Rerun(th.t.Context(), retry)).Run))
}

func (th *theatre) records(run string) []runs.Record {
	return must(th.Records(th.t.Context(), run, runs.Page{Limit: 1000}))
}

func (th *theatre) requestsTo(model string) []llm.Request {
	return slices.DeleteFunc(th.models.Requests(), func(r llm.Request) bool { return r.Model != model })
}

func questionsFile(t *testing.T, n int) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "questions.yaml")
	if err := os.WriteFile(path, casttest.Scenarios(n), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func questions(t *testing.T, n int) []scenario.Scenario {
	t.Helper()
	return must(scenario.Load([]string{questionsFile(t, n)}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
