package knowledge_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/lifecycle/lentes/internal/knowledge"
)

const publicAddress = "93.184.215.14"

// fakeWeb is a Fetcher on a made-up network: names resolve from a table, and
// every dial is noted and then sent to one loopback server.
func fakeWeb(t *testing.T, names map[string][]string) (web knowledge.Fetcher, dialed func() []string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(servePage))
	t.Cleanup(server.Close)
	var mu sync.Mutex
	var targets []string
	web.Timeout = time.Minute
	web.Resolve = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		mu.Lock()
		defer mu.Unlock()
		if answers := names[host]; len(answers) > 0 { // each lookup takes the next answer
			host, names[host] = answers[0], append(answers[1:], answers[len(answers)-1])
		}
		address, err := netip.ParseAddr(host)
		return []netip.Addr{address}, err
	}
	web.Dial = func(ctx context.Context, _, target string) (net.Conn, error) {
		mu.Lock()
		defer mu.Unlock()
		targets = append(targets, target)
		return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
	}
	return web, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Compact(slices.Clone(targets))
	}
}

func servePage(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/latin":
		w.Header().Set("Content-Type", "text/html; charset=iso-8859-1")
		_, _ = io.WriteString(w, "<h1>Devolu\xe7\xe3o</h1><p>30 dias</p>")
	case "/go":
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
	case "/loop":
		http.Redirect(w, r, "/loop", http.StatusFound)
	case "/big":
		_, _ = io.WriteString(w, strings.Repeat("word ", 1_100_000))
	case "/pdf":
		_, _ = io.WriteString(w, "%PDF-1.7")
	case "/slow":
		<-r.Context().Done()
	default:
		http.NotFound(w, r)
	}
}

func TestFetchReadsAPublicPageThroughARedirect(t *testing.T) {
	web, _ := fakeWeb(t, map[string][]string{"shop.example": {publicAddress}})
	sources, err := web.Fetch(t.Context(), "http://shop.example/go?to=/latin#top")
	if want := []string{"http://shop.example/go?to=/latin [Devolução] 30 dias"}; err != nil || !slices.Equal(outlineOf(sources), want) {
		t.Errorf("%q: %v", outlineOf(sources), err)
	}
}

func TestFetchNeverDialsAPrivateAddress(t *testing.T) {
	for _, location := range []string{
		"http://127.0.0.1/latin", "http://[::1]/latin", "http://[::ffff:10.0.0.1]/latin", "http://169.254.1.1/latin",
		"http://0.0.0.0/latin", "http://[fd00::1]/latin", "http://inside.example/latin", "http://shop.example:5432/latin",
		"http://shop.example/go?to=http://inside.example/latin",
		"http://rebinds.example/go?to=/latin",
	} {
		web, dialed := fakeWeb(t, map[string][]string{
			"shop.example": {publicAddress}, "inside.example": {"192.168.0.7"}, "rebinds.example": {publicAddress, "10.0.0.1"},
		})
		_, err := web.Fetch(t.Context(), location)
		if targets := dialed(); !errors.Is(err, knowledge.ErrNotPublic) || len(targets) > 0 && !slices.Equal(targets, []string{publicAddress + ":80"}) {
			t.Errorf("%s dialed %v: %v", location, targets, err)
		}
	}
}

func TestFetchLimits(t *testing.T) {
	for location, want := range map[string]string{
		"http://shop.example/big":                  "over the limit of 5 MiB",
		"http://shop.example/loop":                 "more than 5 redirects",
		"http://shop.example/pdf":                  `sent "application/pdf"`,
		"http://shop.example/gone":                 "404 Not Found",
		"http://shop.example/slow":                 "no answer within",
		"http://shop.example/go?to=file:///policy": "unsupported protocol",
		"file:///policy":                           "must look like https://",
		"http://me:secret@shop.example/latin":      "with a password",
	} {
		web, _ := fakeWeb(t, map[string][]string{"shop.example": {publicAddress}})
		if strings.HasSuffix(location, "/slow") {
			web.Timeout = 50 * time.Millisecond
		}
		if _, err := web.Fetch(t.Context(), location); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", location, err, want)
		}
	}
}
