package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/agent/offline"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/llm"
)

// players are a cast, ready to play. A nil client is a role with no model.
type players struct {
	agent          agent.Agent
	shopper, judge *llm.Client
}

func (s Stage) hire(cast runs.Cast) (p players, err error) {
	if p.shopper, err = s.client("shopper", cast.Shopper); err != nil {
		return p, err
	}
	if p.judge, err = s.client("judge", cast.Judge); err != nil {
		return p, err
	}
	switch {
	case strings.ContainsAny(cast.AgentURL, "@?"):
		err = errors.New("a run stores its agent's URL, so it takes no password or query; put a secret in LENTES_AGENT_TOKEN")
	case cast.AgentURL != "":
		p.agent, err = agent.NewExternal(cast.AgentURL, s.Getenv("LENTES_AGENT_TOKEN"))
	case cast.Agent != "":
		var client *llm.Client
		client, err = s.client("agent", cast.Agent)
		p.agent = agent.Model{Client: client}
	default:
		p.agent = offline.Agent{}
	}
	return p, err
}

func (s Stage) client(role, model string) (*llm.Client, error) {
	if model == "" {
		return nil, nil
	}
	config := llm.FromEnv(s.Getenv, role, model)
	config.Budget = s.Budget
	client, err := llm.New(config)
	if err != nil {
		return nil, fmt.Errorf("the %s's model %s: %w", role, model, err)
	}
	return client, nil
}

// setShop is a shop of one stored account, which was masked before it was stored.
type setShop struct {
	account shop.Account
	catalog []shop.Product
}

func (s setShop) Account(context.Context, string) (shop.Account, error) {
	s.account.Shopper.Sample = true
	return s.account, nil
}

func (s setShop) ShopperIDs(context.Context, int) ([]string, error) {
	return []string{s.account.Shopper.ID}, nil
}

func (s setShop) Catalog(context.Context) ([]shop.Product, error) { return s.catalog, nil }
