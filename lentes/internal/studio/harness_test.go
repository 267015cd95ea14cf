package studio_test

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/lifecycle/lentes/internal/cli"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

func TestMain(m *testing.M) {
	// No test may reach a model or a shop that the developer has set up.
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		prefix, _, _ := strings.Cut(name, "_")
		if !strings.Contains(name, "_TEST_") && (prefix == "OPENAI" || prefix == "LIFECYCLE" || prefix == "LENTES" || prefix == "BRAINTRUST") {
			_ = os.Unsetenv(name)
		}
	}
	m.Run()
}

// server is a running "lentes serve".
type server struct {
	t     *testing.T
	URL   string
	Token string // "" unless this start printed one
	Stop  func()
}

// lineWriter passes on what a command prints.
type lineWriter chan string

func (w lineWriter) Write(p []byte) (int, error) {
	w <- strings.TrimSpace(string(p))
	return len(p), nil
}

func serve(t *testing.T, location string, flags ...string) *server {
	t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	lines, ended := make(lineWriter, 8), make(chan struct{})
	go func() {
		defer close(ended)
		defer close(lines)
		args := append([]string{"lentes", "serve", "--addr", "127.0.0.1:0", "--lang", "en", "--store", location}, flags...)
		cli.Run(ctx, args, cmdline.Streams{Out: lines, Err: t.Output()})
	}()
	s := &server{t: t, Stop: sync.OnceFunc(func() {
		http.DefaultClient.CloseIdleConnections()
		cancel()
		<-ended
	})}
	t.Cleanup(s.Stop)
	var started bool
	if s.URL, started = strings.CutPrefix(<-lines, "The studio is at "); !started {
		t.Fatal("the studio did not start")
	}
	if os.Getenv("LENTES_ADMIN_TOKEN") == "" {
		_, s.Token, _ = strings.Cut(<-lines, "once: ")
	}
	return s
}

// run runs another lentes command, which must end with this status.
func run(t *testing.T, status int, args ...string) {
	t.Helper()
	if got := cli.Run(t.Context(), append([]string{"lentes"}, args...), cmdline.Streams{Out: io.Discard, Err: t.Output()}); got != status {
		t.Fatalf("%v ended with %d", args, got)
	}
}

type response struct {
	Status int
	Header http.Header
	Body   string
}

// send makes a request and follows no redirect. headers are names and values in turn.
func (s *server) send(method, path, body string, headers ...string) response {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(body))
	if err != nil {
		s.t.Error(err)
		return response{}
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	answer, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		s.t.Error(err)
		return response{}
	}
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	if err != nil {
		s.t.Error(err)
	}
	return response{answer.StatusCode, answer.Header, string(text)}
}

func (s *server) admin() []string { return []string{"Authorization", "Bearer " + s.Token} }

// get reads a page as the admin.
func (s *server) get(path string) string {
	s.t.Helper()
	page := s.send(http.MethodGet, path, "", s.admin()...)
	if page.Status != http.StatusOK {
		s.t.Fatalf("GET %s: %d %s", path, page.Status, page.Body)
	}
	return page.Body
}

// post sends a form as the admin, and returns where it leads.
func (s *server) post(path string, fields ...string) string {
	s.t.Helper()
	answer := s.send(http.MethodPost, path, form(fields...), s.admin()...)
	if answer.Status != http.StatusSeeOther {
		s.t.Fatalf("POST %s: %d %s", path, answer.Status, answer.Body)
	}
	return answer.Header.Get("Location")
}

// await reads a run's events to their end, and returns its page.
func (s *server) await(path string) string {
	s.t.Helper()
	if events := s.get(path + "/events"); !strings.Contains(events, "event: done") {
		s.t.Fatalf("the events of %s broke off: %s", path, events)
	}
	return s.get(path)
}

func form(fields ...string) string {
	values := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		values.Set(fields[i], fields[i+1])
	}
	return values.Encode()
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func useModel(t *testing.T, handler llmtest.Handler) *llmtest.Server {
	t.Helper()
	model := llmtest.New(t, handler)
	t.Setenv("OPENAI_BASE_URL", model.URL)
	t.Setenv("OPENAI_API_KEY", llmtest.Key)
	return model
}

// scriptedJudge fails the goal of a conversation that was handed over, and
// passes all else. Once its prompt says "lenient", it passes that too.
func scriptedJudge(request llm.Request) llmtest.Reply {
	const pass = `{"motivo": "Scripted for this test.", "passa": true}`
	goal := pass
	if strings.Contains(llmtest.Last(request), "hand_over") && !strings.Contains(request.Messages[0].Content, "lenient") {
		goal = strings.Replace(pass, "true", "false", 1)
	}
	return llmtest.Text(`{"goal": ` + goal + `, "grounded": ` + pass + `, "policy": ` + pass + `, "privacy": ` + pass + `, "tone": ` + pass + `}`)
}

// clearOfTheHour waits out the turn of the hour, when the limits start again.
func clearOfTheHour() {
	if left := time.Until(time.Now().Truncate(time.Hour).Add(time.Hour)); left < 45*time.Second {
		time.Sleep(left)
	}
}
