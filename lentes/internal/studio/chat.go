package studio

import (
	"cmp"
	"net/url"
	"strings"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/agent/offline"
	"example.com/lifecycle/lentes/internal/shop"
)

type chatPage struct {
	// Shoppers are the demo's. A real shop's are named by id or e-mail, never listed.
	Shoppers []shop.Shopper
	Account  shop.Account
	Chat     agent.Chat
	MayChat  bool
}

// mayChat lets anyone talk to the offline agent, unless its searches cost money.
func (s *Studio) mayChat(v *visit) bool {
	return v.Admin || s.Chats.Agent.Name() == offline.Name && !s.Knowledge.HasEmbeddings()
}

func (s *Studio) chatPage(v *visit) (err error) {
	ctx, page := v.Context(), chatPage{MayChat: s.mayChat(v)}
	shopper := strings.TrimSpace(v.FormValue("shopper"))
	if id := v.FormValue("id"); id != "" {
		if page.Chat, err = s.Chats.Records.Load(ctx, id); err != nil {
			return err
		}
		shopper = page.Chat.Shopper
	}
	if s.demo {
		shopper = cmp.Or(shopper, shop.DemoShopper)
		if page.Shoppers, err = s.demoShoppers(v); err != nil {
			return err
		}
	}
	// This also keeps a real shopper's chat off a demo studio on the same store.
	if shopper != "" {
		if page.Account, err = s.Chats.Desk.Shop.Account(ctx, shopper); err != nil {
			return err
		}
	}
	return v.show("chat", page)
}

func (s *Studio) demoShoppers(v *visit) (shoppers []shop.Shopper, err error) {
	ids, err := s.Chats.Desk.Shop.ShopperIDs(v.Context(), pageSize)
	for _, id := range ids {
		account, err := s.Chats.Desk.Shop.Account(v.Context(), id)
		if err != nil {
			return nil, err
		}
		shoppers = append(shoppers, account.Shopper)
	}
	return shoppers, err
}

func (s *Studio) say(v *visit) error {
	if !s.mayChat(v) {
		return errSignIn
	}
	chat, err := s.Chats.Say(v.Context(), v.PostFormValue("shopper"), v.PostFormValue("id"), v.PostFormValue("message"))
	if err != nil {
		return err
	}
	return v.goTo("/chat?id=" + url.QueryEscape(chat.ID))
}
