package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/pkg/benchkit"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

// turnTime holds a stored chat with a model that answers in 50 ms, and compares
// the whole process, start-up included, with the waiting alone.
func turnTime(b *benchkit.B) {
	const latency, requestsPerTurn, usual = 50 * time.Millisecond, 3, 10
	model := llmtest.Start(busyAgent)
	defer model.Close()
	model.SetLatency(latency)
	onEachStore(b, func(name, location string) {
		chat := func(turns, runs int, flags ...string) benchkit.Sample {
			sample := b.Measure(benchkit.Command{
				Args: append([]string{b.Tool, "chat", "--store", location, "--format", "json"}, flags...), Env: model.Env(),
				Stdin: strings.Repeat("Qual o prazo para devolver o tênis? E tem cupom?\n", turns), Runs: runs,
			})
			var held agent.Chat
			b.Check(json.Unmarshal(sample.Stdout, &held))
			if len(held.Turns) != turns || held.Last().GaveUp {
				b.Check(fmt.Errorf("the chat did not hold its %d turns", turns))
			}
			return sample
		}
		offline := chat(usual, 3, "--model", "offline")
		b.Growth("offline chat of 10 and 100 turns, "+name, offline, chat(10*usual, 3, "--model", "offline"))
		for _, size := range [][2]int{{usual, 3}, {5 * usual, 1}} {
			turns, runs := size[0], size[1]
			sample, waited := chat(turns, runs, "--model", "bench"), time.Duration(turns*requestsPerTurn)*latency
			b.Within(fmt.Sprintf("%d turns against the model's wait, %s", turns, name), sample.Wall, waited, 1.1)
			b.Note("lentes's own CPU", "%.1f%% of the wait", 100*sample.CPU.Seconds()/waited.Seconds())
		}
	})
}

// busyAgent reads the orders and searches, then writes, then cites.
func busyAgent(r llm.Request) llmtest.Reply {
	switch n := len(r.Messages); {
	case r.Messages[n-1].Role == llm.RoleUser:
		return llmtest.Reply{ToolCalls: []llm.ToolCall{
			{Name: agent.GetOrders, Arguments: `{}`}, {Name: agent.SearchKnowledge, Arguments: `{"query":"prazo de devolução"}`},
		}}
	case r.Messages[n-2].Role == llm.RoleTool:
		return llmtest.Call(agent.IssueCoupon, `{"percent":10}`)
	}
	return llmtest.Call(agent.ReplyTool, agent.Reply{Text: "São 30 dias, e aqui está o seu cupom.", Sources: []string{"demo:trocas"}})
}
