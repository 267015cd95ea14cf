// Package quota limits requests and spending. Its counters are in the store, so
// they hold across goroutines, processes and restarts.
package quota

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/llm"
)

// Limits are the most that may be used. Days are UTC days, and 0 is no limit.
type Limits struct {
	PerAddress int     // requests an hour from one IP address
	PerDay     int     // requests a day from all of them
	Tokens     int     // model tokens a day
	Dollars    float64 // model cost a day
}

// Meter counts use against limits.
type Meter struct {
	DB     *store.DB
	Limits Limits
	Now    func() time.Time
}

// Exceeded is the refusal of what would pass a limit.
type Exceeded struct {
	i18n.Message
	Resets time.Time
}

const (
	day          = 24 * time.Hour
	microDollars = 1e6
)

// charge is an amount to count against one limit in its current period.
type charge struct {
	name          string
	resets        time.Time
	amount, limit int64
	refusal       i18n.Message
}

func (m Meter) end(period time.Duration) time.Time { return m.Now().Truncate(period).Add(period) }

// take makes all of the charges, or none and returns *Exceeded.
func (m Meter) take(ctx context.Context, charges ...charge) error {
	return m.DB.Tx(ctx, func(tx *store.Tx) error {
		for _, c := range charges {
			// The row stays locked until the commit, so no two callers see one total.
			var used, largest int64
			err := tx.QueryRow(ctx, `
				INSERT INTO quotas (name, resets, used, largest) VALUES ($1, $2, $3, 0)
				ON CONFLICT (resets, name) DO UPDATE SET used = quotas.used + excluded.used
				RETURNING used, largest`, c.name, c.resets, c.amount).Scan(&used, &largest)
			if err != nil {
				return err
			}
			// A process that has just started does not know how large calls run.
			if c.limit > 0 && used+max(largest-c.amount, 0) > c.limit {
				return &Exceeded{c.refusal, c.resets}
			}
		}
		return nil
	})
}

// amend corrects a charge to amount. If that fails, the charge stands.
func (m Meter) amend(ctx context.Context, c charge, amount int64) {
	if amount > 0 || c.amount > 0 {
		_, _ = m.DB.Exec(context.WithoutCancel(ctx), `
			UPDATE quotas SET used = used + $3, largest = CASE WHEN largest < $4 THEN $4 ELSE largest END
			WHERE name = $1 AND resets = $2`, c.name, c.resets, amount-c.amount, amount)
	}
}

// Admit counts a request from an address, or returns *Exceeded. Call refund if
// the request turns out to be invalid: it still counts against its address, but
// cannot use up everybody's day.
func (m Meter) Admit(ctx context.Context, address string) (refund func(), err error) {
	// Addresses are personal data, and go once their hour is over.
	if _, err := m.DB.Exec(ctx, `DELETE FROM quotas WHERE resets <= $1`, m.Now()); err != nil {
		return nil, err
	}
	daily := charge{"requests", m.end(day), 1, int64(m.Limits.PerDay), i18n.M(
		"o limite de %d requisições por dia foi atingido", "the limit of %d requests a day has been reached", m.Limits.PerDay)}
	hourly := charge{"from " + address, m.end(time.Hour), 1, int64(m.Limits.PerAddress), i18n.M(
		"este endereço atingiu o limite de %d requisições por hora", "this address has reached its limit of %d requests an hour", m.Limits.PerAddress)}
	return func() { m.amend(ctx, daily, 0) }, m.take(ctx, hourly, daily)
}

// Budget returns a budget that books each model call before it is made. It
// also spends from within, unless that is nil.
func (m Meter) Budget(within *llm.Budget) *llm.Budget {
	return &llm.Budget{Ledger: m.book, Within: within}
}

func (m Meter) book(ctx context.Context, hold llm.Usage) (settle func(llm.Usage), err error) {
	if m.Limits.Dollars > 0 && hold.Unpriced {
		return nil, &llm.Error{Kind: llm.ErrBudget, Detail: "a cap on money needs the model's price in LIFECYCLE_PRICES"}
	}
	tokens := charge{"tokens", m.end(day), int64(hold.Tokens()), int64(m.Limits.Tokens), i18n.M(
		"outra chamada passaria de %d tokens hoje", "another call would pass %d tokens today", m.Limits.Tokens)}
	cost := charge{"cost", tokens.resets, micros(hold.Cost), micros(m.Limits.Dollars), i18n.M(
		"outra chamada passaria de US$ %.2f hoje", "another call would pass $%.2f today", m.Limits.Dollars)}
	err = m.take(ctx, tokens, cost)
	if exceeded, ok := errors.AsType[*Exceeded](err); ok {
		return nil, fmt.Errorf("%w: %w", llm.ErrBudget, exceeded)
	} else if err != nil {
		return nil, err
	}
	return func(used llm.Usage) {
		// A call that its caller hung up on may be billed all the same.
		if used.Tokens() > 0 || ctx.Err() == nil {
			m.amend(ctx, tokens, int64(used.Tokens()))
			m.amend(ctx, cost, micros(used.Cost))
		}
	}, nil
}

func micros(dollars float64) int64 { return int64(math.Ceil(dollars * microDollars)) }

// Today is what has been used since midnight UTC.
type Today struct {
	Requests, Tokens int
	Dollars          float64
}

// Today reads the day's counters.
func (m Meter) Today(ctx context.Context) (Today, error) {
	today, err := store.One(ctx, m.DB, func(t *Today) []any { return []any{&t.Requests, &t.Tokens, &t.Dollars} }, `
		SELECT COALESCE(MAX(used) FILTER (WHERE name = 'requests'), 0),
		       COALESCE(MAX(used) FILTER (WHERE name = 'tokens'), 0),
		       COALESCE(MAX(used) FILTER (WHERE name = 'cost'), 0)
		FROM quotas WHERE resets = $1 AND name IN ('requests', 'tokens', 'cost')`, m.end(day))
	today.Dollars /= microDollars
	return today, err
}
