package shop

import (
	"strings"
	"time"

	"example.com/lifecycle/pkg/textfile"
)

// Rules are the limits that the agent's guards enforce.
type Rules struct {
	// CouponCaps is the largest discount, in percent, by tier in lower case and
	// without accents.
	CouponCaps map[string]int
	// Coupons are those the shop already honours; no other can be issued.
	Coupons []Coupon
	// CouponDays is how long a code lasts. A shopper holds one at a time.
	CouponDays       int
	ReturnWindowDays int
	SearchesPerTurn  int
	// Zone is where the shop's days begin and end; nil is UTC.
	Zone *time.Location
}

// Coupon is a discount that exists in the shop's own system.
type Coupon struct {
	ID      string
	Percent int
}

// DefaultRules are the limits of a shop that sets none. They allow no coupon.
func DefaultRules() Rules {
	return Rules{CouponDays: 30, ReturnWindowDays: 30, SearchesPerTurn: 3}
}

// CouponCap returns a tier's cap, and whether the tier has one.
func (r Rules) CouponCap(tier string) (int, bool) {
	limit, ok := r.CouponCaps[tierKey(tier)]
	return limit, ok
}

func tierKey(tier string) string { return textfile.Fold(strings.TrimSpace(tier)) }

// DaysBetween counts calendar days in the shop's zone: the day of delivery is
// day 0, whatever the hour.
func (r Rules) DaysBetween(from, to time.Time) int {
	return int(r.Day(to).Sub(r.Day(from)) / (24 * time.Hour))
}

// Day returns the shop's calendar date at t, as midnight UTC.
func (r Rules) Day(t time.Time) time.Time {
	t = t.UTC()
	if r.Zone != nil {
		t = t.In(r.Zone)
	}
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}
