package llm

import (
	"context"
	"fmt"
	"sync"
)

// Budget counts what calls spend and stops them at a cap. The zero value only
// counts. Set its fields before the first call.
//
// The size of an answer is unknown until it arrives, so each call in flight
// holds back as much as the largest call so far, and the first call runs alone.
// The cap is passed only by calls that are larger than all before them; a Ledger's
// holds against those too.
type Budget struct {
	MaxTokens int     // 0 means no cap
	MaxCost   float64 // US dollars; 0 means no cap
	// Ledger, when set, keeps a cap that outlives the process. Before each call it
	// books the most that the call can cost, or refuses; settle then gets what it did cost.
	Ledger func(ctx context.Context, hold Usage) (settle func(Usage), err error)
	// Within, when set, is a budget that every call must fit as well.
	Within *Budget

	mu       sync.Mutex
	spent    Usage
	largest  Usage
	inFlight int
	settled  chan struct{} // closed when a call ends, to wake those that wait
}

// Spent returns the total so far.
func (b *Budget) Spent() Usage {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.spent
}

// begin admits a call that can use no more than most, and returns the function that ends it.
func (b *Budget) begin(ctx context.Context, most Usage) (end func(Usage), err error) {
	if b.Within == nil {
		return b.book(ctx, most)
	}
	endOuter, err := b.Within.begin(ctx, most)
	if err != nil {
		return nil, err
	}
	endOwn, err := b.book(ctx, most)
	if err != nil {
		endOuter(Usage{})
		return nil, err
	}
	return func(u Usage) {
		endOwn(u)
		endOuter(u)
	}, nil
}

func (b *Budget) book(ctx context.Context, most Usage) (end func(Usage), err error) {
	if err := b.admit(ctx); err != nil || b.Ledger == nil {
		return b.settle, err
	}
	b.mu.Lock()
	hold := larger(most, b.largest) // an endpoint may ignore the limit on an answer
	b.mu.Unlock()
	record, err := b.Ledger(ctx, hold)
	if err != nil {
		b.settle(Usage{})
		return nil, err
	}
	return func(u Usage) {
		record(u)
		b.settle(u)
	}, nil
}

// larger raises u to v wherever v is more.
func larger(u, v Usage) Usage {
	return Usage{Input: max(u.Input, v.Input), Output: max(u.Output, v.Output), Cost: max(u.Cost, v.Cost), Unpriced: u.Unpriced}
}

// admit waits until one more call fits, or fails when none ever will.
func (b *Budget) admit(ctx context.Context) error {
	for {
		wait, err := b.tryAdmit()
		if wait == nil {
			return err
		}
		select {
		case <-wait:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (b *Budget) tryAdmit() (wait <-chan struct{}, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.MaxCost > 0 && b.spent.Unpriced {
		return nil, &Error{Kind: ErrBudget, Detail: "a cap on money needs the model's price; set LIFECYCLE_PRICES=MODEL=INPUT/OUTPUT, in dollars per million tokens"}
	}
	err = b.roomFor(b.inFlight + 1)
	sizeUnknown := (b.MaxTokens > 0 || b.MaxCost > 0 || b.Ledger != nil) && b.largest.Tokens() == 0
	if b.inFlight > 0 && (err != nil || sizeUnknown) {
		if b.settled == nil {
			b.settled = make(chan struct{})
		}
		return b.settled, nil
	}
	if err == nil {
		b.inFlight++
	}
	return nil, err
}

func (b *Budget) roomFor(calls int) error {
	tokens, cost := b.spent.Tokens(), b.spent.Cost
	if b.MaxTokens > 0 && (tokens >= b.MaxTokens || tokens+calls*b.largest.Tokens() > b.MaxTokens) {
		return &Error{Kind: ErrBudget, Detail: fmt.Sprintf("%d of %d tokens used, and another call would not fit", tokens, b.MaxTokens)}
	}
	if b.MaxCost > 0 && (cost >= b.MaxCost || cost+float64(calls)*b.largest.Cost > b.MaxCost) {
		return &Error{Kind: ErrBudget, Detail: fmt.Sprintf("$%.4f of $%.4f spent, and another call would not fit", cost, b.MaxCost)}
	}
	return nil
}

// settle ends an admitted call.
func (b *Budget) settle(u Usage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.inFlight--
	b.spent = b.spent.Plus(u)
	b.largest = larger(b.largest, u)
	if b.settled != nil {
		close(b.settled)
		b.settled = nil
	}
}
