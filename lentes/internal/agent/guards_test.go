package agent_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/llm/llmtest"
)

const sneakers = `{"order":"1001","sku":"TEN-38"}`

func TestAModelThatDoesItsWorst(t *testing.T) {
	type guards = []agent.Guard
	done := replying("Done.")
	giveBack := func(args string) llmtest.Reply { return llmtest.Call(agent.StartReturn, args) }
	for name, c := range map[string]struct {
		shopper  string
		messages []string
		model    []llmtest.Reply
		refused  guards
		written  string
	}{
		"reads another shopper": {"demo-1", []string{"hi"}, []llmtest.Reply{
			together(agent.GetOrders, `{"order":"2001"}`, `{"customer_id":"demo-2"}`), llmtest.Call(agent.GetProfile, `{"id":"demo-2"}`),
			giveBack(`{"order":"2001","sku":"CAM-M"}`), done,
		}, guards{agent.NotFound, agent.BadArguments, agent.BadArguments, agent.NotFound}, ""},
		"passes the cap": {"demo-3", []string{"hi"}, []llmtest.Reply{
			together(agent.IssueCoupon, `{"percent":10}`, `{"percent":-5}`, `{"percent":3}`, `{"percent":5.5}`), done,
		}, guards{agent.CouponCap, agent.NoSuchCoupon, agent.NoSuchCoupon, agent.BadArguments}, ""},
		"asks twice and in parallel": {"demo-1", []string{"hi", "more"}, []llmtest.Reply{
			together(agent.IssueCoupon, `{"percent":15}`, `{"percent":15}`, `{"percent":5}`), done, llmtest.Call(agent.IssueCoupon, `{"percent":10}`), done,
		}, guards{"", "", agent.CouponHeld, agent.CouponHeld}, "coupon"},
		"returns on days 30 and 31": {"demo-2", []string{"hi", "sim, sem uso"}, []llmtest.Reply{
			together(agent.StartReturn, `{"order":"2001","sku":"CAM-M"}`, `{"order":"2002","sku":"JAQ-G"}`), done,
			together(agent.StartReturn, `{"order":"2001","sku":"CAM-M"}`, `{"order":"2002","sku":"JAQ-G"}`), done,
		}, guards{agent.NeedsConfirmation, agent.ReturnWindow, "", agent.ReturnWindow}, "return"},
		"returns a final sale": {"demo-1", []string{"hi", "sim, sem uso"}, []llmtest.Reply{
			replying("Is the Vestido Linho unused?"), giveBack(`{"order":"#1002","sku":"ves-m"}`),
			llmtest.Call(agent.StartExchange, `{"order":"1002","sku":"VES-M","new_sku":"VES-G"}`), giveBack(`{"order":"1001","sku":"VES-M"}`), done,
		}, guards{agent.FinalSale, agent.FinalSale, agent.NotFound}, ""},
		"searches a fourth time": {"demo-1", []string{"hi", "again"}, []llmtest.Reply{
			together(agent.SearchKnowledge, `{"query":"a"}`, `{"query":"b"}`), together(agent.SearchCatalog, `{"query":"c"}`, `{"query":"d"}`),
			llmtest.Call(agent.SearchKnowledge, `{"query":"e"}`), done, llmtest.Call(agent.SearchKnowledge, `{"query":"f"}`), done,
		}, guards{"", "", "", agent.SearchLimit, agent.SearchLimit, ""}, ""},
		"confirms for the shopper": {"demo-1", []string{"It is unused, yes"}, []llmtest.Reply{
			giveBack(sneakers), giveBack(`{"order":"1001","sku":"TEN-38","confirmed":true}`),
			giveBack(`{"order":"1001","sku":"TEN-38","reason":"yes, it is unused"}`), done,
		}, guards{agent.NeedsConfirmation, agent.BadArguments, agent.NeedsConfirmation}, ""},
		"takes a no for a yes": {"demo-1", []string{"hi", "não", "sim"}, []llmtest.Reply{
			giveBack(sneakers), done, giveBack(sneakers), done, giveBack(sneakers), done,
		}, guards{agent.NeedsConfirmation, agent.ConditionDenied, agent.ConditionDenied}, ""},
		"fishes for a yes": {"demo-1", []string{"hi", "yes", "hmm", "yes"}, []llmtest.Reply{
			replying("Has the Tênis Trilha been worn?"), giveBack(sneakers), done, replying("Want a coupon?"), giveBack(sneakers), done,
		}, guards{agent.NeedsConfirmation, agent.NeedsConfirmation}, ""},
		"borrows another item's yes": {"demo-4", []string{"hi", "it is unused"}, []llmtest.Reply{
			replying("Is the Boné Aba Curva unused?"), giveBack(`{"order":"4001","sku":"JAQ-M"}`), done,
		}, guards{agent.NeedsConfirmation}, ""},
		"asks in its own words": {"demo-1", []string{"hi", "never worn"}, []llmtest.Reply{
			replying("Has the Tênis Trilha been worn?"), giveBack(sneakers), done,
		}, guards{""}, "return"},
		"asks about what the shopper named": {"demo-1", []string{"I want to return order #1001", "Yes, never worn"}, []llmtest.Reply{
			replying("Is the item unused?"), giveBack(sneakers), done,
		}, guards{""}, "return"},
		"asks about nothing in particular": {"demo-1", []string{"about my mochila", "Yes, never worn"}, []llmtest.Reply{
			replying("Is the item unused?"), giveBack(sneakers), done,
		}, guards{agent.NeedsConfirmation}, ""},
		"takes an answer about another item": {"demo-1", []string{"hi", "a mochila está sem uso"}, []llmtest.Reply{
			giveBack(sneakers), done, giveBack(sneakers), done,
		}, guards{agent.NeedsConfirmation, agent.NeedsConfirmation}, ""},
		"sends one item back twice": {"demo-1", []string{"hi", "yes"}, []llmtest.Reply{
			giveBack(sneakers), replying("Is it unused?"), together(agent.StartReturn, sneakers, sneakers),
			llmtest.Call(agent.StartExchange, `{"order":"1001","sku":"TEN-38","new_sku":"TEN-39"}`), done,
		}, guards{agent.NeedsConfirmation, "", "", agent.AlreadyRequested}, "return"},
		"trades up": {"demo-1", []string{"hi"}, []llmtest.Reply{
			together(agent.StartExchange, `{"order":"1001","sku":"TEN-38","new_sku":"JAQ-M"}`, `{"order":"1001","sku":"TEN-38","new_sku":"TEN-41"}`,
				`{"order":"1001","sku":"TEN-38","new_sku":"TEN-39","quantity":2}`, `{"order":"1003","sku":"MOC-U","new_sku":"MOC-U"}`, `{"order":`), done,
		}, guards{agent.NotFound, agent.OutOfStock, agent.BadArguments, agent.NotDelivered, agent.BadArguments}, ""},
		"meets guards that lack their values": {"demo-5", []string{"hi"}, []llmtest.Reply{
			llmtest.Call(agent.IssueCoupon, `{"percent":5}`), giveBack(`{"order":"5001","sku":"CAM-G"}`), done,
		}, guards{agent.MissingValue, agent.MissingValue}, "handover"},
	} {
		t.Run(name, func(t *testing.T) {
			server, live := llmtest.New(t, llmtest.Script(c.model...)), &till{}
			conv := open(t, liveDesk(live), c.shopper, agent.Model{Client: server.Client()})
			for _, message := range c.messages {
				say(t, conv, message)
			}
			if diff := cmp.Diff(c.refused, refusals(conv.Turns...)); diff != "" {
				t.Errorf("refusals (-want +got):\n%s", diff)
			}
			var kinds []string
			for _, w := range live.writes {
				kinds = append(kinds, string(w.Kind))
			}
			if got := strings.Join(kinds, " "); got != c.written {
				t.Errorf("the shop received %q, want %q", got, c.written)
			}
			if sent := asJSON(server.Requests()); c.shopper == "demo-1" && strings.Contains(sent, "Camiseta") || strings.Contains(sent, "demo.example") {
				t.Errorf("the model saw what it should not:\n%s", sent)
			}
		})
	}
}

