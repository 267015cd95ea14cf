package studio_test

import (
	"bytes"
	"html"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/lifecycle/lentes/internal/klaviyo/klaviyotest"
	"example.com/lifecycle/lentes/internal/store/storetest"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

var links = regexp.MustCompile(` (?:href|src)="([^"#]+)`)

// crawl follows links from the home page and returns each page's text. It takes
// a few pages of each kind, and fails on a dead link or one to another site.
func crawl(t *testing.T, s *server, lang string, queue ...string) map[string]string {
	t.Helper()
	pages, kinds := map[string]string{}, map[string]int{}
	digits := regexp.MustCompile(`\d+|=[^&]*`)
	for queue = append(queue, "/"); len(queue) > 0; queue = queue[1:] {
		path := queue[0]
		kind := digits.ReplaceAllString(path, "")
		if _, seen := pages[path]; seen || kinds[kind] == 4 || strings.Contains(path, "lang=") {
			continue
		}
		kinds[kind]++
		page := s.send(http.MethodGet, path, "", append(s.admin(), "Cookie", "lentes_lang="+lang)...)
		if pages[path] = page.Body; page.Status >= http.StatusBadRequest || strings.Contains(page.Body, "%!") {
			t.Errorf("%s: %d\n%s", path, page.Status, page.Body)
		}
		for _, link := range links.FindAllStringSubmatch(page.Body, -1) {
			if target := html.UnescapeString(link[1]); strings.HasPrefix(target, "/") && !strings.HasPrefix(target, "//") {
				queue = append(queue, target)
			} else {
				t.Errorf("%s links to %s", path, target)
			}
		}
	}
	return pages
}

func TestEveryPageOpensInBothLanguagesAndTextStaysText(t *testing.T) {
	const markup = `"'><script>alert(1)</script>`
	storetest.EachLocation(t, func(t *testing.T, location string) {
		useModel(t, func(request llm.Request) llmtest.Reply {
			if !request.Params.JSON {
				return llmtest.Text(markup)
			}
			return llmtest.Text(strings.ReplaceAll(scriptedJudge(request).Content, "Scripted for this test.", strings.ReplaceAll(markup, `"`, `\"`)))
		})
		scenarios := filepath.Join(t.TempDir(), "scenarios.yaml")
		quoted := "'" + strings.ReplaceAll(markup, "'", "''") + "'"
		text := "scenarios:\n  - {id: odd, shopper: demo-1, goal: " + quoted + ", script: [" + quoted + "], must: [{say: ['never said']}]}\n"
		if err := os.WriteFile(scenarios, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		s := serve(t, location, "--agent-model", "any", "--judge-model", "any", "--scenarios", scenarios)
		crawl(t, s, "en") // an empty store

		s.await(s.post("/runs", "trials", "2"))
		contains(t, s.await(s.post("/gaps/r1-answer", "fix", "guidance", "guidance", "</textarea>"+markup, "note", markup)), "still open", "guidance v2")
		s.post("/sources", "title", markup, "text", markup)
		s.post("/calibration/label", "conversation", "r1.1", "goal", "fail", "note", markup)
		s.await(s.post("/calibration", "run", "r1", "prompt", "</textarea>"+markup))
		chat := s.post("/chat", "shopper", "demo-1", "message", markup)
		for _, lang := range []string{"pt", "en"} {
			shown := 0
			for path, page := range crawl(t, s, lang, chat, "/sources?q="+url.QueryEscape(markup), "/signin?next=/"+url.QueryEscape(markup)) {
				if strings.Contains(page, "<script>alert") {
					t.Errorf("%s holds markup from outside", path)
				}
				if strings.Contains(page, "&lt;script&gt;alert") {
					shown++
				}
			}
			if shown < 10 {
				t.Errorf("only %d pages showed the text, so the test shows little", shown)
			}
		}
	})
}

func TestAGapOfOneTrialIsProvedAgainstABaseline(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	s.await(s.post("/runs", "trials", "1"))
	contains(t, s.await(s.post("/gaps/r1-source-garantia", "fix", "source", "demo", "demo:garantia")), ": fixed.", "r3 is a baseline")
	contains(t, s.get("/compare?b=r1"), "Scenarios that moved")
}

func TestLabellingShowsNoVerdict(t *testing.T) {
	useModel(t, scriptedJudge)
	s := serve(t, storetest.SQLite(t), "--judge-model", "any")
	s.await(s.post("/runs", "trials", "1"))
	contains(t, s.get("/runs/r1/1"), "Scripted for this test.", "passed")
	if page := s.get("/calibration/label?run=r1"); !strings.Contains(page, "r1.1") || regexp.MustCompile(`Scripted for|passed|failed`).MatchString(page) {
		t.Error(page)
	}
}

func TestAPausedRunResumesAfterARestart(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		model := useModel(t, llmtest.Always(llmtest.Hang()))
		s := serve(t, location, "--judge-model", "any")
		path := s.post("/runs", "trials", "1")
		contains(t, s.await(s.post(path+"/pause")), "Paused", "Resume here")
		s.Stop()
		model.Handle(scriptedJudge)
		again := serve(t, location)
		again.Token = s.Token
		contains(t, again.await(again.post(path+"/resume")), "errors: 0", "Never summed")
	})
}

