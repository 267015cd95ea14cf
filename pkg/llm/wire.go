package llm

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

func isReasoning(model string) bool {
	return openai.NewReasoningValidator().Validate(openai.ChatCompletionRequest{Model: model, MaxTokens: 1}) != nil
}

// wire builds the part of the request that go-openai sends faithfully;
// restoreDropped adds the rest.
func (r Request) wire(isOpenAI bool) openai.ChatCompletionRequest {
	out := openai.ChatCompletionRequest{
		Model: r.Model, Seed: r.Params.Seed, Stop: r.Params.Stop, ReasoningEffort: r.Params.ReasoningEffort,
	}
	// OpenAI has retired max_tokens, and it is the only limit that Ollama knows.
	if isOpenAI || isReasoning(r.Model) {
		out.MaxCompletionTokens = r.Params.MaxTokens
	} else {
		out.MaxTokens = r.Params.MaxTokens //nolint:staticcheck // see above
	}
	if r.Params.JSON {
		out.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	}
	for _, tool := range r.Tools {
		schema := tool.Parameters
		if len(schema) == 0 {
			schema = json.RawMessage(`{"type":"object","properties":{}}`)
		}
		out.Tools = append(out.Tools, openai.Tool{
			Type:     openai.ToolTypeFunction,
			Function: &openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: schema},
		})
	}
	return out
}

type wireMessage struct {
	Role       string         `json:"role"`
	Content    *string        `json:"content,omitempty"`
	ToolCalls  []wireToolCall `json:"tool_calls,omitempty"`
	ToolCallID string         `json:"tool_call_id,omitempty"`
}

type wireToolCall struct {
	openai.ToolCall
	Extra json.RawMessage `json:"extra_content,omitempty"`
}

// restoreDropped puts in what go-openai's types would lose: a parameter set to
// zero, an empty tool result, and a tool call's provider state.
func (r Request) restoreDropped(body map[string]any) {
	for name, value := range map[string]*float64{
		"temperature": r.Params.Temperature, "top_p": r.Params.TopP,
		"presence_penalty": r.Params.PresencePenalty, "frequency_penalty": r.Params.FrequencyPenalty,
	} {
		if value != nil {
			body[name] = *value
		}
	}
	messages := make([]wireMessage, len(r.Messages))
	for i, m := range r.Messages {
		messages[i] = wireMessage{Role: m.Role, ToolCallID: m.ToolCallID}
		if m.Content != "" || len(m.ToolCalls) == 0 {
			messages[i].Content = &m.Content
		}
		for _, call := range m.ToolCalls {
			function := openai.FunctionCall{Name: call.Name, Arguments: cmp.Or(call.Arguments, "{}")}
			messages[i].ToolCalls = append(messages[i].ToolCalls, wireToolCall{
				openai.ToolCall{ID: call.ID, Type: openai.ToolTypeFunction, Function: function}, call.Extra,
			})
		}
	}
	body["messages"] = messages
}

// extras are the parts of a reply that go-openai drops.
type extras struct {
	Error   json.RawMessage `json:"error"`
	Choices []struct {
		Error   json.RawMessage `json:"error"`
		Message struct {
			ToolCalls []struct {
				Extra json.RawMessage `json:"extra_content"`
			} `json:"tool_calls"`
		} `json:"message"`
	} `json:"choices"`
	Usage struct {
		Cost *float64 `json:"cost"`
	} `json:"usage"`
}

// readAnswer returns the message even beside an error, so that it can be measured.
func readAnswer(response openai.ChatCompletionResponse, more extras) (Message, error) {
	if len(response.Choices) == 0 {
		return Message{}, &Error{Kind: ErrEmpty, Detail: "the reply has no choices"}
	}
	choice := response.Choices[0]
	message := Assistant(choice.Message.Content)
	refused := choice.Message.Refusal != ""
	for _, part := range choice.Message.MultiContent {
		message.Content += part.Text
		refused = refused || part.Type == "refusal"
	}
	for i, call := range choice.Message.ToolCalls {
		own := ToolCall{
			ID:   cmp.Or(call.ID, "call_"+rand.Text()), // some local servers give none
			Name: call.Function.Name, Arguments: cmp.Or(call.Function.Arguments, "{}"),
		}
		if len(more.Choices) > 0 && i < len(more.Choices[0].Message.ToolCalls) {
			own.Extra = more.Choices[0].Message.ToolCalls[i].Extra
		}
		message.ToolCalls = append(message.ToolCalls, own)
	}

	reason := strings.ToLower(string(choice.FinishReason))
	switch {
	case refused || mentions(reason, "refusal", "content_filter", "safety", "recitation"):
		return message, &Error{Kind: ErrRefusal, Detail: cmp.Or(choice.Message.Refusal, reason)}
	case mentions(reason, "length", "max_tokens", "context_window"):
		return message, &Error{Kind: ErrTruncated}
	case mentions(reason, "error", "abort", "insufficient_system_resource") || len(more.Choices) > 0 && isSet(more.Choices[0].Error):
		return message, &Error{Kind: ErrUnavailable, Detail: "the provider failed in mid-answer"}
	case strings.TrimSpace(message.Content) == "" && len(message.ToolCalls) == 0:
		return message, &Error{Kind: ErrEmpty, Detail: "the message is blank"}
	}
	return message, nil
}

func (r Request) size() (bytes int) {
	for _, m := range r.Messages {
		bytes += m.size()
	}
	for _, tool := range r.Tools {
		bytes += len(tool.Name) + len(tool.Description) + len(tool.Parameters)
	}
	return bytes
}

func (m Message) size() int {
	bytes := len(m.Content)
	for _, call := range m.ToolCalls {
		bytes += len(call.Name) + len(call.Arguments)
	}
	return bytes
}
