// Package site puts the agent on a shop's site: a chat endpoint for shoppers
// whom the shop has signed in, and a webhook for what the agent starts.
package site

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/llm"
)

// Path is where the endpoint is served.
const Path = "/v1/chat"

const (
	minSecret = 32 // bytes, as RFC 7518 asks for HS256
	// audience keeps a token that the shop signs for anything else from counting.
	audience     = "lentes"
	maxTokenLife = 24 * time.Hour
	clockSkew    = time.Minute
	maxBody      = 64 << 10
)

// Endpoint answers a shopper's message. It trusts the token alone to say who
// the shopper is.
type Endpoint struct {
	chats  agent.Chats
	secret []byte
	warn   func(error)
}

// NewEndpoint returns the handler. warn gets the failures that shoppers are
// not shown.
func NewEndpoint(chats agent.Chats, secret string, warn func(error)) (*Endpoint, error) {
	if len(secret) < minSecret {
		return nil, fmt.Errorf("LENTES_SITE_SECRET must have at least %d characters; make one with 'openssl rand -base64 32'", minSecret)
	}
	return &Endpoint{chats, []byte(secret), warn}, nil
}

type question struct {
	Conversation string `json:"conversation"`
	Message      string `json:"message"`
}

// answer is all that a shopper's browser sees: no tool call and no guidance.
type answer struct {
	Conversation string         `json:"conversation"`
	Text         string         `json:"text"`
	Sources      []string       `json:"sources"`
	Products     []shop.Product `json:"products"`
	HandedOver   bool           `json:"handed_over"`
	Live         bool           `json:"live"`
}

type failure struct {
	Error string `json:"error"`
}

func (e *Endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Any origin may call: the token is no cookie, so no other site can borrow it.
	w.Header().Set("Access-Control-Allow-Origin", "*")
	if r.Method == http.MethodOptions {
		w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
		w.Header().Set("Access-Control-Max-Age", "86400")
		w.WriteHeader(http.StatusNoContent)
		return
	}
	status, body := e.respond(w, r)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the shopper may have left
}

func (e *Endpoint) respond(w http.ResponseWriter, r *http.Request) (int, any) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", "POST, OPTIONS")
		return http.StatusMethodNotAllowed, failure{"use POST"}
	}
	shopperID, err := e.shopper(r)
	if err != nil {
		w.Header().Set("WWW-Authenticate", "Bearer")
		return http.StatusUnauthorized, failure{err.Error()}
	}
	var q question
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&q); err != nil {
		return http.StatusBadRequest, failure{`send {"message": "…", "conversation": "…"}: ` + err.Error()}
	}
	// A shopper who closes the page must not cut a turn short between a write
	// and its record.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), 3*time.Minute)
	defer cancel()
	chat, err := e.chats.Say(ctx, shopperID, q.Conversation, q.Message)
	if err != nil {
		return e.explain(err)
	}
	return http.StatusOK, e.answer(ctx, chat)
}

// shopper verifies a JSON Web Token and returns its subject.
func (e *Endpoint) shopper(r *http.Request) (string, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return "", errors.New("send the shopper's token as 'Authorization: Bearer TOKEN'")
	}
	var claims jwt.RegisteredClaims
	_, err := jwt.ParseWithClaims(token, &claims, func(*jwt.Token) (any, error) { return e.secret, nil },
		jwt.WithValidMethods([]string{"HS256"}), jwt.WithAudience(audience), jwt.WithExpirationRequired(), jwt.WithLeeway(clockSkew))
	switch {
	case err != nil:
		return "", err
	case claims.Subject == "":
		return "", errors.New("the token names no shopper in sub")
	case time.Until(claims.ExpiresAt.Time) > maxTokenLife+clockSkew:
		return "", errors.New("the token must expire within 24 hours; exp is in seconds")
	}
	return claims.Subject, nil
}

func (e *Endpoint) explain(err error) (int, failure) {
	for known, status := range map[error]int{
		agent.ErrBadMessage: http.StatusBadRequest,
		agent.ErrNoChat:     http.StatusNotFound,
		shop.ErrNoShopper:   http.StatusNotFound,
		agent.ErrChatBusy:   http.StatusConflict,
		agent.ErrChatFull:   http.StatusConflict,
	} {
		if errors.Is(err, known) {
			return status, failure{known.Error()}
		}
	}
	e.warn(err)
	if errors.Is(err, llm.ErrBudget) {
		return http.StatusTooManyRequests, failure{"the agent has reached its limit; try again later"}
	}
	return http.StatusServiceUnavailable, failure{"the agent is unavailable; send the message again"}
}

func (e *Endpoint) answer(ctx context.Context, chat agent.Chat) answer {
	reply := chat.Last().Reply
	a := answer{
		Conversation: chat.ID, Text: reply.Text, Sources: append([]string{}, reply.Sources...),
		Products: []shop.Product{}, Live: e.chats.Desk.Live != nil,
	}
	for _, t := range chat.Turns {
		a.HandedOver = a.HandedOver || slices.ContainsFunc(t.Writes, func(w shop.Write) bool { return w.Kind == shop.HandoverWrite })
	}
	if len(reply.Products) == 0 {
		return a
	}
	catalog, err := e.chats.Desk.Shop.Catalog(ctx)
	if err != nil {
		e.warn(err) // the text still stands
	}
	for _, id := range reply.Products {
		if p, ok := shop.ProductOf(catalog, shop.Item{ProductID: id}); ok {
			a.Products = append(a.Products, p)
		}
	}
	return a
}
