// Package httpcall makes one HTTP request that carries a secret or a
// customer's data, and sends it nowhere but where the user said.
package httpcall

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

// CheckURL refuses an address to which a secret would travel in the clear.
// name is how the user knows the setting; the address is never repeated.
func CheckURL(name, address string) error {
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		local := strings.EqualFold(u.Hostname(), "localhost") || net.ParseIP(u.Hostname()).IsLoopback()
		if u.Scheme == "https" || u.Scheme == "http" && local {
			return nil
		}
	}
	return fmt.Errorf("%s must be an https:// URL, or http:// on this machine", name)
}

// Request is a call and its limits.
type Request struct {
	Method, URL string
	Header      http.Header
	Body        []byte
	Timeout     time.Duration
	MaxReply    int64 // bytes
}

// Reply is what the server answered, whatever the status.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// client keeps enough connections for a rehearsal's workers, and follows no redirect.
var client = sync.OnceValue(func() *http.Client {
	return &http.Client{
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 256, IdleConnTimeout: time.Minute,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
})

// Do sends the request once. Its errors leave out the URL, whose query may
// hold a secret or name a customer.
func (r Request) Do(ctx context.Context) (Reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, r.Timeout, fmt.Errorf("no answer within %v", r.Timeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return Reply{}, withoutURL(err)
	}
	request.Header = r.Header.Clone() // the client adds to it
	response, err := client().Do(request)
	if err != nil {
		return Reply{}, withoutURL(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, r.MaxReply+1))
	if err != nil {
		return Reply{}, err
	}
	if int64(len(body)) > r.MaxReply {
		return Reply{}, fmt.Errorf("the answer is over %d MiB", r.MaxReply>>20)
	}
	return Reply{response.StatusCode, response.Header, body}, nil
}

func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

// Wait pauses between attempts, or until ctx ends.
func Wait(ctx context.Context, delay time.Duration) error {
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
