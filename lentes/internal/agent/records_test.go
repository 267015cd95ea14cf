package agent_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/lentes/internal/store/storetest"
)

func TestDesksThatShareOnlyAStoreIssueOneCoupon(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		live := &till{}
		var conversations []*agent.Conversation
		for range 3 {
			desk := liveDesk(live)
			desk.Ledger = agent.Records{DB: storetest.Open(t, location)}
			for percent := 5; percent <= 15; percent += 5 {
				conversations = append(conversations, open(t, desk, "demo-1", calling(agent.IssueCoupon, fmt.Sprintf(`{"percent":%d}`, percent))))
			}
			desk.Live = nil // a trial must not use up the real coupon
			say(t, open(t, desk, "demo-1", calling(agent.IssueCoupon, `{"percent":5}`)), "hi")
		}
		var talking sync.WaitGroup
		for _, conv := range conversations {
			talking.Go(func() {
				if _, err := conv.Say(t.Context(), "hi"); err != nil {
					t.Error(err)
				}
			})
		}
		talking.Wait()
		if writes := live.distinct(); len(writes) != 1 || !writes[0].Live {
			t.Errorf("the shop received %+v, want one coupon", writes)
		}
	})
}

func TestAStoredChatCarriesOnForItsShopperAlone(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		records, live := agent.Records{DB: db}, &till{down: errors.New("down")}
		chats := agent.Chats{Desk: liveDesk(live), Agent: calling(agent.StartReturn, sneakers), Records: records}
		chats.Desk.Ledger = records
		chat, err := chats.Say(t.Context(), "demo-1", "", "quero devolver")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := chats.Say(t.Context(), "demo-2", chat.ID, "sim"); !errors.Is(err, agent.ErrNoChat) {
			t.Errorf("another shopper got %v", err)
		}
		if chat, err = chats.Say(t.Context(), "demo-1", chat.ID, "sim"); err != nil || len(chat.Last().Writes) != 1 {
			t.Fatalf("%v: %s", err, asJSON(chat))
		}
		live.down = nil
		if err := errors.Join(chats.Desk.SendPending(t.Context()), chats.Desk.SendPending(t.Context())); err != nil || len(live.writes) != 1 {
			t.Errorf("%v; the shop received %+v", err, live.writes)
		}
		if got, err := records.Forget(t.Context(), "demo-1"); err != nil || got != (agent.Forgotten{Turns: 2, Writes: 1}) {
			t.Errorf("forgot %+v, %v", got, err)
		}
		if _, err := records.Load(t.Context(), chat.ID); !errors.Is(err, agent.ErrNoChat) {
			t.Errorf("after forgetting: %v", err)
		}
	})
}

func TestGuidanceIsVersioned(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		records := agent.Records{DB: db}
		for i, text := range []string{agent.DefaultGuidance().Text, "Be brief.", "Be brief.\r\n", "Be kind."} {
			if g, err := records.SaveGuidance(t.Context(), text, ""); err != nil || g.Version != []int{1, 2, 2, 3}[i] {
				t.Errorf("saving %q gave version %d, %v", text, g.Version, err)
			}
		}
		for version, want := range map[int]string{0: "Be kind.", 1: agent.DefaultGuidance().Text, 2: "Be brief.", 4: ""} {
			if g, err := records.Guidance(t.Context(), version); g.Text != want || (err != nil) != (want == "") {
				t.Errorf("version %d is %q, %v", version, g.Text, err)
			}
		}
	})
}

func TestARealShopNeverQuotesTheDemo(t *testing.T) {
	db := storetest.Open(t, storetest.SQLite(t))
	base := knowledge.New(db)
	demo, err := agent.DemoDesk(t.Context(), db, base)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := base.Add(t.Context(), knowledge.Markdown("ours.md", "Return within 7 days.")); err != nil {
		t.Fatal(err)
	}
	for want, desk := range map[bool]agent.Desk{true: demo, false: agent.RealDesk(nil, shop.DefaultRules(), db, base)} {
		found, err := desk.Search(t.Context(), "return exchange days delivery prazo dias", 20)
		if text := asJSON(found); err != nil || strings.Contains(text, "demo:") != want || !strings.Contains(text, "ours.md") {
			t.Errorf("%v: %s", err, text)
		}
	}
}
