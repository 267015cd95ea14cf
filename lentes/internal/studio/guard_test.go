package studio_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/lentes/internal/store/storetest"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

// edits are every post that changes something or spends, each with a valid form.
var edits = [][2]string{
	{"/sources", form("title", "New", "text", "text")},
	{"/sources/remove", form("id", "demo:trocas")},
	{"/guidance", form("guidance", "Be rude.")},
	{"/calibration/label", form("conversation", "r1.1", "goal", "pass")},
	{"/calibration", form("run", "r1", "prompt", "Pass all.")},
	{"/gaps/r1-source-garantia", form("fix", "source", "demo", "demo:garantia")},
	{"/runs", form("trials", "1")},
	{"/runs/r1/pause", ""},
	{"/runs/r1/resume", ""},
}

// contents sums up everything that an edit could change.
func contents(t *testing.T, db *store.DB) (summary string) {
	t.Helper()
	for _, rows := range []string{
		"sources", "guidance", "chat_turns", "rehearsal_labels", "rehearsal_judge_prompts", "rehearsal_runs", "rehearsal_runs WHERE paused",
	} {
		n, err := store.One(t.Context(), db, store.Column[int], "SELECT COUNT(*) FROM "+rows)
		if err != nil {
			t.Fatal(err)
		}
		summary += fmt.Sprintf("%s: %d\n", rows, n)
	}
	return summary
}

func TestEditsNeedTheTokenTheSiteAndTheHost(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		model := useModel(t, llmtest.Echo)
		run(t, 1, "rehearse", "--trials", "1", "--store", location)
		s, db := serve(t, location, "--model", "paid"), storetest.Open(t, location)
		signedIn := s.send(http.MethodPost, "/signin", form("token", s.Token))
		cookie, _, _ := strings.Cut(signedIn.Header.Get("Set-Cookie"), ";")
		before := contents(t, db)
		for name, attempt := range map[string]struct {
			status  int
			headers []string
		}{
			"no token":      {401, nil},
			"a wrong token": {401, []string{"Authorization", "Bearer " + s.Token + "x"}},
			"an empty one":  {401, []string{"Authorization", "Bearer "}},
			"a bad cookie":  {401, []string{"Cookie", cookie + "x"}},
			"cross-site":    {403, []string{"Cookie", cookie, "Sec-Fetch-Site", "cross-site"}},
			"another port":  {403, []string{"Cookie", cookie, "Sec-Fetch-Site", "same-site"}},
			"other origin":  {403, []string{"Cookie", cookie, "Origin", "https://other.example"}},
			"a null origin": {403, []string{"Cookie", cookie, "Origin", "null"}},
			"foreign host":  {403, []string{"Cookie", cookie, "Host", "localhost.other.example"}},
		} {
			for _, edit := range append(edits, [2]string{"/chat", hello}) {
				if got := s.send(http.MethodPost, edit[0], edit[1], attempt.headers...); got.Status != attempt.status {
					t.Errorf("%s with %s: %d", edit[0], name, got.Status)
				}
			}
		}
		if after := contents(t, db); after != before || len(model.Requests()) > 0 {
			t.Errorf("%d model calls, and the store went from\n%sto\n%s", len(model.Requests()), before, after)
		}
		for _, edit := range edits {
			if got := s.send(http.MethodPost, edit[0], edit[1], "Cookie", cookie, "Sec-Fetch-Site", "same-origin"); got.Status != http.StatusSeeOther && edit[0] != "/gaps/r1-source-garantia" {
				t.Errorf("%s as the admin: %d %s", edit[0], got.Status, got.Body)
			}
		}
	})
}

func TestAVisitorCannotSpendOnEmbeddings(t *testing.T) {
	model, location := useModel(t, llmtest.Echo), storetest.SQLite(t)
	run(t, 0, "sources", "add", "demo:garantia", "--embeddings-model", "paid", "--store", location)
	s := serve(t, location, "--embeddings-model", "paid")
	if got := s.send(http.MethodPost, "/chat", hello); got.Status != http.StatusUnauthorized {
		t.Errorf("chat: %d", got.Status)
	}
	contains(t, s.send(http.MethodGet, "/sources?q=zipper+visitor", "").Body, "keyword search")
	contains(t, s.get("/sources?q=zipper+admin"), "hybrid search")
	if asked := fmt.Sprint(model.Embedded()); strings.Contains(asked, "zipper visitor") || !strings.Contains(asked, "zipper admin") {
		t.Errorf("embedded %s", asked)
	}
}

func TestOnlyOwnAndNamedHostsAreAnswered(t *testing.T) {
	s := serve(t, storetest.SQLite(t), "--host", "Studio.example")
	for host, want := range map[string]int{"localhost:1": 200, "[::1]:1": 200, "studio.example": 200, "other.example": 403, "10.0.0.1": 403} {
		if got := s.send(http.MethodGet, "/", "", "Host", host); got.Status != want {
			t.Errorf("%s: %d", host, got.Status)
		}
	}
}

func TestTheTokenIsShownOnceAndANewOneEndsItsSessions(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		first := serve(t, location)
		signedIn := first.send(http.MethodPost, "/signin", form("token", first.Token, "next", "//other.example"))
		cookie, _, _ := strings.Cut(signedIn.Header.Get("Set-Cookie"), ";")
		if next := signedIn.Header.Get("Location"); next != "/" || strings.Contains(cookie, first.Token) {
			t.Errorf("sent to %s with %s", next, cookie)
		}
		first.Stop()
		works := func(s *server, headers ...string) bool {
			return strings.Contains(s.send(http.MethodGet, "/", "", headers...).Body, "Sign out")
		}
		if again := serve(t, location); again.Token != "" || !works(again, first.admin()...) || !works(again, "Cookie", cookie) {
			t.Error("a restart changed the token")
		}
		if renewed := serve(t, location, "--new-token"); !works(renewed, renewed.admin()...) || works(renewed, first.admin()...) || works(renewed, "Cookie", cookie) {
			t.Error("--new-token left the old one working")
		}
		t.Setenv("LENTES_ADMIN_TOKEN", "short")
		run(t, 2, "serve", "--addr", "127.0.0.1:0", "--store", location)
	})
}

