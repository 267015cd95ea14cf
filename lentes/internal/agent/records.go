package agent

import (
	"context"

	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/store"
)

// Records is what the agent keeps in the store: its guidance, its chats, and
// the Ledger that every process on that store shares.
type Records struct{ DB *store.DB }

func entryColumns(e *Entry) []any { return []any{store.JSON(&e.Write), &e.Sent} }

// Entries implements Ledger.
func (r Records) Entries(ctx context.Context, b Book) ([]Entry, error) {
	return store.All(ctx, r.DB, entryColumns, `SELECT body, sent FROM ledger WHERE shopper = $1 AND live = $2 ORDER BY place`, b.Shopper, b.Live)
}

// Append implements Ledger.
func (r Records) Append(ctx context.Context, entries int, w shop.Write) (bool, error) {
	added, err := r.DB.Exec(ctx, `INSERT INTO ledger (id, shopper, live, place, sent, made, body)
		VALUES ($1, $2, $3, $4, FALSE, $5, $6) ON CONFLICT DO NOTHING`, w.ID, w.Shopper, w.Live, entries, w.At, store.JSON(w))
	return added == 1, err
}

// MarkSent implements Ledger.
func (r Records) MarkSent(ctx context.Context, writeID string) error {
	_, err := r.DB.Exec(ctx, `UPDATE ledger SET sent = TRUE WHERE id = $1`, writeID)
	return err
}

// Pending implements Ledger.
func (r Records) Pending(ctx context.Context) ([]Entry, error) {
	return store.All(ctx, r.DB, entryColumns, `SELECT body, sent FROM ledger WHERE live AND NOT sent ORDER BY made`)
}

// Forgotten counts what Forget erased.
type Forgotten struct {
	Turns  int64 `json:"turns"`
	Writes int64 `json:"writes"`
}

// Forget erases a shopper's chats and writes.
func (r Records) Forget(ctx context.Context, shopperID string) (f Forgotten, err error) {
	err = r.DB.Tx(ctx, func(tx *store.Tx) (err error) {
		if f.Turns, err = tx.Exec(ctx, `DELETE FROM chat_turns WHERE shopper = $1`, shopperID); err != nil {
			return err
		}
		f.Writes, err = tx.Exec(ctx, `DELETE FROM ledger WHERE shopper = $1`, shopperID)
		return err
	})
	return f, err
}
