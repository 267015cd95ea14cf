package llm

import (
	"context"
	"errors"
	"fmt"
)

// The ways in which a call fails. Test for them with errors.Is.
var (
	ErrAuth        = errors.New("the endpoint refused the key or the account has no credit")
	ErrNotFound    = errors.New("the endpoint does not have this model or path")
	ErrRejected    = errors.New("the endpoint rejected the request")
	ErrUnavailable = errors.New("the endpoint is unavailable")
	ErrRefusal     = errors.New("the model refused to answer")
	ErrTruncated   = errors.New("the answer was cut off at the token limit")
	ErrEmpty       = errors.New("the endpoint returned no answer")
	ErrBudget      = errors.New("spending cap reached")
)

// Error is a failed call. It never holds the key.
type Error struct {
	Kind   error // one of the Err values
	Status int   // the HTTP status of a failure, or 0
	Detail string
}

func (e *Error) Error() string {
	text := e.Kind.Error()
	if e.Status != 0 {
		text += fmt.Sprintf(" (HTTP %d)", e.Status)
	}
	if e.Detail != "" {
		text += ": " + e.Detail
	}
	return text
}

func (e *Error) Unwrap() error { return e.Kind }

// Fatal reports whether every further call would fail as this one did, so that
// a batch should stop instead of moving on to its next item.
func Fatal(err error) bool {
	return errors.Is(err, ErrAuth) || errors.Is(err, ErrNotFound) || errors.Is(err, ErrBudget) ||
		errors.Is(err, context.Canceled)
}
