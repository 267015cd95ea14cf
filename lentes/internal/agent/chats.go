package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/lifecycle/lentes/internal/store"
)

// MaxTurns bounds a stored chat, whose whole history goes with each request.
const MaxTurns = 100

// The reasons that a stored chat takes no message.
var (
	ErrNoChat   = errors.New("no such conversation")
	ErrChatBusy = errors.New("another message of this conversation was answered meanwhile")
	ErrChatFull = fmt.Errorf("a conversation has at most %d messages; start another", MaxTurns)
)

// Chats are conversations kept in the store, so that any process can take the
// next message.
type Chats struct {
	Desk    Desk
	Agent   Agent
	Records Records
}

// Chat is a stored conversation.
type Chat struct {
	ID      string `json:"conversation"`
	Shopper string `json:"shopper"`
	Agent   string `json:"agent"`
	Turns   []Turn `json:"turns"`
}

// Last returns the chat's latest turn.
func (c Chat) Last() Turn { return c.Turns[len(c.Turns)-1] }

// Load returns a chat, or ErrNoChat.
func (r Records) Load(ctx context.Context, chatID string) (Chat, error) {
	chat := Chat{ID: chatID}
	var err error
	chat.Turns, err = store.All(ctx, r.DB, func(t *Turn) []any { return []any{&chat.Shopper, &chat.Agent, store.JSON(t)} },
		`SELECT shopper, agent, body FROM chat_turns WHERE chat = $1 ORDER BY place`, chatID)
	if err == nil && len(chat.Turns) == 0 {
		err = ErrNoChat
	}
	return chat, err
}

// Say answers a shopper and stores the turn. An empty chatID starts a chat;
// another shopper's is ErrNoChat.
func (c Chats) Say(ctx context.Context, shopperID, chatID, message string) (chat Chat, err error) {
	if chatID != "" {
		if chat, err = c.Records.Load(ctx, chatID); err != nil {
			return Chat{}, err
		}
	}
	return c.Continue(ctx, shopperID, chat, message)
}

// Continue is Say for a caller that holds the chat. Each turn gets the latest guidance.
func (c Chats) Continue(ctx context.Context, shopperID string, chat Chat, message string) (Chat, error) {
	guidance, err := c.Records.Guidance(ctx, 0)
	if err != nil {
		return Chat{}, err
	}
	conv, err := c.Desk.Open(ctx, shopperID, c.Agent, guidance)
	switch {
	case err != nil:
		return Chat{}, err
	case chat.ID != "" && chat.Shopper != conv.Shopper.ID:
		return Chat{}, ErrNoChat
	case len(chat.Turns) >= MaxTurns:
		return Chat{}, ErrChatFull
	}
	conv.ID, conv.Turns = cmp.Or(chat.ID, conv.ID), chat.Turns
	turn, err := conv.Say(ctx, message)
	if err != nil {
		return Chat{}, err
	}
	added, err := c.Records.DB.Exec(ctx, `INSERT INTO chat_turns (chat, place, shopper, agent, guidance, body)
		VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
		conv.ID, len(chat.Turns), conv.Shopper.ID, c.Agent.Name(), guidance.Version, store.JSON(turn))
	if err == nil && added == 0 {
		err = ErrChatBusy
	}
	return Chat{ID: conv.ID, Shopper: conv.Shopper.ID, Agent: c.Agent.Name(), Turns: conv.Turns}, err
}
