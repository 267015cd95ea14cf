package agent_test

import (
	"context"
	"encoding/json"
	"sync"
	"testing"
	"time"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

var noon = time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC)

// till is a shop's write side, which keeps all that reaches it.
type till struct {
	mu     sync.Mutex
	writes []shop.Write
	down   error
}

func (t *till) Send(_ context.Context, w shop.Write) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.down == nil {
		t.writes = append(t.writes, w)
	}
	return t.down
}

// distinct returns the writes received, once each, as an idempotent shop sees them.
func (t *till) distinct() (writes []shop.Write) {
	seen := map[string]bool{}
	for _, w := range t.writes {
		if !seen[w.ID] {
			seen[w.ID], writes = true, append(writes, w)
		}
	}
	return writes
}

func liveDesk(live *till) agent.Desk {
	now := func() time.Time { return noon }
	return agent.Desk{
		Shop: shop.Demo{Now: now}, Rules: shop.DemoRules(), Ledger: &agent.MemoryLedger{}, Live: live, Now: now,
		Search: func(context.Context, string, int) (agent.Found, error) {
			return agent.Found{Passages: []agent.Passage{{Source: "policy", Text: "Thirty days."}}}, nil
		},
	}
}

// script is an agent written in the test.
type script func(context.Context, *agent.Session) agent.Reply

func (script) Name() string { return "script" }

func (f script) Answer(ctx context.Context, s *agent.Session) (agent.Reply, error) {
	return f(ctx, s), nil
}

// calling is an agent that makes one call, whatever the shopper says.
func calling(tool, args string) script {
	return func(ctx context.Context, s *agent.Session) agent.Reply {
		s.Call(ctx, tool, []byte(args))
		return agent.Reply{Text: "Ok."}
	}
}

func open(t *testing.T, desk agent.Desk, shopper string, a agent.Agent) *agent.Conversation {
	t.Helper()
	conv, err := desk.Open(t.Context(), shopper, a, agent.DefaultGuidance())
	if err != nil {
		t.Fatal(err)
	}
	return conv
}

func say(t *testing.T, conv *agent.Conversation, message string) agent.Turn {
	t.Helper()
	turn, err := conv.Say(t.Context(), message)
	if err != nil {
		t.Fatal(err)
	}
	return turn
}

// together is one model reply that asks for a tool several times.
func together(tool string, args ...string) (r llmtest.Reply) {
	for _, a := range args {
		r.ToolCalls = append(r.ToolCalls, llm.ToolCall{Name: tool, Arguments: a})
	}
	return r
}

func replying(text string, sources ...string) llmtest.Reply {
	return llmtest.Call(agent.ReplyTool, agent.Reply{Text: text, Sources: sources})
}

func refusals(turns ...agent.Turn) (guards []agent.Guard) {
	for _, t := range turns {
		for _, c := range t.Calls {
			guards = append(guards, c.Refused)
		}
	}
	return guards
}

func asJSON(v any) string {
	encoded, _ := json.Marshal(v)
	return string(encoded)
}
