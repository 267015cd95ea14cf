package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/agent/offline"
	"example.com/lifecycle/lentes/internal/klaviyo"
	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/site"
	"example.com/lifecycle/lentes/internal/store"
	rest "example.com/lifecycle/pkg/klaviyo"
	"example.com/lifecycle/pkg/llm"
)

func shopFlag() cli.Flag {
	return &cli.StringFlag{Name: "shop", Usage: "the shop's settings `FILE`", EnvVars: []string{"LENTES_SHOP"}, DefaultText: "the demo shop"}
}

// deskFlags are what openDesk and newAgent read.
func deskFlags() []cli.Flag {
	return append([]cli.Flag{
		shopFlag(),
		&cli.StringFlag{Name: "model", Usage: "the `MODEL` for every role, or offline", DefaultText: "$LIFECYCLE_MODEL, or offline"},
		&cli.StringFlag{Name: "agent-model", Usage: "the agent's own `MODEL`, or offline"},
	}, embeddingFlags()...)
}

func agentURLFlag() cli.Flag {
	return &cli.StringFlag{Name: "agent-url", Usage: "use your own agent, at this `URL`"}
}

// liveWritesFlag has no environment variable: going live is always typed.
func liveWritesFlag() cli.Flag {
	return &cli.BoolFlag{Name: "live-writes", Usage: "really send coupons, returns and hand-overs to the shop", DisableDefaultText: true}
}

// openDesk opens the shop that the flags name, and keeps its knowledge indexed.
// Call done when finished with it.
func openDesk(c *cli.Context, db *store.DB) (desk agent.Desk, done func(), err error) {
	base, err := newKnowledge(c, db, nil)
	if err != nil {
		return desk, nil, err
	}
	desk, closeShop, err := openDeskOn(c, db, base)
	if err != nil {
		return desk, nil, err
	}
	stop := embedInBackground(c, base)
	return desk, func() { stop(); closeShop() }, nil
}

// openDeskOn is openDesk for a command that looks after the knowledge itself.
func openDeskOn(c *cli.Context, db *store.DB, base *knowledge.Base) (desk agent.Desk, done func(), err error) {
	settings := shop.Settings{Source: shop.DemoSource, Rules: shop.DemoRules()}
	if path := c.String("shop"); path != "" {
		if settings, err = shop.LoadSettings(path); err != nil {
			return desk, nil, err
		}
	}
	var live shop.Writer
	if c.Bool("live-writes") {
		if live, err = liveWriter(c, settings); err != nil {
			return desk, nil, err
		}
	}
	if settings.Source == shop.DemoSource {
		desk, err = agent.DemoDesk(c.Context, db, base)
		desk.Rules, desk.Live = settings.Rules, live
		return desk, func() {}, err
	}
	readKey := strings.TrimSpace(os.Getenv("KLAVIYO_API_KEY"))
	if readKey != "" && readKey == strings.TrimSpace(os.Getenv("KLAVIYO_WRITE_KEY")) {
		return desk, nil, errors.New("KLAVIYO_API_KEY and KLAVIYO_WRITE_KEY are the same key; the MCP server gets the first, so give it a read-only key of its own")
	}
	account, err := klaviyo.Open(c.Context, klaviyo.Config{ReadKey: readKey, Command: settings.MCPCommand, Environ: os.Environ()}, settings)
	if err != nil {
		return desk, nil, err
	}
	desk = agent.RealDesk(account, settings.Rules, db, base)
	desk.Live = live
	return desk, account.Close, nil
}

// liveWriter is the only place where a way to change a real account is made.
func liveWriter(c *cli.Context, settings shop.Settings) (shop.Writer, error) {
	var writers shop.Writers
	if settings.Webhook != "" {
		hook, err := site.NewWebhook(settings.Webhook, os.Getenv("LENTES_WEBHOOK_SECRET"))
		if err != nil {
			return nil, err
		}
		writers = append(writers, hook)
	}
	if settings.Source == shop.KlaviyoSource {
		config := rest.FromEnv(os.Getenv)
		if config.Key = os.Getenv("KLAVIYO_WRITE_KEY"); strings.TrimSpace(config.Key) == "" {
			return nil, errors.New("--live-writes needs KLAVIYO_WRITE_KEY, a private key apart from the one that reads")
		}
		account, err := klaviyo.NewWriter(c.Context, config, settings.Rules.Coupons)
		if err != nil {
			return nil, err
		}
		writers = append(writers, account)
	}
	if len(writers) == 0 {
		return nil, errors.New("--live-writes has nowhere to write: the demo shop is made up; name a real shop or a webhook with --shop")
	}
	return writers, nil
}

// siteEndpoint returns the chat endpoint for the shop's site, or nil when
// LENTES_SITE_SECRET is unset. Until the command ends, it also sends again the
// live writes that the shop has not received.
func siteEndpoint(c *cli.Context, chats agent.Chats) (http.Handler, error) {
	secret := os.Getenv("LENTES_SITE_SECRET")
	if secret == "" {
		return nil, nil //nolint:nilnil // the endpoint is optional
	}
	warn := func(err error) { fmt.Fprintf(c.App.ErrWriter, "lentes: %s: %v\n", site.Path, err) }
	endpoint, err := site.NewEndpoint(chats, secret, warn)
	if err != nil {
		return nil, err
	}
	go chats.Desk.KeepSending(c.Context, time.Minute, warn)
	return endpoint, nil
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
