package taubench

import (
	"encoding/json"
	"strings"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/shopper"
)

// message is an OpenAI chat message.
type message struct {
	Role    string  `json:"role"`
	Content content `json:"content"`
	Name    string  `json:"name"`
	CallID  string  `json:"tool_call_id"`
	Calls   []struct {
		ID       string `json:"id"`
		Function struct {
			Name      string  `json:"name"`
			Arguments content `json:"arguments"`
		} `json:"function"`
	} `json:"tool_calls"`
}

// content is a string, a list of text parts, or any other JSON kept as it is.
type content string

func (c *content) UnmarshalJSON(raw []byte) error {
	var parts []struct{ Text *string }
	switch {
	case json.Unmarshal(raw, (*string)(c)) == nil:
	case json.Unmarshal(raw, &parts) == nil && len(parts) > 0 && parts[0].Text != nil:
		for _, part := range parts {
			if part.Text != nil {
				*c += content(*part.Text)
			}
		}
	default:
		*c = content(raw)
	}
	return nil
}

func (c content) asJSON() json.RawMessage {
	if json.Valid([]byte(c)) {
		return json.RawMessage(c)
	}
	quoted, _ := json.Marshal(string(c)) // a string always encodes
	return quoted
}

// turnsOf groups messages into turns, each from a shopper's message to the next.
func turnsOf(messages []message) (turns []agent.Turn, instructions string) {
	ids := map[int]string{} // of the last turn's calls
	for _, m := range messages {
		if m.Role == "system" || m.Role == "developer" {
			instructions = joined(instructions, string(m.Content))
			continue
		}
		if m.Role == "user" || len(turns) == 0 {
			turns = append(turns, agent.Turn{})
			clear(ids)
		}
		switch turn := &turns[len(turns)-1]; m.Role {
		case "user":
			turn.Message = strings.TrimSpace(strings.ReplaceAll(string(m.Content), shopper.StopMark, ""))
		case "tool":
			turn.Calls = answer(turn.Calls, ids, m)
		default:
			turn.Reply.Text = joined(turn.Reply.Text, string(m.Content))
			for _, call := range m.Calls {
				turn.Calls = append(turn.Calls, agent.Call{Tool: call.Function.Name, Args: call.Function.Arguments.asJSON()})
				ids[len(turn.Calls)-1] = call.ID
			}
		}
	}
	if n := len(turns) - 1; n >= 0 && turns[n].Message+turns[n].Reply.Text == "" && len(turns[n].Calls) == 0 {
		turns = turns[:n] // a bare stop mark
	}
	return turns, instructions
}

// answer gives a result to its call. Models reuse ids, so it takes the first call
// with that id that has none; a result with no call is kept all the same.
func answer(calls []agent.Call, ids map[int]string, m message) []agent.Call {
	for i := range calls {
		if ids[i] == m.CallID && calls[i].Result == nil {
			calls[i].Result = m.Content.asJSON()
			return calls
		}
	}
	return append(calls, agent.Call{Tool: m.Name, Result: m.Content.asJSON()})
}

func joined(a, b string) string { return strings.TrimSpace(a + "\n\n" + b) }