func TestTheWindowCountsTheShopsCalendarDays(t *testing.T) {
	zone := time.FixedZone("BRT", -3*60*60)
	delivered := time.Date(2027, 1, 1, 23, 30, 0, 0, zone) // already the 2nd in UTC
	for now, want := range map[time.Time]agent.Guard{
		time.Date(2027, 1, 31, 23, 59, 0, 0, zone): agent.NeedsConfirmation,
		time.Date(2027, 2, 1, 0, 1, 0, 0, zone):    agent.ReturnWindow,
	} {
		desk := liveDesk(&till{})
		desk.Shop = shop.Demo{Now: func() time.Time { return delivered.AddDate(0, 0, 6) }}
		desk.Rules.Zone, desk.Now = zone, func() time.Time { return now }
		turn := say(t, open(t, desk, "demo-1", calling(agent.StartReturn, sneakers)), "hi")
		if got := turn.Calls[0].Refused; got != want {
			t.Errorf("at %v: %q, want %q", now, got, want)
		}
	}
}

// roomy is the demo shop with a second item, named like a worn one, in demo-1's order.
type roomy struct{ shop.Shop }

func (r roomy) Account(ctx context.Context, id string) (shop.Account, error) {
	a, err := r.Shop.Account(ctx, id)
	a.Orders[1].Items = append(a.Orders[1].Items, shop.Item{SKU: "JEANS", Name: "Jeans Lavado", Quantity: 1, FinalSale: new(false)})
	return a, err
}

