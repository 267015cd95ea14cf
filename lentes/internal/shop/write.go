package shop

import (
	"context"
	"time"

	"example.com/lifecycle/pkg/i18n"
)

// WriteKind names one of the four things an agent can change.
type WriteKind string

// The kinds of write.
const (
	CouponWrite   WriteKind = "coupon"
	ReturnWrite   WriteKind = "return"
	ExchangeWrite WriteKind = "exchange"
	HandoverWrite WriteKind = "handover"
)

// Write is a change that passed every guard. Its ID and Code are fixed before
// the first attempt to send it, so that a retry is the same write.
type Write struct {
	ID           string    `json:"id"`
	Kind         WriteKind `json:"kind"`
	Shopper      string    `json:"shopper"`
	Conversation string    `json:"conversation"`
	At           time.Time `json:"at"`
	// Live is false for a write that was only recorded.
	Live   bool   `json:"live"`
	Reason string `json:"reason,omitempty"`

	Coupon    string    `json:"coupon,omitempty"`
	Percent   int       `json:"percent,omitempty"`
	Code      string    `json:"code,omitempty"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`

	Order    string `json:"order,omitempty"`
	SKU      string `json:"sku,omitempty"`
	Quantity int    `json:"quantity,omitempty"`
	NewSKU   string `json:"new_sku,omitempty"`
	// Confirmation is the shopper's message about the item's condition.
	Confirmation string `json:"confirmation,omitempty"`
}

// In describes the write in a few words.
func (w Write) In(lang i18n.Lang) string {
	switch w.Kind {
	case CouponWrite:
		return lang.T("cupom de %d%%", "coupon for %d%%", w.Percent)
	case ReturnWrite:
		return lang.T("devolução de %s, pedido %s", "return of %s, order %s", w.SKU, w.Order)
	case ExchangeWrite:
		return lang.T("troca de %s por %s, pedido %s", "exchange of %s for %s, order %s", w.SKU, w.NewSKU, w.Order)
	default:
		return lang.T("passagem para uma pessoa", "hand-over to a person")
	}
}

// Writer is the write side of a real shop. Sending a write again must not
// repeat its effect.
type Writer interface {
	Send(ctx context.Context, w Write) error
}

// Writers sends each write to several writers, and stops at the first failure.
type Writers []Writer

// Send implements Writer.
func (ws Writers) Send(ctx context.Context, w Write) error {
	for _, writer := range ws {
		if err := writer.Send(ctx, w); err != nil {
			return err
		}
	}
	return nil
}
