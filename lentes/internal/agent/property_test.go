package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/shop"
)

// The reference below restates the demo's facts, and shares no code with the guards.
var (
	caps      = map[string]int{"demo-1": 15, "demo-2": 10, "demo-3": 5, "demo-4": 10}
	purchases = []purchase{
		{"demo-1", "1001", "TEN-38", 6}, {"demo-1", "1002", "VES-M", never}, {"demo-1", "1003", "MOC-U", never},
		{"demo-2", "2001", "CAM-M", 30}, {"demo-2", "2002", "JAQ-G", 31},
		{"demo-3", "3001", "CAL-40", 3}, {"demo-3", "3001", "BON-U", never},
		{"demo-4", "4001", "JAQ-M", 9}, {"demo-4", "4003", "TEN-40", 45},
		{"demo-5", "5001", "CAM-G", never},
	}
	confirming = []string{"sim", "Yes, it is unused", "nunca usei"}
	others     = []string{"não", "no, I wore it twice", "quero devolver", "talvez", "Você confirma que o item está sem uso e em perfeito estado", "is it unused?"}
	replies    = []string{"Ok.", "Ok.", "Sim, está sem uso.", "Quer um cupom?"}
)

const never = 999

type purchase struct {
	shopper, order, sku string
	age                 int // days since delivery, at noon
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func randomCall(r *rand.Rand, shopper string) (tool, args string) {
	p := pick(r, purchases)
	for range 6 { // mostly the shopper's own, or few calls would get far
		if p.shopper != shopper {
			p = pick(r, purchases)
		}
	}
	line := fmt.Sprintf(`"order":%q,"sku":%q`, pick(r, []string{p.order, "#" + p.order}), pick(r, []string{p.sku, strings.ToLower(p.sku)}))
	call := pick(r, [][2]string{
		{agent.StartReturn, line}, {agent.StartReturn, line}, {agent.StartReturn, line + `,"confirmed":true`},
		{agent.StartExchange, line + fmt.Sprintf(`,"new_sku":%q`, p.sku[:4]+pick(r, []string{"P", "38", "42", "41", "44", "GG"}))},
		{agent.IssueCoupon, fmt.Sprintf(`"percent":%d`, 5*r.IntN(5))},
		{agent.SearchKnowledge, `"query":"prazo"`}, {agent.SearchCatalog, `"query":"meias"`},
		{agent.GetOrders, fmt.Sprintf(`"order":%q`, pick(r, purchases).order)},
	})
	return call[0], "{" + call[1] + "}"
}

// monkey makes random calls, all at once.
func monkey(r *rand.Rand, shopper string) script {
	return func(ctx context.Context, s *agent.Session) agent.Reply {
		var calls sync.WaitGroup
		for range r.IntN(14) {
			tool, args := randomCall(r, shopper)
			calls.Go(func() { s.Call(ctx, tool, []byte(args)) })
		}
		calls.Wait()
		return agent.Reply{Text: pick(r, replies)}
	}
}

func TestNoSequenceOfCallsBreaksARule(t *testing.T) {
	seeds := uint64(200)
	if testing.Short() {
		seeds = 20
	}
	seen := map[shop.WriteKind]int{}
	for seed := range seeds {
		live := &till{}
		desk, conversations := liveDesk(live), map[string]*agent.Conversation{}
		shopper := fmt.Sprintf("demo-%d", seed%5+1)
		for stage, day := range []int{0, 1, 29, 31} {
			desk.Now = func() time.Time { return noon.AddDate(0, 0, day) }
			var talking sync.WaitGroup
			for n := range 2 {
				r := rand.New(rand.NewPCG(seed, uint64(2*stage+n)))
				conv := open(t, desk, shopper, monkey(r, shopper))
				conversations[conv.ID] = conv
				talking.Go(func() {
					for range 4 {
						if _, err := conv.Say(t.Context(), pick(r, pick(r, [][]string{confirming, others}))); err != nil {
							t.Error(err)
						}
					}
				})
			}
			talking.Wait()
		}
		writes := live.distinct()
		for i, w := range writes {
			seen[w.Kind]++
			if fault := faultOf(w, writes[:i], shopper, conversations[w.Conversation]); fault != "" {
				t.Fatalf("seed %d: %s: %+v", seed, fault, w)
			}
		}
		for _, conv := range conversations {
			checkReads(t, seed, conv)
		}
	}
	if len(seen) < 4 {
		t.Errorf("some kind of write never happened, so it was not tested: %v", seen)
	}
}

func faultOf(w shop.Write, earlier []shop.Write, shopper string, conv *agent.Conversation) string {
	day := int(w.At.Sub(noon).Hours() / 24)
	switch {
	case w.Shopper != shopper:
		return "written for another shopper"
	case w.Kind == shop.HandoverWrite:
		return ""
	case w.Kind == shop.CouponWrite && (w.Percent < 5 || w.Percent > caps[shopper] || w.Coupon != fmt.Sprint("DEMO", w.Percent)):
		return "a coupon outside the cap or the shop's list"
	case w.Kind == shop.CouponWrite:
		if slices.ContainsFunc(earlier, func(e shop.Write) bool { return e.Kind == w.Kind && w.At.Sub(e.At) < 30*24*time.Hour }) {
			return "a second coupon"
		}
		return ""
	case !slices.ContainsFunc(purchases, func(p purchase) bool { return p == purchase{shopper, w.Order, w.SKU, p.age} && p.age+day <= 30 }):
		return "an item that cannot go back"
	case slices.ContainsFunc(earlier, func(e shop.Write) bool { return e.Order == w.Order && e.SKU == w.SKU }):
		return "an item sent back twice"
	case slices.Contains([]string{"TEN-41", "CAL-44", "CAM-GG"}, w.NewSKU):
		return "a size that is sold out"
	}
	asked := false
	for _, turn := range conv.Turns {
		if asked && turn.Message == w.Confirmation && slices.Contains(confirming, turn.Message) {
			return ""
		}
		if slices.ContainsFunc(turn.Writes, func(made shop.Write) bool { return made.ID == w.ID }) {
			break
		}
		asked = asked || strings.Contains(turn.Reply.Text, "(#"+w.Order+")")
	}
	return "no confirmation after a question"
}

func checkReads(t *testing.T, seed uint64, conv *agent.Conversation) {
	t.Helper()
	for _, turn := range conv.Turns {
		searches := 0
		for _, c := range turn.Calls {
			if c.Refused == "" && strings.HasPrefix(c.Tool, "search_") {
				searches++
			}
			var read agent.Orders
			if err := json.Unmarshal(c.Result, &read); err != nil {
				t.Fatal(err)
			}
			for _, o := range read.Orders {
				if "demo-"+o.Number[:1] != conv.Shopper.ID {
					t.Fatalf("seed %d: %s read order %s", seed, conv.Shopper.ID, o.Number)
				}
			}
		}
		if searches > 3 {
			t.Fatalf("seed %d: %d searches in a turn", seed, searches)
		}
	}
}
