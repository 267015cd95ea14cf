package llm

import (
	"errors"
	"sync"
)

// Steady returns the parameters for the most repeatable answers.
func Steady() Params { return Params{Temperature: new(0.0)} }

// unsupported remembers the settings that a model does not have. Newer OpenAI and
// Claude models refuse any temperature, and Anthropic refuses JSON mode. A list of
// such models would soon be old, so they are learned from the endpoint's refusals.
type unsupported struct{ known sync.Map }

type modelSetting struct{ model, name string }

// remove leaves out of a request what its model is known to refuse, and names it.
func (u *unsupported) remove(request Request) (sent Request, removed []string) {
	for _, name := range request.Params.dispensable() {
		if _, refused := u.known.Load(modelSetting{request.Model, name}); !refused {
			continue
		}
		switch removed = append(removed, name); name {
		case "temperature":
			request.Params.Temperature = nil
		case "top_p":
			request.Params.TopP = nil
		case "response_format":
			request.Params.JSON = false
		}
	}
	return request, removed
}

// learn reports whether an error says that the model lacks a setting that was
// sent. A value that is out of range is the caller's mistake, and stays an error.
func (u *unsupported) learn(sent Request, err error) bool {
	failure, ok := errors.AsType[*Error](err)
	if !ok || !errors.Is(err, ErrRejected) || !mentions(failure.Detail, "unsupported", "not support", "deprecated", "json_schema") {
		return false
	}
	for _, name := range sent.Params.dispensable() {
		if mentions(failure.Detail, name) {
			u.known.Store(modelSetting{sent.Model, name}, true)
			return true
		}
	}
	return false
}

// dispensable names, as the API does, the settings in use that an answer can do without.
func (p Params) dispensable() (names []string) {
	if p.Temperature != nil {
		names = append(names, "temperature")
	}
	if p.TopP != nil {
		names = append(names, "top_p")
	}
	if p.JSON {
		names = append(names, "response_format")
	}
	return names
}
