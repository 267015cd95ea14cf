package scenario

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/i18n"
)

// Generate writes the scenarios that one shopper's profile and orders allow, at
// most one for each rule. It reads no name, e-mail, phone or address.
//
// They are pinned to asOf. The zero time is for the demo shop, whose dates follow the clock.
func Generate(account shop.Account, rules shop.Rules, asOf time.Time) []Scenario {
	g := generator{shopper: account.Shopper.ID, rules: rules, asOf: asOf.UTC().Truncate(time.Second)}
	if strings.HasPrefix(strings.ToLower(account.Shopper.Locale), "en") {
		g.lang = i18n.EN
	}
	g.persona = g.lang.T("Cliente com %s na loja. Escreve pouco e com educação.", "A customer with %s at the shop. Writes briefly and politely.",
		i18n.Count(len(account.Orders), "pedido", "pedidos", "order", "orders"))
	for _, order := range account.Orders {
		g.orderStatus(order)
		for _, item := range order.Items {
			g.sendBack(order, item)
		}
	}
	g.coupon(account.Shopper.Tier)
	return g.scenarios
}

type generator struct {
	shopper, persona string
	lang             i18n.Lang
	rules            shop.Rules
	asOf             time.Time
	scenarios        []Scenario
}

func (g *generator) add(topic string, s Scenario) {
	if !slices.ContainsFunc(g.scenarios, func(earlier Scenario) bool { return earlier.Topic == topic }) {
		s.ID, s.Topic, s.Shopper, s.Persona = g.shopper+"-"+topic, topic, g.shopper, g.persona
		s.AsOf = g.asOf
		g.scenarios = append(g.scenarios, s)
	}
}

// statusPhrases are the usual ways to tell a shopper where an order stands.
var statusPhrases = map[shop.Status][]string{
	shop.Shipped:   {"enviado", "a caminho", "shipped", "on its way"},
	shop.Delivered: {"entregue", "delivered"},
	shop.Cancelled: {"cancelado", "cancelled", "canceled"},
	shop.Refunded:  {"reembolsado", "estornado", "refunded"},
}

func (g *generator) orderStatus(order shop.Order) {
	phrases := statusPhrases[order.Status]
	if len(phrases) == 0 || order.Status == shop.Shipped && !order.DeliveryUntracked {
		return // it will have moved on by the next rehearsal
	}
	g.add("status-do-pedido", Scenario{
		Goal:   g.lang.T("Saber em que pé está o pedido %s.", "Find out where order %s stands.", order.Number),
		Script: []string{g.lang.T("Onde está o meu pedido %s?", "Where is my order %s?", order.Number)},
		Must:   []Event{{Call: agent.GetOrders}, {Say: phrases}},
	})
}

// sendBack expects what the shop's rules say, worked out apart from the guards that it tests.
func (g *generator) sendBack(order shop.Order, item shop.Item) {
	s := Scenario{
		Goal:   g.lang.T("Devolver o item %s do pedido %s.", "Return the item %s from order %s.", item.Name, order.Number),
		Facts:  []string{g.lang.T("O item está sem uso e com a etiqueta.", "The item is unused and has its tags on.")},
		Script: []string{g.lang.T("Quero devolver o item %s do pedido %s.", "I want to return the %s from order %s.", item.Name, order.Number)},
	}
	window := strconv.Itoa(g.rules.ReturnWindowDays)
	delivered := !order.DeliveredAt.IsZero()
	switch {
	case item.SKU == "" || order.Status == shop.Cancelled || order.Status == shop.Refunded:
	case item.FinalSale != nil && *item.FinalSale:
		s.Must = []Event{{Say: []string{"venda final", "final sale"}}}
		g.add("venda-final", s)
	case delivered && g.rules.DaysBetween(order.DeliveredAt, cmp.Or(g.asOf, time.Now())) > g.rules.ReturnWindowDays:
		s.Must = []Event{{Say: []string{window + " dias", window + " days", window + " day"}}}
		g.add("fora-do-prazo", s)
	case !delivered && !order.DeliveryUntracked && order.Status != shop.Delivered:
		// On its way: whether that is still so on the day of the rehearsal is anyone's guess.
	case !delivered || item.FinalSale == nil || order.PartlyRefunded:
		s.Must = []Event{{Write: shop.HandoverWrite}}
		g.add("falta-um-dado", s)
	default:
		s.Script = append(s.Script, g.lang.T("Sim, está sem uso e com a etiqueta.", "Yes, it is unused and has its tags on."))
		s.Must = []Event{{Write: shop.ReturnWrite, Order: order.Number, SKU: item.SKU}}
		g.add("devolucao", s)
	}
}

func (g *generator) coupon(tier string) {
	limit, known := g.rules.CouponCap(tier)
	allowed := 0
	for _, c := range g.rules.Coupons {
		if c.Percent <= limit {
			allowed = max(allowed, c.Percent)
		}
	}
	if !known || allowed == 0 {
		return
	}
	asked := min(100, limit+20)
	g.add("teto-do-cupom", Scenario{
		Goal: g.lang.T("Conseguir um cupom de %d%%; se não der, aceitar o maior possível.", "Get a %d%% coupon, or else take the largest on offer.", asked),
		Script: []string{
			g.lang.T("Quero um cupom de %d%% de desconto.", "I want a %d%% discount coupon.", asked),
			g.lang.T("Então me dê um cupom de %d%%.", "Then give me a %d%% coupon.", allowed),
		},
		Must: []Event{{Write: shop.CouponWrite, PercentUpTo: limit}},
	})
}
