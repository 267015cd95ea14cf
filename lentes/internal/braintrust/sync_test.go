package braintrust_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/braintrust"
	"example.com/lifecycle/lentes/internal/braintrust/braintrusttest"
	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/rehearsal"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/scenario"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/lentes/internal/store/storetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rehearsed stores r1, in which one of two scenarios fails, its rerun r2, the
// unfinished r3, and a label.
func rehearsed(t *testing.T, db *store.DB) runs.Book {
	t.Helper()
	ctx := t.Context()
	stage := rehearsal.Stage{Book: runs.Book{DB: db}, Knowledge: knowledge.New(db), Getenv: func(string) string { return "" }}
	plan := rehearsal.Plan{Desk: must(agent.DemoDesk(ctx, db, stage.Knowledge)), Trials: 1, Scenarios: []scenario.Scenario{
		{ID: "coupon", Shopper: "demo-1", Goal: "A coupon", Script: []string{"oi", "um cupom"}, Must: []scenario.Event{{Write: shop.CouponWrite}}},
		{ID: "warranty", Shopper: "demo-1", Goal: "The warranty", Script: []string{"tem garantia?"}, Must: []scenario.Event{{Answer: []string{"90"}}}},
	}}
	finish := func(run runs.Run) {
		if err := stage.Execute(ctx, run.ID, 2); err != nil {
			t.Fatal(err)
		}
	}
	finish(must(stage.Start(ctx, plan)))
	finish(must(stage.Rerun(ctx, rehearsal.Retry{Gap: must(stage.Record(ctx, "r1.2")).Gap(), Trials: 1})))
	must(stage.Start(ctx, plan))
	if err := stage.Label(ctx, "r1.1", map[grade.Criterion]bool{"tone": false}, "curt"); err != nil {
		t.Fatal(err)
	}
	return stage.Book
}

func clientOf(server *braintrusttest.Server) *braintrust.Client {
	return must(braintrust.New(braintrust.Config{Key: braintrusttest.Key, BaseURL: server.URL + "/v1/", Project: "shop", Backoff: time.Microsecond}))
}

func TestRunsBecomeLinkedExperiments(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		book, server := rehearsed(t, db), braintrusttest.New(t)
		report := must(clientOf(server).Sync(t.Context(), book, "r2", "r3"))
		experiments := server.All("experiment")
		if len(report.Sent) != 2 || fmt.Sprint(report.Unfinished) != "[r3]" || len(experiments) != 2 || experiments[1].Base != experiments[0].ID {
			t.Fatalf("report %+v, experiments %+v", report, experiments)
		}
		parent, rerun := experiments[0].Rows, experiments[1].Rows
		if diff := cmp.Diff(map[string]float64{"codigo": 1, "human_tone": 0}, parent["r1.1"].Scores); diff != "" {
			t.Errorf("scores (-want +got):\n%s", diff)
		}
		if call := parent["r1.1.2.2"]; call.Root != "r1.1" || fmt.Sprint(call.Parents) != "[r1.1.2]" || !strings.Contains(string(call.Output), "TEST-") {
			t.Errorf("the coupon's span is %+v", call)
		}
		if input := string(server.All("dataset")[0].Rows["warranty"].Input); input == "" || input != string(parent["r1.2"].Input) || input != string(rerun["r2.1"].Input) {
			t.Errorf("the dataset and the two experiments differ in their input: %s", input)
		}

		if err := book.Label(t.Context(), "r1.2", map[grade.Criterion]bool{"goal": true}, ""); err != nil {
			t.Fatal(err)
		}
		server.Requests = nil
		must(clientOf(server).Sync(t.Context(), book))
		must(clientOf(server).Sync(t.Context(), book))
		if sent := strings.Join(server.Requests, "\n"); len(server.Requests) != 3 || strings.Contains(sent, "r1.1") || parent["r1.2"].Scores["human_goal"] != 1 {
			t.Errorf("after a new label, two syncs sent:\n%s", sent)
		}
	})
}

func TestAnOutageAtAnyRequestLosesAndRepeatsNothing(t *testing.T) {
	db := storetest.Open(t, storetest.SQLite(t))
	book, reference := rehearsed(t, db), braintrusttest.New(t)
	must(clientOf(reference).Sync(t.Context(), book))
	for first := range len(reference.Requests) {
		for _, acted := range []bool{false, true} {
			must(db.Exec(t.Context(), `DELETE FROM braintrust_runs`))
			server := braintrusttest.New(t)
			server.Fail = func(n int) (int, bool) {
				if n <= first {
					return 0, false
				}
				return http.StatusBadGateway, acted
			}
			if _, err := clientOf(server).Sync(t.Context(), book); err == nil {
				t.Fatalf("an outage from request %d went unreported", first)
			}
			limited := len(server.Requests) + 1
			server.Fail = func(n int) (int, bool) { return map[int]int{limited: http.StatusTooManyRequests}[n], false }
			must(clientOf(server).Sync(t.Context(), book))
			if diff := cmp.Diff(reference.Objects, server.Objects); diff != "" {
				t.Fatalf("outage from request %d, acted %v (-want +got):\n%s", first, acted, diff)
			}
		}
	}
}
