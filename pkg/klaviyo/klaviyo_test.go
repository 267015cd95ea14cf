package klaviyo

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/lifecycle/pkg/apitest"
)

const key = "pk_sample_key"

func connect(t *testing.T, server *httptest.Server) *Client {
	t.Helper()
	t.Cleanup(server.Close)
	c, err := New(Config{Key: key + "\n", BaseURL: server.URL + "/", Impatient: true})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestPagingStaysOnItsHost(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other host was called") }))
	defer other.Close()
	c := connect(t, apitest.Serve(t, apitest.Klaviyo, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Klaviyo-API-Key "+key {
			t.Error("no key")
		}
		if r.URL.Path == "/api/flows" {
			http.Redirect(w, r, other.URL, http.StatusFound)
			return
		}
		id, next := "1", `,"next":"`+other.URL+`/api/metrics?page%5Bcursor%5D=b"`
		if r.URL.Query().Get("page[cursor]") == "b" {
			id, next = "2", ""
		}
		w.Header().Set("Content-Type", mediaType)
		fmt.Fprintf(w, `{"data":[{"type":"metric","id":%q,"attributes":{},"links":{"self":"x:y"}}],"links":{"self":"x:y"%s}}`, id, next)
	})))
	items, err := All[Resource[struct{}]](t.Context(), c, "/api/metrics", url.Values{"fields[metric]": {"name"}})
	if err != nil || len(items) != 2 || items[1].ID != "2" {
		t.Errorf("got %v, %v", items, err)
	}
	if err := c.Get(t.Context(), "/api/flows", nil, nil); !errors.Is(err, ErrRejected) {
		t.Errorf("redirect: %v", err)
	}
}

func TestCircularPages(t *testing.T) {
	c := connect(t, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"links":{"next":"/api/metrics?page[cursor]=b"}}`)
	})))
	if _, err := All[any](t.Context(), c, "/api/metrics", nil); err == nil || !strings.Contains(err.Error(), "circle") {
		t.Errorf("got %v", err)
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		method, retryAfter string
		status, calls      int
		want               error
	}{
		{"GET", "0", 429, attempts, ErrUnavailable},
		{"GET", "3600", 429, 1, ErrUnavailable},
		{"GET", "", 500, attempts, ErrUnavailable},
		{"POST", "", 503, attempts, ErrUnavailable},
		{"POST", "", 500, 1, ErrUnavailable},
		{"GET", "", 401, 1, ErrAuth},
		{"GET", "", 404, 1, ErrNotFound},
		{"POST", "", 409, 1, ErrConflict},
		{"POST", "", 400, 1, ErrRejected},
	} {
		var calls atomic.Int64
		client := connect(t, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			w.Header().Set("Retry-After", c.retryAfter)
			w.WriteHeader(c.status)
			fmt.Fprintf(w, `{"errors":[{"detail":"bad %s"}]}`, key)
		})))
		err := client.call(t.Context(), c.method, "/api/events", "", nil, nil)
		if !errors.Is(err, c.want) || int(calls.Load()) != c.calls || !strings.Contains(err.Error(), "bad [key]") {
			t.Errorf("%+v: %d calls, %v", c, calls.Load(), err)
		}
	}
}

func TestPaceFitsBothWindows(t *testing.T) {
	for path, limit := range map[string][2]int{"/api/flows/a": {3, 60}, "/api/metrics": {10, 150}} {
		synctest.Test(t, func(t *testing.T) {
			var (
				p    pacer
				sent []time.Time
			)
			for i := range 400 {
				if err := p.wait(t.Context(), http.MethodGet, path); err != nil {
					t.Fatal(err)
				}
				sent = append(sent, time.Now())
				for w, window := range []time.Duration{time.Second, time.Minute} {
					if i >= limit[w] && sent[i].Sub(sent[i-limit[w]]) < window {
						t.Fatalf("%s: call %d is over the limit for %s", path, i, window)
					}
				}
			}
		})
	}
}

func TestNewRefuses(t *testing.T) {
	for _, config := range []Config{{}, {Key: key, BaseURL: "a.example"}, {Key: key, BaseURL: "http://a.example"}} {
		if _, err := New(config); err == nil {
			t.Errorf("%+v was accepted", config)
		}
	}
}

func TestEqualsKeepsText(t *testing.T) {
	if got, want := Equals("email", `a"),b\`), `equals(email,"a\"),b\\")`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
