package agent

import (
	"context"
	"errors"
	"time"

	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/store"
)

// DemoDesk returns the demo shop's desk. The first one on a store adds the
// demo's policies to its knowledge; one that is removed later stays removed.
func DemoDesk(ctx context.Context, db *store.DB, base *knowledge.Base) (Desk, error) {
	desk := Desk{Shop: shop.Demo{Now: time.Now}, Rules: shop.DemoRules(), Search: searchIn(base, true), Ledger: Records{db}}
	const milestone = "demo policies added"
	_, err := store.One(ctx, db, store.Column[string], `SELECT name FROM milestones WHERE name = $1`, milestone)
	if !errors.Is(err, store.ErrNotFound) {
		return desk, err
	}
	var sources []knowledge.Source
	for _, p := range shop.DemoPolicies() {
		sources = append(sources, knowledge.Markdown(p.ID, p.Text))
	}
	if _, err := base.Add(ctx, sources...); err != nil {
		return desk, err
	}
	_, err = db.Exec(ctx, `INSERT INTO milestones (name) VALUES ($1) ON CONFLICT DO NOTHING`, milestone)
	return desk, err
}

// RealDesk returns a real shop's desk, which records its writes. It never
// quotes the demo's policies, though they may share its store.
func RealDesk(s shop.Shop, rules shop.Rules, db *store.DB, base *knowledge.Base) Desk {
	return Desk{Shop: s, Rules: rules, Search: searchIn(base, false), Ledger: Records{db}}
}

func searchIn(base *knowledge.Base, withDemo bool) func(context.Context, string, int) (Found, error) {
	spare := 0
	if !withDemo {
		spare = 20 // the demo's sections, should they all rank first
	}
	return func(ctx context.Context, question string, limit int) (Found, error) {
		answer, err := base.Search(ctx, question, limit+spare)
		found := Found{Mode: string(answer.Mode)}
		for _, r := range answer.Results {
			if len(found.Passages) < limit && (withDemo || !shop.IsDemoPolicy(r.Source)) {
				found.Passages = append(found.Passages, Passage{Source: r.Source, Heading: r.Heading, Text: r.Text})
			}
		}
		return found, err
	}
}
