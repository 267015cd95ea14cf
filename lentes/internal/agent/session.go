package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/speech"
	"example.com/lifecycle/pkg/i18n"
)

// maxCalls bounds the tool calls of one turn, and so the size of its record.
const maxCalls = 40

// Session is an agent's view of one turn. It is safe for concurrent use:
// calls take effect one at a time.
type Session struct {
	conv *Conversation

	mu       sync.Mutex
	turn     Turn
	account  *shop.Account // read once a turn
	searches int
	fault    error // the first failure of the shop or the store
	over     bool
}

// ConversationID identifies the conversation.
func (s *Session) ConversationID() string { return s.conv.ID }

// Message is what the shopper has just said.
func (s *Session) Message() string { return s.turn.Message }

// History returns the earlier turns, oldest first.
func (s *Session) History() []Turn { return s.conv.Turns }

// Guidance is the shop's instructions to its agent.
func (s *Session) Guidance() Guidance { return s.conv.guidance }

// Note keeps a value in the turn's Memo.
func (s *Session) Note(memo any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.turn.Memo = encode(memo)
}

// Lang is the language of the shopper's latest message that shows one, or
// else that of their profile.
func (s *Session) Lang() i18n.Lang {
	if lang, ok := speech.Language(s.turn.Message); ok {
		return lang
	}
	for _, t := range slices.Backward(s.conv.Turns) {
		if lang, ok := speech.Language(t.Message); ok {
			return lang
		}
	}
	if strings.HasPrefix(strings.ToLower(s.conv.Shopper.Locale), "en") {
		return i18n.EN
	}
	return i18n.PT
}

// Call runs a tool on JSON arguments. A bad call is refused, never an error,
// so that the agent can read why.
func (s *Session) Call(ctx context.Context, tool string, args []byte) Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	call := Call{Tool: tool, Args: asJSON(args), Start: time.Now()}
	if s.over || len(s.turn.Calls) >= maxCalls {
		call.Refused = Unavailable
		call.Result = encode(Refusal{Guard: Unavailable, Detail: "No more tool calls in this turn."})
		return call
	}
	result, err := s.run(ctx, tool, call.Args)
	if err != nil {
		refusal, ok := errors.AsType[*Refusal](err)
		if !ok {
			// The cause may name hosts or people: it is for the operator only.
			refusal = &Refusal{Guard: Unavailable, Detail: "The shop's system did not answer."}
			if s.fault == nil {
				s.fault = fmt.Errorf("%s: %w", tool, err)
			}
		}
		call.Refused, result = refusal.Guard, refusal
	}
	call.Result, call.End = encode(result), time.Now()
	s.turn.Calls = append(s.turn.Calls, call)
	return call
}

// finish closes the session to further calls and completes its turn.
func (s *Session) finish(reply Reply) (Turn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.over = true
	reply.Text = strings.TrimSpace(reply.Text)
	if len(s.turn.Asked) > 0 {
		reply.Text = s.withConditionQuestion(reply.Text)
	}
	s.turn.Reply, s.turn.End = reply, time.Now()
	return s.turn, s.fault
}

// shopperAccount is the only way from a tool to a shopper's data, and it
// takes no id.
func (s *Session) shopperAccount(ctx context.Context) (shop.Account, error) {
	if s.account == nil {
		account, err := s.conv.desk.Shop.Account(ctx, s.conv.Shopper.ID)
		if err != nil {
			return account, err
		}
		s.account = &account
	}
	return *s.account, nil
}

// asJSON keeps a record storable when a model's arguments are not JSON.
func asJSON(args []byte) json.RawMessage {
	switch {
	case strings.TrimSpace(string(args)) == "":
		return json.RawMessage("{}")
	case json.Valid(args):
		return slices.Clone(args)
	}
	return encode(string(args))
}

// encode marshals one of this package's own types, which cannot fail.
func encode(v any) json.RawMessage {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v)
	return json.RawMessage(strings.TrimSpace(b.String()))
}
