// Package llmtest is a loopback server that speaks OpenAI's chat and embeddings
// API, for tests and benchmarks. It refuses requests that the real API refuses.
package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"maps"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"

	"example.com/lifecycle/pkg/llm"
)

// Key is the only API key that the server accepts, and Model the name that
// Config asks for. Any model name is served.
const (
	Key   = "sk-llmtest-0123456789"
	Model = "test-model"
)

// Server is a running endpoint.
type Server struct {
	URL string // the base URL, ending in /v1

	http        *httptest.Server
	mu          sync.Mutex
	chat        Handler
	embed       func(texts []string) Reply
	latency     time.Duration
	requests    []llm.Request
	embedded    [][]string
	connections int
}

// New starts a server that stops with the test.
func New(t testing.TB, chat Handler) *Server {
	t.Helper()
	s := Start(chat)
	t.Cleanup(s.Close)
	return s
}

// Start starts a server that the caller must Close.
func Start(chat Handler) *Server {
	s := &Server{chat: chat, embed: func([]string) Reply { return Reply{} }}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", s.serve(s.answerChat))
	mux.HandleFunc("POST /v1/embeddings", s.serve(s.answerEmbeddings))
	s.http = httptest.NewUnstartedServer(mux)
	s.http.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.locked(func() { s.connections++ })
		}
	}
	s.http.Start()
	s.URL = s.http.URL + "/v1"
	return s
}

// Close stops the server, dropping the requests that it still holds.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

// Config points a client at the server, with short waits between attempts.
func (s *Server) Config() llm.Config {
	return llm.Config{BaseURL: s.URL, APIKey: Key, Model: Model, Backoff: time.Millisecond}
}

// Client returns a client made from Config.
func (s *Server) Client() *llm.Client {
	client, err := llm.New(s.Config())
	if err != nil {
		panic(err)
	}
	return client
}

// Env returns the NAME=value pairs that point a command at the server.
func (s *Server) Env() []string {
	return []string{"OPENAI_BASE_URL=" + s.URL, "OPENAI_API_KEY=" + Key}
}

// Handle replaces the chat handler.
func (s *Server) Handle(chat Handler) { s.locked(func() { s.chat = chat }) }

// HandleEmbeddings lets a test fail or delay embedding requests. A reply with
// no Status and no Body gets each text's Vector.
func (s *Server) HandleEmbeddings(embed func(texts []string) Reply) {
	s.locked(func() { s.embed = embed })
}

// SetLatency delays every reply.
func (s *Server) SetLatency(d time.Duration) { s.locked(func() { s.latency = d }) }

// Requests returns the valid chat requests so far, retries included.
func (s *Server) Requests() (requests []llm.Request) {
	s.locked(func() { requests = slices.Clone(s.requests) })
	return requests
}

// Embedded returns the texts of each valid embeddings request so far.
func (s *Server) Embedded() (batches [][]string) {
	s.locked(func() { batches = slices.Clone(s.embedded) })
	return batches
}

// Connections returns how many connections clients have opened.
func (s *Server) Connections() (n int) {
	s.locked(func() { n = s.connections })
	return n
}

func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

type object = map[string]any

func (s *Server) serve(answer func(body []byte) (Reply, object)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		reply, payload := Reply{Status: http.StatusUnauthorized, Content: "Incorrect API key provided: " + key}, object(nil)
		if key == Key {
			reply, payload = answer(body)
		}
		s.locked(func() { reply.Delay += s.latency })
		select {
		case <-time.After(reply.Delay):
		case <-r.Context().Done():
			return
		}
		status := cmp.Or(reply.Status, http.StatusOK)
		if status != http.StatusOK {
			payload = object{"error": object{"message": cmp.Or(reply.Content, http.StatusText(status)), "type": "error", "param": nil, "code": nil}}
		}
		w.Header().Set("Content-Type", "application/json")
		maps.Copy(w.Header(), reply.Header)
		w.WriteHeader(status)
		if reply.Body != "" {
			_, _ = io.WriteString(w, reply.Body)
		} else {
			_ = json.NewEncoder(w).Encode(payload)
		}
	}
}

func (s *Server) answerChat(body []byte) (Reply, object) {
	request, err := parseChat(body)
	if err != nil {
		return Reply{Status: http.StatusBadRequest, Content: err.Error()}, nil
	}
	var chat Handler
	var serial int
	s.locked(func() {
		s.requests = append(s.requests, request)
		chat, serial = s.chat, len(s.requests)
	})
	reply := chat(request)

	message, finish := object{"role": llm.RoleAssistant, "content": nil, "refusal": nil}, "stop"
	if reply.Refusal != "" {
		message["refusal"] = reply.Refusal
	} else if reply.Content != "" || len(reply.ToolCalls) == 0 {
		message["content"] = reply.Content
	}
	var calls []toolCall
	for i, call := range reply.ToolCalls {
		id := cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", serial, i))
		calls = append(calls, toolCall{ID: id, Type: "function", Function: function{call.Name, call.Arguments}, Extra: call.Extra})
		message["tool_calls"], finish = calls, "tool_calls"
	}
	usage := cmp.Or(reply.Usage, &llm.Usage{Input: len(body) / 4, Output: len(reply.Content)/4 + 1})
	return reply, object{
		"id": fmt.Sprintf("chatcmpl-%d", serial), "object": "chat.completion", "created": time.Now().Unix(), "model": request.Model,
		"choices": []object{{"index": 0, "message": message, "finish_reason": cmp.Or(reply.FinishReason, finish)}},
		"usage":   object{"prompt_tokens": usage.Input, "completion_tokens": usage.Output, "total_tokens": usage.Tokens()},
	}
}

func (s *Server) answerEmbeddings(body []byte) (Reply, object) {
	const maxInputs = 2048
	var request struct {
		Model string   `json:"model"`
		Input []string `json:"input"`
	}
	err := json.Unmarshal(body, &request)
	if err != nil || request.Model == "" || len(request.Input) == 0 || len(request.Input) > maxInputs || slices.Contains(request.Input, "") {
		return Reply{Status: http.StatusBadRequest, Content: "embeddings need a model and 1 to 2048 texts, none of them empty"}, nil
	}
	var embed func([]string) Reply
	s.locked(func() { s.embedded, embed = append(s.embedded, request.Input), s.embed })

	// Last to first: only the index says which text a vector belongs to.
	var data []object
	for i, text := range slices.Backward(request.Input) {
		data = append(data, object{"object": "embedding", "index": i, "embedding": Vector(text)})
	}
	usage := object{"prompt_tokens": len(body) / 4, "total_tokens": len(body) / 4}
	return embed(request.Input), object{"object": "list", "model": request.Model, "data": data, "usage": usage}
}

// Dimensions is the length of a Vector.
const Dimensions = 256

// Vector embeds a text as a unit-length bag of hashed words, so texts that share
// words are close. It knows nothing of meaning.
func Vector(text string) []float32 {
	vector := make([]float32, Dimensions)
	vector[0] = 0.01 // never the zero vector
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		hash := fnv.New32a()
		_, _ = io.WriteString(hash, word)
		vector[hash.Sum32()%Dimensions]++
	}
	var squares float64
	for _, v := range vector {
		squares += float64(v * v)
	}
	for i := range vector {
		vector[i] /= float32(math.Sqrt(squares))
	}
	return vector
}
