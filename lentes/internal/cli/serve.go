package cli

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"math"
	"net"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/quota"
	"example.com/lifecycle/lentes/internal/rehearsal"
	"example.com/lifecycle/lentes/internal/scenario"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/site"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/lentes/internal/studio"
	"example.com/lifecycle/pkg/cmdline"
)

func serveCommand() *cli.Command {
	return &cli.Command{
		Name:  "serve",
		Usage: "open the studio: chat, rehearse, fix and calibrate in a browser",
		Description: "Edits and spending need the admin token: LENTES_ADMIN_TOKEN, or one that is\n" +
			"generated and printed at the first start. For the four limits, 0 is no limit.\n\nExamples:\n" +
			"  lentes serve\n  lentes serve --model gpt-4.1-mini --shop shop.yaml --scenarios scenarios/",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "addr", Value: "127.0.0.1:8787", Usage: "listen on `HOST:PORT`"},
			&cli.StringSliceFlag{Name: "host", Usage: "also answer to this host `NAME`"},
			&cli.BoolFlag{Name: "behind-proxy", Usage: "take callers' addresses from X-Forwarded-For", DisableDefaultText: true},
			&cli.BoolFlag{Name: "new-token", Usage: "replace the generated admin token, and end its sessions", DisableDefaultText: true},
			&cli.UintFlag{Name: "ip-limit", Value: 120, Usage: "allow `N` requests an hour from one IP address"},
			&cli.UintFlag{Name: "daily-limit", Value: 2000, Usage: "allow `N` requests a day in all"},
			&cli.UintFlag{Name: "max-tokens", Value: 5_000_000, Usage: "spend at most `N` model tokens a day"},
			&cli.Float64Flag{Name: "max-cost", Usage: "spend at most `USD` a day; needs LIFECYCLE_PRICES"},
			&cli.StringSliceFlag{Name: "scenarios", Usage: "rehearse the scenarios in `PATH`", DefaultText: "the demo's"},
			&cli.StringSliceFlag{Name: "lenses", Usage: "show the lenses in `PATH` on the scoreboard", DefaultText: "the built-in ones"},
			&cli.UintFlag{Name: "workers", Value: rehearsal.DefaultWorkers, Usage: "hold `N` conversations of a run at a time"},
		}, deskFlags(), castFlags(), []cli.Flag{agentURLFlag(), liveWritesFlag(), storeFlag(), cmdline.LangFlag()}),
		Action: withStore(serve),
	}
}

func serve(c *cli.Context, db *store.DB) error {
	config, done, err := studioConfig(c, db)
	if err != nil {
		return err
	}
	defer done()
	listener, err := new(net.ListenConfig).Listen(c.Context, "tcp", c.String("addr"))
	if err != nil {
		return fmt.Errorf("%w; choose another --addr", err)
	}
	var secret string
	if chosen := os.Getenv("LENTES_ADMIN_TOKEN"); chosen == "" {
		config.Token, secret, err = studio.StoredToken(c.Context, db, c.Bool("new-token"))
	} else if config.Token, err = studio.ChosenToken(chosen); err == nil && c.Bool("new-token") {
		err = errors.New("--new-token replaces a generated token, but LENTES_ADMIN_TOKEN is set; change that instead")
	}
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	announce(c, listener.Addr(), secret, config.Site != nil)
	defer embedInBackground(c, config.Knowledge)()
	return studio.Serve(c.Context, listener, config)
}

