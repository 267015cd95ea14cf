// Package klaviyo is the transport for Klaviyo's REST API: the key, paging,
// rate limits and retries. Callers bring the types of what they read.
package klaviyo

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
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
	http    *http.Client
	pace    *pacer
	backoff time.Duration
}

// New checks the configuration. It makes no request.
func New(config Config) (*Client, error) {
	key := strings.TrimSpace(config.Key)
	if key == "" {
		return nil, errors.New("KLAVIYO_API_KEY is not set; create a private key in Klaviyo, under Settings > API keys")
	}
	base, err := url.Parse(strings.TrimSuffix(strings.TrimRight(cmp.Or(config.BaseURL, "https://a.klaviyo.com"), "/"), "/api"))
	if err != nil || base.Host == "" {
		return nil, errors.New("KLAVIYO_BASE_URL is not a URL such as https://a.klaviyo.com")
	}
	local := base.Hostname() == "localhost" || net.ParseIP(base.Hostname()).IsLoopback()
	if base.Scheme != "https" && (base.Scheme != "http" || !local) {
		return nil, errors.New("KLAVIYO_BASE_URL must start with https://, or the key would travel in the clear")
	}
	c := &Client{key: key, base: base, pace: &pacer{off: config.Impatient}, backoff: time.Second}
	if config.Impatient {
		c.backoff = time.Millisecond
	}
	c.http = &http.Client{
		Timeout: time.Minute,
		// The API does not redirect, and the key goes nowhere else.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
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
	return c.write(ctx, http.MethodPost, path, body, reply)
}

// Patch is [Client.Post] for a change to a resource.
func (c *Client) Patch(ctx context.Context, path string, body, reply any) error {
	return c.write(ctx, http.MethodPatch, path, body, reply)
}

func (c *Client) write(ctx context.Context, method, path string, body, reply any) error {
	payload, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return c.call(ctx, method, path, "", payload, reply)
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
		status, header, body, err := c.send(ctx, method, target, payload)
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
		delay := c.delay(attempt, header)
		if !repeatable || attempt == attempts || delay > maxRetryAfter {
			return failure
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return ctx.Err()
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

func (c *Client) send(ctx context.Context, method, target string, payload []byte) (int, http.Header, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, target, bytes.NewReader(payload))
	if err != nil {
		return 0, nil, nil, err
	}
	request.Header.Set("Authorization", "Klaviyo-API-Key "+c.key)
	request.Header.Set("Revision", Revision)
	request.Header.Set("Accept", mediaType)
	if payload != nil {
		request.Header.Set("Content-Type", mediaType)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, nil, errors.Unwrap(err) // without the URL, whose filter may name a customer
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return 0, nil, nil, err
	}
	return response.StatusCode, response.Header, body, nil
}
