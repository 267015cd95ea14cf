package offline

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/lifecycle/lentes/internal/agent"
)

// coupon asks for what the shopper named, and falls back on the best that
// their tier allows.
func (t *turn) coupon(ctx context.Context) {
	t.next.Coupon = true
	profile, _ := call[agent.Profile](ctx, t, agent.GetProfile, args{})
	best := slices.Max(append(profile.CouponPercents, 0))
	issue := func(percent int) (agent.Receipt, agent.Refusal) {
		return call[agent.Receipt](ctx, t, agent.IssueCoupon, args{Percent: percent, Reason: "The shopper asked for a coupon."})
	}
	receipt, refusal := issue(cmp.Or(t.message.percent(), best))
	if best > 0 && (refusal.Guard == agent.CouponCap || refusal.Guard == agent.NoSuchCoupon) {
		t.say("Não consigo esse desconto: no nível %s, o cupom vai até %d%%.",
			"I cannot give that discount: in the %s tier, a coupon goes up to %d%%.", profile.Tier, best)
		receipt, refusal = issue(best)
	}
	if refusal.Existing != nil {
		receipt = *refusal.Existing
	}
	expires, _ := time.Parse(time.DateOnly, receipt.Expires)
	switch {
	case receipt.Repeated:
		t.say("Você já tem um cupom de %d%%, e é um por vez: %s, válido até %s.",
			"You already hold a coupon for %d%%, and it is one at a time: %s, valid until %s.", receipt.Percent, receipt.Code, day(expires))
	case refusal.Guard == "":
		t.say("Aqui está seu cupom de %d%%: %s, válido até %s.", "Here is your coupon for %d%%: %s, valid until %s.", receipt.Percent, receipt.Code, day(expires))
	case refusal.Guard == agent.MissingValue:
		t.say("Não sei qual desconto o seu cadastro permite.", "I cannot tell which discount your profile allows.")
		t.handOver(ctx, refusal.Detail)
	default:
		t.say("Não tenho um cupom para oferecer agora.", "I have no coupon to offer right now.")
	}
}
