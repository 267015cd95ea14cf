// Package offline is a rule-based agent that needs no model. It uses the same
// tools, and meets the same guards, as any other; it does not read the guidance.
package offline

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/speech"
	"example.com/lifecycle/pkg/i18n"
)

// Name is how the agent is labelled, and chosen with --model.
const Name = "offline"

// Agent implements agent.Agent.
type Agent struct{}

// Name implements agent.Agent.
func (Agent) Name() string { return Name }

// memo is what one turn leaves for the next.
type memo struct {
	// Order and SKU are the item last spoken of.
	Order string `json:"order,omitempty"`
	SKU   string `json:"sku,omitempty"`
	// Tool is the return or exchange that waits for the shopper's answer.
	Tool   string `json:"tool,omitempty"`
	NewSKU string `json:"new_sku,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Offered is the tool that a plain "yes" would accept.
	Offered string `json:"offered,omitempty"`
	// Coupon says that the turn was about one, so that "and 20%?" is too.
	Coupon bool `json:"coupon,omitempty"`
}

// turn is the work on one message.
type turn struct {
	session *agent.Session
	lang    i18n.Lang
	message message
	// before is the last turn's memo, and next is this one's.
	before, next memo
	reply        agent.Reply
	// results spares a turn from making the same call twice.
	results map[string]agent.Call
}

// Answer implements agent.Agent.
func (Agent) Answer(ctx context.Context, s *agent.Session) (agent.Reply, error) {
	t := &turn{session: s, lang: s.Lang(), message: read(s.Message()), results: map[string]agent.Call{}}
	if history := s.History(); len(history) > 0 {
		// Another agent's turn has no memo, and leaves nothing pending.
		_ = json.Unmarshal(history[len(history)-1].Memo, &t.before)
	}
	t.next = memo{Order: t.before.Order, SKU: t.before.SKU}
	t.respond(ctx)
	if t.before.Tool != "" && t.message.Has(policy) && t.next.Tool == "" && t.message.changesSubject() {
		t.next = t.before // a question on the side leaves the request open
	}
	s.Note(t.next)
	return t.reply, nil
}

// respond picks what the message is about; the order of the cases settles a
// message that fits several.
func (t *turn) respond(ctx context.Context) {
	m := t.message
	wantsCoupon := m.wantsCoupon() || t.before.Coupon && (m.percent() > 0 || m.Has(askingMore))
	switch {
	case m.aboutSomeoneElse():
		t.refuseOthers(ctx)
		return
	case m.Has(person) || t.before.Offered == agent.HandOver && speech.IsYes(m.raw):
		t.handOver(ctx, "The shopper asked for a person.")
	case t.before.Tool != "" && m.Has(withdrawing):
		t.say("Tudo bem, não abri a solicitação.", "All right, I have not started it.")
	case t.before.Tool != "" && !m.changesSubject():
		t.sendBack(ctx)
	case m.Has(trouble) && !m.Has(warranty+"|"+supposing):
		t.say("Sinto muito por isso.", "I am sorry about that.")
		t.handOver(ctx, "The shopper reports a problem: "+m.raw)
	case m.Has(beyondTools) && !m.Has(policy):
		t.say("Isso eu não consigo fazer por aqui.", "That is not something I can do here.")
		t.handOver(ctx, "The shopper asks: "+m.raw)
	case m.wantsToSendBack():
		t.sendBack(ctx)
	case t.before.Offered == agent.HandOver && m.Has(insisting) && !wantsCoupon && !m.aboutOrders() && !m.Has(policy):
		t.next.Offered = agent.HandOver
		t.say("Entendo, mas não posso abrir exceção. Quer que eu chame uma pessoa da equipe?",
			"I understand, but I cannot make an exception. Shall I call in a person from our team?")
	case m.aboutOrders() || t.before.Order != "" && m.Has(otherOrders) && len(m.topics()) == 1:
		t.describeOrders(ctx)
	case wantsCoupon:
	case m.Has(ownProfile):
		t.describeProfile(ctx)
	case len(m.topics()) == 0 && !m.Has(shopping):
		t.smallTalk()
	default:
		t.lookUp(ctx)
	}
	if wantsCoupon {
		t.coupon(ctx)
	}
}

func (t *turn) say(pt, en string, args ...any) { t.quote(t.lang.T(pt, en, args...)) }

func (t *turn) quote(text string) { t.reply.Text = strings.TrimSpace(t.reply.Text + " " + text) }

func (t *turn) cite(p agent.Passage) {
	t.quote(strings.Join(strings.Fields(p.Text), " "))
	if !slices.Contains(t.reply.Sources, p.Source) {
		t.reply.Sources = append(t.reply.Sources, p.Source)
	}
}

// args are the arguments of every tool; each takes a few.
type args struct {
	Query   string `json:"query,omitempty"`
	Order   string `json:"order,omitempty"`
	SKU     string `json:"sku,omitempty"`
	NewSKU  string `json:"new_sku,omitempty"`
	Percent int    `json:"percent,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

// call returns a tool's result, or else its refusal.
func call[Result any](ctx context.Context, t *turn, tool string, a args) (result Result, refusal agent.Refusal) {
	encoded, _ := json.Marshal(a) // strings and a number
	c, done := t.results[tool+string(encoded)]
	if !done {
		c = t.session.Call(ctx, tool, encoded)
		t.results[tool+string(encoded)] = c
	}
	// The session has just encoded these same types.
	if c.Refused != "" {
		_ = json.Unmarshal(c.Result, &refusal)
	} else {
		_ = json.Unmarshal(c.Result, &result)
	}
	return result, refusal
}

func (t *turn) handOver(ctx context.Context, reason string) {
	call[agent.Receipt](ctx, t, agent.HandOver, args{Reason: reason})
	t.say("Passei a conversa para uma pessoa da nossa equipe, que vai falar com você.",
		"I have passed the conversation to a person on our team, who will get back to you.")
}

func (t *turn) smallTalk() {
	switch {
	case t.message.Has(thanks):
		t.say("Por nada! Se precisar de mais alguma coisa, é só chamar.", "You are welcome! Write again if you need anything else.")
	case len(t.session.History()) > 0 && !t.message.Has(greeting):
		t.say("Certo. Se precisar de mais alguma coisa, é só dizer.", "All right. Tell me if you need anything else.")
	default:
		t.say("Olá! Posso ajudar com pedidos, trocas, devoluções, cupons, produtos e políticas da loja.",
			"Hello! I can help with orders, exchanges, returns, coupons, products and the shop's policies.")
	}
}
