// Package agent drives the tools for one question: with a model, or from a script.
package agent

import (
	"context"
	"encoding/json"
	"errors"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/segment-brief/internal/cohort"
	"example.com/lifecycle/segment-brief/internal/router"
	"example.com/lifecycle/segment-brief/internal/tools"
	"example.com/lifecycle/segment-brief/internal/warehouse"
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
	defer func() {
		if seen.cut > 0 {
			answer.Notes = append(answer.Notes, i18n.M("Do texto do modelo, cortei %s com número que nenhuma ferramenta devolveu.",
				"From the model's text, I cut %s with a number that no tool returned.", i18n.Count(seen.cut, "frase", "frases", "sentence", "sentences")))
		}
	}()
	for range l.MaxTurns {
		reply, err := l.Chat(ctx, request)
		if answer.Usage = answer.Usage.Plus(reply.Usage); err != nil {
			return answer, err
		}
		if len(reply.ToolCalls) == 0 {
			answer.Text = seen.vet(clutter().ReplaceAllString(reply.Content, ""))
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
		switch call.Result.(type) {
		case *tools.Failure: // it only echoes what the model wrote, so it vouches for nothing
		case *warehouse.Result:
			seen.queried = append(seen.queried, seen.add(string(result))...)
		default:
			seen.add(string(result))
		}
		if call.Verdict == tools.Approved {
			seen.vetJourney(box.Approved.Journey)
		}
	}
	return results, nil
}

// vetJourney takes an approved journey's settings as facts. Its name, description and notes are prose.
func (e *evidence) vetJourney(j *journey.Journey) {
	prose := []*string{&j.Name, &j.Description}
	for i := range j.Steps {
		prose = append(prose, &j.Steps[i].Note)
	}
	for i := range j.Exits {
		prose = append(prose, &j.Exits[i].Note)
	}
	texts := make([]string, len(prose))
	for i, text := range prose {
		texts[i], *text = *text, ""
	}
	e.add(string(journey.Marshal(j)))
	for i, text := range prose {
		*text = e.vet(texts[i])
	}
}
