package klaviyo

import (
	"context"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/time/rate"
)

// pacer keeps each endpoint within its published limit. An account's other
// keys draw on the same limit, so a 429 remains possible.
type pacer struct {
	off      bool
	limiters sync.Map // endpoint to *rate.Limiter
}

type endpoint struct {
	collection  string
	byID, write bool
}

// limit is the endpoint's allowance a second and a minute.
func (e endpoint) limit() (burst, steady int) {
	switch {
	case e.collection == "flows", e.collection == "coupons" && e.write:
		return 3, 60
	case e.collection == "metrics", e.collection == "events" && e.byID:
		return 10, 150
	case e.collection == "events", e.collection == "coupon-codes", strings.HasPrefix(e.collection, "catalog-"):
		return 350, 3500
	}
	return 75, 700
}

func (p *pacer) wait(ctx context.Context, method, path string) error {
	if p.off {
		return nil
	}
	collection, id, _ := strings.Cut(strings.TrimPrefix(path, "/api/"), "/")
	key := endpoint{collection, id != "", method != http.MethodGet}
	// What the bucket holds, plus what drips in, fits both windows.
	burst, steady := key.limit()
	drip := rate.Limit(steady-burst) / 60
	limiter, _ := p.limiters.LoadOrStore(key, rate.NewLimiter(drip, burst-int(drip)))
	return limiter.(*rate.Limiter).Wait(ctx)
}
