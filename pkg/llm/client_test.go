package llm_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

var hello = llm.Request{Messages: []llm.Message{llm.User("olá")}}

func newClient(t *testing.T, config llm.Config) *llm.Client {
	t.Helper()
	client, err := llm.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestTheServerSeesWhatWasAsked(t *testing.T) {
	call := llm.ToolCall{ID: "a", Name: "find", Arguments: `{"q":1}`, Extra: json.RawMessage(`{"google":{"thought_signature":"x"}}`)}
	server := llmtest.New(t, llmtest.Always(llmtest.Reply{ToolCalls: []llm.ToolCall{call}}))
	request := llm.Request{
		Model:    "m",
		Messages: []llm.Message{llm.System("JSON"), llm.User("oi"), {Role: llm.RoleAssistant, ToolCalls: []llm.ToolCall{call}}, llm.ToolResult("a", "")},
		Tools:    []llm.Tool{{Name: "find", Parameters: json.RawMessage(`{"type":"object"}`)}},
		Params:   llm.Params{Temperature: new(0.0), TopP: new(0.7), Seed: new(0), MaxTokens: 9, Stop: []string{"x"}, JSON: true},
	}
	reply, err := server.Client().Chat(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]llm.Request{request}, server.Requests()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]llm.ToolCall{call}, reply.ToolCalls); diff != "" {
		t.Error(diff)
	}
}

func TestReasoningModelsGetOnlyWhatTheyAccept(t *testing.T) {
	request := llm.Request{Model: "gpt-5-mini", Messages: hello.Messages, Params: llm.Steady()}
	request.Params.MaxTokens = 50
	if _, err := llmtest.New(t, llmtest.Echo).Client().Chat(t.Context(), request); err != nil {
		t.Error(err)
	}
}

func TestASettingThatTheModelLacksIsLeftOutAndNamed(t *testing.T) {
	server := llmtest.New(t, func(r llm.Request) llmtest.Reply {
		switch {
		case r.Model == "new" && r.Params.Temperature != nil:
			return llmtest.Reply{Status: 400, Content: "`temperature` is deprecated for this model."}
		case r.Model == "new" && r.Params.JSON:
			return llmtest.Reply{Status: 400, Content: "response_format.type: Input should be 'json_schema'"}
		}
		return llmtest.Text("{}")
	})
	client := server.Client()
	for _, c := range []struct {
		model, without string
		temperature    float64
		requests       int
		want           error
	}{
		{"new", "temperature response_format", 0, 3, nil},
		{"new", "temperature response_format", 0, 4, nil},
		{"old", "", 0, 5, nil},
		{"old", "", 7, 5, llm.ErrRejected},
	} {
		params := llm.Params{Temperature: &c.temperature, JSON: true}
		reply, err := client.Chat(t.Context(), llm.Request{Model: c.model, Messages: []llm.Message{llm.User("JSON")}, Params: params})
		if !errors.Is(err, c.want) || strings.Join(reply.Without, " ") != c.without || len(server.Requests()) != c.requests {
			t.Errorf("%+v: got %v, %v after %d requests", c, reply.Without, err, len(server.Requests()))
		}
	}
}

// Users' fixtures hold this hash. If it changes, they all go stale, and those of
// a retired model can never be recorded again.
func TestTheHashOfARequestNeverChanges(t *testing.T) {
	full := llm.Request{Model: "m", Messages: []llm.Message{llm.System("<é> & \u2028"), llm.User("\"oi\"\n")}, Params: llm.Params{
		Temperature: new(0.0), TopP: new(0.9), PresencePenalty: new(1.0), FrequencyPenalty: new(-0.5),
		Seed: new(7), MaxTokens: 9, Stop: []string{"x"}, ReasoningEffort: "low", JSON: true,
	}}
	if got := hello.Hash() + " " + full.Hash(); got != "dea8deda59ba49db167c421f1211aa76 cb7818f3f22a5b068cd2db83fe41bbf6" {
		t.Error(got)
	}
}

func TestAnAnswerNeverHoldsTheKey(t *testing.T) {
	reply, err := llmtest.New(t, llmtest.Always(llmtest.Text("Bearer "+llmtest.Key))).Client().Chat(t.Context(), hello)
	if err != nil || reply.Content != "Bearer [key]" {
		t.Errorf("got %q, %v", reply.Content, err)
	}
}

