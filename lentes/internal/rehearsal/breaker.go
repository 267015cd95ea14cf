package rehearsal

import (
	"errors"
	"sync"

	"example.com/lifecycle/pkg/llm"
)

// outagesInARow is how many calls may exhaust their retries before the endpoint counts as down.
const outagesInARow = 20

// breaker stops calls to an endpoint once every further one would fail too.
type breaker struct {
	mu      sync.Mutex
	outages int
	cause   error
}

func (b *breaker) note(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.outages++; !errors.Is(err, llm.ErrUnavailable) {
		b.outages = 0
	}
	if b.cause == nil && (llm.Fatal(err) || b.outages >= outagesInARow) {
		b.cause = err
	}
}

func (b *breaker) tripped() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.cause
}
