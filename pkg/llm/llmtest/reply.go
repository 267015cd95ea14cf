package llmtest

import (
	"encoding/json"
	"net/http"
	"sync/atomic"
	"time"

	"example.com/lifecycle/pkg/llm"
)

// Reply is what the server does with one request.
type Reply struct {
	Content      string
	ToolCalls    []llm.ToolCall // an empty ID is filled in
	Refusal      string
	FinishReason string     // default "stop", or "tool_calls"
	Usage        *llm.Usage // default: a token for every four bytes

	Status int    // default 200; any other sends an error body
	Body   string // sent as it is, in place of a well-formed body
	Header http.Header
	Delay  time.Duration // ends early if the client leaves
}

// Handler answers a chat request. It may be called concurrently.
type Handler func(llm.Request) Reply

// Text is a plain answer.
func Text(content string) Reply { return Reply{Content: content} }

// Call asks for one tool. Arguments that are not a string are sent as JSON.
func Call(name string, arguments any) Reply {
	text, ok := arguments.(string)
	if !ok {
		encoded, err := json.Marshal(arguments)
		if err != nil {
			panic(err)
		}
		text = string(encoded)
	}
	return Reply{ToolCalls: []llm.ToolCall{{Name: name, Arguments: text}}}
}

// Fail is an HTTP error. It asks for a retry in a millisecond, to keep tests quick.
func Fail(status int) Reply {
	return Reply{Status: status, Header: http.Header{"Retry-After-Ms": {"1"}}}
}

// Truncated is an answer cut off at the token limit.
func Truncated(content string) Reply { return Reply{Content: content, FinishReason: "length"} }

// Refuse is the model declining to answer.
func Refuse(reason string) Reply { return Reply{Refusal: reason} }

// NoChoices is a 200 with nothing in it.
func NoChoices() Reply { return Reply{Body: `{"object":"chat.completion","choices":[]}`} }

// Hang answers only when the client has given up.
func Hang() Reply { return Reply{Delay: time.Hour} }

// Always gives the same reply to every request.
func Always(reply Reply) Handler { return func(llm.Request) Reply { return reply } }

// Script gives the replies in order, and HTTP 400 once they run out.
func Script(replies ...Reply) Handler {
	var served atomic.Int64
	return func(llm.Request) Reply {
		if n := int(served.Add(1)); n <= len(replies) {
			return replies[n-1]
		}
		return Reply{Status: http.StatusBadRequest, Content: "llmtest: the script has no more replies"}
	}
}

// Echo answers with the text of the last message.
func Echo(request llm.Request) Reply { return Text(Last(request)) }

// Last returns the text of a request's last message.
func Last(request llm.Request) string { return request.Messages[len(request.Messages)-1].Content }