func TestVectorsWithNoIndexKeepTheirOrder(t *testing.T) {
	server := llmtest.New(t, nil)
	server.HandleEmbeddings(func([]string) llmtest.Reply {
		return llmtest.Reply{Body: `{"data":[{"embedding":[1]},{"embedding":[2]}]}`}
	})
	vectors, _, err := server.Client().Embed(t.Context(), []string{"a", "b"})
	if diff := cmp.Diff([][]float32{{1}, {2}}, vectors); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestFailures(t *testing.T) {
	for name, c := range map[string]struct {
		reply    llmtest.Reply
		want     error
		attempts int
	}{
		"401":               {llmtest.Fail(401), llm.ErrAuth, 1},
		"402":               {llmtest.Fail(402), llm.ErrAuth, 1},
		"400":               {llmtest.Fail(400), llm.ErrRejected, 1},
		"404":               {llmtest.Fail(404), llm.ErrNotFound, 1},
		"429":               {llmtest.Fail(429), llm.ErrUnavailable, 5},
		"html 502":          {llmtest.Reply{Status: 502, Body: "<html>"}, llm.ErrUnavailable, 5},
		"no credit":         {llmtest.Reply{Status: 429, Body: `{"error":{"message":"x","code":"insufficient_quota"}}`}, llm.ErrAuth, 1},
		"a day's wait":      {llmtest.Reply{Status: 429, Header: http.Header{"Retry-After": {"86400"}}}, llm.ErrUnavailable, 1},
		"redirect":          {llmtest.Reply{Status: 307, Header: http.Header{"Location": {"/v1/chat/completions"}}}, llm.ErrNotFound, 1},
		"error in a 200":    {llmtest.Reply{Body: `{"error":{"message":"x","code":502}}`}, llm.ErrUnavailable, 5},
		"string in a 200":   {llmtest.Reply{Body: `{"error":"x"}`}, llm.ErrUnavailable, 5},
		"page in a 200":     {llmtest.Reply{Body: "<html>"}, llm.ErrEmpty, 1},
		"empty object":      {llmtest.Reply{Body: "{}"}, llm.ErrEmpty, 1},
		"no choices":        {llmtest.NoChoices(), llm.ErrEmpty, 1},
		"blank":             {llmtest.Text(" \n"), llm.ErrEmpty, 1},
		"refusal":           {llmtest.Refuse("no"), llm.ErrRefusal, 1},
		"filtered":          {llmtest.Reply{Content: "so", FinishReason: "content_filter"}, llm.ErrRefusal, 1},
		"gemini bad key":    {llmtest.Reply{Status: 400, Body: `[{"error":{"code":400,"message":"Please pass a valid API key"}}]`}, llm.ErrAuth, 1},
		"gemini's wait":     {llmtest.Reply{Status: 429, Body: `[{"error":{"code":429,"message":"x","details":[{},{"retryDelay":"900s"}]}}]`}, llm.ErrUnavailable, 1},
		"anthropic credit":  {llmtest.Reply{Status: 400, Content: "Your credit balance is too low"}, llm.ErrAuth, 1},
		"unknown model":     {llmtest.Reply{Status: 400, Content: "a/b is not a valid model ID"}, llm.ErrNotFound, 1},
		"flagged input":     {llmtest.Reply{Status: 403, Body: `{"error":{"code":403,"message":"x","metadata":{"reasons":["harassment"]}}}`}, llm.ErrRefusal, 1},
		"error in a choice": {llmtest.Reply{Body: `{"choices":[{"message":{"content":"half"},"error":{"code":502}}]}`}, llm.ErrUnavailable, 1},
		"truncated":         {llmtest.Truncated("half"), llm.ErrTruncated, 1},
	} {
		t.Run(name, func(t *testing.T) {
			server := llmtest.New(t, llmtest.Always(c.reply))
			reply, err := server.Client().Chat(t.Context(), hello)
			if !errors.Is(err, c.want) || reply.Content != "" || len(server.Requests()) != c.attempts {
				t.Errorf("got %q, %v after %d attempts; want %v after %d", reply.Content, err, len(server.Requests()), c.want, c.attempts)
			}
		})
	}
}

func TestArrayContentAndAbsentUsage(t *testing.T) {
	body := `{"choices":[{"message":{"content":[{"type":"text","text":"um "},{"type":"text","text":"dois"}]}}]}`
	reply, err := llmtest.New(t, llmtest.Always(llmtest.Reply{Body: body})).Client().Chat(t.Context(), hello)
	if err != nil || reply.Content != "um dois" || !reply.Usage.Estimated || reply.Usage.Tokens() == 0 {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestRetryAfterIsHonoured(t *testing.T) {
	server := llmtest.New(t, llmtest.Script(llmtest.Reply{Status: 429, Header: http.Header{"Retry-After": {"0.2"}}}, llmtest.Text("ok")))
	start := time.Now()
	if _, err := server.Client().Chat(t.Context(), hello); err != nil || time.Since(start) < 200*time.Millisecond {
		t.Errorf("got %v after %v", err, time.Since(start))
	}
}

func TestCancelEndsACall(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := llmtest.New(t, func(llm.Request) llmtest.Reply { cancel(); return llmtest.Hang() })
	if _, err := server.Client().Chat(ctx, hello); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestAnEchoedKeyIsHidden(t *testing.T) {
	config := llmtest.New(t, llmtest.Echo).Config()
	config.APIKey = "sk-wrong-secret"
	if _, err := newClient(t, config).Chat(t.Context(), hello); !llm.Fatal(err) || strings.Contains(err.Error(), "secret") {
		t.Error(err)
	}
}

func TestCapsHoldUnderConcurrency(t *testing.T) {
	for name, c := range map[string]struct {
		budget *llm.Budget
		prices string
		calls  int
	}{
		"tokens":         {&llm.Budget{MaxTokens: 1050}, "", 10},
		"money":          {&llm.Budget{MaxCost: 0.001}, "test-model=1/2", 7},
		"money no price": {&llm.Budget{MaxCost: 5}, "", 1},
	} {
		server := llmtest.New(t, llmtest.Always(llmtest.Reply{Content: "ok", Usage: &llm.Usage{Input: 60, Output: 40}}))
		config := server.Config()
		config.Budget, config.Prices = c.budget, c.prices
		client := newClient(t, config)
		var group sync.WaitGroup
		for range 64 {
			group.Go(func() {
				if _, err := client.Chat(t.Context(), hello); err != nil && !errors.Is(err, llm.ErrBudget) {
					t.Error(err)
				}
			})
		}
		group.Wait()
		if n := len(server.Requests()); n != c.calls || client.Spent().Tokens() != 100*c.calls {
			t.Errorf("%s: %d calls spent %+v, want %d calls", name, n, client.Spent(), c.calls)
		}
	}
}

func TestConnectionsAreReused(t *testing.T) {
	const inFlight, rounds = 64, 5
	var arrived sync.WaitGroup
	server := llmtest.New(t, func(llm.Request) llmtest.Reply { arrived.Done(); arrived.Wait(); return llmtest.Text("ok") })
	client := server.Client()
	for range rounds {
		var group sync.WaitGroup
		arrived.Add(inFlight)
		for range inFlight {
			group.Go(func() {
				if _, err := client.Chat(t.Context(), hello); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
	}
	if n := server.Connections(); n > 2*inFlight {
		t.Errorf("%d connections for %d rounds of %d calls", n, rounds, inFlight)
	}
}

func TestEmbeddingsArePlacedByIndex(t *testing.T) {
	server := llmtest.New(t, nil)
	vectors, _, err := server.Client().Embed(t.Context(), []string{"um", "dois"})
	if diff := cmp.Diff([][]float32{llmtest.Vector("um"), llmtest.Vector("dois")}, vectors); err != nil || diff != "" {
		t.Error(err, diff)
	}
	server.HandleEmbeddings(func([]string) llmtest.Reply { return llmtest.Reply{Body: `{"data":[{"index":0,"embedding":[1]}]}`} })
	if _, _, err := server.Client().Embed(t.Context(), []string{"um", "dois"}); !errors.Is(err, llm.ErrEmpty) {
		t.Errorf("a missing vector gave %v", err)
	}
}

func TestARolesEndpointNeverGetsTheMainKey(t *testing.T) {
	env := map[string]string{"OPENAI_API_KEY": "main", "LIFECYCLE_MODEL": "m", "LIFECYCLE_JUDGE_BASE_URL": "http://127.0.0.1/v1"}
	getenv := func(name string) string { return env[name] }
	if diff := cmp.Diff(llm.Config{BaseURL: "http://127.0.0.1/v1", Model: "m"}, llm.FromEnv(getenv, "judge", "")); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(llm.Config{APIKey: "main", Model: "flag"}, llm.FromEnv(getenv, "shopper", "flag")); diff != "" {
		t.Error(diff)
	}
}

func TestHashIsStableAndCoversZeroParameters(t *testing.T) {
	request := llm.Request{Model: "m", Messages: hello.Messages}
	if got, want := request.Hash(), "71c51fe3e16cf99094f8421c9265e73f"; got != want {
		t.Errorf("the hash is %s, want %s: every stored recording would go stale", got, want)
	}
	cold := request
	cold.Params.Temperature = new(0.0)
	if cold.Hash() == request.Hash() {
		t.Error("temperature 0 does not change the hash")
	}
}
