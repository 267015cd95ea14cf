package agent

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/i18n"
)

// MaxMessage is the longest message that a shopper may send, in characters.
const MaxMessage = 4000

// ErrBadMessage reports an empty or overlong message.
var ErrBadMessage = fmt.Errorf("a message must have 1 to %d characters", MaxMessage)

// Desk is a shop's support desk: all that its conversations share.
type Desk struct {
	Shop  shop.Shop
	Rules shop.Rules
	// Search looks through the shop's knowledge.
	Search func(ctx context.Context, question string, limit int) (Found, error)
	// Ledger remembers writes across conversations. A sandbox does not use it.
	Ledger Ledger
	// Live receives real writes. When it is nil, writes are only recorded.
	Live shop.Writer
	// Now is the clock; nil is time.Now.
	Now func() time.Time
}

// Found is the result of a knowledge search.
type Found struct {
	// Mode says whether vectors took part, or keywords alone.
	Mode     string    `json:"mode,omitempty"`
	Passages []Passage `json:"passages"`
}

// Passage is a piece of a knowledge source.
type Passage struct {
	Source  string `json:"source"`
	Heading string `json:"heading,omitempty"`
	Text    string `json:"text"`
}

// Conversation is a chat with one shopper. Its exported fields are its whole
// state: set ID and Turns on a fresh one to carry an earlier one on.
type Conversation struct {
	ID      string
	Shopper shop.Shopper
	Turns   []Turn

	desk     Desk
	agent    Agent
	guidance Guidance
	opening  *shop.Account // read by Open, and fresh enough for the first turn
	frozen   bool          // opening serves every turn
	speaking sync.Mutex
}

// Open starts a conversation whose writes go to the desk's ledger.
func (d Desk) Open(ctx context.Context, shopperID string, a Agent, g Guidance) (*Conversation, error) {
	account, err := d.Shop.Account(ctx, shopperID)
	if err != nil {
		return nil, err
	}
	if d.Now == nil {
		d.Now = time.Now
	}
	return &Conversation{ID: rand.Text(), Shopper: account.Shopper, desk: d, agent: a, guidance: g, opening: &account}, nil
}

// Sandbox starts a conversation for a rehearsal. It sees no real personal
// data and no earlier write, and what it would write stays in its turns.
func (d Desk) Sandbox(ctx context.Context, shopperID string, a Agent, g Guidance) (*Conversation, error) {
	d.Shop, d.Ledger, d.Live = shop.Masked(d.Shop), &MemoryLedger{}, nil
	c, err := d.Open(ctx, shopperID, a, g)
	if err == nil {
		c.frozen = true
	}
	return c, err
}

// Say gives the agent the shopper's next message. On an error the turn holds
// what happened before it, and does not join the conversation.
func (c *Conversation) Say(ctx context.Context, message string) (Turn, error) {
	message = strings.TrimSpace(message)
	if message == "" || utf8.RuneCountInString(message) > MaxMessage {
		return Turn{}, ErrBadMessage
	}
	c.speaking.Lock()
	defer c.speaking.Unlock()

	s := &Session{conv: c, account: c.opening, turn: Turn{Message: message, Start: time.Now()}}
	if !c.frozen {
		c.opening = nil
	}
	reply, err := c.agent.Answer(ctx, s)
	if err == nil && (reply.Text == "" || s.Check(reply) != nil) {
		reply, err = s.giveUp(ctx)
	}
	turn, fault := s.finish(reply)
	if err = errors.Join(err, fault); err != nil {
		return turn, err
	}
	c.Turns = append(c.Turns, turn)
	return turn, nil
}

// Writes lists what the conversation wrote, or would have written.
func (c *Conversation) Writes() []shop.Write {
	var writes []shop.Write
	for _, t := range c.Turns {
		writes = append(writes, t.Writes...)
	}
	return writes
}

// giveUp ends a turn in which the agent found no valid reply.
func (s *Session) giveUp(ctx context.Context) (Reply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.turn.GaveUp, s.turn.Asked = true, nil
	_, err := s.handOver(ctx, handOverArgs{Reason: "The agent found no valid reply."})
	return Reply{Text: i18n.M(
		"Não consegui responder a isso. Passei a conversa para uma pessoa da equipe.",
		"I could not answer that. I have passed the conversation to a person on our team.",
	).In(s.Lang())}, err
}
