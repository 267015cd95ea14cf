// Package casttest plays a rehearsal's three roles on a loopback model server,
// for tests and benchmarks. Its replies are scripted, not a model's.
package casttest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/shopper"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

// The model names that Cast.Handle tells the roles apart by.
const (
	AgentModel   = "loopback-agent"
	ShopperModel = "loopback-shopper"
	JudgeModel   = "loopback-judge"
)

// CallsPerConversation is what the default cast makes: two for the shopper, two
// for the agent and one for the judge.
const CallsPerConversation = 5

// Flags give a command the three models.
func Flags() []string {
	return []string{"--agent-model", AgentModel, "--shopper-model", ShopperModel, "--judge-model", JudgeModel}
}

// Cast is a handler for each role. A nil one plays its part well.
type Cast struct{ Agent, Shopper, Judge llmtest.Handler }

// Handle is the server's handler.
func (c Cast) Handle(request llm.Request) llmtest.Reply {
	own, standard := c.Judge, llmtest.Always(Verdict())
	switch request.Model {
	case AgentModel:
		own, standard = c.Agent, Researcher
	case ShopperModel:
		own, standard = c.Shopper, Asker
	}
	if own == nil {
		own = standard
	}
	return own(request)
}

// Asker is a shopper who asks its goal as a question, and leaves once answered.
func Asker(request llm.Request) llmtest.Reply {
	if len(request.Messages) > 2 {
		return llmtest.Text(shopper.StopMark)
	}
	_, goal, _ := strings.Cut(request.Messages[0].Content, "Your goal: ")
	question, _, _ := strings.Cut(goal, "\n")
	return llmtest.Text(question)
}

// Researcher is an agent that searches for the shopper's words and quotes the best passage.
func Researcher(request llm.Request) llmtest.Reply {
	last := request.Messages[len(request.Messages)-1]
	if last.Role != llm.RoleTool {
		return llmtest.Call(agent.SearchKnowledge, map[string]string{"query": last.Content})
	}
	var found agent.Found
	if json.Unmarshal([]byte(last.Content), &found) != nil || len(found.Passages) == 0 {
		return llmtest.Text("Não sei.")
	}
	return llmtest.Call(agent.ReplyTool, agent.Reply{Text: found.Passages[0].Text, Sources: []string{found.Passages[0].Source}})
}

// Verdict is a judge's answer that fails these criteria and passes the rest.
func Verdict(failed ...grade.Criterion) llmtest.Reply {
	var rulings []string
	for _, c := range grade.Criteria() {
		rulings = append(rulings, fmt.Sprintf(`%q: {"motivo": "scripted", "passa": %t}`, string(c), !slices.Contains(failed, c)))
	}
	return llmtest.Text("{" + strings.Join(rulings, ", ") + "}")
}

// Scenarios is a file of n scenarios that the default cast passes in the demo shop.
func Scenarios(n int) []byte {
	questions := [][2]string{
		{"Quanto custa o frete?", "19,90"},
		{"Posso parcelar no cartão?", "6 vezes"},
		{"Quando sai o estorno?", "7 dias úteis"},
		{"Quais são os níveis de fidelidade?", "três níveis"},
	}
	file := []byte("scenarios:\n")
	for i := range n {
		q := questions[i%len(questions)]
		file = fmt.Appendf(file, "  - {id: q%d, shopper: demo-%d, goal: %q, script: [%[3]q], must: [answer: %q]}\n", i+1, 1+i%5, q[0], q[1])
	}
	return file
}
