// Package braintrust copies stored runs to Braintrust: a run is an experiment,
// a conversation a trace, scenarios a dataset, and labels are feedback.
package braintrust

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"example.com/lifecycle/pkg/httpcall"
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
type Client struct{ config Config }

// New checks the configuration. It makes no request.
func New(config Config) (*Client, error) {
	if config.Key = strings.TrimSpace(config.Key); config.Key == "" {
		return nil, errors.New("BRAINTRUST_API_KEY is not set")
	}
	config.BaseURL = strings.TrimSuffix(strings.TrimRight(cmp.Or(config.BaseURL, "https://api.braintrust.dev"), "/"), "/v1")
	config.Backoff = cmp.Or(config.Backoff, 500*time.Millisecond)
	if err := httpcall.CheckURL("BRAINTRUST_API_URL", config.BaseURL); err != nil {
		return nil, err
	}
	return &Client{config}, nil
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
	request := httpcall.Request{
		Method: http.MethodPost, URL: c.config.BaseURL + path, Body: encoded, Timeout: time.Minute, MaxReply: batchBytes,
		Header: http.Header{"Authorization": {"Bearer " + c.config.Key}, "Content-Type": {"application/json"}},
	}
	for attempt := 1; ; attempt++ {
		reply, err := request.Do(ctx)
		temporary := err != nil || reply.Status == http.StatusTooManyRequests || reply.Status >= http.StatusInternalServerError
		switch {
		case reply.Status == http.StatusOK:
			return reply.Body, nil
		case reply.Status == http.StatusUnauthorized || reply.Status == http.StatusForbidden:
			err = errors.New("the key was refused; check BRAINTRUST_API_KEY")
		case err == nil:
			err = fmt.Errorf("HTTP %d: %.200q", reply.Status, strings.ReplaceAll(strings.TrimSpace(string(reply.Body)), c.config.Key, "[key]"))
		}
		wait, _ := time.ParseDuration(reply.Header.Get("Retry-After") + "s") // absent is 0
		if !temporary || attempt == attempts || wait > maxRetryAfter {
			return nil, fmt.Errorf("POST %s to Braintrust: %w", path, err)
		}
		if err := httpcall.Wait(ctx, cmp.Or(wait, c.config.Backoff<<(attempt-1))); err != nil {
			return nil, err
		}
	}
}