func TestRealShoppersAreForTheAdminAlone(t *testing.T) {
	account, folder, location := klaviyotest.New(t), t.TempDir(), storetest.SQLite(t)
	for _, pair := range account.Env() {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	settings, scenarios := filepath.Join(folder, "shop.yaml"), filepath.Join(folder, "scenarios.yaml")
	if err := os.WriteFile(settings, []byte(account.Settings()), 0o600); err != nil {
		t.Fatal(err)
	}
	run(t, 0, "scenarios", "generate", "--shop", settings, "--shopper", "01CUSTOM", "--out", scenarios, "--store", location)
	t.Setenv("LENTES_SITE_SECRET", strings.Repeat("s", 32))
	s := serve(t, location, "--shop", settings, "--scenarios", scenarios, "--live-writes")
	chat := s.post("/chat", "shopper", "01CUSTOM", "message", "quero um cupom")
	contains(t, s.get(chat), "Caneca gravada", "Recorded, not sent")
	s.await(s.post("/runs", "trials", "1"))
	if len(account.Posts) > 0 {
		t.Errorf("the studio wrote to the account: %v", account.Posts)
	}
	for path := range crawl(t, s, "en", chat) {
		if got := s.send(http.MethodGet, path, ""); got.Status != http.StatusUnauthorized && !strings.HasPrefix(path, "/static/") {
			t.Errorf("%s without the token: %d", path, got.Status)
		}
	}

	// The demo's studio is open to all, but not on what the real shop left in its store.
	demo := serve(t, location)
	for _, path := range []string{"/runs", "/gaps", "/compare", "/calibration"} {
		if got := demo.send(http.MethodGet, path, ""); got.Status != http.StatusOK || strings.Contains(got.Body, "r1") {
			t.Errorf("%s without the token: %d %s", path, got.Status, got.Body)
		}
	}
	for _, path := range []string{chat, "/runs/r1", "/runs/latest/1", "/runs/r1/events", "/gaps?run=r1", "/calibration/label?run=r1", "/compare?a=r1&b=r1"} {
		if got := demo.send(http.MethodGet, path, ""); got.Status != http.StatusUnauthorized && got.Status != http.StatusNotFound {
			t.Errorf("%s without the token: %d", path, got.Status)
		}
	}
}

func TestSourcesFromAnUploadAndRefusals(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	upload := func(name, content string) response {
		var body bytes.Buffer
		parts := multipart.NewWriter(&body)
		file, _ := parts.CreateFormFile("file", name) // a buffer does not fail
		_, _ = file.Write([]byte(content))
		_ = parts.Close()
		return s.send(http.MethodPost, "/sources", body.String(), append(s.admin(), "Content-Type", parts.FormDataContentType())...)
	}
	upload("gifts.md", "# Gifts\nOld text")
	contains(t, upload("gifts.md", "# Gifts\nWe wrap for free").Header.Get("Location"), "replaced")
	contains(t, s.get("/sources?q=wrapping"), "We wrap for free")
	contains(t, upload("gifts.pdf", "%PDF").Body, "cannot read a .pdf file")
	contains(t, upload("big.txt", strings.Repeat("a", 5<<20)).Body, "over 5 MiB")
	for location, want := range map[string]string{s.URL + "/limits": "only public addresses", "studio.go": "must look like https://"} {
		contains(t, s.send(http.MethodPost, "/sources", form("url", location), s.admin()...).Body, want)
	}
}
