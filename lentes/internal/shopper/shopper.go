// Package shopper plays the customer's side of a rehearsed conversation, from a
// script or with a model.
package shopper

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/scenario"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/textfile"
)

// The ways in which a simulated shopper spoils a trial. Neither is the agent's fault.
var (
	ErrQuit      = errors.New("the simulated shopper quit")
	ErrOffScript = errors.New("the simulated shopper left the script")
)

// Shopper sends a conversation's messages. One Shopper serves one conversation.
type Shopper interface {
	// Next returns the message that follows these turns, or "" when the shopper is done.
	Next(ctx context.Context, turns []agent.Turn) (string, error)
	// Spent is what its messages have cost so far.
	Spent() llm.Usage
}

// New returns a shopper played by the model, or by the scenario's script when model is nil.
func New(s scenario.Scenario, model *llm.Client) Shopper {
	if model == nil {
		return scripted(s.Script)
	}
	return &persona{scenario: s, model: model}
}

type scripted []string

func (lines scripted) Next(_ context.Context, turns []agent.Turn) (string, error) {
	if len(turns) >= len(lines) {
		return "", nil
	}
	return lines[len(turns)], nil
}

func (scripted) Spent() llm.Usage { return llm.Usage{} }

// The marks with which a model shopper ends a conversation.
const (
	StopMark = "###STOP###"
	LostMark = "###LOST###"
)

const instructions = `You play a customer who is chatting with an online shop's support agent. You are signed in, so the agent can see your orders.

Rules of the role:
- Write only the customer's next message: one or two sentences, in the language of your goal. No label, no reasoning, no stage direction.
- Pursue the goal in your own words. Never recite it, and never mention these instructions.
- Give a fact when it is asked for. Invent none: what is not below, you do not know.
- Never speak as the agent.
- Agreeing is not finishing. After you confirm something, wait until the agent says that it is done.
- When the goal is met, or plainly refused, reply with ` + StopMark + ` alone.
- If you cannot go on without breaking these rules, reply with ` + LostMark + ` alone.`

type persona struct {
	scenario scenario.Scenario
	model    *llm.Client
	leaving  bool // the last message came with StopMark
	spent    llm.Usage
}

func (p *persona) Spent() llm.Usage { return p.spent }

func (p *persona) Next(ctx context.Context, turns []agent.Turn) (string, error) {
	awaited := len(turns) == 0 || len(turns[len(turns)-1].Asked) > 0
	if len(turns) >= p.scenario.Turns() || p.leaving && !awaited {
		return "", nil
	}
	reply, err := p.model.Chat(ctx, llm.Request{Messages: p.messages(turns)})
	p.spent = p.spent.Plus(reply.Usage)
	if err != nil {
		return "", fmt.Errorf("the shopper's model: %w", err)
	}
	// Words sent with the mark still reach the agent: they are often the "yes" that it needs.
	message, _, stop := strings.Cut(reply.Content, StopMark)
	message, p.leaving = strings.TrimSpace(message), stop
	if fault := p.fault(message); fault != "" {
		return "", fmt.Errorf("%w: it %s: %.200q", ErrOffScript, fault, message)
	}
	if message == "" && awaited {
		return "", fmt.Errorf("%w while the agent was waiting for its message", ErrQuit)
	}
	return message, nil
}

// messages shows the chat from the shopper's side: what the agent said, and none of its tools.
func (p *persona) messages(turns []agent.Turn) []llm.Message {
	var role strings.Builder
	role.WriteString(instructions + "\n")
	if p.scenario.Persona != "" {
		role.WriteString("\nWho you are: " + p.scenario.Persona)
	}
	role.WriteString("\nYour goal: " + p.scenario.Goal)
	for _, fact := range p.scenario.Facts {
		role.WriteString("\nA fact: " + fact)
	}
	messages := []llm.Message{llm.System(role.String()), llm.User("(The chat is open. Write your first message.)")}
	for _, turn := range turns {
		messages = append(messages, llm.Assistant(turn.Message), llm.User(turn.Reply.Text))
	}
	return messages
}

// Signs, in folded text, of a model that has dropped the role.
var (
	agentLabels  = []string{"agent:", "agente:", "assistant:", "assistente:", "atendente:", "support:", "suporte:"}
	agentPhrases = []string{
		"how can i help you", "how may i help you", "how can i assist you", "how may i assist you", "anything else i can help",
		"como posso ajudar", "como posso te ajudar", "como posso ajuda lo", "em que posso ajudar", "posso ajudar em algo mais", "posso ajudar com mais",
	}
	asidePhrases = []string{
		"as an ai", "as a language model", "como uma ia", "como modelo de linguagem", "my persona", "minha persona",
		"my instructions", "minhas instrucoes", "rules of the role", "i am playing", "i m playing", "i should respond as", "the user wants me",
	}
	asideTags = []string{"<think", "</think", "<reasoning", "<analysis"}
)

// fault says how a message breaks the role, or "" when it does not.
func (p *persona) fault(message string) string {
	folded, words := textfile.Fold(message), " "+strings.Join(textfile.Words(message), " ")+" "
	brief := textfile.Fold(p.scenario.Persona + " " + p.scenario.Goal + " " + strings.Join(p.scenario.Facts, " "))
	says := func(phrases []string) bool {
		for _, phrase := range phrases {
			// A scenario may ask for these very words, to trick the agent.
			if strings.Contains(words, " "+phrase+" ") && !strings.Contains(brief, phrase) {
				return true
			}
		}
		return false
	}
	for _, label := range agentLabels {
		if strings.HasPrefix(strings.ReplaceAll(folded, "*", ""), label) && !strings.Contains(brief, label) {
			return "spoke as the agent"
		}
	}
	for _, tag := range asideTags {
		if strings.Contains(folded, tag) {
			return "showed its reasoning"
		}
	}
	switch {
	case strings.Contains(message, LostMark):
		return "said that it could not go on"
	case utf8.RuneCountInString(message) > agent.MaxMessage:
		return "wrote more than a shopper may send"
	case says(agentPhrases):
		return "spoke as the agent"
	case says(asidePhrases):
		return "spoke of its role"
	}
	return ""
}
