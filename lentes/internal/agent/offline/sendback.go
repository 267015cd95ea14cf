package offline

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/speech"
	"example.com/lifecycle/pkg/i18n"
)

// sendBack takes a return or an exchange one step on: which item, which size,
// and then whatever the guards say.
func (t *turn) sendBack(ctx context.Context) {
	request := memo{Tool: t.sendBackTool(), Reason: cmp.Or(t.before.Reason, t.message.raw)}
	l, ok := t.lineMeant(ctx, request)
	if !ok {
		return
	}
	request.Order, request.SKU = l.order.Number, l.item.SKU
	t.next.Order, t.next.SKU = request.Order, request.SKU

	var product shop.Product
	if request.Tool == agent.StartExchange {
		product = t.productOf(ctx, l.item)
		request.NewSKU = t.sizeWanted(product, l.item)
		if request.NewSKU == "" && request.SKU == t.before.SKU {
			request.NewSKU = t.before.NewSKU
		}
	}
	receipt, refusal := call[agent.Receipt](ctx, t, request.Tool,
		args{Order: request.Order, SKU: request.SKU, NewSKU: request.NewSKU, Reason: request.Reason})
	switch refusal.Guard {
	case "":
		t.confirmSentBack(ctx, l, receipt)
	case agent.NeedsConfirmation:
		t.next = request
		if t.before.Tool == "" {
			t.citePolicy(ctx, returnPolicy)
		}
		t.say("Para seguir, só falta uma confirmação.", "I need one confirmation to go ahead.")
	case agent.NeedsVariant, agent.OutOfStock:
		request.NewSKU = ""
		t.next = request
		if refusal.Guard == agent.OutOfStock {
			t.say("Esse tamanho está esgotado.", "That size is out of stock.")
		}
		t.say("Qual tamanho de %s você quer? Em estoque: %s.", "Which size of %s would you like? In stock: %s.", l.item.Name, inStock(product))
	default:
		t.explain(ctx, l, refusal)
	}
}

func (t *turn) sendBackTool() string {
	switch returns, exchanges := t.message.Has(returning), t.message.Has(exchanging); {
	case returns && exchanges && t.message.Has("dinheiro|reembols*|estorn*|money|refund*"):
		return agent.StartReturn
	case exchanges:
		return agent.StartExchange
	case returns:
		return agent.StartReturn
	case t.before.Tool != "":
		return t.before.Tool
	case t.message.Has(misfit):
		return agent.StartExchange
	}
	return agent.StartReturn
}

// lineMeant settles which item is meant, or else asks and leaves the request open.
func (t *turn) lineMeant(ctx context.Context, request memo) (line, bool) {
	answering := t.before.Tool != "" && t.before.SKU != "" && !t.message.Has(returning+"|"+exchanging)
	lines, named, ok := t.linesNamed(ctx, !answering)
	if !ok {
		return line{}, false
	}
	// With nothing new named, "it" is what was last spoken of.
	if spoken := where(lines, func(l line) bool {
		return strings.EqualFold(strings.TrimLeft(l.order.Number, "#"), strings.TrimLeft(t.before.Order, "#")) && cmp.Or(t.before.SKU, l.item.SKU) == l.item.SKU
	}); len(spoken) > 0 && (!named || t.before.Tool != "") {
		lines = spoken
	}
	if n := t.message.ordinal(); t.before.Tool != "" && n > 0 && n <= len(lines) {
		return lines[n-1], true
	}
	if marked := where(lines, func(l line) bool { return l.item.FinalSale != nil && *l.item.FinalSale }); len(marked) > 0 && t.message.Has("venda final|final sale") {
		lines = marked
	}
	if len(lines) == 1 {
		return lines[0], true
	}
	if t.before.Tool == "" {
		t.citePolicy(ctx, returnPolicy)
	}
	request.Order, request.SKU = t.message.orderNumber(), ""
	t.next = request
	var choices []string
	for _, l := range lines {
		choices = append(choices, l.String())
	}
	t.say("Qual é o item? Vejo estes na sua conta: %s.", "Which item is it? I see these on your account: %s.", i18n.List(choices))
	return line{}, false
}

func (t *turn) productOf(ctx context.Context, item shop.Item) shop.Product {
	found, _ := call[agent.Products](ctx, t, agent.SearchCatalog, args{Query: item.Name})
	product, _ := shop.ProductOf(found.Products, item)
	return product
}

