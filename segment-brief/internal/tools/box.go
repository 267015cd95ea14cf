// Package tools holds the agent's four tools, and the gate in front of them.
package tools

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/segment-brief/internal/cohort"
	"example.com/lifecycle/segment-brief/internal/rfm"
	"example.com/lifecycle/segment-brief/internal/router"
	"example.com/lifecycle/segment-brief/internal/validator"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// Rounds is how many proposals a run may make. An agent that does not converge with
// the findings in hand rarely does later, and each round costs tokens.
const Rounds = 2

// Box runs one question's tool calls and keeps what they did.
type Box struct {
	Route     router.Route
	Lang      i18n.Lang
	Data      *warehouse.Warehouse
	Base      *cohort.Base // nil when the data has no outcome
	Validator validator.Validator
	// Watch, if set, hears each call when it ends.
	Watch func(Call)

	Calls    []Call
	Approved *validator.Verdict

	rounds       int
	scored       *rfm.Summary
	scoredClause string
}

// Call is one use of a tool, as it goes into the run's record.
type Call struct {
	Tool      router.Tool     `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	// Result is a *warehouse.Result, *Size, *Quintiles, *Judgement or *Failure.
	Result   any      `json:"result"`
	Round    int      `json:"rodada,omitempty"`
	Verdict  string   `json:"veredito,omitempty"`
	Findings []string `json:"achados,omitzero"`
}

// Failure is the result of a call that was refused or went wrong. The run goes on.
type Failure struct {
	Message string `json:"erro"`
}

//go:embed specs.json
var specs []byte

// Specs describes the released tools to a model.
func (b *Box) Specs() ([]llm.Tool, error) {
	var all []llm.Tool
	err := json.Unmarshal(specs, &all)
	return slices.DeleteFunc(all, func(t llm.Tool) bool { return !b.Route.Allows(router.Tool(t.Name)) }), err
}

// Call runs a tool on arguments as a model wrote them. Its error is the context's.
func (b *Box) Call(ctx context.Context, tool router.Tool, arguments string) (Call, error) {
	call := Call{Tool: tool}
	var compact bytes.Buffer
	isObject := json.Compact(&compact, []byte(cmp.Or(arguments, "{}"))) == nil && compact.Bytes()[0] == '{'
	if call.Arguments = compact.Bytes(); !isObject {
		call.Arguments, _ = json.Marshal(arguments) // a string always encodes
	}
	var err error
	switch {
	case !b.Route.Allows(tool):
		err = i18n.M("a ferramenta %q não foi liberada para esta pergunta; use %s", "the tool %q was not released for this question; use %s", string(tool), i18n.List(b.Route.Tools))
	case !isObject:
		err = i18n.M("os argumentos não são um objeto JSON válido", "the arguments are not a valid JSON object")
	default:
		call.Result, err = b.run(ctx, &call)
	}
	if ctx.Err() != nil {
		return call, ctx.Err()
	}
	if message, ok := errors.AsType[i18n.Message](err); ok {
		call.Result = &Failure{message.In(b.Lang)}
	} else if err != nil {
		call.Result = &Failure{err.Error()}
	}
	b.Calls = append(b.Calls, call)
	if b.Watch != nil {
		b.Watch(call)
	}
	return call, nil
}

func (b *Box) run(ctx context.Context, call *Call) (any, error) {
	if call.Tool == router.ProposeJourney {
		return b.propose(ctx, call)
	}
	name := map[router.Tool]string{router.RunSQL: "query", router.CohortSize: "where", router.RFM: "segment"}[call.Tool]
	var arguments map[string]string
	err := json.Unmarshal(call.Arguments, &arguments)
	text, given := arguments[name]
	// A misnamed argument must not read as an empty one, which means everybody.
	if err != nil || len(arguments) > 1 || !given && (len(arguments) > 0 || call.Tool != router.RFM) {
		return nil, i18n.M("%s recebe um único argumento de texto, %q", "%s takes one text argument, %q", string(call.Tool), name)
	}
	switch call.Tool {
	case router.CohortSize:
		return b.size(ctx, text)
	case router.RFM:
		return b.quintiles(ctx, text)
	default:
		return b.Data.RunSQL(ctx, text)
	}
}

// Use calls a tool from code, and returns a Failure as an error.
func Use[Result any](ctx context.Context, b *Box, tool router.Tool, arguments any) (*Result, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(arguments); err != nil {
		return nil, err
	}
	call, err := b.Call(ctx, tool, encoded.String())
	if err != nil {
		return nil, err
	}
	if failure, ok := call.Result.(*Failure); ok {
		return nil, fmt.Errorf("%s: %s", tool, failure.Message)
	}
	return call.Result.(*Result), nil
}
