// Package studio is the web interface of lentes: pages rendered from the values
// that the agent, the rehearsals and the scoreboard already expose.
package studio

import (
	"context"
	"embed"
	"errors"
	"log"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/quota"
	"example.com/lifecycle/lentes/internal/rehearsal"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/scenario"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/site"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/i18n"
)

//go:embed pages static
var files embed.FS

// pageSize is the most rows that a list reads, however many are stored.
const pageSize = 25

// Config is what a studio shows and who may use it. Every model in it must
// spend from Meter's budget.
type Config struct {
	DB        *store.DB
	Knowledge *knowledge.Base
	Web       knowledge.Fetcher
	Chats     agent.Chats
	// Site is the chat endpoint for the shop's site, or nil.
	Site http.Handler

	Stage rehearsal.Stage
	Cast  runs.Cast
	// Scenarios reads the scenarios afresh for each run.
	Scenarios func() ([]scenario.Scenario, error)
	Workers   int
	// Lenses are the files and folders on the scoreboard; none is the built-in lenses.
	Lenses []string

	Token Token
	Meter quota.Meter
	// Hosts are the names to answer to, besides this machine's own addresses.
	Hosts []string
	// BehindProxy takes a caller's address from X-Forwarded-For.
	BehindProxy bool
	Lang        i18n.Lang
	Log         *log.Logger
}

// Studio serves the pages.
type Studio struct {
	Config
	pages templates
	demo  bool

	// life ends when the studio stops, and with it the runs and event streams.
	life    context.Context
	jobs    jobs
	streams atomic.Int32
}

// Serve runs a studio until ctx ends, and then lets the requests in flight finish.
func Serve(ctx context.Context, listener net.Listener, config Config) error {
	config.Chats.Desk.Live = nil // trying the agent never writes to the shop
	config.Stage.DailyCap, config.Stage.Reports = &config.Meter.Limits, new(sync.Map)
	ctx, stop := context.WithCancel(ctx)
	s := &Studio{Config: config, pages: parseTemplates(), life: ctx}
	s.jobs.running, s.jobs.halted = map[string]*job{}, map[string]error{}
	defer s.jobs.all.Wait()
	defer stop()
	_, s.demo = config.Chats.Desk.Shop.(shop.Demo)

	server := &http.Server{
		Handler: s.routes(), ErrorLog: s.Log,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	return errors.Join(server.Shutdown(grace), server.Close())
}

func (s *Studio) routes() http.Handler {
	pages := http.NewServeMux()
	open := func(pattern string, act action) { pages.Handle(pattern, s.handle(act)) }
	// A real shop's pages may show its shoppers, so only the demo's are open to all.
	view := func(pattern string, act action) {
		if !s.demo {
			act = adminOnly(act)
		}
		open(pattern, act)
	}
	edit := func(pattern string, act action) { open(pattern, adminOnly(withForm(act))) }

	pages.Handle("GET /static/{file}", cached(http.FileServerFS(files)))
	open("/", func(*visit) error { return errNotFound })
	open("GET /signin", s.signInPage)
	open("POST /signin", withForm(s.signIn))
	open("POST /signout", s.signOut)

	view("GET /{$}", s.runsPage)
	view("GET /runs", s.runsPage)
	edit("POST /runs", s.metered(s.startRun))
	view("GET /runs/{run}", s.runPage)
	view("GET /runs/{run}/events", s.runEvents)
	edit("POST /runs/{run}/pause", s.pauseRun)
	edit("POST /runs/{run}/resume", s.metered(s.resumeRun))
	view("GET /runs/{run}/{place}", s.conversationPage)
	view("GET /gaps", s.gapsPage)
	view("GET /gaps/{gap}", s.gapPage)
	edit("POST /gaps/{gap}", s.metered(s.fixAndRerun))
	view("GET /compare", s.comparePage)
	view("GET /calibration", s.calibrationPage)
	edit("POST /calibration", s.metered(s.rejudge))
	view("GET /calibration/label", s.labelPage)
	edit("POST /calibration/label", s.saveLabel)

	view("GET /chat", s.chatPage)
	view("POST /chat", withForm(s.metered(s.say)))
	view("GET /sources", s.sourcesPage)
	view("GET /sources/view", s.sourcePage)
	edit("POST /sources", s.addSource)
	edit("POST /sources/remove", s.removeSource)
	view("GET /guidance", s.guidancePage)
	edit("POST /guidance", s.editGuidance)
	view("GET /limits", s.limitsPage)

	view("GET /lenses", s.lensesPage)
	view("GET /lenses/view", s.lensPage)

	all := http.NewServeMux()
	all.Handle("/", s.guard(pages))
	if s.Site != nil {
		all.HandleFunc(site.Path, s.serveSite)
	}
	return all
}

func cached(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=300")
		next.ServeHTTP(w, r)
	})
}

func (s *Studio) limitsPage(v *visit) error {
	today, err := s.Meter.Today(v.Context())
	if err != nil {
		return err
	}
	return v.show("limits", struct {
		Today  quota.Today
		Limits quota.Limits
	}{today, s.Meter.Limits})
}
