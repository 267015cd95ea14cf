package llmtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/llm"
)

type function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

type toolCall struct {
	ID       string          `json:"id"`
	Type     string          `json:"type"`
	Function function        `json:"function"`
	Extra    json.RawMessage `json:"extra_content,omitempty"`
}

type chatRequest struct {
	Model    string `json:"model"`
	Messages []struct {
		Role       string     `json:"role"`
		Content    *string    `json:"content"`
		ToolCalls  []toolCall `json:"tool_calls"`
		ToolCallID string     `json:"tool_call_id"`
	} `json:"messages"`
	Tools []struct {
		Type     string   `json:"type"`
		Function llm.Tool `json:"function"`
	} `json:"tools"`
	ResponseFormat      struct{ Type string } `json:"response_format"`
	MaxCompletionTokens int                   `json:"max_completion_tokens"`
	Stream              bool                  `json:"stream"`
	llm.Params
}

var (
	toolName       = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	reasoningModel = regexp.MustCompile(`^(o[134]|gpt-5(-|$))`)
)

func parseChat(body []byte) (llm.Request, error) {
	var in chatRequest
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&in); err != nil {
		return llm.Request{}, err
	}
	out := llm.Request{Model: in.Model, Params: in.Params}
	out.Params.MaxTokens = cmp.Or(in.MaxTokens, in.MaxCompletionTokens)
	out.Params.JSON = in.ResponseFormat.Type == "json_object"
	for _, tool := range in.Tools {
		out.Tools = append(out.Tools, tool.Function)
	}
	for i, m := range in.Messages {
		message := llm.Message{Role: m.Role, ToolCallID: m.ToolCallID}
		if m.Content != nil {
			message.Content = *m.Content
		} else if len(m.ToolCalls) == 0 {
			return out, fmt.Errorf("messages[%d] has no content", i)
		}
		for _, call := range m.ToolCalls {
			message.ToolCalls = append(message.ToolCalls, llm.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments, Extra: call.Extra})
		}
		out.Messages = append(out.Messages, message)
	}
	return out, cmp.Or(checkSettings(in), checkMessages(out), checkTools(out))
}

func checkSettings(in chatRequest) error {
	temperature := *cmp.Or(in.Temperature, new(1.0))
	switch {
	case in.Model == "" || len(in.Messages) == 0:
		return errors.New("a model and at least one message are required")
	case in.Stream:
		return errors.New("llmtest does not stream")
	case temperature < 0 || temperature > 2:
		return errors.New("temperature must be between 0 and 2")
	case reasoningModel.MatchString(in.Model) && temperature != 1:
		return errors.New("unsupported value: this model takes only the default 'temperature'")
	case reasoningModel.MatchString(in.Model) && in.MaxTokens > 0:
		return errors.New("unsupported parameter: this model takes 'max_completion_tokens', not 'max_tokens'")
	}
	return nil
}

// checkMessages demands that each tool call is answered once, before anything else is said.
func checkMessages(request llm.Request) error {
	var open []string
	mentionsJSON := false
	for i, m := range request.Messages {
		mentionsJSON = mentionsJSON || strings.Contains(strings.ToLower(m.Content), "json")
		switch {
		case m.Role == llm.RoleTool:
			at := slices.Index(open, m.ToolCallID)
			if at < 0 {
				return fmt.Errorf("messages[%d] answers tool call %q, which is not open", i, m.ToolCallID)
			}
			open = slices.Delete(open, at, at+1)
		case len(open) > 0:
			return fmt.Errorf("messages[%d] comes before tool calls %q are answered", i, open)
		case !slices.Contains([]string{llm.RoleSystem, llm.RoleUser, llm.RoleAssistant, "developer"}, m.Role):
			return fmt.Errorf("messages[%d] has the unknown role %q", i, m.Role)
		}
		for _, call := range m.ToolCalls {
			open = append(open, call.ID)
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("tool calls %q have no answer", open)
	}
	if request.Params.JSON && !mentionsJSON {
		return errors.New("a message must contain the word JSON to use response_format json_object")
	}
	return nil
}

func checkTools(request llm.Request) error {
	for _, tool := range request.Tools {
		var schema struct{ Type string }
		if !toolName.MatchString(tool.Name) || json.Unmarshal(tool.Parameters, &schema) != nil || schema.Type != "object" {
			return fmt.Errorf("tool %q needs a plain name and parameters of type object", tool.Name)
		}
	}
	return nil
}
