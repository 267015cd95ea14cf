package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// errorBody is OpenAI's error object, with what other providers add to it.
type errorBody struct {
	Message  string          `json:"message"`
	Code     json.RawMessage `json:"code"`
	Metadata struct {        // OpenRouter
		Reasons []string `json:"reasons"`
		Type    string   `json:"error_type"`
	} `json:"metadata"`
	Details []struct { // Gemini
		RetryDelay string `json:"retryDelay"`
	} `json:"details"`
}

// readErrorBody takes the object alone, or in an array as Gemini sends it. Any
// other body is its own message.
func readErrorBody(body []byte) errorBody {
	var parsed struct {
		Error errorBody `json:"error"`
	}
	_ = json.Unmarshal(bytes.Trim(body, "[] \r\n"), &parsed)
	parsed.Error.Message = cmp.Or(parsed.Error.Message, string(body))
	return parsed.Error
}

func mentions(message string, phrases ...string) bool {
	message = strings.ToLower(message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

// classify names a failure. The status alone would mislead: some gateways send
// 200 with the real one in the body, OpenRouter sends 403 for one flagged input,
// and a bad key (Gemini), no credit (Anthropic) or an unknown model (OpenRouter) is a 400.
func classify(status int, body errorBody) *Error {
	code := strings.Trim(string(body.Code), `"`)
	if status == http.StatusOK {
		status, _ = strconv.Atoi(code)
	}
	saying := func(phrases ...string) bool {
		return status == http.StatusBadRequest && mentions(body.Message, phrases...)
	}
	failure := &Error{Kind: ErrRejected, Status: status, Detail: body.Message}
	switch {
	case len(body.Metadata.Reasons) > 0, mentions(code+" "+body.Metadata.Type, "content_policy", "content_filter", "refusal"):
		failure.Kind = ErrRefusal
	case status == http.StatusUnauthorized, status == http.StatusPaymentRequired, status == http.StatusForbidden,
		code == "insufficient_quota", saying("valid api key", "api key expired", "credit balance"):
		failure.Kind = ErrAuth
	case status == http.StatusNotFound, status >= 300 && status < 400, code == "model_not_found", saying("not a valid model"):
		failure.Kind = ErrNotFound
	case status == 0, status == http.StatusRequestTimeout, status == http.StatusTooManyRequests, status >= 500:
		failure.Kind = ErrUnavailable
	}
	return failure
}

// retryAfter returns the wait that an endpoint asks for, or zero.
func retryAfter(header http.Header, body errorBody) time.Duration {
	waits := []string{header.Get("Retry-After-Ms") + "ms", header.Get("Retry-After") + "s"}
	for _, detail := range body.Details {
		waits = append(waits, detail.RetryDelay)
	}
	for _, text := range waits {
		if wait, err := time.ParseDuration(text); err == nil {
			return max(wait, time.Nanosecond)
		}
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(date), time.Nanosecond)
	}
	return 0
}