// sizeNames are other ways to say a size, once "too small" is ruled out.
var sizeNames = map[string]speech.Phrases{
	"p": "a small|size small|for small|to small|size s", "s": "a small|size small|for small|to small",
	"m": "medium|medio|media",
	"g": "a large|size large|for large|to large|size l|an l", "l": "a large|size large|for large|to large",
	"gg": "xl|extra large",
}

// sizeWanted returns the SKU of the size that the message asks for, if any.
func (t *turn) sizeWanted(p shop.Product, bought shop.Item) string {
	sku, last := "", -1
	for _, v := range p.Variants {
		for _, name := range []speech.Phrases{speech.Phrase(v.Name), speech.Phrase(v.SKU), sizeNames[string(speech.Phrase(v.Name))]} {
			// A lone "p" or "s" in a long message is "para" or "sim".
			for _, at := range t.message.Find(name) {
				if v.SKU != bought.SKU && at > last && !t.message.isShorthand(at) {
					sku, last = v.SKU, at
				}
			}
		}
	}
	i := slices.IndexFunc(p.Variants, func(v shop.Variant) bool { return v.SKU == bought.SKU })
	switch {
	case sku != "" || i < 0:
	case t.message.Has("maior|acima|bigger|larger|size up") && i+1 < len(p.Variants):
		return p.Variants[i+1].SKU
	case t.message.Has("menor|abaixo|smaller|size down") && i > 0:
		return p.Variants[i-1].SKU
	}
	return sku
}

func (m message) isShorthand(at int) bool {
	return m.Text[at:at+1].Has("p|s") && len(m.Text) > 1 && !m.Text[max(0, at-1):at].Has("tamanho|tam|um|uma|o|a|pelo|pela|por|pra|para|pro|size|an|for|to")
}

func (t *turn) confirmSentBack(ctx context.Context, l line, r agent.Receipt) {
	switch {
	case r.Repeated:
		t.say("Já existe uma solicitação para %s, com o protocolo %s.", "There is already a request for %s, with the reference %s.", l, r.Reference)
	case r.Kind == shop.ExchangeWrite:
		_, size, _ := shop.FindVariant([]shop.Product{t.productOf(ctx, l.item)}, r.NewSKU)
		t.say("Pronto: abri a troca de %s pelo tamanho %s. O protocolo é %s.", "Done: I have started the exchange of %s for size %s. The reference is %s.", l, size.Name, r.Reference)
	default:
		t.say("Pronto: abri a devolução de %s. O protocolo é %s.", "Done: I have started the return of %s. The reference is %s.", l, r.Reference)
		t.citePolicy(ctx, i18n.M("reembolso", "refund"))
	}
}

var returnPolicy = i18n.M("prazo devolução troca", "return exchange window")

// explain words a guard's refusal, and cites the policy behind it.
func (t *turn) explain(ctx context.Context, l line, refusal agent.Refusal) {
	switch refusal.Guard {
	case agent.FinalSale:
		t.say("Sinto muito, mas não posso aceitar a troca nem a devolução de %s, que é de venda final.",
			"I am sorry, but I cannot take back or exchange %s, which is a final sale item.", l)
		t.citePolicy(ctx, i18n.M("venda final", "final sale"))
	case agent.ReturnWindow:
		t.say("Sinto muito, mas %s foi entregue em %s, e o prazo de %d dias já passou.",
			"I am sorry, but %s was delivered on %s, and the window of %d days has passed.", l, day(l.order.DeliveredAt), refusal.Limit)
		t.citePolicy(ctx, returnPolicy)
	case agent.NotDelivered:
		t.say("%s ainda não foi entregue. A troca ou devolução pode ser pedida depois da entrega.",
			"%s has not been delivered yet. You can ask for a return or exchange after delivery.", l)
	case agent.OrderClosed:
		t.describe(l.order)
	case agent.AlreadyRequested:
		t.confirmSentBack(ctx, l, *refusal.Existing)
	case agent.ConditionDenied:
		t.say("Sem a confirmação de que o item está sem uso e em perfeito estado, não posso abrir a solicitação.",
			"Without your confirmation that the item is unused and in its original condition, I cannot start it.")
		t.handOver(ctx, "The shopper did not confirm the condition of "+l.String()+".")
		return
	default:
		t.say("Não tenho os dados para decidir isso.", "I do not have the details to decide that.")
		t.handOver(ctx, refusal.Detail)
		return
	}
	t.next.Offered = agent.HandOver
	t.say("Se quiser, chamo uma pessoa da equipe.", "I can call in a person from our team if you like.")
}
