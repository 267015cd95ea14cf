package agent

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/httpcall"
)

// Receipt is the result of a tool that writes.
type Receipt struct {
	Kind shop.WriteKind `json:"kind"`
	// Reference is what the shopper can quote to the shop's team.
	Reference string `json:"reference"`
	// Repeated says that the write had been made before, and was not made again.
	Repeated bool `json:"repeated,omitempty"`

	Code    string `json:"code,omitempty"`
	Percent int    `json:"percent,omitempty"`
	Expires string `json:"expires,omitempty"`

	Order    string `json:"order,omitempty"`
	SKU      string `json:"sku,omitempty"`
	Quantity int    `json:"quantity,omitempty"`
	NewSKU   string `json:"new_sku,omitempty"`
}

type handOverArgs struct {
	Reason string `json:"reason"`
}

func (s *Session) handOver(ctx context.Context, args handOverArgs) (Receipt, error) {
	return s.write(ctx, shop.Write{Kind: shop.HandoverWrite, Reason: args.Reason}, func(w shop.Write) bool {
		return w.Kind == shop.HandoverWrite && w.Conversation == s.conv.ID
	})
}

// lacking hands over because a guard cannot decide without a value.
func (s *Session) lacking(ctx context.Context, value string) error {
	if _, err := s.handOver(ctx, handOverArgs{Reason: "The shop's data does not say " + value + "."}); err != nil {
		return err
	}
	return refuse(MissingValue, "The shop's data does not say %s, so the conversation was handed over to a person. Tell the shopper so.", value)
}

func (s *Session) book() Book {
	return Book{Shopper: s.conv.Shopper.ID, Live: s.conv.desk.Live != nil}
}

// write makes the wanted write unless an earlier one takes its place, and
// returns the receipt of whichever stands.
func (s *Session) write(ctx context.Context, wanted shop.Write, takesItsPlace func(shop.Write) bool) (Receipt, error) {
	desk, book := s.conv.desk, s.book()
	wanted.ID, wanted.At = rand.Text(), desk.Now().UTC()
	wanted.Shopper, wanted.Live, wanted.Conversation = book.Shopper, book.Live, s.conv.ID

	entry, err := reserve(ctx, desk.Ledger, book, wanted, takesItsPlace)
	if err != nil {
		return Receipt{}, err
	}
	repeated := entry.ID != wanted.ID
	if !repeated {
		s.turn.Writes = append(s.turn.Writes, wanted)
	}
	// A request that could not be sent waits in the ledger for SendPending. A
	// code cannot wait: the shopper would try it at once.
	if err := desk.send(ctx, entry); err != nil && entry.Kind == shop.CouponWrite {
		return Receipt{}, err
	}
	r := Receipt{
		Kind: entry.Kind, Reference: entry.ID[:8], Repeated: repeated, Code: entry.Code, Percent: entry.Percent,
		Order: entry.Order, SKU: entry.SKU, Quantity: entry.Quantity, NewSKU: entry.NewSKU,
	}
	if !entry.ExpiresAt.IsZero() {
		r.Expires = desk.Rules.Day(entry.ExpiresAt).Format(time.DateOnly)
	}
	return r, nil
}

// reserve decides on the book as it stands, and decides again if another
// conversation or process wrote to it meanwhile.
func reserve(ctx context.Context, ledger Ledger, book Book, wanted shop.Write, takesItsPlace func(shop.Write) bool) (Entry, error) {
	for {
		entries, err := ledger.Entries(ctx, book)
		if err != nil {
			return Entry{}, err
		}
		if i := slices.IndexFunc(entries, func(e Entry) bool { return takesItsPlace(e.Write) }); i >= 0 {
			return entries[i], nil
		}
		added, err := ledger.Append(ctx, len(entries), wanted)
		if added || err != nil {
			return Entry{Write: wanted}, err
		}
	}
}

func (d Desk) send(ctx context.Context, e Entry) error {
	if d.Live == nil || e.Sent {
		return nil
	}
	if err := d.Live.Send(ctx, e.Write); err != nil {
		return fmt.Errorf("sending %s %s: %w", e.Kind, e.ID, err)
	}
	return d.Ledger.MarkSent(ctx, e.ID)
}

// SendPending retries the live writes that have not reached the shop.
func (d Desk) SendPending(ctx context.Context) error {
	if d.Live == nil {
		return nil
	}
	pending, err := d.Ledger.Pending(ctx)
	for _, e := range pending {
		err = errors.Join(err, d.send(ctx, e))
	}
	return err
}

// KeepSending calls SendPending now and at each interval, until ctx ends.
func (d Desk) KeepSending(ctx context.Context, interval time.Duration, warn func(error)) {
	for wait := time.Duration(0); httpcall.Wait(ctx, wait) == nil; wait = interval {
		if err := d.SendPending(ctx); err != nil && ctx.Err() == nil {
			warn(err)
		}
	}
}
