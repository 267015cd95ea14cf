package cli

import (
	"cmp"
	"os"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/agent/offline"
	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/llm"
)

func shopFlag() cli.Flag {
	return &cli.StringFlag{Name: "shop", Usage: "the shop's settings `FILE`", EnvVars: []string{"LENTES_SHOP"}, DefaultText: "the demo shop"}
}

// deskFlags are what openDesk and newAgent read.
func deskFlags() []cli.Flag {
	return []cli.Flag{
		shopFlag(),
		&cli.StringFlag{Name: "model", Usage: "the `MODEL` for every role, or offline", DefaultText: "$LIFECYCLE_MODEL, or offline"},
		&cli.StringFlag{Name: "agent-model", Usage: "the agent's own `MODEL`, or offline"},
	}
}

func agentURLFlag() cli.Flag {
	return &cli.StringFlag{Name: "agent-url", Usage: "use your own agent, at this `URL`"}
}

// liveWritesFlag has no environment variable: going live is always typed.
func liveWritesFlag() cli.Flag {
	return &cli.BoolFlag{Name: "live-writes", Usage: "really send coupons, returns and hand-overs to the shop", DisableDefaultText: true}
}

// openDesk opens the shop that the flags name. Call done when finished with it.
func openDesk(c *cli.Context, db *store.DB) (desk agent.Desk, done func(), err error) {
	desk, err = agent.DemoDesk(c.Context, db, knowledge.New(db))
	return desk, func() {}, err
}

// newAgent returns the agent that the flags name. A model spends from budget,
// which may be nil.
func newAgent(c *cli.Context, budget *llm.Budget) (agent.Agent, error) {
	if url := c.String("agent-url"); url != "" {
		return agent.NewExternal(url, os.Getenv("LENTES_AGENT_TOKEN"))
	}
	config := llm.FromEnv(os.Getenv, "agent", cmp.Or(c.String("agent-model"), c.String("model")))
	if config.Model == "" || config.Model == offline.Name {
		return offline.Agent{}, nil
	}
	config.Budget = budget
	client, err := llm.New(config)
	return agent.Model{Client: client}, err
}
