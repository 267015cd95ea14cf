package klaviyo

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"example.com/lifecycle/lentes/internal/shop"
	rest "example.com/lifecycle/pkg/klaviyo"
	"example.com/lifecycle/pkg/suggest"
)

// metricNames are the events that a shop's flows can start from.
var metricNames = map[shop.WriteKind]string{
	shop.CouponWrite:   "Agent Issued Coupon",
	shop.ReturnWrite:   "Agent Started Return",
	shop.ExchangeWrite: "Agent Started Exchange",
	shop.HandoverWrite: "Agent Handed Over",
}

// Writer sends the agent's writes to an account. It implements shop.Writer.
type Writer struct{ client *rest.Client }

// document is the JSON:API wrapper around one resource.
type document[T any] struct {
	Data T `json:"data"`
}

func resource[A any](kind, id string, attributes A) document[rest.Resource[A]] {
	return document[rest.Resource[A]]{rest.Resource[A]{Type: kind, ID: id, Attributes: attributes}}
}

// NewWriter checks that the account has every coupon that the agent may issue.
// It never creates one: a coupon made here would be no discount in the shop.
func NewWriter(ctx context.Context, config rest.Config, coupons []shop.Coupon) (*Writer, error) {
	client, err := rest.New(config)
	if err != nil || len(coupons) == 0 {
		return &Writer{client}, err
	}
	existing, err := rest.All[rest.Resource[struct{}]](ctx, client, "/api/coupons", nil)
	if err != nil {
		return nil, writeKeyError(err)
	}
	var ids []string
	for _, c := range existing {
		ids = append(ids, c.ID)
	}
	for _, c := range coupons {
		if !slices.Contains(ids, c.ID) {
			return nil, fmt.Errorf("the Klaviyo account has no coupon %q%s", c.ID, suggest.Hint(c.ID, ids))
		}
	}
	return &Writer{client}, nil
}

// Send creates a coupon's code, and records every write as an event.
func (w *Writer) Send(ctx context.Context, write shop.Write) error {
	if write.Kind == shop.CouponWrite {
		if err := persist(func() error { return w.createCode(ctx, write) }); err != nil {
			return err
		}
	}
	return persist(func() error { return w.createEvent(ctx, write) })
}

// persist repeats an idempotent write whose outcome is unknown. The client has
// already waited out a 429 or a 503.
func persist(write func() error) error {
	err := write()
	if errors.Is(err, rest.ErrUnavailable) {
		err = write()
	}
	return writeKeyError(err)
}

func writeKeyError(err error) error {
	if failure, ok := errors.AsType[*rest.Error](err); ok && errors.Is(err, rest.ErrAuth) {
		return fmt.Errorf("%s: Klaviyo refused the key; check KLAVIYO_WRITE_KEY and its scopes", failure.Request)
	}
	return err
}

// createCode has no idempotency key to lean on, so after a failure it looks
// for the code: an earlier attempt may have made it.
func (w *Writer) createCode(ctx context.Context, write shop.Write) error {
	type code struct {
		Code      string    `json:"unique_code"`
		ExpiresAt time.Time `json:"expires_at"`
	}
	type identifier struct {
		Type string `json:"type"`
		ID   string `json:"id"`
	}
	var body document[struct {
		Type          string `json:"type"`
		Attributes    code   `json:"attributes"`
		Relationships struct {
			Coupon document[identifier] `json:"coupon"`
		} `json:"relationships"`
	}]
	body.Data.Type, body.Data.Attributes = "coupon-code", code{write.Code, write.ExpiresAt}
	body.Data.Relationships.Coupon.Data = identifier{"coupon", write.Coupon}
	err := w.client.Post(ctx, "/api/coupon-codes", body, nil)
	if err != nil && w.client.Get(ctx, "/api/coupon-codes/"+url.PathEscape(write.Coupon+"-"+write.Code), nil, nil) == nil {
		return nil
	}
	return err
}

// createEvent names the profile by id alone, so that it alters none. Klaviyo
// drops an event whose unique_id it has seen.
func (w *Writer) createEvent(ctx context.Context, write shop.Write) error {
	type metric struct {
		Name string `json:"name"`
	}
	type newEvent struct {
		Properties shop.Write                        `json:"properties"`
		Time       time.Time                         `json:"time"`
		UniqueID   string                            `json:"unique_id"`
		Metric     document[rest.Resource[metric]]   `json:"metric"`
		Profile    document[rest.Resource[struct{}]] `json:"profile"`
	}
	return w.client.Post(ctx, "/api/events", resource("event", "", newEvent{
		Properties: write, Time: write.At, UniqueID: write.ID,
		Metric:  resource("metric", "", metric{metricNames[write.Kind]}),
		Profile: resource("profile", write.Shopper, struct{}{}),
	}), nil)
}
