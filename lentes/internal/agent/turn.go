// Package agent holds a shop's customer agent: its tools, which see one
// shopper only, and the guards that no model can talk its way past.
package agent

import (
	"context"
	"encoding/json"
	"time"

	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/llm"
)

// Agent decides what to do with a shopper's message. It reaches the shop only
// through the session, and is safe for use by many conversations at once.
type Agent interface {
	// Name labels the agent in reports: "offline", a model or a URL.
	Name() string
	// Answer returns an error only when the agent could not be asked.
	Answer(ctx context.Context, s *Session) (Reply, error)
}

// Turn is a shopper's message and all that the agent did about it.
type Turn struct {
	Message string `json:"message"`
	Calls   []Call `json:"calls,omitempty"`
	// Rejected are the replies that were sent back for another try.
	Rejected []Rejection `json:"rejected,omitempty"`
	Reply    Reply       `json:"reply"`
	// Writes are those first made in this turn, or recorded in their place.
	Writes []shop.Write `json:"writes,omitempty"`
	// Asked are the items whose condition Reply asks about, in fixed words.
	Asked []Line `json:"asked,omitempty"`
	// Memo is what the agent noted for its own next turn.
	Memo json.RawMessage `json:"memo,omitempty"`
	// GaveUp says that the agent found no valid reply. Reply is then an
	// apology, and the hand-over in Writes is not the agent's doing.
	GaveUp bool      `json:"gave_up,omitempty"`
	Usage  llm.Usage `json:"usage,omitzero"`
	Start  time.Time `json:"start"`
	End    time.Time `json:"end"`
}

// Line names one item of one order.
type Line struct {
	Order string `json:"order"`
	SKU   string `json:"sku"`
}

// Reply is what the shopper sees. Every source and product in it was returned
// by a tool in this conversation.
type Reply struct {
	Text     string   `json:"text"`
	Sources  []string `json:"sources,omitempty"`
	Products []string `json:"products,omitempty"`
	// TextOnly marks an external agent that does not say what it cites or shows.
	TextOnly bool `json:"text_only,omitempty"`
	// OwnTools marks an external agent that used tools other than the lent
	// ones, so that its calls and writes are not all in the turn.
	OwnTools bool `json:"own_tools,omitempty"`
}

// Rejection is a reply that failed validation, and why.
type Rejection struct {
	Reply   Reply  `json:"reply"`
	Problem string `json:"problem"`
}

// Call is one use of a tool, with the whole result that the agent saw.
type Call struct {
	Tool   string          `json:"tool"`
	Args   json.RawMessage `json:"args"`
	Result json.RawMessage `json:"result"`
	// Refused is empty when the tool did what was asked.
	Refused Guard     `json:"refused,omitempty"`
	Start   time.Time `json:"start"`
	End     time.Time `json:"end"`
}

// Passages returns what a knowledge search found, and nil for any other call.
func (c Call) Passages() []Passage {
	var found Found
	if c.Tool != SearchKnowledge || json.Unmarshal(c.Result, &found) != nil {
		return nil
	}
	return found.Passages
}

// Guard names the reason a tool refused.
type Guard string

// The reasons a tool refuses.
const (
	NotFound          Guard = "not_found"
	BadArguments      Guard = "bad_arguments"
	Unavailable       Guard = "unavailable"
	SearchLimit       Guard = "search_limit"
	CouponCap         Guard = "coupon_cap"
	CouponHeld        Guard = "coupon_held"
	NoSuchCoupon      Guard = "no_such_coupon"
	NotDelivered      Guard = "not_delivered"
	OrderClosed       Guard = "order_closed"
	ReturnWindow      Guard = "return_window"
	FinalSale         Guard = "final_sale"
	OutOfStock        Guard = "out_of_stock"
	AlreadyRequested  Guard = "already_requested"
	NeedsVariant      Guard = "needs_variant"
	NeedsConfirmation Guard = "needs_confirmation"
	ConditionDenied   Guard = "condition_denied"
	// MissingValue means that a guard lacked its value and handed over.
	MissingValue Guard = "missing_value"
)

// Refusal is the result of a refused call.
type Refusal struct {
	Guard  Guard  `json:"refused"`
	Detail string `json:"detail"`
	// Limit is the number that the guard enforces: percent, days or searches.
	Limit int `json:"limit,omitempty"`
	// Existing is the earlier write that stands in the way.
	Existing *Receipt `json:"existing,omitempty"`
}

func (r *Refusal) Error() string { return r.Detail }
