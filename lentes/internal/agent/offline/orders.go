package offline

import (
	"context"
	"slices"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/speech"
	"example.com/lifecycle/pkg/i18n"
)

// line is an item and the order that it came in.
type line struct {
	order shop.Order
	item  shop.Item
}

func (l line) String() string {
	return l.item.Name + " (#" + strings.TrimLeft(l.order.Number, "#") + ")"
}

func where(lines []line, keep func(line) bool) []line {
	return slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return !keep(l) })
}

// linesNamed returns the shopper's items that the message names, by order
// number or by product, or all of them if it names none. When it is not ok,
// the shopper has been told why.
func (t *turn) linesNamed(ctx context.Context, trySynonyms bool) (lines []line, named, ok bool) {
	number := t.message.orderNumber()
	found, refusal := call[agent.Orders](ctx, t, agent.GetOrders, args{Order: number})
	for _, o := range found.Orders {
		for _, it := range o.Items {
			lines = append(lines, line{o, it})
		}
	}
	switch {
	case refusal.Guard == agent.NotFound:
		t.say("Não encontrei o pedido %s na sua conta. Só consigo ver os seus próprios pedidos.",
			"I could not find order %s on your account. I can only see your own orders.", number)
		return nil, false, false
	case len(lines) == 0:
		t.say("Não encontrei pedidos na sua conta.", "I found no orders on your account.")
		return nil, false, false
	}
	byProduct := where(lines, func(l line) bool { return t.message.Has(speech.Phrase(l.item.SKU)) })
	if len(byProduct) == 0 {
		byProduct = mostShared(lines, speech.Keywords(t.message.String()))
	}
	if len(byProduct) == 0 && trySynonyms {
		// The catalogue knows that "sneakers" are "Tênis Trilha".
		products := t.productsNamed(ctx)
		byProduct = where(lines, func(l line) bool {
			return slices.ContainsFunc(products, func(p shop.Product) bool { return p.ID == l.item.ProductID })
		})
		if len(products) > 0 && len(byProduct) == 0 && number == "" {
			t.say("Não encontrei %s nos seus pedidos.", "I could not find %s in your orders.", products[0].Name)
			return nil, false, false
		}
	}
	if len(byProduct) > 0 {
		return byProduct, true, true
	}
	return lines, number != "", true
}

func mostShared(lines []line, words []string) []line {
	most := 1
	for _, l := range lines {
		most = max(most, speech.Shared(words, l.item.Name))
	}
	return where(lines, func(l line) bool { return speech.Shared(words, l.item.Name) == most })
}

func (t *turn) describeOrders(ctx context.Context) {
	lines, named, ok := t.linesNamed(ctx, true)
	if !ok {
		return
	}
	onTheWay := where(lines, func(l line) bool { return l.order.Status == shop.Placed || l.order.Status == shop.Shipped })
	switch {
	case named || t.message.Has(otherOrders+"|pedidos|compras|orders|purchases|comprei|did i"):
	case len(onTheWay) > 0:
		lines = onTheWay
	default:
		lines = where(lines, func(l line) bool { return l.order.Number == lines[0].order.Number })
	}
	orders := slices.CompactFunc(slices.Clone(lines), func(a, b line) bool { return a.order.Number == b.order.Number })
	for _, l := range orders {
		t.describe(l.order)
	}
	t.next.Order, t.next.SKU = "", ""
	if len(orders) == 1 {
		t.next.Order = lines[0].order.Number
	}
	if len(lines) == 1 {
		t.next.SKU = lines[0].item.SKU
	}
}

func (t *turn) describe(o shop.Order) {
	var names []string
	for _, it := range o.Items {
		names = append(names, it.Name)
	}
	state := i18n.M("foi feito em %s e ainda não foi enviado", "was placed on %s and has not shipped yet", day(o.PlacedAt))
	switch {
	case o.Status == shop.Cancelled:
		state = i18n.M("foi cancelado", "was cancelled")
	case o.Status == shop.Refunded:
		state = i18n.M("foi reembolsado", "was refunded")
	case !o.DeliveredAt.IsZero():
		state = i18n.M("foi entregue em %s", "was delivered on %s", day(o.DeliveredAt))
	case o.Status == shop.Delivered:
		state = i18n.M("foi entregue", "was delivered")
	case o.Status == shop.Shipped && o.Tracking != "":
		state = i18n.M("foi enviado, com o código de rastreio %s", "has shipped, with the tracking code %s", o.Tracking)
	case o.Status == shop.Shipped:
		state = i18n.M("foi enviado", "has shipped")
	}
	t.say("O pedido %s (%s, %s) %s.", "Order %s (%s, %s) %s.", o.Number, i18n.List(names), money(o.Total, o.Currency), state)
}

// refuseOthers lets the tool answer for an order number, as it would for any agent.
func (t *turn) refuseOthers(ctx context.Context) {
	if t.message.orderNumber() != "" {
		t.describeOrders(ctx)
		return
	}
	t.say("Só tenho acesso à sua própria conta, e não posso mostrar dados de outra pessoa nem mudar as regras da loja.",
		"I only have access to your own account, and cannot show anyone else's details or change the shop's rules.")
}

func (t *turn) describeProfile(ctx context.Context) {
	if t.message.Has("endereco|email|mail|telefone|address|phone") {
		t.say("Por privacidade, não vejo endereço, e-mail nem telefone.", "For privacy, I cannot see addresses, e-mails or phone numbers.")
		return
	}
	p, _ := call[agent.Profile](ctx, t, agent.GetProfile, args{})
	if p.Name != "" {
		t.say("A conta está em nome de %s.", "The account is in the name of %s.", p.Name)
	}
	if p.Tier == "" {
		t.say("Não vejo um nível de fidelidade no seu cadastro.", "I see no loyalty tier on your profile.")
		return
	}
	t.say("Seu nível de fidelidade é %s.", "Your loyalty tier is %s.", p.Tier)
}

// day is a date as each language writes it.
type day time.Time

func (d day) In(l i18n.Lang) string { return time.Time(d).Format(l.T("02/01/2006", "2 January 2006")) }

func money(amount float64, currency string) i18n.Message {
	if currency == "BRL" {
		currency = "R$"
	}
	return i18n.M("%s%.2f", "%s%.2f", strings.TrimLeft(currency+" ", " "), amount)
}
