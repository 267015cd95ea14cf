package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
	"unicode"
)

const (
	maxReplyBytes  = 128 << 20 // a full batch of large embeddings
	maxRetryAfter  = 2 * time.Minute
	idleConns      = 256
	shortestSecret = 20
)

// exchange carries one call's own data past go-openai, to the transport and back.
type exchange struct {
	patch    func(body map[string]any)
	answered bool
	extras   extras
	latency  time.Duration
}

type exchangeKey struct{}

func (e *exchange) in(ctx context.Context) context.Context {
	return context.WithValue(ctx, exchangeKey{}, e)
}

// transport sits under go-openai, where raw bodies and headers can be seen. It
// retries, and hands up only replies that succeeded.
type transport struct {
	http     *http.Client
	key      string
	attempts int
	backoff  time.Duration

	mu          sync.Mutex
	pausedUntil time.Time // a Retry-After holds back every call, not only the one that got it
}

func newTransport(config Config) *transport {
	return &transport{
		key:      config.APIKey,
		attempts: cmp.Or(config.Attempts, defaultAttempts),
		backoff:  cmp.Or(config.Backoff, defaultBackoff),
		http: &http.Client{
			Timeout: cmp.Or(config.Timeout, defaultTimeout),
			Transport: &http.Transport{
				Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
				MaxIdleConnsPerHost: idleConns, IdleConnTimeout: time.Minute, TLSHandshakeTimeout: 15 * time.Second,
			},
			// The prompt and the key go only where the user said.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// Do implements openai.HTTPDoer.
func (t *transport) Do(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	call, _ := ctx.Value(exchangeKey{}).(*exchange)
	body, err := call.body(request.Body)
	if err != nil {
		return nil, err
	}
	var backoff time.Duration
	for attempt := 1; ; attempt++ {
		if err := t.wait(ctx, backoff); err != nil {
			return nil, err
		}
		reply, asked, failure := t.attempt(request, body, call)
		if failure == nil {
			call.answered = true
			return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(reply))}, nil
		}
		if !errors.Is(failure, ErrUnavailable) {
			return nil, failure
		}
		switch {
		case attempt >= t.attempts:
			failure.Detail = fmt.Sprintf("after %d attempts: %s", attempt, failure.Detail)
			return nil, failure
		case asked > maxRetryAfter:
			failure.Detail = fmt.Sprintf("it asks for a wait of %s: %s", asked.Round(time.Second), failure.Detail)
			return nil, failure
		case asked > 0:
			t.pause(asked)
			backoff = 0
		default:
			backoff = t.backoff << (attempt - 1)
			backoff -= rand.N(backoff/2 + 1) // jitter, so that parallel calls do not return together
		}
	}
}

func (e *exchange) body(original io.Reader) ([]byte, error) {
	raw, err := io.ReadAll(original)
	if err != nil || e.patch == nil {
		return raw, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(raw, &fields); err != nil {
		return nil, err
	}
	body := make(map[string]any, len(fields))
	for name, value := range fields {
		body[name] = value
	}
	e.patch(body)
	return json.Marshal(body)
}

// attempt returns a reply, or a failure and the wait that the endpoint asks for.
func (t *transport) attempt(template *http.Request, body []byte, call *exchange) ([]byte, time.Duration, *Error) {
	request := template.Clone(template.Context())
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	request.Body, _ = request.GetBody()
	request.ContentLength = int64(len(body))

	start := time.Now()
	response, err := t.http.Do(request)
	if err != nil {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err // the URL may hold a secret
		}
		return nil, 0, &Error{Kind: ErrUnavailable, Detail: err.Error()}
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return nil, 0, &Error{Kind: ErrUnavailable, Detail: err.Error()}
	}
	call.latency, call.extras = time.Since(start), extras{}
	// A proxy may echo the key. A short one is a local server's stand-in, such as "ollama".
	if key := []byte(t.key); len(key) >= shortestSecret && bytes.Contains(reply, key) {
		reply = bytes.ReplaceAll(reply, key, []byte("[key]"))
	}
	_ = json.Unmarshal(reply, &call.extras) // go-openai reports a body that cannot be read
	if response.StatusCode != http.StatusOK || isSet(call.extras.Error) {
		said := readErrorBody(reply)
		return nil, retryAfter(response.Header, said), classify(response.StatusCode, said)
	}
	return reply, 0, nil
}

func isSet(value json.RawMessage) bool { return len(value) > 0 && string(value) != "null" }

func (t *transport) pause(d time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if until := time.Now().Add(d); until.After(t.pausedUntil) {
		t.pausedUntil = until
	}
}

func (t *transport) wait(ctx context.Context, backoff time.Duration) error {
	t.mu.Lock()
	d := max(backoff, time.Until(t.pausedUntil))
	t.mu.Unlock()
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// printable makes an endpoint's words fit for a log: no key, one short line.
func (t *transport) printable(text string) string {
	const shortestKey, longest = 4, 300
	if len(t.key) >= shortestKey {
		text = strings.ReplaceAll(text, t.key, "[key]")
	}
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}
