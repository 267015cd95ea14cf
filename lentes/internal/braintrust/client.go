// Package braintrust copies stored runs to Braintrust: a run is an experiment,
// a conversation a trace, scenarios a dataset, and labels are feedback.
package braintrust

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	attempts = 4
	// batchBytes stays well under the 6 MiB that Braintrust's own SDK allows itself.
	batchBytes    = 1 << 20
	maxRetryAfter = time.Minute
)

// Config says where runs go.
type Config struct {
	Key     string
	BaseURL string // default: the US region
	Project string
	Backoff time.Duration // the first wait between attempts; default 0.5 s
}

// Client talks to one Braintrust project.
type Client struct {
	config Config
	http   *http.Client
}

// New checks the configuration. It makes no request.
func New(config Config) (*Client, error) {
	if config.Key = strings.TrimSpace(config.Key); config.Key == "" {
		return nil, errors.New("BRAINTRUST_API_KEY is not set")
	}
	config.BaseURL = strings.TrimSuffix(strings.TrimRight(cmp.Or(config.BaseURL, "https://api.braintrust.dev"), "/"), "/v1")
	config.Backoff = cmp.Or(config.Backoff, 500*time.Millisecond)
	u, err := url.Parse(config.BaseURL)
	if err != nil || u.Host == "" || u.Scheme != "https" && (u.Scheme != "http" || u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback()) {
		return nil, errors.New("BRAINTRUST_API_URL must be an https:// URL, or http:// on this machine")
	}
	return &Client{config, &http.Client{
		Timeout:       time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// object is a project, a dataset or an experiment to be made.
type object struct {
	Name       string `json:"name"`
	Project    string `json:"project_id,omitempty"`
	Dataset    string `json:"dataset_id,omitempty"`
	Base       string `json:"base_exp_id,omitempty"`
	Parameters any    `json:"metadata,omitempty"`
}

// ensure returns an object's id. Braintrust answers a known name with the
// object that it has, so a retry makes no second one.
func (c *Client) ensure(ctx context.Context, kind string, o object) (string, error) {
	body, err := c.post(ctx, "/v1/"+kind, o)
	if err != nil {
		return "", err
	}
	var made struct{ ID string }
	if json.Unmarshal(body, &made) != nil || made.ID == "" {
		return "", fmt.Errorf("POST /v1/%s: the reply is not what Braintrust's API sends; check BRAINTRUST_API_URL", kind)
	}
	return made.ID, nil
}

// insert writes rows in batches. Each has its own id, so a repeat replaces it.
func (c *Client) insert(ctx context.Context, kind, id string, rows []row) error {
	var batch struct {
		Events []json.RawMessage `json:"events"`
	}
	size := 0
	for i, r := range rows {
		encoded, err := json.Marshal(r)
		if err != nil {
			return err
		}
		batch.Events, size = append(batch.Events, encoded), size+len(encoded)
		if size >= batchBytes || i == len(rows)-1 {
			if _, err := c.post(ctx, "/v1/"+kind+"/"+url.PathEscape(id)+"/insert", batch); err != nil {
				return err
			}
			batch.Events, size = nil, 0
		}
	}
	return nil
}

func (c *Client) post(ctx context.Context, path string, payload any) ([]byte, error) {
	encoded, err := json.Marshal(payload)
	if err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		body, status, wait, err := c.send(ctx, path, encoded)
		passing := err != nil || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
		switch {
		case err == nil && status == http.StatusOK:
			return body, nil
		case status == http.StatusUnauthorized || status == http.StatusForbidden:
			err = errors.New("the key was refused; check BRAINTRUST_API_KEY")
		case err == nil:
			err = fmt.Errorf("HTTP %d: %.200q", status, bytes.ReplaceAll(bytes.TrimSpace(body), []byte(c.config.Key), []byte("[key]")))
		}
		if !passing || attempt == attempts || wait > maxRetryAfter {
			return nil, fmt.Errorf("POST %s to Braintrust: %w", path, err)
		}
		select {
		case <-time.After(cmp.Or(wait, c.config.Backoff<<(attempt-1))):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (c *Client) send(ctx context.Context, path string, payload []byte) (body []byte, status int, retryAfter time.Duration, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.config.BaseURL+path, bytes.NewReader(payload))
	if err != nil {
		return nil, 0, 0, err
	}
	request.Header.Set("Authorization", "Bearer "+c.config.Key)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return nil, 0, 0, errors.Unwrap(err) // the wrapper only repeats the path
	}
	defer func() { _ = response.Body.Close() }()
	seconds, _ := strconv.ParseFloat(response.Header.Get("Retry-After"), 64)
	body, err = io.ReadAll(io.LimitReader(response.Body, batchBytes))
	return body, response.StatusCode, time.Duration(seconds * float64(time.Second)), err
}
