package runs

import (
	"context"
	"time"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/scenario"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/store"
)

// World is the shop as it stood when a run began. A worker or a rerun needs no
// other access to the shop, and day 30 stays day 30.
type World struct {
	Now      time.Time      `json:"now"`
	Rules    shop.Rules     `json:"rules"`
	Zone     string         `json:"zone,omitempty"` // Rules.Zone, which has no JSON form
	Catalog  []shop.Product `json:"catalog,omitempty"`
	Guidance agent.Guidance `json:"guidance"`
	// Knowledge changes whenever a source does.
	Knowledge string `json:"knowledge,omitempty"`
}

// Clock is the shop's time in a case.
func (w World) Clock(c Case) time.Time {
	if c.Scenario.AsOf.IsZero() {
		return w.Now
	}
	return c.Scenario.AsOf
}

// Case is a scenario with the masked account of its shopper.
type Case struct {
	Scenario scenario.Scenario `json:"scenario"`
	Account  shop.Account      `json:"account,omitzero"`
	// Instructions are an imported agent's system prompt.
	Instructions string `json:"instructions,omitempty"`
}

// World returns the shop that a run is rehearsed in.
func (b Book) World(ctx context.Context, run string) (World, error) {
	var world World
	err := b.DB.QueryRow(ctx, `SELECT world FROM rehearsal_runs WHERE id = $1`, run).Scan(store.JSON(&world))
	if err == nil && world.Zone != "" {
		world.Rules.Zone, err = time.LoadLocation(world.Zone)
	}
	return world, err
}

// Cases returns a run's scenarios, by id.
func (b Book) Cases(ctx context.Context, run string) ([]Case, error) {
	return store.All(ctx, b.DB, caseColumns, `SELECT body FROM rehearsal_cases WHERE run = $1 ORDER BY scenario`, run)
}

func caseColumns(c *Case) []any { return []any{store.JSON(c)} }
