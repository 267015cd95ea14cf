package klaviyo

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// The ways in which a call fails. Test for them with errors.Is.
var (
	ErrAuth        = errors.New("the key was refused; check KLAVIYO_API_KEY and its scopes")
	ErrNotFound    = errors.New("not found")
	ErrConflict    = errors.New("it already exists")
	ErrRejected    = errors.New("the request was rejected")
	ErrUnavailable = errors.New("the service is unavailable")
)

// Error is a failed call. It never holds the key.
type Error struct {
	Kind    error  // one of the Err values
	Request string // method and path
	Status  int    // 0 when there was no reply
	Detail  string // Klaviyo's own words
}

func (e *Error) Error() string {
	text := fmt.Sprintf("Klaviyo, %s: %v", e.Request, e.Kind)
	if e.Status != 0 {
		text += fmt.Sprintf(" (HTTP %d)", e.Status)
	}
	if e.Detail != "" {
		text += fmt.Sprintf(": %.300q", e.Detail)
	}
	return text
}

func (e *Error) Unwrap() error { return e.Kind }

func (c *Client) failure(request string, status int, body []byte, cause error) *Error {
	failure := &Error{Kind: ErrRejected, Request: request, Status: status}
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		failure.Kind = ErrAuth
	case status == http.StatusNotFound:
		failure.Kind = ErrNotFound
	case status == http.StatusConflict:
		failure.Kind = ErrConflict
	case cause != nil, status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		failure.Kind = ErrUnavailable
	}
	var reply struct {
		Errors []struct{ Title, Detail string }
	}
	if cause != nil {
		failure.Detail = cause.Error()
	} else if json.Unmarshal(body, &reply) == nil && len(reply.Errors) > 0 {
		failure.Detail = cmp.Or(reply.Errors[0].Detail, reply.Errors[0].Title)
	}
	failure.Detail = strings.ReplaceAll(failure.Detail, c.key, "[key]")
	return failure
}
