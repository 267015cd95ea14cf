package quota_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"example.com/lifecycle/lentes/internal/quota"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/lentes/internal/store/storetest"
	"example.com/lifecycle/pkg/llm"
)

func TestLimitsStartAgainWithTheHourAndTheDay(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		now := time.Date(2026, 5, 1, 21, 59, 0, 0, time.UTC)
		meter := quota.Meter{DB: db, Limits: quota.Limits{PerAddress: 1, PerDay: 2}, Now: func() time.Time { return now }}
		for i, step := range []struct {
			later    time.Duration
			admitted bool
		}{{0, true}, {59 * time.Second, false}, {time.Second, true}, {time.Hour, false}, {time.Hour, true}} {
			now = now.Add(step.later)
			_, err := meter.Admit(t.Context(), "192.0.2.1")
			if _, refused := errors.AsType[*quota.Exceeded](err); refused == step.admitted || err != nil && !refused {
				t.Errorf("step %d, at %v: %v", i, now, err)
			}
		}
	})
}

func TestOnlyACallThatIsKnownToHaveFailedIsRefunded(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		noon := func() time.Time { return time.Date(2026, 5, 1, 12, 0, 0, 0, time.UTC) }
		meter := quota.Meter{DB: db, Limits: quota.Limits{Tokens: 1000, Dollars: 1}, Now: noon}
		book := func(ctx context.Context, tokens int) func(llm.Usage) {
			settle, err := meter.Budget(nil).Ledger(ctx, llm.Usage{Input: tokens})
			if err != nil {
				t.Fatal(err)
			}
			return settle
		}
		book(t.Context(), 100)(llm.Usage{})                     // failed
		book(t.Context(), 100)(llm.Usage{Input: 1, Cost: 0.25}) // cheaper than feared
		book(t.Context(), 20)                                   // its process was killed
		ctx, hangUp := context.WithCancel(t.Context())
		settle := book(ctx, 300)
		hangUp()
		settle(llm.Usage{})
		if today, err := meter.Today(t.Context()); err != nil || today != (quota.Today{Tokens: 321, Dollars: 0.25}) {
			t.Errorf("%+v: %v", today, err)
		}
		if _, err := meter.Budget(nil).Ledger(t.Context(), llm.Usage{Input: 1, Unpriced: true}); !errors.Is(err, llm.ErrBudget) {
			t.Errorf("a call of unknown price under a cap on money: %v", err)
		}
	})
}
