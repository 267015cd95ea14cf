package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"example.com/lifecycle/pkg/httpcall"
)

const (
	contractVersion  = 1
	maxExternalBytes = 1 << 20
)

// External is a team's own agent behind an HTTP endpoint. It borrows the
// session's tools by asking for calls in its answers, so it needs no way to
// reach lentes and no state of its own.
type External struct {
	name string
	call httpcall.Request
}

type externalRequest struct {
	Version      int            `json:"version"`
	Conversation string         `json:"conversation"`
	Guidance     string         `json:"guidance"`
	Tools        []Tool         `json:"tools"`
	History      []externalTurn `json:"history"`
	externalTurn
	Rejected []Rejection `json:"rejected,omitempty"`
}

type externalTurn struct {
	Message string `json:"message"`
	Calls   []Call `json:"calls"`
	Reply   Reply  `json:"reply,omitzero"`
}

type externalAnswer struct {
	Calls []struct {
		Tool string          `json:"tool"`
		Args json.RawMessage `json:"args"`
	} `json:"calls"`
	Reply *Reply `json:"reply"`
}

// NewExternal checks the endpoint's address. A token, if any, is sent as a bearer token.
func NewExternal(endpoint, token string) (*External, error) {
	u, err := url.Parse(endpoint)
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, errors.New("the agent's URL must look like http://127.0.0.1:8000/agent")
	}
	header := http.Header{"Content-Type": {"application/json"}}
	if token != "" {
		if err := httpcall.CheckURL("with LENTES_AGENT_TOKEN set, the agent's address", endpoint); err != nil {
			return nil, err
		}
		header.Set("Authorization", "Bearer "+token)
	}
	return &External{
		name: u.Scheme + "://" + u.Host + u.Path, // a password or a query may be a secret
		call: httpcall.Request{Method: http.MethodPost, URL: endpoint, Header: header, Timeout: 2 * time.Minute, MaxReply: maxExternalBytes},
	}, nil
}

// Name implements Agent.
func (e *External) Name() string { return e.name }

// Answer implements Agent.
func (e *External) Answer(ctx context.Context, s *Session) (Reply, error) {
	request := externalRequest{Version: contractVersion, Conversation: s.ConversationID(), Guidance: s.Guidance().Text, Tools: Tools(), History: []externalTurn{}}
	for _, t := range s.History() {
		request.History = append(request.History, externalTurn{t.Message, append([]Call{}, t.Calls...), t.Reply})
	}
	for step := 0; step < maxSteps && len(s.turn.Rejected) < maxRejections; step++ {
		request.Message, request.Calls, request.Rejected = s.Message(), append([]Call{}, s.turn.Calls...), s.turn.Rejected
		answer, err := e.ask(ctx, request)
		if err != nil {
			return Reply{}, fmt.Errorf("the agent at %s: %w", e.name, err)
		}
		for _, c := range answer.Calls {
			s.Call(ctx, c.Tool, c.Args)
		}
		if r := answer.Reply; r != nil {
			r.TextOnly = r.Sources == nil && r.Products == nil
			if s.Check(*r) == nil {
				return *r, nil
			}
		}
	}
	return Reply{}, nil
}

func (e *External) ask(ctx context.Context, request externalRequest) (answer externalAnswer, err error) {
	call := e.call
	call.Body = encode(request)
	reply, err := call.Do(ctx)
	switch {
	case err != nil:
		return answer, err
	case reply.Status != http.StatusOK:
		return answer, fmt.Errorf("it answered HTTP %d %s", reply.Status, http.StatusText(reply.Status))
	case json.Unmarshal(reply.Body, &answer) != nil || (answer.Reply == nil) == (len(answer.Calls) == 0):
		return answer, fmt.Errorf(`it must answer either {"reply": {"text": "…"}} or {"calls": [{"tool": "…", "args": {…}}]}, not %.120q`, reply.Body)
	}
	return answer, nil
}
