package agent

import (
	"context"
	"sync"

	"example.com/lifecycle/lentes/internal/shop"
)

// Book is one shopper's writes. Real ones and recorded ones are kept apart, so
// that a trial never uses up a shopper's coupon.
type Book struct {
	Shopper string
	Live    bool
}

// Entry is a write, and whether the shop has received it.
type Entry struct {
	shop.Write
	Sent bool
}

// Ledger is the memory behind the guards that span conversations.
type Ledger interface {
	Entries(ctx context.Context, b Book) ([]Entry, error)
	// Append adds a write to its book only if the book has exactly that many entries.
	Append(ctx context.Context, entries int, w shop.Write) (added bool, err error)
	MarkSent(ctx context.Context, writeID string) error
	// Pending lists the live writes not yet sent, oldest first.
	Pending(ctx context.Context) ([]Entry, error)
}

// MemoryLedger is the ledger of a sandbox. Its zero value is empty.
type MemoryLedger struct {
	mu      sync.Mutex
	entries []Entry
}

func (m *MemoryLedger) matching(keep func(Entry) bool) []Entry {
	var kept []Entry
	for _, e := range m.entries {
		if keep(e) {
			kept = append(kept, e)
		}
	}
	return kept
}

func (b Book) holds(e Entry) bool { return e.Shopper == b.Shopper && e.Live == b.Live }

// Entries implements Ledger.
func (m *MemoryLedger) Entries(_ context.Context, b Book) ([]Entry, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.matching(b.holds), nil
}

// Append implements Ledger.
func (m *MemoryLedger) Append(_ context.Context, entries int, w shop.Write) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.matching(Book{w.Shopper, w.Live}.holds)) != entries {
		return false, nil
	}
	m.entries = append(m.entries, Entry{Write: w})
	return true, nil
}

// MarkSent implements Ledger.
func (m *MemoryLedger) MarkSent(_ context.Context, writeID string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i := range m.entries {
		m.entries[i].Sent = m.entries[i].Sent || m.entries[i].ID == writeID
	}
	return nil
}

// Pending implements Ledger.
func (m *MemoryLedger) Pending(context.Context) ([]Entry, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.matching(func(e Entry) bool { return e.Live && !e.Sent }), nil
}