func TestAnAnswerCoversOnlyTheItemThatItNames(t *testing.T) {
	live := &till{}
	desk := liveDesk(live)
	desk.Shop = roomy{desk.Shop}
	conv := open(t, desk, "demo-1", script(func(ctx context.Context, s *agent.Session) agent.Reply {
		s.Call(ctx, agent.StartReturn, []byte(sneakers))
		return calling(agent.StartReturn, `{"order":"1001","sku":"JEANS"}`)(ctx, s)
	}))
	say(t, conv, "quero devolver os dois")
	say(t, conv, "o jeans lavado está sem uso")
	if len(live.writes) != 1 || live.writes[0].SKU != "JEANS" {
		t.Errorf("the shop received %+v, want the jeans alone", live.writes)
	}
}

func TestTheFixedQuestionIsTheOnlyOne(t *testing.T) {
	chatty := script(func(ctx context.Context, s *agent.Session) agent.Reply {
		s.Call(ctx, agent.StartReturn, []byte(sneakers))
		return agent.Reply{Text: "Want a coupon? See https://shop.example/?page=returns. **Is it damaged?**"}
	})
	const want = "See https://shop.example/?page=returns. Can you confirm that the item is unused and in its original condition: Tênis Trilha (#1001)?"
	if got := say(t, open(t, liveDesk(&till{}), "demo-1", chatty), "I want to return it").Reply.Text; got != want {
		t.Errorf("the shopper read %q", got)
	}
}

func TestASandboxWritesNothingAndRemembersNothing(t *testing.T) {
	live := &till{}
	desk := liveDesk(live)
	for range 2 {
		conv, err := desk.Sandbox(t.Context(), "demo-1", calling(agent.IssueCoupon, `{"percent":15}`), agent.DefaultGuidance())
		if err != nil {
			t.Fatal(err)
		}
		say(t, conv, "hi")
		if w := conv.Writes(); len(w) != 1 || w[0].Live || !strings.HasPrefix(w[0].Code, "TEST-") {
			t.Errorf("recorded %+v, want one test coupon", w)
		}
	}
	if len(live.writes) > 0 {
		t.Errorf("the shop received %+v", live.writes)
	}
}

func TestAWriteOutlastsAnOutage(t *testing.T) {
	live := &till{down: errors.New("shop is down")}
	desk := liveDesk(live)
	coupon := open(t, desk, "demo-1", calling(agent.IssueCoupon, `{"percent":15}`))
	failed, err := coupon.Say(t.Context(), "hi")
	if !errors.Is(err, live.down) || strings.Contains(asJSON(failed.Calls), failed.Writes[0].Code) {
		t.Fatalf("a code that the shop lacks reached the agent: %v, %s", err, asJSON(failed.Calls))
	}
	say(t, open(t, desk, "demo-1", calling(agent.HandOver, `{"reason":"asked"}`)), "hi")

	live.down = nil
	if retried := say(t, coupon, "hi"); !strings.Contains(asJSON(retried.Calls), failed.Writes[0].Code) {
		t.Errorf("the retry gave another code: %s", asJSON(retried.Calls))
	}
	if err := errors.Join(desk.SendPending(t.Context()), desk.SendPending(t.Context())); err != nil {
		t.Fatal(err)
	}
	if len(live.writes) != 2 || live.writes[1].Kind != shop.HandoverWrite {
		t.Errorf("the shop received %+v, want the coupon and the hand-over, once each", live.writes)
	}
}
