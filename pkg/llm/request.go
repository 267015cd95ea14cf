// Package llm is the suite's one client for OpenAI-compatible endpoints. A call
// either returns a whole answer or an error: a refusal, a cut-off reply and an
// empty reply are errors too.
package llm

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"
)

// The roles of a Message.
const (
	RoleSystem    = "system"
	RoleUser      = "user"
	RoleAssistant = "assistant"
	RoleTool      = "tool"
)

// Message is one turn of a conversation.
type Message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []ToolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

// System returns a message that instructs the model.
func System(text string) Message { return Message{Role: RoleSystem, Content: text} }

// User returns a message from the person.
func User(text string) Message { return Message{Role: RoleUser, Content: text} }

// Assistant returns an earlier answer of the model.
func Assistant(text string) Message { return Message{Role: RoleAssistant, Content: text} }

// ToolResult answers the tool call with the given id.
func ToolResult(callID, text string) Message {
	return Message{Role: RoleTool, Content: text, ToolCallID: callID}
}

// Tool is a function that the model may call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"` // a JSON Schema of type object
}

// ToolCall is the model's request to run a Tool.
type ToolCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"` // as the model wrote them; may be invalid JSON
	// Extra is the provider's own state, such as Gemini's thought signature,
	// which must go back with the call.
	Extra json.RawMessage `json:"extra,omitempty"`
}

// Params are the sampling settings. Only those that are set are sent, because
// some endpoints refuse fields that they do not know.
type Params struct {
	Temperature      *float64 `json:"temperature,omitempty" yaml:"temperature"`
	TopP             *float64 `json:"top_p,omitempty" yaml:"top_p"`
	PresencePenalty  *float64 `json:"presence_penalty,omitempty" yaml:"presence_penalty"`
	FrequencyPenalty *float64 `json:"frequency_penalty,omitempty" yaml:"frequency_penalty"`
	Seed             *int     `json:"seed,omitempty" yaml:"seed"`
	MaxTokens        int      `json:"max_tokens,omitempty" yaml:"max_tokens"`
	Stop             []string `json:"stop,omitempty" yaml:"stop"`
	ReasoningEffort  string   `json:"reasoning_effort,omitempty" yaml:"reasoning_effort"`
	// JSON asks for a JSON object. A message must then mention JSON, and the
	// reply still needs validating: some endpoints ignore or refuse the request.
	JSON bool `json:"json,omitempty" yaml:"json"`
}

// Request is one question to a model.
type Request struct {
	Model    string    `json:"model"` // empty means the client's model
	Messages []Message `json:"messages"`
	Tools    []Tool    `json:"tools,omitempty"`
	Params   Params    `json:"params,omitzero"`
}

// Hash identifies everything that the request asks for, and neither the
// endpoint nor the key. Stored recordings depend on it, so a new field of
// Request must be left out of its JSON when unset.
func (r Request) Hash() string {
	digest := sha256.New()
	if err := json.NewEncoder(digest).Encode(r); err != nil {
		return "" // such a request cannot be sent either
	}
	return hex.EncodeToString(digest.Sum(nil)[:16])
}

// Reply is a model's whole answer.
type Reply struct {
	// Message goes back into the conversation as it is. It has text, tool
	// calls or both.
	Message
	Model   string // as the endpoint names it, often with a date
	Usage   Usage
	Latency time.Duration // of the attempt that succeeded
	// Without names the settings that were left out because the model refuses
	// them: temperature, top_p or response_format.
	Without []string
}

// Usage is what one or more calls consumed.
type Usage struct {
	Input  int     `json:"input"`
	Output int     `json:"output"`
	Cost   float64 `json:"cost,omitempty"` // US dollars
	// Estimated is set when an endpoint gave no counts, so they were worked
	// out from the length of the text.
	Estimated bool `json:"estimated,omitempty"`
	// Unpriced is set when the price of a call is unknown; Cost leaves it out.
	Unpriced bool `json:"unpriced,omitempty"`
}

// Tokens returns the input and output tokens together.
func (u Usage) Tokens() int { return u.Input + u.Output }

// Plus returns the sum of two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{
		Input: u.Input + v.Input, Output: u.Output + v.Output, Cost: u.Cost + v.Cost,
		Estimated: u.Estimated || v.Estimated, Unpriced: u.Unpriced || v.Unpriced,
	}
}
