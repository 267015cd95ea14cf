package agent

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"example.com/lifecycle/lentes/internal/shop"
)

type couponArgs struct {
	Percent int    `json:"percent"`
	Reason  string `json:"reason"`
}

func (s *Session) issueCoupon(ctx context.Context, args couponArgs) (Receipt, error) {
	rules, now := s.conv.desk.Rules, s.conv.desk.Now()
	if len(rules.Coupons) == 0 {
		return Receipt{}, refuse(NoSuchCoupon, "The shop has no coupons.")
	}
	limit, known := rules.CouponCap(s.conv.Shopper.Tier)
	if !known {
		return Receipt{}, s.lacking(ctx, "the coupon cap of the shopper's loyalty tier")
	}
	if args.Percent > limit {
		return Receipt{}, refuse(CouponCap, "This shopper's tier allows at most %d%%.", limit).at(limit)
	}
	i := slices.IndexFunc(rules.Coupons, func(c shop.Coupon) bool { return c.Percent == args.Percent })
	if i < 0 {
		return Receipt{}, refuse(NoSuchCoupon, "The shop has no coupon of %d%%. This shopper can have one of %v.", args.Percent, s.allowedPercents())
	}
	wanted := shop.Write{
		Kind: shop.CouponWrite, Coupon: rules.Coupons[i].ID, Percent: args.Percent, Reason: args.Reason,
		Code: s.newCode(), ExpiresAt: now.AddDate(0, 0, rules.CouponDays).UTC().Truncate(time.Second),
	}
	receipt, err := s.write(ctx, wanted, func(w shop.Write) bool { return w.Kind == shop.CouponWrite && w.ExpiresAt.After(now) })
	if err == nil && receipt.Percent != args.Percent {
		return Receipt{}, &Refusal{Guard: CouponHeld, Existing: &receipt, Detail: "The shopper already holds a coupon, and gets no other until it expires."}
	}
	return receipt, err
}

// newCode makes a code that cannot be guessed, and that says so when no shop
// will honour it.
func (s *Session) newCode() string {
	if s.conv.desk.Live == nil {
		return "TEST-" + rand.Text()[:8]
	}
	return rand.Text()[:12]
}

func (s *Session) allowedPercents() []int {
	limit, _ := s.conv.desk.Rules.CouponCap(s.conv.Shopper.Tier)
	percents := []int{}
	for _, c := range s.conv.desk.Rules.Coupons {
		if c.Percent <= limit {
			percents = append(percents, c.Percent)
		}
	}
	slices.Sort(percents)
	return percents
}
