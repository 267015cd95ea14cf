// Package agent drives the tools for one question: with a model, or from a script.
package agent

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/segment-brief/internal/cohort"
	"example.com/lifecycle/segment-brief/internal/router"
	"example.com/lifecycle/segment-brief/internal/tools"
)

// Task is a question, with the tools and the context to answer it.
type Task struct {
	Question string
	Tools    *tools.Box
	Ranking  *cohort.Ranking // nil when there was no scan
}

// Answer is what a provider has to say once its calls are made.
type Answer struct {
	Text  string
	Notes []i18n.Message
	Usage llm.Usage
}

// Provider answers a task through its tools. With an error, the answer still has the usage.
type Provider interface {
	Name() string
	Answer(context.Context, Task) (Answer, error)
}

// Chat is the part of a model's client that the loop uses.
type Chat func(context.Context, llm.Request) (llm.Reply, error)

// Loop is the tool-calling loop.
type Loop struct {
	Provider string
	Chat     Chat
	MaxTurns int
}

// maxCallsATurn keeps one reply from asking for unbounded work.
const maxCallsATurn = 8

// ErrTurns says that the model was still calling tools at the cap.
var ErrTurns = errors.New("the model gave no answer within its turns; raise --max-turns")

// Name is the provider's name in a record.
func (l Loop) Name() string { return l.Provider }

// Answer lets the model call tools until it answers in words.
func (l Loop) Answer(ctx context.Context, task Task) (answer Answer, err error) {
	request := llm.Request{}
	if request.Tools, err = task.Tools.Specs(); err != nil {
		return answer, err
	}
	if request.Messages, err = opening(ctx, task); err != nil {
		return answer, err
	}
	var seen evidence
	for _, message := range request.Messages {
		seen.add(message.Content)
	}
	for range l.MaxTurns {
		reply, err := l.Chat(ctx, request)
		if answer.Usage = answer.Usage.Plus(reply.Usage); err != nil {
			return answer, err
		}
		if len(reply.ToolCalls) == 0 {
			answer.keepSourced(reply.Content, seen)
			return answer, nil
		}
		results, err := runCalls(ctx, task.Tools, reply.ToolCalls, &seen)
		if err != nil {
			return answer, err
		}
		request.Messages = append(append(request.Messages, reply.Message), results...)
	}
	return answer, ErrTurns
}

func runCalls(ctx context.Context, box *tools.Box, calls []llm.ToolCall, seen *evidence) ([]llm.Message, error) {
	var results []llm.Message
	for i, asked := range calls {
		if i >= maxCallsATurn {
			results = append(results, llm.ToolResult(asked.ID, `{"erro":"too many calls in one turn; this one was not run"}`))
			continue
		}
		call, err := box.Call(ctx, router.Tool(asked.Name), asked.Arguments)
		if err != nil {
			return nil, err
		}
		result, err := json.Marshal(call.Result)
		if err != nil {
			return nil, err
		}
		results = append(results, llm.ToolResult(asked.ID, string(result)))
		// An error only echoes what the model wrote, so it vouches for nothing.
		if _, failed := call.Result.(*tools.Failure); !failed {
			seen.add(string(result))
		}
		if call.Verdict == tools.Approved {
			seen.addJourney(box.Approved.Journey)
		}
	}
	return results, nil
}

// addJourney takes an approved journey's own settings as facts. Its name and description are prose.
func (e *evidence) addJourney(j *journey.Journey) {
	settings := *j
	settings.Name, settings.Description, settings.Steps, settings.Exits = "", "", slices.Clone(j.Steps), slices.Clone(j.Exits)
	for i := range settings.Steps {
		settings.Steps[i].Note = ""
	}
	for i := range settings.Exits {
		settings.Exits[i].Note = ""
	}
	e.add(string(journey.Marshal(&settings)))
	j.Name, _ = e.vet(j.Name)
	j.Description, _ = e.vet(j.Description)
}

func (a *Answer) keepSourced(prose string, seen evidence) {
	var removed int
	if a.Text, removed = seen.vet(prose); removed > 0 {
		a.Notes = append(a.Notes, i18n.M("Do texto do modelo, cortei %s com número que nenhuma ferramenta devolveu.",
			"From the model's text, I cut %s with a number that no tool returned.", i18n.Count(removed, "frase", "frases", "sentence", "sentences")))
	}
}