// studioConfig builds every model on the meter's one budget. Call done when finished.
func studioConfig(c *cli.Context, db *store.DB) (config studio.Config, done func(), err error) {
	limits := quota.Limits{
		PerAddress: int(c.Uint("ip-limit")), PerDay: int(c.Uint("daily-limit")),
		Tokens: int(c.Uint("max-tokens")), Dollars: c.Float64("max-cost"),
	}
	if limits.Dollars < 0 || math.IsNaN(limits.Dollars) {
		return config, nil, cmdline.Usage(c, "--max-cost takes an amount of dollars")
	}
	if workers := c.Uint("workers"); workers < 1 || workers > maxWorkers {
		return config, nil, cmdline.Usage(c, "--workers takes 1 to %d", maxWorkers)
	}
	host, _, _ := net.SplitHostPort(c.String("addr")) // Listen reports a bad one
	config = studio.Config{
		DB: db, Web: knowledge.Web(), Cast: castOf(c), Workers: int(c.Uint("workers")), Lenses: c.StringSlice("lenses"),
		Meter: quota.Meter{DB: db, Limits: limits, Now: time.Now},
		Hosts: append(c.StringSlice("host"), cmp.Or(host, "localhost")), BehindProxy: c.Bool("behind-proxy"),
		Lang: cmdline.Lang(c), Log: log.New(c.App.ErrWriter, "", log.LstdFlags),
	}
	budget := config.Meter.Budget(nil)
	if config.Stage, err = newStage(c, db, budget); err != nil {
		return config, nil, err
	}
	config.Knowledge, config.Chats.Records = config.Stage.Knowledge, agent.Records{DB: db}
	if config.Chats.Agent, err = newAgent(c, budget); err != nil {
		return config, nil, err
	}
	if config.Chats.Desk, done, err = openDeskOn(c, db, config.Knowledge); err != nil {
		return config, nil, err
	}
	config.Scenarios = studioScenarios(c.StringSlice("scenarios"), config.Chats.Desk)
	if config.Site, err = siteEndpoint(c, config.Chats); err == nil && c.IsSet("scenarios") {
		_, err = config.Scenarios()
	}
	if err == nil && config.Site == nil && c.Bool("live-writes") {
		err = errors.New("--live-writes applies to the site's chat, which needs LENTES_SITE_SECRET; the studio's own chat never writes")
	}
	if err != nil {
		done()
	}
	return config, done, err
}

func studioScenarios(paths []string, desk agent.Desk) func() ([]scenario.Scenario, error) {
	return func() ([]scenario.Scenario, error) {
		if len(paths) > 0 {
			return scenario.Load(paths)
		}
		if _, isDemo := desk.Shop.(shop.Demo); isDemo {
			return scenario.Demo()
		}
		return nil, errors.New("a real shop needs its own scenarios: write them with 'lentes scenarios generate', and start the studio with --scenarios")
	}
}

func announce(c *cli.Context, listening net.Addr, secret string, withSite bool) {
	host, port, _ := net.SplitHostPort(listening.String())
	ip := net.ParseIP(host)
	if ip.IsUnspecified() {
		host = "localhost"
	}
	address, lang, out := "http://"+net.JoinHostPort(host, port), cmdline.Lang(c), c.App.Writer
	fmt.Fprintln(out, lang.T("O estúdio está em %s", "The studio is at %s", address))
	if secret != "" {
		fmt.Fprintln(out, lang.T("Token de administração, mostrado só desta vez: %s", "Admin token, shown only this once: %s", secret))
		fmt.Fprintln(out, lang.T("Para entrar: %s", "To sign in: %s", address+"/signin#"+secret))
	} else if os.Getenv("LENTES_ADMIN_TOKEN") == "" {
		fmt.Fprintln(out, lang.T("Vale o token de administração de antes; --new-token gera outro.", "The earlier admin token still holds; --new-token makes another."))
	}
	if withSite {
		fmt.Fprintln(out, lang.T("O chat do site está em %s", "The site's chat is at %s", address+site.Path))
	}
	if !ip.IsLoopback() {
		fmt.Fprintln(c.App.ErrWriter, lang.T(
			"Outras máquinas alcançam este endereço, em HTTP puro. Ponha um proxy com TLS na frente.",
			"Other machines can reach this address, over plain HTTP. Put a TLS proxy in front."))
	}
}
