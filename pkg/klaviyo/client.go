// Package klaviyo is the transport for Klaviyo's REST API: the key, paging,
// rate limits and retries. Callers bring the types of what they read.
package klaviyo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/pkg/httpcall"
)

// Revision is the version of the API that this suite is written against.
const Revision = "2026-07-15"

const (
	mediaType     = "application/vnd.api+json"
	attempts      = 6
	maxRetryAfter = 2 * time.Minute // the longest rate window is a minute
	maxReplyBytes = 64 << 20
)

// Config says how to reach an account.
type Config struct {
	Key     string // a private API key
	BaseURL string // Klaviyo's own when empty
	// Impatient turns pacing off and shortens the waits between attempts, for a test's server.
	Impatient bool
}

// FromEnv reads KLAVIYO_API_KEY and KLAVIYO_BASE_URL.
func FromEnv(getenv func(string) string) Config {
	return Config{Key: getenv("KLAVIYO_API_KEY"), BaseURL: getenv("KLAVIYO_BASE_URL")}
}

// Client calls one account. It is safe for concurrent use.
type Client struct {
	key     string
	base    *url.URL
	pace    *pacer
	backoff time.Duration
}

// New checks the configuration. It makes no request.
func New(config Config) (*Client, error) {
	key := strings.TrimSpace(config.Key)
	if key == "" {
		return nil, errors.New("KLAVIYO_API_KEY is not set; create a private key in Klaviyo, under Settings > API keys")
	}
	address := strings.TrimSuffix(strings.TrimRight(cmp.Or(config.BaseURL, "https://a.klaviyo.com"), "/"), "/api")
	if err := httpcall.CheckURL("KLAVIYO_BASE_URL", address); err != nil {
		return nil, err
	}
	base, _ := url.Parse(address) // just checked
	c := &Client{key: key, base: base, pace: &pacer{off: config.Impatient}, backoff: time.Second}
	if config.Impatient {
		c.backoff = time.Millisecond
	}
	return c, nil
}

// Get reads path, such as "/api/flows/" + url.PathEscape(id), into reply.
func (c *Client) Get(ctx context.Context, path string, query url.Values, reply any) error {
	return c.call(ctx, http.MethodGet, path, encode(query), nil, reply)
}

// Post sends body as JSON; reply may be nil. It is tried again only after a 429
// or a 503, which Klaviyo did not act on. After any other [ErrUnavailable] the
// write may or may not have happened.
func (c *Client) Post(ctx context.Context, path string, body, reply any) error {
	payload, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return c.call(ctx, http.MethodPost, path, "", payload, reply)
}

// encode spells a space %20, as Klaviyo's filter guide does.
func encode(query url.Values) string { return strings.ReplaceAll(query.Encode(), "+", "%20") }

func (c *Client) call(ctx context.Context, method, path, query string, payload []byte, reply any) error {
	target := c.base.String() + path
	if query != "" {
		target += "?" + query
	}
	for attempt := 1; ; attempt++ {
		if err := c.pace.wait(ctx, method, path); err != nil {
			return err
		}
		answer, err := c.send(ctx, method, target, payload)
		status, body := answer.Status, answer.Body
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err == nil && status/100 == 2 {
			if reply != nil && len(body) > 0 {
				err = json.Unmarshal(body, reply)
			}
			if err != nil {
				return fmt.Errorf("%s %s: the reply is not what Klaviyo's API sends: %w", method, path, err)
			}
			return nil
		}
		failure := c.failure(method+" "+path, status, body, err)
		untouched := status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
		repeatable := untouched || method == http.MethodGet && errors.Is(failure, ErrUnavailable)
		delay := c.delay(attempt, answer.Header)
		if !repeatable || attempt == attempts || delay > maxRetryAfter {
			return failure
		}
		if err := httpcall.Wait(ctx, delay); err != nil {
			return err
		}
	}
}

// delay is Retry-After, or else a doubling wait, with jitter so that parallel
// calls do not return together.
func (c *Client) delay(attempt int, header http.Header) time.Duration {
	wait := c.backoff << (attempt - 1) / 2
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	}
	return wait + rand.N(c.backoff/2)
}

func (c *Client) send(ctx context.Context, method, target string, payload []byte) (httpcall.Reply, error) {
	header := http.Header{"Authorization": {"Klaviyo-API-Key " + c.key}, "Revision": {Revision}, "Accept": {mediaType}}
	if payload != nil {
		header.Set("Content-Type", mediaType)
	}
	return httpcall.Request{Method: method, URL: target, Header: header, Body: payload, Timeout: time.Minute, MaxReply: maxReplyBytes}.Do(ctx)
}