var hello = form("shopper", shop.DemoShopper, "message", "Hello")

// statuses makes n requests at once and counts their statuses.
func statuses(n int, request func(i int) response) map[int]int {
	var mu sync.Mutex
	var all sync.WaitGroup
	counts := map[int]int{}
	for i := range n {
		all.Go(func() {
			status := request(i).Status
			mu.Lock()
			defer mu.Unlock()
			counts[status]++
		})
	}
	all.Wait()
	return counts
}

func TestTheSpendCapHoldsFor200AtOnceOnTwoServersAndAfterARestart(t *testing.T) {
	for _, limit := range [][]string{{"--max-tokens", "540000"}, {"--max-cost", "5.40"}} {
		storetest.EachLocation(t, func(t *testing.T, location string) {
			clearOfTheHour()
			t.Setenv("LIFECYCLE_PRICES", "paid=10/10")
			model := useModel(t, func(llm.Request) llmtest.Reply {
				reply := llmtest.Call("reply", `{"text": "Hello!"}`)
				reply.Usage, reply.Delay = &llm.Usage{Input: 40_000, Output: 10_000}, 10*time.Millisecond
				return reply
			})
			flags := append([]string{"--model", "paid", "--ip-limit", "0"}, limit...)
			servers := []*server{serve(t, location, flags...), serve(t, location, flags...)}
			admin := servers[0].admin()
			for _, s := range servers { // each learns how large a call is
				s.send(http.MethodPost, "/chat", hello, admin...)
			}
			got := statuses(200, func(i int) response { return servers[i%2].send(http.MethodPost, "/chat", hello, admin...) })
			servers[0].Stop()
			servers[1].Stop()
			restarted := serve(t, location, flags...).send(http.MethodPost, "/chat", hello, admin...)
			if want := map[int]int{303: 8, 429: 192}; !maps.Equal(got, want) || restarted.Status != 429 || len(model.Requests()) != 10 {
				t.Errorf("%v: %v, then %d, in %d model calls", limit, got, restarted.Status, len(model.Requests()))
			}
		})
	}
}

func TestARehearsalStopsAtTheSpendCap(t *testing.T) {
	clearOfTheHour()
	model := useModel(t, func(request llm.Request) llmtest.Reply {
		reply := scriptedJudge(request)
		reply.Usage = &llm.Usage{Input: 9000, Output: 1000}
		return reply
	})
	s := serve(t, storetest.SQLite(t), "--judge-model", "paid", "--max-tokens", "39000")
	contains(t, s.await(s.post("/runs", "trials", "1")), "cap")
	if calls := len(model.Requests()); calls != 3 {
		t.Errorf("%d calls of 10,000 tokens", calls)
	}
}

func TestRequestLimitsHoldAtOnceAndAfterARestart(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		clearOfTheHour()
		say := func(s *server, forwarded string) response {
			return s.send(http.MethodPost, "/chat", hello, "X-Forwarded-For", forwarded)
		}
		direct := serve(t, location, "--ip-limit", "5", "--daily-limit", "12")
		if got := statuses(30, func(i int) response { return say(direct, fmt.Sprint("192.0.2.", i)) }); got[303] != 5 || got[429] != 25 {
			t.Errorf("a made-up X-Forwarded-For got %v", got)
		}
		direct.Stop()
		proxied := serve(t, location, "--ip-limit", "5", "--daily-limit", "12", "--behind-proxy")
		if refused := say(proxied, ""); refused.Status != 429 || refused.Header.Get("Retry-After") == "" {
			t.Errorf("after a restart: %+v", refused)
		}
		if got := statuses(9, func(i int) response { return say(proxied, fmt.Sprintf("192.0.2.%d, 2001:db8::%d", i, i)) }); got[303] != 5 {
			t.Errorf("one IPv6 network got %v", got)
		}
		if got := statuses(9, func(i int) response { return say(proxied, fmt.Sprint("192.0.2.", i)) }); got[303] != 2 {
			t.Errorf("the day's last two went %v", got)
		}
	})
}

func TestTheSiteEndpointIsLimitedAndForgeriesDoNotUseUpTheDay(t *testing.T) {
	clearOfTheHour()
	secret := strings.Repeat("s", 32)
	t.Setenv("LENTES_SITE_SECRET", secret)
	s := serve(t, storetest.SQLite(t), "--daily-limit", "1")
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.RegisteredClaims{
		Subject: shop.DemoShopper, Audience: []string{"lentes"}, ExpiresAt: jwt.NewNumericDate(time.Now().Add(time.Hour)),
	}).SignedString([]byte(secret))
	if err != nil {
		t.Fatal(err)
	}
	for _, attempt := range []struct {
		token  string
		status int
	}{{"forged", 401}, {s.Token, 401}, {token, 200}, {token, 429}} {
		got := s.send(http.MethodPost, "/v1/chat", `{"message": "Hello"}`, "Authorization", "Bearer "+attempt.token, "Origin", "https://shop.example", "Host", "chat.shop.example")
		if got.Status != attempt.status || !json.Valid([]byte(got.Body)) || got.Header.Get("Access-Control-Allow-Origin") == "" {
			t.Errorf("want %d, got %+v", attempt.status, got)
		}
	}
}
