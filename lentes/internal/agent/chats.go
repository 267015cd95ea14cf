package agent

import (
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

// Say answers a shopper under the latest guidance, and stores the turn. An
// empty chatID starts a chat; another shopper's is ErrNoChat.
func (c Chats) Say(ctx context.Context, shopperID, chatID, message string) (Chat, error) {
	conv, err := c.resume(ctx, shopperID, chatID)
	if err != nil {
		return Chat{}, err
	}
	turn, err := conv.Say(ctx, message)
	if err != nil {
		return Chat{}, err
	}
	added, err := c.Records.DB.Exec(ctx, `INSERT INTO chat_turns (chat, place, shopper, agent, guidance, body)
		VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
		conv.ID, len(conv.Turns)-1, conv.Shopper.ID, c.Agent.Name(), conv.guidance.Version, store.JSON(turn))
	if err == nil && added == 0 {
		err = ErrChatBusy
	}
	return Chat{ID: conv.ID, Shopper: conv.Shopper.ID, Agent: c.Agent.Name(), Turns: conv.Turns}, err
}

func (c Chats) resume(ctx context.Context, shopperID, chatID string) (*Conversation, error) {
	guidance, err := c.Records.Guidance(ctx, 0)
	if err != nil {
		return nil, err
	}
	conv, err := c.Desk.Open(ctx, shopperID, c.Agent, guidance)
	if err != nil || chatID == "" {
		return conv, err
	}
	chat, err := c.Records.Load(ctx, chatID)
	switch {
	case err != nil:
		return nil, err
	case chat.Shopper != conv.Shopper.ID:
		return nil, ErrNoChat
	case len(chat.Turns) >= MaxTurns:
		return nil, ErrChatFull
	}
	conv.ID, conv.Turns = chat.ID, chat.Turns
	return conv, nil
}
