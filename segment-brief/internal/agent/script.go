package agent

import (
	"context"
	"encoding/json"
	"fmt"

	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/yamldoc"
)

// Script stands in for a model: it makes these calls, one a turn, whatever they return.
type Script struct {
	Calls []struct {
		Tool      string        `yaml:"tool,required"`
		Arguments *yamldoc.Node `yaml:"arguments,required"`
	} `yaml:"calls"`
	Answer string `yaml:"answer"`
}

// Scripted replays a script through the same loop that a model goes through.
func Scripted(script Script) Provider {
	chat := func(_ context.Context, request llm.Request) (llm.Reply, error) {
		// Each turn adds a call and its result to the two opening messages.
		turn := len(request.Messages)/2 - 1
		if turn == len(script.Calls) {
			return llm.Reply{Message: llm.Assistant(script.Answer)}, nil
		}
		call := script.Calls[turn]
		arguments, err := json.Marshal(call.Arguments.Any())
		message := llm.Message{Role: llm.RoleAssistant, ToolCalls: []llm.ToolCall{{ID: fmt.Sprint(turn), Name: call.Tool, Arguments: string(arguments)}}}
		return llm.Reply{Message: message}, err
	}
	return Loop{Provider: "scripted", Chat: chat, MaxTurns: len(script.Calls) + 1}
}
